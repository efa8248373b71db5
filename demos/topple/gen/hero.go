package main

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/gen/lowpoly"
	"github.com/takt3d/takt/systems"
)

// The hero's bones, which are also its first nodes.
const (
	root = iota
	chest
	head
	leftArm
	rightArm
	leftLeg
	rightLeg
)

var bones = []struct {
	name   string
	parent int
	at     geom.Vec3 // in the model's space
}{
	{"root", -1, geom.V(0, 0, 0)},
	{"chest", root, geom.V(0, 0.55, 0)},
	{"head", chest, geom.V(0, 1.1, 0)},
	{"left arm", chest, geom.V(-0.4, 1, 0)},
	{"right arm", chest, geom.V(0.4, 1, 0)},
	{"left leg", root, geom.V(-0.16, 0.55, 0)},
	{"right leg", root, geom.V(0.16, 0.55, 0)},
}

// hero returns a skinned robot, 1.6 m tall, that faces -Z.
func hero(rgb uint32) *assets.Model {
	m, skin := &assets.Model{Name: "hero"}, assets.Skin{Name: "skeleton"}
	for i, b := range bones {
		local := b.at
		if b.parent >= 0 {
			local = local.Sub(bones[b.parent].at)
		}
		m.Nodes = append(m.Nodes, assets.Node{Name: b.name, Parent: b.parent, Skin: -1, Transform: assets.Transform(systems.AtPoint(local))})
		skin.Joints, skin.InverseBind = append(skin.Joints, i), append(skin.InverseBind, assets.Transform(systems.AtPoint(b.at.Neg())).Affine())
	}
	var parts []assets.Part
	part := func(material *assets.Material) *assets.Mesh {
		parts = append(parts, assets.Part{Mesh: &assets.Mesh{}, Material: material})
		return parts[len(parts)-1].Mesh
	}
	paint, shell, dark, lamp := part(glossy(rgb, 0)), part(glossy(0xf4f1ea, 0)), part(glossy(0x1c2030, 0)), part(glowing(0x50f0ff, 2.5))
	bind(paint, chest, geom.V(0, 0.27, 0), lowpoly.Bevelled(0.62, 0.56, 0.44, 0.1))
	bind(shell, chest, geom.V(0, 0.3, 0.28), lowpoly.Bevelled(0.44, 0.42, 0.2, 0.05))
	bind(lamp, chest, geom.V(0, 0.34, 0.38), assets.Box(0.24, 0.07, 0.03))
	bind(shell, head, geom.V(0, 0.27, 0), lowpoly.Bevelled(0.66, 0.5, 0.54, 0.11))
	bind(dark, head, geom.V(0, 0.27, -0.25), lowpoly.Bevelled(0.48, 0.28, 0.08, 0.03))
	bind(dark, head, geom.V(0, 0.6, 0), assets.Box(0.03, 0.2, 0.03))
	bind(paint, head, geom.V(0, 0.73, 0), assets.Sphere(0.07, 8))
	for i, side := range []float64{-1, 1} {
		bind(lamp, head, geom.V(mul(side, 0.11), 0.28, -0.29), assets.Box(0.07, 0.13, 0.02))
		bind(paint, head, geom.V(mul(side, 0.34), 0.27, 0), lowpoly.Bevelled(0.1, 0.22, 0.22, 0.04))
		bind(shell, leftArm+i, geom.V(0, -0.15, 0), lowpoly.Bevelled(0.16, 0.42, 0.17, 0.05))
		bind(paint, leftArm+i, geom.V(0, -0.42, 0), lowpoly.Bevelled(0.21, 0.2, 0.22, 0.06))
		bind(dark, leftLeg+i, geom.V(0, -0.2, 0), assets.Box(0.15, 0.42, 0.15))
		bind(paint, leftLeg+i, geom.V(0, -0.45, -0.05), lowpoly.Bevelled(0.25, 0.2, 0.38, 0.06))
	}
	m.Nodes = append(m.Nodes, assets.Node{Name: "body", Parent: -1, Transform: assets.Transform(systems.At(0, 0, 0)), Parts: parts})
	m.Skins, m.Clips = []assets.Skin{skin}, heroClips()
	return m
}

