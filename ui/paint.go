package ui

import (
	"cmp"
	"image"
	"math"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/render/draw"
)

// maxRadius, in framebuffer pixels, bounds the discs in the atlas.
const maxRadius = 128

// quad is a rectangle that waits for its panel's place to be known.
type quad struct {
	area, clip image.Rectangle // in pixels of the framebuffer
	source     texels
	image      *assets.Image
	color      [4]uint8
	nearest    bool
}

// texels is a part of an image.
type texels struct{ left, top, right, bottom float32 }

func (u *UI) pixel(v float64) int { return int(math.Round(v * u.frame.Scale)) }

func (u *UI) pixels(r Rect) image.Rectangle {
	return image.Rectangle{Min: image.Pt(u.pixel(r.X), u.pixel(r.Y)), Max: image.Pt(u.pixel(r.X+r.Width), u.pixel(r.Y+r.Height))}
}

func (u *UI) addQuad(q quad) {
	q.clip = u.pixels(u.at.clip)
	if q.area.Overlaps(q.clip) {
		u.quads = append(u.quads, q)
	}
}

func (u *UI) addFromAtlas(area, source image.Rectangle, color [4]uint8) {
	from := texels{float32(source.Min.X), float32(source.Min.Y), float32(source.Max.X), float32(source.Max.Y)}
	u.addQuad(quad{area: area, source: from, image: u.atlas.Image, color: color})
}

func fade(quads []quad, opacity float64) {
	for i := range quads {
		quads[i].color[3] = uint8(float64(quads[i].color[3]) * opacity)
	}
}

// flush draws at once what is in no panel.
func (u *UI) flush() {
	if u.at.panel == 0 {
		u.emit(u.quads)
		u.quads = u.quads[:0]
	}
}

// emit clips by cutting quads and not by scissor, so that a whole screen of UI is one draw call.
func (u *UI) emit(quads []quad) {
	for i := range quads {
		q := &quads[i]
		corner := func(p image.Point) draw.Vertex {
			s := q.source.left + (q.source.right-q.source.left)*float32(p.X-q.area.Min.X)/float32(q.area.Dx())
			t := q.source.top + (q.source.bottom-q.source.top)*float32(p.Y-q.area.Min.Y)/float32(q.area.Dy())
			return draw.Vertex{X: float32(p.X), Y: float32(p.Y), U: s / float32(q.image.Width), V: t / float32(q.image.Height), Color: q.color}
		}
		shown := q.area.Intersect(q.clip)
		u.frame.Overlay.Quad(draw.Brush{Image: q.image, Nearest: q.nearest}, corner(shown.Min), corner(shown.Max))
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
	from, to, tint := [3]float32{0, float32(r) + 1, float32(r) + 2}, [3]float32{float32(r), float32(r) + 1, float32(2*r) + 2}, color.SRGB()
	left, top := float32(disc.Min.X), float32(disc.Min.Y)
	for row := range 3 {
		for column := range 3 {
			if slice := image.Rect(xs[column], ys[row], xs[column+1], ys[row+1]); !slice.Empty() {
				u.addQuad(quad{area: slice, source: texels{left + from[column], top + from[row], left + to[column], top + to[row]}, image: u.atlas.Image, color: tint})
			}
		}
	}
	u.flush()
}

// Stroke paints a line of some width inside the edge of an area.
func (u *UI) Stroke(area Rect, color assets.Color, width float64) {
	inner := area.inset(width, width)
	u.Fill(Rect{area.X, area.Y, area.Width, width}, color, 0)
	u.Fill(Rect{area.X, inner.Y + inner.Height, area.Width, width}, color, 0)
	u.Fill(Rect{area.X, inner.Y, width, inner.Height}, color, 0)
	u.Fill(Rect{inner.X + inner.Width, inner.Y, width, inner.Height}, color, 0)
}

// Draw stretches a picture over an area. One with no image draws nothing.
func (u *UI) Draw(area Rect, picture Picture) {
	p, source := u.pixels(area), picture.source()
	if u.frame.Overlay == nil || p.Empty() || source.Empty() {
		return
	}
	border := max(min(picture.Border, (source.Dx()-1)/2, (source.Dy()-1)/2), 0)
	edge := min(u.pixel(float64(border)*cmp.Or(picture.Scale, 1)), p.Dx()/2, p.Dy()/2)
	// Filtering would blend in what lies around a part of an image, so half a texel is left out.
	trim := pick[float32](picture.Nearest || picture.Part.Empty(), 0, 0.5)
	cuts := func(low, high int) [4]float32 {
		b := max(float32(border), trim)
		return [4]float32{float32(low) + trim, float32(low) + b, float32(high) - b, float32(high) - trim}
	}
	xs, ys := [4]int{p.Min.X, p.Min.X + edge, p.Max.X - edge, p.Max.X}, [4]int{p.Min.Y, p.Min.Y + edge, p.Max.Y - edge, p.Max.Y}
	us, vs, tint := cuts(source.Min.X, source.Max.X), cuts(source.Min.Y, source.Max.Y), picture.Tint.Or(assets.White).SRGB()
	for row := range 3 {
		for column := range 3 {
			u.addQuad(quad{
				area: image.Rect(xs[column], ys[row], xs[column+1], ys[row+1]), source: texels{us[column], vs[row], us[column+1], vs[row+1]},
				image: picture.Image, color: tint, nearest: picture.Nearest,
			})
		}
	}
	u.flush()
}

// surface paints a skin's picture, or without one a rounded fill.
func (u *UI) surface(area Rect, picture Picture, color assets.Color, radius float64) {
	if picture.Image != nil {
		u.Draw(area, picture)
	} else {
		u.Fill(area, color, radius)
	}
}

// Image shows a picture at a size. A nil one, such as one that is still loading, only takes up the room.
func (u *UI) Image(picture *assets.Image, width, height float64) {
	u.Icon(Picture{Image: picture}, width, height)
}

// Icon is [UI.Image] for a [Picture].
func (u *UI) Icon(picture Picture, width, height float64) {
	u.Draw(u.take(wish{width: width, height: height, exact: true}), picture)
}

// Bar shows a fraction from 0 to 1, such as health. The zero colour is the theme's accent.
func (u *UI) Bar(fraction float64, color assets.Color) {
	u.BarIn(u.reserve(8*u.Theme.Size, math.Round(0.6*u.Theme.Size)), fraction, color)
}

// BarIn draws a [UI.Bar] in an area, without taking up room.
func (u *UI) BarIn(area Rect, fraction float64, color assets.Color) {
	u.surface(area, u.Skin.Bar, u.Theme.Control.WithAlpha(0.8), area.Height)
	if fraction > 0 {
		fill := u.Skin.BarFill
		area.Width, fill.Tint = area.Width*min(fraction, 1), color.Or(fill.Tint)
		u.surface(area, fill, color.Or(u.Theme.Accent), area.Height)
	}
}

// arrow draws a small triangle, in rows of pixels, that points down or to the right.
func (u *UI) arrow(area Rect, down bool, color assets.Color) {
	c, step := area.Center(), 1/u.frame.Scale
	n := math.Round(0.28 * u.Theme.Size / step)
	for i := 0.0; i < n; i++ {
		along, half := (i-math.Floor(n/2))*step, (n-i)*step
		u.Fill(pick(down, Rect{c.X - half, c.Y + along, 2 * half, step}, Rect{c.X + along, c.Y - half, step, 2 * half}), color, 0)
	}
}
