package collide

import (
	"testing"

	"github.com/takt3d/takt/geom"
)

// distanceToEveryPart measures to each part in turn, without the shape's tree.
func distanceToEveryPart(a *Shape, pa *geom.Pose, b *Shape) float64 {
	parts, least := b.solids(), MaxSize
	if b.isSurface() {
		parts = int(b.Data.mesh.count())
	}
	for i := range parts {
		var part convex
		if part.setPart(b, int32(i)); !b.isSurface() || part.corners[0] != part.corners[1] {
			var w witness
			w.closest(&part, placed(a, pa))
			least = min(least, w.separation)
		}
	}
	return least
}

func TestCastsStopWhereSmallStepsFirstTouch(t *testing.T) {
	for kind := Sphere; kind <= Compound; kind++ {
		r, s, hits := geom.NewRand(uint64(kind)), Scratch{}, 0
		for trial := range 90 {
			target, probe := randomShape(&r, kind), Shape{Kind: Sphere}
			origin := at(0, 0, 0)
			start := geom.Pose{Position: along(vec{Y: 5}, r.Direction(), 1), Rotation: r.Rotation()}
			motion := r.Direction().Scale(0.5).Sub(start.Position).Scale(1.5)
			hit, ok := castRay(&target, origin, start.Position, motion, 1)
			if trial%3 != 0 {
				probe = randomShape(&r, convexKinds[trial%5])
				hit, ok = castShape(&probe, &start, motion, &target, origin, 1)
			}
			want, pose := 0.0, start
			for want <= 1 {
				pose.Position = along(start.Position, motion, want)
				gap := distanceToEveryPart(&probe, &pose, &target)
				if n, _ := Distance(&probe, &pose, &target, origin, 100, &s); n.Distance > gap+1e-6 {
					t.Fatalf("%s trial %d: distance is %g, but a part is at %g", kindNames[kind], trial, n.Distance, gap)
				}
				if gap < 2e-6 {
					break
				}
				want += gap / motion.Len()
			}
			if ok != (want <= 1) {
				t.Fatalf("%s trial %d: hit is %v, but stepping reached %g", kindNames[kind], trial, ok, want)
			}
			if ok {
				hits++
				near(t, kindNames[kind]+" fraction", hit.Fraction, want, 1e-4)
				outside := geom.PoseAt(along(hit.Point, hit.Normal, 1e-3))
				near(t, kindNames[kind]+" height of the normal's tip", distanceToEveryPart(&Shape{Kind: Sphere}, &outside, &target), 1e-3, 3e-4)
			}
		}
		if hits < 40 {
			t.Errorf("%s was hit only %d times", kindNames[kind], hits)
		}
	}
}

func TestRaysAlongAxesAndSeamsHit(t *testing.T) {
	field := ground(4, func(_, _ float64) float64 { return 0.5 })
	for _, s := range []Shape{ball(0.5), box(1, 1, 1), rod(Capsule, 0.2, 0.3), rod(Cylinder, 1, 0.5), field, asMesh(field)} {
		hit, ok := castRay(&s, at(1e5, 0, 0), geom.V(1e5, 2.5, 0), vec{Y: -4}, 1)
		if !ok || hit.Normal != unitY {
			t.Errorf("%s: hit %v, %+v", kindNames[s.Kind], ok, hit)
		}
		near(t, "fraction", hit.Fraction, 0.5, 1e-12)
		for _, direction := range []vec{unitX, unitY} {
			if _, ok := castRay(&s, at(0, 0, 0), vec{}, direction, 9); ok {
				t.Errorf("%s is hit from inside or behind", kindNames[s.Kind])
			}
		}
	}
}

func TestFastShapesStopAtAThinWall(t *testing.T) {
	small := box(0.1, 0.1, 0.1)
	pair := must(NewCompound([]Child{{small, *at(0.05, 0, 0)}, {small, *at(-0.05, 0.05, 0)}}))
	r, s := geom.NewRand(7), Scratch{}
	for _, wall := range []Shape{box(8, 0.02, 8), ground(8, func(_, _ float64) float64 { return 0.01 })} {
		for _, bullet := range []Shape{ball(0.05), small, pair, rod(Cylinder, 0.05, 0.05), rod(Capsule, 0.02, 0.1)} {
			for range 200 {
				sweep := Sweep{C0: geom.V(r.Range(-1, 1), r.Range(0.2, 4), r.Range(-1, 1)), C1: geom.V(0, r.Range(-4, -0.05), 0), Q0: r.Rotation()}
				sweep.Q1 = geom.AxisAngle(r.Direction(), r.Range(0, 0.7)).Mul(sweep.Q0)
				still := *at(0, 0, 0)
				hit, ok := TimeOfImpact(&bullet, &sweep, &wall, &still, 1, &s)
				pose := sweep.At(hit.Fraction)
				if gap := bullet.Bounds(&pose).Min.Y - 0.01; !ok || bullet.Kind != Compound && (gap < -2*Slop || gap > 2*Slop) || pose.Position.Y < 0.01 {
					t.Fatalf("%s at %s: hit %v with a gap of %g", kindNames[bullet.Kind], kindNames[wall.Kind], ok, gap)
				}
			}
		}
	}
}

func TestSweepsIgnoreNearMissesAndSeamsButNotBurrowing(t *testing.T) {
	tile, field, s := box(1, 1, 1), ground(8, func(_, _ float64) float64 { return 0.5 }), Scratch{}
	still := *at(0, 0, 0)
	sweep := func(from, to vec) *Sweep { return &Sweep{C0: from, C1: to, Q0: geom.Identity(), Q1: geom.Identity()} }
	for _, floor := range []Shape{tile, field} {
		for _, slider := range []Shape{ball(0.1), box(0.2, 0.2, 0.2)} {
			for _, y := range []float64{0.625, 0.6, 0.597} {
				if hit, ok := TimeOfImpact(&slider, sweep(geom.V(-3, y, 0.1), geom.V(3, y, 0.3)), &floor, &still, 1, &s); ok {
					t.Errorf("%s passing at %g is stopped: %+v", kindNames[slider.Kind], y, hit)
				}
			}
			down := sweep(vec{Y: 0.599}, vec{Y: -5})
			if hit, ok := TimeOfImpact(&slider, down, &floor, &still, 1, &s); !ok || down.At(hit.Fraction).Position.Y < 0.52 {
				t.Errorf("%s burrows through the %s", kindNames[slider.Kind], kindNames[floor.Kind])
			}
		}
	}
}
