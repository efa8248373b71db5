package studio

import (
	"fmt"
	"math"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/editor/internal/level"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems"
)

// What turning and scaling snap to.
const turnStep, scaleStep = 15 * geom.Degree, 0.25

// A dragGesture moves, turns or scales the selection by a handle.
type dragGesture struct {
	handle handle
	gizmo  gizmo
	held   *level.Move
	from   geom.Vec2
	// The node that was grabbed is the one that snaps.
	lead    systems.Transform
	leadBox geom.AABB // about its position
	moved   geom.Vec3
}

func (e *Editor) grab(h handle, lead *level.Node, from geom.Vec2) gesture {
	l := e.level
	g := &dragGesture{handle: h, gizmo: e.gizmoAt(e.canvas(nil), e.pivot()), held: l.Hold(e.selection.nodes), from: from, lead: l.WorldPlace(lead)}
	g.lead.Position = l.Origin(lead)
	if h.kind == surfaceHandle {
		g.leadBox = e.standingBox(lead.Entity, g.lead)
		for n := range g.held.Nodes {
			v, _ := ecs.Try[systems.Visibility](l.World, n.Entity)
			v.Layers = heldLayer
			ecs.Set(l.World, n.Entity, v)
		}
		e.extract()
	}
	return g
}

// extract brings the draw list's instances up to date, for a ray that cannot wait for the next frame.
func (e *Editor) extract() {
	e.level.Schedule.RunFrame(e.level.World, 0, 1, func() bool { return true })
}

func shifted(t systems.Transform, by geom.Vec3) systems.Transform {
	t.Position = t.Position.Add(by)
	return t
}

func turned(t systems.Transform, pivot geom.Vec3, by geom.Quat) systems.Transform {
	t.Position, t.Rotation = pivot.Add(by.Rotate(t.Position.Sub(pivot))), by.Mul(t.Rotation).Normalize()
	return t
}

func (g *dragGesture) move(e *Editor, v event) {
	var place func(systems.Transform) systems.Transform
	switch g.handle.kind {
	case ringHandle:
		place = g.turn(e, v)
	case stretchHandle, growHandle:
		place = g.scale(e, v)
	default:
		if by, ok := g.shift(e, v); ok {
			g.moved = by
		}
		at := g.lead.Position.Add(g.moved)
		place = func(t systems.Transform) systems.Transform { return shifted(t, g.moved) }
		e.viewport.readout = fmt.Sprintf("Moved %s m, to %s", level.Number(g.moved.Len(), 2), spellPoint(at))
	}
	g.held.To(func(_ *level.Node, start systems.Transform) systems.Transform { return place(start) })
}

func spellPoint(p geom.Vec3) string {
	return level.Number(p.X, 2) + ", " + level.Number(p.Y, 2) + ", " + level.Number(p.Z, 2)
}

// onPlane returns how far the cursor has gone across a plane through the gizmo.
func (g *dragGesture) onPlane(e *Editor, to geom.Vec2, normal geom.Vec3) (geom.Vec3, bool) {
	from, now := e.ray(g.from), e.ray(to)
	a, okA := from.HitPlane(g.gizmo.centre, normal)
	b, okB := now.HitPlane(g.gizmo.centre, normal)
	return now.At(b).Sub(from.At(a)), okA && okB
}

// alongAxis returns how far the cursor has gone along the handle's axis, on the plane through it that faces the eye.
func (g *dragGesture) alongAxis(e *Editor, to geom.Vec2) (float64, bool) {
	axis, toEye := g.gizmo.axes[g.handle.axis], e.canvas(nil).toEye(g.gizmo.centre)
	by, ok := g.onPlane(e, to, toEye.AddScaled(axis, -toEye.Dot(axis)).Normalize())
	return by.Dot(axis), ok
}

func (g *dragGesture) shift(e *Editor, v event) (by geom.Vec3, ok bool) {
	if g.handle.kind == surfaceHandle {
		return g.slide(e, v)
	}
	if g.handle.kind == planeHandle {
		by, ok = g.onPlane(e, v.cursor, g.gizmo.axes[g.handle.axis])
	} else {
		var length float64
		length, ok = g.alongAxis(e, v.cursor)
		by = g.gizmo.axes[g.handle.axis].Scale(length)
	}
	if !e.tools.snaps(v.with) {
		return by, ok
	}
	var snapped geom.Vec3
	for i, axis := range g.gizmo.axes {
		if (i == g.handle.axis) != (g.handle.kind == planeHandle) {
			// One entity lands on the grid. Several, or one on its own axes, go by whole steps.
			start := pick(e.tools.local || len(e.selection.nodes) > 1, 0, g.lead.Position.Dot(axis))
			snapped = snapped.AddScaled(axis, snapTo(start+by.Dot(axis), e.tools.step())-start)
		}
	}
	return snapped, ok
}

