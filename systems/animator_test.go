package systems_test

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

func (s *studio) spawnArm(components ...any) (arm, hand ecs.Entity) {
	arm = s.Spawn(systems.At(0, 0, 0), systems.Model{Path: "arm.glb"}, ecs.Prefab(components))
	hand, ok := systems.FindNode(s.World, arm, "hand")
	if !ok {
		s.t.Fatal("the model has no hand")
	}
	return arm, hand
}

func TestAnAttachmentStaysOnItsBoneAndMovesEvenlyOnASlowTick(t *testing.T) {
	s := newStudio(t, 10)
	arm, hand := s.spawnArm(systems.Play("reach"))
	sword := s.SpawnVisual(systems.At(0, 0, 1), ecs.ChildOf(hand), systems.Mesh{Asset: assets.Box(1, 1, 1)})
	if found, _ := s.FindIn(arm, "hand"); found != hand {
		t.Error("the node is not in the hierarchy")
	}
	s.onTick = func() { ecs.Mut[systems.Transform](s.World, arm).Position.Z += 5 * s.Dt() }
	s.run(30, 144, nil)
	last := systems.Drawn(s.World, sword).Position
	s.run(100, 144, func() {
		at := systems.Drawn(s.World, sword).Position
		if step := at.Sub(last); step.Dist(geom.V(2, 0, 5).Scale(1.0/144)) > 1e-6 {
			t.Fatalf("the sword moved by %v", step)
		}
		s.expectShown("body, hand and sword", geom.V(0, 0, at.Z-1), at.Sub(geom.V(0, 0, 1)), at)
		last = at
	})
}

func TestClipsCrossFadeAndLayersKeepToTheirMasks(t *testing.T) {
	s := newStudio(t, 100)
	arm, hand := s.spawnArm(systems.Play("reach"))
	expectHand := func(what string, want geom.Vec3) {
		t.Helper()
		if got := systems.Drawn(s.World, hand).Position; got.Dist(want) > 1e-6 {
			t.Errorf("%s: the hand is at %v, want %v", what, got, want)
		}
	}
	s.run(51, 100, nil)
	expectHand("half way", geom.V(1, 1, 0))
	ecs.Set(s.World, arm, systems.Play("walk"))
	s.run(10, 100, nil)
	expectHand("in the fade", geom.V(1.2/2, 1+0.1/2, 0.3/2))
	s.run(20, 100, nil)
	expectHand("after it", geom.V(0, 1.3, 0.9))

	ecs.Set(s.World, arm, systems.Animator{Layers: []systems.AnimationLayer{
		{Animation: systems.Animation{Clip: "raise"}, Weight: 0.5, Mask: "hand"},
		{Animation: systems.Animation{Clip: "walk"}, Weight: 1, Mask: "hand"},
	}})
	s.run(50, 100, nil)
	expectHand("under two layers", geom.V(0, 2, 0))

	// A node that no clip moves is the game's to pose.
	body, _ := systems.FindNode(s.World, arm, "body")
	ecs.Set(s.World, body, systems.At(9, 0, 0))
	s.run(25, 100, nil)
	s.expectShown("with the body moved", geom.V(9, 0, 0), geom.V(9, 2.5, 0))
}

func TestEachMarkerFiresOnceALoopAtAnyFrameRate(t *testing.T) {
	markers := []systems.Marker{{Clip: "reach", Time: 0, Name: "a"}, {Clip: "reach", Time: 0.5, Name: "b"}, {Clip: "raise", Time: 0.1, Name: "never"}}
	for _, fps := range []float64{2.5, 60, 240} {
		for _, c := range []struct {
			systems.Animation
			want []string
		}{
			{systems.Animation{Clip: "reach"}, []string{"a", "b", "a", "b", "a"}},
			{systems.Animation{Clip: "reach", Once: true}, []string{"a", "b", systems.Ended}},
			{systems.Animation{Clip: "reach", Once: true, Speed: -1}, []string{"b", "a", systems.Ended}},
			{systems.Animation{Clip: "reach", Paused: true}, nil},
		} {
			s := newStudio(t, 60)
			s.spawnArm(systems.Animator{Animation: c.Animation, Markers: markers})
			var got []string
			s.onFrame = func() {
				for event := range ecs.Events[systems.AnimationEvent](s.World) {
					got = append(got, event.Marker)
				}
			}
			if s.run(1+int(2.4*fps), fps, nil); !slices.Equal(got, c.want) {
				t.Errorf("%+v at %v fps: got %q, want %q", c.Animation, fps, got, c.want)
			}
		}
	}
}

