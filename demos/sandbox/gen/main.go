// Command gen writes the sandbox's model: a metronome 7 m tall.
package main

import (
	"log"
	"math"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/base/atomicfile"
	"github.com/takt3d/takt/internal/gen/glb"
	"github.com/takt3d/takt/systems"
)

func surface(rgb uint32, metallic, roughness float32) *assets.Material {
	m := assets.NewMaterial(assets.Hex(rgb))
	m.Metallic, m.Roughness = metallic, roughness
	return m
}

// tapered returns a box whose top is narrower than its base by a factor in X and Z.
func tapered(x, y, z float64, narrowX, narrowZ float32) *assets.Mesh {
	m := assets.Box(x, y, z)
	for i, p := range m.Positions {
		if p[1] > 0 {
			m.Positions[i][0], m.Positions[i][2] = float32(p[0]*narrowX), float32(p[2]*narrowZ)
		}
	}
	m.Tangents = nil
	m.FlatNormals()
	return m
}

func main() {
	wood, dark := surface(0x8a4523, 0, 0.35), surface(0x2b1a12, 0, 0.5)
	brass, ivory := surface(0xf0c060, 1, 0.25), surface(0xf2ead6, 0, 0.6)
	model := &assets.Model{Name: "metronome"}
	add := func(name string, parent int, at systems.Transform, mesh *assets.Mesh, material *assets.Material) int {
		model.Nodes = append(model.Nodes, assets.Node{
			Name: name, Parent: parent, Transform: assets.Transform(at), Skin: -1, Parts: []assets.Part{{Mesh: mesh, Material: material}},
		})
		return len(model.Nodes) - 1
	}
	across := geom.V(1, 0, 0)
	add("plinth", -1, systems.At(0, 0.25, 0), assets.Box(4.4, 0.5, 3.6), dark)
	add("case", -1, systems.At(0, 3.5, 0), tapered(3.8, 6, 3, 0.28, 0.36), wood)
	add("cap", -1, systems.At(0, 6.75, 0), tapered(1.3, 0.5, 1.3, 0.1, 0.1), brass)
	lean := -geom.Atan2(0.96, 6) // of the case's front
	face := add("scale", -1, systems.At(0, 3.9, 0.97).Rotated(across, lean), tapered(1.3, 4.4, 0.06, 0.5, 1), ivory)
	mark := assets.Box(0.4, 0.05, 0.04)
	for i := range 9 {
		add("mark", face, systems.At(0, float64(float64(i)*0.45)-1.7, 0.03), mark, dark)
	}
	hub := add("hub", face, systems.At(0, -2.5, 0.25), assets.Sphere(0.3, 16), brass)
	add("rod", hub, systems.At(0, 2.6, 0), assets.Cylinder(0.06, 5.2, 12), brass)
	add("weight", hub, systems.At(0, 3.8, 0), tapered(0.4, 0.6, 0.25, 1.8, 1), brass)

	swing := assets.Track{Node: hub, Property: assets.Rotation}
	const keys, seconds = 32, 2
	for i := range keys + 1 {
		phase := float64(float64(i) / keys)
		q := geom.AxisAngle(geom.V(0, 0, 1), 0.5*geom.Sin(2*math.Pi*phase))
		swing.Times, swing.Values = append(swing.Times, float32(phase*seconds)), append(swing.Values, 0, 0, float32(q.Z), float32(q.W))
	}
	model.Clips = []assets.Clip{{Name: "swing", Duration: seconds, Tracks: []assets.Track{swing}}}

	data, err := glb.Encode(model)
	if err == nil {
		err = atomicfile.WriteBytes("metronome.glb", data)
	}
	if err != nil {
		log.Fatal(err)
	}
}
