package ui

import (
	"cmp"
	"math"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
)

// Anchor is the corner, edge or middle of the screen that a panel keeps to.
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

type panel struct {
	id          id
	area        Rect
	plain, menu bool
}

// layout is where the next widget goes.
type layout struct {
	panel       id
	plain       bool
	fits        bool // the panel's width follows its contents
	scope       id
	x, y, width float64
	widest      float64 // the width that the contents ask for
	clip        Rect
	columns     int
	column      int
	rowHeight   float64
	align       Align
}

// Panel lays out what body adds, from top to bottom. The name tells it from other
// panels, and is not shown. Later panels lie over earlier ones.
func (u *UI) Panel(name string, box Box, body func()) {
	if u.at.panel != 0 {
		panic("ui: a Panel cannot hold another; use Columns or Scroll inside it, or start the other after it")
	}
	p, padding := panel{id: id(0).named(name), plain: box.Plain, menu: box.Menu}, u.Theme.Padding
	if box.Plain {
		padding = 0
	}
	if box.Dim {
		u.Fill(cmp.Or(box.Within, u.Screen()), assets.Color{A: 0.5}, 0)
	}
	// The size is known only afterwards. So the contents are laid out where the panel last was, then moved.
	assumed := u.place(box, box.Width, 0)
	for _, old := range u.previous {
		if old.id == p.id {
			assumed = u.place(box, cmp.Or(box.Width, old.area.Width), old.area.Height)
		}
	}
	inner := assumed.inset(padding, padding)
	u.at = layout{
		panel: p.id, scope: p.id, plain: box.Plain, fits: box.Width == 0,
		x: inner.X, y: inner.Y, width: max(inner.Width, 0), clip: everywhere,
	}
	if box.Plain {
		u.at.align = AlignLeft + Align(box.Anchor%3)
	}
	firstTarget, firstLabel := len(u.targets), len(u.labels)
	body()
	height := max(u.at.y-u.Theme.Gap-inner.Y, 0) + 2*padding
	p.area = u.place(box, cmp.Or(box.Width, math.Ceil(u.at.widest)+2*padding), height)
	shift := geom.Vec2{Y: p.area.Y - assumed.Y}
	if !box.Plain {
		shift.X = p.area.X - assumed.X
	}
	for i := range u.targets[firstTarget:] {
		t := &u.targets[firstTarget+i]
		t.area, t.visible = t.area.moved(shift), t.visible.moved(shift)
	}
	for i := range u.labels[firstLabel:] {
		u.labels[firstLabel+i].area = u.labels[firstLabel+i].area.moved(shift)
	}
	contents := len(u.quads)
	if u.at.clip = everywhere; !box.Plain {
		u.panelBackground(p.area)
	}
	u.emit(u.quads[contents:], geom.Vec2{})
	u.emit(u.quads[:contents], shift)
	u.quads, u.panels, u.at = u.quads[:0], append(u.panels, p), layout{clip: everywhere}
}

func (u *UI) place(box Box, width, height float64) Rect {
	room := cmp.Or(box.Within, u.Screen()).inset(margin, margin)
	x := room.X + (room.Width-width)*float64(box.Anchor%3)/2 + box.X
	y := room.Y + (room.Height-height)*float64(box.Anchor/3)/2 + box.Y
	return Rect{math.Round(x), math.Round(y), width, height}
}

func (u *UI) panelBackground(area Rect) {
	const layers = 3
	for i := 1.0; i <= layers; i++ {
		u.Fill(area.inset(-2*i, -2*i).moved(geom.Vec2{Y: 3}), assets.Color{A: 0.06}, u.Theme.Radius+2*i)
	}
	u.Fill(area, u.Theme.Panel, u.Theme.Radius)
}

// Reserve takes the next row of the panel, for the caller to draw in.
func (u *UI) Reserve(height float64) Rect { return u.reserve(0, height) }

// Space leaves room before the next widget.
func (u *UI) Space(height float64) { u.Reserve(height) }

func (u *UI) cellWidth() float64 {
	n := float64(max(u.at.columns, 1))
	return max(u.at.width-(n-1)*u.Theme.Gap, 0) / n
}

func (u *UI) reserve(wanted, height float64) Rect {
	at, gap := &u.at, u.Theme.Gap
	if at.panel == 0 {
		panic("ui: widgets go inside a Panel; outside one, use Fill and TextIn")
	}
	n, width := float64(max(at.columns, 1)), u.cellWidth()
	area := Rect{at.x + float64(at.column)*(width+gap), at.y, width, height}
	at.widest, at.rowHeight = max(at.widest, n*wanted+(n-1)*gap), max(at.rowHeight, height)
	if at.column++; at.column >= at.columns {
		u.endRow()
	}
	if at.fits && wanted > width { // until the next frame, when the panel has grown
		area.X, area.Width = area.X-(wanted-width)*at.align.fraction(), wanted
	}
	return area
}

func (u *UI) endRow() {
	if at := &u.at; at.column > 0 {
		at.y, at.column, at.rowHeight = at.y+at.rowHeight+u.Theme.Gap, 0, 0
	}
}

func (a Align) fraction() float64 { return float64(max(a, AlignLeft)-AlignLeft) / 2 }

// Columns lays out what body adds in n equal columns, row by row.
func (u *UI) Columns(n int, body func()) {
	u.endRow()
	outer := u.at.columns
	u.at.columns = n
	body()
	u.endRow()
	u.at.columns = outer
}

// controlHeight is the height of a button.
func (u *UI) controlHeight() float64 { return math.Round(u.Theme.Size*1.2 + u.Theme.Padding) }
