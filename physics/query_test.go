package physics_test

import (
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

// ballField scatters balls of every type of body, 100 km out, and returns their centres by tag.
func ballField(y *yard, r *geom.Rand) (origin geom.Vec3, centres []geom.Vec3) {
	origin = geom.V(1e5, 0, 0)
	for i := range 300 {
		centres = append(centres, origin.AddScaled(r.Direction(), r.Range(0, 15)))
		y.put(physics.BodyType(i%3), physics.Sphere(0.5), geom.PoseAt(centres[i]), func(d *physics.ColliderDef) { d.Tag = uint64(i) })
		if i == 250 { // The rest have not been through a step.
			y.Step(1e-6)
		}
	}
	for b := range y.Bodies() {
		for c := range y.Colliders(b) {
			centres[y.ColliderDef(c).Tag] = y.Pose(b).Position
		}
	}
	return origin, centres
}

func TestQueriesAgreeWithArithmeticOnEveryBall(t *testing.T) {
	y, r := newYard(t, 60, false), geom.NewRand(1)
	origin, centres := ballField(y, &r)
	for range 300 {
		ray := geom.Ray{Origin: origin.AddScaled(r.Direction(), 20)}
		ray.Direction = origin.AddScaled(r.Direction(), 5).Sub(ray.Origin).Normalize()
		point := ray.At(r.Range(-50, 30))
		var onRay, onCast []float64
		var inside []uint64
		nearest := math.Inf(1)
		for tag, centre := range centres {
			along := centre.Sub(ray.Origin).Dot(ray.Direction)
			miss := ray.At(along).Sub(centre).LenSq()
			if miss < 0.25 {
				onRay = append(onRay, along-math.Sqrt(0.25-miss))
			}
			if miss < 1 {
				onCast = append(onCast, along-math.Sqrt(1-miss))
			}
			if centre.Dist(point) < 2.5 {
				inside = append(inside, uint64(tag))
			}
			nearest = min(nearest, centre.Dist(point)-0.5)
		}
		slices.Sort(onRay)
		all := y.RayCastAll(ray, math.Inf(1), physics.Filter{}, nil)
		y.expect("hits", float64(len(all)), float64(len(onRay)), 0)
		for i, hit := range all {
			y.expect("distance", hit.Distance, onRay[i], 1e-6)
			y.expect("normal's error", hit.Normal.Dist(hit.Point.Sub(centres[hit.Tag]).Scale(2)), 0, 1e-6)
		}
		if first, ok := y.RayCast(ray, 100, physics.Filter{}); ok != (len(all) > 0) || ok && first != all[0] {
			t.Fatalf("the first hit is %+v of %+v", first, all)
		}
		if hit, _ := y.ShapeCast(physics.Sphere(0.5), geom.PoseAt(ray.Origin), ray.Direction.Scale(50), physics.Filter{}); len(onCast) > 0 {
			y.expect("cast's distance", hit.Distance, slices.Min(onCast), 1e-3)
		}
		hit, _ := y.ClosestPoint(point, math.Inf(1), physics.Filter{})
		y.expect("closest distance", hit.Distance, nearest, 1e-6)
		hit, _ = y.ClosestToShape(physics.Sphere(2), geom.PoseAt(point), 1000, physics.Filter{})
		y.expect("closest distance to a ball", hit.Distance, nearest-2, 1e-6)
		found := y.Overlap(physics.Sphere(2), geom.PoseAt(point), physics.Filter{}, nil)
		if !slices.EqualFunc(found, inside, func(p physics.Party, tag uint64) bool { return p.Tag == tag }) {
			t.Fatalf("overlap found %v, want %v", found, inside)
		}
	}
}

func TestFiltersLeaveOutWhatTheyName(t *testing.T) {
	y := newYard(t, 60, false)
	var bodies []physics.Body
	for i, kind := range []physics.BodyType{physics.Static, physics.Static, physics.Kinematic, physics.Dynamic} {
		bodies = append(bodies, y.put(kind, physics.Box(1, 1, 1), geom.PoseAt(geom.V(float64(2+2*i), 0, 0)), func(d *physics.ColliderDef) {
			d.Tag, d.Layer, d.Sensor = uint64(i), 1<<i, i == 0
		}))
	}
	for _, c := range []struct {
		filter physics.Filter
		want   []uint64
	}{
		{physics.Filter{}, []uint64{1, 2, 3}},
		{physics.Filter{Sensors: true, SkipKinematic: true}, []uint64{0, 1, 3}},
		{physics.Filter{SkipStatic: true, SkipDynamic: true}, []uint64{2}},
		{physics.Filter{SkipLayers: ^uint32(8)}, []uint64{3}},
		{physics.Filter{SkipBody: bodies[1]}, []uint64{2, 3}},
		{physics.Filter{Accept: func(p physics.Party) bool { return p.Tag != 2 }}, []uint64{1, 3}},
	} {
		hits := y.RayCastAll(geom.Ray{Direction: geom.V(5, 0, 0)}, 20, c.filter, nil)
		found := y.Overlap(physics.Sphere(20), geom.Pose{}, c.filter, nil)
		if !slices.EqualFunc(hits, c.want, func(h physics.Hit, tag uint64) bool { return h.Tag == tag }) ||
			!slices.EqualFunc(hits, found, func(h physics.Hit, p physics.Party) bool { return h.Party == p }) {
			t.Errorf("%+v finds %v and %v, want %v", c.filter, hits, found, c.want)
		}
	}
	if _, ok := y.RayCast(geom.Ray{Direction: geom.V(math.NaN(), 0, 0)}, 20, physics.Filter{}); ok {
		t.Error("a NaN ray hits")
	}
}

func TestQueriesRunInParallelAndAllocateNothing(t *testing.T) {
	y, r := newYard(t, 60, false), geom.NewRand(2)
	origin, _ := ballField(y, &r)
	ask := func() {
		var hits [64]physics.Hit
		var found [64]physics.Party
		calls := 0
		filter := physics.Filter{Accept: func(physics.Party) bool { calls++; return true }}
		ray := geom.Ray{Origin: origin, Direction: geom.V(1, 1, 0)}
		y.RayCast(ray, 50, filter)
		y.RayCastAll(ray, 50, filter, hits[:0])
		y.ShapeCast(physics.Box(1, 1, 1), geom.PoseAt(origin), ray.Direction, filter)
		y.Overlap(physics.Box(1, 1, 1), geom.PoseAt(origin), filter, found[:0])
		y.ClosestPoint(origin, 50, filter)
		y.ClosestToShape(physics.Box(1, 1, 1), geom.PoseAt(origin), 50, filter)
		y.DebugLines(physics.DebugAll, geom.AABB{Min: origin, Max: origin}.Expand(3), func(_, _ geom.Vec3, _ physics.DebugKind) { calls++ })
	}
	if allocs := testing.AllocsPerRun(10, ask); allocs != 0 {
		t.Errorf("queries allocate %v times", allocs)
	}
	var group sync.WaitGroup
	for range 4 {
		group.Go(ask)
	}
	group.Wait()
}

func TestDebugLinesShowShapesContactsJointsAndSleep(t *testing.T) {
	y := newYard(t, 60, true)
	crate := y.put(physics.Dynamic, physics.Box(1, 1, 1), geom.PoseAt(geom.V(0, 0.5, 0)))
	_, err := y.AddJoint(y.JointAt(physics.BallJoint, 0, crate, geom.V(0, 1, 0), geom.Vec3{}))
	y.ok(err)
	for _, state := range []physics.DebugKind{physics.DebugAwake, physics.DebugAsleep} {
		for range 20 {
			y.Step(y.dt)
		}
		lines := map[physics.DebugKind]int{}
		y.DebugLines(physics.DebugAll&^physics.DebugStatic, geom.AABB{}.Expand(5), func(_, _ geom.Vec3, kind physics.DebugKind) { lines[kind]++ })
		if len(lines) != 3 || lines[state] != 12 || lines[physics.DebugContacts] != 12 || lines[physics.DebugJoints] != 6 {
			t.Errorf("lines by kind: %v", lines)
		}
	}
}
