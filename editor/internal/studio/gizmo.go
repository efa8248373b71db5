package studio

import (
	"math"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
)

// tools is what the toolbar and the View menu set.
type tools struct {
	mode        mode
	local, snap bool
	grid        int // in gridSteps
	solid       bool

	showGrid, showMarkers, showColliders, workLight bool
}

type mode uint8

const (
	moving mode = iota
	turning
	scaling
)

var (
	gridSteps    = []float64{0.1, 0.25, 0.5, 1, 2, 4, 8}
	gridLabels   = []string{"0.1 m", "0.25 m", "0.5 m", "1 m", "2 m", "4 m", "8 m"}
	defaultTools = tools{snap: true, grid: 3, solid: true, showGrid: true, showMarkers: true}
)

func (t *tools) step() float64 { return gridSteps[t.grid] }

// snaps reports whether to snap, which Ctrl turns the other way.
func (t *tools) snaps(with modifiers) bool { return t.snap != (with&ctrl != 0) }

func snapTo(x, step float64) float64 { return math.Round(x/step) * step }

// These are in pixels.
const (
	gizmoSize  = 84
	gizmoReach = 8 // how near the cursor must be to a handle
)

var (
	worldAxes  = [3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}}
	axisColors = [3]assets.Color{assets.Hex(0xf2545b), assets.Hex(0x7fd957), assets.Hex(0x4d9bff)}
)

// A handle is a part of the gizmo that can be dragged.
type handle struct {
	kind handleKind
	axis int
}

type handleKind uint8

const (
	surfaceHandle handleKind = iota // slides over whatever is under the cursor
	axisHandle
	planeHandle // across its axis
	ringHandle
	stretchHandle
	growHandle // scales evenly
)

// A gizmo is the handles of the selection, as they stand.
type gizmo struct {
	centre geom.Vec3
	axes   [3]geom.Vec3
	length float64 // metres
}

func (e *Editor) gizmoAt(c *canvas, centre geom.Vec3) gizmo {
	g := gizmo{centre: centre, axes: worldAxes, length: gizmoSize * c.metresPerPixel(centre)}
	if e.tools.local || e.tools.mode == scaling {
		rotation := e.level.WorldPlace(e.selection.primary()).Rotation
		for i, axis := range worldAxes {
			g.axes[i] = rotation.Rotate(axis)
		}
	}
	return g
}

// handles returns those of a mode that can be used from where the eye is, the first to be tried first.
func (g *gizmo) handles(c *canvas, m mode) []handle {
	var all []handle
	if m != turning {
		all = append(all, handle{kind: pick(m == moving, surfaceHandle, growHandle)})
	}
	for i, axis := range g.axes {
		facing := math.Abs(axis.Dot(c.toEye(g.centre)))
		if m == moving && facing > 0.2 {
			all = append(all, handle{planeHandle, i})
		}
		if m == turning {
			all = append(all, handle{ringHandle, i})
		} else if facing < 0.98 {
			all = append(all, handle{pick(m == moving, axisHandle, stretchHandle), i})
		}
	}
	return all
}

// strokes returns the lines of a handle on the screen.
func (g *gizmo) strokes(c *canvas, h handle) (lines [][2]geom.Vec2) {
	add := func(from, to geom.Vec3) {
		a, okA := c.project(from)
		b, okB := c.project(to)
		if okA && okB {
			lines = append(lines, [2]geom.Vec2{a, b})
		}
	}
	axis, toEye := g.axes[h.axis], c.toEye(g.centre)
	switch h.kind {
	case surfaceHandle, growHandle:
		add(g.centre, g.centre)
	case axisHandle, stretchHandle:
		add(g.centre.AddScaled(axis, 0.18*g.length), g.centre.AddScaled(axis, g.length))
	case planeHandle:
		x, y := g.axes[(h.axis+1)%3].Scale(g.length), g.axes[(h.axis+2)%3].Scale(g.length)
		corners := [4][2]float64{{0.28, 0.28}, {0.48, 0.28}, {0.48, 0.48}, {0.28, 0.48}}
		for i, a := range corners {
			b := corners[(i+1)%4]
			add(g.centre.AddScaled(x, a[0]).AddScaled(y, a[1]), g.centre.AddScaled(x, b[0]).AddScaled(y, b[1]))
		}
	case ringHandle:
		for from, to := range circle(g.centre, axis, g.length) {
			if from.Lerp(to, 0.5).Sub(g.centre).Dot(toEye) > -0.3*g.length { // the far side would only confuse
				add(from, to)
			}
		}
	}
	return lines
}

// handleAt returns the handle under a point of the screen.
func (e *Editor) handleAt(at geom.Vec2) (found handle, ok bool) {
	if len(e.selection.nodes) == 0 || e.inspector.awaited != nil {
		return found, false
	}
	c, least := e.canvas(nil), float64(gizmoReach)
	g := e.gizmoAt(c, e.pivot())
	for _, h := range g.handles(c, e.tools.mode) {
		for _, line := range g.strokes(c, h) {
			distance := distanceToSegment(at, line[0], line[1]) - pick(line[0] == line[1], 4.0, 0)
			if distance < least {
				found, ok, least = h, true, distance
			}
		}
	}
	return found, ok
}

// draw shows the handles, or only the lit one if it is held.
func (g *gizmo) draw(c *canvas, m mode, lit *handle, held bool) {
	for _, h := range g.handles(c, m) {
		isLit, lines := lit != nil && h == *lit, g.strokes(c, h)
		if held && !isLit || len(lines) == 0 {
			continue
		}
		color, tip := pick(isLit, assets.Hex(0xfff3b0), axisColors[h.axis]), lines[0][1]
		var corners []geom.Vec2
		for _, line := range lines {
			c.line(line[0], line[1], color, pick(h.kind == planeHandle, 1.2, 2.6))
			corners = append(corners, line[0])
		}
		switch along := tip.Sub(lines[0][0]); h.kind {
		case planeHandle:
			c.polygon(color.WithAlpha(0.4), corners...)
		case axisHandle:
			along = along.Scale(1 / max(along.Len(), 1e-9))
			side := geom.Vec2{X: -along.Y, Y: along.X}.Scale(5.5)
			c.shape(color, tip.Add(along.Scale(8)), tip.Sub(along.Scale(7)).Add(side), tip.Sub(along.Scale(7)).Sub(side))
		case stretchHandle:
			c.shape(color, regular(tip, 7, 4, math.Pi/4)...)
		case surfaceHandle, growHandle:
			c.shape(assets.Color{A: 0.5}, regular(tip, 8, 16, 0)...)
			c.shape(pick(isLit, color, assets.White), regular(tip, 6, pick(h.kind == growHandle, 4, 16), math.Pi/4)...)
		}
	}
}
