package systems_test

import (
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/gfx/instances"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

// effectSum adds up one number of every instance's effect.
func (s *studio) effectSum(of func(instances.Effect) float32) (sum float64) {
	for _, e := range (*instances.Table)(&s.list.Instances).Effects() {
		sum += float64(of(e))
	}
	return math.Round(sum*1000) / 1000
}

func TestEffectsReachDescendantsAndAFlashDiesAwayAndStartsAgain(t *testing.T) {
	s := newStudio(t, 60)
	hero := s.Spawn(systems.At(0, 0, 0), systems.Model{Path: "arm.glb"}) // two cubes
	sword := s.Spawn(systems.At(1, 0, 0), ecs.ChildOf(hero), systems.Box(1, 1, 1))
	s.Spawn(systems.At(5, 0, 0), systems.Model{Path: "arm.glb"})
	s.frame()
	fade, flash := func(e instances.Effect) float32 { return e.Fade }, func(e instances.Effect) float32 { return e.FlashShare }
	expect := func(what string, of func(instances.Effect) float32, want float64) {
		t.Helper()
		s.frame()
		if got := s.effectSum(of); got != want {
			t.Errorf("%s: the sum is %v, not %v", what, got, want)
		}
	}
	ecs.Set(s.World, hero, systems.Fade{Amount: 0.5})
	expect("faded", fade, 1.5)
	ecs.Remove[ecs.Parent](s.World, sword)
	expect("the sword dropped", fade, 1)
	ecs.Remove[systems.Fade](s.World, hero)
	expect("solid again", fade, 0)
	for range 2 {
		ecs.Set(s.World, hero, systems.Flash{Seconds: 0.1})
		expect("hit", flash, 2)
		s.run(2, 60, nil)
		expect("half way", flash, 1)
		s.run(3, 60, nil)
		expect("over", flash, 0)
	}
}

func TestATrailIsAsLongAsItsTimeAtAnyFrameRateAndOutlivesItsEntity(t *testing.T) {
	for _, fps := range []float64{20, 60, 1000} {
		s := newStudio(t, 60)
		e := s.Spawn(systems.At(0, 0, 0), systems.Trail{Seconds: 0.33})
		s.onTick = func() { ecs.Set(s.World, e, systems.At(6*s.Time(), 0, 0)) }
		s.run(int(fps), fps, nil)
		points := s.list.RibbonPoints
		head := points[len(points)-1].Position
		if length := head.Dist(points[0].Position); math.Abs(length-6*0.33) > 1e-3 || len(points) > 132 || head.X < 5.7 {
			t.Errorf("at %v fps it is %v m long, to %v, in %d points", fps, length, head, len(points))
		}
		s.onTick = func() {}
		s.Despawn(e)
		s.frame()
		lingers := len(s.list.Ribbons)
		if s.run(25, 60, nil); lingers != 1 || len(s.list.Ribbons) != 0 {
			t.Errorf("at %v fps there were %d ribbons, and are %d", fps, lingers, len(s.list.Ribbons))
		}
	}
}

func TestParticlesFollowTheirCurvesBurstsAndFlipbookAtAnyFrameRate(t *testing.T) {
	for _, fps := range []float64{4, 60} {
		s := newStudio(t, 60)
		s.Spawn(systems.At(0, 0, 0), systems.Emitter{Lifetime: 2, Velocity: geom.V(3, 0, 0)}, systems.Particles{
			Bursts:   []systems.Burst{{At: 0.2, Count: 5, Every: 0.3, Times: 2}},
			Sizes:    []systems.SizeKey{{At: 0, Size: 0}, {At: 0.2, Size: 1}, {At: 1, Size: 0}},
			Colors:   []systems.ColorKey{{At: 0.5, Color: assets.RGB(1, 0, 0)}},
			Flipbook: systems.Flipbook{Columns: 4, Rows: 2}, Stretch: 0.1,
		})
		s.run(int(fps)+1, fps, nil) // the first burst is 0.8 s old
		if len(s.list.Sprites) != 10 {
			t.Fatalf("at %v fps there are %d", fps, len(s.list.Sprites))
		}
		if q := s.list.Sprites[0]; math.Abs(float64(q.Size)-0.75) > 1e-5 || q.Frame != 3 || q.Color != assets.RGB(1, 0, 0) || q.Stretch.Dist(geom.V(0.3, 0, 0)) > 1e-6 {
			t.Errorf("at %v fps the first is %+v", fps, q)
		}
	}
}

func TestASceneFileSetsFeedbackAndIsToldWhatIsWrong(t *testing.T) {
	for keys, want := range map[string]string{
		`"visual.flash": "#ff0000", "visual.glow": [2, 1, 0], "visual.fade": 0.5, "visual.outline": {"width": 3}, "visual.decal": {},
		 "visual.trail": {"across": [0, 1, 0]}, "visual.bar": 0.5, "visual.label": "Kim", "emitter": {}, "visual.particles": {"flipbook": {"fps": 8}}`: "",
		`"visual.fade": 50`:               "amount goes from 0",
		`"visual.outline": {"width": 99}`: "width goes from 0",
		`"visual.particles": {"soft": 1}`: `"emitter"`,
		`"emitter": {}, "visual.particles": {"sizes": [{"at": 0.5}, {"at": 0.2}]}`: "rising order",
	} {
		_, err := scene.Read(fstest.MapFS{"s.json": {Data: []byte(`{"version": 1, "entities": [{"name": "it", ` + keys + `}]}`)}}, "s.json")
		if (err == nil) != (want == "") || err != nil && (!strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), `"it"`)) {
			t.Errorf("%s: %v", keys, err)
		}
	}
}

func TestDecalsLieInOrderAndFadeAwayWithoutAllocating(t *testing.T) {
	s := newStudio(t, 60)
	s.Spawn(systems.OnSurface(geom.V(1, 0, 0), geom.V(0, 0, 1)), systems.Decal{Order: 1, Size: geom.V(2, 0.5, 2)}, systems.Outline{})
	s.Spawn(systems.At(2, 0, 0), systems.Decal{Seconds: 1}, systems.Box(1, 1, 1), systems.Flash{Seconds: 9}, systems.Trail{})
	s.run(8, 8, nil)
	if d := s.list.Decals; len(d) != 2 || math.Abs(float64(d[0].Color.A)-0.5) > 1e-5 || d[1].Box.Y.Dist(geom.V(0, 0, 0.5)) > 1e-9 {
		t.Errorf("the decals are %+v", d)
	}
	s.run(60, 60, nil)
	if n := testing.AllocsPerRun(10, s.frame); n != 0 || len(s.list.Decals) != 1 {
		t.Errorf("%v allocations, and %d decals", n, len(s.list.Decals))
	}
}
