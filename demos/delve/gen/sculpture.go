package main

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/gen/lowpoly"
	"github.com/takt3d/takt/systems"
)

var (
	axisX, axisY, axisZ = geom.V(1, 0, 0), geom.V(0, 1, 0), geom.V(0, 0, 1)
	at                  = systems.At
	origin              = at(0, 0, 0)
)

// A paint is a colour, and the material that it is a vertex colour of. Few materials make few draw calls.
type paint struct {
	color    assets.Color
	material *assets.Material
}

var dull, shiny = surface(0, 0.85), surface(0.35, 0.4)

func surface(metallic, roughness float32) *assets.Material {
	m := assets.NewMaterial(assets.White)
	m.Metallic, m.Roughness = metallic, roughness
	return m
}

func matte(rgb uint32) paint { return paint{assets.Hex(rgb), dull} }
func metal(rgb uint32) paint { return paint{assets.Hex(rgb), shiny} }

func glowing(rgb uint32, strength float32) paint {
	m := surface(0, 1)
	m.Emissive = assets.Hex(rgb).Scale(strength)
	return paint{assets.Hex(rgb).Scale(0.06), m}
}

func (p paint) shaded(factor float64) paint {
	return paint{p.color.Scale(float32(factor)), p.material}
}

// The palette.
var (
	stone, mortar, flag   = matte(0x8e939c), matte(0x23242e), matte(0x747a82)
	wood, leather, shadow = matte(0x8a5a34), matte(0x4d3222), matte(0x14121a)
	bone, clay, crimson   = matte(0xe8e0c8), matte(0xc0714a), matte(0xa82430)
	iron, steel, gold     = metal(0x4a4e5c), metal(0xc4ccdc), metal(0xf2b93b)
	ember, flame, spirit  = glowing(0xff6a14, 1.4), glowing(0xffc030, 1.9), glowing(0x3cf0d8, 1.6)
)

func box(x, y, z float64) *assets.Mesh { return lowpoly.Faceted(assets.Box(x, y, z)) }

func block(x, y, z float64) *assets.Mesh { return lowpoly.Bevelled(x, y, z, min(x, y, z)/4.5) }

func ball(radius float64) *assets.Mesh { return lowpoly.Faceted(assets.Sphere(radius, 8)) }

func spike(radius, height float64) *assets.Mesh {
	return lowpoly.Faceted(assets.Cone(radius, height, 4))
}

// tapered scales a shape's upper half across, as for a limb, a brick's face or a bowl.
func tapered(m *assets.Mesh, x, z float64) *assets.Mesh {
	for i, p := range m.Positions {
		if p[1] > 0 {
			m.Positions[i] = mgl32.Vec3{p[0] * float32(x), p[1], p[2] * float32(z)}
		}
	}
	return lowpoly.Faceted(m)
}

// drum is a cylinder with one radius at the bottom and another at the top.
func drum(bottom, top, height float64, sides int) *assets.Mesh {
	return tapered(assets.Cylinder(bottom, height, sides), top/bottom, top/bottom)
}

// A sculpture is a model that is being put together from painted shapes.
type sculpture struct {
	assets.Model
	scale float64
	node  int // takes the shapes
	joint int // moves them, if that node is skinned
	seen  map[vertex]uint32
}

type vertex struct {
	mesh             *assets.Mesh
	position, normal mgl32.Vec3
	color            assets.Color
	joint            int
}

func newSculpture() *sculpture {
	s := &sculpture{scale: 1, seen: map[vertex]uint32{}}
	return s.part("root", "", geom.Vec3{})
}

// part adds a node, which takes the shapes that follow.
func (s *sculpture) part(name, parent string, offset geom.Vec3) *sculpture {
	s.node = len(s.Nodes)
	s.Nodes = append(s.Nodes, assets.Node{Name: name, Parent: s.FindNode(parent), Skin: -1, Transform: assets.Transform(systems.AtPoint(offset.Scale(s.scale)))})
	return s
}

func (s *sculpture) meshFor(material *assets.Material) *assets.Mesh {
	parts := &s.Nodes[s.node].Parts
	if i := slices.IndexFunc(*parts, func(p assets.Part) bool { return p.Material == material }); i >= 0 {
		return (*parts)[i].Mesh
	}
	*parts = append(*parts, assets.Part{Mesh: new(assets.Mesh), Material: material})
	return (*parts)[len(*parts)-1].Mesh
}

// restOf returns where a node is in the model. No node is turned at rest.
func (s *sculpture) restOf(node int) (place geom.Vec3) {
	for ; node >= 0; node = s.Nodes[node].Parent {
		place = place.Add(s.Nodes[node].Transform.Position)
	}
	return place
}

// add places a shape relative to the node, or to the joint.
func (s *sculpture) add(place systems.Transform, shape *assets.Mesh, p paint) *sculpture {
	mesh, skinned, from := s.meshFor(p.material), s.Nodes[s.node].Skin >= 0, geom.Vec3{}
	if skinned {
		from = s.restOf(s.joint)
	}
	corners, affine := make([]geom.Vec3, 3), assets.Transform(place).Affine()
	for triangle := range shape.TriangleCount() {
		for i := range corners {
			corners[i] = affine.Point(shape.Vertex(shape.Index(3*triangle + i))).Scale(s.scale).Add(from)
		}
		normal := corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0]))
		if normal.LenSq() < 1e-14 {
			continue
		}
		for _, corner := range corners {
			s.addVertex(vertex{mesh, corner.Mgl(), normal.Normalize().Mgl(), p.color, s.joint}, skinned)
		}
	}
	return s
}

func (s *sculpture) addVertex(v vertex, skinned bool) {
	m := v.mesh
	index, known := s.seen[v]
	if !known {
		index = uint32(len(m.Positions))
		s.seen[v] = index
		m.Positions, m.Normals, m.Colors = append(m.Positions, v.position), append(m.Normals, v.normal), append(m.Colors, v.color)
		if skinned {
			m.Joints, m.Weights = append(m.Joints, [4]uint16{uint16(v.joint)}), append(m.Weights, mgl32.Vec4{1})
		}
	}
	m.Indices = append(m.Indices, index)
}

var sides = [2]float64{-1, 1}
