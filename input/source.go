package input

import "strings"

// Source is a key, a button or an axis of a device. Keys are named for their
// place on a US keyboard, and gamepad buttons for theirs on an Xbox pad. Files
// store the names, never the numbers.
type Source uint8

// The sources.
const (
	KeyA Source = iota + 1
	KeyB
	KeyC
	KeyD
	KeyE
	KeyF
	KeyG
	KeyH
	KeyI
	KeyJ
	KeyK
	KeyL
	KeyM
	KeyN
	KeyO
	KeyP
	KeyQ
	KeyR
	KeyS
	KeyT
	KeyU
	KeyV
	KeyW
	KeyX
	KeyY
	KeyZ
	Key0
	Key1
	Key2
	Key3
	Key4
	Key5
	Key6
	Key7
	Key8
	Key9
	KeyF1
	KeyF2
	KeyF3
	KeyF4
	KeyF5
	KeyF6
	KeyF7
	KeyF8
	KeyF9
	KeyF10
	KeyF11
	KeyF12
	KeySpace
	KeyEnter
	KeyEscape
	KeyTab
	KeyBackspace
	KeyDelete
	KeyInsert
	KeyHome
	KeyEnd
	KeyPageUp
	KeyPageDown
	KeyLeft
	KeyRight
	KeyUp
	KeyDown
	KeyLeftShift
	KeyRightShift
	KeyLeftControl
	KeyRightControl
	KeyLeftAlt
	KeyRightAlt
	KeyLeftSuper
	KeyRightSuper
	KeyCapsLock
	KeyMinus
	KeyEqual
	KeyLeftBracket
	KeyRightBracket
	KeyBackslash
	KeySemicolon
	KeyApostrophe
	KeyGraveAccent
	KeyComma
	KeyPeriod
	KeySlash
	KeyPrintScreen
	KeyPause
	KeyNum0
	KeyNum1
	KeyNum2
	KeyNum3
	KeyNum4
	KeyNum5
	KeyNum6
	KeyNum7
	KeyNum8
	KeyNum9
	KeyNumDecimal
	KeyNumDivide
	KeyNumMultiply
	KeyNumSubtract
	KeyNumAdd
	KeyNumEnter

	MouseLeft
	MouseRight
	MouseMiddle
	MouseBack
	MouseForward

	// Movement: of the mouse in counts, rightwards and downwards, and of the wheel
	// in notches, rightwards and upwards.
	MouseX
	MouseY
	WheelX
	WheelY

	PadA
	PadB
	PadX
	PadY
	PadLeftBumper
	PadRightBumper
	PadBack
	PadStart
	PadGuide
	PadLeftStick
	PadRightStick
	PadUp
	PadRight
	PadDown
	PadLeft

	// Sticks run from -1 to 1, rightwards and upwards. Triggers run from 0 to 1.
	PadLeftX
	PadLeftY
	PadRightX
	PadRightY
	PadLeftTrigger
	PadRightTrigger

	sourceCount
)

var sourceNames = strings.Fields(`None
	KeyA KeyB KeyC KeyD KeyE KeyF KeyG KeyH KeyI KeyJ KeyK KeyL KeyM KeyN KeyO KeyP KeyQ KeyR KeyS KeyT KeyU KeyV
	KeyW KeyX KeyY KeyZ Key0 Key1 Key2 Key3 Key4 Key5 Key6 Key7 Key8 Key9 KeyF1 KeyF2 KeyF3 KeyF4 KeyF5 KeyF6
	KeyF7 KeyF8 KeyF9 KeyF10 KeyF11 KeyF12 KeySpace KeyEnter KeyEscape KeyTab KeyBackspace KeyDelete KeyInsert
	KeyHome KeyEnd KeyPageUp KeyPageDown KeyLeft KeyRight KeyUp KeyDown KeyLeftShift KeyRightShift KeyLeftControl
	KeyRightControl KeyLeftAlt KeyRightAlt KeyLeftSuper KeyRightSuper KeyCapsLock KeyMinus KeyEqual KeyLeftBracket
	KeyRightBracket KeyBackslash KeySemicolon KeyApostrophe KeyGraveAccent KeyComma KeyPeriod KeySlash
	KeyPrintScreen KeyPause KeyNum0 KeyNum1 KeyNum2 KeyNum3 KeyNum4 KeyNum5 KeyNum6 KeyNum7 KeyNum8 KeyNum9
	KeyNumDecimal KeyNumDivide KeyNumMultiply KeyNumSubtract KeyNumAdd KeyNumEnter MouseLeft MouseRight
	MouseMiddle MouseBack MouseForward MouseX MouseY WheelX WheelY PadA PadB PadX PadY PadLeftBumper
	PadRightBumper PadBack PadStart PadGuide PadLeftStick PadRightStick PadUp PadRight PadDown PadLeft PadLeftX
	PadLeftY PadRightX PadRightY PadLeftTrigger PadRightTrigger`)

// String returns the name of the source's constant, such as "KeyW".
func (s Source) String() string {
	if s >= sourceCount {
		s = 0
	}
	return sourceNames[s]
}

// IsPad reports whether the source is part of a gamepad.
func (s Source) IsPad() bool { return s >= PadA }

func (s Source) isMovement() bool { return s >= MouseX && s <= WheelY }

// Binding is a source and what its value is multiplied by.
type Binding struct {
	Source Source
	Scale  float64
}

// Times binds a source at a scale: KeyA.Times(-1) steers left, and
// MouseX.Times(0.002) turns 0.002 radians a count.
func (s Source) Times(scale float64) Binding { return Binding{s, scale} }

// Bindable is a [Source], at scale 1, or a [Binding].
type Bindable interface{ binding() Binding }

func (s Source) binding() Binding  { return Binding{s, 1} }
func (b Binding) binding() Binding { return b }

func bindings(list []Bindable) []Binding {
	out := make([]Binding, len(list))
	for i, b := range list {
		out[i] = b.binding()
		if out[i].Source == 0 || out[i].Source >= sourceCount {
			panic("input: a binding has no source; use one of the package's constants, such as input.KeySpace")
		}
	}
	return out
}
