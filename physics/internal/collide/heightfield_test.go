package collide

import (
	"testing"

	"github.com/takt3d/takt/geom"
)

func TestTilesHaveTheBendsOfOneMeshThroughEveryEdit(t *testing.T) {
	r := geom.NewRand(1)
	def := HeightFieldDef{Heights: make([]float64, 36*35), Columns: 36, CellX: 1, CellZ: 2, CellMaterials: make([]uint8, 35*34)}
	for range 30 {
		def.CellMaterials[r.IntN(35*34)] = Hole
	}
	s, err := NewHeightField(def)
	for edit := 0; edit < 60 && err == nil; edit++ {
		from := geom.Vec2{X: r.Range(-20, 18), Y: r.Range(-36, 34)}
		s, err = s.WithHeights(from, geom.Vec2{X: from.X + 4, Y: from.Y + 8}, func(_, _, _ float64) float64 { return r.Range(-1, 1) })
		var vertices []vec
		var triangles [][3]uint32
		m := &s.Data.mesh
		for i := range m.count() {
			a, b, c := m.corners(i)
			vertices, triangles = append(vertices, a, b, c), append(triangles, [3]uint32{3 * uint32(i), 3*uint32(i) + 1, 3*uint32(i) + 2})
		}
		for i, want := range findBends(vertices, triangles) {
			if a, b, _ := m.corners(int32(i)); a != b && m.bendsOf(int32(i)) != want {
				t.Fatalf("edit %d: triangle %d has %v, want %v", edit, i, m.bendsOf(int32(i)), want)
			}
		}
	}
	if err != nil {
		t.Fatal(err)
	}
}
