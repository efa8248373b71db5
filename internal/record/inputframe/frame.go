// Package inputframe holds what reaches a tick from outside, in the form that is
// recorded and sent over the network.
package inputframe

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math"
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
)

// Limits of one tick's input.
const (
	MaxPlayers      = 8
	MaxControls     = 256
	MaxCommandBytes = 16 << 10 // for each player
)

// Control is the state of an action, axis or motion that is not at rest.
type Control struct {
	ID                uint32 // the hash of its name
	Value             float32
	Presses, Releases uint8
	Held              bool
	Relative          bool // Value is an amount that happened, not a level that lasts
}

// Frame is one player's input to one tick.
type Frame struct {
	Controls []Control
	Commands []byte // each: a 4-byte ID, a varint length, the payload
}

// Tick is everyone's input to one tick.
type Tick struct {
	Present uint8 // a bit for each player in the game
	Players [MaxPlayers]Frame
}

// Current returns the input that the world's next or running tick reads.
func Current(w *ecs.World) *Tick { return store.Local[Tick](store.Of(w)) }

// Package input sets these.
var (
	// Poll starts a frame dt seconds long, by applying the devices' queued events.
	Poll func(w *ecs.World, dt float64)
	// Gather fills t with what the local players did since the previous call, as players 0 to n-1.
	Gather func(w *ecs.World, t *Tick)
	// Seat says which players of a match the local ones are: none for a spectator,
	// and nil outside a match.
	Seat func(w *ecs.World, players []int)
)

// Control returns the state of a control.
func (f *Frame) Control(id uint32) Control {
	for _, c := range f.Controls {
		if c.ID == id {
			return c
		}
	}
	return Control{}
}

// Reset empties f and keeps its memory.
func (f *Frame) Reset() { f.Controls, f.Commands = f.Controls[:0], f.Commands[:0] }

// CopyFrom makes f equal to src, sharing nothing.
func (f *Frame) CopyFrom(src *Frame) {
	f.Controls, f.Commands = append(f.Controls[:0], src.Controls...), append(f.Commands[:0], src.Commands...)
}

// Predict makes f the likely successor of src: what was held stays held, and nothing new happens.
func (f *Frame) Predict(src *Frame) {
	last := src.Controls
	f.Reset()
	for _, c := range last {
		if c.Held || c.Value != 0 && !c.Relative {
			f.Controls = append(f.Controls, Control{ID: c.ID, Value: c.Value, Held: c.Held})
		}
	}
}

// Absorb makes f the input of a tick that stands for both f and the later next:
// next's levels, and the presses, movement and commands of both. If they would
// not fit, it returns false and leaves f as it is.
func (f *Frame) Absorb(next *Frame) bool {
	happened := func(c Control) bool { return c.Presses|c.Releases != 0 || c.Relative }
	if len(f.Commands)+len(next.Commands) > MaxCommandBytes ||
		len(f.Controls)+len(next.Controls) > MaxControls && slices.ContainsFunc(f.Controls, happened) {
		return false
	}
	f.Controls = slices.DeleteFunc(f.Controls, func(c Control) bool { return !happened(c) })
	for i := range f.Controls {
		f.Controls[i].Held = false
	}
	earlier := len(f.Controls)
	for _, c := range next.Controls {
		i := slices.IndexFunc(f.Controls[:earlier], func(old Control) bool { return old.ID == c.ID })
		if i < 0 {
			f.Controls = append(f.Controls, c)
			continue
		}
		old := &f.Controls[i]
		c.Presses, c.Releases = old.Presses+min(c.Presses, 255-old.Presses), old.Releases+min(c.Releases, 255-old.Releases)
		if old.Relative {
			c.Value, c.Relative = min(max(c.Value+old.Value, -math.MaxFloat32), math.MaxFloat32), true
		}
		*old = c
	}
	f.Commands = append(f.Commands, next.Commands...)
	return true
}

// Equal reports whether two frames hold the same input.
func (f *Frame) Equal(g *Frame) bool {
	return slices.Equal(f.Controls, g.Controls) && bytes.Equal(f.Commands, g.Commands)
}

// AppendCommand appends a command to a list of them.
func AppendCommand(list []byte, id uint32, payload []byte) []byte {
	list = binary.LittleEndian.AppendUint32(list, id)
	return append(binary.AppendUvarint(list, uint64(len(payload))), payload...)
}

// SplitCommand takes the first command off a list; ok is false if there is no whole one.
func SplitCommand(list []byte) (id uint32, payload, rest []byte, ok bool) {
	if len(list) < 5 {
		return 0, nil, nil, false
	}
	size, n := binary.Uvarint(list[4:])
	if n <= 0 || size > uint64(len(list)-4-n) {
		return 0, nil, nil, false
	}
	body := list[4+n:]
	return binary.LittleEndian.Uint32(list), body[:size], body[size:], true
}

// Each yields the players who are present.
func (t *Tick) Each() iter.Seq2[int, *Frame] {
	return func(yield func(int, *Frame) bool) {
		for player := range t.Players {
			if t.Present>>player&1 == 1 && !yield(player, &t.Players[player]) {
				return
			}
		}
	}
}

// Reset removes every player.
func (t *Tick) Reset() {
	t.Present = 0
	for i := range t.Players {
		t.Players[i].Reset()
	}
}

// CopyFrom makes t equal to src, sharing nothing.
func (t *Tick) CopyFrom(src *Tick) {
	t.Present = src.Present
	for i := range t.Players {
		t.Players[i].CopyFrom(&src.Players[i])
	}
}

// Delayed lists, for each local player, the frames that were gathered and that no
// tick has run yet. Netplay with an input delay keeps it, through [store.Local].
type Delayed [MaxPlayers][]*Frame
