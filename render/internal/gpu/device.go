//go:build cgo || takt_web

package gpu

import (
	"errors"
	"fmt"
	"strings"
	"unsafe"
)

// scratchUnit is where textures are bound to be filled, so that no unit in use is disturbed.
const scratchUnit = 31

// ErrLost is why a device cannot be opened while a browser has taken its context away.
var ErrLost = errors.New("the browser has taken the graphics context away")

// Device is the current context.
type Device struct {
	Name      string // of the driver and GPU
	Software  bool
	HasWindow bool
	HasTimers bool
	// RawSRGB says that an sRGB target can be blended into, and copied from, as plain bytes.
	RawSRGB bool

	MaxTextureSide, MaxSamples, MaxAnisotropy int

	Objects  int
	Bytes    int64 // an estimate of what the objects hold
	Uploaded int64 // bytes sent so far

	driver      *driver
	framebuffer uint32 // being drawn into
	encoding    bool   // as SetEncodeSRGB left it
}

// Open prepares the current context.
func Open(getProcAddr func(name string) unsafe.Pointer) (*Device, error) {
	d := new(Device)
	if err := d.open(getProcAddr); err != nil {
		return nil, err
	}
	for _, word := range []string{"llvmpipe", "softpipe", "swiftshader", "software", "basic render"} {
		d.Software = d.Software || strings.Contains(strings.ToLower(d.Name), word)
	}
	return d, nil
}

// Err returns, and clears, the driver's first error since the last call.
func (d *Device) Err() error {
	first := glGetError()
	if first == 0 || d.Lost() {
		return nil
	}
	for range 16 { // a driver may hold one of each kind
		glGetError()
	}
	names := map[uint32]string{
		glInvalidEnum: "invalid enum", glInvalidValue: "invalid value", glInvalidOperation: "invalid operation",
		glInvalidFramebufferOperation: "incomplete framebuffer", glOutOfMemory: "out of GPU memory",
	}
	return fmt.Errorf("OpenGL error %#x (%s)", first, names[first])
}

// Present shows a finished picture in the window. Its format is RGBA8, or SRGBA8 with RawSRGB.
func (d *Device) Present(picture *Target) {
	picture.CopyColor(&Target{}, picture.Whole())
	d.bindFramebuffer(0)
}

// Finish waits until all that was asked for has been drawn.
func (d *Device) Finish() { glFinish() }

type kind uint8

const (
	kindBuffer kind = iota
	kindTexture
	kindRenderbuffer
	kindFramebuffer
	kindVertexArray
	kindSampler
	kindQuery
	kindProgram
)

// object is something that the driver holds. The zero value is none.
type object struct {
	id     uint32
	kind   kind
	device *Device
	bytes  int64
}

func (d *Device) create(k kind) object {
	d.Objects++
	return object{id: glCreate(k), kind: k, device: d}
}

func (o *object) setBytes(bytes int64) {
	o.device.Bytes += bytes - o.bytes
	o.bytes = bytes
}

// Exists reports whether it has been made, and not deleted.
func (o *object) Exists() bool { return o.id != 0 }

// Delete frees it, if it exists.
func (o *object) Delete() {
	if o.id == 0 {
		return
	}
	if o.kind == kindFramebuffer && o.device.framebuffer == o.id {
		o.device.framebuffer = 0
	}
	glDelete(o.kind, o.id)
	o.setBytes(0)
	o.device.Objects--
	*o = object{}
}
