package visual

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/gfx/instances"
	"github.com/takt3d/takt/systems/camera"
	"github.com/takt3d/takt/systems/internal/library"
	"github.com/takt3d/takt/systems/internal/rig"
	"github.com/takt3d/takt/systems/internal/skeleton"
	"github.com/takt3d/takt/systems/transform"
)

// modelNode marks an entity from FindNode.
type modelNode struct {
	ecs.Presentation
	owner ecs.Entity
}

var modelNodeType = store.TypeOf[modelNode]()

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
	p := skeleton.Of(w).Ensure(w, store.Entity(e))
	if p == nil {
		return 0, false
	}
	node := library.NodeIndex(p.Rig.Model, name)
	if node < 0 {
		return 0, false
	}
	return spawnNode(w, p, node), true
}

func spawnNode(w *ecs.World, k *skeleton.Skeleton, node int) ecs.Entity {
	if node < 0 {
		return ecs.Entity(k.Entity)
	}
	if e := ecs.Entity(k.EntityOf(node)); w.Alive(e) {
		return e
	}
	n, local := &k.Rig.Model.Nodes[node], rig.TransformOf(&k.Local.Joints[node])
	if k.Local.Joints[node] == k.Rig.Rest.Joints[node] {
		local = n.Transform // not rounded
	}
	e := w.SpawnVisual(ecs.Name(n.Name), ecs.ChildOf(spawnNode(w, k, n.Parent)), transform.Transform(local), modelNode{owner: ecs.Entity(k.Entity)})
	if n.Lens != nil {
		ecs.Set(w, e, camera.Camera{Lens: *n.Lens, Off: true})
	}
	k.Links = slices.DeleteFunc(k.Links, func(l skeleton.Link) bool { return l.Node == node })
	k.Links = append(k.Links, skeleton.Link{Node: node, Entity: store.Entity(e)})
	return e
}

// modelWatch is what skeletons were last brought up to date with.
type modelWatch struct{ mark, revision uint64 }

// followModels takes in what has loaded or been reloaded, and Models that have changed or gone.
func followModels(w *ecs.World) {
	s, l := store.Of(w), library.Of(w)
	l.Update(w)
	last := store.Local[modelWatch](s)
	if models, _ := s.Presented(modelType); models.WrittenSince(last.mark) || last.revision != l.Store.Revision() {
		*last = modelWatch{s.Mark(), l.Store.Revision()}
		skeleton.Of(w).Follow(w)
	}
}

func (f *renderables) modelOf(e store.Entity) (*assets.Model, bool) {
	m := (*Model)(f.world.Raw(e, modelType))
	if m == nil {
		return nil, false
	}
	return f.library.Model(m.Asset, m.Path), true
}

// skeletonOf returns an entity's skeleton if that is of a model, and otherwise nil.
func (f *renderables) skeletonOf(e store.Entity, m *assets.Model) *skeleton.Skeleton {
	if k := f.skeletons.Find(e); k != nil && k.Rig.Model == m {
		return k
	}
	return nil
}

// poseSkeletons sends the poses that have changed.
func (f *renderables) poseSkeletons(w *ecs.World) {
	stale := false
	for _, k := range f.skeletons.All {
		k.TakeEdits(f.world)
		stale = stale || !k.Composed
	}
	if stale {
		f.skeletons.ComposeAll(w)
	}
	for _, k := range f.skeletons.All {
		if k.Changed {
			k.Changed = false
			f.sendPose(k.Entity, false)
		}
	}
}

// nodeMatrix returns where an entity shows one of a model's nodes, in the model's space.
func (f *renderables) nodeMatrix(e store.Entity, m *assets.Model, node int) assets.Affine {
	if k := f.skeletonOf(e, m); k != nil {
		k.Compose()
		return k.Nodes[node].Affine()
	}
	return f.restNodes(m)[node]
}

