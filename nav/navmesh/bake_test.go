package navmesh

import (
	"bytes"
	"flag"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

var levels = flag.Uint64("levels", 40, "how many random levels each property is tried on")

func encoded(m Mesh) []byte {
	data, _ := m.MarshalBinary()
	return data
}

func TestPolygonsAreConvexAndAgreeWithTheirNeighbours(t *testing.T) {
	for seed := range *levels {
		r := geom.NewRand(seed)
		items, _, settings := randomItems(t, &r)
		m := levelOf(t, settings, items).mesh().m
		for slot := range m.tiles {
			for i := range m.tiles[slot].polys {
				self := refOf(slot, i)
				if !isConvex(m.tiles[slot].edgesOf(i)) {
					t.Fatalf("seed %d: %x is not convex", seed, self)
				}
				edges := m.outline(self)
				for k, e := range edges[:len(edges)-1] {
					if e.to == noPoly {
						continue
					}
					if back := m.edgeAt(e.to, edges[k+1].from, true); back == nil || back.to != self || back != m.edgeAt(e.to, e.from, false) {
						t.Fatalf("seed %d: the edge from %x to %x has no twin", seed, self, e.to)
					}
				}
			}
		}
	}
}

func TestARebuiltMeshEqualsAFreshBake(t *testing.T) {
	for seed := range *levels / 2 {
		r := geom.NewRand(seed)
		items, centre, settings := randomItems(t, &r)
		l := levelOf(t, settings, items)
		l.Workers, l.Budget = 3, 1
		link := Link{From: centre, To: centre.Add(geom.V(9, 0, 4))}
		must(t, l.SetLink(1, link))
		mesh := l.mesh()
		for range 4 {
			id := 1 + r.IntN(len(items)-1)
			items[id] = randomItem(&r, centre)
			l.put(uint64(id), items[id])
			for pending := 1; pending > 0; _, pending = l.Progress() {
				var err error
				mesh, err = l.Build(mesh)
				must(t, err)
			}
		}
		slices.Reverse(items)
		other := levelOf(t, settings, items)
		must(t, other.SetLink(1, link))
		fresh := other.mesh()
		sameTile := func(a, b tile) bool { return slices.Equal(a.edges, b.edges) && slices.Equal(a.jumps, b.jumps) }
		if fresh.ContentHash() != mesh.ContentHash() || !bytes.Equal(encoded(fresh), encoded(mesh)) ||
			!slices.EqualFunc(fresh.m.tiles, mesh.m.tiles, sameTile) || !slices.Equal(fresh.m.islands, mesh.m.islands) {
			t.Fatalf("seed %d: they differ", seed)
		}
	}
}

func TestAChangeBakesOnlyItsTiles(t *testing.T) {
	l := flatLevel(t, 100, 100)
	before := l.mesh()
	l.wall(6, 6, 1, 1)
	after, err := l.Build(before)
	if baked, _ := l.Progress(); err != nil || baked != 1 || after.ContentHash() == before.ContentHash() {
		t.Errorf("%d tiles were baked, with %v", baked, err)
	}
	if again, _ := l.Build(after); again != after {
		t.Error("with no change, there is a new mesh")
	}
}

// Simplifying may move an outline by 1.3 cells, and the corners of cells may stand out by 0.6 more.
func TestTheMeshLiesOnTheGroundAndKeepsFromWalls(t *testing.T) {
	for seed := range *levels / 4 {
		r := geom.NewRand(seed)
		l := newLevel(t, Settings{Radius: 0.6, Height: 1.8, StepHeight: 0.3, MaxSlope: 0.8, CellSize: 0.15, CellHeight: 0.1})
		tilt := geom.Euler(r.Range(0, 7), r.Range(0, 0.6), 0)
		l.solid(physics.Box(24, 1, 24), geom.Pose{Position: tilt.Rotate(geom.V(0, -0.5, 0)), Rotation: tilt})
		var posts []vec
		for range 12 {
			posts = append(posts, vec{r.Range(-8, 8), r.Range(-8, 8)})
			l.solid(physics.Cylinder(0.5, 40), geom.PoseAt(posts[len(posts)-1].at(0)))
		}
		q, up := Query{Mesh: l.mesh(), Reach: 5}, tilt.Rotate(geom.V(0, 1, 0))
		for range 500 {
			p, err := q.Nearest(tilt.Rotate(geom.V(r.Range(-9, 9), 0, r.Range(-9, 9))))
			must(t, err)
			if above := p.Dot(up) / up.Y; math.Abs(above) > 0.03 {
				t.Fatalf("seed %d: %v is %.3f m above the ground", seed, p, above)
			}
			for _, post := range posts {
				if gap := post.sub(plan(p)).len() - 0.5; gap < 0.6-1.9*0.15 {
					t.Fatalf("seed %d: %v is %.2f m from a post", seed, p, gap)
				}
			}
		}
	}
}

func TestWhatCanBeWalked(t *testing.T) {
	ramp := func(angle float64) func(*level) geom.Vec3 {
		return func(l *level) geom.Vec3 {
			turn := geom.Euler(0, 0, angle)
			l.solid(physics.Box(16, 0.2, 4), geom.Pose{Rotation: turn})
			return turn.Rotate(geom.V(6, 0.1, 0))
		}
	}
	stairs := func(rise float64) func(*level) geom.Vec3 {
		return func(l *level) geom.Vec3 {
			for i := range 10 {
				l.box(geom.V(float64(i)*0.4+2, rise*float64(i+1)/2, 0), 4, rise*float64(i+1), 3)
			}
			return geom.V(6, rise*10, 0)
		}
	}
	doorway := func(width, height float64) func(*level) geom.Vec3 {
		return func(l *level) geom.Vec3 {
			l.wall(0, 10+width/2, 0.4, 20)
			l.wall(0, -10-width/2, 0.4, 20)
			l.box(geom.V(0, height+0.5, 0), 0.4, 1, width)
			return geom.V(6, 0, 0)
		}
	}
	for name, c := range map[string]struct {
		build func(*level) geom.Vec3
		want  bool
	}{
		"a ramp of 44°": {ramp(44 * geom.Degree), true}, "a ramp of 47°": {ramp(47 * geom.Degree), false},
		"steps of 0.3 m": {stairs(0.3), true}, "steps of 0.35 m": {stairs(0.35), false},
		"a door of 1.2 m": {doorway(1.2, 1.8), true}, "a door of 0.7 m": {doorway(0.7, 2), false}, "a low door": {doorway(2, 1.7), false},
		"the inside of a block": {func(l *level) geom.Vec3 { l.box(geom.V(6, 4, 0), 9, 9, 9); return geom.V(6, 0, 0) }, false},
	} {
		l := flatLevel(t, 30, 30)
		target := c.build(l)
		if path := pathOn(t, &Query{Mesh: l.mesh(), Reach: 0.5}, geom.V(-9, 0, 0), target); path.Reached != c.want {
			t.Errorf("%s: reached is %v", name, path.Reached)
		}
	}
}

func TestASpiralRampIsClimbedOverItself(t *testing.T) {
	l := newLevel(t, DefaultSettings())
	at := func(i int) geom.Vec3 {
		sin, cos := geom.Sincos(float64(i) * 0.2)
		return geom.V(6+3*cos, float64(i)*0.1, 6+3*sin)
	}
	for i := range 100 {
		l.solid(physics.Box(3, 0.2, 1.2), geom.Pose{Position: at(i).Add(geom.V(0, -0.1, 0)), Rotation: geom.Euler(float64(i)*-0.2, 0, 0)})
	}
	if path := pathOn(t, &Query{Mesh: l.mesh()}, at(3), at(96)); !path.Reached || path.Length() < 35 || path.Length() > 56 {
		t.Errorf("reached is %v, in %.1f m", path.Reached, path.Length())
	}
}

func TestBoundsLimitTheMesh(t *testing.T) {
	settings := DefaultSettings()
	settings.Bounds = geom.AABB{Min: geom.V(-5, -1, -5), Max: geom.V(5, 2, 5)}
	l := newLevel(t, settings)
	l.box(geom.V(0, -0.5, 0), 1e5, 1, 1e5)
	l.box(geom.V(0, 5, 0), 9, 1, 9)
	q := Query{Mesh: l.mesh(), Reach: 100}
	if p, err := q.Nearest(geom.V(30, 6, 0)); err != nil || p.X < 4 || p.X > 5 || p.Y != 0 {
		t.Errorf("the nearest point is %v, %v", p, err)
	}
}

func TestBadInputIsRefusedByName(t *testing.T) {
	with := func(edit func(*Settings)) error {
		s := DefaultSettings()
		edit(&s)
		_, err := NewBuilder(s)
		return err
	}
	b, box, here := flatLevel(t, 4, 4), physics.Box(1, 1, 1), geom.PoseAt(geom.Vec3{})
	wide := flatLevel(t, 3000, 3000)
	wide.box(geom.V(5000, 0, 0), 3000, 1, 3000)
	_, tooWide := wide.Build(Mesh{})
	for want, err := range map[string]error{
		"cellSize is NaN":       with(func(s *Settings) { s.CellSize = math.NaN() }),
		"the radius is 400":     with(func(s *Settings) { s.CellSize = 0.001 }),
		"maxSlope (in radians)": with(func(s *Settings) { s.MaxSlope = 45 }),
		"less than the height":  with(func(s *Settings) { s.StepHeight = 2 }),
		"position is":           b.SetSolid(9, Solid{Shape: box, Pose: geom.PoseAt(geom.V(math.Inf(1), 0, 0))}),
		"area is 16":            b.SetVolume(9, Volume{Shape: box, Pose: here, Area: 16}),
		"or set bounds":         b.SetSolid(9, Solid{Shape: physics.Box(1e5, 1, 1e5), Pose: here}),
		"a height of":           b.SetSolid(9, Solid{Shape: box, Pose: geom.PoseAt(geom.V(0, 1e6, 0))}),
		"cost is -1":            b.SetLink(9, Link{Cost: -1}),
		"more than 65535 tiles": tooWide,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, and should say %q", err, want)
		}
	}
}

