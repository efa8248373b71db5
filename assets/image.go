package assets

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
)

// Format says how an Image stores a pixel.
type Format uint8

// The pixel formats.
const (
	// RGBA8 is four bytes with straight alpha. Its use decides the colour space: sRGB as a base
	// or emissive colour, a particle or an overlay; linear as normals, roughness or occlusion.
	RGBA8 Format = iota
	// Alpha8 is one byte of coverage, drawn as white: a glyph atlas, say.
	Alpha8
	// RGBFloat is three linear floats, in Image.Floats: an environment map, say.
	RGBFloat
	// Target has no pixels in memory: a view draws into it on the GPU.
	Target
)

// MaxImageSide is the largest width or height of an image, in pixels.
const MaxImageSide = 16384

// Image is a picture, top row first. After changing pixels call Touch or TouchRect.
type Image struct {
	revision
	Name          string
	Width, Height int
	Format        Format
	Pix           []uint8   // for RGBA8 and Alpha8
	Floats        []float32 // for RGBFloat

	// recent remembers the areas of the last few edits, by revision modulo its length.
	recent [8]areaEdit
}

type areaEdit struct {
	revision uint64
	area     image.Rectangle
}

// NewImage returns a transparent black image.
func NewImage(width, height int, format Format) *Image {
	if width < 1 || height < 1 || width > MaxImageSide || height > MaxImageSide {
		panic(fmt.Sprintf("assets: an image cannot be %dx%d: keep each side from 1 to %d", width, height, MaxImageSide))
	}
	m := &Image{Width: width, Height: height, Format: format}
	switch format {
	case RGBA8:
		m.Pix = make([]uint8, 4*width*height)
	case Alpha8:
		m.Pix = make([]uint8, width*height)
	case RGBFloat:
		m.Floats = make([]float32, 3*width*height)
	}
	return m
}

// NewTarget returns an image that a camera can draw into and a material can show.
func NewTarget(width, height int) *Image { return NewImage(width, height, Target) }

// FromImage copies a standard library image into an RGBA8 one.
func FromImage(src image.Image) *Image {
	b := src.Bounds()
	m := NewImage(b.Dx(), b.Dy(), RGBA8)
	dst := &image.NRGBA{Pix: m.Pix, Stride: 4 * m.Width, Rect: image.Rect(0, 0, m.Width, m.Height)}
	if s, ok := src.(*image.NRGBA); ok {
		for y := range m.Height {
			copy(m.Pix[y*dst.Stride:][:dst.Stride], s.Pix[s.PixOffset(b.Min.X, b.Min.Y+y):])
		}
	} else if o, ok := src.(interface{ Opaque() bool }); ok && o.Opaque() {
		// With no alpha both layouts are the same, and only RGBA has fast paths.
		draw.Draw((*image.RGBA)(dst), dst.Rect, src, b.Min, draw.Src)
	} else {
		// Going through premultiplied colour would lose what lies under transparent pixels.
		for y := range m.Height {
			for x := range m.Width {
				dst.SetNRGBA(x, y, straight(src.At(b.Min.X+x, b.Min.Y+y)))
			}
		}
	}
	return m
}

func straight(c color.Color) color.NRGBA {
	if w, ok := c.(color.NRGBA64); ok {
		return color.NRGBA{R: uint8(w.R >> 8), G: uint8(w.G >> 8), B: uint8(w.B >> 8), A: uint8(w.A >> 8)}
	}
	return color.NRGBAModel.Convert(c).(color.NRGBA)
}

// Checker returns a square of cells by cells squares in two colours.
func Checker(side, cells int, a, b Color) *Image {
	m := NewImage(side, side, RGBA8)
	colors := [2][4]uint8{a.SRGB(), b.SRGB()}
	for y := range side {
		for x := range side {
			copy(m.Pix[4*(y*side+x):], colors[(x*cells/side+y*cells/side)&1][:])
		}
	}
	return m
}

// placeholder stands in for a texture that could not be read.
func placeholder() *Image { return Checker(64, 8, Hex(0xff00ff), Hex(0x202020)) }

// TouchRect is Touch for a change within one rectangle, so that only that part is sent.
func (m *Image) TouchRect(area image.Rectangle) {
	m.Touch()
	m.recent[m.edits%uint64(len(m.recent))] = areaEdit{m.edits, area}
}

// ChangedSince returns a rectangle that holds every pixel changed after the given revision.
func (m *Image) ChangedSince(revision uint64) image.Rectangle {
	whole := image.Rect(0, 0, m.Width, m.Height)
	var area image.Rectangle
	for r := m.edits; r > revision && (uint32(r) != 0 || revision != 0); r-- {
		e := m.recent[r%uint64(len(m.recent))]
		if e.revision != r {
			return whole
		}
		area = area.Union(e.area)
	}
	return area.Intersect(whole)
}

// Validate reports an image whose size and pixels disagree.
func (m *Image) Validate() error {
	if m.Width < 1 || m.Height < 1 || m.Width > MaxImageSide || m.Height > MaxImageSide {
		return fmt.Errorf("image %q is %dx%d: keep each side from 1 to %d", m.Name, m.Width, m.Height, MaxImageSide)
	}
	have, want := len(m.Pix), m.Width*m.Height
	switch m.Format {
	case RGBA8:
		want *= 4
	case RGBFloat:
		have, want = len(m.Floats), 3*want
	case Target:
		return nil
	}
	if have != want {
		return fmt.Errorf("image %q is %dx%d and so needs %d values, but has %d", m.Name, m.Width, m.Height, want, have)
	}
	return nil
}
