package input

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/record/inputframe"
)

// MaxPlayers is the most players in a game.
const MaxPlayers = inputframe.MaxPlayers

type kind uint8

const (
	action kind = iota
	axis
	motion
	command
)

// declaration is a control or a command as the program declared it.
type declaration struct {
	name     string
	id       uint32
	index    int // in order of declaration
	kind     kind
	defaults []Binding
}

var declared struct {
	sync.Mutex
	byID atomic.Pointer[[]*declaration]
}

func declarations() []*declaration {
	if list := declared.byID.Load(); list != nil {
		return *list
	}
	return nil
}

func declare(name string, k kind, defaults []Bindable) *declaration {
	declared.Lock()
	defer declared.Unlock()
	list := declarations()
	d := &declaration{name, uint32(xxh3.HashString(name)), len(list), k, bindings(defaults)}
	i, taken := slices.BinarySearchFunc(list, d, func(a, b *declaration) int { return cmp.Compare(a.id, b.id) })
	if taken {
		if old := list[i]; old.name == name && old.kind == k && k != command && slices.Equal(old.defaults, d.defaults) {
			return old
		}
		panic(fmt.Sprintf("input: %q clashes with %q; declare each control once, in a package-level variable,"+
			" under a name of its own", name, list[i].name))
	}
	declared.byID.Store(new(slices.Insert(slices.Clone(list), i, d)))
	return d
}

// Control is an [Action], an [Axis] or a [Motion].
type Control interface {
	// Name returns the name that the control was declared with.
	Name() string
	control() handle
}

// handle is a control of one player.
type handle struct {
	*declaration
	player int // from 1; 0 is the first player in a tick, and the first local one in a frame
}

// Name returns the name that the control was declared with.
func (h handle) Name() string { return h.control().name }

func (h handle) control() handle {
	if h.declaration == nil {
		panic("input: the control is a zero value; declare it with NewAction, NewAxis or NewMotion")
	}
	return h
}

func (h handle) of(player int) handle {
	if player < 0 || player >= MaxPlayers {
		panic(fmt.Sprintf("input: there is no player %d; they are numbered from 0 to %d", player, MaxPlayers-1))
	}
	return handle{h.declaration, player + 1}
}

func (h handle) read(w *ecs.World) inputframe.Control {
	if store.Of(w).Phase == store.Tick {
		return inputframe.Current(w).Players[max(h.player-1, 0)].Control(h.control().id)
	}
	if s := DevicesOf(w).state(h); s != nil {
		return s.frame
	}
	return inputframe.Control{}
}

// Action is a named button.
type Action struct{ handle }

// NewAction declares an action with its default bindings. An axis of a gamepad
// holds it beyond half way, and each turn of the wheel taps it.
func NewAction(name string, defaults ...Bindable) Action {
	return Action{handle{declaration: declare(name, action, defaults)}}
}

// Of returns the action of a player, from 0. Without it a tick reads player 0,
// and a frame reads the first player at this machine.
func (a Action) Of(player int) Action { return Action{a.of(player)} }

// Down reports whether the action is held, or was tapped too briefly to be seen held.
func (a Action) Down(w *ecs.World) bool {
	c := a.read(w)
	return c.Held || c.Presses > 0
}

// Pressed reports whether the action was pressed since the previous tick or frame.
func (a Action) Pressed(w *ecs.World) bool { return a.read(w).Presses > 0 }

// Released reports whether the action was released since the previous tick or frame.
func (a Action) Released(w *ecs.World) bool { return a.read(w).Releases > 0 }

// Presses counts the presses since the previous tick or frame; at a low tick rate there can be several.
func (a Action) Presses(w *ecs.World) int { return int(a.read(w).Presses) }

// Axis is a named level from -1 to 1.
type Axis struct{ handle }

// NewAxis declares an axis with its default bindings, whose values are added:
//
//	var steer = input.NewAxis("steer", input.KeyD, input.KeyA.Times(-1), input.PadLeftX)
func NewAxis(name string, defaults ...Bindable) Axis {
	return Axis{handle{declaration: declare(name, axis, defaults)}}
}

// Of returns the axis of a player, as [Action.Of] does.
func (a Axis) Of(player int) Axis { return Axis{a.of(player)} }

// Value returns the level.
func (a Axis) Value(w *ecs.World) float64 { return min(max(float64(a.read(w).Value), -1), 1) }

// Motion is a named amount that adds up, such as an angle to turn by.
type Motion struct{ handle }

// NewMotion declares a motion with its default bindings. The mouse and the wheel
// give their scale for each count; the mouse only while the cursor is captured.
// Keys and sticks give their scale each second.
func NewMotion(name string, defaults ...Bindable) Motion {
	return Motion{handle{declaration: declare(name, motion, defaults)}}
}

// Of returns the motion of a player, as [Action.Of] does.
func (m Motion) Of(player int) Motion { return Motion{m.of(player)} }

// Delta returns the amount since the previous tick or frame. Over time, ticks and
// frames see the same total.
func (m Motion) Delta(w *ecs.World) float64 { return float64(m.read(w).Value) }

// Pending returns, in update, the amount that no tick has seen yet. A camera adds
// it to the simulation's angle, and so answers the mouse on every frame.
func (m Motion) Pending(w *ecs.World) float64 {
	d := DevicesOf(w)
	local := d.local(m.handle)
	if local < 0 {
		return 0
	}
	pending := d.state(m.handle).owed
	for _, f := range store.Local[inputframe.Delayed](store.Of(w))[local] {
		pending += float64(f.Control(m.id).Value)
	}
	return pending
}

// Players yields the players who are in the game on this tick, or on the latest one.
func Players(w *ecs.World) iter.Seq[int] {
	return func(yield func(int) bool) {
		for player := range inputframe.Current(w).Each() {
			if !yield(player) {
				return
			}
		}
	}
}
