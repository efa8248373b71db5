//go:build cgo

package gpu

import (
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// Bytes views values, which must hold no pointers, as bytes.
func Bytes[T any](values []T) []byte {
	var one T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(one)))
}

// BytesOf views one value as bytes. It must be in an allocation of its own, with no pointers.
func BytesOf[T any](value *T) []byte { return Bytes(unsafe.Slice(value, 1)) }

func pointer(data []byte) unsafe.Pointer {
	if len(data) == 0 {
		return nil
	}
	return unsafe.Pointer(&data[0])
}

// Buffer is a buffer object.
type Buffer struct{ Object }

// NewBuffer returns a buffer with a little room, so that it can be bound for any use at once.
func (d *Device) NewBuffer() Buffer {
	b := Buffer{d.object(gl.GenBuffers, gl.DeleteBuffers)}
	b.Allocate(16, gl.STATIC_DRAW)
	return b
}

// Size returns the buffer's size in bytes.
func (b *Buffer) Size() int { return int(b.bytes) }

// Allocate gives the buffer new, undefined storage. Draws in flight keep the old, so nothing waits.
func (b *Buffer) Allocate(size int, usage uint32) {
	gl.BindBuffer(gl.COPY_WRITE_BUFFER, b.ID)
	gl.BufferData(gl.COPY_WRITE_BUFFER, size, nil, usage)
	b.setBytes(int64(size))
}

// Write fills a part of the buffer.
func (b *Buffer) Write(offset int, data []byte) {
	if len(data) > 0 {
		gl.BindBuffer(gl.COPY_WRITE_BUFFER, b.ID)
		gl.BufferSubData(gl.COPY_WRITE_BUFFER, offset, len(data), pointer(data))
		b.device.Uploaded += int64(len(data))
	}
}

// Stream replaces the contents with data for one use. The size only grows, and by doubling, which
// lets the driver recycle the storage.
func (b *Buffer) Stream(data []byte) {
	size := b.Size()
	for size < len(data) {
		size *= 2
	}
	b.Allocate(size, gl.STREAM_DRAW)
	b.Write(0, data)
}

// TexelBuffer is a buffer that shaders read with texelFetch.
type TexelBuffer struct {
	Buffer
	texture Object
	format  uint32
}

// NewTexelBuffer returns an empty buffer of texels in the given internal format.
func (d *Device) NewTexelBuffer(format uint32) TexelBuffer {
	return TexelBuffer{d.NewBuffer(), d.object(gl.GenTextures, gl.DeleteTextures), format}
}

// Bind puts the buffer on a texture unit. Call it after the buffer has grown, too.
func (b *TexelBuffer) Bind(unit uint32) {
	gl.ActiveTexture(gl.TEXTURE0 + unit)
	gl.BindTexture(gl.TEXTURE_BUFFER, b.texture.ID)
	gl.TexBuffer(gl.TEXTURE_BUFFER, b.format, b.ID)
}

// Delete frees the buffer and its texture.
func (b *TexelBuffer) Delete() {
	b.texture.Delete()
	b.Buffer.Delete()
}
