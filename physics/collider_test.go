package physics_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

// addBlocks gives a body a raft of cubes, and calls each after every one.
func (r *rig) addBlocks(b physics.Body, count int, each func()) (blocks []physics.Collider) {
	for i := range count {
		def := physics.DefaultCollider(cube)
		def.Offset.Position = geom.V(float64(i%64), 0, float64(i/64))
		block, err := r.AddCollider(b, def)
		r.ok(err)
		blocks = append(blocks, block)
		each()
	}
	return blocks
}

func TestPuttingOffAMassChangesNothing(t *testing.T) {
	build := func(eager bool) (reads []any) {
		r := newRig(t)
		each := func() {
			if eager {
				r.Hash()
			}
		}
		r.add(physics.Static, physics.Box(400, 1, 400), geom.V(0, -1, 0))
		raft := r.add(physics.Dynamic, cube, geom.Vec3{}, withSpin(geom.V(0, 1, 0)))
		blocks := r.addBlocks(raft, 100, each)
		reads = append(reads, r.Mass(raft), r.VelocityAt(raft, geom.Vec3{}))
		r.ok(r.ApplyImpulseAt(raft, geom.V(1e4, 0, 0), geom.V(0, 0, 5)))
		r.Step(tickLength)
		for i := range 60 {
			r.DestroyCollider(blocks[i*37%100])
			each()
		}
		reads = append(reads, r.Mass(raft), len(slices.Collect(r.Colliders(raft))))
		r.Step(tickLength)
		return append(reads, r.Hash())
	}
	lazy, eager := build(false), build(true)
	if !slices.Equal(lazy, eager) || lazy[3] != 41 {
		t.Errorf("got %v, want %v, with 41 colliders left", lazy, eager)
	}
}

// BenchmarkManyColliders builds a body and takes it apart, oldest first. The time for each collider should not grow.
func BenchmarkManyColliders(b *testing.B) {
	for _, count := range []int{300, 3000, 30000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			r := newRig(b)
			for b.Loop() {
				raft := r.add(physics.Dynamic, cube, geom.Vec3{})
				blocks := r.addBlocks(raft, count, func() {})
				r.Step(tickLength)
				for _, block := range blocks {
					r.DestroyCollider(block)
				}
				r.DestroyBody(raft)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*count), "ns/collider")
		})
	}
}
