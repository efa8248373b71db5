package systems_test

import (
	"math"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/gfx/instances"
	"github.com/takt3d/takt/internal/test/gltftest"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems"
)

// studio runs ticks and frames by hand, as far as the draw list: it needs no OpenGL.
type studio struct {
	*ecs.World
	t               testing.TB
	schedule        ecs.Schedule
	files           fstest.MapFS
	list            *draw.List
	onTick, onFrame func()
	owed            float64 // ticks
}

func newStudio(t testing.TB, tickRate int, more ...func(*ecs.Schedule)) *studio {
	s := &studio{World: ecs.NewWorld(), t: t, onTick: func() {}, onFrame: func() {}}
	s.files = fstest.MapFS{"arm.glb": {Data: armModel(2).GLB()}}
	s.SetTickRate(tickRate)
	systems.SetAssets(s.World, assets.NewStore(s.files))
	systems.AddCore(&s.schedule)
	systems.AddRendering(&s.schedule)
	for _, add := range more {
		add(&s.schedule)
	}
	s.schedule.Add(ecs.FixedUpdate, func(*ecs.World) { s.onTick() })
	s.schedule.Add(ecs.Update, func(*ecs.World) { s.onFrame() })
	s.schedule.RunSetup(s.World)
	s.list = systems.DrawList(s.World)
	return s
}

// armModel is a body with a hand 1 m above it; each is a cube. In 1 s "reach" moves the hand along X,
// "raise" moves it 4 m up, and "walk" moves the body 3 m along Z and 1 m up.
func armModel(reach float32) *gltftest.File {
	f := gltftest.New()
	cube := f.Cube(0.5)
	f.Add("nodes", gltftest.Object{"name": "body", "mesh": cube, "children": []int{1}})
	f.Add("nodes", gltftest.Object{"name": "hand", "mesh": cube, "translation": []int{0, 1, 0}})
	f.Slide("reach", 1, 1, [3]float32{0, 1, 0}, [3]float32{reach, 1, 0})
	f.Slide("raise", 1, 1, [3]float32{0, 1, 0}, [3]float32{0, 5, 0})
	f.Slide("walk", 0, 1, [3]float32{}, [3]float32{0, 1, 3})
	return f
}

func always() bool { return true }

// run plays n frames at a frame rate, calling after, if not nil, when each has been extracted.
func (s *studio) run(n int, fps float64, after func()) {
	for range n {
		_ = systems.Assets(s.World).Wait()
		s.list.Reset()
		for s.owed += float64(s.TickRate()) / fps; s.owed >= 1-1e-9; s.owed-- {
			s.schedule.RunTick(s.World)
		}
		if s.schedule.RunFrame(s.World, 1/fps, max(s.owed, 0), always); after != nil {
			after()
		}
	}
}

func (s *studio) frame() { s.run(1, float64(s.TickRate()), nil) }

// shown returns the draws of the default layer from an eye, and where each instance is.
func (s *studio) shown(eye geom.Vec3) (draws []instances.Draw, places []geom.Vec3) {
	table, v := (*instances.Table)(&s.list.Instances), instances.Visible{}
	table.Refresh()
	table.Cull(&instances.Query{Layers: 1, Eye: eye, Zoom: 1e9}, &v)
	for _, slot := range v.Slots {
		places = append(places, table.Affine(slot).Position)
	}
	return v.Draws, places
}

func (s *studio) expectShown(what string, want ...geom.Vec3) {
	s.t.Helper()
	_, got := s.shown(geom.Vec3{})
	matched := 0
	for _, w := range want {
		for _, g := range got {
			if g.Dist(w) < 1e-4 {
				matched++
				break
			}
		}
	}
	if matched != len(want) || len(got) != len(want) {
		s.t.Errorf("%s: instances are at %v, want %v", what, got, want)
	}
}

