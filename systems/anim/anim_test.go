package anim_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/gen/glb"
	"github.com/takt3d/takt/internal/gen/mannequin"
	"github.com/takt3d/takt/internal/test/gltftest"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

const model = "mannequin.glb"

// studio runs ticks and frames as far as the draw list, so it needs no OpenGL.
type studio struct {
	*ecs.World
	t        testing.TB
	schedule ecs.Schedule
	files    fstest.MapFS
	warnings []string
	onTick   func()
}

func newStudio(t testing.TB) *studio {
	s := &studio{World: ecs.NewWorld(), t: t, files: fstest.MapFS{model: {Data: mannequin.GLB()}}, onTick: func() {}}
	store.Of(s.World).Warn = func(err error) { s.warnings = append(s.warnings, err.Error()) }
	systems.SetAssets(s.World, assets.NewStore(s.files))
	systems.AddCore(&s.schedule)
	systems.AddPhysics(&s.schedule)
	systems.AddRendering(&s.schedule)
	s.schedule.Add(ecs.FixedUpdate, func(*ecs.World) { s.onTick() })
	s.schedule.RunSetup(s.World)
	s.Spawn(systems.At(0, -0.5, 0), systems.Box(100, 1, 100))
	return s
}

// run plays ticks, and draws each as it ends.
func (s *studio) run(ticks int, after ...func()) {
	for range ticks {
		_ = systems.Assets(s.World).Wait()
		systems.DrawList(s.World).Reset()
		s.schedule.RunTick(s.World)
		s.schedule.RunFrame(s.World, 1.0/60, 1, func() bool { return true })
		if err := store.Of(s.World).Fatal; err != nil {
			s.t.Fatal(err)
		}
		for _, f := range after {
			f()
		}
	}
}

func (s *studio) figure(components ...any) ecs.Entity {
	return s.Spawn(systems.At(0, 0, 0), systems.Model{Path: model}, ecs.Prefab(components))
}

func playing(clip string) systems.TickAnimator {
	return systems.TickAnimator{Model: model, Animation: systems.Animation{Clip: clip}}
}

func controlled(g systems.AnimationGraph) systems.AnimationController {
	return systems.AnimationController{Model: model, Graph: systems.NewGraph(g)}
}

// bone returns where the tick puts a node.
func (s *studio) bone(e ecs.Entity, node string) func() geom.Vec3 {
	child := s.Spawn(systems.At(0, 0, 0), ecs.ChildOf(e), systems.Bone{Node: node})
	return func() geom.Vec3 { return systems.WorldTransform(s.World, child).Position }
}

// drawn returns where the frame shows a node.
func (s *studio) drawn(e ecs.Entity, node string) func() geom.Vec3 {
	found, ok := systems.FindNode(s.World, e, node)
	if !ok {
		s.t.Fatal("there is no node", node)
	}
	return func() geom.Vec3 { return systems.Drawn(s.World, found).Position }
}

func (s *studio) controller(e ecs.Entity) *systems.AnimationController {
	return ecs.Mut[systems.AnimationController](s.World, e)
}

func (s *studio) near(what string, got, want geom.Vec3, within float64) {
	s.t.Helper()
	if !(got.Dist(want) <= within) {
		s.t.Fatalf("tick %d: %s is at %v, want %v", s.Tick(), what, got, want)
	}
}

// posesModel has a hand that is at x = 0 in clip A, 1 in B and -1 in C.
func posesModel() []byte {
	f := gltftest.New()
	hand := f.Add("nodes", gltftest.Object{"name": "hand", "mesh": f.Cube(0.1)})
	for i, x := range []float32{0, 1, -1} {
		f.Slide("ABC"[i:i+1], hand, 1, [3]float32{x}, [3]float32{x})
	}
	return f.GLB()
}

