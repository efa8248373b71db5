package input

import (
	"errors"
	"fmt"
	"iter"
	"unsafe"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/core/value"
	"github.com/takt3d/takt/internal/record/inputframe"
)

const (
	// MaxCommandSize is the most bytes that one command encodes to. A tick takes
	// about as much from each player, and the rest waits for the next.
	MaxCommandSize = inputframe.MaxCommandBytes - 16

	maxQueuedBytes = 1 << 20
)

// ErrQueueFull reports that a megabyte of commands is waiting for ticks to run.
var ErrQueueFull = errors.New("input: too many commands are waiting for a tick")

// Command is a named, typed message from update to the next tick. It travels
// with the input, so it is recorded and reaches the other players.
type Command[T any] struct {
	handle handle
	plan   *value.Plan
}

// NewCommand declares a command. T is plain data, as a component is.
func NewCommand[T any](name string) Command[T] {
	plan := value.For[T]()
	if err := plan.Check(); err != nil {
		panic(fmt.Sprintf("input: command %q: %v; send plain values, and entities as ecs.Entity", name, err))
	}
	return Command[T]{handle{declaration: declare(name, command, nil)}, plan}
}

// Of returns the command as sent by one of the players at this machine.
func (c Command[T]) Of(player int) Command[T] { return Command[T]{c.handle.of(player), c.plan} }

// scratch keeps values off the heap while they are encoded and decoded.
type scratch[T any] struct {
	value   T
	encoder value.Encoder
	decoder value.Decoder
}

// Send queues a command. It fails only past [MaxCommandSize] or with [ErrQueueFull].
// A spectator's commands go nowhere.
func (c Command[T]) Send(w *ecs.World, payload T) error {
	if s := store.Of(w); s.Phase == store.Tick {
		s.Fail("a command comes from a player, so fixedUpdate cannot send one; use ecs.Send")
	}
	d, s := DevicesOf(w), store.Local[scratch[T]](store.Of(w))
	local := d.local(c.handle.control())
	if local < 0 {
		return nil
	}
	s.value = payload
	s.encoder.Reset()
	s.encoder.Value(c.plan, unsafe.Pointer(&s.value))
	queue, size := &d.players[local].commands, len(s.encoder.Bytes)
	switch {
	case s.encoder.Err != nil:
		return s.encoder.Err
	case size > MaxCommandSize:
		return fmt.Errorf("input: command %q is %d bytes, and the limit is %d", c.handle.name, size, MaxCommandSize)
	case len(*queue)+size > maxQueuedBytes:
		return ErrQueueFull
	}
	*queue = inputframe.AppendCommand(*queue, c.handle.id, s.encoder.Bytes)
	return nil
}

// Read yields this tick's commands with their senders, by player and then in the
// order sent. A remote player can send any value, so check it as you would a move.
func (c Command[T]) Read(w *ecs.World) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) { c.read(w, yield) }
}

func (c Command[T]) read(w *ecs.World, yield func(int, T) bool) {
	if s := store.Of(w); s.Phase != store.Tick {
		s.Fail("commands arrive in ticks; read them in fixedUpdate, and tell update with ecs.Send")
	}
	for player, frame := range inputframe.Current(w).Each() {
		for id, payload, rest, ok := inputframe.SplitCommand(frame.Commands); ok; id, payload, rest, ok = inputframe.SplitCommand(rest) {
			if id != c.handle.control().id {
				continue
			}
			s := store.Local[scratch[T]](store.Of(w))
			s.decoder = value.Decoder{Bytes: payload}
			s.decoder.Value(c.plan, unsafe.Pointer(&s.value))
			if s.decoder.Err == nil && len(s.decoder.Bytes) == 0 && !yield(player, s.value) {
				return
			}
		}
	}
}
