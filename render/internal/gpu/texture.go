//go:build cgo || takt_web

package gpu

import (
	"image"

	"github.com/takt3d/takt/assets"
)

// Format is a texture's storage, and the layout of the pixels sent to it.
type Format struct {
	internal, channels, element uint32
	stored, sent                int // bytes a pixel
}

// Texture is a texture of any kind. It filters linearly and clamps, unless a sampler says otherwise.
type Texture struct {
	object
	Width, Height, Layers int
	Format                Format
	target                uint32
}

func (d *Device) newTexture(target uint32, format Format, width, height, layers int) Texture {
	t := Texture{d.create(kindTexture), width, height, layers, format, target}
	t.setBytes(int64(width) * int64(height) * int64(layers*format.stored))
	t.Bind(scratchUnit)
	glTexParameter(target, glTextureMinFilter, glLinear)
	glTexParameter(target, glTextureWrapS, glClampToEdge)
	glTexParameter(target, glTextureWrapT, glClampToEdge)
	glTexParameter(target, glTextureMaxLevel, 0)
	return t
}

// NewTexture returns a 2D texture with undefined contents.
func (d *Device) NewTexture(format Format, width, height int) Texture {
	t := d.newTexture(glTexture2D, format, width, height, 1)
	glTexImage2D(t.target, 0, format, width, height)
	return t
}

// NewCube returns a cube map with the given number of mipmap levels.
func (d *Device) NewCube(format Format, side, levels int) Texture {
	t := d.newTexture(glTextureCubeMap, format, side, side, 6)
	t.setBytes(t.bytes * 4 / 3)
	for level := range levels {
		for face := range uint32(6) {
			glTexImage2D(glTextureCubeMapPositiveX+face, level, format, side>>level, side>>level)
		}
	}
	glTexParameter(t.target, glTextureMinFilter, glLinearMipmapLinear)
	glTexParameter(t.target, glTextureMaxLevel, int32(levels-1))
	return t
}

// NewShadowMaps returns an array of depth maps that compare when they are sampled.
func (d *Device) NewShadowMaps(format Format, side, layers int) Texture {
	t := d.newTexture(glTexture2DArray, format, side, side, layers)
	glTexImage3D(t.target, format, side, side, layers)
	glTexParameter(t.target, glTextureCompareMode, glCompareRefToTexture)
	glTexParameter(t.target, glTextureCompareFunc, glLequal)
	return t
}

// Bind puts the texture on a unit.
func (t *Texture) Bind(unit uint32) { glBindTexture(unit, t.target, t.id) }

// Write copies one area from pixels, which hold the whole picture.
func (t *Texture) Write(area image.Rectangle, pixels []byte) {
	if area.Empty() {
		return
	}
	t.Bind(scratchUnit)
	glTexSubImage2D(t.Format, area, t.Width, pixels[(area.Min.Y*t.Width+area.Min.X)*t.Format.sent:])
	t.device.Uploaded += int64(area.Dx() * area.Dy() * t.Format.sent)
}

// MakeMipmaps derives the smaller levels from the first.
func (t *Texture) MakeMipmaps() {
	t.Bind(scratchUnit)
	glTexParameter(t.target, glTextureMaxLevel, 1000)
	glGenerateMipmap(t.target)
	t.setBytes(int64(t.Width) * int64(t.Height) * int64(t.Format.stored) * 4 / 3)
}

// Sampler says how a texture is filtered and wrapped. The zero value leaves that to the texture.
type Sampler struct{ object }

// NewSampler returns a sampler. An anisotropy of 1 is none.
func (d *Device) NewSampler(s assets.Sampler, anisotropy int) Sampler {
	o := Sampler{d.create(kindSampler)}
	wraps := [...]int32{assets.Repeat: glRepeat, assets.Clamp: glClampToEdge, assets.Mirror: glMirroredRepeat}
	glSamplerParameter(o.id, glTextureWrapS, wraps[int(s.WrapU)%len(wraps)])
	glSamplerParameter(o.id, glTextureWrapT, wraps[int(s.WrapV)%len(wraps)])
	var larger, smaller int32 = glLinear, glLinearMipmapLinear
	if s.NearestMag {
		larger = glNearest
	}
	switch {
	case s.NearestMin && s.NoMipmaps:
		smaller = glNearest
	case s.NearestMin:
		smaller = glNearestMipmapLinear
	case s.NoMipmaps:
		smaller = glLinear
	}
	glSamplerParameter(o.id, glTextureMagFilter, larger)
	glSamplerParameter(o.id, glTextureMinFilter, smaller)
	if anisotropy > 1 {
		glSamplerParameter(o.id, glTextureMaxAnisotropy, int32(anisotropy))
	}
	return o
}

// Bind puts the sampler on a texture unit.
func (s Sampler) Bind(unit uint32) { glBindSampler(unit, s.id) }
