package ui

import (
	"cmp"
	"math"
	"slices"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
)

// Anchor is a corner, an edge or the middle.
type Anchor uint8

// The anchors.
const (
	TopLeft Anchor = iota
	Top
	TopRight
	Left
	Center
	Right
	BottomLeft
	Bottom
	BottomRight
)

func (a Anchor) across() float64 { return float64(a%3) / 2 }
func (a Anchor) down() float64   { return float64(a/3) / 2 }

// Box says where a panel goes, and how it behaves. Its height fits what is in it.
type Box struct {
	Anchor Anchor
	X, Y   float64 // an offset, rightwards and downwards
	Width  float64 // 0 fits the contents; otherwise text wraps
	Within Rect    // what it is anchored in, such as half of a split screen; zero for the whole
	// Plain leaves out the background and shadows the text, for a HUD. Only its widgets take clicks.
	Plain bool
	// Menu gives it the focus of the keyboard and gamepads, and takes every click.
	Menu bool
	Dim  bool // darkens what lies behind
}

// margin is the distance from a panel to the edge of the screen.
const margin = 16

// layer is how high a panel lies. Those of one layer lie in the order of their calls.
type layer uint8

const (
	baseLayer  layer = iota
	popupLayer       // dialogs and lists that drop down
	hintLayer        // tooltips and what is being dragged, which take no input
)

// anyone is the owner of a panel that every player works.
const anyone = -1

type panel struct {
	id    id
	area  Rect
	plain bool
	layer layer
	owner int        // a local player, or anyone
	menu  *menuState // nil unless it takes the focus
}

// panelSpec is a Box, with what only the package's own panels need.
type panelSpec struct {
	Box
	layer   layer
	pane    Rect // if set, it is exactly here
	beside  bool // it goes below or above the area in Within
	padding float64
	picture *Picture
}

// panelState is what a panel was in the previous frame.
type panelState struct {
	width, height float64
	age           float64 // seconds
	menu          menuState
}

// Panel lays out what body adds, from top to bottom. The name tells it from other
// panels, and is not shown. Later panels lie over earlier ones.
func (u *UI) Panel(name string, box Box, body func()) {
	u.mustBeOutside()
	u.panel(u.at.scope.named(name), panelSpec{Box: box, padding: pick(box.Plain, 0, u.Theme.Padding), picture: &u.Skin.Panel}, body)
}

// Pane is a panel that covers exactly an area, as the sides of an editor do. What does not fit is cut off.
func (u *UI) Pane(name string, area Rect, body func()) {
	u.mustBeOutside()
	if area.Width > 0 && area.Height > 0 {
		u.panel(u.at.scope.named(name), panelSpec{Box: Box{Width: area.Width}, pane: area, padding: u.Theme.Padding, picture: &u.Skin.Panel}, body)
	}
}

func (u *UI) mustBeOutside() {
	if u.at.panel != 0 {
		panic("ui: a Panel cannot hold another; use Row, Column or Scroll inside it, or start the other after it")
	}
}

// ForPlayer gives the panels that body adds to one of the players at this machine, counted from 0.
// Such a menu has a focus of its own, which only that player's devices move, and the others play on.
func (u *UI) ForPlayer(player int, body func()) {
	u.mustBeOutside()
	outer := u.at
	u.at.owner, u.at.scope = max(player, 0), outer.scope.named("player").numbered(player)
	body()
	u.at = outer
}

