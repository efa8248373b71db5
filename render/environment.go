//go:build cgo || takt_web

package render

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/render/internal/glsl"
	"github.com/takt3d/takt/render/internal/gpu"
	"github.com/takt3d/takt/render/internal/lighting"
)

// The environment's cube has a level for each roughness from 0 to 1; lighting.glsl has the same count.
const (
	environmentSide   = 256
	environmentLevels = 6
)

// Mipmaps would show the seam of an equirectangular map, so shaders choose its level themselves.
var equirectangularSampler = assets.Sampler{WrapV: assets.Clamp}

// environment is the light from all around.
type environment struct {
	specularTable gpu.Texture
	harmonics     lighting.Harmonics
	cube          gpu.Texture // made from source, if there is one

	// What harmonics and cube were made from.
	sky            draw.Sky
	source         *cached[assets.Image, gpuImage]
	sourceRevision uint64
}

func (r *Renderer) initEnvironment() {
	const side = lighting.TableSide
	r.specularTable = r.device.NewTexture(gpu.RG16F, side, side)
	r.specularTable.Write(image.Rect(0, 0, side, side), gpu.Bytes(lighting.SpecularTable()))
}

func (r *Renderer) closeEnvironment() {
	r.specularTable.Delete()
	r.cube.Delete()
}

func (r *Renderer) prepareEnvironment() {
	e := &r.list.Environment
	r.specularTable.Bind(unitSpecularTable)
	if e.Image == nil {
		if r.source != nil || r.sky != e.Sky {
			r.cube.Delete()
			r.source, r.sky, r.harmonics = nil, e.Sky, lighting.SkyHarmonics(e.Sky.Zenith, e.Sky.Horizon, e.Sky.Ground)
		}
		return
	}
	if source := r.images.get(e.Image, r.source); source != r.source || r.sourceRevision != e.Image.Revision() {
		r.source, r.sourceRevision, r.harmonics = source, e.Image.Revision(), lighting.Harmonics{}
		if e.Image.Validate() == nil {
			r.harmonics = lighting.ImageHarmonics(e.Image)
		}
		r.prefilter(e.Image)
	}
	r.cube.Bind(unitEnvironment)
}

// cubeFaces holds each face's u, v and normal, in OpenGL's order.
var cubeFaces = [6][3][4]float32{
	{{0, 0, -1}, {0, -1, 0}, {1, 0, 0}}, {{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}},
	{{1, 0, 0}, {0, 0, 1}, {0, 1, 0}}, {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
	{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}}, {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
}

func (r *Renderer) prefilter(m *assets.Image) {
	r.cube.Delete()
	side := environmentSide
	if r.device.Software || m.Width <= 2*side {
		side /= 2
	}
	r.cube = r.device.NewCube(gpu.RGBA16F, side, environmentLevels)
	program := r.use(glsl.Prefilter, 0)
	if program == nil {
		return
	}
	r.bindImage(unitSource, m, r.source, true, equirectangularSampler)
	r.samplerFor(equirectangularSampler, 1).Bind(unitSource)
	framebuffer := r.device.NewFramebuffer()
	defer framebuffer.Delete()
	for level := range environmentLevels {
		for face, axes := range cubeFaces {
			framebuffer.BindCubeFace(&r.cube, face, level)
			samples := pick[float32](level == 0, 1, float32(int(16)<<level))
			*r.params = [4][4]float32{axes[0], axes[1], axes[2], {float32(level) / (environmentLevels - 1), samples, float32(side >> level)}}
			program.SetParams(&r.params[0][0])
			r.fullScreen(program)
		}
	}
}

// describeEnvironment fills in the environment's part of the Lighting block.
func (r *Renderer) describeEnvironment(b *lightingBlock, eye geom.Vec3) (features glsl.Features) {
	e := &r.list.Environment
	k := float32(max(e.Intensity, 0))
	b.zenith, b.horizon, b.ground = e.Sky.Zenith.Scale(k), e.Sky.Horizon.Scale(k), e.Sky.Ground.Scale(k)
	b.background, b.harmonics, b.environmentIntensity = e.Background, r.harmonics.Scale(k), k
	sin, cos := math.Sincos(e.Rotation)
	b.environmentTurn = mgl32.Vec2{float32(cos), float32(sin)}
	haze := rgb(b.horizon)
	if e.Image != nil {
		features, haze = glsl.EnvironmentMap, mgl32.Vec4(b.harmonics[0]).Vec3()
	}
	if fog := &e.Fog; fog.Density > 0 {
		features |= glsl.Fog
		falloff := max(fog.Falloff, 0)
		b.fogColor, b.fogFalloff = pick(fog.Color == assets.Color{}, haze, rgb(fog.Color)), float32(falloff)
		b.fogDensity = float32(fog.Density * math.Exp(min(max(falloff*(fog.Height-eye.Y), -60), 20)))
	}
	return features
}

// The coarse sky's grid; sky_coarse.glsl has the same numbers.
const skyColumns, skyRows = 24, 32

func (r *Renderer) drawSky(p *viewPlan, features glsl.Features, width, height int) {
	e := &r.list.Environment
	if e.Background.A >= 1 {
		features &^= glsl.EnvironmentMap
	}
	if features&glsl.EnvironmentMap != 0 {
		s := equirectangularSampler
		s.NoMipmaps = true
		r.bindImage(unitSource, e.Image, r.source, true, s)
	} else if r.quality.VertexLighting && features&glsl.Direct != 0 && r.use(glsl.CoarseSky, features) != nil {
		r.device.SetEncodeSRGB(false)
		r.noVertex.Bind()
		r.device.Draw(gpu.TriangleStrip, 0, 2*(skyColumns+1), skyRows)
		r.stats.DrawCalls++
		// Only the sun and its glow need every pixel.
		if len(r.suns) == 0 || e.Background.A >= 1 {
			return
		}
		// A sun that is out of view is drawn once all the same, so that turning to it compiles nothing.
		area := r.sunArea(p, width, height)
		if _, compiled := r.builtin[glsl.Variant{Program: glsl.Sky, Features: features}.Canonical()]; compiled && area.Empty() {
			return
		}
		r.device.SetScissor(area)
		defer r.device.ClearScissor()
	}
	r.device.SetEncodeSRGB(true)
	r.fullScreen(r.use(glsl.Sky, features))
}

// sunArea returns the pixels of the sun and its glow, which are none if it is behind the camera.
func (r *Renderer) sunArea(p *viewPlan, width, height int) image.Rectangle {
	v := draw.View{Rotation: p.Rotation, Lens: assets.Lens{FOV: pick(p.camera.orthographic, 2*math.Atan(0.3), p.Lens.FOV)}}
	x, y, ok := v.Project(r.suns[0].Direction.Neg(), float64(width), float64(height))
	if !ok || math.Abs(x) > 1e5 || math.Abs(y) > 1e5 {
		return image.Rectangle{}
	}
	reach := 0.12 * float64(height) / math.Tan(v.Lens.FOV/2)
	corner, side := image.Pt(int(x-reach), int(float64(height)-y-reach)), int(2*reach)
	return image.Rect(0, 0, side, side).Add(corner)
}
