package physics

import (
	"fmt"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/collide"
)

// Shape is the solid form of a collider, in its own frame. It is a small immutable value: copy it freely, and share it
// between colliders and worlds. Shapes with the same content are equal under == and share their memory. The zero
// Shape is no shape.
//
// Dimensions run from 0.1 mm to 1,000 km. [Sphere], [Box], [Capsule] and [Cylinder] return no error, so that they
// can stand in an expression; a bad dimension is reported where the shape is used, or by [Shape.Validate].
type Shape struct{ geo collide.Shape }

// ShapeKind tells shapes apart.
type ShapeKind uint8

// The kinds of shape.
const (
	ShapeNone ShapeKind = iota
	ShapeSphere
	ShapeCapsule
	ShapeBox
	ShapeCylinder
	ShapeHull
	ShapeMesh
	ShapeHeightField
	ShapeCompound
)

// String returns the kind's name, as a scene file spells it.
func (k ShapeKind) String() string {
	if k > ShapeCompound {
		return fmt.Sprintf("ShapeKind(%d)", k)
	}
	return [...]string{"none", "sphere", "capsule", "box", "cylinder", "hull", "mesh", "heightField", "compound"}[k]
}

// Sphere returns a ball.
func Sphere(radius float64) Shape {
	return Shape{collide.Shape{Kind: collide.Sphere, Size: geom.Vec3{X: radius}}}
}

// Box returns a box of the given full size.
func Box(x, y, z float64) Shape {
	return Shape{collide.Shape{Kind: collide.Box, Size: geom.V(x, y, z).Scale(0.5)}}
}

// Capsule returns a capsule along Y. Its height includes the rounded ends.
func Capsule(radius, height float64) Shape {
	return Shape{collide.Shape{Kind: collide.Capsule, Size: geom.Vec3{X: radius, Y: float64(height*0.5) - radius}}}
}

// Cylinder returns a cylinder along Y. It is truly round, and rolls smoothly.
func Cylinder(radius, height float64) Shape {
	return Shape{collide.Shape{Kind: collide.Cylinder, Size: geom.Vec3{X: radius, Y: float64(height * 0.5)}}}
}

// Hull returns the convex hull of up to 1,048,576 points, which must enclose a volume. A hull keeps at most 64
// vertices, leaving out those that change its form least.
func Hull(points []geom.Vec3) (Shape, error) { return wrapShape(collide.NewHull(points)) }

// Mesh returns a surface of up to 8,388,608 triangles, for static and kinematic bodies. Bodies slide over its inner
// edges without catching. Triangles with no area are ignored.
func Mesh(def MeshDef) (Shape, error) {
	return wrapShape(collide.NewMesh(collide.MeshDef{
		Vertices: def.Vertices, Triangles: def.Triangles,
		Materials: convertMaterials[collide.Material](def.Materials), TriangleMaterials: def.TriangleMaterials,
	}))
}

// HeightField returns terrain of up to 4,194,304 cells, for static and kinematic bodies. It behaves as a [Mesh] of two
// triangles a cell, in a fraction of the memory.
func HeightField(def HeightFieldDef) (Shape, error) {
	return wrapShape(collide.NewHeightField(collide.HeightFieldDef{
		Heights: def.Heights, Columns: def.Columns, CellX: def.CellX, CellZ: def.CellZ,
		Materials: convertMaterials[collide.Material](def.Materials), CellMaterials: def.CellMaterials,
	}))
}

// Compound returns one rigid shape made of up to 16,384 convex ones. A child that is a compound gives its own
// children; a mesh or height field is refused. Where children overlap, the mass counts twice.
func Compound(children ...Child) (Shape, error) {
	inner := make([]collide.Child, len(children))
	for i, c := range children {
		inner[i] = collide.Child{Shape: c.Shape.geo, Pose: geom.Pose{Position: c.Position, Rotation: c.Rotation}}
	}
	return wrapShape(collide.NewCompound(inner))
}

func wrapShape(geo collide.Shape, err error) (Shape, error) {
	if err != nil {
		return Shape{}, err
	}
	return Shape{geo}, nil
}

// Child is a shape placed in a [Compound].
type Child struct {
	Shape    Shape
	Position geom.Vec3
	// Rotation may be left zero, for none.
	Rotation geom.Quat
}

// Material is the surface of a part of a mesh or height field. It takes the place of the collider's own.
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

func convertMaterials[To, From Material | collide.Material](from []From) (to []To) {
	for _, m := range from {
		to = append(to, To(m))
	}
	return to
}

// MeshDef describes a triangle mesh.
type MeshDef struct {
	// Vertices are in metres. Equal ones are treated as one, so a mesh that was split for drawing has no seams.
	Vertices []geom.Vec3
	// Triangles index Vertices, counter-clockwise from outside. They are solid from that side only.
	Triangles [][3]uint32
	// Materials is an optional table of up to 255 surfaces.
	Materials []Material
	// TriangleMaterials, if there are Materials, gives each triangle's index in them.
	TriangleMaterials []uint8
}

// HeightFieldDef describes terrain as a grid of heights, centred on the origin in X and Z.
type HeightFieldDef struct {
	// Heights holds the grid row by row, in metres. X grows along a row, and Z from row to row.
	Heights []float64
	// Columns is the number of heights in a row.
	Columns int
	// CellX and CellZ are the distances between neighbouring heights, in metres.
	CellX, CellZ float64
	// Materials is an optional table of up to 255 surfaces.
	Materials []Material
	// CellMaterials optionally gives each cell's index in Materials, row by row, or [Hole].
	CellMaterials []uint8
}

// Hole is the entry of [HeightFieldDef.CellMaterials] that leaves a cell out.
const Hole = collide.Hole

// Scaled returns the shape stretched along its own axes; a negative factor mirrors it. The result is exact or refused:
// a sphere or capsule needs equal factors, and a cylinder equal ones along X and Z.
func (s Shape) Scaled(scale geom.Vec3) (Shape, error) { return wrapShape(s.geo.Scaled(scale)) }

// Validate reports a missing shape, or a dimension that is out of range.
func (s Shape) Validate() error { return s.geo.Validate() }

// ContentHash returns a hash that is equal for equal shapes, on every CPU. It is as cheap for a mesh as for a sphere.
func (s Shape) ContentHash() uint64 { return s.geo.ContentHash() }

// MarshalBinary encodes the shape exactly, in a form that is the same on every CPU.
func (s Shape) MarshalBinary() ([]byte, error) { return s.geo.AppendAsMade(nil), nil }

// UnmarshalBinary decodes what MarshalBinary wrote. The data need not be trusted: it passes the constructors' checks
// and limits, and after an error the shape is unchanged. A sphere, capsule, box or cylinder that
// was made out of range comes back as it was, for a world to refuse.
func (s *Shape) UnmarshalBinary(data []byte) error {
	geo, err := collide.DecodeAsMade(data)
	if err == nil {
		s.geo = geo
	}
	return err
}
