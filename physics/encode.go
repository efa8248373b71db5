package physics

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/takt3d/takt/internal/core/value"
	"github.com/takt3d/takt/physics/internal/collide"
)

// Revision changes whenever the same calls could give another state, or the
// state another encoding. Recordings and saves are exact only within a revision.
const Revision = 2

// MaxEncodedSize is the most bytes that [World.UnmarshalBinary] accepts.
const MaxEncodedSize = 1 << 30

// ErrRevision is wrapped by the error for a state that was encoded by another [Revision].
var ErrRevision = errors.New("the physics state is from another revision")

const encodingMagic = "TKPH"

// AppendBinary appends the world's exact state, shapes included, in a form that is the same on every CPU.
func (w *World) AppendBinary(b []byte) ([]byte, error) {
	w.weighBodies()
	start := len(b)
	b = value.Reserve(b, w.encodedSize())
	b = binary.LittleEndian.AppendUint32(append(b, encodingMagic...), Revision)
	for _, t := range w.all() {
		b = t.Append(b)
	}
	for i := range w.shapes {
		if w.shapes[i].Data != nil {
			at := len(b)
			b = w.shapes[i].Append(append(b, 0, 0, 0, 0))
			binary.LittleEndian.PutUint32(b[at:], uint32(len(b)-at-4))
		}
	}
	if b = w.movingTree.Encode(w.staticTree.Encode(b)); len(b)-start > MaxEncodedSize {
		return nil, fmt.Errorf("the physics state takes %d bytes, over the limit of %d", len(b)-start, MaxEncodedSize)
	}
	return b, nil
}

// encodedSize is room for the encoding, so that a large one is not copied as it grows.
// Shapes get an eighth on top of the rest; a world that is mostly shapes is copied once.
func (w *World) encodedSize() int {
	size := 8 + w.staticTree.EncodedSize() + w.movingTree.EncodedSize()
	for _, t := range w.all() {
		size += t.EncodedSize()
	}
	return size + size/8
}

// MarshalBinary is AppendBinary to a new slice.
func (w *World) MarshalBinary() ([]byte, error) { return w.AppendBinary(nil) }

// UnmarshalBinary replaces the state of a world from [NewWorld] by an encoded one.
// The bytes need not be trusted: unless they are a sound state, it returns an error and changes nothing.
func (w *World) UnmarshalBinary(data []byte) error {
	if len(data) > MaxEncodedSize {
		return fmt.Errorf("the physics state takes %d bytes, over the limit of %d", len(data), MaxEncodedSize)
	}
	if len(data) < 8 || string(data[:4]) != encodingMagic {
		return errors.New("the data is not a physics state")
	}
	if revision := binary.LittleEndian.Uint32(data[4:]); revision != Revision {
		return fmt.Errorf("%w: %d, not %d", ErrRevision, revision, Revision)
	}
	decoded := new(World)
	if err := decoded.decode(data[8:]); err != nil {
		return fmt.Errorf("the physics state is damaged: %w", err)
	}
	w.state = decoded.state
	w.indexShapes()
	w.forgetStep()
	return nil
}

func (w *World) decode(data []byte) (err error) {
	for _, t := range w.all() {
		if data, err = t.Decode(data); err != nil {
			return err
		}
	}
	w.shapes = make([]collide.Shape, w.geometry.Len())
	for i, use := range w.geometry.Items {
		if use.users == 0 {
			continue
		}
		if len(data) < 4 || uint64(binary.LittleEndian.Uint32(data)) > uint64(len(data)-4) {
			return errors.New("a shape is cut short")
		}
		end := 4 + int(binary.LittleEndian.Uint32(data))
		if w.shapes[i], err = collide.Decode(data[4:end]); err != nil {
			return err
		}
		data = data[end:]
	}
	if data, err = w.staticTree.Decode(data, w.colliders.Len()); err != nil {
		return err
	}
	if data, err = w.movingTree.Decode(data, w.colliders.Len()); err != nil {
		return err
	}
	if len(data) > 0 {
		return errors.New("there are bytes after its end")
	}
	return w.validate()
}