func TestNoFadePopsHoweverOftenItIsInterrupted(t *testing.T) {
	for _, every := range []int{1, 3, 7, 20} {
		s, random := newStudio(t), geom.NewRand(uint64(every))
		s.files[model].Data = posesModel()
		graph := systems.AnimationGraph{}
		for _, name := range []string{"A", "B", "C"} {
			graph.States, graph.Transitions = append(graph.States, systems.GraphState{Clip: name}), append(graph.Transitions, systems.Transition{To: name, When: systems.Conditions(name), Fade: 0.5})
		}
		tick, frame, machine := s.figure(playing("A")), s.figure(systems.Play("A")), s.figure(controlled(graph))
		hands := []func() geom.Vec3{s.bone(tick, "hand"), s.drawn(tick, "hand"), s.drawn(frame, "hand"), s.bone(machine, "hand")}
		last, farthest := make([]float64, len(hands)), make([]float64, len(hands))
		for range 200 / every {
			next := systems.Animation{Clip: "ABC"[random.IntN(3):][:1], Fade: 0.5}
			ecs.Mut[systems.TickAnimator](s.World, tick).Animation = next
			ecs.Set(s.World, frame, systems.Animator{Animation: next})
			s.controller(machine).Trigger(next.Clip)
			first := s.Tick() == 0
			s.run(every, func() {
				for i, hand := range hands {
					// Fades that overlap add their speeds, but the hand takes several ticks over the 2 m.
					if x := hand().X; math.Abs(x-last[i]) > 0.3 && !first {
						t.Fatalf("changing every %d ticks, hand %d jumps from %v to %v", every, i, last[i], x)
					}
					last[i], farthest[i] = hand().X, max(farthest[i], math.Abs(hand().X))
				}
			})
		}
		if slices.Min(farthest) < 0.1 {
			t.Errorf("the hands went only %v", farthest)
		}
	}
}

var locomotion = systems.GraphState{Name: "move", X: "speed", Blend: []systems.BlendClip{{Clip: "Idle"}, {Clip: "Walk", X: 1.5}, {Clip: "Run", X: 4.5}}}

func TestABlendKeepsItsFeetInStep(t *testing.T) {
	s := newStudio(t)
	e := s.figure(controlled(systems.AnimationGraph{
		States:  []systems.GraphState{locomotion},
		Markers: []systems.Marker{{Clip: "Walk", Time: 0.25, Name: "step"}, {Clip: "Run", Time: 0.15, Name: "step"}},
	}))
	s.controller(e).Set("speed", 3)
	left, right, steps := s.bone(e, "foot.l"), s.bone(e, "foot.r"), 0
	s.onTick = func() {
		for range ecs.Events[systems.TickAnimationEvent](s.World) {
			steps++
			// Clips that drifted apart would cancel each other's stride.
			if stride := left().Z - right().Z; stride < 0.9 {
				t.Errorf("step %d is %v m long", steps, stride)
			}
		}
	}
	// Half way between cycles of 1 s and 0.6 s is one of 0.8 s.
	if s.run(480); steps != 10 {
		t.Errorf("it took %d steps in 8 s", steps)
	}
}

func TestABlendInTwoDimensionsMeetsItsClipsAndIsSmoothBetween(t *testing.T) {
	s := newStudio(t)
	s.files[model].Data = posesModel()
	e := s.figure(controlled(systems.AnimationGraph{States: []systems.GraphState{{
		Name: "aim", X: "x", Y: "y", Blend: []systems.BlendClip{{Clip: "A"}, {Clip: "B", X: 1}, {Clip: "C", Y: 1}},
	}}}))
	hand := s.bone(e, "hand")
	for _, c := range [][3]float64{{0, 0, 0}, {1, 0, 1}, {0, 1, -1}, {0.5, 0, 0.5}, {0.4, 0.4, 0}, {9, 0, 1}, {math.NaN(), 0, 0}} {
		s.controller(e).Set("x", c[0])
		s.controller(e).Set("y", c[1])
		s.run(70)
		s.near(fmt.Sprint("for ", c, " the hand"), hand(), geom.V(c[2], 0, 0), 1e-3)
	}
}

