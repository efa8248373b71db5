//go:build cgo || takt_web

package render

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/render/internal/glsl"
	"github.com/takt3d/takt/render/internal/gpu"
)

// particles are the particles, sprites and ribbons of the view being drawn.
type particles struct {
	particleArray, ribbonArray gpu.VertexArray
	particleBuffer             gpu.Buffer

	particleVertices []particleVertex
	particleDraws    []particleDraw
	softParticles    bool // some read the scene's depth
}

// particleVertex is a whole particle, or one edge of a ribbon at one of its points.
type particleVertex struct {
	place   mgl32.Vec4 // from the eye, and the size
	color   assets.Color
	stretch mgl32.Vec3 // of a ribbon: its texture coordinates
	frame   float32
	// depth is only for sorting.
	rotation, depth float32
}

type particleDraw struct {
	draw.SpriteStyle
	ribbon       bool
	first, count int
	distance     float32
}

func (r *Renderer) initParticles() {
	r.particleBuffer, r.particleArray, r.ribbonArray = r.device.NewBuffer(), r.newArray(4, 1), r.newArray(4, 0)
}

func (r *Renderer) closeParticles() {
	r.particleArray.Delete()
	r.ribbonArray.Delete()
	r.particleBuffer.Delete()
}

// prepareParticles sorts what a view sees of each group, and then the groups, from far to near.
func (r *Renderer) prepareParticles(p *viewPlan) {
	r.particleVertices, r.particleDraws, r.softParticles = r.particleVertices[:0], r.particleDraws[:0], false
	for _, g := range r.list.ParticleGroups {
		if first := len(r.particleVertices); p.shows(g.Layers) {
			for i := range g.Count {
				r.addParticle(&p.camera, &r.list.Particles[g.First+i], geom.Vec3{}, 0)
			}
			r.endParticles(draw.SpriteStyle{ParticleStyle: g.ParticleStyle}, first, false)
		}
	}
	for _, g := range r.list.SpriteGroups {
		if first := len(r.particleVertices); p.shows(g.Layers) {
			for i := range g.Count {
				s := &r.list.Sprites[g.First+i]
				r.addParticle(&p.camera, &s.Particle, s.Stretch, s.Frame)
			}
			r.endParticles(g.SpriteStyle, first, false)
		}
	}
	for _, g := range r.list.Ribbons {
		if first := len(r.particleVertices); p.shows(g.Layers) && g.Count > 1 {
			r.addRibbon(&p.camera, r.list.RibbonPoints[g.First:][:g.Count])
			r.endParticles(g.SpriteStyle, first, true)
		}
	}
	if len(r.particleDraws) > 0 {
		slices.SortStableFunc(r.particleDraws, func(a, b particleDraw) int { return cmp.Compare(b.distance, a.distance) })
		r.particleBuffer.Stream(gpu.Bytes(r.particleVertices))
	}
}

func (r *Renderer) addParticle(c *camera, q *draw.Particle, stretch geom.Vec3, frame int) {
	at := q.Position.Sub(c.eye).Mgl()
	if depth := at.Dot(c.forward.Mgl()); depth > 0 {
		r.particleVertices = append(r.particleVertices, particleVertex{at.Vec4(q.Size), q.Color, stretch.Mgl(), float32(frame), q.Rotation, depth})
	}
}

func (r *Renderer) addRibbon(c *camera, points []draw.RibbonPoint) {
	var before geom.Vec3
	for i := range points {
		q := &points[i]
		at, across := q.Position.Sub(c.eye), q.Across
		if across == (geom.Vec3{}) {
			along := points[min(i+1, len(points)-1)].Position.Sub(points[max(i-1, 0)].Position)
			across = along.Cross(pick(c.orthographic, c.forward, at))
			if across.Dot(before) < 0 { // or it would twist where the path turns back
				across = across.Neg()
			}
			across = cmp.Or(across, before)
			before = across
		}
		half := across.Normalize().Scale(float64(q.Width) / 2)
		r.particleVertices = append(r.particleVertices,
			particleVertex{place: at.Add(half).Mgl().Vec4(0), color: q.Color, stretch: mgl32.Vec3{q.U, 0}},
			particleVertex{place: at.Sub(half).Mgl().Vec4(0), color: q.Color, stretch: mgl32.Vec3{q.U, 1}})
	}
}

// endParticles makes a draw of the vertices from first on.
func (r *Renderer) endParticles(style draw.SpriteStyle, first int, ribbon bool) {
	seen := r.particleVertices[first:]
	if len(seen) == 0 {
		return
	}
	var sum mgl32.Vec3
	for i := range seen {
		sum = sum.Add(seen[i].place.Vec3())
	}
	if !style.Additive && !ribbon {
		slices.SortFunc(seen, func(a, b particleVertex) int { return cmp.Compare(b.depth, a.depth) })
	}
	r.softParticles = r.softParticles || style.Soft > 0
	r.particleDraws = append(r.particleDraws, particleDraw{style, ribbon, first, len(seen), sum.Len() / float32(len(seen))})
}

func (r *Renderer) drawParticles(d *particleDraw, features glsl.Features) {
	features = features&^glsl.BaseMap | pick(d.Soft > 0, glsl.SoftEdges, 0) | pick(d.ribbon, glsl.Ribbon, 0)
	if d.Image != nil {
		features |= glsl.BaseMap
		r.bindImage(unitSource, d.Image, nil, true, clampedSampler)
	}
	program := r.use(glsl.Particles, features)
	if program == nil {
		return
	}
	*r.params = [4][4]float32{{float32(max(d.Columns, 1)), float32(max(d.Rows, 1)), pick[float32](d.Additive, 0, 1), d.Soft}}
	program.SetParams(&r.params[0][0])
	const stride = int(unsafe.Sizeof(particleVertex{}))
	array := pick(d.ribbon, &r.ribbonArray, &r.particleArray)
	array.Bind()
	for i, width := range [4]int{4, 4, 4, 1} {
		array.Point(i, &r.particleBuffer, gpu.Float, width, stride, d.first*stride+16*i)
	}
	r.device.Draw(gpu.TriangleStrip, 0, pick(d.ribbon, d.count, 4), pick(d.ribbon, 1, d.count))
	r.stats.DrawCalls++
	r.stats.Triangles += pick(d.ribbon, d.count-2, 2*d.count)
}
