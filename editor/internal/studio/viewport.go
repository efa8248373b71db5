package studio

import (
	"math"
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/editor/internal/level"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

// dragThreshold is how many pixels the mouse moves with its button down before a click becomes a drag.
const dragThreshold = 4

// A gesture is something that takes many frames in the viewport, as a drag does.
type gesture interface {
	// move is given the cursor whenever it, or a modifier, has changed.
	move(e *Editor, v event)
	finish(e *Editor)
	cancel(e *Editor)
	draw(e *Editor, c *canvas)
}

type viewport struct {
	eye     ecs.Entity
	gesture gesture
	latest  event
	stale   bool // the gesture has not seen the latest event
	brush   *brush
	markers markers
	readout string // what the gesture has done so far
}

// handle reports whether an event was for the viewport.
func (p *viewport) handle(e *Editor, v event) bool {
	p.stale = p.stale || v.cursor != p.latest.cursor || v.with != p.latest.with
	p.latest = v
	_, dropping := p.gesture.(*dropGesture)
	switch {
	case p.gesture != nil && (v.pressed(input.KeyEscape) || v.Kind == input.FocusLost && !dropping):
		g := p.gesture
		p.gesture, p.readout = nil, ""
		g.cancel(e)
	case p.gesture != nil && v.released(input.MouseLeft) && !dropping:
		p.settle(e)
	case p.brush != nil && p.brush.handle(e, v):
	case v.pressed(input.MouseLeft) && e.layout.viewport.Contains(v.cursor):
		p.settle(e)
		p.gesture, p.stale = e.press(v), false
	default:
		return false
	}
	return true
}

// settle finishes the gesture, if there is one.
func (p *viewport) settle(e *Editor) {
	if p.gesture == nil {
		return
	}
	p.follow(e)
	g := p.gesture
	p.gesture, p.readout = nil, ""
	g.finish(e)
}

func (p *viewport) follow(e *Editor) {
	if p.stale && p.gesture != nil {
		p.gesture.move(e, p.latest)
	}
	p.stale = false
}

func (p *viewport) update(e *Editor, dt float64) {
	p.follow(e)
	if drop, ok := p.gesture.(*dropGesture); ok && drop.advance(e, dt) {
		p.settle(e)
	}
	e.followCarried()
	if p.brush != nil && p.gesture == nil {
		p.brush.hover(e, e.devices.cursor, e.devices.modifiers())
	}
}

// press returns the gesture that the left button starts.
func (e *Editor) press(v event) gesture {
	if b := e.viewport.brush; b != nil {
		return b.press(e, v)
	}
	if h, ok := e.handleAt(v.cursor); ok {
		return &pressGesture{start: v, handle: &h}
	}
	return &pressGesture{start: v, hit: e.nodeAt(v.cursor)}
}

// cast returns the nearest surface along a ray, of the world that is shown, other than what is held.
func (e *Editor) cast(ray geom.Ray) (draw.Hit, bool) {
	shown := pick(e.play.on, e.app.World(), e.level.World)
	return systems.DrawList(shown).Instances.RayCast(ray, draw.AllLayers&^heldLayer)
}

// nodeAt returns the node that shows at a point of the screen, or nil.
func (e *Editor) nodeAt(at geom.Vec2) *level.Node {
	if n := e.viewport.markers.at(at); n != nil {
		return n
	}
	picked, _ := systems.Pick(e.level.World, at)
	return e.level.NodeAt(picked.Entity)
}

// A pressGesture is a click, until the mouse has moved far enough to make it a drag.
type pressGesture struct {
	start  event
	hit    *level.Node
	handle *handle
}

func (g *pressGesture) move(e *Editor, v event) {
	if v.cursor.Sub(g.start.cursor).Len() < dragThreshold {
		return
	}
	var next gesture = &boxGesture{from: g.start.cursor}
	switch grabbed := e.selectedAbove(g.hit); {
	case g.handle != nil:
		next = e.grab(*g.handle, e.selection.primary(), g.start.cursor)
	case grabbed != nil && g.start.with&shift == 0 && e.tools.mode == moving:
		next = e.grab(handle{kind: surfaceHandle}, grabbed, g.start.cursor)
	}
	e.viewport.gesture = next
	next.move(e, v)
}

// selectedAbove returns the topmost selected node that is, or holds, a node.
func (e *Editor) selectedAbove(n *level.Node) (top *level.Node) {
	for ; n != nil; n = e.level.Parent(n) {
		if e.selection.has[n] {
			top = n
		}
	}
	return top
}

func (g *pressGesture) finish(e *Editor) {
	if g.handle != nil {
		g.hit = e.nodeAt(g.start.cursor)
	}
	n := e.partFor(g.hit)
	switch {
	case e.inspector.takesEntity(e, n):
	case g.start.with&(shift|ctrl) == 0:
		e.selectNodes(n)
	case n != nil:
		e.selectNodes(e.selection.toggled(pick(e.selection.has[n.Owner], n.Owner, n))...)
	}
}

// partFor returns what a click on a node selects: first the whole instance that it is a part of, and then the part.
func (e *Editor) partFor(n *level.Node) *level.Node {
	if n == nil {
		return nil
	}
	if last := e.selection.primary(); last != nil && last.Owner == n.Owner {
		return n
	}
	return n.Owner
}

func (*pressGesture) cancel(*Editor)        {}
func (*pressGesture) draw(*Editor, *canvas) {}

// A boxGesture selects the file's entities whose middles are inside a rectangle.
type boxGesture struct {
	from, to geom.Vec2
	with     modifiers
}

func (g *boxGesture) area() ui.Rect {
	return ui.Rect{X: min(g.from.X, g.to.X), Y: min(g.from.Y, g.to.Y), Width: math.Abs(g.to.X - g.from.X), Height: math.Abs(g.to.Y - g.from.Y)}
}

func (g *boxGesture) move(_ *Editor, v event) { g.to, g.with = v.cursor, v.with }
func (*boxGesture) cancel(*Editor)            {}

func (g *boxGesture) finish(e *Editor) {
	l, c, inside := e.level, e.canvas(nil), map[*level.Node]bool{}
	var found []*level.Node
	for _, n := range l.All() {
		middle := l.Origin(n)
		if len(n.Owned()) > 0 || !l.OwnBox(n.Entity).IsEmpty() {
			middle = l.Bounds([]*level.Node{n}).Center()
		} else if len(l.World.Children(n.Entity)) > 0 && len(l.Children(n)) > 0 {
			continue // a group would bring all its members
		}
		if at, ok := c.project(middle); ok && g.area().Contains(at) && !isHidden(l, n) {
			found, inside[n] = append(found, n), true
		}
	}
	switch {
	case g.with&ctrl != 0:
		found = slices.DeleteFunc(slices.Clone(e.selection.nodes), func(n *level.Node) bool { return inside[n] })
	case g.with&shift != 0:
		found = slices.Concat(e.selection.nodes, found)
	}
	e.selectNodes(found...)
}

func (g *boxGesture) draw(_ *Editor, c *canvas) {
	a := g.area()
	corners := []geom.Vec2{{X: a.X, Y: a.Y}, {X: a.X + a.Width, Y: a.Y}, {X: a.X + a.Width, Y: a.Y + a.Height}, {X: a.X, Y: a.Y + a.Height}}
	c.polygon(theme.Accent.WithAlpha(0.12), corners...)
	c.outline(theme.Accent, 1, corners...)
}

// A dropGesture shows props falling. Anything else that is done finishes it at once.
type dropGesture struct {
	drop *level.Drop
	over bool
}

func (e *Editor) drop() {
	e.dropBrush()
	if drop, err := e.level.Drop(e.selection.nodes); e.check(err) {
		e.viewport.gesture, e.viewport.readout = &dropGesture{drop: drop}, "Dropping. Escape puts them back."
	}
}

func (g *dropGesture) advance(e *Editor, dt float64) (over bool) {
	const speed = 2 // times real time
	g.over = g.drop.Step(max(geom.ToInt(speed*dt*float64(e.level.World.TickRate())), 1))
	return g.over
}

func (g *dropGesture) finish(e *Editor) {
	for !g.over {
		g.over = g.drop.Step(1)
	}
	e.edit("drop", func() {
		if lost := g.drop.Finish(); lost > 0 {
			e.notify("%s had nothing to land on, and stayed.", count(lost, "entity", "entities"))
		}
	})
}

func (g *dropGesture) cancel(*Editor)      { g.drop.Cancel() }
func (*dropGesture) move(*Editor, event)   {}
func (*dropGesture) draw(*Editor, *canvas) {}
