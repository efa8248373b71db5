package physics_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

func mustShape(s physics.Shape, err error) physics.Shape {
	if err != nil {
		panic(err)
	}
	return s
}

func squareDef() physics.MeshDef {
	return physics.MeshDef{
		Vertices:  []geom.Vec3{{X: -1, Z: -1}, {X: -1, Z: 1}, {X: 1, Z: 1}, {X: 1, Z: -1}},
		Triangles: [][3]uint32{{0, 1, 2}, {0, 2, 3}},
		Materials: []physics.Material{{Friction: 0.1, Tag: 1}, {Friction: 0.9, Tag: 2}}, TriangleMaterials: []uint8{0, 1},
	}
}

func hillDef() physics.HeightFieldDef {
	return physics.HeightFieldDef{Heights: []float64{0, 0, 0, 0, 1, 0, 0, 0, 0}, Columns: 3, CellX: 2, CellZ: 3, CellMaterials: []uint8{0, 0, 0, physics.Hole}}
}

func everyKindOfShape() []physics.Shape {
	wedge := mustShape(physics.Hull([]geom.Vec3{{}, {X: 1}, {Y: 1}, {Z: 1}, {X: 0.1, Y: 0.1, Z: 0.1}}))
	return []physics.Shape{
		physics.Sphere(0.5), physics.Capsule(0.3, 1.8), physics.Box(1, 2, 3), physics.Cylinder(0.5, 2), wedge,
		mustShape(physics.Mesh(squareDef())), mustShape(physics.HeightField(hillDef())),
		mustShape(physics.Compound(
			physics.Child{Shape: wedge, Position: geom.V(2, 0, 0), Rotation: geom.Euler(1, 2, 3)},
			physics.Child{Shape: physics.Box(1, 1, 1), Rotation: geom.Euler(0.5, 0, 0)})),
	}
}

func TestShapesSurviveEncodingAndDamageIsHarmless(t *testing.T) {
	hashes := map[uint64]bool{}
	for _, original := range append(everyKindOfShape(), physics.Shape{}) {
		doubled, _ := original.Scaled(geom.V(2, 2, 2))
		for _, s := range slices.Compact([]physics.Shape{original, doubled}) {
			data, _ := s.MarshalBinary()
			var got physics.Shape
			if err := got.UnmarshalBinary(data); err != nil || got != s || hashes[s.ContentHash()] {
				t.Errorf("%v: error %v, equal %v, hash repeated %v", s.Kind(), err, got == s, hashes[s.ContentHash()])
			}
			hashes[s.ContentHash()] = true
			for i := range data {
				if got.UnmarshalBinary(data[:i]) == nil {
					t.Errorf("%v: %d of %d bytes decode", s.Kind(), i, len(data))
				}
				damaged := slices.Clone(data)
				damaged[i] ^= 0x55
				if got.UnmarshalBinary(damaged) == nil && got.Kind() != physics.ShapeNone && got.Validate() != nil {
					t.Errorf("%v: damage at byte %d gives an invalid shape", s.Kind(), i)
				}
			}
		}
	}
}

func TestShapesGiveBackWhatMadeThem(t *testing.T) {
	s := everyKindOfShape()
	for i, same := range []physics.Shape{
		physics.Sphere(s[0].Radius()), physics.Capsule(s[1].Radius(), s[1].Size().Y),
		physics.Box(s[2].Size().X, s[2].Size().Y, s[2].Size().Z), physics.Cylinder(s[3].Radius(), s[3].Size().Y),
		mustShape(physics.Hull(s[4].Points())), mustShape(physics.Mesh(s[5].MeshDef())),
		mustShape(physics.HeightField(s[6].HeightFieldDef())), mustShape(physics.Compound(s[7].Children()...)),
	} {
		if same != s[i] || same.Kind() != physics.ShapeKind(i+1) {
			t.Errorf("a rebuilt %v differs", s[i].Kind())
		}
	}
	if !reflect.DeepEqual(s[5].MeshDef(), squareDef()) || !reflect.DeepEqual(s[6].HeightFieldDef(), hillDef()) {
		t.Error("a description changed")
	}
}

