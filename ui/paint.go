package ui

import (
	"image"
	"math"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/render/draw"
)

// maxRadius, in framebuffer pixels, bounds the discs in the atlas.
const maxRadius = 128

// quad is a rectangle that waits for its panel's place to be known.
type quad struct {
	area, source image.Rectangle // in pixels of the framebuffer and of the image
	clip         image.Rectangle
	image        *assets.Image
	color        [4]uint8
}

func (u *UI) pixel(v float64) int { return int(math.Round(v * u.frame.Scale)) }

func (u *UI) pixels(r Rect) image.Rectangle {
	return image.Rectangle{Min: image.Pt(u.pixel(r.X), u.pixel(r.Y)), Max: image.Pt(u.pixel(r.X+r.Width), u.pixel(r.Y+r.Height))}
}

func (u *UI) addQuad(area, source image.Rectangle, m *assets.Image, color [4]uint8) {
	if clip := u.pixels(u.at.clip); area.Overlaps(clip) {
		u.quads = append(u.quads, quad{area, source, clip, m, color})
	}
}

// flush draws at once what is in no panel.
func (u *UI) flush() {
	if u.at.panel == 0 {
		u.emit(u.quads, geom.Vec2{})
		u.quads = u.quads[:0]
	}
}

// emit clips by cutting quads and not by scissor, so that a whole screen of UI is one draw call.
func (u *UI) emit(quads []quad, shift geom.Vec2) {
	by := image.Pt(u.pixel(shift.X), u.pixel(shift.Y))
	for i := range quads {
		q := &quads[i]
		corner := func(p image.Point) draw.Vertex {
			s := float32(q.source.Min.X) + float32(q.source.Dx()*(p.X-q.area.Min.X))/float32(q.area.Dx())
			t := float32(q.source.Min.Y) + float32(q.source.Dy()*(p.Y-q.area.Min.Y))/float32(q.area.Dy())
			return draw.Vertex{
				X: float32(p.X + by.X), Y: float32(p.Y + by.Y),
				U: s / float32(q.image.Width), V: t / float32(q.image.Height), Color: q.color,
			}
		}
		shown := q.area.Intersect(q.clip)
		u.frame.Overlay.Quad(draw.Brush{Image: q.image}, corner(shown.Min), corner(shown.Max))
	}
}

// Fill paints an area, with its corners rounded by a radius.
func (u *UI) Fill(area Rect, color assets.Color, radius float64) {
	p := u.pixels(area)
	if u.frame.Overlay == nil || p.Empty() {
		return
	}
	r := max(min(u.pixel(radius), p.Dx()/2, p.Dy()/2, maxRadius), 0)
	disc := u.atlas.Disc(r).Area
	if disc.Empty() {
		return
	}
	// Nine slices: the corners as they are, and the rest stretched from the disc's middle.
	xs, ys := [4]int{p.Min.X, p.Min.X + r, p.Max.X - r, p.Max.X}, [4]int{p.Min.Y, p.Min.Y + r, p.Max.Y - r, p.Max.Y}
	from, to, tint := [3]int{0, r + 1, r + 2}, [3]int{r, r + 1, 2*r + 2}, color.SRGB()
	for row := range 3 {
		for column := range 3 {
			source := image.Rect(from[column], from[row], to[column], to[row]).Add(disc.Min)
			u.addQuad(image.Rect(xs[column], ys[row], xs[column+1], ys[row+1]), source, u.atlas.Image, tint)
		}
	}
	u.flush()
}

// Image shows a picture at a size. A nil one, such as one that is still loading, only takes up the room.
func (u *UI) Image(picture *assets.Image, width, height float64) {
	area := u.reserve(width, height)
	area.X, area.Width = area.X+(area.Width-width)*u.at.align.fraction(), width
	if u.frame.Overlay != nil && picture != nil {
		u.addQuad(u.pixels(area), image.Rect(0, 0, picture.Width, picture.Height), picture, [4]uint8{255, 255, 255, 255})
	}
}

// Bar shows a fraction from 0 to 1, such as health. The zero colour is the theme's accent.
func (u *UI) Bar(fraction float64, color assets.Color) {
	area := u.reserve(8*u.Theme.Size, math.Round(0.6*u.Theme.Size))
	u.Fill(area, u.Theme.Control.WithAlpha(0.8), area.Height)
	if fraction > 0 {
		area.Width *= min(fraction, 1)
		u.Fill(area, color.Or(u.Theme.Accent), area.Height)
	}
}
