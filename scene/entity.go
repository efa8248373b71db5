package scene

import (
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/base/jsonc"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/stock/codec"
	"github.com/takt3d/takt/systems"
)

// reader reads whole entities.
type reader struct {
	codec.Reader
	scene  *Scene
	item   int         // that is being read, or noItem
	outer  codec.Scope // if set, it has the names in place of the file
	layers []jsonc.Position
	// tolerate, if set, is given the fault of a component, which is then left out.
	tolerate func(*jsonc.Error)
}

var transformType = store.TypeOf[systems.Transform]()

// readEntity reads an item over its prefabs. Every entity has a Transform.
func (r *reader) readEntity(item int, p *codec.Parts) {
	s, at := r.scene, r.scene.index.Items[item]
	r.item = item
	if s.nests == nil {
		r.layers = r.layersOf(r.layers[:0], at)
	} else {
		r.layers = append(r.layers[:0], s.nests[item].layers...)
	}
	r.readLayers(r.layers, p)
	if s.isChild(item) {
		r.adopt(item, p)
	}
	r.CheckEntity(at, p)
	r.item = noItem
}

// adopt gives a child its name and its parent, and takes its joint from its holder's space to the file's.
func (r *reader) adopt(item int, p *codec.Parts) {
	n := &r.scene.nests[item]
	r.Add(p, nameType).SetString(n.name)
	if codec.Part[ecs.Parent](p) == nil {
		holder := ecs.Entity(n.holder + 1)
		if r.Entities != nil {
			holder = r.Entities[n.holder]
		}
		r.Add(p, parentType)
		*codec.Part[ecs.Parent](p) = ecs.ChildOf(holder)
	}
	if joint := codec.Part[systems.Joint](p); joint != nil {
		placeJoint(joint, r.scene.placeOf(n.holder, r.outer))
	}
}

// placeOf returns where an item stands in the file's space.
func (s *Scene) placeOf(item int, outer codec.Scope) systems.Transform {
	r, place := s.reader(nil), systems.At(0, 0, 0)
	r.outer, r.tolerate = outer, func(*jsonc.Error) {} // each is reported with its own entity
	var p codec.Parts
	for depth := 0; item != noItem && item < len(s.nests) && depth < MaxAncestors; depth++ {
		r.item = item
		r.readLayers(s.nests[item].layers, &p)
		place, item = codec.Part[systems.Transform](&p).Mul(place), s.nests[item].holder
		if parent := codec.Part[ecs.Parent](&p); parent != nil {
			item = int(parent.Target()) - 1
		}
	}
	return place
}

func (r *reader) readLayers(layers []jsonc.Position, p *codec.Parts) {
	p.List = p.List[:0]
	r.Add(p, transformType)
	for _, at := range layers {
		if r.Err == nil {
			r.readComponents(at, p)
		}
	}
}

func (r *reader) readComponents(at jsonc.Position, p *codec.Parts) {
	r.MoveTo(at)
	for key := range r.Object() {
		switch typ := codec.Find(r.scene.forms, key); {
		case typ != nil && r.Null():
		case typ != nil:
			r.readComponent(typ, p)
		case jsonc.Is(key, "prefab"):
			r.Prefab(r.Text())
		case jsonc.Is(key, ChildrenKey):
			r.Skip()
		default:
			r.UnknownKey(key, codec.Keys(r.scene.forms, "prefab", ChildrenKey)...)
		}
	}
}

func (r *reader) readComponent(typ *store.Type, p *codec.Parts) {
	item, before := r.item, *r.Reader.Reader
	if typ == parentType && item != noItem && !r.scene.isChild(item) {
		r.item = noItem // its own child may have its parent's name
	}
	r.Component(r.Add(p, typ))
	r.item = item
	if r.Err == nil || r.tolerate == nil {
		return
	}
	r.tolerate(r.Err)
	*r.Reader.Reader = before
	r.Skip()
	p.List = slices.DeleteFunc(p.List, func(c store.Component) bool { return c.Type == typ })
	r.Add(p, transformType)
}
