// Package skeleton holds the poses that frames show: animation writes them, and the renderables read them.
package skeleton

import (
	"slices"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems/internal/rig"
	"github.com/takt3d/takt/systems/transform"
)

// Skeleton is a model that one entity shows in a pose of its own. A model at rest has none.
type Skeleton struct {
	Entity store.Entity
	Rig    *rig.Rig
	Local  rig.Pose
	// Nodes and Skins follow from Local, by Compose. Skins is by the model's skin.
	Nodes []rig.Matrix
	Skins [][]rig.Matrix
	// Changed says that the renderables have yet to be told, and Composed that Nodes and Skins are up to date.
	Changed, Composed bool

	Links []Link
}

// Link ties a node to the entity that stands for it.
type Link struct {
	Node     int
	Entity   store.Entity
	animated bool // in the frame before
}

var transformType = store.TypeOf[transform.Transform]()

// Compose brings Nodes and Skins up to date. Skeletons may do this on several workers.
func (k *Skeleton) Compose() {
	if k.Composed {
		return
	}
	k.Nodes, k.Composed = k.Rig.Compose(k.Nodes, &k.Local, k.Rig.All), true
	for i := range k.Skins {
		k.Skins[i] = k.Rig.Skin(k.Skins[i], k.Nodes, i)
	}
}

// EntityOf returns the entity that stands for a node, or 0.
func (k *Skeleton) EntityOf(node int) store.Entity {
	for _, link := range k.Links {
		if link.Node == node {
			return link.Entity
		}
	}
	return 0
}

// Commit has Local drawn. It moves the entities of the nodes that are animated, or were until now, and leaves the others to the game.
func (k *Skeleton) Commit(s *store.World, isAnimated func(node int) bool) {
	for i := range k.Links {
		link := &k.Links[i]
		animated := isAnimated(link.Node)
		if (animated || link.animated) && s.Raw(link.Entity, transformType) != nil {
			*(*assets.Transform)(s.Mut(link.Entity, transformType)) = rig.TransformOf(&k.Local.Joints[link.Node])
		}
		link.animated = animated
	}
	k.Changed = true
}

// TakeEdits takes in what the game wrote to the nodes' entities.
func (k *Skeleton) TakeEdits(s *store.World) {
	for _, link := range k.Links {
		if t := (*assets.Transform)(s.Raw(link.Entity, transformType)); t != nil && rig.JointOf(*t) != k.Local.Joints[link.Node] {
			k.Local.Joints[link.Node], k.Changed, k.Composed = rig.JointOf(*t), true, false
		}
	}
}

// adopt changes to another model, as after a reload. Entities stay with nodes of the same name.
func (k *Skeleton) adopt(s *store.World, r *rig.Rig) {
	for i := range k.Links {
		link := &k.Links[i]
		rest := k.Rig.Rest.Joints[link.Node]
		link.Node = r.Node(k.Rig.Model.Nodes[link.Node].Name)
		if t := (*assets.Transform)(s.Raw(link.Entity, transformType)); link.Node >= 0 && t != nil && rig.JointOf(*t) == rest {
			*(*assets.Transform)(s.Mut(link.Entity, transformType)) = r.Model.Nodes[link.Node].Transform
		}
	}
	k.Links = slices.DeleteFunc(k.Links, func(l Link) bool { return l.Node < 0 })
	k.Rig, k.Skins, k.Changed, k.Composed = r, make([][]rig.Matrix, len(r.Model.Skins)), true, false
	k.Local.Set(&r.Rest)
}

// Set is a world's skeletons.
type Set struct {
	All []*Skeleton
	// ModelOf returns the model that an entity shows, if it has loaded, and whether the entity names one.
	ModelOf func(store.Entity) (model *assets.Model, named bool)
	// Adopted is told when an entity gets a skeleton, or that changes its model.
	Adopted func(store.Entity)

	byEntity store.ByIndex[*Skeleton]
}

// Of returns a world's skeletons.
func Of(w *ecs.World) *Set { return store.Local[Set](store.Of(w)) }

// Find returns an entity's skeleton, or nil.
func (set *Set) Find(e store.Entity) *Skeleton {
	if k := set.byEntity.Peek(e); k != nil && *k != nil && (*k).Entity == e {
		return *k
	}
	return nil
}

// Ensure returns the skeleton of the model that an entity shows now, or nil while there is none.
func (set *Set) Ensure(w *ecs.World, e store.Entity) *Skeleton {
	model, _ := set.ModelOf(e)
	if model == nil {
		return nil
	}
	k := set.Find(e)
	if k == nil {
		k = &Skeleton{Entity: e}
		*set.byEntity.At(e), set.All = k, append(set.All, k)
	}
	if k.Rig == nil || k.Rig.Model != model {
		k.adopt(store.Of(w), rig.Of(w, model))
		set.Adopted(e)
	}
	return k
}

// Follow drops the skeletons whose entity or model has gone, and follows models that changed.
func (set *Set) Follow(w *ecs.World) {
	s := store.Of(w)
	set.All = slices.DeleteFunc(set.All, func(k *Skeleton) bool {
		if _, named := set.ModelOf(k.Entity); named {
			set.Ensure(w, k.Entity)
			return false
		}
		for _, link := range k.Links {
			if s.Alive(link.Entity) {
				s.Despawn(link.Entity)
			}
		}
		if slot := set.byEntity.At(k.Entity); *slot == k {
			*slot = nil
		}
		return true
	})
}

// composeGrain is about 20 µs of work.
const composeGrain = 32

// ComposeAll composes every skeleton, on the workers.
func (set *Set) ComposeAll(w *ecs.World) { ext.For(w, len(set.All), composeGrain, (*composer)(set)) }

type composer Set

func (c *composer) Run(lo, hi, _ int) {
	for _, k := range c.All[lo:hi] {
		k.Compose()
	}
}
