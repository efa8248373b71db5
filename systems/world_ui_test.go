package systems_test

import (
	"math"
	"testing"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems"
)

// newBarStudio looks along -Z at a screen on which a metre is 10 pixels.
func newBarStudio(t testing.TB) *studio {
	s := newStudio(t, 10, systems.AddPhysics)
	*ecs.Resource[systems.Screen](s.World) = systems.Screen{Width: 800, Height: 600, PixelWidth: 800, PixelHeight: 600}
	s.Spawn(systems.At(0, 0, 10), systems.Camera{Lens: assets.Lens{Height: 60}})
	return s
}

func TestABarFollowsWhereItsEntityIsDrawnAndHidesBehindWallsIfAsked(t *testing.T) {
	s := newBarStudio(t)
	bar := systems.Bar{Fraction: 0.25, Offset: geom.V(0, 2, 0), Occluded: true}
	e := s.Spawn(systems.At(0, 0, 0), bar)
	s.Spawn(systems.At(20, 2, 5), systems.Box(10, 10, 1))
	s.Spawn(systems.At(0, 0, 20), bar) // behind the camera
	s.onTick = func() { ecs.Set(s.World, e, systems.At(10*s.Time(), 0, 0)) }
	s.run(10, 60, nil)
	s.run(20, 60, func() {
		v, want := s.list.Underlay.Vertices, 400+10*systems.Drawn(s.World, e).Position.X-24
		if len(v) != 8 || math.Abs(float64(v[4].X)-want) > 0.51 || v[4].Y != 280 || v[6].X-v[4].X != 12 {
			t.Fatalf("it should start at %v: %v", want, v)
		}
	})
	s.run(90, 60, nil)
	hidden := len(s.list.Underlay.Vertices) == 0
	ecs.Set(s.World, e, systems.Bar{Fraction: 1, Offset: bar.Offset})
	if s.frame(); !hidden || len(s.list.Underlay.Vertices) != 8 {
		t.Errorf("hidden behind the wall: %v; without Occluded there are %d vertices", hidden, len(s.list.Underlay.Vertices))
	}
}

func TestADamageNumberRisesAndFades(t *testing.T) {
	s := newBarStudio(t)
	s.Spawn(systems.At(0, 0, 0), systems.Label{Text: "7", Seconds: 1, Rise: 4})
	s.frame()
	first := s.list.Underlay.Vertices[4]
	s.run(9, 10, nil)
	late := s.list.Underlay.Vertices[4]
	if s.run(2, 10, nil); first.Y-late.Y < 38 || first.Color[3] != 255 || late.Color[3] > 100 || len(s.list.Underlay.Vertices) != 0 {
		t.Errorf("it went from %v to %v", first, late)
	}
}

// crowd is 500 moving things, each with a name and a bar that changes.
func crowd(t testing.TB) *studio {
	s := newBarStudio(t)
	s.Spawn(systems.At(0, 0, -5), systems.Box(100, 100, 1))
	var all []ecs.Entity
	for range 500 {
		all = append(all, s.Spawn(systems.At(0, 0, 0), systems.Bar{}, systems.Label{Text: "Goblin", Size: 12}))
	}
	s.onTick = func() {
		for i, e := range all {
			ecs.Set(s.World, e, systems.At(float64(i%25-12)*3+math.Sin(s.Time()), float64(i/25-10)*2, 0))
			ecs.Set(s.World, e, systems.Bar{Fraction: 0.6 + 0.3*math.Sin(s.Time()+float64(i)), Occluded: true})
		}
	}
	s.run(10, 10, nil)
	return s
}

func TestFiveHundredBarsAreOneDrawCallAndAllocateNothing(t *testing.T) {
	s := crowd(t)
	n := testing.AllocsPerRun(1, func() { s.run(20, 10, nil) })
	if o := &s.list.Underlay; n != 0 || len(o.Batches) != 1 || len(o.Vertices) != 500*4*(2+2*len("Goblin")) {
		t.Errorf("%v allocations, %d draw calls, %d vertices", n, len(o.Batches), len(o.Vertices))
	}
}

func BenchmarkFiveHundredBars(b *testing.B) {
	s := crowd(b)
	for b.Loop() {
		s.frame()
	}
}
