// Package gltftest writes small glTF files for tests.
package gltftest

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"slices"
)

// Object is a JSON object.
type Object = map[string]any

// File is a glTF document being built. Its top-level lists can be set freely through Add.
type File struct {
	Document Object
	Buffer   []byte
}

// New returns an empty file.
func New() *File { return &File{Document: Object{"asset": Object{"version": "2.0"}}} }

// Add appends an item to a top-level list, and returns its index.
func (f *File) Add(list string, item Object) int {
	items, _ := f.Document[list].([]Object)
	f.Document[list] = append(items, item)
	return len(items)
}

// Item returns an item of a top-level list, to be changed.
func (f *File) Item(list string, index int) Object { return f.Document[list].([]Object)[index] }

// View adds a buffer view of a slice of numbers.
func (f *File) View(values any) int {
	start := len(f.Buffer)
	f.Buffer, _ = binary.Append(f.Buffer, binary.LittleEndian, values) // every caller passes numbers
	view := f.Add("bufferViews", Object{"buffer": 0, "byteOffset": start, "byteLength": len(f.Buffer) - start})
	f.Buffer = append(f.Buffer, make([]byte, -len(f.Buffer)&3)...)
	return view
}

// Accessor adds numbers as an accessor of a type such as "VEC3".
func Accessor[T int8 | uint8 | int16 | uint16 | uint32 | float32](f *File, typ string, values ...T) int {
	var zero T
	componentType := 5120 + slices.Index([]any{int8(0), uint8(0), int16(0), uint16(0), nil, uint32(0), float32(0)}, any(zero))
	width := map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}[typ]
	return f.Add("accessors", Object{"bufferView": f.View(values), "componentType": componentType, "type": typ, "count": len(values) / width})
}

// Floats is Accessor for float32.
func (f *File) Floats(typ string, values ...float32) int { return Accessor(f, typ, values...) }

// Cube adds a mesh of a cube of the given side, with no normals.
func (f *File) Cube(side float32) int {
	var positions []float32
	for i := range 8 {
		positions = append(positions, (float32(i&1)-0.5)*side, (float32(i>>1&1)-0.5)*side, (float32(i>>2)-0.5)*side)
	}
	indices := Accessor[uint8](f, "SCALAR", 0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5)
	return f.Add("meshes", Object{"primitives": []Object{{"attributes": Object{"POSITION": f.Floats("VEC3", positions...)}, "indices": indices}}})
}

// Slide adds a clip that moves a node in a straight line.
func (f *File) Slide(name string, node int, seconds float32, from, to [3]float32) int {
	return f.Add("animations", Object{
		"name":     name,
		"channels": []Object{{"sampler": 0, "target": Object{"node": node, "path": "translation"}}},
		"samplers": []Object{{"input": f.Floats("SCALAR", 0, seconds), "output": f.Floats("VEC3", slices.Concat(from[:], to[:])...)}},
	})
}

// JSON returns the file with its buffer embedded.
func (f *File) JSON() []byte {
	f.Document["buffers"] = []Object{{"byteLength": len(f.Buffer), "uri": "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(f.Buffer)}}
	return f.text()
}

// GLB returns the file in binary form.
func (f *File) GLB() []byte {
	f.Document["buffers"] = []Object{{"byteLength": len(f.Buffer)}}
	text := f.text()
	text = append(text, "   "[:-len(text)&3]...)
	size := func(n int) []byte { return binary.LittleEndian.AppendUint32(nil, uint32(n)) }
	return slices.Concat([]byte("glTF"), size(2), size(28+len(text)+len(f.Buffer)),
		size(len(text)), []byte("JSON"), text, size(len(f.Buffer)), []byte("BIN\x00"), f.Buffer)
}

func (f *File) text() []byte {
	text, err := json.Marshal(f.Document)
	if err != nil {
		panic(err)
	}
	return text
}
