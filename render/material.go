//go:build cgo || takt_web

package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/render/internal/glsl"
	"github.com/takt3d/takt/render/internal/gpu"
)

// materialBlock is the uniform block Material.
type materialBlock struct {
	baseColor                                           assets.Color
	emissive                                            mgl32.Vec3
	alphaCutoff                                         float32
	metallic, roughness, normalScale, occlusionStrength float32
	alphaUsed, alphaCoverage, _, _                      float32
	uvRows                                              [10]mgl32.Vec4
	params                                              [4]mgl32.Vec4
}

// gpuMaterial remembers the material as it was sent, so that any change to a field shows.
type gpuMaterial struct {
	sent     assets.Material
	checked  uint64 // the frame
	block    gpu.Buffer
	features glsl.Features
	images   [7]*cached[assets.Image, gpuImage]
	shader   *cached[assets.Shader, customShader]
}

// updateMaterial brings g up to date, at most once a frame.
func (r *Renderer) updateMaterial(m *assets.Material, g *gpuMaterial) {
	if g.checked == r.frame {
		return
	}
	g.checked = r.frame
	now := m.Mended()
	if g.block.Exists() && now == g.sent {
		return
	}
	g.sent = now
	if !g.block.Exists() {
		g.block = r.device.NewBuffer()
	}
	m = &g.sent
	b := r.materialScratch
	*b = materialBlock{
		baseColor: m.BaseColor, emissive: rgb(m.Emissive), alphaCutoff: m.AlphaCutoff,
		metallic: m.Metallic, roughness: m.Roughness, normalScale: m.NormalScale, occlusionStrength: m.OcclusionStrength,
		alphaUsed: pick[float32](m.Alpha >= assets.Blend, 1, 0), alphaCoverage: pick[float32](m.Alpha == assets.Additive, 0, 1),
		params: m.Params,
	}
	g.features = pick(m.Unlit, glsl.Unlit, 0) | pick(m.Alpha == assets.Mask, glsl.AlphaMask, 0) | pick(m.Shader != nil, glsl.BaseMap, 0)
	textures := m.Textures()
	for i, t := range textures[:5] {
		if t.Image != nil {
			g.features |= pick(i == unitBaseColor, glsl.BaseMap, glsl.AllMaps)
		}
		scale := pick(t.Scale == mgl32.Vec2{}, mgl32.Vec2{1, 1}, t.Scale)
		sin64, cos64 := math.Sincos(float64(t.Rotation))
		sin, cos := float32(sin64), float32(cos64)
		b.uvRows[2*i] = mgl32.Vec4{cos * scale[0], sin * scale[1], t.Offset[0], float32(t.UVSet)}
		b.uvRows[2*i+1] = mgl32.Vec4{-sin * scale[0], cos * scale[1], t.Offset[1], 0}
	}
	g.block.Stream(gpu.BytesOf(b))
}

// bindMaterial binds the block, and the textures that a shader with the given features reads.
func (r *Renderer) bindMaterial(g *gpuMaterial, features glsl.Features) {
	g.block.BindBlock(blockMaterial)
	for i, t := range g.sent.Textures() {
		switch {
		case i >= unitInput0 && g.sent.Shader == nil,
			i == unitBaseColor && features&glsl.BaseMap == 0,
			i > unitBaseColor && i < unitInput0 && features&glsl.AllMaps == 0:
		case i == unitNormal && t.Image == nil:
			r.flatNormal.Bind(unitNormal)
		default:
			g.images[i] = r.bindImage(uint32(i), t.Image, g.images[i], i == unitBaseColor || i == unitEmissive, t.Sampler)
		}
	}
}

func rgb(c assets.Color) mgl32.Vec3 { return mgl32.Vec3{c.R, c.G, c.B} }
