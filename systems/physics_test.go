package systems_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
)

// A lab is a world with physics, which notes its warnings and events.
type lab struct {
	*ecs.World
	t        *testing.T
	schedule ecs.Schedule
	warnings []string
	events   []systems.PhysicsEvent
	// before and after run in each tick, on either side of the step.
	before, after func()
}

func newLab(t *testing.T) *lab {
	l := &lab{World: ecs.NewWorld(), t: t, before: func() {}, after: func() {}}
	store.Of(l.World).Warn = func(err error) { l.warnings = append(l.warnings, err.Error()) }
	systems.AddCore(&l.schedule)
	systems.AddPhysics(&l.schedule)
	l.schedule.Add(ecs.FixedUpdate, func(*ecs.World) { l.before() }, ecs.Named("before"))
	l.schedule.Add(ecs.FixedUpdate, func(w *ecs.World) {
		l.events = slices.AppendSeq(l.events, ecs.Events[systems.PhysicsEvent](w))
		l.after()
	}, ecs.Named("after"), ecs.After("physics"))
	l.schedule.RunSetup(l.World)
	return l
}

func (l *lab) run(ticks int) {
	for range ticks {
		l.schedule.RunTick(l.World)
	}
}

// once runs a tick in which a system does something before the step.
func (l *lab) once(act func()) {
	l.before = act
	l.run(1)
	l.before = func() {}
}

func (l *lab) floor() ecs.Entity { return l.Spawn(systems.At(0, -0.5, 0), systems.Box(100, 1, 100)) }

func (l *lab) crate(x, y, z float64) ecs.Entity {
	return l.Spawn(systems.At(x, y, z), systems.Box(1, 1, 1), systems.Dynamic())
}

func (l *lab) position(e ecs.Entity) geom.Vec3 { return systems.WorldTransform(l.World, e).Position }

func (l *lab) velocity(e ecs.Entity) geom.Vec3 { return ecs.Get[systems.Body](l.World, e).Velocity }

func (l *lab) expect(what string, got, want, tolerance float64) {
	l.t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		l.t.Errorf("%s is %.6g, want %.6g ± %g", what, got, want, tolerance)
	}
}

func (l *lab) count(kind physics.EventKind) (n float64) {
	for _, e := range l.events {
		if e.Kind == kind {
			n++
		}
	}
	return n
}

func TestSleepersFallWhateverBecomesOfTheirShelf(t *testing.T) {
	for name, change := range map[string]func(w *ecs.World, shelf ecs.Entity){
		"despawned":  func(w *ecs.World, e ecs.Entity) { w.Despawn(e) },
		"removed":    func(w *ecs.World, e ecs.Entity) { ecs.Remove[systems.Collider](w, e) },
		"teleported": func(w *ecs.World, e ecs.Entity) { systems.Teleport(w, e, systems.At(50, 0, 0)) },
		"shrunk":     func(w *ecs.World, e ecs.Entity) { ecs.Mut[systems.Transform](w, e).Scale.X = 0.01 },
		"filtered":   func(w *ecs.World, e ecs.Entity) { ecs.Mut[systems.Collider](w, e).Mask = 0 },
		"sensor":     func(w *ecs.World, e ecs.Entity) { ecs.Mut[systems.Collider](w, e).Sensor = true },
		"parent moved": func(w *ecs.World, e ecs.Entity) {
			ecs.Mut[systems.Transform](w, ecs.Get[ecs.Parent](w, e).Target()).Position.Z = 50
		},
	} {
		t.Run(name, func(t *testing.T) {
			l, plank := newLab(t), systems.Box(10, 1, 10)
			plank.Events = true
			shelf := l.Spawn(systems.At(0, 19.5, 0), plank, ecs.ChildOf(l.Spawn(systems.At(0, 0, 0))))
			stack := []ecs.Entity{l.crate(3, 20.5, 0), l.crate(3, 21.5, 0), l.crate(3, 22.5, 0)}
			if l.run(180); systems.IsAwake(l.World, stack[2]) || l.count(physics.ContactEnd) != 0 {
				t.Fatalf("the stack is awake, or sleep ended a contact: %v", l.events)
			}
			l.once(func() { change(l.World, shelf) })
			l.run(29)
			for i, e := range stack {
				l.expect("fall", 20.5+float64(i)-l.position(e).Y, 1.226, 0.05)
			}
			l.expect("begin events", l.count(physics.ContactBegin), 1, 0)
			l.expect("end events", l.count(physics.ContactEnd), 1, 0)
		})
	}
}