func (u *UI) panel(key id, spec panelSpec, body func()) Rect {
	state, steady := u.panelStates.recent(u, key)
	state.age += u.frame.Seconds
	outer, last := u.at, u.last
	p := panel{id: key, plain: spec.Plain, layer: spec.layer, owner: outer.owner}
	firstQuad, firstTarget, firstLabel := len(u.quads), len(u.targets), len(u.labels)
	// A popup that is opened by this one ends first, and must still lie over it.
	firstPanel, firstRaised := len(u.panels), len(u.raised[spec.layer])

	// The size is known only afterwards. So the contents are laid out where the panel last was, then moved.
	assumed := u.place(&spec, cmp.Or(spec.Width, state.width), state.height)
	inner := assumed.inset(spec.padding, spec.padding)
	u.at = layout{
		panel: key, scope: key, within: pick(spec.beside, outer.within, spec.Within), owner: p.owner, plain: spec.Plain, fits: spec.Width == 0,
		x: inner.X, y: inner.Y, width: max(inner.Width, 0), gap: u.Theme.Gap, clip: cmp.Or(spec.pane, everywhere),
	}
	if spec.Menu {
		p.menu, u.at.menu = &state.menu, &state.menu
	}
	if spec.Plain {
		u.at.align = AlignLeft + Align(spec.Anchor%3)
	}
	u.contain(key, Layout{}, false, pick(spec.pane.Height > 0, max(inner.Height, 1), 0), body)
	state.width, state.height = cmp.Or(spec.Width, math.Ceil(u.at.widest)+2*spec.padding), u.at.y-inner.Y+2*spec.padding
	p.area = u.place(&spec, state.width, state.height)
	shift := geom.Vec2{X: pick(spec.Plain && !u.at.nested, 0, p.area.X-assumed.X), Y: p.area.Y - assumed.Y}
	u.move(key, firstQuad, firstTarget, firstLabel, shift)

	contents := len(u.quads)
	u.at.clip = everywhere
	u.panelBackground(&spec, p.area)
	rotate(u.quads[firstQuad:], contents-firstQuad)
	quads := u.quads[firstQuad:]
	if !steady && spec.layer != baseLayer && spec.Width == 0 {
		quads, u.busy = nil, true // it has only now been measured
	}
	if state.age < u.Skin.Transition {
		fade(quads, state.age/u.Skin.Transition)
		u.busy = true
	}
	if spec.layer == baseLayer {
		u.emit(quads)
	} else {
		u.raised[spec.layer] = slices.Insert(u.raised[spec.layer], firstRaised, quads...)
	}
	if spec.layer != hintLayer {
		for firstPanel > 0 && u.panels[firstPanel-1].layer > p.layer {
			firstPanel--
		}
		u.panels = slices.Insert(u.panels, firstPanel, p)
	}
	u.quads, u.at, u.last = u.quads[:firstQuad], outer, last
	return p.area
}

// rotate moves the first n items to the end.
func rotate[T any](items []T, n int) {
	slices.Reverse(items[:n])
	slices.Reverse(items[n:])
	slices.Reverse(items)
}

// move shifts what a panel has added.
func (u *UI) move(panel id, firstQuad, firstTarget, firstLabel int, by geom.Vec2) {
	if by == (geom.Vec2{}) {
		return
	}
	u.busy = true
	for i := firstQuad; i < len(u.quads); i++ {
		q, pixels := &u.quads[i], u.pixels(Rect{X: by.X, Y: by.Y}).Min
		q.area, q.clip = q.area.Add(pixels), q.clip.Add(pixels)
	}
	for i := firstTarget; i < len(u.targets); i++ {
		if t := &u.targets[i]; t.panel == panel {
			t.area, t.visible = t.area.moved(by), t.visible.moved(by)
		}
	}
	for i := firstLabel; i < len(u.labels); i++ {
		if l := &u.labels[i]; l.panel == panel {
			l.area = l.area.moved(by)
		}
	}
}

func (u *UI) place(spec *panelSpec, width, height float64) Rect {
	if spec.pane != (Rect{}) {
		return spec.pane
	}
	if spec.beside {
		const gap = 4
		from, screen := spec.Within, u.Screen()
		x, y := from.X, from.Y+from.Height+gap
		if y+height > screen.Height && from.Y > screen.Height-y {
			y = from.Y - gap - height
		}
		return Rect{math.Round(max(min(x, screen.Width-width), 0)), math.Round(max(min(y, screen.Height-height), 0)), width, height}
	}
	room := cmp.Or(spec.Within, u.Screen()).inset(margin, margin)
	x := room.X + (room.Width-width)*spec.Anchor.across() + spec.X
	y := room.Y + (room.Height-height)*spec.Anchor.down() + spec.Y
	return Rect{math.Round(x), math.Round(y), width, height}
}

func (u *UI) panelBackground(spec *panelSpec, area Rect) {
	if spec.Dim {
		u.Fill(cmp.Or(spec.Within, u.Screen()), assets.Color{A: 0.5}, 0)
	}
	switch {
	case spec.Plain:
	case spec.picture.Image != nil:
		u.Draw(area, *spec.picture)
	case spec.pane != Rect{}:
		u.Fill(area, u.Theme.Panel, 0)
	default:
		const layers = 3 // of shadow
		radius := pick(spec.beside, u.controlRadius(), u.Theme.Radius)
		for i := 1.0; i <= layers; i++ {
			u.Fill(area.inset(-2*i, -2*i).moved(geom.Vec2{Y: 3}), assets.Color{A: 0.06}, radius+2*i)
		}
		if spec.layer == baseLayer {
			u.Fill(area, u.Theme.Panel, radius)
		} else { // over another panel it needs an edge, and must hide the text behind it
			u.Fill(area.inset(-1, -1), u.Theme.Control.Lerp(u.Theme.Faint, 0.2), radius+1)
			u.Fill(area, u.Theme.Panel.WithAlpha(1), radius)
		}
	}
}

// pick returns yes if the condition holds, and otherwise no.
func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
