package navmesh

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

func TestAPathStaysOnTheMesh(t *testing.T) {
	for seed := range *levels {
		r := geom.NewRand(seed)
		items, centre, settings := randomItems(t, &r)
		q := Query{Mesh: levelOf(t, settings, items).mesh(), Reach: 50}
		q.Filter.Costs[1], q.Filter.Exclude = 3, uint16(r.IntN(2))<<2
		point := func() geom.Vec3 { return centre.Add(geom.V(r.Range(-17, 17), r.Range(0, 4), r.Range(-17, 17))) }
		for range 60 {
			path, s := pathOn(t, &q, point(), point()), &q.searcher
			first := 0
			for i, c := range s.corners {
				from, polys := plan(path.Corners[i].Position), s.corridor[first:min(c.index+1, len(s.corridor))]
				for part := 0.0; part <= 1; part += 1.0 / 32 {
					p := from.add(plan(c.at).sub(from).scale(part))
					if !slices.ContainsFunc(polys, func(r ref) bool { return closest(s.m.outline(r), p).sub(p).len() < 1e-6 }) {
						t.Fatalf("seed %d: the path %v leaves the mesh at %v", seed, path.Corners, p)
					}
				}
				first = c.index
			}
			for i, r := range s.corridor[1:] {
				if !q.Filter.allows(s.m.areaOf(s.corridor[i]), s.m.areaOf(r)) {
					t.Fatalf("seed %d: a path enters an excluded area", seed)
				}
			}
		}
	}
}

func TestWhatARayOrARandomPointReachesHasAPath(t *testing.T) {
	for seed := range *levels {
		r := geom.NewRand(seed)
		items, centre, settings := randomItems(t, &r)
		q := Query{Mesh: levelOf(t, settings, items).mesh(), Reach: 50}
		for range 20 {
			from, err := q.Nearest(centre.Add(geom.V(r.Range(-17, 17), 0, r.Range(-17, 17))))
			must(t, err)
			from, _ = q.RandomPoint(from, 1, &r) // off the edge
			to, _ := q.RandomPoint(from, 9, &r)
			if !pathOn(t, &q, from, to).Reached || plan(to).sub(plan(from)).len() > 9 {
				t.Fatalf("seed %d: %v cannot be reached within 9 m of %v", seed, to, from)
			}
			wall, _ := q.NearestWall(from, 100)
			hit, _ := q.RayCast(from, from.AddScaled(r.Direction(), 20))
			if !wall.Wall || hit.Wall && hit.Distance < wall.Distance-1e-6 {
				t.Fatalf("seed %d: from %v a ray gives %+v, and the nearest wall is %+v", seed, from, hit, wall)
			}
		}
	}
}

func TestPathsOverOpenGroundAreStraight(t *testing.T) {
	q, r := Query{Mesh: flatLevel(t, 120, 120).mesh()}, geom.NewRand(1)
	for range 500 {
		from, to := geom.V(r.Range(-58, 58), 0, r.Range(-58, 58)), geom.V(r.Range(-58, 58), 0, r.Range(-58, 58))
		if path := pathOn(t, &q, from, to); path.Length() > from.Dist(to)+1e-6 {
			t.Fatalf("the path is %v", path.Corners)
		}
	}
}

func TestRandomPointsAreSpreadEvenly(t *testing.T) {
	l := flatLevel(t, 60, 60)
	l.wall(-9, 0, 0.4, 60)
	for z := range 5 {
		l.wall(2, float64(z*3), 0.2, 0.2) // so that one half has many more polygons
	}
	q, r, south := Query{Mesh: l.mesh()}, geom.NewRand(1), 0
	for range 2000 {
		p, _ := q.RandomPoint(geom.Vec3{}, math.Inf(1), &r)
		if p.X < -9 {
			t.Fatalf("%v is beyond the wall", p)
		}
		south += bit(p.Z > 0)
	}
	if south < 920 || south > 1080 {
		t.Errorf("%d of 2000 are in one half", south)
	}
}

func TestARayAndTheNearestWall(t *testing.T) {
	l := flatLevel(t, 40, 40)
	l.wall(5.2, 0, 0.4, 20)
	q := Query{Mesh: l.mesh()}
	ray, _ := q.RayCast(geom.V(-15, 0, 1), geom.V(15, 0, 1))
	wall, _ := q.NearestWall(geom.V(1, 0, 1), 10)
	for _, hit := range []Hit{ray, wall} {
		if !hit.Wall || hit.Position.Dist(geom.V(4.6, 0, 1)) > 0.21 || hit.Normal.X > -0.99 {
			t.Errorf("the hit is %+v", hit)
		}
	}
	clear, _ := q.RayCast(geom.V(-15, 0, 12), geom.V(15, 0, 12))
	far, _ := q.NearestWall(geom.V(-5, 0, 0), 3)
	if clear.Wall || clear.Distance != 30 || far.Wall || far.Distance != 3 {
		t.Errorf("the misses are %+v and %+v", clear, far)
	}
}

