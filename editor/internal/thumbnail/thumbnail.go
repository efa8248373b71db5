// Package thumbnail draws small pictures of meshes. It does so without the renderer, so that they look the same
// whatever the light of the level that is open.
package thumbnail

import (
	"math"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
)

// Piece is a mesh in its place.
type Piece struct {
	assets.Part
	At assets.Affine
}

// samples is how many pixels along a side are drawn for each that is kept, which smooths the edges.
const samples = 2

var (
	eye   = geom.Euler(35*geom.Degree, -25*geom.Degree, 0)
	light = geom.V(-0.35, 0.7, 0.62) // in the eye's space, towards the light
)

type canvas struct {
	side   int
	colors []assets.Color
	depths []float64
}

// Draw returns a picture of some pieces, so many pixels square, on a clear background; or nil if they have no triangles.
func Draw(pieces []Piece, side int) *assets.Image {
	box := geom.EmptyAABB()
	for _, p := range pieces {
		for i := range p.Mesh.Positions {
			box = box.Include(eye.Unrotate(p.At.Point(p.Mesh.Vertex(uint32(i)))))
		}
	}
	extent := max(box.Size().X, box.Size().Y)
	if box.IsEmpty() || !(extent > 0) || !box.Size().IsFinite() {
		return nil
	}
	c := canvas{side: side * samples}
	c.colors, c.depths = make([]assets.Color, c.side*c.side), make([]float64, c.side*c.side)
	scale, middle := 0.94*float64(c.side)/extent, float64(c.side)/2
	for _, p := range pieces {
		for i := 0; p.Mesh.Topology == assets.Triangles && i+2 < p.Mesh.IndexCount(); i += 3 {
			var corners [3]geom.Vec3
			indices := [3]uint32{p.Mesh.Index(i), p.Mesh.Index(i + 1), p.Mesh.Index(i + 2)}
			for k, index := range indices {
				v := eye.Unrotate(p.At.Point(p.Mesh.Vertex(index))).Sub(box.Center()).Scale(scale)
				corners[k] = geom.V(middle+v.X, middle-v.Y, v.Z)
			}
			c.triangle(corners, indices, p.Part)
		}
	}
	return c.reduce(side)
}

func (c *canvas) triangle(v [3]geom.Vec3, indices [3]uint32, part assets.Part) {
	normal := v[1].Sub(v[0]).Cross(v[2].Sub(v[0]))
	area := normal.Z
	if area == 0 {
		return
	}
	normal = normal.Normalize().Scale(math.Copysign(1, area))
	shade := float32(0.3 + 0.95*max(geom.V(normal.X, -normal.Y, normal.Z).Dot(light), 0))
	low, high := v[0].Min(v[1]).Min(v[2]), v[0].Max(v[1]).Max(v[2])
	for y := max(int(low.Y), 0); y <= min(int(high.Y), c.side-1); y++ {
		for x := max(int(low.X), 0); x <= min(int(high.X), c.side-1); x++ {
			var weights [3]float64
			for k := range weights {
				a, b := v[(k+1)%3], v[(k+2)%3]
				weights[k] = ((b.X-a.X)*(float64(y)+0.5-a.Y) - (b.Y-a.Y)*(float64(x)+0.5-a.X)) / area
			}
			at, depth := y*c.side+x, weights[0]*v[0].Z+weights[1]*v[1].Z+weights[2]*v[2].Z
			if min(weights[0], weights[1], weights[2]) >= 0 && (c.colors[at].A == 0 || depth > c.depths[at]) {
				c.colors[at], c.depths[at] = colorAt(part, indices, weights).Scale(shade).WithAlpha(1), depth
			}
		}
	}
}

func colorAt(part assets.Part, indices [3]uint32, weights [3]float64) assets.Color {
	color, mesh := assets.White, part.Mesh
	if len(mesh.Colors) > 0 {
		color = mesh.Colors[indices[0]]
	}
	if part.Material == nil {
		return color
	}
	color = times(color, part.Material.BaseColor)
	image := part.Material.BaseColorTexture.Image
	if image == nil || image.Format != assets.RGBA8 || len(image.Pix) == 0 || len(mesh.UV0) == 0 {
		return color
	}
	var u, v float64
	for k, index := range indices {
		u, v = u+weights[k]*float64(mesh.UV0[index][0]), v+weights[k]*float64(mesh.UV0[index][1])
	}
	texel := func(t float64, size int) int { return min(max(geom.ToInt((t-math.Floor(t))*float64(size)), 0), size-1) }
	at := 4 * (texel(v, image.Height)*image.Width + texel(u, image.Width))
	return times(color, assets.FromSRGB([4]uint8(image.Pix[at:])))
}

func times(a, b assets.Color) assets.Color { return assets.RGB(a.R*b.R, a.G*b.G, a.B*b.B) }

func (c *canvas) reduce(side int) *assets.Image {
	picture := assets.NewImage(side, side, assets.RGBA8)
	for i := range side * side {
		var sum assets.Color
		for k := range samples * samples {
			s := c.colors[(i/side*samples+k/samples)*c.side+i%side*samples+k%samples]
			sum = assets.Color{R: sum.R + s.R, G: sum.G + s.G, B: sum.B + s.B, A: sum.A + s.A}
		}
		if sum.A > 0 {
			pixel := sum.Scale(1 / sum.A).WithAlpha(sum.A / (samples * samples)).SRGB()
			copy(picture.Pix[4*i:], pixel[:])
		}
	}
	return picture
}
