package nav

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/nav/navmesh"
	"github.com/takt3d/takt/replay"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

// A game is one under test, with all that it has been told.
type game struct {
	*takttest.Game
	edit     func(w *ecs.World) // runs in the next tick
	warnings []string
	arrived  []Arrived
	entered  []LinkEntered
}

func start(t testing.TB, setup func(w *ecs.World), options ...takt.Option) *game {
	g, app := new(game), takt.New(options...)
	app.Use(Plugin)
	app.Setup(func(w *ecs.World) {
		store.Of(w).Warn = func(err error) { g.warnings = append(g.warnings, err.Error()) }
		setup(w)
	})
	app.FixedUpdate(func(w *ecs.World) {
		g.arrived = slices.AppendSeq(g.arrived, ecs.Events[Arrived](w))
		g.entered = slices.AppendSeq(g.entered, ecs.Events[LinkEntered](w))
		if edit := g.edit; edit != nil {
			g.edit = nil
			edit(w)
		}
	}, ecs.Named("test"))
	g.Game = takttest.Start(t, app)
	return g
}

func (g *game) do(edit func(w *ecs.World)) {
	g.edit = edit
	g.Ticks(1)
}

func (g *game) position(e ecs.Entity) geom.Vec3 { return systems.WorldTransform(g.World, e).Position }

// halls makes two, with a doorway of 1.6 m between them at the origin.
func halls(w *ecs.World) (surface ecs.Entity) {
	w.Spawn(systems.At(0, -0.5, 0), systems.Box(24, 1, 16))
	w.Spawn(systems.At(0, 1, 4.4), systems.Box(0.4, 2, 7.2))
	w.Spawn(systems.At(0, 1, -4.4), systems.Box(0.4, 2, 7.2))
	return w.Spawn(NewSurface())
}

func reaches(w *ecs.World, surface ecs.Entity) bool {
	var path navmesh.Path
	return Query(w, surface).Path(geom.V(-5, 0, 5), geom.V(5, 0, 5), &path) == nil && path.Reached
}

func TestEachKindOfAgentArrivesOverALink(t *testing.T) {
	target := geom.V(8, 2, 5)
	for name, parts := range map[string]func(w *ecs.World) []any{
		"transform": func(*ecs.World) []any { return nil },
		"character": func(*ecs.World) []any { return []any{systems.Walker()} },
		"kinematic": func(*ecs.World) []any { return []any{systems.Kinematic(), systems.Sphere(0.3)} },
		"dynamic": func(*ecs.World) []any {
			return []any{systems.Body{Locks: 0b111000}, ecs.Child{systems.At(0, 0.3, 0), systems.Sphere(0.3)}}
		},
		"child": func(w *ecs.World) []any {
			return []any{ecs.ChildOf(w.Spawn(systems.At(-1, 0, 0).Rotated(geom.V(0, 1, 0), 0.3)))}
		},
	} {
		var agent, link ecs.Entity
		g := start(t, func(w *ecs.World) {
			halls(w)
			w.Spawn(systems.At(8, 1, 5), systems.Box(4, 2, 4))
			link = w.Spawn(systems.At(5, 0, 5), Link{To: geom.V(1.8, 2, 0), Arc: 1.5})
			agent = w.Spawn(systems.At(-6, 0, 3), Agent{Target: To(target)}, parts(w))
		})
		g.Ticks(600)
		if at := g.position(agent); at.Dist(target) > 0.15 || !slices.Equal(g.arrived, []Arrived{{agent, true}}) || len(g.warnings) > 0 {
			t.Errorf("%s: it is at %v, after %v and %q", name, at, g.arrived, g.warnings)
		}
		if len(g.entered) != 1 || g.entered[0].Link != link {
			t.Errorf("%s: it entered %v", name, g.entered)
		}
	}
}

func TestAManualAgentIsOnlyAdvised(t *testing.T) {
	var agent ecs.Entity
	g := start(t, func(w *ecs.World) {
		halls(w)
		agent = w.Spawn(systems.At(-6, 0, 0), Agent{Target: To(geom.Vec3{}), Manual: true})
	})
	g.Ticks(30)
	if a := ecs.Get[Agent](g.World, agent); g.position(agent) != geom.V(-6, 0, 0) || a.Velocity.Dist(geom.V(3.5, 0, 0)) > 0.01 {
		t.Errorf("it is at %v, and wants %v", g.position(agent), a.Velocity)
	}
}

