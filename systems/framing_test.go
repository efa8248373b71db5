package systems_test

import (
	"testing"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems"
)

// framedStudio has physics, a floor of some width unless that is 0, and a ball on it.
func framedStudio(t *testing.T, floor float64, velocity geom.Vec3) (*studio, ecs.Entity) {
	s := newStudio(t, 60)
	systems.AddPhysics(&s.schedule)
	s.schedule.RunSetup(s.World)
	ecs.SetResource(s.World, systems.Screen{Width: 1280, Height: 720, PixelWidth: 1280, PixelHeight: 720, Scale: 1})
	if floor > 0 {
		s.Spawn(systems.At(0, -1, 0), systems.Box(floor, 2, floor))
	}
	body := systems.Dynamic()
	body.Velocity = velocity
	return s, s.Spawn(systems.At(0, 0.5, 0), systems.Sphere(0.5), body)
}

// expectFramed wants an entity to be on the screen, and the camera within some distance of it.
func (s *studio) expectFramed(e ecs.Entity, within float64) {
	s.t.Helper()
	position := systems.Drawn(s.World, e).Position
	at, ok := systems.ScreenPoint(s.World, 0, position)
	if distance := s.list.Views[0].Position.Dist(position); !ok || at.X < 0 || at.X > 1280 || at.Y < 0 || at.Y > 720 || distance > within {
		s.t.Fatalf("on tick %d, %v is at %v on the screen, %.0f m away", s.Tick(), position, at, distance)
	}
}

func TestTheSuppliedCameraFollowsABodySmoothly(t *testing.T) {
	for name, c := range map[string]struct {
		floor    float64
		velocity geom.Vec3
	}{"rolling": {100, geom.V(5, 0, 0)}, "thrown up": {100, geom.V(0, 15, 0)}, "fast": {1000, geom.V(-40, 0, 30)}, "with no floor": {}} {
		t.Run(name, func(t *testing.T) {
			for _, fps := range []float64{4, 60} {
				s, ball := framedStudio(t, c.floor, c.velocity)
				var eye, velocity geom.Vec3
				frames := 0
				s.run(int(5*fps), fps, func() {
					s.expectFramed(ball, 100)
					next := s.list.Views[0].Position.Sub(eye).Scale(fps)
					if frames++; fps == 60 && frames > 2 && next.Dist(velocity) > 8 {
						t.Fatalf("on frame %d the camera's velocity jumps from %v to %v", frames, velocity, next)
					}
					eye, velocity = s.list.Views[0].Position, next
				})
			}
		})
	}
}

func TestTheSuppliedCameraLetsGoOfWhatFallsOffTheWorld(t *testing.T) {
	s, _ := framedStudio(t, 20, geom.V(15, 0, 0))
	crate := s.Spawn(systems.At(-2, 0.5, 0), systems.Box(1, 1, 1), systems.Dynamic())
	s.run(600, 60, func() { s.expectFramed(crate, 100) })
	s.expectFramed(crate, 50)

	s, _ = framedStudio(t, 20, geom.V(15, 0, 0))
	post := s.Spawn(systems.At(-1, 0.5, 0), systems.Box(1, 1, 1))
	s.run(600, 60, nil)
	s.expectFramed(post, 20)
}

func TestTheSuppliedCameraStaysWhereItIsPut(t *testing.T) {
	s, _ := framedStudio(t, 100, geom.V(5, 0, 0))
	s.run(10, 60, nil)
	camera, _ := s.Find("default camera")
	ecs.Mut[systems.Transform](s.World, camera).Position.Y += 0.01
	put := ecs.Get[systems.Transform](s.World, camera).Position
	if s.run(120, 60, nil); s.list.Views[0].Position.Dist(put) > 1e-6 {
		t.Errorf("it went from %v to %v", put, s.list.Views[0].Position)
	}
}

func TestTheSuppliedCameraFollowsOneBodyAmongMany(t *testing.T) {
	s, _ := framedStudio(t, 200, geom.Vec3{})
	for i := range 1200 {
		s.Spawn(systems.At(-1-float64(i%40)/4, 0.1, float64(i/40)/4), systems.Box(0.2, 0.2, 0.2), systems.Dynamic())
	}
	body := systems.Dynamic()
	body.Velocity = geom.V(20, 0, 0)
	last := s.Spawn(systems.At(2, 0.5, 0), systems.Sphere(0.5), body)
	s.run(120, 60, func() { s.expectFramed(last, 100) })
}
