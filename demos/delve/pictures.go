package delve

import (
	"math"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/demos/delve/rules"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/ui"
)

// pictures are the decals and icons, which are painted as the game starts.
type pictures struct {
	ring, stain, cracks *assets.Image
	icons               map[rules.Item]ui.Picture
}

const pictureSide = 96

// paint asks for each pixel's colour and alpha, at a point from -1 to 1.
func paint(pixel func(p geom.Vec2) (rgb uint32, alpha float64)) *assets.Image {
	picture := assets.NewImage(pictureSide, pictureSide, assets.RGBA8)
	for i := range pictureSide * pictureSide {
		rgb, alpha := pixel(geom.Vec2{X: (float64(i%pictureSide)+0.5)*2/pictureSide - 1, Y: (float64(i/pictureSide)+0.5)*2/pictureSide - 1})
		copy(picture.Pix[4*i:], []uint8{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), uint8(255 * geom.Clamp(alpha, 0, 1))})
	}
	return picture
}

// inside turns a distance outside a shape's edge into how much of a pixel that covers.
func inside(distance float64) float64 { return geom.Clamp(0.5-distance*pictureSide/2, 0, 1) }

// A stroke is a line with round ends. Those of an icon lie on each other in order, within one dark outline.
type stroke struct {
	x0, y0, x1, y1, radius float64
	rgb                    uint32
}

func (s stroke) distance(p geom.Vec2) float64 {
	from, along := p.Sub(geom.Vec2{X: s.x0, Y: s.y0}), geom.Vec2{X: s.x1 - s.x0, Y: s.y1 - s.y0}
	return from.Sub(along.Scale(geom.Clamp(from.Dot(along)/(along.Dot(along)+1e-9), 0, 1))).Len() - s.radius
}

func icon(strokes ...stroke) ui.Picture {
	const outline = 0x14121a
	return ui.Picture{Image: paint(func(p geom.Vec2) (rgb uint32, alpha float64) {
		rgb = outline
		for _, s := range strokes {
			alpha = max(alpha, inside(s.distance(p)-0.08))
			if s.distance(p) < 0 {
				rgb = s.rgb
			}
		}
		return rgb, alpha
	})}
}

func paintPictures() pictures {
	const white, yellow, brown, silver = 0xffffff, 0xffc83f, 0xa06a3c, 0xd4dcec
	return pictures{
		ring: paint(func(p geom.Vec2) (uint32, float64) {
			return white, inside(p.Len()-0.97) * (0.08 + 0.2*p.Len()*p.Len() + inside(0.9-p.Len()))
		}),
		stain: paint(func(p geom.Vec2) (uint32, float64) {
			angle := math.Atan2(p.Y, p.X)
			return white, inside(p.Len() - 0.55 - 0.13*math.Sin(3*angle) - 0.1*math.Sin(7*angle+1) - 0.06*math.Sin(13*angle))
		}),
		cracks: paint(func(p geom.Vec2) (uint32, float64) {
			wobble := math.Atan2(p.Y, p.X) + 0.1*math.Asin(math.Sin(14*p.Len()))
			return white, inside(math.Abs(math.Sin(3.5*wobble))*p.Len()/3.5-0.035*(0.85-p.Len())) + max(0.6-1.2*p.Len(), 0)
		}),
		icons: map[rules.Item]ui.Picture{
			rules.Gold:      icon(stroke{0, 0, 0, 0, 0.7, 0xd9961f}, stroke{0, 0, 0, 0, 0.54, yellow}, stroke{0, -0.25, 0, 0.25, 0.1, 0xd9961f}),
			rules.Potion:    icon(stroke{0, -0.7, 0, -0.6, 0.17, brown}, stroke{0, -0.4, 0, 0, 0.2, silver}, stroke{0, 0.3, 0, 0.3, 0.55, silver}, stroke{0, 0.32, 0, 0.32, 0.46, 0xe82a48}, stroke{-0.2, 0.15, -0.12, 0.07, 0.08, white}),
			rules.Axe:       icon(stroke{-0.55, 0.72, 0.3, -0.68, 0.1, brown}, stroke{0.1, -0.42, 0.4, -0.22, 0.2, 0x8c96ac}, stroke{0.68, -0.42, 0.34, 0.16, 0.17, silver}),
			rules.Whetstone: icon(stroke{-0.45, 0.35, 0.45, -0.35, 0.32, 0x4a7ad8}, stroke{-0.45, 0.22, 0.35, -0.4, 0.08, 0xbcd8ff}),
			rules.Key:       icon(stroke{-0.3, -0.3, 0.65, 0.65, 0.1, yellow}, stroke{0.55, 0.55, 0.3, 0.78, 0.09, yellow}, stroke{0.3, 0.3, 0.08, 0.52, 0.09, yellow}, stroke{-0.4, -0.4, -0.4, -0.4, 0.4, yellow}, stroke{-0.4, -0.4, -0.4, -0.4, 0.18, 0x14121a}),
		},
	}
}