func TestAChaserFollowsFacesAndStopsWhenItsQuarryGoes(t *testing.T) {
	var quarry, chaser ecs.Entity
	g := start(t, func(w *ecs.World) {
		halls(w)
		quarry = w.Spawn(systems.At(6, 0, 5), systems.Walker())
		chaser = w.Spawn(systems.At(-6, 0, 5), NewAgent(Chase(quarry)))
	})
	g.Ticks(60)
	if facing := ecs.Get[systems.Transform](g.World, chaser).Forward(); facing.Dot(ecs.Get[Agent](g.World, chaser).Velocity) < 3.4 {
		t.Errorf("it faces %v", facing)
	}
	g.do(func(w *ecs.World) { ecs.Mut[systems.Character](w, quarry).Input.Move.Z = -2 })
	g.Ticks(300)
	g.do(func(w *ecs.World) { ecs.Mut[systems.Character](w, quarry).Input.Move.Z = 0 })
	g.Ticks(60)
	if gap := g.position(chaser).Dist(g.position(quarry)); gap < 0.7 || gap > 1.3 || len(g.arrived) == 0 {
		t.Errorf("it is %.2f m away, after %v", gap, g.arrived)
	}
	g.do(func(w *ecs.World) { w.Despawn(quarry) })
	if status := ecs.Get[Agent](g.World, chaser).Status; status != StatusIdle {
		t.Errorf("it is %v", status)
	}
}

func TestWhatBlocksADoorway(t *testing.T) {
	block, here := systems.Box(1, 2, 2), systems.At(0, 1, 0)
	for name, c := range map[string]struct {
		parts  []any
		blocks bool
	}{
		"a collider":        {[]any{block}, true},
		"a scaled child":    {[]any{ecs.Child{systems.At(0, 0, 0).Scaled(9, 9, 9), systems.Sphere(0.1)}}, true},
		"a sensor":          {[]any{block.AsSensor()}, false},
		"a kinematic body":  {[]any{systems.Kinematic(), ecs.Child{systems.At(0, 0, 0), block}}, false},
		"an ignored parent": {[]any{Ignore{}, ecs.Child{systems.At(0, 0, 0), block}}, false},
		"an obstacle":       {[]any{block, systems.Dynamic(), Obstacle{}}, true},
		"a shut door":       {[]any{Door{Size: geom.V(0.1, 2, 2)}}, true},
		"an open door":      {[]any{block, Door{Open: true}}, false},
		"an area":           {[]any{Area{Kind: 2, Size: geom.V(2, 2, 2)}}, false},
	} {
		var e ecs.Entity
		g := start(t, func(w *ecs.World) { halls(w) })
		g.do(func(w *ecs.World) { e = w.Spawn(here, c.parts) })
		if reaches(g.World, 0) == c.blocks {
			t.Errorf("%s: blocking is %v", name, !c.blocks)
		}
		g.do(func(w *ecs.World) { w.Despawn(e) })
		if !reaches(g.World, 0) || len(g.warnings) > 0 {
			t.Errorf("%s: the way is still shut, or there are warnings: %q", name, g.warnings)
		}
	}
}

func TestEachSizeOfAgentHasItsOwnMesh(t *testing.T) {
	var small, large ecs.Entity
	g := start(t, func(w *ecs.World) {
		wide := NewSurface()
		wide.Radius = 1
		w.Spawn(wide)
		halls(w)
		small = w.Spawn(systems.At(-6, 0, -3), NewAgent(To(geom.V(6, 0, 0))))
		large = w.Spawn(systems.At(-6, 0, 5), Agent{Target: To(geom.V(6, 0, 5)), Radius: 0.9})
	})
	g.Ticks(400)
	if !slices.Equal(g.arrived, []Arrived{{large, false}, {small, true}}) {
		t.Errorf("the arrivals are %v", g.arrived)
	}
}

