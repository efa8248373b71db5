package studio

import (
	"math"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/editor/internal/level"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems"
)

const (
	markerRadius = 9 // pixels
	// maxMarkers is the most that are drawn in a frame.
	maxMarkers = 500
)

// markers stand for the entities that draw nothing themselves, so that they can be seen and clicked.
type markers struct {
	nodes   []*level.Node
	version uint64 // of the document, plus 1
	shown   []shownMarker
}

type shownMarker struct {
	node *level.Node
	at   geom.Vec2
}

func needsMarker(w *ecs.World, e ecs.Entity) bool {
	if ecs.Has[systems.Light](w, e) || ecs.Has[systems.Camera](w, e) || ecs.Has[systems.Joint](w, e) {
		return true
	}
	if model, ok := ecs.Try[systems.Model](w, e); ok {
		return model.Path == ""
	}
	if collider, ok := ecs.Try[systems.Collider](w, e); ok {
		return collider.Sensor && !ecs.Has[systems.Material](w, e)
	}
	return len(w.Children(e)) == 0 && !ecs.Has[systems.Character](w, e)
}

func (m *markers) list(l *level.Level) {
	m.version, m.nodes = l.Version()+1, m.nodes[:0]
	add := func(n *level.Node) {
		if n.Fault != nil || needsMarker(l.World, n.Entity) {
			m.nodes = append(m.nodes, n)
		}
	}
	for _, n := range l.All() {
		add(n)
		for _, child := range n.Owned() {
			add(child)
		}
	}
}

func (m *markers) draw(e *Editor, c *canvas, list *draw.List) {
	l := e.level
	m.shown = m.shown[:0]
	if !e.tools.showMarkers {
		return
	}
	if m.version != l.Version()+1 && (!e.devices.down[input.MouseLeft] || m.version == 0) {
		m.list(l)
	}
	for _, n := range m.nodes {
		if !l.Has(n) || len(m.shown) == maxMarkers {
			continue
		}
		if at, ok := c.project(l.Origin(n)); ok && e.layout.viewport.Contains(at) && !isHidden(l, n) {
			m.shown = append(m.shown, shownMarker{n, at})
			e.drawMarker(c, list, n, at)
		}
	}
}

func (e *Editor) drawMarker(c *canvas, list *draw.List, n *level.Node, at geom.Vec2) {
	w, place := e.level.World, e.level.WorldPlace(n)
	light, isLight := ecs.Try[systems.Light](w, n.Entity)
	joint, isJoint := ecs.Try[systems.Joint](w, n.Entity)
	if collider, ok := ecs.Try[systems.Collider](w, n.Entity); ok && !isLight && !isJoint {
		drawCollider(list, c.view.Position, collider, place)
	}
	if isJoint {
		at = e.drawJoint(c, joint)
	}
	c.shape(pick(e.selection.has[n], theme.Accent, assets.Color{A: 0.55}), regular(at, markerRadius, 12, 0)...)
	ink := func(color assets.Color) assets.Color { return pick(e.selection.has[n], theme.OnAccent, color) }
	switch camera, isCamera := ecs.Try[systems.Camera](w, n.Entity); {
	case n.Fault != nil:
		c.shape(red, regular(at, 6.5, 3, -math.Pi/2)...)
	case isLight:
		c.shape(ink(lightColor), regular(at, 3, 8, 0)...)
		for _, tip := range regular(at, 7.5, 8, 0) {
			c.line(at.Add(tip.Sub(at).Scale(0.65)), tip, ink(lightColor), 1.2)
		}
		if light.Kind != assets.PointLight {
			c.segment(place.Position, place.Position.AddScaled(place.Forward(), 50*c.metresPerPixel(place.Position)), lightColor, 1.5)
		}
	case isCamera:
		c.shape(ink(cameraColor), regular(at.Add(geom.Vec2{X: -1.5}), 4.5, 4, math.Pi/4)...)
		c.shape(ink(cameraColor), regular(at.Add(geom.Vec2{X: 4}), 3, 3, math.Pi)...)
		drawLens(c, assets.Lens{FOV: camera.FOV}, place, 0.6)
	case isJoint:
		c.outline(ink(jointColor), 2, regular(at, 4.5, 10, 0)...)
	default:
		c.outline(ink(theme.Text), 1.5, regular(at, 5.5, 4, 0)...)
	}
}

// drawJoint draws lines from a joint's anchor to its bodies, and returns where the anchor shows.
func (e *Editor) drawJoint(c *canvas, j systems.Joint) geom.Vec2 {
	w := e.level.World
	for _, end := range []ecs.Entity{j.A, j.B} {
		if w.Alive(end) {
			c.segment(j.Anchor, systems.WorldTransform(w, end).Position, jointColor, 1.5)
		}
	}
	axis := j.Direction.Normalize().Scale(24 * c.metresPerPixel(j.Anchor))
	c.segment(j.Anchor.Sub(axis), j.Anchor.Add(axis), theme.Text, 1.5)
	at, _ := c.project(j.Anchor)
	return at
}

// at returns the node whose marker is under a point, or nil.
func (m *markers) at(point geom.Vec2) (found *level.Node) {
	least := markerRadius + 1.0
	for _, shown := range m.shown {
		if distance := shown.at.Sub(point).Len(); distance < least {
			found, least = shown.node, distance
		}
	}
	return found
}