func TestEveryEnterGetsOneExitEvenOnDespawn(t *testing.T) {
	for _, delay := range []uint64{0, 1, 100} {
		for _, victim := range []int{0, 1} {
			l, ball := newLab(t), systems.Sphere(0.5)
			ball.Tag = 77
			pair := [2]ecs.Entity{
				l.Spawn(systems.At(0, -500, 0), systems.Box(4, 998, 4).AsSensor()),
				l.Spawn(systems.At(0, 0, 0), ball, systems.Dynamic()),
			}
			var due uint64
			l.after = func() {
				if due == 0 && len(l.events) > 0 {
					due = l.Tick() + delay
					if inside := slices.Collect(systems.Sensed(l.World, pair[0])); len(inside) != 1 || inside[0].Entity != pair[1] {
						t.Errorf("the sensor holds %v", inside)
					}
				}
				if due != 0 && l.Tick() == due {
					l.Despawn(pair[victim])
					l.Spawn(systems.At(50, 0, 0), systems.Sphere(1), systems.Dynamic()) // takes its slot
				}
			}
			l.run(160)
			if len(l.events) != 2 || l.events[0].Kind != physics.SensorEnter || l.events[1].Kind != physics.SensorExit {
				t.Fatalf("events: %+v", l.events)
			}
			if exit := l.events[1]; exit.A.Entity != pair[0] || exit.B != (systems.Touch{Entity: pair[1], Body: pair[1], Tag: 77}) {
				t.Errorf("the exit is %+v", exit)
			}
			if left := slices.Collect(systems.Sensed(l.World, pair[1-victim])); len(left) != 0 {
				t.Errorf("%v is still sensed", left)
			}
		}
	}
}

func TestCollidersTakeTheirParentsScale(t *testing.T) {
	for _, bodyOnChild := range []bool{false, true} {
		l, body := newLab(t), systems.Dynamic()
		body.GravityScale = 0
		parent := l.Spawn(systems.At(0, 0, 0).Scaled(2, 1, 3))
		child := l.Spawn(systems.At(1, 0, 0), systems.Box(1, 1, 1), ecs.ChildOf(parent))
		ecs.Set(l.World, map[bool]ecs.Entity{false: parent, true: child}[bodyOnChild], body)
		check := func() {
			hit, _ := systems.RayCast(l.World, geom.Ray{Origin: geom.V(10, 0, 0), Direction: geom.V(-1, 0, 0)}, 100, systems.Filter{})
			mass := systems.MassOf(l.World, child)
			l.expect("distance", hit.Distance, 7, 1e-9)
			l.expect("mass", mass.Mass, 6000, 0.01)
			l.expect("inertia's error", geom.V(mass.Inertia.X.X, mass.Inertia.Y.Y, mass.Inertia.Z.Z).Dist(geom.V(5000, 6500, 2500)), 0, 0.01)
			if hit.Entity != child {
				t.Errorf("the ray hits %v", hit.Entity)
			}
		}
		l.once(check)
		corners, _ := physics.Box(1, 1, 1).Triangulate()
		l.once(func() { ecs.Mut[systems.Collider](l.World, child).Shape, _ = physics.Hull(corners) })
		l.once(check)
		l.once(func() { ecs.Set(l.World, child, systems.Sphere(1)) })
		if l.once(check); len(l.warnings) != 1 || !strings.Contains(l.warnings[0], "same factor") {
			t.Errorf("an unevenly scaled sphere gives warnings %q", l.warnings)
		}
	}
}