func TestDrawnSolidsEncloseTheirVolumeAtAnyScale(t *testing.T) {
	for _, original := range everyKindOfShape() {
		for _, scale := range []geom.Vec3{{X: 1, Y: 1, Z: 1}, {X: -2, Y: 2, Z: 2}, {X: 2, Y: 1, Z: 3}} {
			s, err := original.Scaled(scale)
			if refuse := original.Radius() > 0 && scale.Z == 3 || original.Kind() == physics.ShapeHeightField && scale.X < 0; refuse != (err != nil) {
				t.Errorf("%v at %v: error %v", original.Kind(), scale, err)
			}
			positions, normals := s.Triangulate()
			volume, want := 0.0, original.Volume()*math.Abs(scale.X*scale.Y*scale.Z)
			for i := 0; i < len(positions); i += 3 {
				a, b, c := positions[i], positions[i+1], positions[i+2]
				volume += a.Dot(b.Cross(c)) / 6
				if face := b.Sub(a).Cross(c.Sub(a)); face.Normalize().Dot(normals[i]) < 0.9 || want == 0 && face.Y <= 0 {
					t.Fatalf("%v at %v has a triangle that faces the wrong way", s.Kind(), scale)
				}
			}
			if err == nil && want > 0 && (math.Abs(volume/want-1) > 0.04 || math.Abs(s.Volume()/want-1) > 1e-9) {
				t.Errorf("%v at %v: volume %g, drawn %g, want %g", s.Kind(), scale, s.Volume(), volume, want)
			}
		}
	}
}

func TestBadShapesAreRefusedByField(t *testing.T) {
	second := func(_ physics.Shape, err error) error { return err }
	mesh := func(spoil func(*physics.MeshDef)) error {
		def := squareDef()
		spoil(&def)
		return second(physics.Mesh(def))
	}
	for want, err := range map[string]error{
		"shape is missing":            physics.Shape{}.Validate(),
		"sphere radius is NaN":        physics.Sphere(math.NaN()).Validate(),
		"box size y is 0":             physics.Box(1, 0, 1).Validate(),
		"capsule height is 1":         physics.Capsule(1, 1).Validate(),
		"cylinder height is +Inf":     physics.Cylinder(1, math.Inf(1)).Validate(),
		"triangle 1 names vertex 4":   mesh(func(d *physics.MeshDef) { d.Triangles[1][2] = 4 }),
		"vertex 2 is":                 mesh(func(d *physics.MeshDef) { d.Vertices[2].Y = math.NaN() }),
		"triangle 0 names material 2": mesh(func(d *physics.MeshDef) { d.TriangleMaterials[0] = 2 }),
		"material 1: friction":        mesh(func(d *physics.MeshDef) { d.Materials[1].Friction = -1 }),
		"none has any area":           mesh(func(d *physics.MeshDef) { clear(d.Vertices) }),
		"needs whole rows":            second(physics.HeightField(physics.HeightFieldDef{Heights: make([]float64, 5), Columns: 2})),
		"child 0: sphere radius":      second(physics.Compound(physics.Child{Shape: physics.Sphere(-1)})),
		"not zero":                    second(physics.Box(1, 1, 1).Scaled(geom.V(1, 0, 1))),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestAShapeThatIsOutOfRangeSurvivesEncodingToBeRefused(t *testing.T) {
	for _, s := range []physics.Shape{physics.Sphere(-1), physics.Box(1, 0, 1), physics.Capsule(1e9, 1), physics.Cylinder(1, 1e30)} {
		data, _ := s.MarshalBinary()
		var got physics.Shape
		if err := got.UnmarshalBinary(data); err != nil || got != s || got.Validate() == nil {
			t.Errorf("%v of %v: %v", s.Kind(), s.Size(), err)
		}
	}
}
