// Package collide holds the geometry of collision shapes and every question asked of a pair of them: contact
// manifolds, distance, overlap, ray and shape casts, and time of impact.
//
// All work is done relative to one of the shapes, so results do not depend on the distance from the origin. Shapes
// are immutable, and a Scratch holds whatever a call writes, so calls with different Scratches may run in parallel.
package collide

import (
	"fmt"
	"math"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/bvh"
)

const (
	// Slop is the length, in metres, below which differences in position do not matter.
	Slop = 0.005
	// MinSize is the least dimension of a shape, in metres.
	MinSize = 1e-4
	// MaxSize bounds the dimensions and coordinates of a shape, in metres.
	MaxSize = 1e6
)

// Kind tells shapes apart. The convex kinds come first, simplest first.
type Kind uint8

// The kinds of shape.
const (
	None Kind = iota
	Sphere
	Capsule
	Box
	Cylinder
	Hull
	Mesh
	HeightField
	Compound
	triangleKind // One part of a Mesh or HeightField.
)

// Shape is a collision shape in its own frame. Equal shapes compare equal.
type Shape struct {
	Kind Kind
	// Size is a sphere's radius in X; a capsule's or cylinder's radius in X and half the length of its straight part
	// in Y; a box's half extents; a mesh's or height field's scale in X.
	Size geom.Vec3
	// Data is the geometry of a hull, mesh, height field or compound.
	Data *Data
}

// Data is geometry too large to hold by value. There is one Data for each distinct content.
type Data struct {
	hull     polytope
	bounds   geom.AABB
	mesh     mesh
	children []child
	nodes    []bvh.Node // Over triangles or children.
	grain    float64    // Of a surface: the mean width of its triangles, in metres.
	mass     Mass       // At density 1.
	hash     uint64
}

// Material is the surface of a part of a mesh or height field.
type Material struct {
	// Friction is the Coulomb coefficient.
	Friction float64
	// Restitution is the share of its speed that a body keeps in a bounce, from 0 to 1.
	Restitution float64
	// RollingResistance is the torque against rolling, as a share of the normal force times the radius.
	RollingResistance float64
	// Tag is the game's own label, such as the kind of footstep.
	Tag uint32
}

// Material returns an entry of the shape's table of materials, or false if it has no such entry.
func (s *Shape) Material(i uint8) (Material, bool) {
	if s.Data == nil || int(i) >= len(s.Data.mesh.materials) {
		return Material{}, false
	}
	return s.Data.mesh.materials[i], true
}

func (s *Shape) isConvex() bool { return s.Kind <= Hull }

func (s *Shape) isSurface() bool { return s.Kind == Mesh || s.Kind == HeightField }

// Validate reports a dimension that is out of range. Shapes with Data were checked when they were built.
func (s *Shape) Validate() error {
	switch s.Kind {
	case None:
		return fmt.Errorf("shape is missing: make one with Sphere, Box, Capsule, Cylinder, Hull, Mesh, HeightField or Compound")
	case Sphere:
		return checkSize("sphere radius", s.Size.X)
	case Capsule:
		if err := checkSize("capsule radius", s.Size.X); err != nil {
			return err
		}
		height := float64(2 * (s.Size.X + s.Size.Y))
		if s.Size.Y < 0 {
			return fmt.Errorf("capsule height is %.6g, but includes the ends so must be at least twice the radius %g", height, s.Size.X)
		}
		return checkSize("capsule height", height)
	case Box:
		for axis, name := range [3]string{"box size x", "box size y", "box size z"} {
			if err := checkSize(name, 2*array(s.Size)[axis]); err != nil {
				return err
			}
		}
	case Cylinder:
		if err := checkSize("cylinder radius", s.Size.X); err != nil {
			return err
		}
		return checkSize("cylinder height", 2*s.Size.Y)
	}
	return nil
}

func checkSize(field string, size float64) error {
	if size >= MinSize && size <= MaxSize {
		return nil
	}
	return fmt.Errorf("%s is %g, but must be from %g to %g metres", field, size, MinSize, MaxSize)
}

func inRange(p vec) bool {
	return math.Abs(p.X) <= MaxSize && math.Abs(p.Y) <= MaxSize && math.Abs(p.Z) <= MaxSize
}

func rangeError(field string, index int, value any) error {
	return fmt.Errorf("%s %d is %v, but must be finite and within %g metres of the origin", field, index, value, MaxSize)
}

