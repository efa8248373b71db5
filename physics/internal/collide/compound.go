package collide

import (
	"fmt"
	"math"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/bvh"
)

// MaxChildren is the most convex parts of a compound.
const MaxChildren = 1 << 14

// Child is a shape placed in a compound.
type Child struct {
	Shape Shape
	Pose  geom.Pose
}

type child struct {
	Child
	frame frame
}

// NewCompound returns the union of convex shapes. A child that is itself a compound gives its own children.
func NewCompound(children []Child) (Shape, error) {
	var flat []child
	for i, c := range children {
		if err := checkChild(i, &c); err != nil {
			return Shape{}, err
		}
		if c.Shape.Kind != Compound {
			flat = append(flat, child{Child: c})
		} else {
			for _, inner := range c.Shape.Data.children {
				pose := c.Pose.Mul(inner.Pose)
				flat = append(flat, child{Child: Child{inner.Shape, pose}})
			}
		}
		if len(flat) > MaxChildren {
			return Shape{}, fmt.Errorf("compound has more than %d children", MaxChildren)
		}
	}
	if len(flat) == 0 {
		return Shape{}, fmt.Errorf("compound has no children")
	}
	data, items := &Data{children: flat}, make([]bvh.Item, len(flat))
	for i := range flat {
		c := &flat[i]
		if err := checkChild(i, &c.Child); err != nil {
			return Shape{}, err
		}
		c.frame.set(c.Pose.Rotation, c.Pose.Position)
		box := c.Shape.boundsIn(&c.frame)
		if i == 0 {
			data.bounds = box
		}
		data.bounds, items[i] = data.bounds.Union(box), bvh.Item{Box: bvh.BoxOf(box), ID: int32(i)}
	}
	data.nodes, data.mass = bvh.Build(items, nil, 0), compoundMass(flat)
	return Shape{Kind: Compound, Data: intern(keyOf(appendCompound(nil, flat)), data)}, nil
}

// checkChild validates a child and mends its rotation: a zero one means none, and another is brought to length 1.
func checkChild(i int, c *Child) error {
	if err := c.Shape.Validate(); err != nil {
		return fmt.Errorf("compound child %d: %w", i, err)
	}
	if c.Shape.isSurface() {
		return fmt.Errorf("compound child %d is a mesh or height field, which needs a collider of its own", i)
	}
	if !inRange(c.Pose.Position) {
		return rangeError("position of compound child", i, c.Pose.Position)
	}
	q := &c.Pose.Rotation
	switch length := square(q.X) + square(q.Y) + square(q.Z) + square(q.W); {
	case *q == geom.Quat{}:
		q.W = 1
	case !(length > 1e-12 && length < 1e12):
		return fmt.Errorf("rotation of compound child %d is %v, but must be a unit quaternion", i, *q)
	case math.Abs(length-1) > 1e-12:
		*q = q.Normalize()
	}
	return nil
}

// Children returns a copy of a compound's children.
func (s *Shape) Children() []Child {
	children := make([]Child, len(s.Data.children))
	for i := range children {
		children[i] = s.Data.children[i].Child
	}
	return children
}

// partsIn appends to out the triangles or children that may meet a box in the shape's frame. A convex shape is part 0.
func (s *Shape) partsIn(box geom.AABB, out []int32) []int32 {
	if s.isConvex() {
		return append(out, 0)
	}
	var region bvh.Region
	shrink := s.shrink()
	region.Set(box.Min.Scale(shrink), box.Max.Scale(shrink))
	return s.partsInRegion(&region, out)
}

// shrink is the scale from the shape's frame to its tree's.
func (s *Shape) shrink() float64 {
	if s.isSurface() {
		return 1 / s.Size.X
	}
	return 1
}

func (s *Shape) partsInRegion(region *bvh.Region, out []int32) []int32 {
	start := len(out)
	out = bvh.Query(s.Data.nodes, region, out)
	if s.Kind == HeightField {
		return s.Data.mesh.gridPartsIn(region, out, start)
	}
	for i, leaves := start, len(out); s.Kind == Mesh && i < leaves; i++ {
		leaf := out[i]
		out[i] = leaf / 2
		if leaf%2 != 0 {
			out = append(out, leaf/2+1)
		}
	}
	return out
}

// partsNear lists the parts of a shape that may be within a distance of a solid that is placed in its frame.
func (s *Scratch) partsNear(whole, solid *Shape, f *frame, distance float64) []int32 {
	if whole.isConvex() {
		return append(s.parts[:0], 0)
	}
	low, high := solid.spanIn(f)
	shrink, region := whole.shrink(), &s.region
	region.Set(low.Sub(splat(distance)).Scale(shrink), high.Add(splat(distance)).Scale(shrink))
	// The box around a large, tilted solid holds many more triangles than the solid is near. Its largest faces, which
	// a hull lists first, cut most of them away.
	const manyAcross = 3
	if flat := solid.Kind == Box || solid.Kind == Hull; flat && whole.isSurface() && high.Sub(low).LenSq() > square(manyAcross*whole.Data.grain*whole.Size.X) {
		planes := s.boxes[0].of(solid).planes
		for i := range min(len(planes), bvh.MaxPlanes) {
			normal := f.rotate(planes[i].normal)
			region.Cut(normal, float64((planes[i].offset+normal.Dot(f.origin)+distance)*shrink))
		}
	}
	return whole.partsInRegion(region, s.parts[:0])
}

// partsAlong visits, roughly nearest first, the parts that a moving box may meet. Visit returns the new limit.
func (s *Shape) partsAlong(origin, translation, half vec, limit float64, visit func(part int32) float64) {
	if s.isConvex() {
		visit(0)
		return
	}
	shrink := s.shrink()
	var ray bvh.Ray
	ray.Set(origin.Scale(shrink), translation.Scale(shrink), half.Scale(shrink))
	switch s.Kind {
	case HeightField:
		s.Data.gridPartsAlong(&ray, limit, visit)
	case Mesh:
		bvh.Cast(s.Data.nodes, &ray, limit, func(leaf int32) float64 {
			if leaf%2 != 0 {
				visit(leaf/2 + 1)
			}
			return visit(leaf / 2)
		})
	default:
		bvh.Cast(s.Data.nodes, &ray, limit, visit)
	}
}

// solids returns the number of convex solids in a shape, which is 0 for a surface.
func (s *Shape) solids() int {
	switch {
	case s.Kind == Compound:
		return len(s.Data.children)
	case s.isSurface() || s.Kind == None:
		return 0
	}
	return 1
}

// solid returns a convex shape or one child of a compound, and sets placed to its frame when the whole is at f.
func (s *Shape) solid(i int, f, placed *frame) *Shape {
	if s.Kind != Compound {
		placed.x, placed.y, placed.z, placed.origin = f.x, f.y, f.z, f.origin // Copying it whole would stall on its stores.
		return s
	}
	c := &s.Data.children[i]
	placed.setProduct(f, &c.frame)
	return &c.Shape
}

func (s *Shape) partMaterial(part int32) uint8 {
	if !s.isSurface() {
		return 0
	}
	return s.Data.mesh.material(part)
}
