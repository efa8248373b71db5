package scene

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/stock/codec"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
)

// A merger gives a level's entities whatever their file has changed and play has not.
type merger struct {
	digester
	w     *ecs.World
	old   *given
	olds  []int               // see matchItems
	moved map[ecs.Entity]bool // play has changed its Transform or its parent

	adoptions []adoption
}

// An adoption waits until every old parent has been taken away, so that no loop forms on the way.
type adoption struct {
	child, parent ecs.Entity
	isNew         bool
}

var jointType = store.TypeOf[systems.Joint]()

// wasGiven reports whether a field has the value that the old file gave it. It is false for a field that is new.
func (m *merger) wasGiven(l *layout, digests []uint32, f leaf, component unsafe.Pointer) bool {
	i := slices.Index(l.fields, f.path)
	return i >= 0 && digests[i] == m.digest(f, component)
}

// isUntouched reports whether an entity's component is as the old file gave it, or absent from both.
func (m *merger) isUntouched(item int, typ *store.Type) bool {
	l, digests := m.old.find(item, typ)
	held := store.Of(m.w).Raw(store.Entity(m.old.items[item].entity), typ)
	if l == nil || held == nil {
		return l == nil && held == nil
	}
	return !slices.ContainsFunc(m.leavesOf(typ), func(f leaf) bool {
		return slices.Contains(l.fields, f.path) && !isFilledIn(typ, held, f) && !m.wasGiven(l, digests, f, held)
	})
}

// bookkeeping is the fields that the engine writes by itself, whatever the players do.
var bookkeeping = map[*store.Type][]string{
	jointType:                            {".Frames"},
	store.TypeOf[Level]():                {".Loaded"},
	store.TypeOf[systems.Spawner]():      {".Spawned", ".Owed"},
	store.TypeOf[systems.Character]():    {".State"},
	store.TypeOf[systems.Vehicle]():      {".State"},
	store.TypeOf[systems.TickAnimator](): {".Current", ".Previous", ".Motion"},
}

func isFilledIn(typ *store.Type, component unsafe.Pointer, f leaf) bool {
	if typ == jointType && (*systems.Joint)(component).Type == physics.DistanceJoint && strings.HasPrefix(f.path, ".Axis.") {
		return true // its length
	}
	return slices.ContainsFunc(bookkeeping[typ], func(path string) bool { return strings.HasPrefix(f.path, path) })
}

func (m *merger) noteMoved() {
	for i := 1; i < len(m.old.items); i++ {
		if !m.isUntouched(i, transformType) || !m.isUntouched(i, parentType) {
			m.moved[m.old.items[i].entity] = true
		}
	}
}

// mergeItem takes what the new file gives an entity, or with 0 the resources. from is its old item, or -1.
func (m *merger) mergeItem(from int, e ecs.Entity, p *codec.Parts) {
	s := store.Of(m.w)
	switch {
	case from == 0:
		m.mergeResources(p)
	case from < 0:
		if parent := codec.Part[ecs.Parent](p); parent != nil {
			m.adoptions = append(m.adoptions, adoption{e, parent.Target(), true})
		}
		s.Fill(store.Entity(e), slices.DeleteFunc(p.List, func(c store.Component) bool { return c.Type == parentType || m.lacksTarget(c) }))
	case m.w.Alive(e):
		m.mergeEntity(from, e, p)
	}
}

func (m *merger) lacksTarget(c store.Component) bool {
	return c.Type.Relation && !m.w.Alive(ecs.Entity(c.Type.Key(c.Value)))
}

func (m *merger) mergeResources(p *codec.Parts) {
	s := store.Of(m.w)
	for _, c := range p.List {
		if l, digests := m.old.find(0, c.Type); l == nil {
			c.Type.Copy(s.AddResource(c.Type, false), c.Value, 1)
		} else if held := s.Resource(c.Type); held != nil {
			m.mergeFields(l, digests, c, held)
		}
	}
}

// mergeFields copies to dst the fields of c that the file has changed and play has not.
func (m *merger) mergeFields(l *layout, digests []uint32, c store.Component, dst unsafe.Pointer) (changed bool) {
	for _, f := range m.leavesOf(c.Type) {
		if m.digest(f, c.Value) == m.digest(f, dst) {
			continue
		}
		// A field that the type has gained follows the file, unless the save gave it a value under a former name.
		isNew := !slices.Contains(l.fields, f.path) && isDefault(c.Type, f, dst)
		if isNew || m.wasGiven(l, digests, f, dst) {
			f.plan.Copy(unsafe.Add(dst, f.offset), unsafe.Add(c.Value, f.offset), 1)
			changed = true
		}
	}
	return changed
}

func isDefault(typ *store.Type, f leaf, component unsafe.Pointer) bool {
	var d digester
	defaults := typ.New()
	typ.SetDefaults(defaults)
	return d.digest(f, defaults) == d.digest(f, component)
}

