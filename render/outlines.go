//go:build cgo || takt_web

package render

import (
	"image"
	"math"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/gfx/instances"
	"github.com/takt3d/takt/render/internal/glsl"
	"github.com/takt3d/takt/render/internal/gpu"
)

// outlinePlan is the outlined instances that a view sees.
type outlinePlan struct {
	draws instances.Span
	area  image.Rectangle // that they cover, in pixels from the bottom left
	reach int             // the widest outline, in pixels
}

// outlineHeight is the height of the view for which widths are given; effects.glsl has the same number.
const outlineHeight = 720

func (r *Renderer) planOutlines(p *viewPlan, size image.Point) {
	if !r.table.HasOutlines() {
		return
	}
	q, first := p.frustum, len(r.visible.Slots)
	q.Outlined, q.NearFirst = true, false
	opaque, transparent := r.table.Cull(&q, &r.visible)
	o, effects := &p.outlines, r.table.Effects()
	o.draws = instances.Span{First: opaque.First, End: transparent.End}
	for _, slot := range r.visible.Slots[first:] {
		centre, radius := r.table.Sphere(slot)
		o.area = o.area.Union(p.camera.cover(centre, radius, size))
		o.reach = max(o.reach, int(math.Abs(float64(effects[slot].OutlineWidth))*float64(size.Y)/outlineHeight)+2)
	}
}

// cover returns pixels, from the bottom left, that hold all that shows of a sphere.
func (c *camera) cover(centre geom.Vec3, radius float64, size image.Point) image.Rectangle {
	at := centre.Sub(c.eye)
	near, far := at.Dot(c.forward)-radius, at.Dot(c.forward)+radius
	if c.orthographic {
		near, far = 1, 1
	} else if !(near > c.near) {
		return image.Rectangle{Max: size}
	}
	span := func(middle, half float64, pixels int) (int, int) {
		pixel := func(v float64) int { return int(geom.Clamp((v/half+1)/2, 0, 1) * float64(pixels)) }
		low, high := middle-radius, middle+radius
		return pixel(min(low/near, low/far)), pixel(max(high/near, high/far)) + 1
	}
	left, right := span(at.Dot(c.right), c.halfX, size.X)
	bottom, top := span(at.Dot(c.up), c.halfY, size.Y)
	return image.Rect(left, bottom, right, top)
}

// drawOutlines draws the instances' silhouettes apart, widens them along rows and then columns, and
// blends what was added into the scene. It needs the scene's depth, and is called with blending on.
func (r *Renderer) drawOutlines(o *outlinePlan, t *viewTargets, features glsl.Features) {
	if o.area.Empty() {
		return
	}
	r.timer.Switch(passOutlines)
	d, mask, rows := r.device, &t.outline[0], &t.outline[1]
	d.Ensure(mask, gpu.TargetSpec{Width: t.scene.Width, Height: t.scene.Height, Color: gpu.RGBA16F, Depth: gpu.Depth24})
	d.Ensure(rows, gpu.TargetSpec{Width: t.scene.Width, Height: t.scene.Height, Color: gpu.RGBA16F})
	widen := func(features glsl.Features, from, to *gpu.Target) {
		if program := r.use(glsl.Outline, features); program != nil {
			*r.params = [4][4]float32{{float32(o.reach)}}
			program.SetParams(&r.params[0][0])
			r.filter(program, from, to)
		}
	}
	d.SetBlending(false)
	d.SetDepthWrite(true)
	d.SetScissor(o.area.Inset(-2 * o.reach))
	mask.Bind()
	d.ClearColor(0)
	d.ClearDepth()
	r.drawMeshes(o.draws, glsl.DepthOnly|glsl.Silhouette, false)
	d.SetDepthWrite(false)
	d.SetDepthTest(false)
	widen(glsl.Silhouette, mask, rows)

	d.SetBlending(true)
	d.SetScissor(o.area.Inset(-o.reach))
	mask.Color.Bind(unitBloom)
	widen(features, rows, &t.scene)
	d.ClearScissor()
	d.SetDepthTest(true)
}
