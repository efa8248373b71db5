package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

// A yard is a world with a floor at y = 0, for characters, vehicles and queries.
type yard struct {
	*physics.World
	t    *testing.T
	dt   float64
	def  physics.CharacterDef
	hero physics.Character
}

func newYard(t *testing.T, rate float64, floor bool) *yard {
	w, _ := physics.NewWorld(physics.DefaultSettings())
	y := &yard{World: w, t: t, dt: 1 / rate, def: physics.DefaultCharacter()}
	if floor {
		y.block(geom.V(0, -1, 0), geom.V(4000, 2, 4000))
	}
	return y
}

func (y *yard) ok(err error) {
	y.t.Helper()
	if err != nil {
		y.t.Fatal(err)
	}
}

func (y *yard) expect(what string, got, want, tolerance float64) {
	y.t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		y.t.Fatalf("%s is %.6g, want %.6g ± %g", what, got, want, tolerance)
	}
}

func (y *yard) put(kind physics.BodyType, shape physics.Shape, pose geom.Pose, change ...func(*physics.ColliderDef)) physics.Body {
	b, err := y.AddBody(physics.DefaultBody(kind, pose))
	y.ok(err)
	def := physics.DefaultCollider(shape)
	for _, f := range change {
		f(&def)
	}
	_, err = y.AddCollider(b, def)
	y.ok(err)
	return b
}

func (y *yard) block(centre, size geom.Vec3) physics.Body {
	return y.put(physics.Static, physics.Box(size.X, size.Y, size.Z), geom.PoseAt(centre))
}

// ramp adds a plane through the origin that rises along +X.
func (y *yard) ramp(degrees float64) {
	turn := geom.AxisAngle(geom.V(0, 0, 1), degrees*math.Pi/180)
	y.put(physics.Static, physics.Box(100, 2, 100), geom.Pose{Position: turn.Rotate(geom.V(0, -1, 0)), Rotation: turn})
}

// walk runs for a time, and calls each after every tick.
func (y *yard) walk(seconds float64, in physics.CharacterInput, each ...func()) {
	y.t.Helper()
	for range max(1, int(math.Round(seconds/y.dt))) {
		y.Step(y.dt)
		y.ok(y.MoveCharacter(&y.hero, &y.def, in, y.dt))
		for _, f := range each {
			f()
		}
	}
}

func (y *yard) standAt(position geom.Vec3) {
	y.t.Helper()
	y.hero.Position = position
	y.ok(y.AddCharacterBody(&y.hero, &y.def, 99))
	y.walk(0.5, physics.CharacterInput{})
	y.grounded()
}

func (y *yard) grounded() {
	y.t.Helper()
	if !y.hero.Grounded {
		y.t.Fatalf("the character is in the air at %v", y.hero.Position)
	}
}

func heading(speed, degrees float64) physics.CharacterInput {
	sin, cos := geom.Sincos(degrees * math.Pi / 180)
	return physics.CharacterInput{Move: geom.V(speed*cos, 0, speed*sin)}
}

func surfaceOf(s physics.Shape) physics.Shape {
	var def physics.MeshDef
	def.Vertices, _ = s.Triangulate()
	for i := uint32(0); int(i) < len(def.Vertices); i += 3 {
		def.Triangles = append(def.Triangles, [3]uint32{i, i + 1, i + 2})
	}
	return mustShape(physics.Mesh(def))
}

