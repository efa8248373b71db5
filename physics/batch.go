package physics

import (
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/base/pool"
)

// A RayQuery is the arguments and the results of a [World.RayCast].
type RayQuery struct {
	Ray         geom.Ray
	MaxDistance float64
	Filter      Filter

	Hit   Hit
	Found bool
}

// A CastQuery is the arguments and the results of a [World.ShapeCast].
type CastQuery struct {
	Shape       Shape
	From        geom.Pose
	Translation geom.Vec3
	Filter      Filter

	Hit   Hit
	Found bool
}

// An OverlapQuery is the arguments and the results of a [World.Overlap].
type OverlapQuery struct {
	Shape  Shape
	At     geom.Pose
	Filter Filter

	// Found is overwritten, and its memory reused.
	Found []Party
}

// A QueryBatch is queries to answer together. Keep one and refill its slices, and it allocates nothing.
type QueryBatch struct {
	Rays     []RayQuery
	Casts    []CastQuery
	Overlaps []OverlapQuery
}

// Query fills in the results of a batch on the world's workers. They are those of the single calls. A filter's Accept
// may be called from several goroutines at once.
func (w *World) Query(b QueryBatch) {
	p := borrowProbe()
	defer p.giveBack()
	p.batch = batchJob{w, b}
	defer func() { p.batch = batchJob{} }()
	const grain = 32 // some 10 µs of rays: much longer than claiming them takes
	pool.For(w.workers, len(b.Rays)+len(b.Casts)+len(b.Overlaps), grain, &p.batch)
}

type batchJob struct {
	world *World
	QueryBatch
}

// Run implements pool.Job.
func (j *batchJob) Run(lo, hi, _ int) {
	w, rays, casts := j.world, len(j.Rays), len(j.Rays)+len(j.Casts)
	for i := lo; i < hi; i++ {
		switch {
		case i < rays:
			q := &j.Rays[i]
			q.Hit = Hit{}
			q.Found = w.castRay(&q.Hit, &q.Ray, q.MaxDistance, &q.Filter)
		case i < casts:
			q := &j.Casts[i-rays]
			q.Hit = Hit{}
			q.Found = w.castShape(&q.Hit, &q.Shape, q.From, q.Translation, &q.Filter)
		default:
			q := &j.Overlaps[i-casts]
			q.Found = w.Overlap(q.Shape, q.At, q.Filter, q.Found[:0])
		}
	}
}