func storedLevel(t *testing.T) Mesh {
	l := flatLevel(t, 16, 8)
	l.wall(0, 0, 0.4, 8)
	l.solid(physics.Box(5, 0.2, 3), geom.Pose{Position: geom.V(4, 0.5, 0), Rotation: geom.Euler(0, 0, 0.3)})
	must(t, l.SetLink(7, Link{From: geom.V(-1, 0, 3), To: geom.V(1, 0, 3)}))
	return l.mesh()
}

func TestAMeshOfVersion1Opens(t *testing.T) {
	const fixture = "testdata/v1.nav"
	if _, err := os.Stat(fixture); err != nil && os.Getenv("TAKT_UPDATE") != "" {
		must(t, os.WriteFile(fixture, encoded(storedLevel(t)), 0o644))
	}
	data, err := os.ReadFile(fixture)
	must(t, err)
	var m Mesh
	must(t, m.UnmarshalBinary(data))
	if !pathOn(t, &Query{Mesh: m}, geom.V(-6, 0, 0), geom.V(5, 0.9, 0)).Reached {
		t.Error("there is no way over the link")
	}
	if revision == 1 && m.ContentHash() != storedLevel(t).ContentHash() {
		t.Error("the same level now bakes to another mesh: raise revision")
	}
}

func TestADamagedMeshIsRefusedOrHarmless(t *testing.T) {
	good, r := encoded(storedLevel(t)), geom.NewRand(1)
	var m Mesh
	if m.UnmarshalBinary(good[:len(good)-1]) == nil || m.UnmarshalBinary([]byte("{}")) == nil {
		t.Error("a short file, or another kind, was taken")
	}
	for range 3000 {
		data := slices.Clone(good[:len(good)-8])
		data[r.IntN(len(data))] ^= 1 << r.IntN(8)
		if m.UnmarshalBinary(le.AppendUint64(data, xxh3.Hash(data))) != nil {
			continue
		}
		q, from, to := Query{Mesh: m}, geom.V(-6, 0, 0), geom.V(r.Range(-8, 8), 0, r.Range(-4, 4))
		_ = q.Path(from, to, new(Path))
		_, _ = q.RayCast(from, to)
		_, _ = q.RandomPoint(from, 20, &r)
		new(Crowd).Step([]Mesh{m}, []Agent{walker(from, to)}, 0, 0.1)
	}
}

func BenchmarkBake(b *testing.B) {
	r := geom.NewRand(1)
	items, _, _ := randomItems(b, &r)
	for b.Loop() {
		levelOf(b, DefaultSettings(), items).mesh()
	}
}

func BenchmarkMovingObstacle(b *testing.B) {
	l := flatLevel(b, 200, 200)
	mesh, x := l.mesh(), 0.0
	for b.Loop() {
		x += 1e-6
		must(b, l.SetVolume(1, Volume{Shape: physics.Box(1, 1, 1), Pose: geom.PoseAt(geom.V(6+x, 0.5, 6)), Carve: true}))
		mesh, _ = l.Build(mesh)
	}
}