func TestStairsAreClimbedAtAnySpeedRateAndAngle(t *testing.T) {
	var steps []physics.Child
	for i := range 10 {
		steps = append(steps, physics.Child{Shape: physics.Box(20, 0.18, 60), Position: geom.V(10+0.28*float64(i), 0.09+0.18*float64(i), 0)})
	}
	solid := mustShape(physics.Compound(steps...))
	for _, stairs := range []physics.Shape{solid, surfaceOf(solid)} {
		for _, rate := range []float64{30, 60, 240} {
			for _, speed := range []float64{0.2, 2, 8} {
				for _, angle := range []float64{0, 45} {
					t.Run(fmt.Sprint(stairs.Kind(), rate, speed, angle), func(t *testing.T) {
						y := newYard(t, rate, true)
						y.put(physics.Static, stairs, geom.PoseAt(geom.Vec3{}))
						y.standAt(geom.V(-0.5, 0, 0))
						in := heading(speed, angle)
						y.walk(3.6/in.Move.X, in, y.grounded)
						y.expect("height", y.hero.Position.Y, 1.8, 0.01)
						y.expect("distance", y.hero.Position.X, 3.1, 0.2)
						y.walk(3, heading(-2, angle), y.grounded)
						y.expect("height", y.hero.Position.Y, 0, 0.001)
					})
				}
			}
		}
	}
}

func TestOnlyLedgesWithinTheStepHeightAreClimbed(t *testing.T) {
	for _, speed := range []float64{0.2, 2, 8, 30} {
		for _, c := range [][2]float64{{0.02, 0.02}, {0.29, 0.29}, {0.32, 0}} {
			y := newYard(t, 60, true)
			y.block(geom.V(50, c[0]/2, 0), geom.V(100, c[0], 10))
			y.standAt(geom.V(-0.4, 0, 0))
			y.walk(1+1/speed, heading(speed, 0), y.grounded)
			y.expect(fmt.Sprint("height after a ledge of ", c[0], " at ", speed), y.hero.Position.Y, c[1], 0.001)
		}
	}
}

func TestACharacterHoldsItsPlaceOnWalkableSlopes(t *testing.T) {
	for _, degrees := range []float64{5, 30, 44} {
		y := newYard(t, 60, false)
		y.ramp(degrees)
		y.standAt(geom.V(0, 0.5, 0))
		start := y.hero.Position
		y.walk(10, physics.CharacterInput{}, y.grounded)
		y.expect("drift", y.hero.Position.Dist(start), 0, 1e-6)
		y.walk(10, heading(1, 90), y.grounded)
		y.expect("error in walking across", y.hero.Position.Dist(start.Add(geom.V(0, 0, 10))), 0, 0.001)
		y.walk(2, heading(6, 0), y.grounded)
		y.walk(2, heading(-6, 0), y.grounded)
		y.expect("height after going up and down", y.hero.Position.Y, start.Y, 0.001)
	}
}

func TestSteepSlopesNeitherLiftNorHoldACharacter(t *testing.T) {
	for _, degrees := range []float64{50, 60, 80} {
		y := newYard(t, 60, true)
		y.ramp(degrees)
		y.standAt(geom.V(-1, 0, 0))
		y.walk(5, heading(5, 0), y.grounded, func() { y.expect("height", y.hero.Position.Y, 0, 0.01) })
		y.hero.Position = geom.V(0.1, 4, 0)
		y.walk(4, heading(5, 0))
		y.expect("height after sliding down", y.hero.Position.Y, 0, 0.01)
	}
}

func TestSeamsDoNotCatchACharacter(t *testing.T) {
	for _, z := range []float64{0, 0.5} {
		y := newYard(t, 60, false)
		for x := range 90 {
			y.block(geom.V(float64(x/2-1), -0.5, float64(x%2)), geom.V(1, 1, 1))
		}
		y.standAt(geom.V(0, 0, z))
		y.walk(10, heading(4, 0), y.grounded, func() { y.expect("height", y.hero.Position.Y, 0, 0.0005) })
		y.expect("distance", y.hero.Position.X, 40, 0.001)
	}
	y := newYard(t, 60, true)
	for x := range 90 {
		y.block(geom.V(float64(x/2-1), 0.5+float64(x%2), 1), geom.V(1, 1, 1))
	}
	y.standAt(geom.V(0, 0, 0.1))
	y.walk(10, heading(4, 20), y.grounded, func() { y.expect("speed along the wall", y.hero.Velocity.X, 3.759, 0.0376) })
}