// The level is edited at random, and sent back in time. A cache that has followed all that must hold what a new one does.
func TestTheCacheChangesNoMesh(t *testing.T) {
	placed := ecs.NewQuery(ecs.With[systems.Transform]())
	for seed := range uint64(12) {
		r, before := geom.NewRand(seed), new(ecs.Snapshot)
		var surface ecs.Entity
		g := start(t, func(w *ecs.World) {
			w.Spawn(systems.At(6, -0.5, 6), systems.Box(9, 1, 9))
			surface = w.Spawn(NewSurface())
		})
		edit := func(w *ecs.World) {
			all := slices.Collect(placed.Entities(w))
			if len(all) < 8 {
				w.Spawn(systems.At(r.Range(2, 9), r.Range(-1, 1), r.Range(2, 9)), systems.Box(3, 0.5, 3))
				w.Spawn(systems.At(r.Range(0, 1), 0, 0))
				return
			}
			e, other := all[r.IntN(len(all))], all[r.IntN(len(all))]
			[]func(){
				func() { w.Despawn(e) },
				func() { ecs.Mut[systems.Transform](w, e).Position.X = float64(r.IntN(3)) },
				func() { ecs.Remove[systems.Transform](w, e) },
				func() { ecs.Set(w, e, systems.Body{Type: systems.BodyType(1 + r.IntN(2))}) },
				func() { ecs.Remove[systems.Body](w, e) },
				func() { ecs.Set(w, e, Ignore{}) },
				func() { ecs.Remove[Ignore](w, e) },
				func() { ecs.Set(w, e, Door{Open: r.IntN(2) == 0}) },
				func() { ecs.Remove[Door](w, e) },
				func() { ecs.Set(w, e, Area{Kind: uint8(r.IntN(3))}) },
				func() { ecs.Set(w, e, Link{To: geom.V(2, 0, 0)}) },
				func() { ecs.Remove[Link](w, e) },
				func() { ecs.Remove[systems.Collider](w, e) },
				func() { ecs.Remove[ecs.Parent](w, e) },
				func() {
					if e > other {
						ecs.Set(w, e, ecs.ChildOf(other))
					}
				},
			}[min(r.IntN(18), 14)]()
		}
		for tick := range 150 {
			switch tick % 30 {
			case 10:
				g.World.Snapshot(before)
			case 20:
				g.World.Restore(before)
			}
			g.do(edit)
			g.Ticks(2) // for the budget
			if tick%5 != 0 {
				continue
			}
			followed, kept := ecs.Get[Surface](g.World, surface).mesh, *ext.Cache[level](g.World)
			*ext.Cache[level](g.World) = level{}
			g.Ticks(1)
			if ecs.Get[Surface](g.World, surface).mesh.ContentHash() != followed.ContentHash() {
				t.Fatalf("seed %d: after edit %d a new cache gives another mesh", seed, tick)
			}
			*ext.Cache[level](g.World) = kept
		}
	}
}

func TestARollbackAndALoadRepeatAChase(t *testing.T) {
	setup := func(w *ecs.World) {
		halls(w)
		quarry := w.Spawn(systems.At(6, 0, 5), NewAgent(To(geom.V(9, 0, -6))))
		w.Spawn(systems.At(0, 1, 0), Door{Size: geom.V(0.2, 2, 2)}, systems.Lifetime{Seconds: 1})
		for i := range 12 {
			w.Spawn(systems.At(-4, 0, float64(i-6)), NewAgent(Chase(quarry)), systems.Lifetime{Seconds: float64(i)})
		}
	}
	g, before, path := start(t, setup), new(ecs.Snapshot), filepath.Join(t.TempDir(), "save.takt")
	g.Ticks(40)
	g.World.Snapshot(before)
	if err := replay.Save(g.World, path); err != nil {
		t.Fatal(err)
	}
	g.Ticks(150)
	want := g.World.Hash()
	g.World.Restore(before)
	g.Ticks(150)
	other := start(t, setup)
	if _, err := replay.Load(other.World, path); err != nil {
		t.Fatal(err)
	}
	other.Ticks(150)
	if g.World.Hash() != want || other.World.Hash() != want {
		t.Errorf("the hashes are %x and %x, want %x", g.World.Hash(), other.World.Hash(), want)
	}
}

func TestABakedFileOnlySavesTime(t *testing.T) {
	mesh := Query(start(t, func(w *ecs.World) { halls(w) }).World, 0).Mesh
	data, _ := mesh.MarshalBinary()
	files := fstest.MapFS{"halls.nav": {Data: data}, "cut.nav": {Data: data[:99]}}
	for _, c := range []struct {
		path, warning string
		extra         bool
	}{{"halls.nav", "", false}, {"halls.nav", "so 1 of its tiles", true}, {"cut.nav", "damaged", false}, {"none.nav", "none.nav", false}} {
		setup := func(w *ecs.World, path string) {
			ecs.Mut[Surface](w, halls(w)).Baked = path
			if c.extra {
				w.Spawn(systems.At(5, 1, 5), systems.Box(1, 2, 1))
			}
		}
		g := start(t, func(w *ecs.World) { setup(w, c.path) }, takt.Assets(files))
		fresh := start(t, func(w *ecs.World) { setup(w, "") })
		told := strings.Join(g.warnings, "")
		if Query(g.World, 0).Mesh.ContentHash() != Query(fresh.World, 0).Mesh.ContentHash() || !strings.Contains(told, c.warning) || c.warning == "" && told != "" {
			t.Errorf("%+v: the mesh differs, or the warnings are %q", c, g.warnings)
		}
	}
}

