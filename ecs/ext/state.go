package ext

import (
	"encoding"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/core/value"
)

// Managed is a pointer to state that copies, hashes and encodes itself, and so may have any layout,
// pointers and scratch memory included. Its zero value is the state of a new world.
type Managed[T any] interface {
	*T
	// CopyFrom makes the receiver the same as from, sharing nothing that either may write. It takes a
	// snapshot on each tick of a match, and restores one, so reuse the receiver's memory.
	CopyFrom(from *T)
	// Hash covers all that a later tick reads, and is the same on every CPU.
	Hash() uint64
	// The encoding goes into saves, which later versions of the plugin will be given: start it with a version.
	encoding.BinaryAppender
	encoding.BinaryUnmarshaler
}

// State is a part of the simulation that a plugin manages itself. It is snapshotted, hashed, saved and
// diffed with the rest. A plain ecs resource gets all that with no code, so use this only where a
// solver needs a layout of its own.
type State[T any] struct {
	typ *store.Type
}

// NewState declares state. Keep it in a package-level variable, so that saves can be opened before its first use.
func NewState[T any, P Managed[T]]() State[T] {
	typ := store.TypeOf[managed[T, P]]()
	typ.NameAfter(reflect.TypeFor[T]())
	return State[T]{typ}
}

// Add gives a world the state. Call it in setup.
func (s State[T]) Add(w *ecs.World) *T { return (*T)(store.Of(w).AddResource(s.typ, false)) }

// Of returns a world's state. Only setup and ticks may write it.
func (s State[T]) Of(w *ecs.World) *T {
	p := store.Of(w).Resource(s.typ)
	if p == nil {
		Panicf(w, "the world has no %s; add its plugin, which calls Add in setup", s.typ.Name)
	}
	return (*T)(p)
}

// managed makes a T a store.Durable, and is its own snapshot.
type managed[T any, P Managed[T]] struct{ state T }

func (m *managed[T, P]) SaveState(reuse store.Saved) store.Saved {
	saved, ok := reuse.(*managed[T, P])
	if !ok {
		saved = new(managed[T, P])
	}
	P(&saved.state).CopyFrom(&m.state)
	return saved
}

func (m *managed[T, P]) LoadState(saved store.Saved) {
	P(&m.state).CopyFrom(&saved.(*managed[T, P]).state)
}

func (m *managed[T, P]) HashState() uint64 { return P(&m.state).Hash() }

func (m *managed[T, P]) AppendState(b []byte) ([]byte, error) { return P(&m.state).AppendBinary(b) }

func (m *managed[T, P]) DecodeState(b []byte) error { return P(&m.state).UnmarshalBinary(b) }

// DiffState goes by the fields of both as a load would give them, which leaves out scratch memory.
func (m *managed[T, P]) DiffState(other store.Durable) (path, a, b string) {
	var fresh [2]managed[T, P]
	var encoded [2][]byte
	for i, side := range [2]store.Durable{m, other} {
		var err error
		encoded[i], err = side.AppendState(nil)
		if err != nil || fresh[i].DecodeState(encoded[i]) != nil {
			return "", "", ""
		}
	}
	if plan := value.For[T](); plan.Check() == nil {
		path, a, b, _ = plan.Diff(unsafe.Pointer(&fresh[0]), unsafe.Pointer(&fresh[1]))
		return path, a, b
	}
	for i := range min(len(encoded[0]), len(encoded[1])) {
		if encoded[0][i] != encoded[1][i] {
			return fmt.Sprintf(", at byte %d of its encoding,", i), fmt.Sprint(encoded[0][i]), fmt.Sprint(encoded[1][i])
		}
	}
	return "", "", ""
}