func TestTransitionsFollowConditionsExitTimesAndTriggers(t *testing.T) {
	s := newStudio(t)
	e := s.figure(controlled(systems.AnimationGraph{
		States: []systems.GraphState{{Clip: "Idle"}, {Clip: "Walk"}, {Clip: "Strike", Once: true}, {Name: "hurt", Clip: "Flinch", Once: true}},
		Transitions: []systems.Transition{
			{To: "hurt", When: "hit"},
			{From: "Idle", To: "Walk", When: "speed > 0.1, !tired"},
			{From: "Walk", To: "Idle", When: "speed <= 0.1", Exit: 0.5},
			{From: "Idle", To: "Strike", When: "attack"},
			{From: "Strike", To: "Idle", Exit: 1},
			{From: "hurt", To: "Idle", Exit: 1},
		},
	}))
	expect := func(ticks int, want string) (progress float64) {
		t.Helper()
		s.run(ticks)
		got, progress := s.controller(e).State(0)
		if got != want {
			t.Fatalf("on tick %d the state is %q, want %q", s.Tick(), got, want)
		}
		return progress
	}
	s.controller(e).Set("speed", 1)
	s.controller(e).SetBool("tired", true)
	expect(5, "Idle")
	s.controller(e).SetBool("tired", false)
	expect(40, "Walk")
	s.controller(e).Set("speed", 0)
	s.controller(e).Trigger("attack") // which runs out before it can be used
	expect(45, "Walk")
	expect(10, "Idle")
	s.controller(e).Trigger("attack")
	expect(30, "Strike")
	expect(10, "Idle")
	s.controller(e).Trigger("hit")
	first := expect(10, "hurt")
	s.controller(e).Trigger("hit")
	if again := expect(2, "hurt"); again >= first {
		t.Error("a second hit did not start the flinch again")
	}
	s.controller(e).Set("sped", 1)
	if s.run(3); len(s.warnings) != 1 || !strings.Contains(s.warnings[0], `no parameter "sped"`) {
		t.Errorf("the warnings are %q", s.warnings)
	}
}

func TestLayersKeepToTheirMasksOrAdd(t *testing.T) {
	s := newStudio(t)
	with := func(layers ...systems.GraphLayer) ecs.Entity {
		return s.figure(controlled(systems.AnimationGraph{States: []systems.GraphState{{Clip: "Run"}}, Layers: layers}))
	}
	plain, masked := with(), with(systems.GraphLayer{Mask: "spine", States: []systems.GraphState{{Clip: "Strike"}}})
	added := with(systems.GraphLayer{Additive: true, States: []systems.GraphState{{Clip: "Flinch", Once: true}}})
	shown := s.figure(playing("Run"), systems.Animator{Layers: []systems.AnimationLayer{{Animation: systems.Animation{Clip: "Strike", Fade: -1}, Weight: 1, Mask: "spine"}}})
	foot, hand, head := s.bone(plain, "foot.l"), s.bone(plain, "hand.r"), s.bone(plain, "head")
	maskedFoot, maskedHand, addedHead, shownFoot, shownHand := s.bone(masked, "foot.l"), s.bone(masked, "hand.r"), s.bone(added, "head"), s.drawn(shown, "foot.l"), s.drawn(shown, "hand.r")
	s.run(12)
	s.near("the foot under a mask", maskedFoot(), foot(), 1e-5)
	s.near("the foot under an Animator's layer", shownFoot(), foot(), 1e-5)
	if maskedHand().Dist(hand()) < 0.3 || shownHand().Dist(hand()) < 0.3 || head().Z-addedHead().Z < 0.15 {
		t.Errorf("the layers move the hand to %v and %v, and the head to %v", maskedHand(), shownHand(), addedHead())
	}
	s.run(20)
	s.near("the head after the flinch", addedHead(), head(), 1e-5)
}

func TestRootMotionTurnsAndDrivesACharacter(t *testing.T) {
	s := newStudio(t)
	motion := systems.RootMotion{Node: "root", Turn: true}
	free, walker := s.figure(playing("Circle"), motion), s.figure(playing("Circle"), motion, systems.Walker(), systems.At(20, 0, 0))
	blocked := s.figure(playing("Circle"), motion, systems.Walker(), systems.At(40, 0, 0))
	s.Spawn(systems.At(40, 1, 1.5), systems.Box(20, 2, 1))
	root := s.bone(free, "root")
	s.run(240, func() {
		s.near("the root", root(), systems.WorldTransform(s.World, free).Position, 1e-5)
		if z := systems.WorldTransform(s.World, blocked).Position.Z; z > 0.71 {
			t.Fatalf("it walked through the wall, to %v", z)
		}
	})
	// Two loops are half of the circle.
	place := systems.WorldTransform(s.World, free)
	s.near("the figure", place.Position, geom.V(4, 0, 0), 0.01)
	s.near("its heading", place.Forward(), geom.V(0, 0, 1), 1e-3)
	s.near("the character", systems.WorldTransform(s.World, walker).Position, geom.V(24, 0, 0), 0.05)
}

