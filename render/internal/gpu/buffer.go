//go:build cgo || takt_web

package gpu

import "unsafe"

// Bytes views values, which must hold no pointers, as bytes.
func Bytes[T any](values []T) []byte {
	var one T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(one)))
}

// BytesOf views one value as bytes. It must be in an allocation of its own, with no pointers.
func BytesOf[T any](value *T) []byte { return Bytes(unsafe.Slice(value, 1)) }

// Usage tells the driver how often a buffer is filled.
type Usage uint32

// The usages.
const (
	Static  Usage = glStaticDraw
	Dynamic Usage = glDynamicDraw
)

// Buffer holds vertices, indices or a uniform block.
type Buffer struct{ object }

// NewBuffer returns a buffer for vertices or a uniform block, with a little room so that it can be bound at once.
func (d *Device) NewBuffer() Buffer {
	b := Buffer{d.create(kindBuffer)}
	b.Allocate(16, Static)
	return b
}

// Allocate gives the buffer new, undefined storage. Draws in flight keep the old, so nothing waits.
func (b *Buffer) Allocate(size int, usage Usage) {
	glBindBuffer(glCopyWriteBuffer, b.id)
	glBufferData(glCopyWriteBuffer, size, uint32(usage))
	b.setBytes(int64(size))
}

// Write fills a part of the buffer.
func (b *Buffer) Write(offset int, data []byte) {
	if len(data) > 0 {
		glBindBuffer(glCopyWriteBuffer, b.id)
		glBufferSubData(glCopyWriteBuffer, offset, data)
		b.device.Uploaded += int64(len(data))
	}
}

// Stream replaces the contents with data for one use. The size only grows, and by doubling, which
// lets the driver recycle the storage.
func (b *Buffer) Stream(data []byte) {
	size := max(int(b.bytes), 16)
	for size < len(data) {
		size *= 2
	}
	b.Allocate(size, glStreamDraw)
	b.Write(0, data)
}

// BindBlock makes the buffer the uniform block at a binding point.
func (b *Buffer) BindBlock(point uint32) { glBindUniformBuffer(point, b.id) }

// VertexArray says where a draw finds its attributes and indices.
type VertexArray struct{ object }

// NewVertexArray returns a vertex array, bound.
func (d *Device) NewVertexArray() VertexArray {
	a := VertexArray{d.create(kindVertexArray)}
	a.Bind()
	return a
}

// Bind uses the array for the draws, and the calls to Enable and Point, that follow.
func (a *VertexArray) Bind() { glBindVertexArray(a.id) }

// NewIndices returns the buffer of the array's 32-bit indices, and leaves the array bound. WebGL fixes
// a buffer's kind when it is first bound, so no other buffer can serve.
func (a *VertexArray) NewIndices() Buffer {
	b := Buffer{a.device.create(kindBuffer)}
	a.Bind()
	glBindBuffer(glElementArrayBuffer, b.id)
	return b
}

// Enable turns on an attribute of the bound array. It advances once in so many instances, or with 0 at each vertex.
func (a *VertexArray) Enable(attribute int, instances uint32) {
	glEnableAttribute(uint32(attribute), instances)
}

// Element is the type of an attribute's components.
type Element uint32

// The elements.
const (
	Float  Element = glFloat
	Unorm8 Element = glUnsignedByte // read as 0 to 1
	Uint16 Element = glUnsignedShort
	Uint32 Element = glUnsignedInt
)

// Point says where an attribute of the bound array is. Stride and offset are in bytes; a stride of 0 is packed.
func (a *VertexArray) Point(attribute int, b *Buffer, e Element, width, stride, offset int) {
	glBindBuffer(glArrayBuffer, b.id)
	if e == Uint16 || e == Uint32 {
		glAttribIPointer(uint32(attribute), width, uint32(e), stride, offset)
	} else {
		glAttribPointer(uint32(attribute), width, uint32(e), e == Unorm8, stride, offset)
	}
}
