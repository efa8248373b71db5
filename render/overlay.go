//go:build cgo || takt_web

package render

import (
	"image"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/render/internal/glsl"
	"github.com/takt3d/takt/render/internal/gpu"
)

// effects is the geometry that is sent anew in each frame: lines and the overlay.
type effects struct {
	lineArray, overlayArray         gpu.VertexArray
	lineBuffer                      gpu.Buffer
	overlayVertices, overlayIndices gpu.Buffer

	lines []lineVertex
}

type lineVertex struct {
	place mgl32.Vec4
	color assets.Color
}

// newArray returns a bound vertex array whose attributes advance once in so many instances, or with 0 at each vertex.
func (r *Renderer) newArray(attributes int, instances uint32) gpu.VertexArray {
	array := r.device.NewVertexArray()
	for i := range attributes {
		array.Enable(i, instances)
	}
	return array
}

func (r *Renderer) initEffects() {
	r.lineBuffer, r.overlayVertices = r.device.NewBuffer(), r.device.NewBuffer()
	const lineStride, overlayStride = int(unsafe.Sizeof(lineVertex{})), int(unsafe.Sizeof(draw.Vertex{}))
	r.lineArray = r.newArray(2, 0)
	r.lineArray.Point(0, &r.lineBuffer, gpu.Float, 4, lineStride, 0)
	r.lineArray.Point(1, &r.lineBuffer, gpu.Float, 4, lineStride, 16)

	r.overlayArray = r.newArray(2, 0)
	r.overlayArray.Point(0, &r.overlayVertices, gpu.Float, 4, overlayStride, 0)
	r.overlayArray.Point(1, &r.overlayVertices, gpu.Unorm8, 4, overlayStride, 16)
	r.overlayIndices = r.overlayArray.NewIndices()
}

func (r *Renderer) closeEffects() {
	for _, o := range []interface{ Delete() }{
		&r.lineArray, &r.overlayArray, &r.lineBuffer, &r.overlayVertices, &r.overlayIndices,
	} {
		o.Delete()
	}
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

// encodeScreen makes the screen a target of plain bytes. The overlay blends those, and the window
// is given them; on an sRGB target, drivers differ in what they convert for either.
func (r *Renderer) encodeScreen() {
	if r.device.RawSRGB {
		return
	}
	r.timer.Switch(passPost)
	r.device.Ensure(&r.encoded, gpu.TargetSpec{Width: r.screen.Width, Height: r.screen.Height, Color: gpu.RGBA8})
	r.screen = r.filter(r.use(glsl.Encode, 0), r.screen, &r.encoded)
}

func (r *Renderer) drawOverlay(o *draw.Overlay) {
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
