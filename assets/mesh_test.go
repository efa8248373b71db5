package assets

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/geom"
)

func TestShapesAreClosedAndFaceOutwards(t *testing.T) {
	for mesh, want := range map[*Mesh]float64{
		Box(1, 2, 3): 6, Sphere(1, 96): 4 * math.Pi / 3, Cylinder(1, 2, 96): 2 * math.Pi, Cone(1, 3, 96): math.Pi,
		Capsule(1, 4, 96): 10 * math.Pi / 3, Torus(2, 0.5, 96): math.Pi * math.Pi,
	} {
		volume := 0.0
		for i := 0; i < len(mesh.Indices); i += 3 {
			a, b, c := mesh.Vertex(mesh.Indices[i]), mesh.Vertex(mesh.Indices[i+1]), mesh.Vertex(mesh.Indices[i+2])
			volume += a.Dot(b.Cross(c)) / 6
			if faceNormal(a, b, c).Normalize().Dot(widen(mesh.Normals[mesh.Indices[i]])) < 0.99 {
				t.Fatalf("%s: triangle %d disagrees with its normal", mesh.Name, i/3)
			}
		}
		if math.Abs(volume/want-1) > 0.01 {
			t.Errorf("%s holds %v, want %v", mesh.Name, volume, want)
		}
	}
}

func TestDeformedBoundsHoldEveryVertex(t *testing.T) {
	rand := geom.NewRand(49)
	m := Capsule(0.3, 2, 12)
	m.Targets = make([]MorphTarget, 3)
	for range m.Positions {
		m.Joints = append(m.Joints, [4]uint16{uint16(rand.IntN(5)), uint16(rand.IntN(5)), uint16(rand.IntN(5))})
		m.Weights = append(m.Weights, normalizeWeights(mgl32.Vec4{float32(rand.Float64()), float32(rand.Float64()), float32(rand.IntN(2))}))
		for i := range m.Targets {
			m.Targets[i].Positions = append(m.Targets[i].Positions, rand.Direction().Add(geom.V(float64(i), 0, 0)).Mgl())
		}
	}
	for range 100 {
		var joints []Affine
		for range 5 {
			joints = append(joints, Transform{rand.Direction().Scale(10), rand.Rotation(), rand.Direction().Scale(3)}.Affine())
		}
		weights := []float32{float32(rand.Range(-2, 2)), float32(rand.Range(-2, 2)), float32(rand.IntN(2))}
		for _, joints := range [][]Affine{joints, nil} {
			box := m.DeformedBounds(joints, weights).Expand(1e-5)
			for _, v := range m.Indices {
				if p := m.DeformedVertex(v, joints, weights); !box.Contains(p) {
					t.Fatalf("%v is outside %v", p, box)
				}
			}
		}
	}
}

func TestAMatrixSplitsIntoTheTransformThatMakesIt(t *testing.T) {
	rand := geom.NewRand(1)
	for range 200 {
		a := Transform{rand.Direction(), rand.Rotation(), rand.Direction().Scale(5)}.Affine()
		b, p := a.Transform().Affine(), rand.Direction()
		inverse, _ := a.Inverse()
		if !near(a.Point(p), b.Point(p)) || !near(inverse.Point(a.Point(p)), p) {
			t.Fatalf("%v became %v", a, b)
		}
	}
}

func TestAMeshThatChangesEachFrameAllocatesNothing(t *testing.T) {
	m := HeightField(4, 4, 8, 8, func(x, _ float64) float64 { return x })
	if allocs := testing.AllocsPerRun(10, func() {
		m.Positions[0][1] += 10
		m.SmoothNormals()
		m.Bounds()
	}); allocs != 0 || m.Bounds().Max.Y != 108 {
		t.Errorf("%v allocations, and bounds %v", allocs, m.Bounds())
	}
}
