package systems_test

import (
	"math"
	"testing"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

// stepper runs ticks and frames by hand, so that a test chooses alpha.
type stepper struct {
	*ecs.World
	t               *testing.T
	schedule        ecs.Schedule
	onTick, onFrame func()
}

func newStepper(t *testing.T) *stepper {
	s := &stepper{World: ecs.NewWorld(), t: t}
	systems.AddCore(&s.schedule)
	s.schedule.Add(ecs.FixedUpdate, func(*ecs.World) { s.onTick() })
	s.schedule.Add(ecs.Update, func(*ecs.World) { s.onFrame() })
	s.schedule.RunSetup(s.World)
	return s
}

func (s *stepper) tick(system func()) {
	s.onTick = system
	s.schedule.RunTick(s.World)
}

func (s *stepper) frame(alpha float64, system func()) {
	s.onFrame = system
	s.schedule.RunFrame(s.World, 1.0/60, alpha, nil)
}

func (s *stepper) pose(e ecs.Entity) *systems.Transform {
	return ecs.Mut[systems.Transform](s.World, e)
}

func (s *stepper) expect(what string, e ecs.Entity, want geom.Vec3, alphas ...float64) {
	s.t.Helper()
	for _, alpha := range alphas {
		var got geom.Vec3
		if s.frame(alpha, func() { got = systems.Drawn(s.World, e).Position }); !(got.Dist(want) < 1e-9) {
			s.t.Errorf("%s: at alpha %v it is drawn at %v, want %v", what, alpha, got, want)
		}
	}
}

func onX(x float64) geom.Vec3 { return geom.V(x, 0, 0) }

func TestANewEntityIsDrawnWhereItWasPut(t *testing.T) {
	s := newStepper(t)
	var e ecs.Entity
	spawn := func() {
		e = s.Spawn(systems.At(0, 0, 0))
		s.pose(e).Position.X = 5
	}
	s.tick(spawn)
	s.expect("from a tick", e, onX(5), 0, 0.5, 0.99)
	s.frame(0.3, spawn)
	s.expect("from a frame", e, onX(5), 0, 0.5, 0.99)
	s.tick(func() {})
	s.expect("a tick later", e, onX(5), 0, 0.5, 0.99)
	s.tick(func() { s.pose(e).Position.X = -100 })
	s.tick(func() {
		s.Despawn(e)
		spawn()
	})
	s.expect("in a reused slot", e, onX(5), 0, 0.5, 0.99)
}

func TestTeleportsAreNotSmeared(t *testing.T) {
	s := newStepper(t)
	parent := s.Spawn(systems.At(0, 0, 0))
	child := s.Spawn(systems.At(1, 0, 0), ecs.ChildOf(parent))
	s.tick(func() { s.pose(parent).Position.X = 100 })
	s.expect("a plain write", child, onX(101), 0, 0.5, 0.99)
	s.tick(func() { systems.Teleport(s.World, parent, systems.At(102, 0, 0)) })
	s.expect("a short teleport", parent, onX(102), 0, 0.5, 0.99)
	s.expect("its child", child, onX(103), 0, 0.5, 0.99)

	ecs.Set(s.World, parent, systems.Visibility{Hidden: true})
	for range 10 {
		s.tick(func() { s.pose(parent).Position.X += 5 })
	}
	s.frame(0.2, func() { ecs.Remove[systems.Visibility](s.World, parent) })
	s.expect("shown again", parent, onX(149.5), 0.5)

	for range 2 {
		s.tick(func() { s.pose(parent).Position.X += 50 })
	}
	s.expect("steadily very fast", parent, onX(227), 0.5)
}

func TestReparentingMakesNoGhost(t *testing.T) {
	s := newStepper(t)
	e, parent := s.Spawn(systems.At(10, 0, 0)), s.Spawn(systems.At(100, 0, 0).Rotated(geom.V(0, 1, 0), 1).Scaled(2, 2, 2))
	s.tick(func() {
		s.pose(e).Position.X = 10.1
		systems.Attach(s.World, e, parent)
	})
	s.expect("attached", e, onX(10.05), 0.5)
	s.tick(func() {
		systems.Detach(s.World, e)
		s.pose(e).Position.X = 10.2
	})
	s.expect("detached", e, onX(10.15), 0.5)
}

func TestChildrenAreBlendedInTheirParentsSpace(t *testing.T) {
	s := newStepper(t)
	parent := s.Spawn(systems.At(0, 0, 0))
	child := s.Spawn(systems.At(2, 0, 0), ecs.ChildOf(parent))
	s.tick(func() { *s.pose(parent) = s.pose(parent).Rotated(geom.V(0, 1, 0), math.Pi/2) })
	s.expect("under a turning parent", child, geom.V(math.Sqrt2, 0, -math.Sqrt2), 0.5)
	s.tick(func() { s.pose(parent).Rotation, s.pose(parent).Scale = geom.Quat{W: -1}, geom.V(3, 3, 3) })
	s.expect("turning back the short way, and growing", child, geom.V(2*math.Sqrt2, 0, -2*math.Sqrt2), 0.5)
}

func TestAnAttachmentKeepsUpWithWhatFramesAnimate(t *testing.T) {
	app := takt.New(takt.TickRate(10))
	var body, bone, sword ecs.Entity
	app.Setup(func(w *ecs.World) {
		body = w.Spawn(systems.At(0, 0, 0))
		bone = w.SpawnVisual(systems.At(0, 0, 0), ecs.ChildOf(body))
		sword = w.SpawnVisual(systems.At(0, 1, 0), ecs.ChildOf(bone))
	})
	app.FixedUpdate(func(w *ecs.World) { ecs.Mut[systems.Transform](w, body).Position.Z += w.Dt() })
	swung := 0.0
	app.Update(func(w *ecs.World) {
		swung += 2 * w.Dt()
		ecs.Mut[systems.Transform](w, bone).Position.X = swung
		if got, want := systems.Drawn(w, sword).Position, geom.V(swung, 1, w.Time()); got.Dist(want) > 1e-4 {
			t.Fatalf("drawn at %v, want %v", got, want)
		}
	})
	game := takttest.Start(t, app)
	for range 300 {
		game.Frame(time.Second / 144)
	}
}

func TestSmoothingCanStepOrExtrapolate(t *testing.T) {
	s := newStepper(t)
	stepped := s.Spawn(systems.At(0, 0, 0), systems.Smoothing{Mode: systems.Stepped})
	ahead := s.Spawn(systems.At(0, 0, 0), systems.Smoothing{Mode: systems.Extrapolated})
	moved := s.Spawn(systems.Transform{})
	s.tick(func() { s.pose(stepped).Position.X, s.pose(ahead).Position.X, s.pose(moved).Position.X = 1, 1, 1 })
	s.expect("stepped", stepped, onX(1), 0.25)
	s.expect("extrapolated", ahead, onX(1.25), 0.25)
	s.frame(0.25, func() { s.pose(moved).Position.X = 7 })
	s.expect("moved by a frame", moved, onX(7), 0.5)
	s.tick(func() {})
	s.expect("at rest", ahead, onX(1), 0.25)
}

func TestAGamesOwnComponentCanBeBlended(t *testing.T) {
	type charge struct{ Level float64 }
	s := newStepper(t)
	systems.Interpolate(s.World, func(from, to charge, f float64) charge { return charge{geom.Lerp(from.Level, to.Level, f)} })
	e := s.Spawn(charge{2})
	for _, want := range []float64{2.5, 4} {
		s.tick(func() { ecs.Set(s.World, e, charge{4}) })
		s.frame(0.25, func() {
			if got := systems.Blended[charge](s.World, e).Level; got != want {
				t.Errorf("blended to %v, want %v", got, want)
			}
		})
	}
}

func TestMouseLookAppliesEveryFrameAndReachesTheTickExactly(t *testing.T) {
	app := takt.New(takt.TickRate(10))
	var player, camera ecs.Entity
	app.Setup(func(w *ecs.World) {
		player = w.Spawn(systems.At(0, 0, 0), systems.Look{})
		camera = w.SpawnVisual(systems.At(0, 0, 0), systems.FirstPersonCamera{Target: player})
		input.DevicesOf(w).CaptureCursor(true)
	})
	turned := 0.0
	app.FixedUpdate(func(w *ecs.World) {
		ecs.Mut[systems.Transform](w, player).Position.X += 5 * w.Dt()
		turned += systems.LookYaw.Delta(w)
	})
	game, last := takttest.Start(t, app), systems.At(0, 0, 0)
	for frame := range 1000 {
		game.Input.Feed(input.Event{Source: input.MouseX, Value: 10})
		game.Frame(time.Second / 144)
		view := ecs.Get[systems.Transform](game.World, camera)
		_, angle := view.Rotation.Mul(last.Rotation.Inverse()).AxisAngle()
		moved := view.Position.Dist(last.Position)
		if math.Abs(angle/geom.Degree-1) > 1e-9 || frame > 15 && math.Abs(moved-5.0/144) > 1e-6 {
			t.Fatalf("frame %d turned %v° and moved %v m", frame, angle/geom.Degree, moved)
		}
		last = view
	}
	if game.Ticks(1); math.Abs(turned+1000*geom.Degree) > 1e-6 {
		t.Errorf("the ticks turned %v°", turned/geom.Degree)
	}
}

func runner(t *testing.T) (*takttest.Game, func() float64) {
	app := takt.New()
	var e ecs.Entity
	var x float64
	app.Setup(func(w *ecs.World) { e = w.Spawn(systems.At(0, 0, 0)) })
	app.FixedUpdate(func(w *ecs.World) {
		p := &ecs.Mut[systems.Transform](w, e).Position
		p.X, p.Y = p.X+6*w.Dt(), w.Rand().Float64()
	})
	app.Update(func(w *ecs.World) { x = systems.Drawn(w, e).Position.X })
	return takttest.Start(t, app), func() float64 { return x }
}

func TestAPauseFreezesThePicture(t *testing.T) {
	game, drawn := runner(t)
	game.Frame(90 * time.Millisecond)
	clock, before := ecs.Resource[ecs.Clock](game.World), drawn()
	clock.SetPaused(true)
	for range 300 {
		if game.Frame(time.Second / 144); drawn() != before || math.Abs(clock.Alpha()-0.4) > 1e-9 {
			t.Fatalf("drawn at %v, was %v; alpha %v", drawn(), before, clock.Alpha())
		}
	}
	clock.SetPaused(false)
	if game.Frame(time.Second / 144); math.Abs(drawn()-before-6.0/144) > 1e-6 {
		t.Errorf("resuming moved it %v m", drawn()-before)
	}
}

func TestEveryFrameMovesAlikeOnADisplayJustOffTheTickRate(t *testing.T) {
	game, drawn := runner(t)
	for frame := range 3000 {
		before := drawn()
		if game.Frame(1001 * time.Second / 60_000); frame > 0 && math.Abs(drawn()-before-0.1001) > 0.001 {
			t.Fatalf("frame %d moved %v m", frame, drawn()-before)
		}
	}
}

func TestTimeScaleChangesTheSpeedAndNotTheResult(t *testing.T) {
	hashes := map[uint64]bool{}
	for scale, want := range map[float64]time.Duration{0.1: 100 * time.Second, 1: 10 * time.Second, 4: 2500 * time.Millisecond} {
		game, _ := runner(t)
		game.World.Spawn(systems.At(0, -1, 0), systems.Box(9, 1, 9))
		game.World.Spawn(systems.At(0, 4, 0).Rotated(geom.V(1, 1, 0), 1), systems.Box(1, 1, 1), systems.Dynamic())
		ecs.Resource[ecs.Clock](game.World).SetScale(scale)
		var took time.Duration
		for ; game.World.Tick() < 600; took += 4 * time.Millisecond {
			game.Frame(4 * time.Millisecond)
		}
		if hashes[game.World.Hash()] = true; (took - want).Abs() > 4*time.Millisecond {
			t.Errorf("at scale %v it took %v", scale, took)
		}
	}
	game, drawn := runner(t)
	ecs.Resource[ecs.Clock](game.World).SetScale(0)
	if game.Frame(time.Second); len(hashes) != 1 || game.World.Tick() != 0 || drawn() != 0 {
		t.Errorf("%d hashes; at scale 0, %d ticks and drawn at %v", len(hashes), game.World.Tick(), drawn())
	}
}