func TestInstancesFollowTheWorldThroughARollback(t *testing.T) {
	s := newStudio(t, 60)
	cube := systems.Mesh{Asset: assets.Box(1, 1, 1)}
	kept, doomed := s.Spawn(systems.At(1, 0, 0), cube), s.Spawn(systems.At(2, 0, 0), systems.Box(1, 1, 1))
	child := s.Spawn(systems.At(0, 3, 0), ecs.ChildOf(kept), systems.Model{Path: "arm.glb"})
	s.frame()
	before := []geom.Vec3{geom.V(1, 0, 0), geom.V(2, 0, 0), geom.V(1, 3, 0), geom.V(1, 4, 0)}
	s.expectShown("at first", before...)
	var saved ecs.Snapshot
	s.Snapshot(&saved)

	s.Despawn(doomed)
	s.Spawn(systems.At(7, 0, 0), cube) // in the same slot
	s.Spawn(systems.At(8, 0, 0), systems.Sphere(1))
	ecs.Remove[systems.Model](s.World, child)
	ecs.Mut[systems.Transform](s.World, kept).Position.X = 5
	s.frame()
	s.expectShown("after changes", geom.V(5, 0, 0), geom.V(7, 0, 0), geom.V(8, 0, 0))

	s.Restore(&saved)
	s.frame()
	s.expectShown("after the rollback", before...)
	s.Despawn(kept)
	s.Despawn(doomed)
	if s.frame(); s.list.Instances.Len() != 0 {
		t.Errorf("%d instances are left", s.list.Instances.Len())
	}
}

func TestCollidersOfAnySizeAndColourShareADraw(t *testing.T) {
	s, rand := newStudio(t, 60), geom.NewRand(1)
	for i := range 300 {
		size := rand.Range(1, 2)
		shape := []systems.Collider{systems.Box(size, 1, 2), systems.Sphere(size), systems.Capsule(size, 4*size)}[i%3]
		s.Spawn(systems.At(0, 0, 0), shape, systems.Paint(assets.RGB(float32(rand.Float64()), 0, 0)))
	}
	sensor := systems.Box(99, 99, 99)
	sensor.Sensor = true
	s.Spawn(systems.At(0, 0, 0), sensor)
	s.Spawn(systems.At(0, 20, 0), systems.Walker(), systems.Paint(assets.White))
	s.frame()
	box, _ := s.list.Instances.Bounds(0)
	if draws, places := s.shown(geom.Vec3{}); len(draws) != 4 || len(places) != 301 || math.Abs(box.Max.Y-21.8) > 1e-4 || box.Min.Y < -4 || box.Min.Y > -3.8 {
		t.Errorf("%d draws of %d instances, in %v", len(draws), len(places), box)
	}
}

func TestHidingCoversDescendantsAndLeavesNoStreak(t *testing.T) {
	s := newStudio(t, 60)
	parent := s.Spawn(systems.At(0, 0, 0))
	child := s.Spawn(systems.At(0, 0, 0), ecs.ChildOf(parent), systems.Model{Path: "arm.glb"}, systems.PointLight(assets.White, 1))
	hand, _ := systems.FindNode(s.World, child, "hand")
	s.frame()
	ecs.Set(s.World, hand, systems.Visibility{Hidden: true})
	s.frame()
	s.expectShown("with the hand hidden", geom.Vec3{})

	ecs.Set(s.World, parent, systems.Visibility{Hidden: true})
	s.onTick = func() { ecs.Mut[systems.Transform](s.World, parent).Position.X += 5 }
	s.run(10, 60, nil)
	if s.expectShown("with the parent hidden"); len(s.list.Lights) != 0 {
		t.Error("a hidden light shines")
	}
	ecs.Remove[systems.Visibility](s.World, parent)
	s.run(1, 120, nil)
	s.expectShown("shown again between ticks", geom.V(47.5, 0, 0))
}