// Bounds returns the world box around the shape at a pose.
func (s *Shape) Bounds(p *geom.Pose) (b geom.AABB) {
	b.Min, b.Max = s.Span(p)
	return b
}

// Span returns the corners of Bounds. Hot paths use it, since Go keeps vectors in registers but not boxes.
func (s *Shape) Span(p *geom.Pose) (low, high geom.Vec3) {
	if s.Kind == Sphere {
		return p.Position.Sub(splat(s.Size.X)), p.Position.Add(splat(s.Size.X))
	}
	var f frame
	f.set(p.Rotation, p.Position)
	return s.spanIn(&f)
}

func (s *Shape) boundsIn(f *frame) (b geom.AABB) {
	b.Min, b.Max = s.spanIn(f)
	return b
}

func (s *Shape) spanIn(f *frame) (low, high vec) {
	centre, half := f.origin, splat(s.Size.X)
	switch s.Kind {
	case None, Sphere:
	case Capsule:
		half = along(half, f.y.Abs(), s.Size.Y)
	case Box:
		half = f.reach(s.Size)
	case Cylinder:
		rim := func(cos float64) float64 { return math.Sqrt(max(0, 1-square(cos))) }
		half = along(vec{X: rim(f.y.X), Y: rim(f.y.Y), Z: rim(f.y.Z)}.Scale(s.Size.X), f.y.Abs(), s.Size.Y)
	case Hull:
		return s.Data.hull.spanIn(f)
	default:
		b, scale := &s.Data.bounds, 0.5
		if s.Kind != Compound {
			scale *= s.Size.X
		}
		centre, half = f.apply(b.Min.Add(b.Max).Scale(scale)), f.reach(b.Max.Sub(b.Min).Scale(scale))
	}
	return centre.Sub(half), centre.Add(half)
}

func (s *Shape) localBounds() geom.AABB {
	switch s.Kind {
	case Hull, Compound:
		return s.Data.bounds
	case Mesh, HeightField:
		return geom.AABB{Min: s.Data.bounds.Min.Scale(s.Size.X), Max: s.Data.bounds.Max.Scale(s.Size.X)}
	case Box:
		return boxAround(vec{}, s.Size)
	case Cylinder:
		return boxAround(vec{}, vec{X: s.Size.X, Y: s.Size.Y, Z: s.Size.X})
	}
	return boxAround(vec{}, vec{X: s.Size.X, Y: s.Size.X + s.Size.Y, Z: s.Size.X})
}

// Extent returns half the thickness of the shape's thinnest part, and the distance from centre to its farthest point.
func (s *Shape) Extent(centre geom.Vec3) (inner, outer float64) {
	switch s.Kind {
	case None, Sphere:
		return s.Size.X, centre.Len() + s.Size.X
	case Capsule:
		return s.Size.X, centre.Abs().Add(vec{Y: s.Size.Y}).Len() + s.Size.X
	case Box:
		return min(s.Size.X, s.Size.Y, s.Size.Z), centre.Abs().Add(s.Size).Len()
	case Cylinder:
		radial := math.Sqrt(square(centre.X)+square(centre.Z)) + s.Size.X
		return min(s.Size.X, s.Size.Y), math.Sqrt(square(radial) + square(math.Abs(centre.Y)+s.Size.Y))
	case Hull:
		for _, v := range s.Data.hull.vertices {
			outer = max(outer, v.Sub(centre).LenSq())
		}
		return s.Data.hull.inner, math.Sqrt(outer)
	case Compound:
		inner = MaxSize
		for i := range s.Data.children {
			c := &s.Data.children[i]
			childInner, childOuter := c.Shape.Extent(c.frame.unapply(centre))
			inner, outer = min(inner, childInner), max(outer, childOuter)
		}
		return inner, outer
	}
	boxCentre, half := middle(s.localBounds())
	return 0, boxCentre.Sub(centre).Abs().Add(half).Len()
}

// centre returns a point well inside a convex shape.
func (s *Shape) centre() vec {
	if s.Kind == Hull {
		return s.Data.hull.centre
	}
	return vec{}
}

// Core returns a ball that is inside a convex shape, or inside a compound's first child.
func (s *Shape) Core() (centre geom.Vec3, radius float64) {
	var placed frame
	solid := s.solid(0, &identity, &placed)
	radius, _ = solid.Extent(vec{})
	return placed.apply(solid.centre()), radius
}
