package instances

import (
	"math"
	"testing"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
)

func TestBlendingAgreesWithPlacingTheBlendedTransform(t *testing.T) {
	rand, mesh := geom.NewRand(11), assets.Box(1, 2, 3)
	for i := range mesh.Positions {
		mesh.Positions[i] = mesh.Positions[i].Add([3]float32{1, -2, 4})
	}
	key := Key{Mesh: mesh, Material: assets.NewMaterial(assets.White), Layers: 1}
	var quick, portable, plain Table
	for range 3 { // later rounds overwrite
		var blends []Blend
		for slot := range uint32(80) {
			for _, table := range []*Table{&quick, &portable, &plain} {
				if table.Len() < 80 {
					table.SetColor(table.Add(key), [4]uint8{1, 2, 3, uint8(slot)})
				}
			}
			a := assets.Transform{Position: rand.Direction().Scale(1e5), Rotation: rand.Rotation(), Scale: rand.Direction()}
			b := assets.Transform{Position: a.Position.Add(rand.Direction()), Rotation: a.Rotation.Mul(geom.AxisAngle(rand.Direction(), 0.1)), Scale: a.Scale.Scale(2)}
			blends = append(blends, Blend{&a, &b, [3]float32{2, 3, 4}, slot})
			plain.Place(slot, new(a.Position.Lerp(b.Position, 0.3)), new(a.Rotation.Nlerp(b.Rotation, 0.3)), new(a.Scale.Mul(geom.V(2.6, 3.9, 5.2))))
		}
		quick.PlaceBlended(blends, 0.3)
		portable.placeBlendedPortable(blends, 0.3)
		plain.Refresh()
		for _, table := range []*Table{&quick, &portable} {
			table.Refresh()
			for slot := range uint32(80) {
				got, want, s, wantSphere := table.Affine(slot), plain.Affine(slot), table.spheres[slot], plain.spheres[slot]
				c, centre := &table.chunks[slot/ChunkSize], [3]float32{s.x, s.y, s.z}
				if off := got.X.Dist(want.X) + got.Y.Dist(want.Y) + got.Z.Dist(want.Z) + got.Position.Dist(want.Position); !(off < 1e-5) {
					t.Fatalf("slot %d is at %v, want %v", slot, got, want)
				}
				if !(wantSphere.distance(&centre) < 0.05) || math.Abs(float64(s.radius-wantSphere.radius)) > 1e-5 ||
					table.records[slot].Color != plain.records[slot].Color || c.mirrored != plain.chunks[slot/ChunkSize].mirrored {
					t.Fatalf("slot %d has the wrong sphere (%v, want %v), colour or winding", slot, s, wantSphere)
				}
				if box := (geom.AABB{Min: widen(c.low), Max: widen(c.high)}); !box.Contains(widen(centre)) || c.radius < s.radius || box.Size().X > 2.1e5 {
					t.Fatalf("slot %d lies outside its chunk's box", slot)
				}
			}
		}
	}
}
