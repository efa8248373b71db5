package level

import (
	"strconv"
	"strings"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems"
)

type modelPart struct{ path, node string }

type modelBox struct {
	of  *assets.Model
	box geom.AABB
}

// ModelOf returns an entity's model, if it has loaded, and the one node of it that is drawn, or -1 for all.
func (l *Level) ModelOf(e ecs.Entity) (model *assets.Model, node int) {
	m, _ := ecs.Try[systems.Model](l.World, e)
	if m.Path == "" {
		return nil, -1
	}
	model = systems.Assets(l.World).Model(m.Path).Get()
	if model == nil || m.Node == "" {
		return model, -1
	}
	node, err := strconv.Atoi(strings.TrimPrefix(m.Node, "#"))
	if err != nil || m.Node[0] != '#' {
		node = model.FindNode(m.Node)
	}
	if node < 0 || node >= len(model.Nodes) {
		return nil, -1
	}
	return model, node
}

// OwnBox returns the box around what an entity itself draws or collides with, in its own space. It may be empty.
func (l *Level) OwnBox(e ecs.Entity) geom.AABB {
	if model, node := l.ModelOf(e); model != nil {
		m := ecs.Get[systems.Model](l.World, e)
		key := modelPart{m.Path, m.Node}
		if l.boxes[key].of != model {
			l.boxes[key] = modelBox{model, boxOf(model, node)}
		}
		return l.boxes[key].box
	}
	if c, ok := ecs.Try[systems.Collider](l.World, e); ok {
		return c.Shape.Bounds(geom.Pose{Position: c.Offset, Rotation: c.Rotation.Normalize()})
	}
	return geom.EmptyAABB()
}

func boxOf(model *assets.Model, node int) geom.AABB {
	if node < 0 {
		return model.Bounds()
	}
	box := geom.EmptyAABB()
	for _, part := range model.Nodes[node].Parts {
		box = box.Union(part.Mesh.Bounds())
	}
	return box
}

// Box returns the box around an entity and all below it, were it to stand at a place. It may be empty.
func (l *Level) Box(e ecs.Entity, at systems.Transform) geom.AABB {
	box := l.OwnBox(e)
	if !box.IsEmpty() {
		affine := assets.Transform(at).Affine()
		box = affine.Box(box)
	}
	for _, child := range l.World.Children(e) {
		if local, ok := ecs.Try[systems.Transform](l.World, child); ok {
			box = box.Union(l.Box(child, at.Mul(local)))
		}
	}
	return box
}

// Bounds returns the box in the world around some nodes. One with nothing to show counts as its point.
func (l *Level) Bounds(nodes []*Node) geom.AABB {
	all := geom.EmptyAABB()
	for _, n := range nodes {
		box := l.Box(n.Entity, l.WorldPlace(n))
		if box.IsEmpty() {
			box = box.Include(l.Origin(n))
		}
		all = all.Union(box)
	}
	return all
}

// Origin returns the point that stands for a node: its position, or the anchor of one that is only a joint.
func (l *Level) Origin(n *Node) geom.Vec3 {
	if joint, ok := ecs.Try[systems.Joint](l.World, n.Entity); ok && !ecs.Has[systems.Collider](l.World, n.Entity) {
		return joint.Anchor
	}
	return l.WorldPlace(n).Position
}

// AwaitModels waits until every model that the world names has loaded, or failed to.
func (l *Level) AwaitModels() {
	store := systems.Assets(l.World)
	anyModels.Each(l.World, func(_ ecs.Entity, m *systems.Model) {
		if m.Path != "" {
			store.Model(m.Path)
		}
	})
	_ = store.Wait() // the store reports each failure
}
