//go:build cgo

package render

import (
	"cmp"
	"image"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/render/internal/glsl"
	"github.com/takt3d/takt/render/internal/gpu"
)

// effects is the geometry that is sent anew in each frame: particles, lines and the overlay.
type effects struct {
	particleArray, lineArray, overlayArray gpu.VertexArray
	particleBuffer, lineBuffer             gpu.Buffer
	overlayVertices, overlayIndices        gpu.Buffer

	particles     []particleVertex
	particleDraws []particleDraw
	lines         []lineVertex
}

type particleVertex struct {
	place                     mgl32.Vec4
	color                     assets.Color
	rotation, coverage, depth float32
}

type particleDraw struct {
	group, first, count int
	distance            float32
}

type lineVertex struct {
	place mgl32.Vec4
	color assets.Color
}

func (r *Renderer) initEffects() {
	d := r.device
	r.particleBuffer, r.lineBuffer, r.overlayVertices = d.NewBuffer(), d.NewBuffer(), d.NewBuffer()
	newArray := func(attributes int, instances uint32) gpu.VertexArray {
		array := d.NewVertexArray()
		for i := range attributes {
			array.Enable(i, instances)
		}
		return array
	}
	r.particleArray = newArray(3, 1)

	const lineStride, overlayStride = int(unsafe.Sizeof(lineVertex{})), int(unsafe.Sizeof(draw.Vertex{}))
	r.lineArray = newArray(2, 0)
	r.lineArray.Point(0, &r.lineBuffer, gpu.Float, 4, lineStride, 0)
	r.lineArray.Point(1, &r.lineBuffer, gpu.Float, 4, lineStride, 16)

	r.overlayArray = newArray(2, 0)
	r.overlayArray.Point(0, &r.overlayVertices, gpu.Float, 4, overlayStride, 0)
	r.overlayArray.Point(1, &r.overlayVertices, gpu.Unorm8, 4, overlayStride, 16)
	r.overlayIndices = r.overlayArray.NewIndices()
}

func (r *Renderer) closeEffects() {
	for _, o := range []interface{ Delete() }{
		&r.particleArray, &r.lineArray, &r.overlayArray, &r.particleBuffer, &r.lineBuffer, &r.overlayVertices, &r.overlayIndices,
	} {
		o.Delete()
	}
}

// prepareParticles sorts what a view sees of each group, and then the groups, from far to near.
func (r *Renderer) prepareParticles(p *viewPlan) {
	r.particles, r.particleDraws = r.particles[:0], r.particleDraws[:0]
	forward := p.camera.forward.Mgl()
	for i, group := range r.list.ParticleGroups {
		if group.Layers.OrDefault()&p.Layers == 0 {
			continue
		}
		first := len(r.particles)
		var sum mgl32.Vec3
		for _, q := range r.list.Particles[group.First:][:group.Count] {
			at := q.Position.Sub(p.camera.eye).Mgl()
			if depth := at.Dot(forward); depth > 0 {
				r.particles = append(r.particles, particleVertex{at.Vec4(q.Size), q.Color, q.Rotation, pick[float32](group.Additive, 0, 1), depth})
				sum = sum.Add(at)
			}
		}
		seen := r.particles[first:]
		if !group.Additive {
			slices.SortFunc(seen, func(a, b particleVertex) int { return cmp.Compare(b.depth, a.depth) })
		}
		if len(seen) > 0 {
			r.particleDraws = append(r.particleDraws, particleDraw{i, first, len(seen), sum.Len() / float32(len(seen))})
		}
	}
	if len(r.particles) > 0 {
		slices.SortStableFunc(r.particleDraws, func(a, b particleDraw) int { return cmp.Compare(b.distance, a.distance) })
		r.particleBuffer.Stream(gpu.Bytes(r.particles))
	}
}

func (r *Renderer) drawParticles(d *particleDraw, features glsl.Features) {
	features &^= glsl.BaseMap
	if m := r.list.ParticleGroups[d.group].Image; m != nil {
		features |= glsl.BaseMap
		r.bindImage(unitSource, m, nil, true, clampedSampler)
	}
	if r.use(glsl.Particles, features) == nil {
		return
	}
	const stride = int(unsafe.Sizeof(particleVertex{}))
	r.particleArray.Bind()
	for i, width := range [3]int{4, 4, 2} {
		r.particleArray.Point(i, &r.particleBuffer, gpu.Float, width, stride, d.first*stride+16*i)
	}
	r.device.Draw(gpu.TriangleStrip, 0, 4, d.count)
	r.stats.DrawCalls++
	r.stats.Triangles += 2 * d.count
}

func (r *Renderer) drawLines(p *viewPlan, features glsl.Features) {
	if len(r.list.Lines) == 0 || r.use(glsl.Lines, features) == nil {
		return
	}
	r.lines = r.lines[:0]
	for i := range r.list.Lines {
		l := &r.list.Lines[i]
		onTop, color := pick[float32](l.OnTop, 1, 0), l.Color.Or(assets.White)
		r.lines = append(r.lines,
			lineVertex{l.From.Sub(p.camera.eye).Mgl().Vec4(onTop), color}, lineVertex{l.To.Sub(p.camera.eye).Mgl().Vec4(onTop), color})
	}
	r.lineBuffer.Stream(gpu.Bytes(r.lines))
	r.lineArray.Bind()
	r.device.Draw(gpu.Lines, 0, len(r.lines), 1)
	r.stats.DrawCalls++
}

func (r *Renderer) drawOverlay() {
	o := &r.list.Overlay
	if len(o.Indices) == 0 {
		return
	}
	program := r.use(glsl.Overlay, 0)
	if program == nil {
		return
	}
	r.timer.Switch(passOverlay)
	r.overlayVertices.Stream(gpu.Bytes(o.Vertices))
	r.overlayIndices.Stream(gpu.Bytes(o.Indices))
	r.screen.Bind()
	r.overlayArray.Bind()
	r.device.SetBlending(true)
	for _, b := range o.Batches {
		clip := pick(b.Clip == image.Rectangle{}, r.screen.Whole(), b.Clip.Intersect(r.screen.Whole()))
		if clip.Empty() || b.Count == 0 {
			continue
		}
		s, linear := clampedSampler, false
		if m := b.Image; m != nil {
			// A glyph atlas is drawn at its own size, and changes too often for mipmaps.
			s.NearestMag, s.NearestMin, s.NoMipmaps = b.Nearest, b.Nearest, b.Nearest || m.Format == assets.Alpha8
			linear = m.Format == assets.Target || m.Format == assets.RGBFloat
		}
		r.bindImage(unitSource, b.Image, nil, false, s)
		r.samplerFor(s, 1).Bind(unitSource)
		*r.params = [4][4]float32{{2 / float32(r.screen.Width), -2 / float32(r.screen.Height), pick[float32](linear, 1, 0)}}
		program.SetParams(&r.params[0][0])
		r.device.SetScissor(image.Rect(clip.Min.X, r.screen.Height-clip.Max.Y, clip.Max.X, r.screen.Height-clip.Min.Y))
		r.device.DrawIndexed(gpu.Triangles, b.First, b.Count, 1)
		r.device.ClearScissor()
		r.stats.DrawCalls++
		r.stats.Triangles += b.Count / 3
	}
	r.device.SetBlending(false)
}
