package rig

import (
	"math"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/gfx/instances"
	"github.com/takt3d/takt/internal/test/testenv"
	"github.com/takt3d/takt/systems/internal/rig/layout"
)

func randomTransform(r *geom.Rand) assets.Transform {
	return assets.Transform{Position: r.Direction(), Rotation: r.Rotation(), Scale: geom.V(r.Range(0.8, 1.2), r.Range(0.8, 1.2), r.Range(0.8, 1.2))}
}

// randomModel has a tree of nodes, and a clip whose tracks each have their own keys and interpolation.
func randomModel(r *geom.Rand) *assets.Model {
	m, clip := &assets.Model{Skins: []assets.Skin{{}}}, assets.Clip{Name: "clip", Duration: 1}
	for i := range 1 + r.IntN(40) {
		m.Nodes = append(m.Nodes, assets.Node{Parent: r.IntN(i+1) - 1, Transform: randomTransform(r), Weights: make([]float32, r.IntN(2))})
		m.Skins[0].Joints, m.Skins[0].InverseBind = append(m.Skins[0].Joints, i), append(m.Skins[0].InverseBind, randomTransform(r).Affine())
		t := assets.Track{Node: i, Property: assets.Property(r.IntN(3 + len(m.Nodes[i].Weights))), Interpolation: assets.Interpolation(r.IntN(3))}
		for at := r.Range(0, 0.3); at < 1; at += r.Range(0.3, 0.6) {
			j := JointOf(randomTransform(r))
			value := [][]float32{j.Position[:3], j.Rotation[:], j.Scale[:3], j.Position[:1]}[t.Property]
			if t.Interpolation == assets.CubicSpline {
				if t.Property == assets.Rotation {
					value[3] += 2 // keeps the curve far from the zero quaternion
				}
				value = slices.Concat(make([]float32, len(value)), value, make([]float32, len(value)))
			}
			t.Times, t.Values = append(t.Times, float32(at)), append(t.Values, value...)
		}
		clip.Tracks = append(clip.Tracks, t)
	}
	m.Clips = []assets.Clip{clip}
	return m
}

func apart(a *Matrix, b *assets.Affine) float64 {
	wide := a.Affine()
	return max(wide.X.Dist(b.X), wide.Y.Dist(b.Y), wide.Z.Dist(b.Z), wide.Position.Dist(b.Position))
}

func TestACompiledClipGivesThePoseOfItsTracks(t *testing.T) {
	random := geom.NewRand(1)
	for range 60 {
		m := randomModel(&random)
		r := New(m)
		var pose Pose
		var want, scratch assets.Posture
		r.Fit(&pose)
		for range 10 {
			time := random.Range(-0.1, 1.1)
			r.Clip("clip").Sample(&pose, time, r.All, &scratch)
			m.Rest(&want)
			m.Clips[0].Sample(&want, time, 1, nil)
			nodes, wantNodes := r.Compose(nil, &pose, r.All), m.Compose(nil, &want)
			skin, wantSkin := r.Skin(nil, nodes, 0), m.Skins[0].Matrices(nil, wantNodes)
			for i := range m.Nodes {
				if off := max(apart(&nodes[i], &wantNodes[i]), apart(&skin[i], &wantSkin[i])); !(off < 3e-3) {
					t.Fatalf("at %v s node %d is %v off", time, i, off)
				}
				if got := r.Morphs(&pose, i); len(got) > 0 && math.Abs(float64(got[0]-want.Weights[i][0])) > 1e-3 {
					t.Fatalf("node %d has the weight %v, want %v", i, got, want.Weights[i])
				}
			}
			one := random.IntN(len(m.Nodes))
			if part := r.Compose(nil, &pose, r.PlanFor([]int{one})); part[one] != nodes[one] {
				t.Fatalf("node %d differs when it is posed alone", one)
			}
		}
	}
}

func TestVectorAndPortableKernelsGiveTheSameBits(t *testing.T) {
	type kernel func(*layout.Args, []layout.Links, [][8]float32, int)
	for name, pair := range map[string][2]kernel{
		"sample": {sample, samplePortable}, "blend": {blend, blendPortable}, "add": {add, addPortable},
		"compose": {compose, composePortable}, "skin": {skin, skinPortable},
	} {
		var results [2]layout.Args
		for side, run := range pair {
			random := geom.NewRand(2)
			const n = 21
			a := layout.Args{Fraction: 0.3}
			for range 2 * n {
				weight := Weight{Position: float32(random.Float64()), Rotation: float32(random.Float64()), Scale: 1}
				matrix := instances.MatrixOf(new(randomTransform(&random).Affine()))
				a.A, a.B, a.Out = append(a.A, JointOf(randomTransform(&random))), append(a.B, JointOf(randomTransform(&random))), append(a.Out, JointOf(randomTransform(&random)))
				a.Cover, a.Mask, a.Nodes, a.Bind, a.Skin = append(a.Cover, weight), append(a.Mask, weight), append(a.Nodes, matrix), append(a.Bind, matrix), append(a.Skin, matrix)
			}
			run(&a, batches(n, func(i int) (int, int) { return i, n + i }), nil, n)
			results[side] = a
		}
		if !reflect.DeepEqual(results[0], results[1]) {
			t.Errorf("%s differs", name)
		}
	}
}

func TestAClipTooLargeToCompileIsSampledFromItsTracks(t *testing.T) {
	m := &assets.Model{Nodes: make([]assets.Node, 2000), Clips: []assets.Clip{{Name: "film", Duration: 2000}}}
	for i := range m.Nodes {
		m.Nodes[i] = assets.Node{Parent: -1, Transform: assets.Transform{Rotation: geom.Identity()}}
		m.Clips[0].Tracks = append(m.Clips[0].Tracks, assets.Track{Node: i, Times: []float32{float32(i), float32(i + 1)}, Values: []float32{0, 0, 0, 4, 0, 0}})
	}
	r := New(m)
	var pose Pose
	r.Fit(&pose)
	r.Clip("film").Sample(&pose, 7.5, r.All, new(assets.Posture))
	if len(r.Clip("film").joints) > 0 || pose.Joints[7].Position[0] != 2 {
		t.Errorf("it has %d keys, and gives %v", len(r.Clip("film").joints), pose.Joints[7])
	}
}

// The work that ozz-animation's sampling and local-to-model jobs do, for 1,000 knights at scattered phases.
func BenchmarkKnights(b *testing.B) {
	m, err := assets.LoadModel(os.DirFS(testenv.Shared(b, "gltf", "game", "kaykit-adventurers")), "Knight.glb")
	if err != nil {
		b.Fatal(err)
	}
	r := New(m)
	clip, poses, nodes, skins := r.Clip("Running_A"), make([]Pose, 1000), make([][]Matrix, 1000), make([][]Matrix, 1000)
	var scratch assets.Posture
	for name, skinned := range map[string]bool{"pose": false, "with skin": true} {
		b.Run(name, func(b *testing.B) {
			for frame := 0; b.Loop(); frame++ {
				for i := range poses {
					r.Fit(&poses[i])
					clip.Sample(&poses[i], float64((frame*20+i*37)%960)/1200, r.All, &scratch)
					nodes[i] = r.Compose(nodes[i], &poses[i], r.All)
					if skinned {
						skins[i] = r.Skin(skins[i], nodes[i], 0)
					}
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(poses)), "ns/knight")
		})
	}
}