func (f *renderables) restNodes(m *assets.Model) []assets.Affine {
	nodes, ok := f.rests[m]
	if !ok {
		if len(f.rests) >= maxShared {
			clear(f.rests)
		}
		nodes = m.Compose(nil, nil)
		f.rests[m] = nodes
	}
	return nodes
}

// sendPose sends a renderable's joints and morph weights, and places its pieces: all, or those that a pose moves.
func (f *renderables) sendPose(e store.Entity, placeAll bool) {
	placed, g := f.placed.At(e), f.built.At(e)
	if placed.entity != e {
		return
	}
	for i := range g.count {
		p := g.piece(i)
		if len(p.Mesh.Joints) > 0 || len(p.Mesh.Targets) > 0 {
			f.deform(e, p)
		}
		if placed.sole == 0 && (placeAll || p.followsNode()) {
			f.placeInModel(e, g, p)
		}
	}
}

// followsNode is false for a skinned piece, whose joints already lead to the model's own space.
func (p *piece) followsNode() bool {
	return p.model != nil && !p.alone && (p.model.Nodes[p.node].Skin < 0 || len(p.Mesh.Joints) == 0)
}

func (f *renderables) placeInModel(e store.Entity, g *renderable, p *piece) {
	at := g.placement
	if p.followsNode() {
		node := f.nodeMatrix(e, p.model, int(p.node))
		at = at.Mul(&node)
	}
	if p.model != nil && len(p.model.Nodes[p.node].Copies) > 0 {
		local := p.model.Nodes[p.node].Copies[p.copy].Affine()
		at = at.Mul(&local)
	}
	f.placePiece(p, at)
}

func (f *renderables) deform(e store.Entity, p *piece) {
	var weights []float32
	var morph *Morph
	if len(p.Mesh.Targets) > 0 {
		morph = (*Morph)(f.world.Raw(e, morphType))
	}
	k, skin := f.skeletonOf(e, p.model), -1
	if p.model != nil {
		weights, skin = p.model.Nodes[p.node].Weights, p.model.Nodes[p.node].Skin
	}
	if k != nil && len(p.Mesh.Targets) > 0 {
		weights = k.Rig.Morphs(&k.Local, int(p.node))
		morph = cmp.Or((*Morph)(f.world.Raw(k.EntityOf(int(p.node)), morphType)), morph)
	}
	if morph != nil {
		weights = morph.Weights
	}
	f.joints = f.joints[:0]
	switch {
	case skin < 0:
	case k != nil && !p.alone:
		k.Compose()
		(*instances.Table)(f.instances).DeformBorrowing(uint32(p.id)-1, k.Skins[skin], weights)
		return
	case k != nil:
		k.Compose()
		for i := range k.Skins[skin] {
			f.joints = append(f.joints, k.Skins[skin][i].Affine())
		}
	default:
		f.joints = p.model.Skins[skin].Matrices(f.joints, f.restNodes(p.model))
	}
	if p.alone {
		node := f.nodeMatrix(e, p.model, int(p.node))
		back, _ := node.Inverse()
		for i := range f.joints {
			f.joints[i] = back.Mul(&f.joints[i])
		}
	}
	f.instances.Deform(p.id, f.joints, weights)
}

// hiddenNodes returns a flag for each node that a [Model]'s Hide names or is above, or nil for none.
func hiddenNodes(w *ecs.World, m *assets.Model, hide string) []bool {
	if hide == "" {
		return nil
	}
	hidden := make([]bool, len(m.Nodes))
	for pattern := range strings.SplitSeq(hide, ",") {
		pattern = strings.TrimSpace(pattern)
		found := pattern == ""
		for i, n := range m.Nodes {
			if matches, _ := path.Match(pattern, n.Name); pattern != "" && (matches || pattern == n.Name) {
				hidden[i], found = true, true
			}
			hidden[i] = hidden[i] || n.Parent >= 0 && hidden[n.Parent]
		}
		if !found {
			library.WarnIfNoNode(w, m, pattern, "Model.Hide")
		}
	}
	return hidden
}
