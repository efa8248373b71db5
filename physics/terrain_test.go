package physics_test

import (
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

func level(columns, rows int) physics.HeightFieldDef {
	return physics.HeightFieldDef{Columns: columns, CellX: 1, CellZ: 1, Heights: make([]float64, columns*rows)}
}

func TestAnEditedHeightFieldIsOneThatWasBuiltSo(t *testing.T) {
	random := geom.NewRand(1)
	for _, size := range [][2]int{{2, 2}, {17, 18}, {40, 33}} {
		def := level(size[0], size[1])
		shape := mustShape(physics.HeightField(def))
		for range 12 {
			from := geom.Vec2{X: random.Range(-25, 20), Y: random.Range(-20, 15)}
			shape = mustShape(shape.WithHeights(from, geom.Vec2{X: from.X + 9, Y: from.Y + 9}, func(x, z, height float64) float64 {
				at := &def.Heights[int(z+float64(size[1]-1)/2)*size[0]+int(x+float64(size[0]-1)/2)]
				*at = height + random.Range(-0.3, 0.3)
				return *at
			}))
		}
		roll := func(s physics.Shape) uint64 {
			r := newRig(t)
			r.add(physics.Static, s, geom.Vec3{})
			for i := range 100 {
				x, z := float64(i%10)*3.1-15, float64(i/10)*3.1-15
				r.dynamic(physics.Box(2, 0.5, 2), geom.V(x, 1.5, z), withVelocity(geom.V(3, 0, 2)))
				hit, met := r.RayCast(geom.Ray{Origin: geom.V(x, 9, z), Direction: geom.V(0, -1, 0)}, 20, physics.Filter{SkipDynamic: true})
				if height, ok := s.HeightAt(x, z); ok != met || math.Abs(height-hit.Point.Y) > 1e-9 {
					t.Fatalf("the height at %v, %v is %v, but a ray finds %v", x, z, height, hit.Point.Y)
				}
			}
			r.run(60)
			return r.Hash()
		}
		edited := roll(shape)
		if built := mustShape(physics.HeightField(def)); built != shape {
			t.Fatalf("%v: the shapes differ", size)
		}
		data, _ := shape.MarshalBinary()
		var decoded physics.Shape
		if err := decoded.UnmarshalBinary(data); err != nil || roll(decoded) != edited {
			t.Errorf("%v: decoding gives another game, or %v", size, err)
		}
	}
}

func TestAnEditCostsWhatItChanges(t *testing.T) {
	shape := mustShape(physics.HeightField(level(513, 513)))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	mustShape(shape.WithHeights(geom.Vec2{X: 4, Y: 4}, geom.Vec2{X: 8, Y: 8}, func(_, _, h float64) float64 { return h - 1 }))
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 1<<19 {
		t.Errorf("editing 25 of 263,169 heights took %d bytes", after.TotalAlloc-before.TotalAlloc)
	}
	for _, bad := range []float64{math.NaN(), math.Inf(1), 2e6} {
		if _, err := shape.WithHeights(geom.Vec2{}, geom.Vec2{}, func(_, _, _ float64) float64 { return bad }); err == nil {
			t.Errorf("a height of %v is taken", bad)
		}
	}
}

func TestEditingTerrainMovesWhatIsOnItAndRollsBack(t *testing.T) {
	for _, rise := range []float64{-2, 0.1, 3} {
		c := troop{rig: newRig(t)}
		ground := c.add(physics.Static, mustShape(physics.HeightField(level(129, 129))), geom.Vec3{}, reporting)
		near, far, walker := c.dynamic(cube, geom.V(0, 0.5, 0)), c.dynamic(cube, geom.V(50, 0.5, 50)), c.enlist(geom.V(2, 0, 0), geom.Vec3{})
		c.march(60)
		var before physics.Snapshot
		c.Snapshot(&before)
		saved := *walker
		var hashes []uint64
		for range 2 {
			c.Restore(&before)
			*walker = saved
			c.changeCollider(ground, func(def *physics.ColliderDef) {
				def.Shape = mustShape(def.Shape.WithHeights(geom.Vec2{X: -4, Y: -4}, geom.Vec2{X: 4, Y: 4}, func(_, _, h float64) float64 { return h + rise }))
			})
			if c.march(1); c.IsAwake(far) || slices.ContainsFunc(c.events, func(e physics.Event) bool { return e.B.Body == far && e.Kind == physics.ContactEnd }) {
				t.Error("a body far from the edit is disturbed")
			}
			c.march(120)
			c.near("the crate", c.at(near).Y, rise+0.5, 0.01)
			c.near("the character", walker.Position.Y, rise, 0.01)
			hashes = append(hashes, c.Hash())
		}
		if hashes[0] != hashes[1] {
			t.Error("the edit gives another result after a rollback")
		}
	}
}
