package physics

import (
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/layout"
)

// DebugKind is a set of the things that [World.DebugLines] draws.
type DebugKind uint32

// The things to draw. The first five are the outlines of colliders.
const (
	DebugStatic DebugKind = 1 << iota
	DebugKinematic
	DebugAwake
	DebugAsleep
	DebugSensors
	// DebugContacts is a cross at each contact point, with its normal.
	DebugContacts
	// DebugJoints is a line from each body to its anchor, and the axes of the joint's frames.
	DebugJoints

	DebugAll = DebugJoints<<1 - 1
)

// DebugLines calls line for a wire drawing of the chosen kinds of thing in a region, telling it which one kind each
// line is. It does not allocate.
func (w *World) DebugLines(kinds DebugKind, region geom.AABB, line func(from, to geom.Vec3, kind DebugKind)) {
	p := borrowProbe()
	defer p.giveBack()
	for _, id := range w.collidersIn(region, &Filter{Sensors: true}, p) {
		c := &w.colliders.Items[id]
		if kind := w.debugKindOf(c); kinds&kind != 0 {
			var buffer geom.Pose
			shape := w.shapeOf(c)
			shape.Lines(w.poseOf(c, &buffer), func(from, to geom.Vec3) {
				if !isSurface(c.kind) || region.Overlaps(geom.AABB{Min: from.Min(to), Max: from.Max(to)}) {
					line(from, to, kind)
				}
			})
		}
		for e := c.contact; e != 0 && kinds&DebugContacts != 0; e = w.contacts.Items[e.slot()].next[e.side()] {
			contact := &w.contacts.Items[e.slot()]
			for slot := contact.patch; slot != 0 && e.side() == 1; slot = w.patches.Items[slot].next {
				drawManifold(&w.manifolds.Items[slot], int(w.patches.Items[slot].count), w.centreOf(c.body), line)
			}
		}
	}
	for id := int32(1); int(id) < w.joints.Len() && kinds&DebugJoints != 0; id++ {
		if w.joints.Items[id].generation&1 == 1 {
			w.drawJoint(id, region, line)
		}
	}
}

func (w *World) debugKindOf(c *collider) DebugKind {
	switch m := &w.motions.Items[w.bodies.Items[c.body].mover]; {
	case c.flags&isSensor != 0:
		return DebugSensors
	case m.kind == Static:
		return DebugStatic
	case m.kind == Kinematic:
		return DebugKinematic
	case m.awake != 0:
		return DebugAwake
	}
	return DebugAsleep
}

func drawManifold(m *layout.Manifold, count int, centre geom.Vec3, line func(from, to geom.Vec3, kind DebugKind)) {
	normal := vec64(&m.Normal)
	u := normal.Perpendicular().Scale(0.04)
	v := normal.Cross(u)
	for i := range count {
		point := centre.Add(vec64(&m.Points[i].Anchor))
		line(point.Sub(u), point.Add(u), DebugContacts)
		line(point.Sub(v), point.Add(v), DebugContacts)
		line(point, point.AddScaled(normal, 0.2), DebugContacts)
	}
}

func (w *World) drawJoint(id int32, region geom.AABB, line func(from, to geom.Vec3, kind DebugKind)) {
	s := w.JointState(w.jointHandle(id))
	if !region.Contains(s.FrameA.Position) && !region.Contains(s.FrameB.Position) {
		return
	}
	line(s.FrameA.Position, s.FrameB.Position, DebugJoints)
	for side, frame := range [2]geom.Pose{s.FrameA, s.FrameB} {
		if body := w.joints.Items[id].bodies[side]; body != 0 {
			line(w.centreOf(body), frame.Position, DebugJoints)
		}
		line(frame.Position, frame.Apply(geom.V(0.25, 0, 0)), DebugJoints)
		line(frame.Position, frame.Apply(geom.V(0, 0.1, 0)), DebugJoints)
	}
}
