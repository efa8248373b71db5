//go:build cgo || takt_web

package render

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/gfx/instances"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/render/internal/glsl"
	"github.com/takt3d/takt/render/internal/gpu"
	"github.com/takt3d/takt/render/internal/lighting"
)

const (
	maxShadowedLights     = 16
	defaultShadowDistance = 80   // metres
	lightShadowNear       = 0.05 // metres, as in shadows.glsl
	// A map sees a little more than its light lights, so that the filter stays on it.
	lightShadowMargin = 1.04
)

// shadowPass draws one layer of shadow maps.
type shadowPass struct {
	camera  camera
	maps    *gpu.Texture
	layer   int
	casters instances.Span
}

// shadows are the maps of the group of views being drawn.
type shadows struct {
	cascades           lighting.Cascades
	sunMaps, lightMaps gpu.Texture
	shadowFramebuffer  gpu.Framebuffer
	shadowPasses       []shadowPass
	shadowed           []*localLight
}

func (r *Renderer) closeShadows() {
	r.sunMaps.Delete()
	r.lightMaps.Delete()
	r.shadowFramebuffer.Delete()
}

func (r *Renderer) ensureMaps(maps *gpu.Texture, format gpu.Format, side, layers int) {
	if !maps.Exists() || maps.Width != side || maps.Layers < layers {
		maps.Delete()
		*maps = r.device.NewShadowMaps(format, side, layers)
	}
}

func (r *Renderer) planShadows(p *viewPlan) {
	r.shadowPasses, r.cascades.Count = r.shadowPasses[:0], 0
	if q := &r.quality; q.Cascades > 0 && len(r.suns) > 0 && r.suns[0].Shadows {
		sun := &r.suns[0]
		distance := pick(sun.ShadowDistance > 0, sun.ShadowDistance, defaultShadowDistance)
		r.cascades = lighting.FitCascades(sun.Direction, p.camera.eye, p.camera.forward, distance, q.Cascades, q.CascadeSize)
		r.ensureMaps(&r.sunMaps, gpu.Depth16, q.CascadeSize, q.Cascades)
		for i, cube := range r.cascades.Cubes[:q.Cascades] {
			r.addShadowPass(p, &r.sunMaps, i, camera{
				eye: r.cascades.Origin(i), right: r.cascades.Right, up: r.cascades.Up, forward: r.cascades.Forward,
				halfX: cube.Radius, halfY: cube.Radius, near: -cube.Radius, far: cube.Radius, orthographic: true,
			})
		}
	} else if q.Cascades == 0 {
		r.sunMaps.Delete()
	}
	r.planLightShadows(p)
}

// planLightShadows gives maps to the lights that are nearest for their size.
func (r *Renderer) planLightShadows(p *viewPlan) {
	r.shadowed = r.shadowed[:0]
	for i := range r.locals {
		if l := &r.locals[i]; l.Shadows && p.sees(l) {
			r.shadowed = append(r.shadowed, l)
		}
	}
	slices.SortStableFunc(r.shadowed, func(a, b *localLight) int {
		return cmp.Compare(a.Position.Dist(p.camera.eye)/a.Range, b.Position.Dist(p.camera.eye)/b.Range)
	})
	layers := 0
	for _, l := range r.shadowed[:min(len(r.shadowed), r.quality.ShadowedLights)] {
		l.shadowLayer = layers
		right, tan := l.shadowLens()
		c := camera{eye: l.Position, right: right, forward: l.Direction, halfX: tan, halfY: tan, near: lightShadowNear, far: l.Range}
		for face := range pick(right == geom.Vec3{}, 6, 1) {
			if right == (geom.Vec3{}) {
				axis := [3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}}[face/2]
				c.forward, c.right = axis.Scale(float64(1-face%2*2)), geom.V(axis.Y, axis.Z, axis.X)
			}
			c.up = c.right.Cross(c.forward)
			r.addShadowPass(p, &r.lightMaps, layers, c)
			layers++
		}
	}
	// A shader that can read these maps needs some bound, even if no light has one.
	r.ensureMaps(&r.lightMaps, gpu.Depth24, pick(layers > 0, r.quality.LightShadowSize, max(r.lightMaps.Width, 1)), max(layers, 1))
}

// shadowLens describes the light's map. A zero right means six maps, as a point or a wide spot needs.
func (l *localLight) shadowLens() (right geom.Vec3, tanHalfAngle float64) {
	if l.Kind != assets.SpotLight || l.OuterAngle > 65*geom.Degree {
		return geom.Vec3{}, lightShadowMargin
	}
	return lighting.Across(l.Direction), math.Tan(l.OuterAngle) * lightShadowMargin
}

func (r *Renderer) addShadowPass(p *viewPlan, maps *gpu.Texture, layer int, c camera) {
	c.shadow = true
	q := c.query(p.Layers)
	// A shadow does with less detail than the view has.
	q.Casters, q.Eye, q.Zoom, q.Orthographic = true, p.camera.eye, p.frustum.Zoom/2, p.frustum.Orthographic
	if c.orthographic {
		// What is nearer the sun than the cube still casts into it: depth clamping flattens it on the face.
		q.PlaneCount = 5
	}
	casters, _ := r.table.Cull(&q, &r.visible)
	r.shadowPasses = append(r.shadowPasses, shadowPass{c, maps, layer, casters})
}

func (r *Renderer) drawShadows(v *draw.View) {
	if len(r.shadowPasses) == 0 {
		return
	}
	r.timer.Switch(passShadows)
	if !r.shadowFramebuffer.Exists() {
		r.shadowFramebuffer = r.device.NewFramebuffer()
	}
	r.device.SetDepthBias(1, 2)
	for i := range r.shadowPasses {
		pass := &r.shadowPasses[i]
		side := pass.maps.Width
		r.surveyShadow(pass)
		r.shadowFramebuffer.BindDepthLayer(pass.maps, pass.layer)
		r.device.ClearDepth()
		r.device.SetDepthClamp(pass.camera.orthographic)
		r.look(&pass.camera, v, side, side)
		// Level art is often one-sided walls, which must stop light from behind too. In software the
		// second side costs too much.
		r.drawMeshes(pass.casters, glsl.DepthOnly, r.quality.SoftShadows)
	}
	r.device.SetDepthClamp(false)
	r.device.SetDepthBias(0, 0)
	r.surveyShadow(nil)
}

// describeShadows binds the maps, and fills in their part of the Lighting block.
func (r *Renderer) describeShadows(b *lightingBlock, eye geom.Vec3) glsl.Features {
	r.lightMaps.Bind(unitLightShadows)
	b.lightShadowTexel = 1 / float32(r.lightMaps.Width)
	c := &r.cascades
	soft := pick(r.quality.SoftShadows, glsl.SoftShadows, 0)
	if c.Count == 0 {
		return soft
	}
	r.sunMaps.Bind(unitSunShadows)
	b.shadowAxes = [3]mgl32.Vec4{c.Right.Mgl().Vec4(0), c.Up.Mgl().Vec4(0), c.Forward.Mgl().Vec4(0)}
	b.cascadeTexel, b.lastCascade = 1/float32(r.sunMaps.Width), int32(c.Count-1)
	for i := range lighting.MaxCascades {
		cube := c.Cubes[min(i, c.Count-1)] // a repeat is never picked
		centre := cube.Centre.Sub(c.Along(eye)).Mgl()
		b.cascadeX[i], b.cascadeY[i], b.cascadeZ[i], b.cascadeInverseRadius[i] = centre[0], centre[1], centre[2], float32(1/cube.Radius)
	}
	return glsl.SunShadows | soft
}
