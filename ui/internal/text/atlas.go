package text

import (
	"image"
	"math"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/vector"

	"github.com/takt3d/takt/assets"
)

const (
	firstSide = 1024
	maxSide   = 4096
	// Phases is how many places within a pixel a small glyph is drawn at, which keeps spacing even.
	Phases = 3
)

// Sprite is a part of the atlas, and the offset of its top left from the pen.
type Sprite struct {
	Area   image.Rectangle
	Offset image.Point
}

type spriteKey struct {
	face        *font.Face // nil for a disc
	glyph       font.GID
	size, phase int32
}

// Atlas is one image that holds glyphs and discs, packed on shelves.
type Atlas struct {
	Image   *assets.Image
	sprites map[spriteKey]Sprite
	pen     image.Point
	shelf   int
	full    bool
	raster  vector.Rasterizer
}

// BeginFrame makes room if the last frame ran out: it grows the image, or at the limit empties it.
func (a *Atlas) BeginFrame() {
	if a.Image != nil && !a.full {
		return
	}
	side := firstSide
	if a.Image != nil {
		side = min(2*a.Image.Width, maxSide)
		a.Image.Release()
	}
	*a = Atlas{Image: assets.NewImage(side, side, assets.Alpha8), sprites: make(map[spriteKey]Sprite, 1024)}
}

// place finds room, with a clear pixel between neighbours.
func (a *Atlas) place(width, height int) (image.Rectangle, bool) {
	if a.pen.X+width >= a.Image.Width {
		a.pen, a.shelf = image.Pt(0, a.pen.Y+a.shelf), 0
	}
	if a.pen.Y+height >= a.Image.Height {
		a.full = true
		return image.Rectangle{}, false
	}
	area := image.Rect(0, 0, width, height).Add(a.pen)
	a.pen.X, a.shelf = a.pen.X+width+1, max(a.shelf, height+1)
	a.Image.TouchRect(area)
	return area, true
}

// Disc returns a square with rounded corners and 2 solid pixels between them, to stretch.
func (a *Atlas) Disc(radius int) Sprite {
	key := spriteKey{size: int32(radius)}
	if s, ok := a.sprites[key]; ok {
		return s
	}
	side := 2*radius + 2
	area, ok := a.place(side, side)
	if !ok {
		return Sprite{}
	}
	beyond := func(i int) float64 { return max(float64(radius-min(i, side-1-i))-0.5, 0) }
	for y := range side {
		for x := range side {
			coverage := 1.0
			if dx, dy := beyond(x), beyond(y); dx > 0 && dy > 0 {
				coverage = min(max(float64(radius)+0.5-math.Hypot(dx, dy), 0), 1)
			}
			a.Image.Pix[(area.Min.Y+y)*a.Image.Width+area.Min.X+x] = uint8(math.Round(255 * coverage))
		}
	}
	a.sprites[key] = Sprite{Area: area}
	return Sprite{Area: area}
}

// Glyph returns a glyph at a size in pixels, moved right by phase/Phases of a pixel.
func (a *Atlas) Glyph(face *font.Face, glyph font.GID, size, phase int) Sprite {
	key := spriteKey{face, glyph, int32(size), int32(phase)}
	s, ok := a.sprites[key]
	if !ok && !a.full {
		s = a.rasterize(key)
		a.sprites[key] = s
	}
	return s
}

func (a *Atlas) rasterize(key spriteKey) Sprite {
	outline, _ := key.face.GlyphDataOutline(key.glyph)
	scale, shift := float32(key.size)/float32(key.face.Upem()), float32(key.phase)/Phases
	var bounds image.Rectangle
	for i := range outline.Segments {
		for _, p := range outline.Segments[i].ArgsSlice() {
			x, y := int(math.Floor(float64(p.X*scale+shift))), int(math.Floor(float64(-p.Y*scale)))
			bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	if bounds.Empty() || max(bounds.Dx(), bounds.Dy()) >= firstSide {
		return Sprite{}
	}
	area, ok := a.place(bounds.Dx(), bounds.Dy())
	if !ok {
		return Sprite{}
	}
	a.raster.Reset(bounds.Dx(), bounds.Dy())
	for i, segment := range outline.Segments {
		var x, y [3]float32
		for k, p := range segment.Args {
			x[k], y[k] = p.X*scale+shift-float32(bounds.Min.X), -p.Y*scale-float32(bounds.Min.Y)
		}
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			if i > 0 {
				a.raster.ClosePath()
			}
			a.raster.MoveTo(x[0], y[0])
		case opentype.SegmentOpLineTo:
			a.raster.LineTo(x[0], y[0])
		case opentype.SegmentOpQuadTo:
			a.raster.QuadTo(x[0], y[0], x[1], y[1])
		case opentype.SegmentOpCubeTo:
			a.raster.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
	}
	a.raster.ClosePath()
	mask := image.NewAlpha(a.raster.Bounds())
	a.raster.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	for y := range area.Dy() {
		copy(a.Image.Pix[(area.Min.Y+y)*a.Image.Width+area.Min.X:], mask.Pix[y*mask.Stride:][:area.Dx()])
	}
	return Sprite{area, bounds.Min}
}

// Digits prepares all ten at once, so that a number which changes later allocates nothing.
func (a *Atlas) Digits(face *font.Face, digits *Digits, size int, phased bool) {
	done := spriteKey{face: face, glyph: digits[0], size: int32(size), phase: -1}
	if _, ok := a.sprites[done]; ok {
		return
	}
	a.sprites[done] = Sprite{}
	for _, glyph := range digits {
		for phase := 0; phase == 0 || phased && phase < Phases; phase++ {
			a.Glyph(face, glyph, size, phase)
		}
	}
}
