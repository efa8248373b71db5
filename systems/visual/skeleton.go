package visual

import (
	"slices"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems/camera"
	"github.com/takt3d/takt/systems/internal/library"
	"github.com/takt3d/takt/systems/transform"
)

// Skeleton is a model that one entity shows in a pose of its own. A model at rest has none. It is how
// an animation system hands its result to the renderer.
//
//prelude:omit
type Skeleton struct {
	world   *store.World
	entity  store.Entity
	model   *assets.Model
	pose    assets.Posture
	nodes   []assets.Affine // composed from pose
	changed bool

	links    []nodeLink
	animated []bool // by node: whether a clip moves it
}

// SkeletonOf returns the skeleton of an entity's [Model], or nil while it has none or that is loading. It is for frames.
//
//prelude:omit
func SkeletonOf(w *ecs.World, e ecs.Entity) *Skeleton {
	return skeletonsOf(w).ensure(w, store.Entity(e))
}

// Model returns what is posed. It changes when the file is reloaded.
func (p *Skeleton) Model() *assets.Model { return p.model }

// Pose returns the local pose of each node, to be written and then committed.
func (p *Skeleton) Pose() *assets.Posture { return &p.pose }

// Animated returns a flag for each node, to be set for those that the pose drives. Commit moves the
// entities that [FindNode] gave for them, and leaves the others to the game. It is nil if there are no such entities.
func (p *Skeleton) Animated() []bool {
	if len(p.links) == 0 {
		return nil
	}
	return p.animated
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

type skeletons struct {
	all      []*Skeleton
	byEntity store.ByIndex[*Skeleton]
}

func skeletonsOf(w *ecs.World) *skeletons { return store.Local[skeletons](store.Of(w)) }

func (ps *skeletons) of(e store.Entity) *Skeleton {
	if p := ps.byEntity.Peek(e); p != nil && *p != nil && (*p).entity == e {
		return *p
	}
	return nil
}

// ensure returns an entity's skeleton, or nil while it has no model.
func (ps *skeletons) ensure(w *ecs.World, e store.Entity) *Skeleton {
	s := store.Of(w)
	m := (*Model)(s.Raw(e, modelType))
	if m == nil {
		return nil
	}
	model, p := library.Of(w).Model(m.Asset, m.Path), ps.of(e)
	if model == nil {
		return nil
	}
	if p == nil {
		p = &Skeleton{world: s, entity: e}
		*ps.byEntity.At(e), ps.all = p, append(ps.all, p)
	}
	if p.model != model {
		p.adopt(s, model)
		renderablesOf(w).enqueue(e)
	}
	return p
}

// adopt changes to another model, as after a reload. Entities stay with nodes of the same name.
func (p *Skeleton) adopt(s *store.World, model *assets.Model) {
	for i := range p.links {
		link := &p.links[i]
		old := &p.model.Nodes[link.node]
		link.node = model.FindNode(old.Name)
		if link.node >= 0 && s.Raw(link.entity, transformType) != nil {
			if t := (*transform.Transform)(s.Mut(link.entity, transformType)); *t == transform.Transform(old.Transform) {
				*t = transform.Transform(model.Nodes[link.node].Transform)
			}
		}
	}
	p.links = slices.DeleteFunc(p.links, func(l nodeLink) bool { return l.node < 0 })
	p.model, p.nodes, p.changed, p.animated = model, p.nodes[:0], true, make([]bool, len(model.Nodes))
	model.Rest(&p.pose)
}

// prune drops the skeletons whose entity or Model has gone, and follows models that changed.
func (ps *skeletons) prune(w *ecs.World) {
	s := store.Of(w)
	ps.all = slices.DeleteFunc(ps.all, func(p *Skeleton) bool {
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

func (p *Skeleton) entityOf(node int) store.Entity {
	for _, link := range p.links {
		if link.node == node {
			return link.entity
		}
	}
	return 0
}

// Commit has the pose drawn, and clears [Skeleton.Animated] for the next frame.
func (p *Skeleton) Commit() {
	s := p.world
	for i := range p.links {
		link := &p.links[i]
		if (p.animated[link.node] || link.animated) && s.Raw(link.entity, transformType) != nil {
			*(*transform.Transform)(s.Mut(link.entity, transformType)) = transform.Transform(p.pose.Local[link.node])
		}
		link.animated = p.animated[link.node]
	}
	clear(p.animated)
	p.changed = true
}

// settle takes in what the game wrote to the nodes' entities, and reports whether the pose changed.
func (p *Skeleton) settle(s *store.World) bool {
	for _, link := range p.links {
		if t := (*transform.Transform)(s.Raw(link.entity, transformType)); t != nil && assets.Transform(*t) != p.pose.Local[link.node] {
			p.pose.Local[link.node], p.changed = assets.Transform(*t), true
		}
	}
	if !p.changed {
		return false
	}
	p.nodes, p.changed = p.model.Compose(p.nodes, &p.pose), false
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
		_, _ = library.Of(w).Store.Model(m.Path).Wait() // the store reports a failure
	}
	p := skeletonsOf(w).ensure(w, store.Entity(e))
	if p == nil {
		return 0, false
	}
	node := library.NodeIndex(p.model, name)
	if node < 0 {
		return 0, false
	}
	return p.spawnNode(w, node), true
}

func (p *Skeleton) spawnNode(w *ecs.World, node int) ecs.Entity {
	if node < 0 {
		return ecs.Entity(p.entity)
	}
	if e := ecs.Entity(p.entityOf(node)); w.Alive(e) {
		return e
	}
	n := &p.model.Nodes[node]
	e := w.SpawnVisual(ecs.Name(n.Name), ecs.ChildOf(p.spawnNode(w, n.Parent)), transform.Transform(p.pose.Local[node]), modelNode{owner: ecs.Entity(p.entity)})
	if n.Lens != nil {
		ecs.Set(w, e, camera.Camera{Lens: *n.Lens, Off: true})
	}
	p.links = slices.DeleteFunc(p.links, func(l nodeLink) bool { return l.node == node })
	p.links = append(p.links, nodeLink{node: node, entity: store.Entity(e)})
	return e
}

// followModels takes in what has loaded or been reloaded.
func followModels(w *ecs.World) {
	library.Of(w).Update(w)
	skeletonsOf(w).prune(w)
}
