//go:build cgo || takt_web

package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/render/internal/glsl"
	"github.com/takt3d/takt/render/internal/gpu"
	"github.com/takt3d/takt/render/internal/lighting"
)

const (
	maxSuns = 4
	// A light with no range ends where it has fallen to this, after exposure.
	dimmestLight = 0.01
)

// lightingBlock is the uniform block Lighting.
type lightingBlock struct {
	sunDirection, sunColor                             [maxSuns]mgl32.Vec4
	shadowAxes                                         [3]mgl32.Vec4
	cascadeX, cascadeY, cascadeZ, cascadeInverseRadius mgl32.Vec4
	zenith, horizon, ground, background                assets.Color
	harmonics                                          lighting.Harmonics
	fogColor                                           mgl32.Vec3
	fogDensity                                         float32
	environmentTurn                                    mgl32.Vec2
	environmentIntensity, fogFalloff                   float32
	clusterSlices                                      mgl32.Vec2
	cascadeTexel, lightShadowTexel                     float32
	sunCount, lastCascade, _, _                        int32
}

// localLight is a point or spot light, with its defaults filled in.
type localLight struct {
	draw.Light
	centre      geom.Vec3 // of a sphere around what it lights
	radius      float64
	shadowLayer int // or -1
}

// lights are those of the group of views being drawn.
type lights struct {
	suns   []draw.Light
	locals []localLight

	lighting    *lightingBlock
	lightingUBO gpu.Buffer

	spheres                  []lighting.Sphere
	lightTexels              []mgl32.Vec4
	clusters                 lighting.Clusters
	lightBuffer, clusterList gpu.Array
}

func (r *Renderer) initLights() {
	r.lighting, r.lightingUBO = new(lightingBlock), r.device.NewBuffer()
	r.lightBuffer, r.clusterList = r.device.NewArray(gpu.Vec4), r.device.NewArray(gpu.Uint)
}

func (r *Renderer) closeLights() {
	r.lightingUBO.Delete()
	r.lightBuffer.Delete()
	r.clusterList.Delete()
}

// gatherLights mends the list's lights, and puts the sun with shadows first.
func (r *Renderer) gatherLights(p *viewPlan) {
	r.suns, r.locals = r.suns[:0], r.locals[:0]
	exposure := math.Exp2(p.Exposure)
	for _, l := range r.list.Lights {
		if !(l.Intensity > 0) || !l.Position.IsFinite() {
			continue
		}
		l.Color = l.Color.Or(assets.White)
		l.Direction = l.Direction.Normalize()
		if !(l.Direction.LenSq() > 0.5) {
			l.Direction = geom.Vec3{Y: -1}
		}
		if l.Kind != assets.DirectionalLight {
			r.locals = append(r.locals, mendLocal(l, exposure))
		} else if len(r.suns) < maxSuns {
			r.suns = append(r.suns, l)
			if last := len(r.suns) - 1; l.Shadows && !r.suns[0].Shadows {
				r.suns[0], r.suns[last] = l, r.suns[0]
			}
		}
	}
}

func mendLocal(l draw.Light, exposure float64) localLight {
	if !(l.Range > 0) {
		l.Range = math.Sqrt(l.Intensity * exposure * float64(max(l.Color.R, l.Color.G, l.Color.B, 0)) / dimmestLight)
	}
	l.Range = min(max(l.Range, 2*lightShadowNear), 1e6)
	m := localLight{Light: l, centre: l.Position, radius: l.Range, shadowLayer: -1}
	if l.Kind == assets.SpotLight {
		m.OuterAngle = pick(l.OuterAngle > 0, min(l.OuterAngle, math.Pi/2), math.Pi/4)
		// The smallest sphere around the cone.
		sin, cos := math.Sincos(m.OuterAngle)
		ahead := l.Range * pick(cos > sin, 0.5/cos, cos)
		m.centre, m.radius = l.Position.AddScaled(l.Direction, ahead), pick(cos > sin, ahead, l.Range*sin)
	}
	return m
}

func (p *viewPlan) sees(l *localLight) bool { return p.seesSphere(l.centre, l.radius) }

func (p *viewPlan) seesSphere(centre geom.Vec3, radius float64) bool {
	for i := range p.frustum.Planes {
		if !p.frustum.Planes[i].Keeps(centre, radius) {
			return false
		}
	}
	return true
}

// bindLighting sends a view's lights, and returns the shader features that they need.
func (r *Renderer) bindLighting(p *viewPlan) glsl.Features {
	b := r.lighting
	*b = lightingBlock{sunCount: int32(len(r.suns))}
	b.sunDirection[0] = mgl32.Vec4{1: 1}
	for i, sun := range r.suns {
		b.sunDirection[i], b.sunColor[i] = sun.Direction.Neg().Mgl().Vec4(0), rgb(sun.Color).Mul(float32(sun.Intensity)).Vec4(0)
	}
	features := r.describeEnvironment(b, p.camera.eye) | r.describeShadows(b, p.camera.eye)
	// This goes by the whole list, so that looking away from the lights does not switch shaders.
	if len(r.locals) > 0 || len(r.suns) > 1 {
		features |= glsl.MoreLights
		r.bindClusters(p)
		b.clusterSlices = mgl32.Vec2{r.clusters.Scale, r.clusters.Offset}
	}
	r.lightingUBO.Stream(gpu.BytesOf(b))
	r.lightingUBO.BindBlock(blockLighting)
	return features
}

func (r *Renderer) bindClusters(p *viewPlan) {
	c := &p.camera
	r.spheres, r.lightTexels = r.spheres[:0], r.lightTexels[:0]
	for i := range r.locals {
		l := &r.locals[i]
		if !p.sees(l) {
			continue
		}
		at := l.centre.Sub(c.eye)
		r.spheres = append(r.spheres, lighting.Sphere{
			X: float32(at.Dot(c.right)), Y: float32(at.Dot(c.up)), Depth: float32(at.Dot(c.forward)), Radius: float32(l.radius),
		})
		coneScale, coneOffset := 0.0, 1.0
		if l.Kind == assets.SpotLight {
			coneScale = 1 / max(math.Cos(l.InnerAngle)-math.Cos(l.OuterAngle), 1e-3)
			coneOffset = -math.Cos(l.OuterAngle) * coneScale
		}
		right, tanHalfAngle := l.shadowLens()
		r.lightTexels = append(r.lightTexels,
			l.Position.Sub(c.eye).Mgl().Vec4(float32(l.Range)), rgb(l.Color).Mul(float32(l.Intensity)).Vec4(float32(l.shadowLayer)),
			l.Direction.Mgl().Vec4(float32(coneScale)), right.Mgl().Vec4(float32(coneOffset)), mgl32.Vec4{float32(tanHalfAngle)})
	}
	r.clusters.Assign(lighting.Frustum{HalfX: float32(c.halfX), HalfY: float32(c.halfY), Orthographic: c.orthographic}, r.spheres)
	r.setArray(&r.lightBuffer, unitLights, "lights", gpu.Bytes(r.lightTexels))
	r.setArray(&r.clusterList, unitClusters, "lights", gpu.Bytes(r.clusters.Data))
}
