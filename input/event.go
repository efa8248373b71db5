package input

import "github.com/takt3d/takt/geom"

// EventKind says what an [Event] reports.
type EventKind uint8

// The kinds of event.
const (
	// Changed gives a Source's new Value: 1 or 0 for a button, the level of a
	// stick or trigger, the distance moved for the mouse and the wheel.
	Changed EventKind = iota
	// Repeated is the keyboard's repeat of a held Source.
	Repeated
	// CursorMoved gives the Cursor in logical pixels from the window's top left.
	CursorMoved
	// Typed gives a character of Text.
	Typed
	// PadConnected and PadDisconnected give a Pad.
	PadConnected
	PadDisconnected
	// FocusLost releases every key, button and the cursor.
	FocusLost
)

// Event is something that a device did.
type Event struct {
	Kind   EventKind
	Source Source
	Pad    int // which gamepad, from 0 to 15
	Value  float64
	Cursor geom.Vec2
	Text   rune
}

// Press returns the event of a key or button going down.
func Press(s Source) Event { return Event{Source: s, Value: 1} }

// Release returns the event of a key or button coming up.
func Release(s Source) Event { return Event{Source: s} }
