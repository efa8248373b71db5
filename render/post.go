//go:build cgo || takt_web

package render

import (
	"image"

	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/render/internal/glsl"
	"github.com/takt3d/takt/render/internal/gpu"
)

const bloomLevels = 6

// viewTargets are the pictures that one view is drawn through. Each is made when first needed.
type viewTargets struct {
	quality      draw.Quality
	scene, depth gpu.Target
	stackedDepth gpu.Target // apart, since post passes read the first view's
	// Passes alternate between the two of a pair.
	light, display, occlusion, outline [2]gpu.Target
	bloom                              [bloomLevels]gpu.Target
}

func (t *viewTargets) free() {
	t.scene.Delete()
	t.depth.Delete()
	t.stackedDepth.Delete()
	for _, targets := range [][]gpu.Target{t.light[:], t.display[:], t.occlusion[:], t.outline[:], t.bloom[:]} {
		for i := range targets {
			targets[i].Delete()
		}
	}
}

func (r *Renderer) targetsFor(size image.Point, hdr bool) *viewTargets {
	if r.viewsUsed == len(r.targets) {
		r.targets = append(r.targets, new(viewTargets))
	}
	t := r.targets[r.viewsUsed]
	r.viewsUsed++
	if t.quality != r.quality {
		t.free()
		t.quality = r.quality
	}
	r.device.Ensure(&t.scene, gpu.TargetSpec{
		Width: size.X, Height: size.Y, Samples: r.quality.Samples, Color: pick(hdr, gpu.RGBA16F, gpu.SRGBA8), Depth: gpu.Depth24,
	})
	return t
}

func (r *Renderer) trimTargets(keep int) {
	for _, t := range r.targets[keep:] {
		t.free()
	}
	r.targets = r.targets[:keep]
}

func (r *Renderer) depthTarget(t *viewTargets) *gpu.Target {
	r.device.Ensure(&t.depth, gpu.TargetSpec{Width: t.scene.Width, Height: t.scene.Height, Depth: gpu.Depth24})
	return &t.depth
}

// captureDepth lets programs read the scene's depth as it is now.
func (r *Renderer) captureDepth(p *viewPlan, t *viewTargets) {
	to := pick(p == &r.group[0], &t.depth, &t.stackedDepth)
	r.device.Ensure(to, gpu.TargetSpec{Width: t.scene.Width, Height: t.scene.Height, Depth: gpu.Depth24})
	t.scene.CopyDepth(to)
	to.Depth.Bind(unitDepth)
}

// next returns whichever of a pair is not from, at from's size.
func (r *Renderer) next(pair *[2]gpu.Target, from *gpu.Target, format gpu.Format) *gpu.Target {
	to := pick(from == &pair[0], &pair[1], &pair[0])
	r.device.Ensure(to, gpu.TargetSpec{Width: from.Width, Height: from.Height, Color: format})
	return to
}

// fullScreen covers the viewport with program, which must be in use or nil.
func (r *Renderer) fullScreen(program *gpu.Program) {
	if program != nil {
		r.noVertex.Bind()
		r.device.Draw(gpu.Triangles, 0, 3, 1)
		r.stats.DrawCalls++
	}
}

// filter draws from through a program into to, and returns to.
func (r *Renderer) filter(program *gpu.Program, from, to *gpu.Target) *gpu.Target {
	to.Bind()
	from.Color.Bind(unitSource)
	gpu.Sampler{}.Bind(unitSource)
	r.fullScreen(program)
	return to
}

// finish takes the scene through post-processing, and returns the picture for display.
func (r *Renderer) finish(v *draw.View, t *viewTargets, hdr bool) *gpu.Target {
	r.timer.Switch(passPost)
	picture := &t.scene
	if r.quality.Samples > 1 {
		picture = r.next(pick(hdr, &t.light, &t.display), picture, t.scene.Color.Format)
		t.scene.CopyColor(picture, picture.Whole())
	}
	if hdr {
		picture = r.customPasses(v, t, picture, false)
		r.white.Bind(unitBloom)
		if r.bloomShare(v) > 0 {
			r.drawBloom(t, picture)
		}
		picture = r.filter(r.use(glsl.ToneMap, 0), picture, r.next(&t.display, picture, gpu.SRGBA8))
	}
	if r.quality.FXAA {
		picture = r.filter(r.use(glsl.FXAA, 0), picture, r.next(&t.display, picture, gpu.SRGBA8))
	}
	return r.customPasses(v, t, picture, true)
}

func (r *Renderer) customPasses(v *draw.View, t *viewTargets, picture *gpu.Target, afterToneMapping bool) *gpu.Target {
	for i := range v.Post {
		pass := &v.Post[i]
		if pass.AfterToneMapping != afterToneMapping || pass.Shader == nil {
			continue
		}
		program := r.useCustom(pass.Shader, &r.customShaders.get(pass.Shader, nil).value, glsl.Post, pick(afterToneMapping, glsl.Direct, 0))
		if program == nil {
			continue
		}
		for k, p := range pass.Params {
			r.params[k] = p
		}
		program.SetParams(&r.params[0][0])
		for k, input := range pass.Inputs {
			r.bindImage(uint32(unitInput0+k), input.Image, nil, false, input.Sampler)
		}
		t.depth.Depth.Bind(unitDepth)
		to := r.next(pick(afterToneMapping, &t.display, &t.light), picture, picture.Color.Format)
		picture = r.filter(program, picture, to)
	}
	return picture
}

func (r *Renderer) bloomShare(v *draw.View) float64 {
	return pick(r.quality.Bloom && v.Bloom > 0, min(v.Bloom, 1), 0)
}

// drawBloom blurs the scene down a chain of ever smaller pictures and back up.
func (r *Renderer) drawBloom(t *viewTargets, scene *gpu.Target) {
	r.timer.Switch(passBloom)
	from := scene
	for i := range t.bloom {
		r.device.Ensure(&t.bloom[i], gpu.TargetSpec{Width: (from.Width + 1) / 2, Height: (from.Height + 1) / 2, Color: gpu.RGBA16F})
		from = r.filter(r.use(glsl.BloomDown, 0), from, &t.bloom[i])
	}
	r.device.SetBlending(true)
	for i := bloomLevels - 2; i >= 0; i-- {
		from = r.filter(r.use(glsl.BloomUp, 0), from, &t.bloom[i])
	}
	r.device.SetBlending(false)
	from.Color.Bind(unitBloom)
	r.timer.Switch(passPost)
}

// drawOcclusion draws depth alone, and from it ambient occlusion at half size.
func (r *Renderer) drawOcclusion(p *viewPlan, t *viewTargets) bool {
	if p.opaque.First == p.opaque.End {
		return false
	}
	r.timer.Switch(passOcclusion)
	depth := r.depthTarget(t)
	depth.Bind()
	r.device.ClearDepth()
	r.drawMeshes(p.opaque, glsl.DepthOnly, false)

	raw := &t.occlusion[0]
	r.device.Ensure(raw, gpu.TargetSpec{Width: (depth.Width + 1) / 2, Height: (depth.Height + 1) / 2, Color: gpu.RG16F})
	raw.Bind()
	depth.Depth.Bind(unitDepth)
	r.fullScreen(r.use(glsl.Occlusion, 0))
	r.filter(r.use(glsl.OcclusionBlur, 0), raw, r.next(&t.occlusion, raw, gpu.RG16F)).Color.Bind(unitScreenOcclusion)
	return true
}