func TestIKReachesLooksAndStandsOnTheGround(t *testing.T) {
	s := newStudio(t)
	s.Spawn(systems.At(0.55, 0.1, 0), systems.Box(1, 0.2, 2))
	grip := geom.V(-0.3, 1.3, 0.4)
	e := s.figure(playing(""), systems.IK{
		Feet:  []string{"foot.l", "foot.r"},
		Reach: []systems.Reach{{Node: "hand.r", Aim: systems.Aim{Point: grip, Weight: 1}, Pole: geom.V(0, -1, 0)}},
		Look:  []systems.LookAt{{Node: "head", Aim: systems.Aim{Point: geom.V(5, 1.6, 5), Weight: 1}}},
	})
	left, right, hand, elbow := s.bone(e, "foot.l"), s.bone(e, "foot.r"), s.bone(e, "hand.r"), s.bone(e, "lowerarm.r")
	nose := s.Spawn(systems.At(0, 0, 0), ecs.ChildOf(e), systems.Bone{Node: "head", Offset: geom.V(0, 0, math.Sqrt2)})
	s.run(60)
	s.near("the foot on the step", left(), geom.V(0.1, 0.28, 0), 1e-3)
	s.near("the foot on the floor", right(), geom.V(-0.1, 0.08, 0), 1e-3)
	s.near("the hand", hand(), grip, 1e-3)
	s.near("the line of sight", systems.WorldTransform(s.World, nose).Position, geom.V(1, 1.6, 1), 1e-3)
	if elbow().Y > 1.3 {
		t.Errorf("the elbow is at %v", elbow())
	}
	ecs.Mut[systems.Transform](s.World, e).Position.Y = 0.2
	s.run(60)
	s.near("the foot below the entity", right(), geom.V(-0.1, 0.08, 0), 1e-3)
}

type Stoop struct{ Angle float64 }

func TestWhatIsDrawnIsWhatHits(t *testing.T) {
	s, random := newStudio(t), geom.NewRand(3)
	systems.OnPose(s.World, func(_ ecs.Entity, stoop *Stoop, pose *systems.Pose) {
		pose.Turn(pose.Node("spine"), geom.AxisAngle(geom.V(1, 0, 0), stoop.Angle))
	})
	graph := systems.AnimationGraph{States: []systems.GraphState{locomotion}, Layers: []systems.GraphLayer{{
		Mask: "spine", States: []systems.GraphState{{Name: "none"}, {Clip: "Strike", Once: true}},
		Transitions: []systems.Transition{{To: "Strike", When: "strike"}, {From: "Strike", To: "none", Exit: 0.8}},
	}}}
	ik := systems.IK{Feet: []string{"foot.l"}, Reach: []systems.Reach{{Node: "hand.r", Aim: systems.Aim{Point: geom.V(0, 1, 9), Weight: 0.3}}}}
	plain, bent, simple := s.figure(controlled(graph)), s.figure(controlled(graph), ik, Stoop{0.4}, systems.Walker()), s.figure(playing("Strike"))
	var pairs [][2]func() geom.Vec3
	for _, e := range []ecs.Entity{plain, bent, simple} {
		pairs = append(pairs, [2]func() geom.Vec3{s.drawn(e, "sword"), s.bone(e, "sword")})
	}
	s.onTick = func() {
		if speed := random.Range(0, 5); s.Tick()%9 == 0 {
			for _, e := range []ecs.Entity{plain, bent} {
				s.controller(e).Set("speed", speed)
				s.controller(e).Trigger("strike")
			}
			ecs.Mut[systems.Character](s.World, bent).Input.Move = geom.V(speed, 0, 0)
			ecs.Mut[systems.TickAnimator](s.World, simple).Clip = []string{"Run", "Strike"}[random.IntN(2)]
		}
	}
	s.run(200, func() {
		for _, pair := range pairs {
			s.near("the drawn blade", pair[0](), pair[1](), 1e-3)
		}
	})
}