func TestMistakesAreReportedOnce(t *testing.T) {
	agent := NewAgent(To(geom.V(3, 0, 3)))
	for want, setup := range map[string]func(w *ecs.World){
		"no ground to walk on":        func(w *ecs.World) { w.Spawn(NewSurface()); w.Spawn(systems.At(0, 0, 0), agent) },
		"no entity has a nav.surface": func(w *ecs.World) { w.Spawn(systems.At(0, 0, 0), agent) },
		"off the navigation mesh":     func(w *ecs.World) { halls(w); w.Spawn(systems.At(0, 9, 0), agent) },
		"needs a Transform":           func(w *ecs.World) { halls(w); w.Spawn(agent) },
		"target is":                   func(w *ecs.World) { halls(w); w.Spawn(systems.At(3, 0, 0), NewAgent(To(geom.V(math.NaN(), 0, 0)))) },
		"which has no nav.surface":    func(w *ecs.World) { halls(w); w.Spawn(systems.At(3, 0, 0), Agent{Surface: w.Spawn()}) },
		"cellSize is 0.001":           func(w *ecs.World) { ecs.Mut[Surface](w, halls(w)).CellSize = 0.001 },
		"use larger cells":            func(w *ecs.World) { halls(w); w.Spawn(systems.At(0, -9, 0), systems.Box(9e4, 1, 9e4)) },
		"an end is not on the mesh":   func(w *ecs.World) { halls(w); w.Spawn(systems.At(3, 0, 0), Link{To: geom.V(0, 9, 0)}) },
		"it needs a size":             func(w *ecs.World) { halls(w); w.Spawn(systems.At(3, 0, 0), Door{}) },
	} {
		g := start(t, setup)
		g.Ticks(10)
		if len(g.warnings) != 1 || !strings.Contains(g.warnings[0], want) {
			t.Errorf("the warnings are %q, want one with %q", g.warnings, want)
		}
	}
}

func TestASceneKeepsItsNavigation(t *testing.T) {
	const text = `{"entities": [
		{"name": "goal", "nav.surface": {"radius": 0.6}, "nav.link": {"to": [1, 0, 0], "oneWay": true}, "nav.area": 3, "nav.ignore": true},
		{"name": "a", "nav.agent": {"target": [0, 0, 0], "filter": {"costs": [1, 4], "exclude": [3]}}, "nav.door": {"size": [1, 2, 1]}},
		{"name": "b", "nav.agent": {"target": "goal", "priority": 2}},
		{"name": "c", "nav.agent": {}}]}`
	s, err := scene.Read(fstest.MapFS{"s.json": {Data: []byte(text)}}, "s.json")
	dir := t.TempDir()
	for range 2 {
		if err != nil {
			t.Fatal(err)
		}
		w := start(t, func(w *ecs.World) { s.Spawn(w) }).World
		find := func(name string) ecs.Entity { e, _ := w.Find(name); return e }
		a, b, c := ecs.Get[Agent](w, find("a")), ecs.Get[Agent](w, find("b")), ecs.Get[Agent](w, find("c"))
		if a.Target != To(geom.Vec3{}) || a.Filter.Costs[1] != 4 || a.Filter.Exclude != 8 || b.Target != Chase(find("goal")) || c != NewAgent(Target{}) {
			t.Errorf("the agents are %+v, %+v and %+v", a, b, c)
		}
		if err := scene.Save(w, filepath.Join(dir, "s.json"), dir); err != nil {
			t.Fatal(err)
		}
		s, err = scene.Open(filepath.Join(dir, "s.json"), dir)
	}
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	g := start(t, func(w *ecs.World) {
		halls(w)
		for i := range 10 {
			w.Spawn(systems.At(-9, 0, float64(i-5)), NewAgent(To(geom.V(9, 0, float64(5-i)))))
		}
	})
	g.Ticks(120)
	if n := testing.AllocsPerRun(60, func() { bake(g.World); steer(g.World) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestTheMeshFollowsACollidersOffsetAndRotation(t *testing.T) {
	var slab ecs.Entity
	g := start(t, func(w *ecs.World) {
		w.Spawn(NewSurface())
		upright := systems.Box(10, 10, 1)
		upright.Offset, upright.Rotation = geom.V(0, 1, 0), geom.AxisAngle(geom.V(1, 0, 0), math.Pi/2)
		slab = w.Spawn(systems.At(0, 0, 0).Scaled(1, 2, 1), upright)
	})
	expectGround := func(y float64) {
		t.Helper()
		g.Ticks(5)
		var path navmesh.Path
		if err := Query(g.World, 0).Path(geom.V(-3, y, -3), geom.V(3, y, 3), &path); err != nil || !path.Reached || math.Abs(path.Corners[0].Position.Y-y) > 0.11 {
			t.Errorf("at a height of %v the path is %v: %v", y, path, err)
		}
	}
	expectGround(3)
	g.do(func(w *ecs.World) { ecs.Mut[systems.Collider](w, slab).Offset.Y = 4 })
	expectGround(9)
}
