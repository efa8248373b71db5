//go:build cgo || takt_web

package render

import (
	"fmt"
	"image"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/render/internal/gpu"
)

// resources are the GPU's copies of assets.
type resources struct {
	meshes    cache[assets.Mesh, gpuMesh]
	materials cache[assets.Material, gpuMaterial]
	images    cache[assets.Image, gpuImage]
	samplers  map[samplerKey]*gpu.Sampler

	white, flatNormal gpu.Texture
	defaultVertex     gpu.Buffer
}

// gpuImage has a texture for each way in which the image is read.
type gpuImage struct {
	linear, srgb imageTexture
	target       gpu.Target // if a view draws into it
}

type imageTexture struct {
	gpu.Texture
	revision  uint64 // one more than the image's; 0 before the first upload
	mipmapped bool
	rows      int    // that rehearsals have sent, before the first upload is whole
	rowsOf    uint64 // the image's revision
}

type samplerKey struct {
	assets.Sampler
	anisotropy int
}

var clampedSampler = assets.Sampler{WrapU: assets.Clamp, WrapV: assets.Clamp}

func (r *Renderer) initResources() {
	r.meshes.releases, r.meshes.free = (*assets.Mesh).Releases, (*gpuMesh).free
	r.materials.free = func(m *gpuMaterial) { m.block.Delete() }
	r.images.releases, r.images.free = (*assets.Image).Releases, func(m *gpuImage) {
		m.linear.Delete()
		m.srgb.Delete()
		m.target.Delete()
	}
	r.customShaders.releases, r.customShaders.free = (*assets.Shader).Releases, (*customShader).free
	r.samplers = map[samplerKey]*gpu.Sampler{}

	one := image.Rect(0, 0, 1, 1)
	r.white, r.flatNormal = r.device.NewTexture(gpu.RGBA8, 1, 1), r.device.NewTexture(gpu.RGBA16F, 1, 1)
	r.white.Write(one, []byte{255, 255, 255, 255})
	r.flatNormal.Write(one, gpu.Bytes([]float32{0.5, 0.5, 1, 1}))
	r.defaultVertex = r.device.NewBuffer()
	r.defaultVertex.Allocate(32, gpu.Static)
	r.defaultVertex.Write(0, gpu.Bytes([]float32{0, 0, 0, 0, 1, 1, 1, 1}))
}

func (r *Renderer) sweep() {
	r.meshes.sweep(false)
	r.materials.sweep(false)
	r.images.sweep(false)
	r.customShaders.sweep(false)
}

func (r *Renderer) closeResources() {
	r.meshes.sweep(true)
	r.materials.sweep(true)
	r.images.sweep(true)
	for _, s := range r.samplers {
		s.Delete()
	}
	r.white.Delete()
	r.flatNormal.Delete()
	r.defaultVertex.Delete()
}

// bindImage puts an image, brought up to date, on a unit. An image that is nil or not valid reads as white.
func (r *Renderer) bindImage(unit uint32, m *assets.Image, known *cached[assets.Image, gpuImage], srgb bool, s assets.Sampler) *cached[assets.Image, gpuImage] {
	texture := &r.white
	if m != nil {
		known = r.images.get(m, known)
		if t := r.upload(m, &known.value, srgb, !s.NoMipmaps); t.Exists() {
			texture = t
		}
	}
	texture.Bind(unit)
	r.sampler(s).Bind(unit)
	return known
}

func (r *Renderer) upload(m *assets.Image, copies *gpuImage, srgb, mipmaps bool) *gpu.Texture {
	t, format, pixels := &copies.linear, gpu.RGBA8, m.Pix
	switch {
	case m.Format == assets.Target:
		return &r.targetOf(m, copies).Color
	case m.Format == assets.Alpha8:
		format = gpu.Alpha8
	case m.Format == assets.RGBFloat:
		format, pixels = gpu.RGB32F, gpu.Bytes(m.Floats)
	case srgb:
		t, format = &copies.srgb, gpu.SRGBA8
	}
	if r.uploadRows(m, t, format, pixels) {
		return &r.white
	}
	if t.revision != m.Revision()+1 {
		area := m.ChangedSince(t.revision - 1)
		t.revision, t.mipmapped = m.Revision()+1, false
		if !r.usable(m) {
			t.Delete()
			return &t.Texture
		}
		if !t.Exists() || t.Width != m.Width || t.Height != m.Height || t.Format != format {
			t.Delete()
			t.Texture, area = r.device.NewTexture(format, m.Width, m.Height), image.Rect(0, 0, m.Width, m.Height)
		}
		t.Write(area, pixels)
	}
	if mipmaps && !t.mipmapped && t.Exists() {
		t.MakeMipmaps()
		t.mipmapped = true
	}
	return &t.Texture
}

func (r *Renderer) usable(m *assets.Image) bool {
	err := m.Validate()
	if err == nil && max(m.Width, m.Height) > r.device.MaxTextureSide {
		err = fmt.Errorf("image %q is %dx%d, but this GPU's limit is %d a side", m.Name, m.Width, m.Height, r.device.MaxTextureSide)
	}
	if err != nil {
		r.report(err)
	}
	return err == nil
}

// targetOf returns the framebuffer behind a render target, which starts black.
func (r *Renderer) targetOf(m *assets.Image, copies *gpuImage) *gpu.Target {
	side := func(v int) int { return min(max(v, 1), r.device.MaxTextureSide) }
	r.device.Ensure(&copies.target, gpu.TargetSpec{Width: side(m.Width), Height: side(m.Height), Color: gpu.SRGBA8})
	return &copies.target
}

func (r *Renderer) sampler(s assets.Sampler) *gpu.Sampler {
	return r.samplerFor(s, pick(s.NoMipmaps || s.NearestMag || s.NearestMin, 1, r.quality.Anisotropy))
}

func (r *Renderer) samplerFor(s assets.Sampler, anisotropy int) *gpu.Sampler {
	key := samplerKey{s, anisotropy}
	if r.samplers[key] == nil {
		r.samplers[key] = new(r.device.NewSampler(s, anisotropy))
	}
	return r.samplers[key]
}

// pick returns yes if the condition holds, and otherwise no.
func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