func TestPlatformsCarryACharacterWithoutLagOrDrift(t *testing.T) {
	y := newYard(t, 60, false)
	disc := y.put(physics.Kinematic, physics.Cylinder(5, 1), geom.PoseAt(geom.V(0, -0.5, 0)))
	y.standAt(geom.V(3, 0, 0))
	y.ok(y.SetVelocity(disc, geom.Vec3{}, geom.V(0, 1, 0)))
	y.walk(60, physics.CharacterInput{}, y.grounded, func() {
		y.expect("radius", y.hero.Position.Len(), 3, 0.001)
		y.expect("turn", y.hero.Turn, y.dt, 1e-4)
	})

	for _, direction := range []geom.Vec3{{X: 1}, {Y: 1}} {
		y = newYard(t, 60, false)
		platform := y.put(physics.Kinematic, physics.Box(4, 1, 4), geom.PoseAt(geom.V(0, -0.5, 0)))
		y.standAt(geom.V(1, 0, 0))
		for leg := range 6 {
			y.ok(y.SetVelocity(platform, direction.Scale(float64(10*(leg%2)-5)), geom.Vec3{}))
			y.walk(1, physics.CharacterInput{}, y.grounded, func() {
				y.expect("offset's error", y.hero.Position.Sub(y.Pose(platform).Position).Dist(geom.V(1, 0.5, 0)), 0, 0.0005)
			})
		}
		y.walk(0, physics.CharacterInput{Jump: 5})
		y.walk(1.2, physics.CharacterInput{})
		y.grounded()
		y.expect("offset after a jump", y.hero.Position.X-y.Pose(platform).Position.X, 1, 0.1)
	}
}

func TestACharacterRestsInCornersAndCanLeaveThem(t *testing.T) {
	for _, degrees := range []float64{30, 90, 135, 0} {
		y := newYard(t, 60, true)
		for _, side := range []float64{-1, 1} {
			if degrees == 0 {
				y.block(geom.V(1, 2, side*1.29), geom.V(2, 4, 2))
				continue
			}
			turn := geom.AxisAngle(geom.V(0, 1, 0), side*degrees*math.Pi/360)
			y.put(physics.Static, physics.Box(20, 4, 1), geom.Pose{Position: turn.Rotate(geom.V(0, 2, side*0.5)), Rotation: turn})
		}
		y.standAt(geom.V(-4, 0, 0.01))
		push := heading(5, 0)
		y.walk(2, push)
		y.walk(2, push, y.grounded, func() { y.expect("motion in a tick", y.hero.Velocity.Len()*y.dt, 0, 1e-5) })
		peak := 0.0
		y.walk(0, physics.CharacterInput{Move: push.Move, Jump: 5})
		y.walk(1.5, push, func() { peak = max(peak, y.hero.Position.Y) })
		y.expect("jump's height", peak, 1.274, 0.01)
		y.walk(0, heading(-5, 0), y.grounded)
		y.expect("speed on reversing", y.hero.Velocity.X, -5, 0.01)
	}
}

func TestACharacterCrouchesUnderACeilingAndBumpsItsHead(t *testing.T) {
	y := newYard(t, 60, true)
	y.block(geom.V(3, 1.8, 0), geom.V(4, 1, 4))
	y.standAt(geom.Vec3{})
	y.walk(1, heading(3, 0))
	y.expect("distance upright", y.hero.Position.X, 0.7, 0.001)
	y.walk(1, physics.CharacterInput{Move: geom.V(2, 0, 0), Crouch: true})
	y.walk(0, physics.CharacterInput{Jump: 5})
	y.walk(0.35, physics.CharacterInput{}, func() { y.expect("height", y.hero.Position.Y, 0.1, 0.1) })
	y.grounded()
	crouchedInside := y.hero.Crouching
	if y.walk(2, heading(3, 0)); !crouchedInside || y.hero.Crouching {
		t.Errorf("crouching is %v under the ceiling and %v beyond it", crouchedInside, y.hero.Crouching)
	}
}

