package ui

import (
	"github.com/zeebo/xxh3"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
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
	Skin  Skin
	// DesignHeight, if set, scales the UI so that any screen is so many units high, as a game's usually is.
	DesignHeight float64
	// Zoom scales it further, as a player's setting does; 1 if zero.
	Zoom float64
	// Devices tells it who has which gamepad and what prompts to show, and has the clipboard. An App sets it.
	// Without it, gamepad n is player n's.
	Devices *input.Devices

	frame  Frame   // in the UI's units
	zoom   float64 // logical pixels to one of those
	number uint64
	busy   bool
	interaction
	noDevices input.Devices

	editor  editor
	reopen  id // the field to edit next
	tabFrom id // the field that Tab has just left
	tabBack bool
	tabbed  bool // reopen was chosen by Tab, so this frame's keys are for it
	scrub   scrub

	at      layout
	panels  []panel    // of this frame, the topmost last
	targets []target   // of this frame
	alike   map[id]int // how many of them have had each label
	labels  []label

	panelStates memory[panelState]
	sizes       memory[sizes]
	scrolls     memory[scrollState]
	popups      memory[popupState]
	easings     memory[easing]
	timers      memory[float64]
	toggled     map[id]bool // trees that are not as they started

	quads  []quad
	raised [hintLayer + 1][]quad // by layer, until the end of the frame
	atlas  text.Atlas
	shaper text.Shaper
	faces  map[*Font]*text.Faces
	written
	spare written
}

// label is some text on screen, for Find.
type label struct {
	hash  uint64
	panel id
	area  Rect
}

// New returns a UI with the default theme. An App makes its own: see systems.UI.
func New() *UI {
	u := &UI{Theme: DefaultTheme(), alike: map[id]int{}, toggled: map[id]bool{}, faces: map[*Font]*text.Faces{}}
	u.cursor, u.frame.Scale, u.zoom, u.at = geom.Vec2{X: -1, Y: -1}, 1, 1, layout{clip: everywhere, owner: anyone}
	return u
}

// BeginFrame starts a frame, after its events have gone to [UI.Take] and before its widgets.
func (u *UI) BeginFrame(frame Frame) {
	if !(frame.Scale > 0) {
		frame.Scale = 1
	}
	u.zoom = pick(u.Zoom > 0, u.Zoom, 1) * pick(u.DesignHeight > 0 && frame.Height > 0, frame.Height/u.DesignHeight, 1)
	frame.Width, frame.Height, frame.Scale = frame.Width/u.zoom, frame.Height/u.zoom, frame.Scale*u.zoom
	u.frame, u.number, u.busy = frame, u.number+1, false
	u.followTab()
	u.beginInput()
	clear(u.alike)
	u.panels, u.targets, u.labels = u.panels[:0], u.targets[:0], u.labels[:0]
	u.at, u.last = layout{clip: everywhere, owner: anyone}, touched{}
	for i := range u.raised {
		u.raised[i] = u.raised[i][:0]
	}
	if frame.Overlay != nil {
		u.atlas.BeginFrame()
	}
}

// EndFrame draws what lies over every panel: dialogs, lists that drop down, tooltips and what is being
// dragged. An App calls it. It may be called again, for what has been added since.
func (u *UI) EndFrame() {
	for i := range u.raised {
		u.emit(u.raised[i])
		u.raised[i] = u.raised[i][:0]
	}
}

// Busy reports whether the next frame will differ even without input, as it does during a transition.
func (u *UI) Busy() bool { return u.busy }

// Seconds returns the real time since the previous frame, which goes on in a pause.
func (u *UI) Seconds() float64 { return u.frame.Seconds }

// Screen returns the whole screen.
func (u *UI) Screen() Rect { return Rect{Width: u.frame.Width, Height: u.frame.Height} }

// Find returns where exactly this text was last put in the latest frame, such as a button's label.
// It is in the logical pixels of the cursor's events, whatever the zoom.
func (u *UI) Find(text string) (Rect, bool) {
	hash := xxh3.HashString(text)
	for i := len(u.labels) - 1; i >= 0; i-- {
		if u.labels[i].hash == hash {
			a := u.labels[i].area
			return Rect{a.X * u.zoom, a.Y * u.zoom, a.Width * u.zoom, a.Height * u.zoom}, true
		}
	}
	return Rect{}, false
}
