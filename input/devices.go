package input

import (
	"math"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/record/inputframe"
)

const (
	maxPads         = 16
	defaultDeadZone = 0.15
	// threshold is the level at which a stick or trigger counts as a held button.
	threshold = 0.5
)

// Devices is the keyboard, mouse and gamepads of this machine, as of this frame.
type Devices struct {
	// DeadZone is how far a stick or trigger moves before it counts: 0.15 unless set.
	DeadZone float64

	queue, events []Event
	filters       []func(Event) bool
	desk          [sourceCount]float64 // keyboard and mouse: levels, and this frame's movement
	pads          [maxPads]pad
	edges         [sourceCount]struct{ pressed, released bool }
	cursor        geom.Vec2
	captured      bool
	tools         tools
	typing        bool
	players       []localPlayer
	seats         []int // the players of the match that the local ones are
	seated        bool

	usingPad  [MaxPlayers + 1]bool // by local player from 1; at 0, whoever acted last
	clipboard clipboard
}

type pad struct {
	connected bool
	owner     int // a local player, or -1
	levels    [sourceCount - PadA]float64
}

// DevicesOf returns a world's devices. A tick may not read them: it reads controls.
func DevicesOf(w *ecs.World) *Devices {
	s := store.Of(w)
	if s.Phase == store.Tick {
		s.Fail("devices are not recorded, so fixedUpdate cannot read them; declare an input.Action, or read them in update")
	}
	d := store.Local[Devices](s)
	if d.players == nil {
		d.DeadZone = defaultDeadZone
		d.SetPlayers(1)
	}
	return d
}

func init() {
	inputframe.Gather = func(w *ecs.World, t *inputframe.Tick) { DevicesOf(w).gather(t) }
	inputframe.Poll = func(w *ecs.World, dt float64) { DevicesOf(w).poll(dt) }
	inputframe.Seat = func(w *ecs.World, players []int) {
		d := DevicesOf(w)
		d.seats, d.seated = append(d.seats[:0], players...), players != nil
	}
}

// Feed queues an event for the next frame, as the window does.
func (d *Devices) Feed(e Event) {
	if e.Source >= sourceCount || e.Pad < 0 || e.Pad >= maxPads || !geom.IsFinite(e.Value) {
		panic("input: the event is out of range; give it one of the package's sources, a pad from 0 to 15 and a finite value")
	}
	d.queue = append(d.queue, e)
}

// Filter adds a function that sees each event before the game does, and returns
// true to take it, as a menu would. The filter added last goes first. A release
// cannot be taken, so nothing stays held.
func (d *Devices) Filter(take func(Event) bool) { d.filters = append(d.filters, take) }

// Events returns this frame's events, less those that a filter took.
func (d *Devices) Events() []Event { return d.events }

// Down reports whether a key or button is held, on any device.
func (d *Devices) Down(s Source) bool { return !s.isMovement() && math.Abs(d.Value(s)) > threshold }

// Pressed reports whether a key or button went down in this frame.
func (d *Devices) Pressed(s Source) bool { return d.edges[s].pressed }

// Released reports whether a key or button came up in this frame.
func (d *Devices) Released(s Source) bool { return d.edges[s].released }

// Value returns a source's level, or how far the mouse or wheel moved in this frame.
func (d *Devices) Value(s Source) float64 { return d.level(s, -1) }

// Cursor returns the cursor's place in logical pixels from the window's top left.
func (d *Devices) Cursor() geom.Vec2 { return d.cursor }

// CaptureCursor hides the cursor and gives unbounded, raw mouse motion, or lets
// it go. Losing focus lets it go too.
func (d *Devices) CaptureCursor(capture bool) { d.captured = capture }

// CursorCaptured reports whether the game has captured the cursor. A tool that borrows it does not change that.
func (d *Devices) CursorCaptured() bool { return d.captured }

// level reads a source on the pads of a local player, or on all of them for -1.
func (d *Devices) level(s Source, player int) float64 {
	if !s.IsPad() {
		return d.desk[s]
	}
	strongest := 0.0
	for i := range d.pads {
		if p := &d.pads[i]; p.connected && (player < 0 || p.owner == player) {
			if v := p.level(s, d.DeadZone); math.Abs(v) > math.Abs(strongest) {
				strongest = v
			}
		}
	}
	return strongest
}

// level applies the dead zone to the whole stick, so that diagonals do not snap to an axis.
func (p *pad) level(s Source, deadZone float64) float64 {
	v := p.levels[s-PadA]
	if s < PadLeftX {
		return v
	}
	tilt := math.Abs(v)
	if s <= PadRightY {
		tilt = geom.Vec2{X: v, Y: p.levels[PadLeftX-PadA+((s-PadLeftX)^1)]}.Len()
	}
	if tilt <= max(deadZone, 0) {
		return 0
	}
	return v / tilt * min((tilt-deadZone)/(1-deadZone), 1)
}

// poll starts a frame: it applies the queued events, one at a time so that no tap is missed.
func (d *Devices) poll(dt float64) {
	clear(d.edges[:])
	clear(d.desk[MouseX : WheelY+1])
	d.events = d.events[:0]
	d.beginControls()
	for i := 0; i < len(d.queue); i++ {
		d.noteDevice(d.queue[i])
		if e, ok := d.filtered(d.queue[i]); ok {
			d.events = append(d.events, e)
			d.apply(e)
		}
	}
	d.queue = d.queue[:0]
	d.endControls(dt)
}

func (d *Devices) filtered(e Event) (Event, bool) {
	taken := d.tools.take(e)
	for i := len(d.filters) - 1; i >= 0; i-- {
		// Every filter hears of a release, whichever took the press.
		if !taken || e.Kind == Changed && e.Value == 0 || e.Kind >= PadConnected {
			taken = d.filters[i](e) || taken
		}
	}
	switch {
	case !taken || e.Kind == CursorMoved || e.Kind >= PadConnected:
		return e, true
	case e.Kind == Changed && !e.Source.isMovement():
		e.Value = 0
		return e, d.Value(e.Source) != 0
	}
	return e, false
}

func (d *Devices) apply(e Event) {
	switch e.Kind {
	case Changed:
		d.change(e.Source, e.Pad, e.Value)
	case CursorMoved:
		d.cursor = e.Cursor
	case PadConnected:
		d.connect(e.Pad)
	case PadDisconnected:
		for s := PadA; s < sourceCount; s++ {
			d.change(s, e.Pad, 0)
		}
		d.pads[e.Pad] = pad{}
	case FocusLost:
		d.captured = false
		for s := KeyA; s < MouseX; s++ {
			d.change(s, 0, 0)
		}
	}
}

func (d *Devices) change(s Source, padIndex int, value float64) {
	wasDown := d.Down(s)
	switch {
	case s.isMovement():
		d.desk[s] += value
		d.tapActions(s, value)
		return
	case s.IsPad():
		d.connect(padIndex)
		d.pads[padIndex].levels[s-PadA] = value
	case d.desk[s] == value:
		return
	default:
		d.desk[s] = value
	}
	if down := d.Down(s); down && !wasDown {
		d.edges[s].pressed = true
	} else if wasDown && !down {
		d.edges[s].released = true
	}
	d.updateActions()
}