func TestASpringBoneSettlesOnARootAtConstantSpeed(t *testing.T) {
	s := newStudio(t, 10)
	arm, hand := s.spawnArm()
	ecs.Set(s.World, hand, systems.SpringBone{Drag: 4})
	s.onTick = func() { ecs.Mut[systems.Transform](s.World, arm).Position.X += 10 * s.Dt() }
	s.run(400, 100, nil)
	offsets := geom.EmptyAABB()
	for _, fps := range []float64{100, 43} {
		s.run(100, fps, func() { offsets = offsets.Include(systems.Drawn(s.World, hand).Up()) })
	}
	if offsets.Size().Len() > 0.001 || offsets.Max.X > -0.2 {
		t.Errorf("the tip stays in %v", offsets)
	}
}

func TestRootMotionAndHitBoxesAreTheSameHeadlessAndAfterARollback(t *testing.T) {
	build := func(w *ecs.World) (fighter, fist ecs.Entity) {
		fighter = w.Spawn(systems.At(0, 0, 0).Rotated(geom.V(0, 1, 0), math.Pi/2), systems.Model{Path: "arm.glb"},
			systems.TickAnimator{Model: "arm.glb", Animation: systems.Animation{Clip: "walk"}, RootMotion: "body"})
		return fighter, w.Spawn(systems.At(0, 0, 0), ecs.ChildOf(fighter), systems.Bone{Node: "hand"})
	}
	drawn, headless := newStudio(t, 20), newStudio(t, 20)
	fighter, fist := build(drawn.World)
	build(headless.World)
	drawn.run(250, 100, nil)
	if got := systems.WorldTransform(drawn.World, fist).Position; got.Dist(geom.V(7.5, 1.5, 0)) > 1e-6 {
		t.Errorf("after two and a half loops the fist is at %v", got)
	}
	drawn.run(2, 100, nil)
	drawn.expectShown("between ticks", geom.V(3*2.47, 0.47, 0), geom.V(3*2.47, 1.47, 0))

	var saved ecs.Snapshot
	for range 50 {
		if headless.Tick() == 10 {
			headless.Snapshot(&saved)
			ecs.Mut[systems.TickAnimator](headless.World, fighter).Clip = "raise"
			headless.schedule.RunTick(headless.World)
			headless.Restore(&saved)
		}
		headless.schedule.RunTick(headless.World)
	}
	if diff := takttest.Diff(drawn.World, headless.World); diff != "" || drawn.Hash() != headless.Hash() {
		t.Errorf("the hashes differ:\n%s", diff)
	}
}

func TestAnEditedModelReachesTheSimulationOnlyByACommand(t *testing.T) {
	files := fstest.MapFS{"arm.glb": {Data: armModel(2).GLB()}}
	app := takt.New(takt.Assets(files), takt.WithoutPhysics())
	var fist ecs.Entity
	app.Setup(func(w *ecs.World) {
		fighter := w.Spawn(systems.At(0, 0, 0), systems.TickAnimator{Model: "arm.glb", Animation: systems.Animation{Clip: "reach", Once: true}})
		fist = w.Spawn(systems.At(0, 0, 0), ecs.ChildOf(fighter), systems.Bone{Node: "hand"})
	})
	g := takttest.Start(t, app)
	reach := func() float64 { return ecs.Get[systems.Transform](g.World, fist).Position.X }
	g.Ticks(70)
	files["arm.glb"] = &fstest.MapFile{Data: armModel(3).GLB()}
	systems.Assets(g.World).Reload("arm.glb")
	if err := systems.Assets(g.World).Wait(); err != nil {
		t.Fatal(err)
	}
	// These ticks come before the frame's update, which sends the command.
	if g.Frame(100 * time.Millisecond); reach() != 2 {
		t.Errorf("on arrival the reach became %v", reach())
	}
	if g.Ticks(1); reach() != 3 {
		t.Errorf("after the command the reach is %v", reach())
	}
}