func TestALevelOfDetailReplacesTheModelFarAway(t *testing.T) {
	s := newStudio(t, 60)
	s.Spawn(systems.At(0, 0, 0), systems.Mesh{Asset: assets.Box(1, 1, 1)}, systems.LOD{Levels: []systems.LODLevel{{From: 10, Model: "arm.glb"}, {From: 50}}})
	s.frame()
	for distance, want := range map[float64]int{5: 1, 20: 2, 60: 0} {
		if _, places := s.shown(geom.V(distance, 0, 0)); len(places) != want {
			t.Errorf("at %v m there are %d instances, want %d", distance, len(places), want)
		}
	}
}

func TestTheSuppliedCameraAndSunShowWhatMovesUntilTheGameHasItsOwn(t *testing.T) {
	s := newStudio(t, 60)
	s.Spawn(systems.At(0, -1, 0), systems.Box(500, 2, 500))
	s.Spawn(systems.At(40, 10, 8), systems.Box(30, 20, 1)) // a wall in the way
	balls := []ecs.Entity{s.Spawn(systems.At(37, 1, 0), systems.Sphere(1), systems.Dynamic()), s.Spawn(systems.At(43, 6, 0), systems.Sphere(1), systems.Dynamic())}
	expectPicked := func() {
		t.Helper()
		for _, ball := range balls {
			at, _ := systems.ScreenPoint(s.World, 0, systems.Drawn(s.World, ball).Position)
			if picked, _ := systems.Pick(s.World, at); picked.Entity != ball || picked.Distance > 60 {
				t.Errorf("at %v there is %+v, not the ball", at, picked)
			}
		}
	}
	s.frame()
	expectPicked()
	ecs.Mut[systems.Transform](s.World, balls[0]).Position.X = 31
	s.run(120, 60, nil)
	if expectPicked(); len(s.list.Lights) != 1 || !s.list.Lights[0].Shadows {
		t.Errorf("the lights are %+v", s.list.Lights)
	}
	s.SpawnVisual(systems.At(1, 2, 3), systems.Camera{}, systems.Light{})
	if s.frame(); len(s.list.Views) != 1 || s.list.Views[0].Position != geom.V(1, 2, 3) || len(s.list.Lights) != 1 || s.list.Lights[0].Intensity == 0 {
		t.Errorf("views %+v, lights %+v", s.list.Views, s.list.Lights)
	}
}

func TestTheMiddleOfTheWindowPicksAlongTheCameraAtAnyScale(t *testing.T) {
	s := newStudio(t, 60)
	eye := systems.At(3, 1, 4).LookingAt(geom.V(0, 1, 0))
	s.SpawnVisual(eye, systems.Camera{})
	arm := s.Spawn(systems.At(0, 0, 0), systems.Model{Path: "arm.glb"})
	for _, scale := range []float64{2, 1, 1.5} {
		ecs.SetResource(s.World, systems.Screen{Width: 800, Height: 600, PixelWidth: int(800 * scale), PixelHeight: int(600 * scale), Scale: scale})
		s.frame()
		ray, _ := systems.ScreenRay(s.World, geom.Vec2{X: 400, Y: 300})
		picked, _ := systems.Pick(s.World, geom.Vec2{X: 400, Y: 300})
		if ray.Direction.Dist(eye.Forward()) > 1e-12 || picked.Entity != arm || picked.Node != "hand" || picked.Normal.Dist(geom.V(0, 0, 1)) > 1e-6 {
			t.Errorf("scale %v: ray %v picked %+v", scale, ray, picked)
		}
	}
}

