package collide

import (
	"math"
	"testing"

	"github.com/takt3d/takt/geom"
)

func TestTwoCylindersAreMeasuredAsGJKMeasuresThem(t *testing.T) {
	r, unsettled, longer := geom.NewRand(1), 0, 0
	const trials = 20000
	for trial := range trials {
		var a, b convex
		var f frame
		size := func() *Shape { return &Shape{Kind: Cylinder, Size: vec{X: r.Range(0.1, 1), Y: r.Range(0.1, 1)}} }
		// Many are nearly parallel or nearly square to each other.
		angle := [3]float64{r.Range(0, math.Pi), r.Range(0, 0.05), math.Pi/2 + r.Range(0, 0.05)}[trial%3]
		f.set(geom.AxisAngle(unitOr(level(r.Direction()), unitX), angle), r.Direction().Scale(3))
		a.set(size(), &identity)
		b.set(size(), &f)
		var want, got witness
		want.search(&a, &b, f.origin)
		gap := r.Range(-0.01, 0.02)
		b.shift(want.normal.Scale(gap - want.separation))
		var cache Cache
		for range 2 { // the second time from the cache
			if !got.nearestCylinders(&a, &b, 0.03, &cache) {
				unsettled++
				continue
			}
			// An overlap may have two ways out, and now and then the longer is found.
			if got.separation < gap-Slop/4 {
				longer++
			}
			if got.separation < gap-2*Slop || gap > 0 && math.Abs(got.separation-gap) > Slop/4 {
				t.Fatalf("trial %d: the separation is %v, want %v", trial, got.separation, gap)
			}
			if off := a.clampToCylinder(got.onA).Dist(got.onA) + b.clampToCylinder(got.onB).Dist(got.onB); off > Slop {
				t.Fatalf("trial %d: the points are %v m off the cylinders", trial, off)
			}
		}
	}
	if unsettled > trials/50 || longer > trials/200 {
		t.Errorf("of %d, %d were left to GJK and %d took the longer way out", 2*trials, unsettled, longer)
	}
}
