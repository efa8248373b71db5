//go:build cgo || takt_web

package gpu

import "image"

// Target is a framebuffer that owns its pictures. The zero value is none.
type Target struct {
	// With several samples a pixel these cannot be bound: copy them to another Target first.
	Color, Depth  Texture
	Width, Height int

	framebuffer object
	spec        TargetSpec
}

// TargetSpec describes a Target. A zero Format leaves that picture out.
type TargetSpec struct {
	Width, Height, Samples int
	Color, Depth           Format
}

func (d *Device) bindFramebuffer(id uint32) {
	d.framebuffer = id
	glBindFramebuffer(glFramebuffer, id)
}

// Ensure makes t match spec, and keeps it if it does already. A new one is black. It may be
// called in the middle of a pass, since it leaves the bound target as it is.
func (d *Device) Ensure(t *Target, spec TargetSpec) {
	if t.spec == spec {
		return
	}
	t.Delete()
	defer d.bindFramebuffer(d.framebuffer)
	*t = Target{Width: spec.Width, Height: spec.Height, framebuffer: d.create(kindFramebuffer), spec: spec}
	d.bindFramebuffer(t.framebuffer.id)
	if spec.Depth != (Format{}) {
		t.Depth = d.attach(glDepthAttachment, spec.Depth, spec)
	}
	if spec.Color == (Format{}) {
		glNoColor()
		return
	}
	t.Color = d.attach(glColorAttachment0, spec.Color, spec)
	d.ClearColor(1)
}

func (d *Device) attach(point uint32, format Format, spec TargetSpec) Texture {
	if spec.Samples > 1 {
		t := Texture{object: d.create(kindRenderbuffer), Width: spec.Width, Height: spec.Height, Format: format}
		t.setBytes(int64(spec.Width) * int64(spec.Height) * int64(spec.Samples*format.stored))
		glAttachSamples(point, t.id, format, spec.Samples, spec.Width, spec.Height)
		return t
	}
	t := d.NewTexture(format, spec.Width, spec.Height)
	if point == glDepthAttachment { // WebGL cannot filter depth
		glTexParameter(t.target, glTextureMinFilter, glNearest)
		glTexParameter(t.target, glTextureMagFilter, glNearest)
	}
	glAttachTexture(point, t.target, t.id, 0)
	return t
}

// Bind draws into all of the target from now on.
func (t *Target) Bind() {
	t.framebuffer.device.bindFramebuffer(t.framebuffer.id)
	glViewport(t.Width, t.Height)
}

// Whole returns the target's rectangle.
func (t *Target) Whole() image.Rectangle { return image.Rect(0, 0, t.Width, t.Height) }

// CopyColor copies the whole picture, resolving samples, to an area of another target, counted from
// its bottom left. An area with Min.Y above Max.Y flips. Both must be sRGB, or neither.
func (t *Target) CopyColor(to *Target, area image.Rectangle) {
	// With encoding off, some versions of OpenGL decode what they read and do not encode it again.
	// With it on, each does both or neither.
	d := t.framebuffer.device
	defer d.SetEncodeSRGB(d.encoding)
	d.SetEncodeSRGB(t.Color.Format == SRGBA8 && !d.RawSRGB)
	t.copy(to, area, glColorBufferBit)
}

// CopyDepth copies the depth to a target of the same size.
func (t *Target) CopyDepth(to *Target) { t.copy(to, t.Whole(), glDepthBufferBit) }

func (t *Target) copy(to *Target, area image.Rectangle, buffers uint32) {
	glBindFramebuffer(glReadFramebuffer, t.framebuffer.id)
	glBindFramebuffer(glDrawFramebuffer, to.framebuffer.id)
	glBlit(t.Width, t.Height, area, buffers)
	glBindFramebuffer(glFramebuffer, t.framebuffer.device.framebuffer)
}

// Read returns the picture as 8-bit RGBA, bottom row first. It waits for the GPU.
func (t *Target) Read() []byte {
	rows := make([]byte, 4*t.Width*t.Height)
	t.Bind()
	glReadPixels(t.Width, t.Height, rows)
	return rows
}

// Delete frees the target.
func (t *Target) Delete() {
	t.framebuffer.Delete()
	t.Color.Delete()
	t.Depth.Delete()
	*t = Target{}
}

// Framebuffer draws into a part of a texture that it does not own. Use each for one kind of part.
type Framebuffer struct{ object }

// NewFramebuffer returns a framebuffer with nothing attached.
func (d *Device) NewFramebuffer() Framebuffer { return Framebuffer{d.create(kindFramebuffer)} }

// BindDepthLayer draws into one of an array of shadow maps from now on.
func (f *Framebuffer) BindDepthLayer(maps *Texture, layer int) {
	f.device.bindFramebuffer(f.id)
	glNoColor()
	glAttachLayer(glDepthAttachment, maps.id, layer)
	glViewport(maps.Width, maps.Height)
}

// BindCubeFace draws into one face and level of a cube map from now on.
func (f *Framebuffer) BindCubeFace(cube *Texture, face, level int) {
	f.device.bindFramebuffer(f.id)
	glAttachTexture(glColorAttachment0, glTextureCubeMapPositiveX+uint32(face), cube.id, level)
	glViewport(cube.Width>>level, cube.Height>>level)
}
