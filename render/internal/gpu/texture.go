//go:build cgo

package gpu

import (
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// Format is a texture's storage, and the layout of the pixels sent to it.
type Format struct {
	internal, channels, kind uint32
	stored, sent             int // bytes a pixel
}

// The formats.
var (
	RGBA8   = Format{gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, 4, 4}
	SRGBA8  = Format{gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE, 4, 4}
	Alpha8  = Format{gl.R8, gl.RED, gl.UNSIGNED_BYTE, 1, 1}
	RGB32F  = Format{gl.RGBA32F, gl.RGB, gl.FLOAT, 16, 12}
	RGBA16F = Format{gl.RGBA16F, gl.RGBA, gl.FLOAT, 8, 16}
	RG16F   = Format{gl.RG16F, gl.RG, gl.FLOAT, 4, 8}
	Depth16 = Format{gl.DEPTH_COMPONENT16, gl.DEPTH_COMPONENT, gl.FLOAT, 2, 4}
	Depth24 = Format{gl.DEPTH_COMPONENT24, gl.DEPTH_COMPONENT, gl.FLOAT, 4, 4}
)

// Texture is a texture of any kind. It filters linearly and clamps, unless a sampler says otherwise.
type Texture struct {
	Object
	Width, Height, Layers int
	Format                Format
	target                uint32
}

func (d *Device) newTexture(target uint32, format Format, width, height, layers int) Texture {
	t := Texture{d.object(gl.GenTextures, gl.DeleteTextures), width, height, layers, format, target}
	t.setBytes(int64(width) * int64(height) * int64(layers*format.stored))
	t.Bind(scratchUnit)
	if target != gl.TEXTURE_2D_MULTISAMPLE {
		gl.TexParameteri(target, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
		gl.TexParameteri(target, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE)
		gl.TexParameteri(target, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE)
		gl.TexParameteri(target, gl.TEXTURE_MAX_LEVEL, 0)
	}
	return t
}

// NewTexture returns a 2D texture with undefined contents.
func (d *Device) NewTexture(format Format, width, height int) Texture {
	t := d.newTexture(gl.TEXTURE_2D, format, width, height, 1)
	gl.TexImage2D(t.target, 0, int32(format.internal), int32(width), int32(height), 0, format.channels, format.kind, nil)
	if format == Alpha8 {
		gl.TexParameteriv(t.target, gl.TEXTURE_SWIZZLE_RGBA, &(&[4]int32{gl.ONE, gl.ONE, gl.ONE, gl.RED})[0])
	}
	return t
}

// NewCube returns a cube map with the given number of mipmap levels.
func (d *Device) NewCube(format Format, side, levels int) Texture {
	t := d.newTexture(gl.TEXTURE_CUBE_MAP, format, side, side, 6)
	t.setBytes(t.bytes * 4 / 3)
	for level := range int32(levels) {
		for face := range uint32(6) {
			n := int32(side >> level)
			gl.TexImage2D(gl.TEXTURE_CUBE_MAP_POSITIVE_X+face, level, int32(format.internal), n, n, 0, format.channels, format.kind, nil)
		}
	}
	gl.TexParameteri(t.target, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR)
	gl.TexParameteri(t.target, gl.TEXTURE_MAX_LEVEL, int32(levels-1))
	return t
}

// NewShadowMaps returns an array of depth maps that compare when they are sampled.
func (d *Device) NewShadowMaps(format Format, side, layers int) Texture {
	t := d.newTexture(gl.TEXTURE_2D_ARRAY, format, side, side, layers)
	gl.TexImage3D(t.target, 0, int32(format.internal), int32(side), int32(side), int32(layers), 0, format.channels, format.kind, nil)
	gl.TexParameteri(t.target, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE)
	gl.TexParameteri(t.target, gl.TEXTURE_COMPARE_FUNC, gl.LEQUAL)
	return t
}

// Bind puts the texture on a unit.
func (t *Texture) Bind(unit uint32) {
	gl.ActiveTexture(gl.TEXTURE0 + unit)
	gl.BindTexture(t.target, t.ID)
}

// Write copies one area from pixels, which hold the whole picture.
func (t *Texture) Write(area image.Rectangle, pixels []byte) {
	if area.Empty() {
		return
	}
	t.Bind(scratchUnit)
	gl.PixelStorei(gl.UNPACK_ROW_LENGTH, int32(t.Width))
	first := pixels[(area.Min.Y*t.Width+area.Min.X)*t.Format.sent:]
	gl.TexSubImage2D(t.target, 0, int32(area.Min.X), int32(area.Min.Y), int32(area.Dx()), int32(area.Dy()), t.Format.channels, t.Format.kind, pointer(first))
	t.device.Uploaded += int64(area.Dx() * area.Dy() * t.Format.sent)
}

// MakeMipmaps derives the smaller levels from the first.
func (t *Texture) MakeMipmaps() {
	t.Bind(scratchUnit)
	gl.TexParameteri(t.target, gl.TEXTURE_MAX_LEVEL, 1000)
	gl.GenerateMipmap(t.target)
	t.setBytes(int64(t.Width) * int64(t.Height) * int64(t.Format.stored) * 4 / 3)
}

// Target is a framebuffer that owns its textures. The zero value is none.
type Target struct {
	Color, Depth  Texture
	Width, Height int

	framebuffer Object
	spec        TargetSpec
}

// TargetSpec describes a Target. A zero Format leaves that texture out.
type TargetSpec struct {
	Width, Height, Samples int
	Color, Depth           Format
}

// Ensure makes t match spec, keeping it if it does already, and reports whether it was made anew.
func (d *Device) Ensure(t *Target, spec TargetSpec) bool {
	if t.spec == spec {
		return false
	}
	t.Delete()
	*t = Target{Width: spec.Width, Height: spec.Height, framebuffer: d.NewFramebuffer(), spec: spec}
	attach := func(point uint32, format Format) (texture Texture) {
		if spec.Samples > 1 {
			texture = d.newTexture(gl.TEXTURE_2D_MULTISAMPLE, format, spec.Width, spec.Height, spec.Samples)
			gl.TexImage2DMultisample(texture.target, int32(spec.Samples), format.internal, int32(spec.Width), int32(spec.Height), true)
		} else {
			texture = d.NewTexture(format, spec.Width, spec.Height)
		}
		gl.FramebufferTexture2D(gl.FRAMEBUFFER, point, texture.target, texture.ID, 0)
		return texture
	}
	if spec.Color != (Format{}) {
		t.Color = attach(gl.COLOR_ATTACHMENT0, spec.Color)
	} else {
		gl.DrawBuffer(gl.NONE)
		gl.ReadBuffer(gl.NONE)
	}
	if spec.Depth != (Format{}) {
		t.Depth = attach(gl.DEPTH_ATTACHMENT, spec.Depth)
	}
	return true
}

// Bind draws into all of the target from now on.
func (t *Target) Bind() {
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.framebuffer.ID)
	gl.Viewport(0, 0, int32(t.Width), int32(t.Height))
}

// Whole returns the target's rectangle.
func (t *Target) Whole() image.Rectangle { return image.Rect(0, 0, t.Width, t.Height) }

// CopyTo copies the whole target, resolving samples, to an area of another, counted from its
// bottom left. The zero Target stands for the window. An area with Min.Y above Max.Y flips.
func (t *Target) CopyTo(to *Target, area image.Rectangle, buffers uint32) {
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, t.framebuffer.ID)
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, to.framebuffer.ID)
	gl.BlitFramebuffer(0, 0, int32(t.Width), int32(t.Height),
		int32(area.Min.X), int32(area.Min.Y), int32(area.Max.X), int32(area.Max.Y), buffers, gl.NEAREST)
}

// Delete frees the target.
func (t *Target) Delete() {
	t.framebuffer.Delete()
	t.Color.Delete()
	t.Depth.Delete()
	*t = Target{}
}
