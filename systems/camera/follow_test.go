package camera_test

import (
	"math"
	"testing"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

type shot struct {
	*takttest.Game
	hero, camera ecs.Entity
}

func follow(t *testing.T, rig systems.FollowCamera) shot {
	game := takttest.Start(t, takt.New(), "--check")
	game.World.Spawn(systems.At(0, -0.5, 0), systems.Box(40, 1, 40))
	rig.Target, rig.Offset = game.World.Spawn(systems.At(0, 0, 0), systems.Walker(), systems.Look{}), geom.V(0, 1.5, 0)
	return shot{game, rig.Target, game.World.SpawnVisual(systems.At(0, 0, 0), systems.Camera{}, rig)}
}

func (s shot) view() systems.Transform { return systems.Drawn(s.World, s.camera) }

func (s shot) rig() *systems.FollowCamera { return ecs.Mut[systems.FollowCamera](s.World, s.camera) }

func TestSceneryPullsTheCameraInAtOnceAndLetsItOutSlowly(t *testing.T) {
	s := follow(t, systems.FollowCamera{Shoulder: 0.8})
	if s.Ticks(2); s.view().Position.Dist(geom.V(0.8, 1.5, 6)) > 0.02 {
		t.Fatalf("it starts at %v", s.view().Position)
	}
	behind, beside := s.World.Spawn(systems.At(0, 2, 2), systems.Box(8, 4, 0.2)), s.World.Spawn(systems.At(0.7, 2, 0), systems.Box(0.2, 4, 3))
	if s.Ticks(1); s.view().Position.Z > 1.71 || s.view().Position.X > 0.41 {
		t.Errorf("between walls it is at %v", s.view().Position)
	}
	s.World.Despawn(behind)
	s.World.Despawn(beside)
	s.Ticks(10)
	soon := s.view().Position.Z
	if s.Ticks(200); soon > 3.5 || s.view().Position.Z < 5.9 {
		t.Errorf("it goes back to %v, and then %v", soon, s.view().Position.Z)
	}
}

func TestWhatIsNotSceneryFadesInPlaceOfPullingTheCameraIn(t *testing.T) {
	s := follow(t, systems.FollowCamera{FadeHiders: true, SkipLayers: 2})
	bush := systems.Box(1, 4, 1)
	bush.Layer = 2
	hiders := []ecs.Entity{
		s.World.Spawn(systems.At(0, 0, 1.5), systems.Walker(), ecs.Child{systems.At(0, 1.5, 0), systems.Sphere(0.4), systems.Kinematic()}),
		s.World.Spawn(systems.At(0, 2, 4), bush),
	}
	s.Ticks(30)
	for _, e := range hiders {
		if fade, _ := ecs.Try[systems.Fade](s.World, e); s.view().Position.Z < 5.99 || fade.Amount < 0.5 {
			t.Errorf("the camera is at %v, and %v has %+v", s.view().Position, e, fade)
		}
		ecs.Mut[systems.Transform](s.World, e).Position.X = 5
	}
	if s.Ticks(30); ecs.Has[systems.Fade](s.World, hiders[0]) || ecs.Has[systems.Fade](s.World, hiders[1]) {
		t.Error("a fade outlasts its cause")
	}
}

func TestLockOnAndShakeTurnOnlyTheCamera(t *testing.T) {
	s := follow(t, systems.FollowCamera{})
	s.rig().LockOn = s.World.Spawn(systems.At(8, 0, 0))
	s.Ticks(90)
	locked := s.view()
	if locked.Forward().X < 0.9 || locked.Position.X > -4 || math.Abs(locked.Right().Y) > 1e-9 || ecs.Get[systems.Look](s.World, s.hero).Yaw != 0 {
		t.Errorf("locked, it is at %+v", locked)
	}
	s.World.Despawn(s.rig().LockOn)
	s.Ticks(120)
	s.rig().Shake = 1
	s.Ticks(2)
	shaken := s.view().Forward()
	if s.Ticks(60); shaken.Dist(geom.V(0, 0, -1)) < 0.01 || s.view().Forward().Dist(geom.V(0, 0, -1)) > 1e-9 {
		t.Errorf("it faces %v in the shake, and %v after", shaken, s.view().Forward())
	}
}

func TestASlightTurnBesideAWallDoesNotPullAShoulderCameraIn(t *testing.T) {
	s := follow(t, systems.FollowCamera{Shoulder: 0.8})
	s.World.Spawn(systems.At(0.9, 2, 0), systems.Box(0.2, 4, 30))
	for _, yaw := range []float64{-0.02, 0, 0.02} {
		ecs.Mut[systems.Look](s.World, s.hero).Yaw = yaw
		if s.Ticks(2); s.view().Position.Z < 5.9 || s.view().Position.X > 0.61 {
			t.Errorf("at a yaw of %v it is at %v", yaw, s.view().Position)
		}
	}
}
