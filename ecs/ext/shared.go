package ext

import (
	"encoding"
	"fmt"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/takt3d/takt/internal/core/value"
)

// Shared refers to data that never changes, such as a baked mesh, and is known by a hash of its content.
// It may be a field of any component or resource. Snapshots copy only the reference, and hashing it costs nothing.
//
// T is saved field by field, as a component is. If *T has MarshalBinary and UnmarshalBinary they are used
// instead, and T may then hold pointers and indexes that it rebuilds.
type Shared[T any] struct{ content *content[T] }

type content[T any] struct {
	data *T
	hash uint64
}

type selfEncoding interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// Share takes over data, which nobody may write from then on. It panics if the data cannot be saved.
func Share[T any](data *T) Shared[T] {
	c := &content[T]{data: data}
	if err := c.seal(); err != nil {
		panic(fmt.Sprintf("ext: cannot share a %T: %v; use plain values, or give it MarshalBinary and UnmarshalBinary", *data, err))
	}
	return Shared[T]{c}
}

func (c *content[T]) seal() error {
	encoded, err := c.encode()
	c.hash = max(xxh3.Hash(encoded), 1)
	return err
}

// The first byte keeps the encoding of an empty T apart from that of no data.
const sharedVersion = 1

func (c *content[T]) encode() ([]byte, error) {
	e := value.Encoder{Bytes: []byte{sharedVersion}}
	if own, ok := any(c.data).(selfEncoding); ok {
		encoded, err := own.MarshalBinary()
		return append(e.Bytes, encoded...), err
	}
	plan := value.For[T]()
	if err := plan.Check(); err != nil {
		return nil, err
	}
	e.Schema(plan)
	e.Value(plan, unsafe.Pointer(c.data))
	e.Justify()
	return e.Bytes, e.Err
}

// Get returns the data, for reading; nil for the zero Shared.
func (s Shared[T]) Get() *T {
	if s.content == nil {
		return nil
	}
	return s.content.data
}

// ContentHash is the same for equal data on every CPU, and 0 only for the zero Shared. Key caches
// by it, since a load gives equal data at another address.
func (s Shared[T]) ContentHash() uint64 {
	if s.content == nil {
		return 0
	}
	return s.content.hash
}

// MarshalBinary is how saves hold the data.
func (s Shared[T]) MarshalBinary() ([]byte, error) {
	if s.content == nil {
		return nil, nil
	}
	return s.content.encode()
}

// UnmarshalBinary makes s refer to new data.
func (s *Shared[T]) UnmarshalBinary(encoded []byte) error {
	if len(encoded) == 0 {
		s.content = nil
		return nil
	}
	if encoded[0] != sharedVersion {
		return value.ErrMalformed
	}
	c := &content[T]{data: new(T)}
	if err := decodeShared(encoded[1:], c.data); err != nil {
		return fmt.Errorf("%T: %w", *c.data, err)
	}
	if err := c.seal(); err != nil {
		return err
	}
	s.content = c
	return nil
}

func decodeShared[T any](encoded []byte, data *T) error {
	if own, ok := any(data).(selfEncoding); ok {
		return own.UnmarshalBinary(encoded)
	}
	d, plan, ptr := value.Decoder{Bytes: encoded}, value.For[T](), unsafe.Pointer(data)
	d.Spend(0, 0)
	switch schema := d.Schema(); {
	case d.Err != nil:
	case schema.Describes(plan):
		d.Value(plan, ptr)
	default:
		plan.SetDefaults(ptr)
		d.Convert(schema, plan, ptr, "", func(string) {})
	}
	return d.Err
}