// bind adds a piece to a skinned mesh, at an offset from the bone that moves it.
func bind(to *assets.Mesh, bone int, offset geom.Vec3, piece *assets.Mesh) {
	first := uint32(len(to.Positions))
	for i := range piece.Positions {
		to.Positions = append(to.Positions, piece.Vertex(uint32(i)).Add(bones[bone].at).Add(offset).Mgl())
		to.Normals = append(to.Normals, piece.Normals[i])
		to.Joints, to.Weights = append(to.Joints, [4]uint16{uint16(bone)}), append(to.Weights, mgl32.Vec4{1})
	}
	for i := range piece.IndexCount() {
		to.Indices = append(to.Indices, first+piece.Index(i))
	}
}

// A curve gives a value for a phase from 0 to 2π.
type curve func(phase float64) float64

func wave(middle, swing float64) curve {
	return func(phase float64) float64 { return middle + mul(swing, geom.Sin(phase)) }
}

func sample(node int, property assets.Property, seconds float64, value func(phase float64) []float32) assets.Track {
	const keys = 16
	track := assets.Track{Node: node, Property: property}
	for i := range keys + 1 {
		share := mul(float64(i), 1.0/keys)
		track.Times, track.Values = append(track.Times, float32(share*seconds)), append(track.Values, value(mul(2*math.Pi, share))...)
	}
	return track
}

func turn(node int, seconds float64, axis geom.Vec3, angle curve) assets.Track {
	return sample(node, assets.Rotation, seconds, func(phase float64) []float32 {
		q := geom.AxisAngle(axis, angle(phase))
		return []float32{float32(q.X), float32(q.Y), float32(q.Z), float32(q.W)}
	})
}

func lift(node int, seconds float64, height curve) assets.Track {
	return sample(node, assets.Translation, seconds, func(phase float64) []float32 { return []float32{0, float32(height(phase)), 0} })
}

func heroClips() []assets.Clip {
	// pose animates every bone, so that any two clips blend.
	pose := func(name string, seconds, hop, lean float64, armAxis geom.Vec3, left, right, leftStep, rightStep curve) assets.Clip {
		return assets.Clip{Name: name, Duration: seconds, Tracks: []assets.Track{
			lift(root, seconds, func(phase float64) float64 { return mul(hop, math.Abs(geom.Sin(phase))) }),
			turn(chest, seconds, axisX, wave(-lean, 0.03)), turn(head, seconds, axisY, wave(0, mul(seconds, 0.12))),
			turn(leftArm, seconds, armAxis, left), turn(rightArm, seconds, armAxis, right),
			turn(leftLeg, seconds, axisX, leftStep), turn(rightLeg, seconds, axisX, rightStep),
		}}
	}
	still := wave(0, 0)
	overarm := func(phase float64) float64 { return mul(3.6, geom.Exp(mul(phase, -0.5))) }
	return []assets.Clip{
		pose("idle", 3, 0, 0, axisZ, wave(-0.12, 0.05), wave(0.12, -0.05), still, still),
		pose("run", 0.5, 0.09, 0.2, axisX, wave(0.1, -1), wave(0.1, 1), wave(0, 0.95), wave(0, -0.95)),
		pose("jump", 0.6, 0, 0.05, axisZ, wave(-1.9, 0.2), wave(1.9, -0.2), wave(0.7, 0.1), wave(-0.5, 0.1)),
		pose("drive", 1, 0.01, -0.1, axisX, wave(1.2, 0.05), wave(1.2, -0.05), wave(1.3, 0), wave(1.3, 0)),
		pose("cheer", 0.9, 0.35, -0.1, axisZ, wave(-2.5, 0.4), wave(2.5, 0.4), wave(0, 0.2), wave(0, -0.2)),
		{Name: "throw", Duration: 0.45, Tracks: []assets.Track{turn(rightArm, 0.45, axisX, overarm)}},
	}
}
