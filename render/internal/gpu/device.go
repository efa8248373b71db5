//go:build cgo

package gpu

import (
	"fmt"
	"strings"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// scratchUnit is where textures are bound to be filled, so that no unit in use is disturbed.
const scratchUnit = 31

// Device is the current context.
type Device struct {
	Name     string // of the driver and GPU
	Software bool

	MaxTextureSide, MaxSamples, MaxAnisotropy int

	Objects  int
	Bytes    int64 // an estimate of what the objects hold
	Uploaded int64 // bytes sent so far
}

// Open loads the OpenGL functions of the current context.
func Open(getProcAddr func(name string) unsafe.Pointer) (*Device, error) {
	const remedy = "update the graphics driver, or run with --headless"
	if err := gl.InitWithProcAddrFunc(getProcAddr); err != nil {
		return nil, fmt.Errorf("the driver lacks %w, a part of OpenGL 4.1: %s", err, remedy)
	}
	version := gl.GoStr(gl.GetString(gl.VERSION))
	if major, minor := integer(gl.MAJOR_VERSION), integer(gl.MINOR_VERSION); major*10+minor < 41 {
		return nil, fmt.Errorf("OpenGL 4.1 is needed, but the current context has %q: %s", version, remedy)
	}
	d := &Device{
		Name: gl.GoStr(gl.GetString(gl.RENDERER)) + ", OpenGL " + version,

		MaxTextureSide: integer(gl.MAX_TEXTURE_SIZE), MaxSamples: integer(gl.MAX_SAMPLES), MaxAnisotropy: 1,
	}
	for _, word := range []string{"llvmpipe", "softpipe", "swiftshader", "software", "basic render"} {
		d.Software = d.Software || strings.Contains(strings.ToLower(d.Name), word)
	}
	for i := range integer(gl.NUM_EXTENSIONS) {
		if strings.HasSuffix(gl.GoStr(gl.GetStringi(gl.EXTENSIONS, uint32(i))), "_texture_filter_anisotropic") {
			d.MaxAnisotropy = integer(gl.MAX_TEXTURE_MAX_ANISOTROPY)
		}
	}
	gl.PixelStorei(gl.UNPACK_ALIGNMENT, 1)
	gl.Enable(gl.TEXTURE_CUBE_MAP_SEAMLESS)
	gl.Disable(gl.DITHER)
	return d, nil
}

func integer(name uint32) int {
	var v int32
	gl.GetIntegerv(name, &v)
	return int(v)
}

// Err returns, and clears, the first OpenGL error since the last call.
func (d *Device) Err() error {
	first := gl.GetError()
	if first == gl.NO_ERROR {
		return nil
	}
	for range 16 {
		gl.GetError()
	}
	names := map[uint32]string{
		gl.INVALID_ENUM: "invalid enum", gl.INVALID_VALUE: "invalid value", gl.INVALID_OPERATION: "invalid operation",
		gl.INVALID_FRAMEBUFFER_OPERATION: "incomplete framebuffer", gl.OUT_OF_MEMORY: "out of GPU memory",
	}
	return fmt.Errorf("OpenGL error %#x (%s)", first, names[first])
}

// Object is an OpenGL object. The zero value is none, and deleting it does nothing.
type Object struct {
	ID     uint32
	device *Device
	bytes  int64
	remove func(n int32, ids *uint32)
}

func (d *Device) object(generate, remove func(n int32, ids *uint32)) Object {
	id := new(uint32)
	generate(1, id)
	d.Objects++
	return Object{ID: *id, device: d, remove: remove}
}

func (o *Object) setBytes(bytes int64) {
	o.device.Bytes += bytes - o.bytes
	o.bytes = bytes
}

// Delete frees the object.
func (o *Object) Delete() {
	if o.ID == 0 {
		return
	}
	id := o.ID
	o.remove(1, &id)
	o.setBytes(0)
	o.device.Objects--
	*o = Object{}
}

// NewVertexArray returns a vertex array, bound.
func (d *Device) NewVertexArray() Object {
	o := d.object(gl.GenVertexArrays, gl.DeleteVertexArrays)
	gl.BindVertexArray(o.ID)
	return o
}

// NewSampler returns a sampler.
func (d *Device) NewSampler() Object { return d.object(gl.GenSamplers, gl.DeleteSamplers) }

// NewFramebuffer returns a framebuffer with nothing attached, bound.
func (d *Device) NewFramebuffer() Object {
	o := d.object(gl.GenFramebuffers, gl.DeleteFramebuffers)
	gl.BindFramebuffer(gl.FRAMEBUFFER, o.ID)
	return o
}
