package physics

import (
	"slices"

	"github.com/takt3d/takt/geom"
)

// Kind returns which constructor made the shape.
func (s Shape) Kind() ShapeKind { return ShapeKind(s.geo.Kind) }

// Radius returns the radius of a sphere, capsule or cylinder, and 0 for other shapes.
func (s Shape) Radius() float64 {
	if k := s.Kind(); k == ShapeSphere || k == ShapeCapsule || k == ShapeCylinder {
		return s.geo.Size.X
	}
	return 0
}

// Size returns the shape's full extent along its own axes: a box's size, and in Y a capsule's or cylinder's height.
func (s Shape) Size() geom.Vec3 { return s.Bounds(geom.PoseAt(geom.Vec3{})).Size() }

// Bounds returns a box around the shape at a pose.
func (s Shape) Bounds(at geom.Pose) geom.AABB { return s.geo.Bounds(&at) }

// Volume returns the shape's volume in m³, which is 0 for a mesh or height field.
func (s Shape) Volume() float64 { return s.geo.Mass(1).Mass }

// VolumeBelow returns how much of the shape at a pose lies below a height, in m³, and the centre of that part: what a
// fluid with its surface there buoys up.
func (s Shape) VolumeBelow(at geom.Pose, height float64) (volume float64, centre geom.Vec3) {
	return s.geo.VolumeBelow(&at, height)
}

// Points returns a copy of a hull's vertices, and nil for other shapes.
func (s Shape) Points() []geom.Vec3 {
	if s.Kind() != ShapeHull {
		return nil
	}
	return slices.Clone(s.geo.HullVertices())
}

// MeshDef returns a copy of a mesh's description, and the zero value for other shapes.
func (s Shape) MeshDef() MeshDef {
	if s.Kind() != ShapeMesh {
		return MeshDef{}
	}
	def := s.geo.MeshDef()
	return MeshDef{def.Vertices, def.Triangles, convertMaterials[Material](def.Materials), def.TriangleMaterials}
}

// HeightFieldDef returns a copy of a height field's description, and the zero value for other shapes.
func (s Shape) HeightFieldDef() HeightFieldDef {
	if s.Kind() != ShapeHeightField {
		return HeightFieldDef{}
	}
	def := s.geo.HeightFieldDef()
	return HeightFieldDef{def.Heights, def.Columns, def.CellX, def.CellZ, convertMaterials[Material](def.Materials), def.CellMaterials}
}

// Children returns a copy of a compound's children, and nil for other shapes.
func (s Shape) Children() (children []Child) {
	if s.Kind() != ShapeCompound {
		return nil
	}
	for _, c := range s.geo.Children() {
		children = append(children, Child{Shape{c.Shape}, c.Pose.Position, c.Pose.Rotation})
	}
	return children
}

// Triangulate returns a surface for drawing the shape: three positions and normals for each triangle,
// counter-clockwise from outside. Round shapes have smooth normals.
func (s Shape) Triangulate() (positions, normals []geom.Vec3) {
	s.geo.Triangles(func(p, n [3]geom.Vec3) {
		positions, normals = append(positions, p[:]...), append(normals, n[:]...)
	})
	return positions, normals
}

// EachTriangle calls visit with the corners of each triangle that [Shape.Triangulate] returns, without storing them.
func (s Shape) EachTriangle(visit func(a, b, c geom.Vec3)) {
	s.geo.Triangles(func(p, _ [3]geom.Vec3) { visit(p[0], p[1], p[2]) })
}