// slide keeps the foot of what was grabbed where it was from the cursor, and stands it on what is behind that.
func (g *dragGesture) slide(e *Editor, v event) (by geom.Vec3, ok bool) {
	foot := g.lead.Position.AddScaled(up, footOf(g.leadBox))
	shown, ok := e.canvas(nil).project(foot)
	if !ok {
		return by, false
	}
	at, ok := e.landing(shown.Add(v.cursor.Sub(g.from)), g.leadBox, g.lead.Position.Y, e.tools.snaps(v.with), false)
	return at.Position.Sub(g.lead.Position), ok
}

func (g *dragGesture) turn(e *Editor, v event) func(systems.Transform) systems.Transform {
	c, axis := e.canvas(nil), g.gizmo.axes[g.handle.axis]
	centre, _ := c.project(g.gizmo.centre)
	bearing := func(at geom.Vec2) float64 { return math.Atan2(centre.Y-at.Y, at.X-centre.X) }
	facing := axis.Dot(c.toEye(g.gizmo.centre))
	angle := (bearing(v.cursor) - bearing(g.from)) * math.Copysign(1, facing)
	if ray := e.ray(g.from); math.Abs(facing) > 0.25 { // otherwise the ring is too nearly edge on to follow
		t, _ := ray.HitPlane(g.gizmo.centre, axis)
		if by, ok := g.onPlane(e, v.cursor, axis); ok {
			from := ray.At(t).Sub(g.gizmo.centre)
			angle = math.Atan2(from.Cross(from.Add(by)).Dot(axis), from.Dot(from.Add(by)))
		}
	}
	angle = geom.WrapAngle(angle)
	if e.tools.snaps(v.with) {
		angle = snapTo(angle, turnStep)
	}
	e.viewport.readout = "Turned " + level.Number(angle/geom.Degree, 1) + "°"
	by := geom.AxisAngle(axis, angle)
	return func(t systems.Transform) systems.Transform { return turned(t, g.gizmo.centre, by) }
}

func (g *dragGesture) scale(e *Editor, v event) func(systems.Transform) systems.Transform {
	const least = 0.01
	by := v.cursor.Sub(g.from)
	factor := math.Exp2((by.X - by.Y) / gizmoSize)
	if g.handle.kind == stretchHandle {
		length, _ := g.alongAxis(e, v.cursor)
		factor = max(1+length/g.gizmo.length, least)
	}
	if e.tools.snaps(v.with) {
		factor = max(snapTo(factor, scaleStep), scaleStep)
	}
	e.viewport.readout = "Scaled by " + level.Number(factor, 2)
	axis := g.gizmo.axes[g.handle.axis]
	return func(t systems.Transform) systems.Transform {
		offset := t.Position.Sub(g.gizmo.centre)
		if g.handle.kind == growHandle {
			t.Position, t.Scale = g.gizmo.centre.AddScaled(offset, factor), t.Scale.Scale(factor)
			return t
		}
		own := t.Rotation.Unrotate(axis).Abs() // each stretches along its own axis that is nearest
		most := max(own.X, own.Y, own.Z)
		t.Position = t.Position.AddScaled(axis, offset.Dot(axis)*(factor-1))
		t.Scale = t.Scale.Mul(geom.V(pick(own.X == most, factor, 1), pick(own.Y == most, factor, 1), pick(own.Z == most, factor, 1)))
		return t
	}
}

func (g *dragGesture) finish(e *Editor) {
	e.edit([]string{"move", "turn", "scale"}[e.tools.mode], g.held.Finish)
}
func (g *dragGesture) cancel(*Editor) { g.held.Cancel() }

func (g *dragGesture) draw(e *Editor, c *canvas) {
	now := g.gizmo
	now.centre = now.centre.Add(g.moved)
	now.length = gizmoSize * c.metresPerPixel(now.centre)
	c.segment(g.gizmo.centre, now.centre, theme.Text.WithAlpha(0.6), 1)
	now.draw(c, e.tools.mode, &g.handle, true)
}
