package ui

import (
	"github.com/zeebo/xxh3"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/ui/internal/text"
)

// Rect is an area of the screen.
type Rect struct{ X, Y, Width, Height float64 }

// Center returns the middle of the area.
func (r Rect) Center() geom.Vec2 { return geom.Vec2{X: r.X + r.Width/2, Y: r.Y + r.Height/2} }

// Contains reports whether a point is in the area.
func (r Rect) Contains(p geom.Vec2) bool {
	return p.X >= r.X && p.X < r.X+r.Width && p.Y >= r.Y && p.Y < r.Y+r.Height
}

func (r Rect) inset(x, y float64) Rect { return Rect{r.X + x, r.Y + y, r.Width - 2*x, r.Height - 2*y} }

func (r Rect) moved(by geom.Vec2) Rect { return Rect{r.X + by.X, r.Y + by.Y, r.Width, r.Height} }

func (r Rect) intersect(s Rect) Rect {
	x, y := max(r.X, s.X), max(r.Y, s.Y)
	return Rect{x, y, max(min(r.X+r.Width, s.X+s.Width)-x, 0), max(min(r.Y+r.Height, s.Y+s.Height)-y, 0)}
}

var everywhere = Rect{-1e6, -1e6, 2e6, 2e6}

// id tells panels and widgets apart from frame to frame; 0 is none.
type id uint64

func (parent id) named(name string) id { return id(xxh3.HashStringSeed(name, uint64(parent))) }

func (parent id) numbered(n int) id { return (parent^parent>>29)*0x9e3779b97f4a7c15 + id(n) + 1 }

// Frame is what a [UI] needs to know of a frame.
type Frame struct {
	// Overlay is drawn into. If it is nil nothing is shaped or drawn, and widths are estimates.
	Overlay       *draw.Overlay
	Width, Height float64
	Scale         float64 // framebuffer pixels to a logical one
	Seconds       float64 // since the previous frame
}

// UI is the panels and widgets of one screen.
type UI struct {
	Theme Theme

	frame  Frame
	number uint64
	interaction
	editor editor
	reopen id // the field to edit next

	at       layout
	panels   []panel // of this frame, the topmost last
	previous []panel
	targets  []target   // of this frame
	alike    map[id]int // how many of them have had each label
	labels   []label
	scrolls  map[id]*scrollState

	quads  []quad
	atlas  text.Atlas
	shaper text.Shaper
	faces  map[*Font]*text.Faces
	text   []byte // being drawn
	runes  []rune
}

// label is some text on screen, for Find.
type label struct {
	hash uint64
	area Rect
}

// New returns a UI with the default theme. An App makes its own: see systems.UI.
func New() *UI {
	u := &UI{Theme: DefaultTheme(), alike: map[id]int{}, scrolls: map[id]*scrollState{}, faces: map[*Font]*text.Faces{}}
	u.cursor, u.frame.Scale, u.at.clip = geom.Vec2{X: -1, Y: -1}, 1, everywhere
	return u
}

// BeginFrame starts a frame, after its events have gone to [UI.Take] and before its widgets.
func (u *UI) BeginFrame(frame Frame) {
	if !(frame.Scale > 0) {
		frame.Scale = 1
	}
	u.frame, u.number = frame, u.number+1
	u.beginInput()
	clear(u.alike)
	u.previous, u.panels = u.panels, u.previous[:0]
	u.targets, u.labels, u.at = u.targets[:0], u.labels[:0], layout{clip: everywhere}
	if len(u.scrolls) > maxScrolls {
		u.forgetScrolls()
	}
	if frame.Overlay != nil {
		u.atlas.BeginFrame()
	}
}

// Screen returns the whole screen.
func (u *UI) Screen() Rect { return Rect{Width: u.frame.Width, Height: u.frame.Height} }

// Find returns where exactly this text was last put in the latest frame, such as a button's label.
func (u *UI) Find(text string) (Rect, bool) {
	hash := xxh3.HashString(text)
	for i := len(u.labels) - 1; i >= 0; i-- {
		if u.labels[i].hash == hash {
			return u.labels[i].area, true
		}
	}
	return Rect{}, false
}
