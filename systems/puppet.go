package systems

import (
	"slices"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
)

// puppet is a model that one entity shows in a pose of its own. A model at rest has none.
type puppet struct {
	entity  store.Entity
	model   *assets.Model
	posture assets.Posture
	nodes   []assets.Affine // composed from posture
	changed bool
	// Whether an animator posed it in this frame, and in the one before.
	driven, wasDriven bool

	links     []nodeLink
	animated  []bool // by node: whether a clip moved it in this frame
	layers    []playingLayer
	shownTime float64 // of a TickAnimator's clip
}

// nodeLink ties a node to the entity that stands for it.
type nodeLink struct {
	node     int
	entity   store.Entity
	animated bool // in the frame before
}

// modelNode marks an entity from FindNode.
type modelNode struct {
	ecs.Presentation
	owner ecs.Entity
}

var modelNodeType = store.TypeOf[modelNode]()

type puppets struct {
	all      []*puppet
	byEntity store.ByIndex[*puppet]
	time     float64 // of the last frame
	restores uint64  // by then
	below    assets.Posture
	sampled  assets.Posture
}

func puppetsOf(w *ecs.World) *puppets { return store.Local[puppets](store.Of(w)) }

func (ps *puppets) of(e store.Entity) *puppet {
	if p := ps.byEntity.Peek(e); p != nil && *p != nil && (*p).entity == e {
		return *p
	}
	return nil
}

// ensure returns an entity's puppet, or nil while it has no model.
func (ps *puppets) ensure(w *ecs.World, e store.Entity) *puppet {
	s := store.Of(w)
	m := (*Model)(s.Raw(e, modelType))
	if m == nil {
		return nil
	}
	model, p := libraryOf(w).model(m.Asset, m.Path), ps.of(e)
	if model == nil {
		return nil
	}
	if p == nil {
		p = &puppet{entity: e}
		*ps.byEntity.At(e), ps.all = p, append(ps.all, p)
	}
	if p.model != model {
		p.adopt(s, model)
		figuresOf(w).enqueue(e)
	}
	return p
}

// adopt changes to another model, as after a reload. Entities stay with nodes of the same name.
func (p *puppet) adopt(s *store.World, model *assets.Model) {
	for i := range p.links {
		link := &p.links[i]
		old := &p.model.Nodes[link.node]
		if link.node = model.FindNode(old.Name); link.node >= 0 && s.Raw(link.entity, transformType) != nil {
			if t := (*Transform)(s.Mut(link.entity, transformType)); *t == Transform(old.Transform) {
				*t = Transform(model.Nodes[link.node].Transform)
			}
		}
	}
	p.links = slices.DeleteFunc(p.links, func(l nodeLink) bool { return l.node < 0 })
	p.model, p.nodes, p.changed, p.animated = model, p.nodes[:0], true, make([]bool, len(model.Nodes))
	model.Rest(&p.posture)
	for i := range p.layers {
		p.layers[i].forgetModel()
	}
}

// prune drops the puppets whose entity or Model has gone, and follows models that changed.
func (ps *puppets) prune(w *ecs.World) {
	s := store.Of(w)
	ps.all = slices.DeleteFunc(ps.all, func(p *puppet) bool {
		if s.Raw(p.entity, modelType) != nil {
			ps.ensure(w, p.entity)
			return false
		}
		for _, link := range p.links {
			if s.Alive(link.entity) {
				s.Despawn(link.entity)
			}
		}
		if slot := ps.byEntity.At(p.entity); *slot == p {
			*slot = nil
		}
		return true
	})
}

func (p *puppet) entityOf(node int) store.Entity {
	for _, link := range p.links {
		if link.node == node {
			return link.entity
		}
	}
	return 0
}

// publish writes the animated pose to the entities of the nodes that clips move, or moved until now.
func (p *puppet) publish(s *store.World) {
	for i := range p.links {
		link := &p.links[i]
		if (p.animated[link.node] || link.animated) && s.Raw(link.entity, transformType) != nil {
			*(*Transform)(s.Mut(link.entity, transformType)) = Transform(p.posture.Local[link.node])
		}
		link.animated = p.animated[link.node]
	}
	p.changed = true
}

// settle takes in what the game wrote to the nodes' entities, and reports whether the pose changed.
func (p *puppet) settle(s *store.World) bool {
	for _, link := range p.links {
		if t := (*Transform)(s.Raw(link.entity, transformType)); t != nil && assets.Transform(*t) != p.posture.Local[link.node] {
			p.posture.Local[link.node], p.changed = assets.Transform(*t), true
		}
	}
	if !p.changed {
		return false
	}
	p.nodes, p.changed = p.model.Compose(p.nodes, &p.posture), false
	return true
}

// FindNode returns the node of an entity's [Model] with a name, as a visual entity in the model's
// hierarchy. It waits for the model to load, and is for setup and update.
//
// Make a sword the node's child to attach it to a bone. Write the node's Transform to turn a turret,
// or to adjust this frame's animation. Give it a [Visibility], [Material], [Tint] or [Morph] to change
// that part of the model. A camera's node has a [Camera] that is off.
//
// Nodes become entities only when they are asked for, so a crowd of models costs no more entities.
func FindNode(w *ecs.World, e ecs.Entity, name string) (ecs.Entity, bool) {
	s := store.Of(w)
	if s.Phase == store.Tick {
		s.Fail("a model's nodes exist only for show; in fixedUpdate use a TickAnimator and a Bone")
	}
	if m := ecs.Get[Model](w, e); m.Asset == nil && m.Path != "" {
		_, _ = libraryOf(w).store.Model(m.Path).Wait() // the store reports a failure
	}
	p := puppetsOf(w).ensure(w, store.Entity(e))
	if p == nil {
		return 0, false
	}
	node := nodeIndex(p.model, name)
	if node < 0 {
		return 0, false
	}
	return p.spawnNode(w, node), true
}

func (p *puppet) spawnNode(w *ecs.World, node int) ecs.Entity {
	if node < 0 {
		return ecs.Entity(p.entity)
	}
	if e := ecs.Entity(p.entityOf(node)); w.Alive(e) {
		return e
	}
	n := &p.model.Nodes[node]
	e := w.SpawnVisual(ecs.Name(n.Name), ecs.ChildOf(p.spawnNode(w, n.Parent)), Transform(p.posture.Local[node]), modelNode{owner: ecs.Entity(p.entity)})
	if n.Lens != nil {
		ecs.Set(w, e, Camera{Lens: *n.Lens, Off: true})
	}
	p.links = slices.DeleteFunc(p.links, func(l nodeLink) bool { return l.node == node })
	p.links = append(p.links, nodeLink{node: node, entity: store.Entity(e), animated: p.animated[node]})
	return e
}
