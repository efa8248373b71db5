package main

import (
	"math"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/gen/lowpoly"
	"github.com/takt3d/takt/systems"
)

var axisX, axisY, axisZ = geom.V(1, 0, 0), geom.V(0, 1, 0), geom.V(0, 0, 1)

func matte(rgb uint32) *assets.Material { return assets.NewMaterial(assets.Hex(rgb)) }

func glossy(rgb uint32, metallic float32) *assets.Material {
	m := matte(rgb)
	m.Metallic, m.Roughness = metallic, 0.3
	return m
}

func glowing(rgb uint32, strength float32) *assets.Material {
	m := glossy(rgb, 0)
	m.Emissive = assets.Hex(rgb).Scale(strength)
	return m
}

// model builds an assets.Model a node at a time.
type model struct{ assets.Model }

func (m *model) add(at systems.Transform, mesh *assets.Mesh, material *assets.Material) *model {
	m.Nodes = append(m.Nodes, assets.Node{Parent: -1, Skin: -1, Transform: assets.Transform(at), Parts: []assets.Part{{Mesh: mesh, Material: material}}})
	return m
}

// spinning makes a model turn and bob, in a clip named "spin".
func (m *model) spinning() *model {
	for i := range m.Nodes {
		m.Nodes[i].Parent = 0
	}
	m.Nodes = append([]assets.Node{{Name: "root", Parent: -1, Skin: -1, Transform: assets.Transform(systems.At(0, 0, 0))}}, m.Nodes...)
	m.Clips = []assets.Clip{{Name: "spin", Duration: 2, Tracks: []assets.Track{
		turn(0, 2, axisY, func(phase float64) float64 { return phase }),
		lift(0, 2, func(phase float64) float64 { return mul(0.12, geom.Sin(phase)) }),
	}}}
	return m
}

func (f folder) writeProps() {
	at, origin := systems.At, systems.At(0, 0, 0)
	upright, sideways := origin.Rotated(axisX, math.Pi/2), origin.Rotated(axisZ, math.Pi/2)
	iron, gold, wood := glossy(0x30343f, 0.5), glowing(0xffc233, 0.35), matte(0xb9793f)
	write := func(name string, m *model) { f.writeModel(name+".glb", &m.Model) }

	white := matte(0xffffff)
	white.Roughness = 0.55
	write("block", new(model).add(origin, lowpoly.Bevelled(1, 1, 1, 0.045), white))

	crystal, point := glowing(0x35f0ff, 1.3), lowpoly.Faceted(assets.Cone(0.5, 0.7, 6))
	write("gem", new(model).add(at(0, 0.75, 0), point, crystal).add(at(0, 0.05, 0).Rotated(axisX, math.Pi), point, crystal).spinning())

	hoop := assets.Cylinder(0.52, 0.1, 12)
	write("keg", new(model).add(origin, assets.Cylinder(0.5, 1, 12), glowing(0xe02818, 0.12)).
		add(at(0, 0.33, 0), hoop, iron).add(at(0, -0.33, 0), hoop, iron).add(origin, assets.Cylinder(0.51, 0.16, 12), gold))
	write("coin", new(model).add(upright, assets.Cylinder(0.3, 0.06, 12), gold).add(upright, assets.Torus(0.32, 0.07, 12), gold).spinning())
	write("clock", new(model).add(upright, assets.Cylinder(0.42, 0.12, 16), glowing(0xffffff, 0.4)).
		add(upright, assets.Torus(0.44, 0.1, 16), glowing(0x35e06a, 0.8)).
		add(at(0, 0.14, 0), assets.Box(0.06, 0.32, 0.16), iron).add(at(0.1, 0, 0), assets.Box(0.24, 0.06, 0.16), iron).spinning())
	write("bombs", new(model).add(origin, assets.Sphere(0.4, 14), iron).add(at(0, 0.42, 0), assets.Cylinder(0.1, 0.16, 8), gold).
		add(at(0.06, 0.6, 0), assets.Sphere(0.1, 6), glowing(0xff7020, 6)).spinning())

	red := glossy(0xe8402f, 0)
	write("cart", new(model).add(at(0, -0.05, 0), lowpoly.Bevelled(1.5, 0.4, 3, 0.1), red).
		add(at(0, 0.3, -0.85), lowpoly.Bevelled(1.3, 0.45, 1.1, 0.15), red).add(at(0, 0.5, 1), lowpoly.Bevelled(1.1, 0.8, 0.25, 0.08), wood).
		add(at(0, 0.05, -1.65).Rotated(axisX, 0.3), lowpoly.Bevelled(2.3, 0.8, 0.2, 0.06), gold).
		add(at(0, 0.75, -0.25).Rotated(axisX, 1), assets.Torus(0.22, 0.04, 10), iron).
		add(at(0, 0.95, 1.45), lowpoly.Bevelled(1.7, 0.08, 0.45, 0.03), glossy(0xffffff, 0)))
	write("wheel", new(model).add(sideways, assets.Cylinder(0.45, 0.36, 14), matte(0x22232a)).
		add(origin, assets.Box(0.4, 0.5, 0.12), gold).add(origin, assets.Box(0.4, 0.12, 0.5), gold))
}
