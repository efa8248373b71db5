package studio

import (
	"fmt"
	"math"

	"github.com/takt3d/takt/ecs"
	doc "github.com/takt3d/takt/editor/internal/document"
	"github.com/takt3d/takt/editor/internal/level"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

// maxStroke is the most pieces that one drag lays along each side.
const maxStroke = 100

// A brush places copies of an entity: one with a click, and a row or a floor of them with a drag.
type brush struct {
	asset   *asset
	text    string
	ghost   ecs.Entity
	pose    systems.Transform // the rotation and scale to place with
	at      systems.Transform
	landed  bool
	carried bool // it is being dragged from the browser
}

func (e *Editor) takeBrush(a *asset) {
	e.dropBrush()
	e.selectNodes()
	w := e.level.World
	b := &brush{asset: a, text: a.entity(e), ghost: w.Spawn()}
	_, err := e.level.Draft.Put(w, b.ghost, b.text)
	for _, fault := range e.level.Draft.LoadLevels(w) {
		err = fault
	}
	b.pose, e.viewport.brush = ecs.Get[systems.Transform](w, b.ghost), b
	if !e.check(err) {
		e.dropBrush()
		return
	}
	e.level.AwaitModels()
	ecs.Set(w, b.ghost, systems.Visibility{Hidden: true})
}

func (e *Editor) dropBrush() {
	if b := e.viewport.brush; b != nil {
		e.level.Draft.Remove(e.level.World, b.ghost)
		e.viewport.brush = nil
	}
}

func (e *Editor) brushFromSelection() {
	n := e.selection.primary()
	text := e.level.Loose(n)
	e.takeBrush(&asset{label: e.level.Kind(n), text: text})
}

// followCarried shows what is being dragged from the browser, and places it when it is let go.
func (e *Editor) followCarried() {
	a, carrying, released := ui.Carried[*asset](e.ui)
	if b := e.viewport.brush; b != nil && b.carried && !carrying {
		e.dropBrush()
	}
	if !carrying || !e.overViewport() && !released {
		return
	}
	if b := e.viewport.brush; (b == nil || b.asset != a || !b.carried) && e.overViewport() {
		e.takeBrush(a)
	}
	b := e.viewport.brush
	if b == nil || b.asset != a {
		return
	}
	b.carried = true
	if released {
		b.hover(e, e.devices.cursor, e.devices.modifiers())
		e.dropBrush()
		if b.landed {
			e.selectNodes(b.place(e, b.at)...)
		}
	}
}

func (e *Editor) overViewport() bool {
	return e.layout.viewport.Contains(e.devices.cursor) && !e.ui.HasCursor()
}

// handle reports whether a key was for the brush.
func (b *brush) handle(e *Editor, v event) bool {
	switch {
	case v.pressed(input.KeyEscape):
		e.dropBrush()
	case v.pressed(input.KeyR) && v.with == 0, v.pressed(input.KeyRightBracket):
		b.pose = b.pose.Rotated(up, -90*geom.Degree)
	case v.pressed(input.KeyR) && v.with == shift, v.pressed(input.KeyLeftBracket):
		b.pose = b.pose.Rotated(up, 90*geom.Degree)
	default:
		return false
	}
	return true
}

// box returns what the brush takes up about its position, when it has a rotation.
func (b *brush) box(e *Editor, rotation geom.Quat) geom.AABB {
	return e.standingBox(b.ghost, systems.Transform{Rotation: rotation, Scale: b.pose.Scale})
}

func (b *brush) hover(e *Editor, cursor geom.Vec2, with modifiers) {
	box := b.box(e, geom.Identity())
	mounts := hangs(box)
	if !mounts {
		box = b.box(e, b.pose.Rotation)
	}
	b.at, b.landed = e.landing(cursor, box, pick(footOf(box) < -kitSlack, -footOf(box), 0), e.tools.snaps(with), mounts)
	b.landed = b.landed && e.layout.viewport.Contains(cursor)
	if b.at.Rotation == geom.Identity() && !mounts || b.at.Rotation == (geom.Quat{}) {
		b.at.Rotation = b.pose.Rotation
	}
	b.at.Position.Y, b.at.Scale = b.at.Position.Y+b.asset.lift, b.pose.Scale
	if b.asset.whole {
		b.at.Position.Y = snapTo(b.at.Position.Y+footOf(box), 0.5) // a level's own floor is at its origin
	}
	b.show(e)
}

func (b *brush) show(e *Editor) {
	w := e.level.World
	shown := systems.Visibility{Hidden: !b.landed || e.ui.HasCursor(), Layers: heldLayer}
	if ecs.Get[systems.Visibility](w, b.ghost) != shown {
		ecs.Set(w, b.ghost, shown)
	}
	if b.landed {
		ecs.Set(w, b.ghost, b.at)
	}
}

// place adds a copy at each place that has none yet.
func (b *brush) place(e *Editor, places ...systems.Transform) (added []*level.Node) {
	l := e.level
	type spot struct{ position, rotation string }
	spotOf := func(t systems.Transform) spot { return spot{spellPoint(t.Position), level.SpellRotation(t.Rotation)} }
	region, taken := geom.EmptyAABB(), map[spot]bool{}
	for _, at := range places {
		region = region.Include(at.Position)
	}
	bare := doc.Set(b.text, "{}", doc.Key("transform"))
	for _, n := range l.All() {
		if at := l.WorldPlace(n); region.Expand(0.01).Contains(at.Position) && l.Kind(n) == l.KindOf(bare) {
			taken[spotOf(at)] = true
		}
	}
	var texts []string
	for _, at := range places {
		if !taken[spotOf(at)] {
			texts = append(texts, level.Placed(bare, at))
		}
	}
	e.edit("place "+b.asset.label, func() { added = l.Add(texts...) })
	return added
}

func (b *brush) press(e *Editor, v event) gesture {
	b.hover(e, v.cursor, v.with)
	if !b.landed {
		return nil
	}
	return &strokeGesture{brush: b, from: v.cursor, start: b.at, places: []systems.Transform{b.at}}
}

// A strokeGesture lays pieces edge to edge from where it began.
type strokeGesture struct {
	brush  *brush
	from   geom.Vec2
	start  systems.Transform
	places []systems.Transform
}

// thin is how many times longer than thick a piece is that makes a row, as a wall does, and not a floor.
const thin = 2.5

func (g *strokeGesture) move(e *Editor, v event) {
	b, first, now := g.brush, e.ray(g.from), e.ray(v.cursor)
	t0, ok0 := first.HitPlane(g.start.Position, up)
	t1, ok1 := now.HitPlane(g.start.Position, up)
	if !ok0 || !ok1 || b.box(e, g.start.Rotation).IsEmpty() || v.cursor.Sub(g.from).Len() < 3*dragThreshold {
		g.places = append(g.places[:0], g.start)
		return
	}
	by, at := now.At(t1).Sub(first.At(t0)), g.start
	size := b.box(e, at.Rotation).Size()
	if long := max(size.X, size.Z); long > thin*min(size.X, size.Z) {
		alongX := math.Abs(by.X) > math.Abs(by.Z)
		if alongX != (size.X > size.Z) {
			at = at.Rotated(up, 90*geom.Degree)
		}
		size, by = geom.V(long, 0, long), pick(alongX, geom.V(by.X, 0, 0), geom.V(0, 0, by.Z))
	}
	pitch := func(length float64) float64 {
		if whole := snapTo(length, e.tools.step()); e.tools.snaps(v.with) {
			return max(pick(length-whole > kitSlack, whole+e.tools.step(), whole), e.tools.step())
		}
		return max(length, 0.01)
	}
	dx, dz := math.Copysign(pitch(size.X), by.X), math.Copysign(pitch(size.Z), by.Z)
	nx, nz := min(geom.ToInt(by.X/dx+0.5), maxStroke-1)+1, min(geom.ToInt(by.Z/dz+0.5), maxStroke-1)+1
	g.places = g.places[:0]
	for i := range nx * nz {
		g.places = append(g.places, shifted(at, geom.V(float64(i%nx)*dx, 0, float64(i/nx)*dz)))
	}
	b.at, e.viewport.readout = g.places[len(g.places)-1], fmt.Sprintf("%d × %d", nx, nz)
	b.show(e)
}

func (g *strokeGesture) finish(e *Editor) {
	g.brush.pose.Rotation = pick(len(g.places) > 1, g.places[0].Rotation, g.brush.pose.Rotation)
	g.brush.place(e, g.places...)
	e.extract()
}

func (*strokeGesture) cancel(*Editor) {}

func (g *strokeGesture) draw(e *Editor, c *canvas) {
	const most = 400
	box := g.brush.box(e, g.places[0].Rotation)
	for i := 0; i < len(g.places) && len(g.places) > 1; i += 1 + len(g.places)/most {
		for from, to := range edges(box, g.places[i].Position.Add) {
			c.segment(from, to, theme.Accent.WithAlpha(0.8), 1)
		}
	}
}