func TestCostsAndExclusionsChooseTheWay(t *testing.T) {
	l := flatLevel(t, 30, 30)
	must(t, l.SetVolume(1, Volume{Shape: physics.Box(6, 2, 12), Pose: geom.PoseAt(geom.Vec3{}), Area: 3}))
	mesh, from, to := l.mesh(), geom.V(-10, 0, 0), geom.V(10, 0, 0)
	for name, c := range map[string]struct {
		filter Filter
		length float64
	}{"plain": {Filter{}, 20}, "a little dear": {Filter{Costs: [Areas]float32{3: 1.2}}, 20}, "dear": {Filter{Costs: [Areas]float32{3: 9}}, 24.4}, "excluded": {Filter{Exclude: 1 << 3}, 24.4}} {
		if path := pathOn(t, &Query{Mesh: mesh, Filter: c.filter}, from, to); !path.Reached || math.Abs(path.Length()-c.length) > 0.3 {
			t.Errorf("%s: the path is %v", name, path.Corners)
		}
	}
	q := Query{Mesh: mesh, Filter: Filter{Exclude: 1 << 3}}
	if in, out := pathOn(t, &q, from, geom.V(-1, 0, 0)), pathOn(t, &q, geom.Vec3{}, to); in.Reached || math.Abs(in.Length()-7) > 0.3 || !out.Reached {
		t.Errorf("the way in is %+v, and out %+v", in, out)
	}
}

func TestAPartialPathEndsAsNearAsItCan(t *testing.T) {
	l := flatLevel(t, 60, 60)
	l.wall(5.2, 0, 0.4, 60)
	must(t, l.SetLink(1, Link{From: geom.V(7, 0, 9), To: geom.V(3, 0, 9), OneWay: true}))
	linked := l.mesh()
	l.RemoveLink(1)
	for _, mesh := range []Mesh{linked, l.mesh()} {
		for _, target := range []geom.Vec3{geom.V(20, 0, -17), geom.V(5000, 0, -17)} {
			path := pathOn(t, &Query{Mesh: mesh}, geom.V(-20, 0, 20), target)
			if end := path.Corners[len(path.Corners)-1].Position; path.Reached || end.Dist(geom.V(4.6, 0, -17)) > 0.01 && target.X < 100 || end.X > 5 {
				t.Errorf("the path to %v is %+v", target, path)
			}
		}
	}
	back := pathOn(t, &Query{Mesh: linked}, geom.V(20, 0, 0), geom.V(-20, 0, 0))
	if !back.Reached || len(back.Corners) != 4 || !back.Corners[1].OnLink || back.Corners[1].Link != 1 {
		t.Errorf("the way back is %+v", back)
	}
}

func TestQueriesNameTheirFaults(t *testing.T) {
	q, path := Query{Mesh: flatLevel(t, 9, 9).mesh()}, new(Path)
	for want, err := range map[error]error{
		ErrNoGround:  new(Query).Path(geom.Vec3{}, geom.Vec3{}, path),
		ErrOffMesh:   q.Path(geom.V(0, 30, 0), geom.Vec3{}, path),
		ErrNotFinite: q.Path(geom.Vec3{}, geom.V(math.NaN(), 0, 0), path),
	} {
		if !errors.Is(err, want) {
			t.Errorf("the error is %v, want %v", err, want)
		}
	}
}

func TestQueriesDoNotAllocate(t *testing.T) {
	r := geom.NewRand(2)
	items, centre, settings := randomItems(t, &r)
	q, path := Query{Mesh: levelOf(t, settings, items).mesh(), Reach: 50}, new(Path)
	ask := func() {
		r := geom.NewRand(1)
		for range 50 {
			from, to := centre.AddScaled(r.Direction(), 15), centre.AddScaled(r.Direction(), 15)
			_ = q.Path(from, to, path)
			_, _ = q.Nearest(from)
			_, _ = q.RayCast(from, to)
			_, _ = q.NearestWall(from, 9)
			_, _ = q.RandomPoint(from, 9, &r)
		}
	}
	if n := testing.AllocsPerRun(3, ask); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkPath(b *testing.B) {
	mesh, agents := plaza(b, 1000)
	q, path := Query{Mesh: mesh}, new(Path)
	for i := 0; b.Loop(); i++ {
		must(b, q.Path(agents[i%1000].Position, agents[i%1000].Target, path))
	}
}
