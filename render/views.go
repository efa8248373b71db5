//go:build cgo || takt_web

package render

import (
	"image"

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
	outlines            outlinePlan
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
	picture := r.drawGroup(views, r.scaled(area.Size()))
	if area == image.Rect(0, 0, width, height) && area == picture.Whole() {
		r.screen = picture // which saves a copy
		return
	}
	if r.screen == nil {
		r.startComposite(width, height)
	}
	area.Min.Y, area.Max.Y = height-area.Max.Y, height-area.Min.Y
	picture.CopyColor(r.screen, area)
}

// startComposite makes the screen a black picture, for when no view covers it.
func (r *Renderer) startComposite(width, height int) {
	r.screen = &r.composite
	r.device.Ensure(r.screen, gpu.TargetSpec{Width: width, Height: height, Color: gpu.SRGBA8})
	r.screen.Bind()
	r.device.ClearColor(1)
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
	picture.CopyColor(target, area)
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

	r.device.SetDepthTest(true)
	r.device.SetPointSize(max(2, size.Y/360))
	r.drawShadows(&base.View)
	for i := range r.group {
		r.drawView(&r.group[i], t, pick(hdr, 0, glsl.Direct), i == 0)
	}
	r.device.SetDepthTest(false)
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
		r.planOutlines(&p, size)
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
	r.device.ClearDepth() // the sky covers whatever the meshes do not
	r.drawOpaque(p, t, features|occlusion)
	r.device.SetDepthWrite(false)
	if isBase {
		r.drawSky(p, features, t.scene.Width, t.scene.Height)
	}

	r.prepareParticles(p)
	// Nothing from here on writes depth, so one copy serves all that read it.
	if isBase && len(p.Post) > 0 || r.hasPasses(p) || r.softParticles || !p.outlines.area.Empty() {
		r.captureDepth(p, t)
	}
	r.device.SetEncodeSRGB(true)
	r.device.SetBlending(true)
	r.drawPasses(p, features, false)
	if p.transparent.End > p.transparent.First || len(r.particleDraws) > 0 || isBase && len(r.list.Lines) > 0 {
		r.timer.Switch(passTransparent)
		r.drawTransparent(p, features)
		if isBase {
			r.drawLines(p, features)
		}
	}
	r.drawPasses(p, features, true)
	r.drawOutlines(&p.outlines, t, features)
	r.device.SetBlending(false)
	r.device.SetDepthWrite(true)
	r.device.SetEncodeSRGB(false)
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