func TestAHitBoxHitsOnceInItsWindowAtAnySpeed(t *testing.T) {
	for _, speed := range []float64{0.2, 1, 2.5} {
		s := newStudio(t)
		swing := playing("Strike")
		swing.Speed = speed
		e := s.figure(swing, systems.Walker(),
			ecs.Child{systems.At(0, 0, 0), systems.Bone{Node: "sword"}, systems.HitBox{Shape: physics.Box(0.04, 0.04, 1), Clip: "Strike", From: 0.2, To: 0.35}})
		hits := map[ecs.Entity]int{}
		for _, angle := range []float64{-1.2, -0.7, -0.2, 0.2, 0.6} {
			hits[s.Spawn(systems.At(geom.Sin(angle), 1, geom.Cos(angle)), systems.Capsule(0.02, 2))] = 0
		}
		s.Spawn(systems.At(0, 1, -1), systems.Capsule(0.02, 2))
		s.onTick = func() {
			for hit := range ecs.Events[systems.Struck](s.World) {
				if hits[hit.Target.Entity]++; hit.Attacker != e {
					t.Errorf("got %+v", hit)
				}
			}
		}
		s.run(int(2 * 36 / speed))
		if counts := slices.Collect(maps.Values(hits)); len(hits) != 5 || slices.Min(counts) != 2 || slices.Max(counts) != 2 {
			t.Errorf("two swings at speed %v hit %v", speed, hits)
		}
	}
}

func TestARagdollTakesOverThePoseAndItsSpeedAndGivesItBack(t *testing.T) {
	s := newStudio(t)
	e := s.figure(playing("Run"), systems.Walker())
	ecs.Mut[systems.Character](s.World, e).Input.Move = geom.V(0, 0, 4)
	head, hand := s.drawn(e, "head"), s.drawn(e, "hand.l")
	s.run(20)
	entities, last, fell := s.Len(), hand(), head()
	smooth := func() {
		s.near("the hand", hand(), last, 0.25)
		last = hand()
	}
	ecs.Set(s.World, e, systems.Ragdoll{})
	s.run(400, smooth)
	ragdoll := ecs.Get[systems.Ragdoll](s.World, e)
	limbs := slices.Collect(ragdoll.Limbs())
	if len(limbs) != 11 || head().Y > 0.4 || head().Z < fell.Z+1 || systems.IsAwake(s.World, limbs[0]) {
		t.Errorf("it has %d limbs; its head went from %v to %v; awake: %v", len(limbs), fell, head(), systems.IsAwake(s.World, limbs[0]))
	}
	ecs.Mut[systems.Ragdoll](s.World, e).Recover = 0.7
	s.run(50, smooth)
	if ecs.Has[systems.Ragdoll](s.World, e) || s.Len() != entities || head().Y < 1.4 || head().Z < fell.Z+0.5 {
		t.Errorf("%d entities are left of %d, and the head is at %v", s.Len(), entities, head())
	}
	ecs.Set(s.World, e, systems.Ragdoll{})
	s.run(2)
	s.Despawn(e)
	if s.run(1); s.Len() != 1 || len(s.warnings) > 0 {
		t.Errorf("%d entities outlive it; the warnings are %q", s.Len()-1, s.warnings)
	}
}

