package gltf

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
)

const (
	typeInt8    = 5120
	typeUint8   = 5121
	typeInt16   = 5122
	typeUint16  = 5123
	typeUint32  = 5125
	typeFloat32 = 5126
)

var (
	componentSizes = map[int]int{typeInt8: 1, typeUint8: 1, typeInt16: 2, typeUint16: 2, typeUint32: 4, typeFloat32: 4}
	typeWidths     = map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
)

// Floats decodes an accessor of one of the given types, and returns how many numbers make an
// element. fractions treats integers as normalized even if the file forgot to say so.
func (f *File) Floats(index int, fractions bool, types ...string) (values []float32, width int, err error) {
	values, width, err = decode(f, index, types, func(a *Accessor) func([]byte) float32 {
		return floatReader(a.ComponentType, a.Normalized || fractions)
	})
	for i, v := range values {
		if v-v != 0 {
			values[i] = 0 // exporters write NaN for the normals and tangents of degenerate triangles
		}
	}
	return values, width, err
}

// Uints decodes an accessor of unsigned integers.
func (f *File) Uints(index int, typ string) ([]uint32, error) {
	values, _, err := decode(f, index, []string{typ}, func(a *Accessor) func([]byte) uint32 { return uintReader(a.ComponentType) })
	return values, err
}

func uintReader(componentType int) func([]byte) uint32 {
	switch componentType {
	case typeUint8, typeInt8:
		return func(b []byte) uint32 { return uint32(b[0]) }
	case typeUint16, typeInt16:
		return func(b []byte) uint32 { return uint32(binary.LittleEndian.Uint16(b)) }
	case typeUint32:
		return binary.LittleEndian.Uint32
	}
	return nil
}

func floatReader(componentType int, normalized bool) func([]byte) float32 {
	var read func([]byte) float32
	var largest float32
	switch componentType {
	case typeFloat32:
		return func(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }
	case typeInt8:
		read, largest = func(b []byte) float32 { return float32(int8(b[0])) }, math.MaxInt8
	case typeUint8:
		read, largest = func(b []byte) float32 { return float32(b[0]) }, math.MaxUint8
	case typeInt16:
		read, largest = func(b []byte) float32 { return float32(int16(binary.LittleEndian.Uint16(b))) }, math.MaxInt16
	case typeUint16:
		read, largest = func(b []byte) float32 { return float32(binary.LittleEndian.Uint16(b)) }, math.MaxUint16
	case typeUint32:
		read, largest = func(b []byte) float32 { return float32(binary.LittleEndian.Uint32(b)) }, math.MaxUint32
	}
	if !normalized || read == nil {
		return read
	}
	return func(b []byte) float32 { return max(read(b)/largest, -1) }
}

func decode[T any](f *File, index int, types []string, reader func(*Accessor) func([]byte) T) (values []T, width int, err error) {
	a, err := At(f.Accessors, index, "accessors")
	if err != nil {
		return nil, 0, err
	}
	defer func() {
		if err != nil {
			values, err = nil, fmt.Errorf("accessors[%d]: %w", index, err)
		}
	}()
	read := reader(a)
	width, size := typeWidths[a.Type], componentSizes[a.ComponentType]
	switch {
	case !slices.Contains(types, a.Type):
		return nil, 0, fmt.Errorf("type is %.20q, but must be one of %v here", a.Type, types)
	case read == nil:
		return nil, 0, fmt.Errorf("componentType %d is not allowed here", a.ComponentType)
	case a.Count < 0:
		return nil, 0, errors.New("count is negative")
	}
	var data []byte
	var stride int
	if a.BufferView != nil {
		if data, stride, err = f.elements(*a.BufferView, a.ByteOffset, a.Count, width*size); err != nil {
			return nil, 0, err
		}
	}
	// Twice over: callers copy the numbers into vectors.
	if err = f.Spend(a.Count, 2*4*width); err != nil {
		return nil, 0, err
	}
	values = make([]T, a.Count*width)
	set := func(element int, from []byte) {
		for k := range width {
			values[element*width+k] = read(from[k*size:])
		}
	}
	if a.BufferView != nil {
		for i := range a.Count {
			set(i, data[i*stride:])
		}
	}
	if a.Sparse != nil {
		if err = f.applySparse(a, width*size, set); err != nil {
			return nil, 0, fmt.Errorf("sparse: %w", err)
		}
	}
	return values, width, nil
}

// elements returns the bytes that hold count elements of the given size, and their stride.
func (f *File) elements(view, offset, count, size int) (data []byte, stride int, err error) {
	if data, stride, err = f.View(view); err != nil {
		return nil, 0, err
	}
	fits := func(stride int) bool {
		return offset >= 0 && offset <= len(data) && count >= 0 &&
			(count == 0 || size <= len(data)-offset && count-1 <= (len(data)-offset-size)/stride)
	}
	// Some exporters put a stride on packed data, animation above all, that cannot be right.
	if stride < size || !fits(stride) {
		stride = size
	}
	if !fits(stride) {
		return nil, 0, fmt.Errorf("%d elements of %d bytes at offset %d do not fit in bufferViews[%d] of %d bytes", count, size, offset, view, len(data))
	}
	return data[offset:], stride, nil
}

func (f *File) applySparse(a *Accessor, size int, set func(element int, from []byte)) error {
	s := a.Sparse
	readIndex, indexSize := uintReader(s.Indices.ComponentType), componentSizes[s.Indices.ComponentType]
	if readIndex == nil {
		return fmt.Errorf("indices.componentType %d is not an integer", s.Indices.ComponentType)
	}
	if s.Count > a.Count {
		return fmt.Errorf("count %d is over the accessor's %d", s.Count, a.Count)
	}
	indices, _, err := f.elements(s.Indices.BufferView, s.Indices.ByteOffset, s.Count, indexSize)
	if err != nil {
		return err
	}
	values, _, err := f.elements(s.Values.BufferView, s.Values.ByteOffset, s.Count, size)
	if err != nil {
		return err
	}
	for i := range s.Count {
		element := readIndex(indices[i*indexSize:])
		if int64(element) >= int64(a.Count) {
			return fmt.Errorf("index %d is past the accessor's %d elements", element, a.Count)
		}
		set(int(element), values[i*size:])
	}
	return nil
}
