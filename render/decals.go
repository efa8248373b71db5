//go:build cgo || takt_web

package render

import (
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/internal/gfx/instances"
	"github.com/takt3d/takt/render/internal/glsl"
	"github.com/takt3d/takt/render/internal/gpu"
)

// decals are those of the view being drawn. Each draws its box, and finds in the scene's depth what lies inside.
type decals struct {
	decalArray    gpu.VertexArray
	decalBuffer   gpu.Buffer
	decalVertices []decalVertex
	decalImages   []*assets.Image // one for each vertex
}

type decalVertex struct {
	rows  [3]mgl32.Vec4 // of the box's matrix, from the eye
	color assets.Color
	glow  mgl32.Vec4 // and the roughness
}

const decalAttributes = 5

func (r *Renderer) initDecals() {
	r.decalBuffer, r.decalArray = r.device.NewBuffer(), r.newArray(decalAttributes, 1)
}

func (r *Renderer) closeDecals() {
	r.decalBuffer.Delete()
	r.decalArray.Delete()
}

// drawOpaque draws the opaque meshes, and the decals before those that are skinned, which would slide through them.
func (r *Renderer) drawOpaque(p *viewPlan, t *viewTargets, features glsl.Features) {
	r.cullDecals(p)
	if len(r.decalVertices) == 0 {
		r.drawMeshes(p.opaque, features, false)
		return
	}
	skinned := func(d instances.Draw) int { return min(len(d.Mesh.Joints), 1) }
	slices.SortStableFunc(r.visible.Draws[p.opaque.First:p.opaque.End], func(a, b instances.Draw) int { return skinned(a) - skinned(b) })
	split := p.opaque.End
	for split > p.opaque.First && skinned(r.visible.Draws[split-1]) == 1 {
		split--
	}
	r.drawMeshes(instances.Span{First: p.opaque.First, End: split}, features, false)
	r.timer.Switch(passDecals)
	r.captureDepth(p, t)
	r.drawDecals(features)
	r.timer.Switch(passOpaque)
	r.drawMeshes(instances.Span{First: split, End: p.opaque.End}, features, false)
}

func (r *Renderer) cullDecals(p *viewPlan) {
	r.decalVertices, r.decalImages = r.decalVertices[:0], r.decalImages[:0]
	for i := range r.list.Decals {
		d := &r.list.Decals[i]
		b := d.Box
		volume := b.X.Dot(b.Y.Cross(b.Z))
		if volume == 0 || !(d.Color.A > 0) || !p.shows(d.Layers) || !p.seesSphere(b.Position, (b.X.Len()+b.Y.Len()+b.Z.Len())/2) {
			continue
		}
		x, y, z, at := b.X.Mgl(), b.Y.Mgl(), b.Z.Mgl(), b.Position.Sub(p.camera.eye).Mgl()
		v := decalVertex{color: d.Color, glow: rgb(d.Glow).Vec4(d.Roughness)}
		for k := range v.rows {
			v.rows[k] = mgl32.Vec4{x[k], y[k], z[k], at[k]}
		}
		r.decalVertices, r.decalImages = append(r.decalVertices, v), append(r.decalImages, d.Image)
	}
}

func (r *Renderer) drawDecals(features glsl.Features) {
	r.decalBuffer.Stream(gpu.Bytes(r.decalVertices))
	r.decalArray.Bind()
	r.device.SetEncodeSRGB(true)
	r.device.SetBlending(true)
	// The far faces, with no depth test, cover the box even when the camera is inside it.
	r.device.SetDepthTest(false)
	r.device.SetMirrored(false)
	r.device.SetCulling(gpu.CullFront)
	for first, end := 0, 0; first < len(r.decalImages); first = end {
		picture := r.decalImages[first]
		for end < len(r.decalImages) && r.decalImages[end] == picture {
			end++
		}
		if r.use(glsl.Decal, features|pick(picture != nil, glsl.BaseMap, 0)) == nil {
			continue
		}
		r.bindImage(unitSource, picture, nil, true, clampedSampler)
		const stride = int(unsafe.Sizeof(decalVertex{}))
		for i := range decalAttributes {
			r.decalArray.Point(i, &r.decalBuffer, gpu.Float, 4, stride, first*stride+16*i)
		}
		r.device.Draw(gpu.Triangles, 0, 36, end-first)
		r.stats.DrawCalls++
		r.stats.Triangles += 12 * (end - first)
	}
	clear(r.decalImages)
	r.device.SetCulling(gpu.CullNone)
	r.device.SetDepthTest(true)
	r.device.SetBlending(false)
}