func TestParticlesLieEvenlyBehindAnEmitterOnASlowTick(t *testing.T) {
	s := newStudio(t, 10)
	e := s.Spawn(systems.At(0, 0, 0), systems.Emitter{Rate: 100, Lifetime: 0.5})
	s.onTick = func() { ecs.Mut[systems.Transform](s.World, e).Position.X += 10 * s.Dt() }
	s.run(100, 100, nil)
	for _, fps := range []float64{100, 37} {
		s.run(40, fps, func() {
			particles, emitter := s.list.Particles, systems.Drawn(s.World, e).Position.X
			if len(particles) < 49 || len(particles) > 51 || particles[len(particles)-1].Position.X > emitter+1e-9 {
				t.Fatalf("%d particles, the newest at %v, the emitter at %v", len(particles), particles[len(particles)-1].Position, emitter)
			}
			for i := 1; i < len(particles); i++ {
				if gap := particles[i].Position.X - particles[i-1].Position.X; math.Abs(gap-0.1) > 0.001 {
					t.Fatalf("at %v fps there is a gap of %v m", fps, gap)
				}
			}
		})
	}
	s.onTick = func() {}
	s.Despawn(e)
	if s.run(10, 100, nil); len(s.list.Particles) < 35 {
		t.Errorf("only %d particles outlived the emitter", len(s.list.Particles))
	}
	if s.run(50, 100, nil); len(s.list.Particles) > 0 {
		t.Errorf("%d particles outlived their lifetime", len(s.list.Particles))
	}
}

func TestASteadyFrameOfEverythingAllocatesNothing(t *testing.T) {
	s := newStudio(t, 60)
	walker := s.Spawn(systems.At(0, 0, 0), systems.Model{Path: "arm.glb"}, systems.Play("reach"), systems.Emitter{Rate: 60, Lifetime: 0.1, Spread: 1})
	hand, _ := systems.FindNode(s.World, walker, "hand")
	s.SpawnVisual(systems.At(0, 0, 0), ecs.ChildOf(hand), systems.SpringBone{}, systems.Mesh{Asset: assets.Box(1, 1, 1)})
	fighter := s.Spawn(systems.At(0, 0, 0), systems.Model{Path: "arm.glb"}, systems.TickAnimator{Model: "arm.glb", Animation: systems.Animation{Clip: "walk"}, RootMotion: "body"})
	s.Spawn(systems.At(0, 0, 0), ecs.ChildOf(fighter), systems.Bone{Node: "hand"})
	var ball ecs.Entity
	s.onTick = func() {
		if ball != 0 {
			s.Despawn(ball)
		}
		ball = ecs.Spawn3(s.World, systems.At(0, 0, 0), systems.Sphere(1), systems.Paint(assets.Black))
		ecs.Set(s.World, walker, systems.Play([]string{"reach", "raise"}[s.Tick()/5%2]))
		ecs.Set(s.World, walker, systems.Tint{Color: assets.RGB(float32(s.Tick()%2), 1, 1)})
	}
	s.run(60, 60, nil)
	if allocs := testing.AllocsPerRun(5, func() { s.run(10, 60, nil) }); allocs != 0 {
		t.Errorf("%v allocations in 10 frames", allocs)
	}
}

func TestAStackedCameraFollowsItsAncestors(t *testing.T) {
	s := newStudio(t, 60)
	for i, off := range []bool{false, true, false} {
		s.SpawnVisual(systems.At(float64(i), 0, 0), systems.Camera{Off: off}, ecs.Child{systems.At(0.5, 0, 0), systems.Camera{Stacked: true}})
	}
	s.SpawnVisual(systems.At(9, 0, 0), systems.Camera{Target: assets.NewTarget(8, 8)})
	s.frame()
	var order []float64
	for _, v := range s.list.Views {
		order = append(order, v.Position.X)
	}
	if !slices.Equal(order, []float64{9, 0, 0.5, 2, 2.5}) {
		t.Errorf("the views are at %v", order)
	}
}

func TestATeleportLeavesNoParticlesOnTheWay(t *testing.T) {
	s := newStudio(t, 60)
	ship := s.Spawn(systems.At(0, 0, 0), ecs.Child{systems.At(0, 0, 0), systems.Emitter{Rate: 600}})
	s.run(5, 60, nil)
	s.onTick = func() { systems.Teleport(s.World, ship, systems.At(6, 0, 0)) }
	s.run(2, 60, nil)
	for _, p := range s.list.Particles {
		if p.Position.X != 0 && p.Position.X != 6 {
			t.Fatalf("a particle is at %v", p.Position)
		}
	}
	if len(s.list.Particles) < 50 {
		t.Errorf("there are %d particles", len(s.list.Particles))
	}
}
