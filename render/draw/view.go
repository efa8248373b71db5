package draw

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
)

// ToneMap says how scene light is fitted to the display.
type ToneMap uint8

// The tone maps.
const (
	Neutral   ToneMap = iota // keeps colours as authored and rolls highlights off
	Filmic                   // more contrast, like film
	NoToneMap                // clips at 1
)

// Rect is a part of the screen, in fractions of it from the top left. Zero stands for all of it.
type Rect struct{ X, Y, Width, Height float64 }

// View is one camera's picture. It looks along -Z, with +Y up. Views with a Target are drawn first,
// then the others, in order. Every zero field has a sensible meaning.
type View struct {
	Position geom.Vec3
	Rotation geom.Quat
	Lens     assets.Lens
	Viewport Rect
	Layers   Layers
	// Target, from assets.NewTarget, takes the picture in place of the screen.
	Target *assets.Image
	// Stacked draws over the view before it, with its own depth, lens and layers: a first-person
	// weapon never cuts into a wall. It shares that view's viewport, shadows and post-processing.
	Stacked bool

	Exposure float64 // in stops: +1 is twice as bright
	ToneMap  ToneMap
	Bloom    float64 // the share of light that spreads; 0.04 is subtle
	Post     []PostPass
}

// Mended returns the view with defaults in place of fields that are zero or make no sense.
func (v View) Mended() View {
	l := &v.Lens
	if !(l.FOV > 0 && l.FOV < math.Pi) {
		l.FOV = math.Pi / 3
	}
	if !(l.Near > 0) {
		l.Near = 0.1
	}
	if !(l.Far > l.Near) || math.IsInf(l.Far, 1) {
		l.Far = l.Near + 5000
	}
	if q := v.Rotation; q.X*q.X+q.Y*q.Y+q.Z*q.Z+q.W*q.W > 0 {
		v.Rotation = q.Normalize()
	} else {
		v.Rotation = geom.Quat{W: 1}
	}
	if v.Viewport == (Rect{}) {
		v.Viewport = Rect{0, 0, 1, 1}
	}
	v.Layers = v.Layers.OrDefault()
	return v
}

// Pixels returns the viewport on a framebuffer of the given size, from the top left.
func (v View) Pixels(width, height int) image.Rectangle {
	r := v.Mended().Viewport
	at := func(fraction float64, size int) int { return int(math.Round(max(0, min(1, fraction)) * float64(size))) }
	return image.Rect(at(r.X, width), at(r.Y, height), at(r.X+r.Width, width), at(r.Y+r.Height, height))
}

// Projection returns the OpenGL projection matrix for a viewport of the given width over height.
func (v View) Projection(aspect float64) mgl32.Mat4 {
	l := v.Mended().Lens
	x, y := halfExtent(l, aspect)
	if l.Height > 0 {
		return mgl32.Ortho(float32(-x), float32(x), float32(-y), float32(y), float32(l.Near), float32(l.Far))
	}
	return mgl32.Perspective(float32(l.FOV), float32(x/y), float32(l.Near), float32(l.Far))
}

// halfExtent returns half of what a mended lens sees; in perspective, at 1 m.
func halfExtent(l assets.Lens, aspect float64) (x, y float64) {
	if !(aspect > 0) || math.IsInf(aspect, 1) {
		aspect = 1
	}
	y = l.Height / 2
	if !(y > 0) {
		y = math.Tan(l.FOV / 2)
	}
	return y * aspect, y
}

// Ray returns the ray through the point (x, y) of a screen of the given size, from its top left.
// Logical units and framebuffer pixels both work, if the point and the size use the same.
func (v View) Ray(x, y, width, height float64) geom.Ray {
	v = v.Mended()
	r := v.Viewport
	halfX, halfY := halfExtent(v.Lens, r.Width*width/(r.Height*height))
	var across geom.Vec3
	if width > 0 && height > 0 {
		across = geom.Vec3{X: (2*(x/width-r.X)/r.Width - 1) * halfX, Y: (1 - 2*(y/height-r.Y)/r.Height) * halfY}
	}
	forward := geom.Vec3{Z: -1}
	if v.Lens.Height > 0 {
		return geom.Ray{Origin: v.Position.Add(v.Rotation.Rotate(across)), Direction: v.Rotation.Rotate(forward)}
	}
	return geom.Ray{Origin: v.Position, Direction: v.Rotation.Rotate(across.Add(forward).Normalize())}
}

// Project is the reverse of Ray: where a point shows on the screen, or false if it is behind the camera.
func (v View) Project(point geom.Vec3, width, height float64) (x, y float64, ok bool) {
	v = v.Mended()
	r, q := v.Viewport, v.Rotation
	halfX, halfY := halfExtent(v.Lens, r.Width*width/(r.Height*height))
	p := geom.Quat{X: -q.X, Y: -q.Y, Z: -q.Z, W: q.W}.Rotate(point.Sub(v.Position))
	if p.Z >= 0 {
		return 0, 0, false
	}
	if !(v.Lens.Height > 0) {
		p = p.Scale(-1 / p.Z)
	}
	return (r.X + (1+p.X/halfX)/2*r.Width) * width, (r.Y + (1-p.Y/halfY)/2*r.Height) * height, true
}
