package physics_test

import (
	"slices"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

func TestABatchGivesWhatSingleQueriesDoAndAllocatesNothing(t *testing.T) {
	m, random := newMedley(t, 100), geom.NewRand(1)
	m.SetWorkers(3)
	m.run(30)
	var b physics.QueryBatch
	for range 200 {
		at, along := random.Direction().Scale(5), random.Direction()
		b.Rays = append(b.Rays, physics.RayQuery{Ray: geom.Ray{Origin: at, Direction: along}, MaxDistance: 9})
		b.Casts = append(b.Casts, physics.CastQuery{Shape: cube, From: geom.PoseAt(at), Translation: along.Scale(4)})
		b.Overlaps = append(b.Overlaps, physics.OverlapQuery{Shape: physics.Sphere(2), At: geom.PoseAt(at)})
	}
	if n := testing.AllocsPerRun(20, func() { m.Query(b) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
	hits := 0
	for i, ray := range b.Rays {
		cast, overlap := b.Casts[i], b.Overlaps[i]
		rayHit, rayFound := m.RayCast(ray.Ray, ray.MaxDistance, ray.Filter)
		castHit, castFound := m.ShapeCast(cast.Shape, cast.From, cast.Translation, cast.Filter)
		if rayHit != ray.Hit || rayFound != ray.Found || castHit != cast.Hit || castFound != cast.Found ||
			!slices.Equal(overlap.Found, m.Overlap(overlap.Shape, overlap.At, overlap.Filter, nil)) {
			t.Fatalf("query %d differs", i)
		}
		if rayFound && castFound && len(overlap.Found) > 0 {
			hits++
		}
	}
	if hits == 0 {
		t.Error("nothing was hit")
	}
}