func TestBadValuesAreRefusedByNameAndLeaveNoTrace(t *testing.T) {
	nan := math.NaN()
	faults := map[string]func(w *ecs.World, e ecs.Entity){
		"":         func(*ecs.World, ecs.Entity) {},
		"force":    func(w *ecs.World, e ecs.Entity) { systems.ApplyForce(w, e, geom.V(nan, 0, 0)) },
		"impulse":  func(w *ecs.World, e ecs.Entity) { systems.ApplyImpulse(w, e, geom.V(nan, 0, 0)) },
		"velocity": func(w *ecs.World, e ecs.Entity) { ecs.Mut[systems.Body](w, e).Velocity.Y = math.Inf(1) },
		"rotation": func(w *ecs.World, e ecs.Entity) { ecs.Mut[systems.Transform](w, e).Rotation.X = nan },
		"density":  func(w *ecs.World, e ecs.Entity) { ecs.Mut[systems.Collider](w, e).Density = 0 },
		"friction": func(w *ecs.World, e ecs.Entity) { ecs.Mut[systems.Collider](w, e).Friction = nan },
		"mass":     func(w *ecs.World, e ecs.Entity) { ecs.Mut[systems.Body](w, e).Mass = -1 },
		"radius":   func(w *ecs.World, e ecs.Entity) { ecs.Set(w, e, systems.Sphere(0)) },
	}
	hashAfter := func(field string) uint64 {
		l := newLab(t)
		l.floor()
		var victim ecs.Entity
		for i := range 100 {
			victim = l.crate(float64(i%5)*1.1+float64(i/25)*0.3, 0.6+float64(i/25)*1.2, float64(i/5%5)*1.1)
		}
		ecs.Set(l.World, victim, ecs.Name("victim"))
		l.run(20)
		l.once(func() { faults[field](l.World, victim) })
		l.run(600)
		if field != "" && (len(l.warnings) != 1 || !strings.Contains(l.warnings[0], "victim") || !strings.Contains(l.warnings[0], field)) {
			t.Errorf("a bad %s gives warnings %q", field, l.warnings)
		}
		return l.Hash()
	}
	want := hashAfter("")
	for field := range faults {
		if hashAfter(field) != want {
			t.Errorf("a bad %s changes the world", field)
		}
	}
}

func TestABodyPutOutsideTheBoundsIsReportedByName(t *testing.T) {
	l := newLab(t)
	ecs.Set(l.World, l.crate(1e7, 0, 0), ecs.Name("stray"))
	l.crate(0, 1-1e6, 0) // falls to the bounds, which is no mistake
	l.run(60)
	l.expect("events", l.count(physics.OutOfBounds), 2, 0)
	if len(l.warnings) != 1 || !strings.Contains(l.warnings[0], "stray") || !strings.Contains(l.warnings[0], "position") {
		t.Errorf("the warnings are %q", l.warnings)
	}
}

func TestAKinematicTransformCarriesAndATeleportDoesNot(t *testing.T) {
	l := newLab(t)
	platform, crate := l.Spawn(systems.At(0, -0.5, 0), systems.Box(8, 1, 8), systems.Kinematic()), l.crate(0, 0.5, 0)
	l.run(90)
	l.before = func() { ecs.Mut[systems.Transform](l.World, platform).Position.X += l.Dt() }
	l.run(60)
	l.expect("platform's position", l.position(platform).X, 1, 1e-9)
	l.expect("rider's speed", l.velocity(crate).X, 1, 0.01)
	l.once(func() {})
	l.run(60)
	l.expect("platform's position at rest", l.position(platform).X, 1, 1e-9)
	l.once(func() { systems.Teleport(l.World, platform, systems.At(3, -0.5, 0)) })
	l.expect("rider's speed after a teleport", l.velocity(crate).Len(), 0, 0.01)
	l.once(func() { ecs.Mut[systems.Body](l.World, platform).Velocity.Z = 2 })
	l.run(29)
	l.expect("error in moving by velocity", l.position(platform).Dist(geom.V(3, -0.5, 1)), 0, 1e-5)
}

