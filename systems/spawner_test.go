package systems_test

import (
	"testing"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

func TestSpawnersKeepTheirRateAndLifetimesTheirLength(t *testing.T) {
	game := takttest.Start(t, takt.New(takt.WithoutPhysics()), "--check")
	w := game.World
	systems.DefinePrefab(w, "spark", systems.Lifetime{Seconds: 0.5}, systems.At(0, 1, 0))
	spawner := w.Spawn(systems.At(10, 0, 0), systems.Spawner{Prefab: "spark", Rate: 20, Spread: geom.V(2, 0, 2), Limit: 50})
	w.SpawnVisual(systems.At(0, 0, 0), systems.Lifetime{Seconds: 1})
	game.Ticks(120)
	sparks := ecs.NewQuery1(ecs.Read[systems.Transform](), ecs.With[systems.Lifetime]())
	if spawned := ecs.Get[systems.Spawner](w, spawner).Spawned; spawned != 40 || sparks.Count(w) != 10 {
		t.Errorf("after 2 s, %d were spawned and %d live", spawned, sparks.Count(w))
	}
	sparks.Each(w, func(_ ecs.Entity, at *systems.Transform) {
		if !(geom.AABB{Min: geom.V(9, 1, -1), Max: geom.V(11, 1, 1)}).Contains(at.Position) {
			t.Errorf("one appeared at %v", at.Position)
		}
	})
	if game.Ticks(120); ecs.Get[systems.Spawner](w, spawner).Spawned != 50 || w.Len() != 1 {
		t.Errorf("past the limit, %d entities are left", w.Len())
	}
}

func TestATweenArrivesOnceAndGoes(t *testing.T) {
	app, ended := takt.New(takt.WithoutPhysics()), 0
	app.Update(func(w *ecs.World) {
		for range ecs.Events[systems.TweenEnded](w) {
			ended++
		}
	})
	game := takttest.Start(t, app)
	e := game.World.SpawnVisual(systems.At(0, 0, 0), systems.Tween{To: systems.At(4, 0, 0), Seconds: 0.5})
	for _, want := range []float64{0, 2, 4, 4} {
		game.Frame(250 * time.Millisecond)
		if got := ecs.Get[systems.Transform](game.World, e).Position.X; got != want {
			t.Errorf("at %v, want %v", got, want)
		}
	}
	if ended != 1 || ecs.Has[systems.Tween](game.World, e) {
		t.Errorf("it ended %d times", ended)
	}
}

func TestCameraRigsFlyOrbitAndFollow(t *testing.T) {
	game := takttest.Start(t, takt.New(takt.WithoutPhysics()))
	w := game.World
	target := w.Spawn(systems.At(5, 0, 0).Rotated(geom.V(0, 1, 0), 90*geom.Degree))
	rigs := map[ecs.Entity]geom.Vec3{
		w.SpawnVisual(systems.At(0, 0, 0), systems.FlyCamera{Speed: 4}):                       geom.V(0, 0, -1),
		w.SpawnVisual(systems.At(0, 0, 3), systems.OrbitCamera{}):                             geom.V(-3, 0, 0),
		w.SpawnVisual(systems.At(0, 0, 0), systems.FollowCamera{Target: target, Distance: 2}): geom.V(7, 0, 0),
	}
	for _, e := range []input.Event{input.Press(input.KeyW), input.Press(input.MouseLeft), {Source: input.MouseX, Value: 90 * geom.Degree / 0.005}} {
		game.Input.Feed(e)
	}
	game.Frame(250 * time.Millisecond)
	for e, want := range rigs {
		if got := ecs.Get[systems.Transform](w, e).Position; got.Dist(want) > 1e-9 {
			t.Errorf("a camera is at %v, want %v", got, want)
		}
	}
}
