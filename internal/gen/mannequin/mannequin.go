// Package mannequin makes a skinned figure with a sword and a few clips, for the examples and the tests.
// It is 1.8 m tall, and faces +Z with its arms down.
package mannequin

import (
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/gen/glb"
)

type bone struct {
	name, parent string
	at           geom.Vec3 // in the model's space
	// Its flesh is a capsule from there to tip.
	tip    geom.Vec3
	radius float64
	color  uint32
}

const skin, tunic, hose, boot = 0xe8c39e, 0x3d7fd1, 0x39424e, 0x6b4428

func bones() []bone {
	all := []bone{
		{name: "root"},
		{"hips", "root", geom.V(0, 0.95, 0), geom.V(0, 1.05, 0), 0.15, hose},
		{"spine", "hips", geom.V(0, 1.12, 0), geom.V(0, 1.36, 0), 0.17, tunic},
		{"head", "spine", geom.V(0, 1.6, 0), geom.V(0, 1.68, 0.02), 0.12, skin},
	}
	for i, side := range []string{".l", ".r"} {
		at := func(x, y, z float64) geom.Vec3 { return geom.V(x*float64(1-2*i), y, z) }
		all = append(all,
			bone{"upperarm" + side, "spine", at(0.23, 1.42, 0), at(0.25, 1.14, -0.02), 0.06, tunic},
			bone{"lowerarm" + side, "upperarm" + side, at(0.25, 1.14, -0.02), at(0.26, 0.88, 0), 0.05, skin},
			bone{"hand" + side, "lowerarm" + side, at(0.26, 0.88, 0), at(0.26, 0.83, 0), 0.055, skin},
			bone{"upperleg" + side, "hips", at(0.1, 0.92, 0), at(0.1, 0.5, 0.02), 0.085, hose},
			bone{"lowerleg" + side, "upperleg" + side, at(0.1, 0.5, 0.02), at(0.1, 0.08, 0), 0.065, hose},
			bone{"foot" + side, "lowerleg" + side, at(0.1, 0.08, 0), at(0.1, 0.06, 0.14), 0.06, boot})
	}
	return all
}

// Model returns the figure. Its clips are Idle, Walk (at 1.5 m/s), Run (at 4.5 m/s), Strike, Flinch, and Circle,
// in which the root walks a quarter of a circle of radius 2 m.
func Model() *assets.Model {
	m, body := &assets.Model{Name: "mannequin", Skins: []assets.Skin{{Name: "body"}}}, &assets.Mesh{Name: "body"}
	all := bones()
	for i, b := range all {
		parent, offset := m.FindNode(b.parent), b.at
		if parent >= 0 {
			offset = b.at.Sub(all[parent].at)
		}
		m.Nodes = append(m.Nodes, assets.Node{Name: b.name, Parent: parent, Transform: at(offset), Skin: -1})
		m.Skins[0].Joints, m.Skins[0].InverseBind = append(m.Skins[0].Joints, i), append(m.Skins[0].InverseBind, at(b.at.Neg()).Affine())
		if b.radius > 0 {
			addFlesh(body, b, i)
		}
	}
	steel := assets.NewMaterial(assets.Hex(0xd8dde3))
	steel.Metallic, steel.Roughness = 0.8, 0.35
	m.Nodes = append(m.Nodes,
		assets.Node{Name: "sword", Parent: m.FindNode("hand.r"), Transform: at(geom.V(0, -0.04, 0.42)), Skin: -1,
			Parts: []assets.Part{{Mesh: assets.Box(0.02, 0.06, 1), Material: steel}}},
		assets.Node{Name: "body", Parent: -1, Transform: at(geom.Vec3{}), Parts: []assets.Part{{Mesh: body, Material: assets.NewMaterial(assets.White)}}})
	m.Clips = clips(m)
	return m
}

// GLB returns the figure as a file.
func GLB() []byte { return encode(Model()) }

// WithoutClips returns a file of the figure that has to borrow its clips.
func WithoutClips() []byte {
	m := Model()
	m.Clips = nil
	return encode(m)
}

func encode(m *assets.Model) []byte {
	data, err := glb.Encode(m)
	if err != nil {
		panic(err)
	}
	return data
}

func at(position geom.Vec3) assets.Transform {
	return assets.Transform{Position: position, Rotation: geom.Identity(), Scale: geom.V(1, 1, 1)}
}

func addFlesh(body *assets.Mesh, b bone, joint int) {
	capsule, first := assets.Capsule(b.radius, b.at.Dist(b.tip)+2*b.radius, 10), uint32(len(body.Positions))
	place := geom.Pose{Position: b.at.Lerp(b.tip, 0.5), Rotation: geom.RotationBetween(geom.V(0, 1, 0), b.tip.Sub(b.at).Normalize())}
	for i := range capsule.Positions {
		body.Positions = append(body.Positions, place.Apply(capsule.Vertex(uint32(i))).Mgl())
		body.Normals = append(body.Normals, place.Rotation.Rotate(geom.Vec3FromMgl(capsule.Normals[i])).Mgl())
		body.Colors = append(body.Colors, assets.Hex(b.color))
		body.Joints, body.Weights = append(body.Joints, [4]uint16{uint16(joint)}), append(body.Weights, [4]float32{1})
	}
	for _, index := range capsule.Indices {
		body.Indices = append(body.Indices, first+index)
	}
}