func TestLiteralsAreSolidAndBodiesCanComeAndGo(t *testing.T) {
	l := newLab(t)
	l.floor()
	e := l.Spawn(systems.At(0, 3, 0), systems.Collider{Shape: physics.Sphere(0.5)})
	l.run(30)
	l.expect("height while static", l.position(e).Y, 3, 0)
	ecs.Set(l.World, e, systems.Body{})
	l.run(120)
	l.expect("height at rest", l.position(e).Y, 0.5, 0.005)
	for hit := range systems.Contacts(l.World, e) {
		l.expect("contact's normal", hit.Normal.Y, 1, 1e-6)
	}
	ecs.Remove[systems.Body](l.World, e)
	ecs.Set(l.World, e, systems.At(0, 3, 0))
	l.run(30)
	found := systems.Overlap(l.World, physics.Sphere(1), geom.PoseAt(geom.V(0, 3, 0)), systems.Filter{SkipDynamic: true}, nil)
	if len(found) != 1 || found[0].Entity != e || len(l.warnings) != 0 {
		t.Errorf("found %v, with warnings %q", found, l.warnings)
	}
}

func TestJointsFollowTheirComponents(t *testing.T) {
	l := newLab(t)
	wheel, weight := l.crate(0, 5, 0), l.crate(5, 5, 0)
	hinge := l.Spawn(systems.Hinge(0, wheel, geom.V(0, 5, 0), geom.V(0, 1, 0)).WithMotor(2, 1e5))
	rope := l.Spawn(systems.Rope(0, weight, geom.V(5, 7, 0), geom.V(5, 5, 0), 3))
	l.run(120)
	l.expect("spin", ecs.Get[systems.Body](l.World, wheel).AngularVelocity.Y, 2, 0.01)
	state, _ := systems.JointState(l.World, rope)
	l.expect("rope's length", state.Slide.X, 3, 0.01)
	l.expect("rope's tension", state.Force.Y, 9810, 100)

	ecs.Mut[systems.Joint](l.World, hinge).Speed = -1
	ecs.Mut[systems.Joint](l.World, rope).BreakForce = 5000
	l.run(10)
	l.expect("spin", ecs.Get[systems.Body](l.World, wheel).AngularVelocity.Y, -1, 0.01)
	if len(l.events) != 1 || l.events[0].Joint != rope || ecs.Has[systems.Joint](l.World, rope) || l.velocity(weight).Y > -1 {
		t.Errorf("the rope has not broken: %+v", l.events)
	}
	l.Despawn(wheel)
	if l.run(1); ecs.Has[systems.Joint](l.World, hinge) || len(l.warnings) != 0 {
		t.Errorf("the hinge outlives its body, with warnings %q", l.warnings)
	}
}

func TestACharacterAndAVehicleAnswerTheirInput(t *testing.T) {
	l := newLab(t)
	floor := l.floor()
	hero := l.Spawn(systems.At(10, 0, 0), systems.Character{Input: physics.CharacterInput{Move: geom.V(2, 0, 0)}})
	car := l.Spawn(systems.At(0, 0.6, 0), systems.Box(1.8, 0.6, 4), systems.Body{Mass: 1200}, systems.Car())
	wheel := l.Spawn(systems.At(0, 0, 0), systems.Wheel{Index: 3}, ecs.ChildOf(car))
	l.run(60)
	ecs.Mut[systems.Vehicle](l.World, car).Input.Throttle = 1
	ecs.Mut[systems.Character](l.World, hero).Input.Jump = 3
	l.run(60)
	l.expect("character's error", l.position(hero).Dist(geom.V(14, 0, 0)), 0, 0.001)
	l.expect("car's speed", ecs.Get[systems.Vehicle](l.World, car).State.Speed, 5.3, 0.2)
	l.expect("wheel's height", l.position(wheel).Y, 0.35, 0.02)
	ray := geom.Ray{Origin: l.position(hero).Add(geom.V(0, 5, 0)), Direction: geom.V(0, -1, 0)}
	first, _ := systems.RayCast(l.World, ray, 9, systems.Filter{})
	second, _ := systems.RayCast(l.World, ray, 9, systems.Filter{Skip: hero})
	if ground, _ := ecs.Get[systems.Character](l.World, hero).Ground(); first.Entity != hero || second.Entity != floor || ground.Entity != floor {
		t.Errorf("a ray meets %v then %v, and the ground is %v", first.Entity, second.Entity, ground.Entity)
	}
	l.Despawn(hero)
	if hit, _ := systems.RayCast(l.World, ray, 9, systems.Filter{}); hit.Entity != floor {
		t.Error("the character's body outlives it")
	}
}
