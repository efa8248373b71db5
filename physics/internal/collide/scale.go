package collide

import (
	"fmt"
	"math"

	"github.com/takt3d/takt/geom"
)

// Scaled returns the shape stretched along its own axes. A negative factor mirrors it. Scaling is exact or refused:
// round shapes stay round, and a compound's children are not sheared.
func (s *Shape) Scaled(scale geom.Vec3) (Shape, error) {
	if err := s.Validate(); err != nil || scale == splat(1) {
		return *s, err
	}
	size := scale.Abs()
	if !(min(size.X, size.Y, size.Z) > 0 && inRange(size)) {
		return Shape{}, fmt.Errorf("scale is %v, but each factor must be finite and not zero", scale)
	}
	scaled := *s
	round := nearlyEqual(size.X, size.Z)
	even := round && nearlyEqual(size.X, size.Y)
	switch s.Kind {
	case Sphere, Capsule:
		if !even {
			return Shape{}, fmt.Errorf("scale is %v, but a sphere or capsule needs the same factor on every axis: use a hull", scale)
		}
		scaled.Size = s.Size.Scale(size.X)
	case Cylinder:
		if !round {
			return Shape{}, fmt.Errorf("scale is %v, but a cylinder needs the same factor along X and Z: use a hull", scale)
		}
		scaled.Size = s.Size.Mul(size)
	case Box:
		scaled.Size = s.Size.Mul(size)
	case Hull:
		points := make([]vec, len(s.Data.hull.vertices))
		for i, v := range s.Data.hull.vertices {
			points[i] = v.Mul(scale)
		}
		return NewHull(points)
	case Compound:
		return s.scaledCompound(scale)
	default:
		if even && scale == size {
			scaled.Size.X = float64(s.Size.X * scale.X)
			return scaled, scaled.checkScale()
		}
		if s.Kind == Mesh {
			return s.scaledMesh(scale)
		}
		return s.scaledHeightField(scale)
	}
	if err := scaled.Validate(); err != nil {
		return Shape{}, fmt.Errorf("at scale %v, %w", scale, err)
	}
	return scaled, nil
}

// nearlyEqual allows for factors that have been through single precision.
func nearlyEqual(a, b float64) bool { return math.Abs(a-b) <= 1e-5*a }

// checkScale reports a mesh or height field whose scale takes it out of range.
func (s *Shape) checkScale() error {
	if b := s.localBounds(); s.Size.X >= MinSize && inRange(b.Min) && inRange(b.Max) {
		return nil
	}
	return fmt.Errorf("scale is %g, but must be at least %g and keep the mesh within %g metres", s.Size.X, MinSize, MaxSize)
}

func (s *Shape) scaledMesh(scale vec) (Shape, error) {
	def := s.MeshDef()
	for i, v := range def.Vertices {
		def.Vertices[i] = v.Mul(scale)
	}
	if scale.X*scale.Y*scale.Z < 0 {
		for i, t := range def.Triangles {
			def.Triangles[i] = [3]uint32{t[0], t[2], t[1]}
		}
	}
	return NewMesh(def)
}

func (s *Shape) scaledHeightField(scale vec) (Shape, error) {
	if scale != scale.Abs() {
		return Shape{}, fmt.Errorf("scale is %v, but a height field cannot be mirrored", scale)
	}
	def := s.HeightFieldDef()
	def.CellX, def.CellZ = def.CellX*scale.X, def.CellZ*scale.Z
	for i := range def.Heights {
		def.Heights[i] *= scale.Y
	}
	return NewHeightField(def)
}

func (s *Shape) scaledCompound(scale vec) (Shape, error) {
	children := s.Children()
	for i := range children {
		c, f := &children[i], &s.Data.children[i].frame
		x, y, z := f.unrotate(f.x.Mul(scale)), f.unrotate(f.y.Mul(scale)), f.unrotate(f.z.Mul(scale))
		var err error
		switch shear := (vec{X: x.Y, Y: y.Z, Z: z.X}); {
		case shear.LenSq() <= 1e-12*scale.LenSq():
			c.Shape, err = c.Shape.Scaled(vec{X: x.X, Y: y.Y, Z: z.Z})
		case c.Shape.Kind == Box || c.Shape.Kind == Hull:
			var points []vec
			for _, v := range new(boxPolytope).of(&c.Shape).vertices {
				points = append(points, f.rotate(v).Mul(scale))
			}
			c.Shape, err = NewHull(points)
			c.Pose.Rotation = geom.Quat{W: 1}
		default:
			err = fmt.Errorf("scale %v would shear a round shape: scale evenly or use a hull", scale)
		}
		if err != nil {
			return Shape{}, fmt.Errorf("compound child %d: %w", i, err)
		}
		c.Pose.Position = c.Pose.Position.Mul(scale)
	}
	return NewCompound(children)
}
