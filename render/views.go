//go:build cgo

package render

import (
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/internal/gfx/instances"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/render/internal/glsl"
	"github.com/takt3d/takt/render/internal/gpu"
)

// viewPlan is a view with what it sees.
type viewPlan struct {
	draw.View
	camera              camera
	frustum             instances.Query
	opaque, transparent instances.Span
}

// drawViews draws into images first, so that the screen shows this frame's.
func (r *Renderer) drawViews(width, height int) {
	r.viewsUsed, r.screen = 0, nil
	views := r.list.Views
	for _, toImage := range [2]bool{true, false} {
		for first, end := 0, 0; first < len(views); first = end {
			for end = first + 1; end < len(views) && views[end].Stacked; {
				end++
			}
			if hasTarget := views[first].Target != nil; toImage && hasTarget {
				r.drawToImage(views[first:end])
			} else if !toImage && !hasTarget {
				r.drawToScreen(views[first:end], width, height)
			}
		}
	}
	if r.screen == nil {
		r.startComposite(width, height)
	} else if r.screen != &r.composite {
		r.composite.Delete()
	}
	r.trimTargets(r.viewsUsed)
}

func (r *Renderer) drawToScreen(views []draw.View, width, height int) {
	area := views[0].Pixels(width, height)
	if area.Empty() {
		return
	}
	picture := r.drawGroup(views, area.Size())
	if area == image.Rect(0, 0, width, height) {
		r.screen = picture // which saves a copy
		return
	}
	if r.screen == nil {
		r.startComposite(width, height)
	}
	area.Min.Y, area.Max.Y = height-area.Max.Y, height-area.Min.Y
	picture.CopyTo(r.screen, area, gl.COLOR_BUFFER_BIT)
}

// startComposite makes the screen a black picture, for when no view covers it.
func (r *Renderer) startComposite(width, height int) {
	r.screen = &r.composite
	r.device.Ensure(r.screen, gpu.TargetSpec{Width: width, Height: height, Color: gpu.SRGBA8})
	r.screen.Bind()
	gl.ClearColor(0, 0, 0, 1)
	gl.Clear(gl.COLOR_BUFFER_BIT)
}

func (r *Renderer) drawToImage(views []draw.View) {
	m := views[0].Target
	if m.Format != assets.Target {
		panic("render: a view's Target holds pixels of its own: make it with assets.NewTarget")
	}
	target := r.targetOf(m, &r.images.get(m, nil).value)
	area := views[0].Pixels(target.Width, target.Height)
	if area.Empty() {
		return
	}
	picture := r.drawGroup(views, area.Size())
	area.Min.Y, area.Max.Y = area.Max.Y, area.Min.Y // an image's top row comes first
	picture.CopyTo(target, area, gl.COLOR_BUFFER_BIT)
	target.Color.MakeMipmaps()
}

// drawGroup draws a view and those stacked on it, and returns the finished picture.
func (r *Renderer) drawGroup(views []draw.View, size image.Point) *gpu.Target {
	r.plan(views, size)
	defer r.options.Profiler.Begin(submitLabel).End()
	r.uploadVisible()
	base := &r.group[0]
	hdr := r.quality.HDR || len(base.Post) > 0
	t := r.targetsFor(size, hdr)

	gl.Enable(gl.DEPTH_TEST)
	gl.DepthFunc(gl.LEQUAL)
	gl.PointSize(float32(max(2, size.Y/360)))
	r.drawShadows(&base.View)
	for i := range r.group {
		r.drawView(&r.group[i], t, pick(hdr, 0, glsl.Direct), i == 0)
	}
	gl.Disable(gl.DEPTH_TEST)
	if len(r.group) > 1 {
		r.look(&base.camera, &base.View, size.X, size.Y)
	}
	picture := r.finish(&base.View, t, hdr)
	clear(r.group)
	return picture
}

// plan culls for every pass of a group, so that their slots go to the GPU together.
func (r *Renderer) plan(views []draw.View, size image.Point) {
	defer r.options.Profiler.Begin(cullLabel).End()
	r.visible.Reset()
	r.group = r.group[:0]
	for i := range views {
		p := viewPlan{View: views[i].Mended()}
		p.Exposure, p.ToneMap = views[0].Exposure, views[0].ToneMap
		p.camera = cameraOf(&p.View, size.X, size.Y)
		p.frustum = p.camera.query(p.Layers)
		// Sorting costs little beside shading in software; a GPU is better left the few extra pixels.
		p.frustum.NearFirst = r.device.Software || r.table.Len() <= 1<<14
		p.opaque, p.transparent = r.table.Cull(&p.frustum, &r.visible)
		r.group = append(r.group, p)
	}
	r.gatherLights(&r.group[0])
	r.planShadows(&r.group[0])
}

func (r *Renderer) drawView(p *viewPlan, t *viewTargets, features glsl.Features, isBase bool) {
	r.look(&p.camera, &p.View, t.scene.Width, t.scene.Height)
	features |= r.bindLighting(p)
	occlusion := glsl.Features(0)
	if isBase && r.quality.AmbientOcclusion && r.drawOcclusion(p, t) {
		occlusion = glsl.AmbientOcclusion
	}

	r.timer.Switch(passOpaque)
	t.scene.Bind()
	gl.Clear(gl.DEPTH_BUFFER_BIT) // the sky covers whatever the meshes do not
	r.drawMeshes(p.opaque, features|occlusion, false)
	gl.DepthMask(false)
	if isBase {
		r.drawSky(p, features, t.scene.Width, t.scene.Height)
	}

	r.prepareParticles(p)
	if p.transparent.End > p.transparent.First || len(r.particleDraws) > 0 || isBase && len(r.list.Lines) > 0 {
		r.timer.Switch(passTransparent)
		gl.Enable(gl.FRAMEBUFFER_SRGB)
		setBlending(true)
		r.drawTransparent(p, features)
		if isBase {
			r.drawLines(p, features)
		}
		setBlending(false)
	}
	gl.DepthMask(true)
	gl.Disable(gl.FRAMEBUFFER_SRGB)
	if isBase && len(p.Post) > 0 {
		t.scene.CopyTo(r.depthTarget(t), t.scene.Whole(), gl.DEPTH_BUFFER_BIT)
	}
}

// drawTransparent interleaves blended meshes and groups of particles, from far to near.
func (r *Renderer) drawTransparent(p *viewPlan, features glsl.Features) {
	rest := p.transparent
	for i := range r.particleDraws {
		behind := instances.Span{First: rest.First, End: rest.First}
		for behind.End < rest.End && r.visible.Draws[behind.End].Distance > r.particleDraws[i].distance {
			behind.End++
		}
		r.drawMeshes(behind, features, false)
		r.drawParticles(&r.particleDraws[i], features)
		rest.First = behind.End
	}
	r.drawMeshes(rest, features, false)
}

// setBlending turns blending of premultiplied colour on or off.
func setBlending(on bool) {
	enable(gl.BLEND, on)
	gl.BlendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
}