func (m *merger) mergeEntity(from int, e ecs.Entity, p *codec.Parts) {
	s, id := store.Of(m.w), store.Entity(e)
	keepsPlace := !m.mergeParent(e, codec.Part[ecs.Parent](p))
	for l := range m.old.components(from) {
		dropped := l.typ != nil && l.typ != parentType && !slices.ContainsFunc(p.List, func(c store.Component) bool { return c.Type == l.typ })
		if dropped && m.w.Alive(e) && m.isUntouched(from, l.typ) {
			s.Remove(id, l.typ)
		}
	}
	for _, c := range p.List {
		if c.Type == inLevelType || c.Type == parentType || c.Type == transformType && keepsPlace || m.lacksTarget(c) || !m.w.Alive(e) {
			continue
		}
		l, digests := m.old.find(from, c.Type)
		switch held := s.Raw(id, c.Type); {
		case l == nil && held == nil:
			s.Set(id, c)
		case l != nil && held != nil:
			merged := c.Type.New()
			c.Type.Copy(merged, held, 1)
			if m.mergeFields(l, digests, c, merged) {
				if c.Type == jointType {
					m.replaceJoint((*systems.Joint)(merged), (*systems.Joint)(held), (*systems.Joint)(c.Value))
				}
				s.Set(id, store.Component{Type: c.Type, Value: merged})
			}
		}
	}
}

// mergeParent reports whether the entity will have the parent that the new file gives, so that the file's Transform is
// in the right space.
func (m *merger) mergeParent(e ecs.Entity, parent *ecs.Parent) bool {
	var wanted ecs.Entity
	if parent != nil {
		wanted = parent.Target()
	}
	if held, _ := ecs.Try[ecs.Parent](m.w, e); held.Target() == wanted {
		return true
	}
	if m.moved[e] || wanted != 0 && !m.w.Alive(wanted) {
		return false
	}
	ecs.Remove[ecs.Parent](m.w, e)
	if wanted != 0 {
		m.adoptions = append(m.adoptions, adoption{child: e, parent: wanted})
	}
	return true
}

// replaceJoint has physics place a joint anew if the file has moved it. Anchors are in the world, and so say nothing
// about a body that play has moved: such a joint stays where it is on its bodies.
func (m *merger) replaceJoint(merged, held, file *systems.Joint) {
	sameEnds := merged.A == held.A && merged.B == held.B
	if sameEnds && merged.Anchor == held.Anchor && merged.OtherAnchor == held.OtherAnchor && merged.Direction == held.Direction {
		return
	}
	if sameEnds && (m.moved[held.A] || m.moved[held.B]) {
		return
	}
	merged.Frames = file.Frames
	if merged.Type == physics.DistanceJoint && file.Frames == [2]geom.Pose{} {
		merged.Axis = file.Axis
	}
}

func (m *merger) setParents() {
	for _, a := range m.adoptions {
		if m.w.Alive(a.child) && m.w.Alive(a.parent) && !isAtOrBelow(m.w, a.parent, a.child) {
			ecs.Set(m.w, a.child, ecs.ChildOf(a.parent))
		}
	}
	for _, a := range m.adoptions {
		if a.isNew && m.w.Alive(a.child) && !m.w.Alive(a.parent) {
			m.w.Despawn(a.child) // as it would have gone with its parent
		}
	}
}

func isAtOrBelow(w *ecs.World, e, ancestor ecs.Entity) bool {
	for e != 0 && e != ancestor {
		parent, _ := ecs.Try[ecs.Parent](w, e)
		e = parent.Target()
	}
	return e != 0
}

// removeRest despawns the entities that the file no longer has, unless play has changed them or given them a child.
func (m *merger) removeRest() {
	inFile, member := make([]bool, len(m.old.items)), map[ecs.Entity]bool{}
	for _, from := range m.olds {
		inFile[max(from, 0)] = true
	}
	for _, it := range m.old.items {
		member[it.entity] = true
	}
	var doomed []ecs.Entity
	isDoomed := map[ecs.Entity]bool{}
	for i, it := range m.old.items {
		if inFile[i] || !m.w.Alive(it.entity) || m.moved[it.entity] {
			continue
		}
		played := slices.ContainsFunc(m.w.Children(it.entity), func(child ecs.Entity) bool { return !child.IsVisual() && !member[child] })
		for l := range m.old.components(i) {
			played = played || l.typ != nil && !l.visual && !m.isUntouched(i, l.typ)
		}
		if !played {
			doomed, isDoomed[it.entity] = append(doomed, it.entity), true
		}
	}
	for _, e := range doomed {
		for _, child := range slices.Clone(m.w.Children(e)) {
			if !child.IsVisual() && !isDoomed[child] {
				systems.Detach(m.w, child)
			}
		}
	}
	for _, e := range doomed {
		if m.w.Alive(e) {
			m.w.Despawn(e)
		}
	}
}