func TestACharacterPushesWhatItCanAndIsPushed(t *testing.T) {
	for _, c := range []struct{ density, moves float64 }{{30, 6}, {2000, 0}} {
		y := newYard(t, 60, true)
		crate := y.put(physics.Dynamic, physics.Box(1, 0.7, 1), geom.PoseAt(geom.V(0.81, 0.35, 0)), func(d *physics.ColliderDef) { d.Density = c.density })
		y.standAt(geom.Vec3{})
		y.walk(3, heading(2, 0), y.grounded)
		y.expect("crate's travel", y.Pose(crate).Position.X-0.81, c.moves, 0.01+c.moves/8)
	}
	y := newYard(t, 60, true)
	wall := y.put(physics.Kinematic, physics.Box(1, 4, 4), geom.PoseAt(geom.V(-1, 2, 0)))
	sensor := y.put(physics.Static, physics.Box(1, 1, 1), geom.PoseAt(geom.V(2, 1, 0)), func(d *physics.ColliderDef) { d.Sensor = true })
	y.standAt(geom.Vec3{})
	y.ok(y.SetVelocity(wall, geom.V(2, 0, 0), geom.Vec3{}))
	entered := false
	y.walk(2, physics.CharacterInput{}, y.grounded, func() {
		for _, e := range y.Events() {
			entered = entered || e.Kind == physics.SensorEnter && e.A.Body == sensor && e.B.Tag == 99
		}
	})
	if y.expect("position", y.hero.Position.X, 3.8, 0.001); !entered {
		t.Error("the sensor missed the character")
	}
}

func TestACharacterFallsOffLedgesAndNeverThroughRoughGround(t *testing.T) {
	r := geom.NewRand(1)
	def := physics.HeightFieldDef{Heights: make([]float64, 41*41), Columns: 41, CellX: 0.7, CellZ: 0.7}
	for i := range def.Heights {
		def.Heights[i] = r.Range(-0.5, 0.5)
	}
	y, origin := newYard(t, 60, false), geom.V(1e5, 0, -1e5)
	y.put(physics.Static, mustShape(physics.HeightField(def)), geom.PoseAt(origin))
	y.block(origin.Add(geom.V(0, 3, 0)), geom.V(1, 1, 1))
	y.standAt(origin.Add(geom.V(0, 3.5, 0)))
	y.walk(1, heading(0.9, 0))
	y.walk(2, physics.CharacterInput{})
	y.expect("height after the fall", y.hero.Position.Y, 0, 0.7)
	for range 200 {
		in := heading(r.Range(0, 9), r.Range(0, 360))
		in.Move = in.Move.Add(origin.Sub(y.hero.Position))
		y.walk(0, physics.CharacterInput{Jump: float64(4 * r.IntN(2) * r.IntN(2))})
		y.walk(0.4, in, func() {
			at := geom.PoseAt(y.hero.Position.Add(geom.V(0, 0.9, 0)))
			if hit, ok := y.ClosestToShape(physics.Capsule(0.3, 1.8), at, 0, physics.Filter{SkipBody: y.hero.Body}); ok && hit.Distance < -1e-3 || at.Position.Y < 0.3 {
				t.Fatalf("the character is %g inside the ground at %v", -hit.Distance, y.hero.Position)
			}
		})
	}
	if allocs := testing.AllocsPerRun(50, func() { _ = y.MoveCharacter(&y.hero, &y.def, heading(1, 0), y.dt) }); allocs != 0 {
		t.Errorf("moving allocates %v times", allocs)
	}
	before := y.hero
	if err := y.MoveCharacter(&y.hero, &y.def, heading(math.NaN(), 0), y.dt); err == nil || y.hero != before {
		t.Errorf("a NaN gives error %v", err)
	}
}

