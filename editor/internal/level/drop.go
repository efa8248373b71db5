package level

import (
	"errors"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
)

const (
	// dropSeconds is when a drop ends though something still rolls.
	dropSeconds = 10
	// Props are at rest once all have been slower than restSpeed, in m/s and rad/s, for restTicks.
	restSpeed, restTicks = 0.02, 20
	// dropReach is how far to the side, in metres, a model with no collider is made solid for props to land on.
	dropReach = 20
)

// A Drop lets some nodes fall in the level, which stands still for them.
type Drop struct {
	level    *Level
	move     *Move
	props    []*Node
	before   ecs.Snapshot
	schedule ecs.Schedule
	bottom   float64 // of the level
	ticks    int
	resting  int
}

var (
	anyBodies = ecs.NewQuery1(ecs.Write[systems.Body]())
	anyModels = ecs.NewQuery1(ecs.Read[systems.Model]())
)

// Drop starts a drop. Until it is finished or cancelled, make no edits.
func (l *Level) Drop(nodes []*Node) (*Drop, error) {
	w, d := l.World, &Drop{level: l, move: l.Hold(nodes), bottom: l.Bounds(l.All()).Min.Y}
	systems.AddPhysics(&d.schedule)
	w.Snapshot(&d.before)
	anyBodies.Each(w, func(_ ecs.Entity, body *systems.Body) {
		body.Type, body.Velocity, body.AngularVelocity = systems.StaticBody, geom.Vec3{}, geom.Vec3{}
	})
	var joints []ecs.Entity
	anyJoints.Each(w, func(e ecs.Entity, _ *systems.Joint) { joints = append(joints, e) })
	for _, e := range joints {
		ecs.Remove[systems.Joint](w, e)
	}
	d.solidifyAround(l.Bounds(nodes))
	hulls := map[physics.Shape]physics.Shape{}
	for n := range d.move.Nodes {
		if d.loosen(n.Entity, hulls) {
			ecs.Set(w, n.Entity, systems.Dynamic())
			d.props = append(d.props, n)
		}
	}
	if len(d.props) == 0 {
		d.Cancel()
		return nil, errors.New("nothing that is selected has a model or a collider to fall with")
	}
	return d, nil
}

// solidifyAround gives a collider to each model near a box that has none.
func (d *Drop) solidifyAround(box geom.AABB) {
	w := d.level.World
	var bare []ecs.Entity
	anyModels.Each(w, func(e ecs.Entity, _ *systems.Model) {
		if !e.IsVisual() && !ecs.Has[systems.Collider](w, e) && !ecs.Has[systems.Character](w, e) {
			bare = append(bare, e)
		}
	})
	type part struct {
		model *assets.Model
		node  int
	}
	shapes := map[part]physics.Shape{}
	box = box.Expand(dropReach)
	box.Min.Y = d.bottom
	for _, e := range bare {
		model, node := d.level.ModelOf(e)
		if model == nil || !d.level.Box(e, systems.WorldTransform(w, e)).Overlaps(box) {
			continue
		}
		shape, made := shapes[part{model, node}]
		if !made {
			vertices, triangles := model.Geometry(node)
			shape, _ = physics.Mesh(physics.MeshDef{Vertices: vertices, Triangles: triangles}) // one with no triangles stays bare
			shapes[part{model, node}] = shape
		}
		if shape.Kind() != physics.ShapeNone {
			ecs.Set(w, e, systems.Solid(shape))
		}
	}
}

// loosen makes the colliders of an entity and of all below it fit for one dynamic body, and reports whether there are any.
func (d *Drop) loosen(e ecs.Entity, hulls map[physics.Shape]physics.Shape) (solid bool) {
	w := d.level.World
	ecs.Remove[systems.Body](w, e)
	ecs.Remove[systems.Vehicle](w, e)
	if c, ok := ecs.Try[systems.Collider](w, e); ok {
		if c.Shape.Kind() == physics.ShapeMesh {
			if _, made := hulls[c.Shape]; !made {
				hulls[c.Shape], _ = physics.Hull(c.Shape.MeshDef().Vertices) // a flat one has none
			}
			c.Shape = hulls[c.Shape]
		}
		solid = c.Shape.Kind() != physics.ShapeNone && c.Shape.Kind() != physics.ShapeHeightField
		ecs.Remove[systems.Collider](w, e)
		if solid {
			fit := systems.Solid(c.Shape)
			fit.Offset, fit.Rotation, fit.RollingResistance = c.Offset, c.Rotation, max(c.RollingResistance, 0.05)
			ecs.Set(w, e, fit)
		}
	}
	for _, child := range append([]ecs.Entity(nil), w.Children(e)...) {
		solid = !child.IsVisual() && d.loosen(child, hulls) || solid
	}
	return solid
}

// Step runs some ticks, and reports whether the drop is over.
func (d *Drop) Step(ticks int) (over bool) {
	w := d.level.World
	for range ticks {
		d.schedule.RunTick(w)
		d.ticks, d.resting = d.ticks+1, d.resting+1
		for _, n := range d.props {
			body := ecs.Get[systems.Body](w, n.Entity)
			if max(body.Velocity.Len(), body.AngularVelocity.Len()) > restSpeed && !d.isLost(n) {
				d.resting = 0
			}
		}
		if d.resting >= restTicks || d.ticks >= dropSeconds*w.TickRate() {
			return true
		}
	}
	return false
}

func (d *Drop) isLost(n *Node) bool { return d.level.Bounds([]*Node{n}).Max.Y < d.bottom-1 }

// Finish writes where the props lie. Those that fell out of the level stay where they were, and are counted.
func (d *Drop) Finish() (lost int) {
	places := map[*Node]systems.Transform{}
	for _, n := range d.props {
		if d.isLost(n) {
			lost++
		} else {
			places[n] = d.level.WorldPlace(n)
		}
	}
	d.level.World.Restore(&d.before)
	d.move.To(func(n *Node, start systems.Transform) systems.Transform {
		if at, fell := places[n]; fell {
			start.Position, start.Rotation = at.Position, at.Rotation
		}
		return start
	})
	d.move.Finish()
	return lost
}

// Cancel puts everything back.
func (d *Drop) Cancel() { d.level.World.Restore(&d.before) }
