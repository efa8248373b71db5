package body

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

// A RayQuery is the arguments and the results of a [RayCast].
type RayQuery struct {
	Ray         geom.Ray
	MaxDistance float64
	Filter      Filter

	Hit   Hit
	Found bool
}

// A CastQuery is the arguments and the results of a [ShapeCast].
type CastQuery struct {
	Shape       physics.Shape
	From        geom.Pose
	Translation geom.Vec3
	Filter      Filter

	Hit   Hit
	Found bool
}

// An OverlapQuery is the arguments and the results of an [Overlap].
type OverlapQuery struct {
	Shape  physics.Shape
	At     geom.Pose
	Filter Filter

	// Found is overwritten, and its memory reused.
	Found []Touch
}

// A QueryBatch is queries to answer together. Keep one and refill its slices, and it allocates nothing.
type QueryBatch struct {
	Rays     []RayQuery
	Casts    []CastQuery
	Overlaps []OverlapQuery

	bridge *bridge
}

// Run fills in the results on the world's workers. They are those of the single calls. A filter's Accept may be called
// from several goroutines at once.
func (q *QueryBatch) Run(w *ecs.World) {
	const grain = 32 // some 10 µs of rays: much longer than claiming them takes
	q.bridge = readBridge(w)
	ext.For(w, len(q.Rays)+len(q.Casts)+len(q.Overlaps), grain, (*batchJob)(q))
	q.bridge = nil
}

type batchJob QueryBatch

// Run implements ext.Job.
func (j *batchJob) Run(lo, hi, _ int) {
	b, rays, casts := j.bridge, len(j.Rays), len(j.Rays)+len(j.Casts)
	for i := lo; i < hi; i++ {
		switch {
		case i < rays:
			q := &j.Rays[i]
			q.Hit, q.Found = hitOf(b.world.RayCast(q.Ray, q.MaxDistance, b.filter(&q.Filter, q.Filter.accepts)))
		case i < casts:
			q := &j.Casts[i-rays]
			q.Hit, q.Found = hitOf(b.world.ShapeCast(q.Shape, q.From, q.Translation, b.filter(&q.Filter, q.Filter.accepts)))
		default:
			q := &j.Overlaps[i-casts]
			q.Found = b.overlap(q.Shape, q.At, &q.Filter, q.Found[:0])
		}
	}
}