// giant returns the mannequin in centimetres and twice as tall, in a T-pose, with Mixamo's prefix and other axes for its bones.
func giant(t *testing.T) []byte {
	m, random := mannequin.Model(), geom.NewRand(5)
	m.Nodes[m.FindNode("upperarm.l")].Transform.Rotation = geom.AxisAngle(geom.V(0, 0, 1), 1.4)
	rest, axes := m.Compose(nil, nil), make([]geom.Quat, len(m.Nodes))
	m.Nodes, m.Clips, m.Skins = m.Nodes[:m.FindNode("sword")], nil, nil
	for i := range m.Nodes {
		n, parent := &m.Nodes[i], geom.Pose{Rotation: geom.Identity()}
		if n.Parent >= 0 {
			parent = geom.Pose{Position: rest[n.Parent].Position.Scale(200), Rotation: axes[n.Parent]}
		}
		axes[i] = random.Rotation()
		local := parent.Inverse().Mul(geom.Pose{Position: rest[i].Position.Scale(200), Rotation: axes[i]})
		n.Name, n.Transform.Position, n.Transform.Rotation = "mixamorig:"+strings.ToUpper(strings.ReplaceAll(n.Name, ".", "_")), local.Position, local.Rotation
	}
	m.Nodes[0].Transform.Scale, m.Nodes[3].Name = geom.V(0.01, 0.01, 0.01), "Skull"
	data, err := glb.Encode(m)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestClipsPlayOnAnotherSkeleton(t *testing.T) {
	s := newStudio(t)
	s.files["giant.glb"] = &fstest.MapFile{Data: giant(t)}
	borrowed, motion := playing("Circle"), systems.RootMotion{Node: "root", Turn: true}
	borrowed.Model = "giant.glb"
	own := s.figure(playing("Circle"), motion)
	other := s.Spawn(systems.At(0, 0, 0), borrowed, systems.RootMotion{Node: "mixamorig:ROOT", Turn: true},
		systems.Retarget{From: []systems.ClipFile{{Path: model, Bones: map[string]string{"head": "Skull"}}}})
	pairs := [][2]func() geom.Vec3{{s.bone(own, "foot.l"), s.bone(other, "mixamorig:FOOT_L")}, {s.bone(own, "head"), s.bone(other, "Skull")},
		{s.bone(own, "hand.l"), s.bone(other, "mixamorig:HAND_L")}}
	s.run(150, func() {
		for _, pair := range pairs {
			s.near("the giant's bone", pair[1](), pair[0]().Scale(2), 0.01)
		}
	})
}

func TestASceneFileHoldsAllOfIt(t *testing.T) {
	const graph = `{"states": [{"name": "move", "x": "speed", "blend": [{"clip": "Idle"}, {"clip": "Run", "x": 4}]}, {"clip": "Strike", "once": true}],
		"transitions": [{"from": "move", "to": "Strike", "when": "speed > 1", "exit": 0.5}]}`
	level := func(graph string) string {
		return `{"version": 1, "entities": [
			{"name": "hero", "model": {"path": "mannequin.glb", "hide": "sw*"},
			 "anim.controller": {"model": "mannequin.glb", "graph": ` + graph + `, "params": [{"name": "speed", "value": 4}]},
			 "anim.ik": {"feet": ["foot.l"], "look": [{"node": "head", "entity": "blade"}]}, "anim.rootMotion": "root", "anim.retarget": ["mannequin.glb"]},
			{"name": "blade", "parent": "hero", "bone": "sword", "anim.hitBox": {"shape": {"box": [0.1, 0.1, 1]}, "clip": "Strike", "from": 0.2}},
			{"tickAnimator": {"model": "mannequin.glb"}, "anim.ragdoll": {"push": [1, 0, 0]}}]}`
	}
	files := fstest.MapFS{model: {Data: mannequin.GLB()}, "level.json": {Data: []byte(level(graph))}}
	app := takt.New(takt.Assets(files))
	app.Setup(func(w *ecs.World) { w.Spawn(systems.At(0, 0, 0), scene.Level{Path: "level.json"}) })
	game := takttest.Start(t, app, "--check")
	game.Ticks(30)
	hero, _ := game.World.Find("hero")
	c := ecs.Get[systems.AnimationController](game.World, hero)
	if state, _ := c.State(0); state != "Strike" || ecs.Get[systems.IK](game.World, hero).Look[0].Weight != 1 {
		t.Errorf("the state is %q, and the IK %+v", state, ecs.Get[systems.IK](game.World, hero))
	}
	for typo, want := range map[[2]string]string{
		{`"to": "Strike"`, `"to": "Strik"`}: `entity "hero": anim.controller.graph: transitions[0]: there is no state "Strik"; the nearest is "Strike"`,
		{"speed > 1", "speed => 1"}:         `"speed => 1" is no condition`,
		{`"x": 4`, `"x": 0`}:                `"Run" needs a place of its own`,
	} {
		files["level.json"].Data = []byte(level(strings.Replace(graph, typo[0], typo[1], 1)))
		if _, err := scene.Read(files, "level.json"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", typo[1], err)
		}
	}
}

func TestAModelHidesNodesByNameAndTellsItsClipsLengths(t *testing.T) {
	s := newStudio(t)
	e := s.figure()
	s.run(2)
	whole := systems.DrawList(s.World).Instances.Len()
	ecs.Set(s.World, e, systems.Model{Path: model, Hide: "hand.*, shield"})
	s.run(1)
	if left := systems.DrawList(s.World).Instances.Len(); left != whole-1 || len(s.warnings) != 1 || !strings.Contains(s.warnings[0], `"shield"`) {
		t.Errorf("%d pieces of %d are left; the warnings are %q", left, whole, s.warnings)
	}
	if seconds, err := systems.ClipLength(s.World, model, "Walk"); err != nil || seconds != 1 {
		t.Error(seconds, err)
	}
	if _, err := systems.ClipLength(s.World, model, "Wlak"); err == nil {
		t.Error("a mistyped clip has a length")
	}
}

func TestACrowdAllocatesNothingAndItsUnseenArePosedLess(t *testing.T) {
	s := newStudio(t)
	s.SpawnVisual(systems.At(0, 1, 5), systems.Camera{})
	posed := map[float64]int{}
	systems.OnPose(s.World, func(_ ecs.Entity, at *Stoop, _ *systems.Pose) { posed[at.Angle]++ })
	for range 10 {
		for _, z := range []float64{0, -150, 50} {
			s.figure(systems.Play("Run"), systems.At(0, 0, z), Stoop{z})
		}
		s.bone(s.figure(controlled(systems.AnimationGraph{States: []systems.GraphState{locomotion}})), "hand.r")
	}
	s.run(8)
	clear(posed)
	if allocs := testing.AllocsPerRun(15, func() { s.run(1) }); allocs > 0 || posed[0] != 160 || posed[-150] != 40 || posed[50] != 20 {
		t.Errorf("%v allocations; poses by place: %v", allocs, posed)
	}
}

func TestAGraphIsNotChangedByEditsToWhatItWasMadeFrom(t *testing.T) {
	blend := slices.Clone(locomotion.Blend)
	g := systems.AnimationGraph{
		States: []systems.GraphState{{Name: "move", X: "speed", Blend: blend}},
		Layers: []systems.GraphLayer{{States: []systems.GraphState{{Clip: "Strike"}}, Transitions: []systems.Transition{{To: "Strike", When: "a"}}}},
	}
	made := systems.NewGraph(g)
	blend[0].Clip, g.States[0].X, g.Layers[0].Mask, g.Layers[0].States[0].Once, g.Layers[0].Transitions[0].Fade = "Circle", "pace", "spine", true, 1
	if systems.NewGraph(*made.Get()).ContentHash() != made.ContentHash() {
		t.Errorf("it has become %+v", *made.Get())
	}
}

func TestARagdollStrikesNobody(t *testing.T) {
	s, hits := newStudio(t), 0
	e := s.figure(playing("Strike"), ecs.Child{systems.At(0, 0, 0), systems.Bone{Node: "sword"}, systems.HitBox{Shape: physics.Sphere(3), Clip: "Strike"}})
	s.onTick = func() {
		for range ecs.Events[systems.Struck](s.World) {
			hits++
		}
	}
	s.run(10)
	ecs.Set(s.World, e, systems.Ragdoll{})
	standing := hits
	s.run(80)
	fallen := hits - standing
	ecs.Mut[systems.Ragdoll](s.World, e).Recover = 0.1
	if s.run(40); standing != 1 || fallen != 0 || hits == standing {
		t.Errorf("it struck the floor %d times standing, %d fallen, and %d in all", standing, fallen, hits)
	}
}

func TestWhatCouldNeverActIsReported(t *testing.T) {
	box := systems.HitBox{Shape: physics.Sphere(0.1), Clip: "strike"}
	for want, components := range map[string]ecs.Prefab{
		`no clip "strike"`:        {playing("Strike"), ecs.Child{systems.At(0, 0, 0), systems.Bone{Node: "sword"}, box}},
		`no clip "walk"`:          {controlled(systems.AnimationGraph{States: []systems.GraphState{{Clip: "Walk"}}, Markers: []systems.Marker{{Clip: "walk"}}})},
		"HitBox, which needs":     {playing("Strike"), box},
		"RootMotion, which needs": {systems.Play("Circle"), systems.RootMotion{Node: "root"}},
		`"sword" is no limb`:      {playing("Idle"), systems.Ragdoll{Bones: []string{"hips", "sword"}}},
	} {
		s := newStudio(t)
		s.figure(components)
		if s.run(3); len(s.warnings) != 1 || !strings.Contains(s.warnings[0], want) {
			t.Errorf("want a warning with %s, got %q", want, s.warnings)
		}
	}
}