func TestCrouchingLeavesOnlyTheSensorsOverhead(t *testing.T) {
	y := newYard(t, 60, true)
	room := y.put(physics.Static, physics.Box(4, 2, 4), geom.PoseAt(geom.V(0, 1, 0)), sensing)
	beam := y.put(physics.Static, physics.Box(4, 0.1, 0.1), geom.PoseAt(geom.V(0, 1.5, 0)), sensing)
	y.standAt(geom.Vec3{})
	for _, want := range []physics.EventKind{physics.SensorExit, physics.SensorEnter, physics.SensorExit} {
		var events []physics.Event
		y.walk(0.5, physics.CharacterInput{Crouch: want == physics.SensorExit}, func() { events = append(events, y.Events()...) })
		if len(events) != 1 || events[0].Kind != want || events[0].A.Body != beam {
			t.Errorf("got %+v, want one %v of the beam and none of the room, %v", events, want, room)
		}
		y.ok(y.Validate())
	}
}

func TestTeleportedGroundLeavesACharacterBehind(t *testing.T) {
	for _, kind := range []physics.BodyType{physics.Static, physics.Kinematic, physics.Dynamic} {
		y := newYard(t, 60, true)
		platform := y.put(kind, physics.Box(4, 1, 4), geom.PoseAt(geom.V(0, 0.5, 0)))
		y.standAt(geom.V(1, 1, 0))
		y.ok(y.SetPose(platform, geom.PoseAt(geom.V(100, 0.5, 0))))
		y.ok(y.SetVelocity(platform, geom.V(3, 0, 0), geom.V(0, 1, 0)))
		y.walk(1, physics.CharacterInput{})
		y.expect("distance from the floor below", y.hero.Position.Dist(geom.V(1, 0, 0)), 0, 0.001)
	}
	y, home := newYard(t, 60, false), geom.PoseAt(geom.V(0, -0.5, 0))
	belt := y.put(physics.Kinematic, physics.Box(20, 1, 4), home)
	y.standAt(geom.Vec3{})
	y.ok(y.SetVelocity(belt, geom.V(2, 0, 0), geom.Vec3{}))
	y.walk(3, physics.CharacterInput{}, y.grounded, func() { y.ok(y.SetPose(belt, home)) })
	y.expect("distance along a belt", y.hero.Position.X, 6, 0.001)
}

func TestACrushedCharacterOutlivesItsGround(t *testing.T) {
	y := newYard(t, 60, false)
	floor := y.block(geom.V(0, -1, 0), geom.V(9, 2, 9))
	y.standAt(geom.Vec3{})
	y.block(geom.V(1.2, 1, 0), geom.V(2, 9, 9))
	y.block(geom.V(-1.2, 1, 0), geom.V(2, 9, 9))
	y.walk(0, physics.CharacterInput{})
	y.DestroyBody(floor)
	y.walk(0.5, physics.CharacterInput{})
	y.crushed(true)
	y.expect("displacement", y.hero.Position.Len(), 0, 0.001)
}

func TestABridgeSleepsUnderACharacterUntilItWalks(t *testing.T) {
	y := newYard(t, 60, false)
	var planks [12]physics.Body // The first and last are the world.
	for i := 1; i < len(planks); i++ {
		if i <= 10 {
			planks[i] = y.put(physics.Dynamic, physics.Box(0.9, 0.1, 2), geom.PoseAt(geom.V(float64(i)-0.5, 0, 0)))
			def := y.BodyDef(planks[i])
			def.Mass, def.LinearDamping, def.AngularDamping = 20, 0.5, 0.5
			y.ok(y.SetBodyDef(planks[i], def))
		}
		_, err := y.AddJoint(y.JointAt(physics.HingeJoint, planks[i-1], planks[i], geom.V(float64(i-1), 0, 0), geom.V(0, 0, 1)))
		y.ok(err)
	}
	y.standAt(geom.V(4.5, 0.1, 0))
	y.walk(30, physics.CharacterInput{})
	y.walk(1, physics.CharacterInput{}, y.grounded, func() {
		if y.IsAwake(planks[5]) {
			t.Fatal("the bridge stays awake")
		}
	})
	if y.walk(0, heading(0.1, 0)); !y.IsAwake(planks[5]) {
		t.Error("a step does not wake the bridge")
	}
}
