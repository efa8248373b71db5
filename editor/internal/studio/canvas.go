package studio

import (
	"math"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/render/draw"
)

// A canvas draws smooth lines and shapes over the viewport, in logical pixels.
type canvas struct {
	overlay              *draw.Overlay
	view                 draw.View
	width, height, scale float64
}

func (e *Editor) canvas(overlay *draw.Overlay) *canvas {
	return &canvas{overlay, e.view(), e.screen.Width, e.screen.Height, e.pixelScale()}
}

func (c *canvas) project(p geom.Vec3) (at geom.Vec2, ok bool) {
	at.X, at.Y, ok = c.view.Project(p, c.width, c.height)
	return at, ok
}

// metresPerPixel returns how large a pixel is at a point.
func (c *canvas) metresPerPixel(p geom.Vec3) float64 {
	span := c.view.Lens.Height
	if span == 0 {
		span = 2 * math.Tan(fov/2) * max(-c.view.Rotation.Unrotate(p.Sub(c.view.Position)).Z, c.view.Lens.Near)
	}
	return span / max(c.view.Viewport.Height*c.height, 1)
}

// toEye returns the direction from a point to the viewer.
func (c *canvas) toEye(p geom.Vec3) geom.Vec3 {
	if c.view.Lens.Height > 0 {
		return c.view.Rotation.Rotate(geom.V(0, 0, 1))
	}
	return c.view.Position.Sub(p).Normalize()
}

func (c *canvas) vertex(p geom.Vec2, color assets.Color) draw.Vertex {
	return draw.Vertex{X: float32(p.X * c.scale), Y: float32(p.Y * c.scale), Color: color.SRGB()}
}

var lineIndices = []uint32{0, 1, 4, 1, 5, 4, 1, 2, 5, 2, 6, 5, 2, 3, 6, 3, 7, 6}

// line draws a band that fades out over a pixel at each side.
func (c *canvas) line(from, to geom.Vec2, color assets.Color, width float64) {
	along := to.Sub(from)
	if !(along.Len() > 0) {
		return
	}
	across, inner := geom.Vec2{X: -along.Y, Y: along.X}.Scale(1/along.Len()), max(width/2-0.5/c.scale, 0)
	var vertices [8]draw.Vertex
	for i, offset := range [4]float64{-inner - 1/c.scale, -inner, inner, inner + 1/c.scale} {
		shade := pick(i == 0 || i == 3, color.WithAlpha(0), color)
		vertices[i], vertices[4+i] = c.vertex(from.Add(across.Scale(offset)), shade), c.vertex(to.Add(across.Scale(offset)), shade)
	}
	c.overlay.Triangles(draw.Brush{}, vertices[:], lineIndices)
}

// segment draws a line of the world, cut where it passes behind the eye.
func (c *canvas) segment(from, to geom.Vec3, color assets.Color, width float64) {
	depth := func(p geom.Vec3) float64 {
		return -c.view.Rotation.Unrotate(p.Sub(c.view.Position)).Z - 2*c.view.Lens.Near
	}
	switch a, b := depth(from), depth(to); {
	case a <= 0 && b <= 0:
		return
	case a < 0:
		from = from.Lerp(to, a/(a-b))
	case b < 0:
		to = to.Lerp(from, b/(b-a))
	}
	a, _ := c.project(from)
	b, _ := c.project(to)
	c.line(a, b, color, width)
}

func (c *canvas) outline(color assets.Color, width float64, corners ...geom.Vec2) {
	for i, corner := range corners {
		c.line(corner, corners[(i+1)%len(corners)], color, width)
	}
}

// polygon fills a convex shape.
func (c *canvas) polygon(color assets.Color, corners ...geom.Vec2) {
	for i := 2; i < len(corners); i++ {
		vertices := [3]draw.Vertex{c.vertex(corners[0], color), c.vertex(corners[i-1], color), c.vertex(corners[i], color)}
		c.overlay.Triangles(draw.Brush{}, vertices[:], []uint32{0, 1, 2})
	}
}

// shape fills a convex shape with a smooth edge.
func (c *canvas) shape(color assets.Color, corners ...geom.Vec2) {
	c.polygon(color, corners...)
	c.outline(color, 1, corners...)
}

// regular returns the corners of a regular polygon, the first at an angle.
func regular(centre geom.Vec2, radius float64, sides int, angle float64) []geom.Vec2 {
	corners := make([]geom.Vec2, sides)
	for i := range corners {
		sin, cos := math.Sincos(angle + 2*math.Pi*float64(i)/float64(sides))
		corners[i] = centre.Add(geom.Vec2{X: cos, Y: sin}.Scale(radius))
	}
	return corners
}

// circle yields the chords of a circle in the world.
func circle(centre, normal geom.Vec3, radius float64) func(yield func(from, to geom.Vec3) bool) {
	const chords = 48
	return func(yield func(from, to geom.Vec3) bool) {
		x := normal.Perpendicular().Scale(radius)
		y, from := normal.Cross(x), centre.Add(x)
		for i := 1; i <= chords; i++ {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / chords)
			to := centre.AddScaled(x, cos).AddScaled(y, sin)
			if !yield(from, to) {
				return
			}
			from = to
		}
	}
}

// edges yields the twelve edges of a box, each end put through a function.
func edges(box geom.AABB, place func(geom.Vec3) geom.Vec3) func(yield func(from, to geom.Vec3) bool) {
	corner := func(i int) geom.Vec3 {
		return place(box.Min.Add(box.Size().Mul(geom.V(float64(i&1), float64(i>>1&1), float64(i>>2)))))
	}
	return func(yield func(from, to geom.Vec3) bool) {
		for i := range 8 {
			for bit := 1; bit < 8; bit *= 2 {
				if i&bit == 0 && !yield(corner(i), corner(i|bit)) {
					return
				}
			}
		}
	}
}

func distanceToSegment(p, from, to geom.Vec2) float64 {
	along := to.Sub(from)
	t := geom.Clamp(p.Sub(from).Dot(along)/max(along.Dot(along), 1e-9), 0, 1)
	return p.Sub(from.Add(along.Scale(t))).Len()
}