func TestASensorOnABoneReportsWhatItHits(t *testing.T) {
	app := takt.New(takt.Assets(fstest.MapFS{"arm.glb": {Data: armModel(2).GLB()}}))
	var hitOn uint64
	app.Setup(func(w *ecs.World) {
		fighter := w.Spawn(systems.At(0, 0, 0), systems.TickAnimator{Model: "arm.glb", Animation: systems.Animation{Clip: "reach"}})
		fist := systems.Sphere(0.1)
		fist.Sensor = true
		w.Spawn(systems.At(0, 0, 0), ecs.ChildOf(fighter), systems.Bone{Node: "hand"}, fist, systems.Kinematic())
		w.Spawn(systems.At(1.6, 1, 0), systems.Box(1, 1, 1), systems.Kinematic())
	})
	app.FixedUpdate(func(w *ecs.World) {
		for range ecs.Events[systems.PhysicsEvent](w) {
			hitOn = cmp.Or(hitOn, w.Tick())
		}
	})
	// The fist covers the metre between them in 30 ticks.
	if takttest.Start(t, app, "--check").Ticks(40); hitOn < 29 || hitOn > 32 {
		t.Errorf("the hit came on tick %d", hitOn)
	}
}

// markers returns those of an Animator's events, as they come.
func (s *studio) markers() *[]string {
	got := new([]string)
	s.onFrame = func() {
		for event := range ecs.Events[systems.AnimationEvent](s.World) {
			*got = append(*got, event.Marker)
		}
	}
	return got
}

func TestAModelGoesBackToRestWhenItsAnimatorGoes(t *testing.T) {
	s, once := newStudio(t, 60), systems.Animator{Animation: systems.Animation{Clip: "reach", Once: true}}
	arm, _ := s.spawnArm()
	got := s.markers()
	for range 2 {
		ecs.Set(s.World, arm, once)
		s.run(70, 60, nil)
		s.expectShown("at the end", geom.V(0, 0, 0), geom.V(2, 1, 0))
		ecs.Remove[systems.Animator](s.World, arm)
		s.frame()
		s.expectShown("at rest", geom.V(0, 0, 0), geom.V(0, 1, 0))
	}
	if len(*got) != 2 {
		t.Errorf("the events are %q", *got)
	}
}

func TestALoopToldToStopAndAPoseBothEnd(t *testing.T) {
	s := newStudio(t, 60)
	arm, _ := s.spawnArm(systems.Play("reach"))
	got := s.markers()
	s.run(91, 60, nil)
	ecs.Mut[systems.Animator](s.World, arm).Once = true
	s.run(15, 60, nil)
	s.expectShown("in its last loop", geom.V(0, 0, 0), geom.V(1.5, 1, 0))
	s.run(30, 60, nil)

	model := systems.Assets(s.World).Model("arm.glb").Get()
	model.Clips[model.FindClip("raise")].Duration = 0
	ecs.Mut[systems.Animator](s.World, arm).Clip = "raise"
	if s.run(30, 60, nil); !slices.Equal(*got, []string{systems.Ended, systems.Ended}) {
		t.Errorf("the events are %q", *got)
	}
}

func TestAJumpForwardInTimePassesNoMarkers(t *testing.T) {
	s := newStudio(t, 60)
	s.spawnArm(systems.Animator{Animation: systems.Animation{Clip: "reach"}, Markers: []systems.Marker{{Clip: "reach", Time: 0.5, Name: "step"}}})
	var early, late ecs.Snapshot
	s.Snapshot(&early)
	s.run(600, 60, nil)
	s.Snapshot(&late)
	s.Restore(&early)
	s.frame()
	got := s.markers()
	s.Restore(&late)
	if s.frame(); len(*got) != 0 {
		t.Errorf("the events are %q", *got)
	}
}

func TestAMistypedClipOrNodeWarnsOnce(t *testing.T) {
	s, warnings := newStudio(t, 60), ""
	store.Of(s.World).Warn = func(err error) { warnings += err.Error() }
	s.spawnArm(systems.TickAnimator{Model: "arm.glb", Animation: systems.Animation{Clip: "wlak"}, RootMotion: "bdoy"})
	s.spawnArm(systems.Animator{Layers: []systems.AnimationLayer{{Mask: "hnad"}}})
	s.Spawn(systems.At(0, 0, 0), systems.Model{Path: "arm.glb", Node: "haand"})
	s.run(5, 60, nil)
	for _, typo := range []string{"wlak", "bdoy", "hnad", "haand"} {
		if strings.Count(warnings, typo) != 1 {
			t.Errorf("%s: the warnings are %q", typo, warnings)
		}
	}
}
