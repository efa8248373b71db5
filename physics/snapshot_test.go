package physics_test

import (
	"bytes"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

// A medley has a little of everything, and a script that depends only on the tick and the state.
type medley struct {
	*rig
	pusher, chainEnd physics.Body
}

func newMedley(t testing.TB, loose int) *medley {
	m := &medley{rig: newRig(t)}
	m.add(physics.Static, flatMesh(60), geom.Vec3{})
	m.add(physics.Static, physics.Box(6, 2, 6), geom.V(0, 1, 0), sensing)
	m.stack(geom.V(-12, 0, 0), 10, reporting)
	m.pusher = m.add(physics.Kinematic, physics.Box(1, 2, 3), geom.V(-16, 1.1, 0.4))
	m.add(physics.Kinematic, disc, geom.V(0, 0.6, 20), withSpin(up))
	m.dynamic(cube, geom.V(2, 1.6, 20))
	lift := m.JointAt(physics.SliderJoint, 0, m.dynamic(cube, geom.V(0, 2, -20)), geom.V(0, 2, -20), up)
	lift.Slide[0] = physics.Axis{Limited: true, Upper: 0.1, Speed: 0.04, MaxForce: 2e4}
	m.join(lift)
	kinds := []physics.JointType{physics.BallJoint, physics.HingeJoint, physics.SliderJoint, physics.FixedJoint, physics.DistanceJoint, physics.SixDOFJoint}
	for i := range 20 {
		link := m.dynamic(physics.Box(0.3, 0.45, 0.3), geom.V(14, 10.75-float64(i)/2, 0))
		def := m.JointAt(kinds[i%6], m.chainEnd, link, geom.V(14, 11-float64(i)/2, 0), geom.V(0, 0, 1))
		switch def.Type {
		case physics.SliderJoint:
			def.Slide[0] = physics.Axis{Limited: true, Lower: -0.1, Upper: 0.1, Stiffness: 500, Damping: 50}
		case physics.DistanceJoint:
			def = m.JointBetween(m.chainEnd, link, m.at(m.chainEnd), m.at(link))
		case physics.SixDOFJoint:
			def.Slide, def.Cone = [3]physics.Axis{{Locked: true}, {Locked: true}, {Locked: true}}, 0.5
		}
		def.BreakForce = 1e5
		m.join(def)
		m.chainEnd = link
	}
	random := geom.NewRand(1)
	hull := mustShape(physics.Hull([]geom.Vec3{{X: 0.5}, {Y: 0.5}, {Z: 0.5}, {X: -0.3, Y: -0.3}, {Z: -0.4}}))
	shapes := []physics.Shape{physics.Sphere(0.4), physics.Box(0.7, 0.5, 0.6), physics.Capsule(0.2, 0.9), physics.Cylinder(0.3, 0.6), hull}
	for i := range loose {
		at := geom.V(float64(i%8)-4, 0.6+float64(i/64), float64(i/8%8)-4)
		m.dynamic(shapes[i%5], at, withRotation(random.Rotation()), func(c *physics.ColliderDef) {
			c.Events, c.Material.Restitution, c.Material.RollingResistance = i%7 == 0, float64(i%11/10)*0.6, float64(i%3/2)*0.1
		})
	}
	return m
}

// play runs one tick of the script in a world that holds the medley.
func (m *medley) play(w *physics.World, tick int) {
	if tick >= 100 && tick < 220 {
		m.ok(w.MoveTo(m.pusher, geom.PoseAt(w.Pose(m.pusher).Position.Add(geom.V(0.05, 0, 0)))))
	}
	if tick == 120 {
		def := physics.DefaultBody(physics.Dynamic, geom.PoseAt(geom.V(18, 3, 0)))
		def.Velocity, def.Bullet = geom.V(-40, 0, 0), true
		b, err := w.AddBody(def)
		m.ok(err)
		_, err = w.AddCollider(b, physics.DefaultCollider(physics.Sphere(0.2)))
		m.ok(err)
	}
	if tick == 200 {
		w.DestroyBody(m.chainEnd)
	}
	w.Step(tickLength)
}

type outcome struct {
	hash   uint64
	events []physics.Event
}

func outcomeOf(w *physics.World) outcome { return outcome{w.Hash(), slices.Clone(w.Events())} }

func (o outcome) check(t *testing.T, w *physics.World, when string, tick int) {
	t.Helper()
	if w.Hash() != o.hash || !slices.Equal(w.Events(), o.events) {
		t.Fatalf("%s, tick %d differs", when, tick)
	}
}

func TestWorkerCountChangesNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8)) // more threads than cores, so that they are preempted at random
	var want []outcome
	counts, ticks := []int{1, 2, 3, 8}, 300
	if testing.Short() {
		counts, ticks = []int{1, 3}, 125
	}
	for _, workers := range counts {
		m := newMedley(t, 500)
		// One island too large for a single worker.
		for row := range 36 {
			for column := range 36 - row {
				m.dynamic(cube, geom.V(float64(column)+float64(row)/2-18, float64(row)+0.5, 25), func(b *physics.BodyDef) { b.StayAwake = true })
			}
		}
		m.SetWorkers(workers)
		for tick := range ticks {
			if m.play(m.World, tick); workers == 1 {
				want = append(want, outcomeOf(m.World))
			}
			want[tick].check(t, m.World, "with more workers", tick)
		}
	}
}

// The hash was recorded on amd64. It must be the same on every CPU and back end.
// If the simulation is changed on purpose, raise Revision and record it again.
func TestTheSimulationGivesTheRecordedBits(t *testing.T) {
	m := newMedley(t, 200)
	for tick := range 300 {
		m.play(m.World, tick)
	}
	if got, want := m.Hash(), uint64(0x6ccde18b0fded09); got != want {
		t.Errorf("the hash is %#x, want %#x", got, want)
	}
}

func TestRestoringAnyTickGivesTheUnbrokenRun(t *testing.T) {
	const ticks = 600
	m := newMedley(t, 15)
	var want []outcome
	snapshots := make([]physics.Snapshot, 300)
	var encoded [][]byte
	for tick := range ticks {
		if tick < len(snapshots) {
			m.Snapshot(&snapshots[tick])
			data, err := m.MarshalBinary()
			m.ok(err)
			encoded = append(encoded, data)
		}
		m.play(m.World, tick)
		want = append(want, outcomeOf(m.World))
	}
	for from := range snapshots {
		fresh, decoded := newRig(t), newRig(t)
		fresh.Restore(&snapshots[from])
		m.ok(decoded.UnmarshalBinary(encoded[from]))
		m.Restore(&snapshots[from])
		// Equal hashes mean equal states, so a short run shows any dependence on what is not state.
		end := from + 10
		if from%30 == 0 {
			end = ticks
		}
		for name, w := range map[string]*physics.World{"fresh": fresh.World, "decoded": decoded.World, "used": m.World} {
			for tick := from; tick < end; tick++ {
				m.play(w, tick)
				want[tick].check(t, w, "in a "+name+" world", tick)
			}
		}
	}
}

// meddle makes one random change through the public API.
func meddle(r *rig, random *geom.Rand) {
	bodies := slices.Collect(r.Bodies())
	a, b := bodies[random.IntN(len(bodies))], bodies[random.IntN(len(bodies))]
	somewhere := r.at(b).AddScaled(random.Direction(), 0.8)
	switch random.IntN(11) {
	case 0:
		r.DestroyBody(a)
	case 1, 2:
		r.add(physics.BodyType(random.IntN(3)), cube, somewhere, reporting)
	case 3:
		r.ok(r.SetPose(a, geom.Pose{Position: somewhere, Rotation: random.Rotation()}))
	case 4:
		def := r.BodyDef(a)
		def.Type, def.Locks, def.Bullet = physics.BodyType(random.IntN(3)), physics.Locks(random.IntN(64)), random.IntN(2) == 0
		_ = r.SetBodyDef(a, def) // refused for the mesh
	case 5:
		def := physics.DefaultCollider(everyKindOfShape()[random.IntN(4)])
		def.Offset.Position, def.Sensor = random.Direction(), random.IntN(2) == 0
		_, _ = r.AddCollider(a, def)
	case 6:
		r.DestroyCollider(r.collider(a))
	case 7:
		_, _ = r.AddJoint(r.JointAt(physics.JointType(1+random.IntN(6)), a, b, somewhere, random.Direction()))
	case 8:
		for j := range r.Joints(a) {
			r.DestroyJoint(j)
		}
	case 9:
		_ = r.MoveTo(a, geom.PoseAt(somewhere))
		r.ok(r.ApplyForceAt(a, random.Direction().Scale(1e4), somewhere))
	case 10:
		r.ok(r.SetVelocity(a, random.Direction().Scale(math.Pow(10, float64(random.IntN(14)))), random.Direction()))
	}
}

func TestRandomUseKeepsTheStateSoundAndEveryWriteIsTracked(t *testing.T) {
	for seed := range uint64(6) {
		m, random := newMedley(t, 60), geom.NewRand(seed)
		for i := range 3000 { // sleepers, so that most chunks of each table are left alone
			m.dynamic(cube, geom.V(float64(i%60*2), 0.5, float64(100+i/60*2)))
		}
		m.add(physics.Static, physics.Box(400, 2, 120), geom.V(0, -1, 150))
		m.run(45)
		mirror, open := newRig(t), map[[2]physics.Collider]int{}
		var snapshot physics.Snapshot
		for tick := range 120 {
			for range 4 {
				meddle(m.rig, &random)
			}
			m.run(tick % 2)
			m.Snapshot(&snapshot)
			mirror.Restore(&snapshot)
			if hash := m.Hash(); tick%3 == 0 && snapshot.Hash() != hash {
				t.Fatalf("seed %d, tick %d: the snapshot's hash is not the world's", seed, tick)
			}
			if tick%8 < 6 {
				continue
			}
			m.ok(m.Validate())
			want, _ := m.MarshalBinary()
			got, _ := mirror.MarshalBinary()
			m.ok(mirror.UnmarshalBinary(want))
			if !bytes.Equal(got, want) || mirror.Hash() != m.Hash() {
				t.Fatalf("seed %d, tick %d: a write escaped the snapshot or the hash", seed, tick)
			}
		}
		for b := range m.Bodies() {
			m.DestroyBody(b)
		}
		m.run(1)
		for _, e := range m.events {
			pair := [2]physics.Collider{e.A.Collider, e.B.Collider}
			open[pair] += map[physics.EventKind]int{physics.ContactBegin: 1, physics.SensorEnter: 1, physics.ContactEnd: -1, physics.SensorExit: -1}[e.Kind]
			if open[pair] < 0 || open[pair] > 1 {
				t.Fatalf("seed %d: %+v is out of turn", seed, e)
			}
		}
		for pair, n := range open {
			if n != 0 {
				t.Errorf("seed %d: %v never ended", seed, pair)
			}
		}
		if m.Counts() != (physics.Counts{}) {
			t.Errorf("an emptied world holds %+v", m.Counts())
		}
	}
}

func TestDamagedEncodingsAreRefusedOrHarmless(t *testing.T) {
	m := newMedley(t, 10)
	m.DestroyBody(slices.Collect(m.Bodies())[0]) // the large mesh would take most of the damage
	m.floor()
	for tick := range 130 {
		m.play(m.World, tick)
	}
	good, err := m.MarshalBinary()
	m.ok(err)
	random, refused := geom.NewRand(2), 0
	for range 4000 {
		bad := slices.Clone(good)
		switch at := random.IntN(len(bad)); random.IntN(8) {
		case 0:
			bad = bad[:at]
		case 1, 2:
			bad[at] = byte(random.Uint64())
		default:
			bad[at] ^= 1 << random.IntN(8)
		}
		w, _ := physics.NewWorld(physics.DefaultSettings())
		empty := w.Hash()
		if w.UnmarshalBinary(bad) != nil {
			if refused++; w.Hash() != empty {
				t.Fatal("a refused state changed the world")
			}
			continue
		}
		w.Step(tickLength)
		w.Step(tickLength)
		for b := range w.Bodies() {
			w.DestroyBody(b)
		}
	}
	if refused < 500 {
		t.Errorf("only %d were refused", refused)
	}
	good[4]++
	if err := m.UnmarshalBinary(good); !errors.Is(err, physics.ErrRevision) {
		t.Errorf("another revision gives %v", err)
	}
}

func TestAKinematicMeshSurvivesEncoding(t *testing.T) {
	r, loaded := newRig(t), newRig(t)
	r.add(physics.Kinematic, flatMesh(2), geom.Vec3{})
	data, err := r.MarshalBinary()
	r.ok(err)
	if r.ok(loaded.UnmarshalBinary(data)); loaded.Hash() != r.Hash() {
		t.Error("the loaded world differs")
	}
}

func TestBadInputIsRefusedByFieldAndChangesNothing(t *testing.T) {
	m, control := newMedley(t, 100), newMedley(t, 100)
	m.run(30)
	b, nan, inf := m.chainEnd, math.NaN(), math.Inf(1)
	body := func(change withBody) error {
		def := m.BodyDef(b)
		change(&def)
		_, err := m.AddBody(def)
		if m.SetBodyDef(b, def) == nil {
			return nil
		}
		return err
	}
	collider := func(change withCollider) error {
		def := m.ColliderDef(m.collider(b))
		change(&def)
		return m.SetColliderDef(m.collider(b), def)
	}
	joint := func(change func(*physics.JointDef)) error {
		def := m.JointAt(physics.HingeJoint, 0, b, geom.Vec3{}, geom.Vec3{})
		change(&def)
		_, err := m.AddJoint(def)
		return err
	}
	for field, err := range map[string]error{
		"force":           m.ApplyForce(b, geom.V(nan, 0, 0), geom.Vec3{}),
		"point":           m.ApplyImpulseAt(b, geom.V(1, 0, 0), geom.V(0, inf, 0)),
		"velocity":        m.SetVelocity(b, geom.V(0, inf, 0), geom.Vec3{}),
		"rotation":        m.SetPose(b, geom.Pose{Rotation: geom.Quat{W: nan}}),
		"position":        m.MoveTo(m.pusher, geom.PoseAt(geom.V(1e300, 0, 0))),
		"kinematic":       m.MoveTo(b, geom.Pose{}),
		"mass":            body(withMass(-1)),
		"inertia y":       body(func(d *physics.BodyDef) { d.Inertia = geom.V(1, 0, 1) }),
		"DefaultBody":     body(func(d *physics.BodyDef) { *d = physics.BodyDef{Type: physics.Dynamic} }),
		"density":         collider(func(d *physics.ColliderDef) { d.Density = 0 }),
		"friction":        collider(withFriction(nan)),
		"restitution":     collider(withBounce(1.5)),
		"radius":          collider(func(d *physics.ColliderDef) { d.Shape = physics.Sphere(0) }),
		"mesh":            collider(func(d *physics.ColliderDef) { d.Shape = flatMesh(2) }),
		"DefaultCollider": collider(func(d *physics.ColliderDef) { *d = physics.ColliderDef{Shape: cube} }),
		"turn[0] upper":   joint(func(d *physics.JointDef) { d.Turn[0] = physics.Axis{Limited: true, Lower: 1} }),
		"slide[1]":        joint(func(d *physics.JointDef) { d.Slide[1].Stiffness = 1 }),
		"same body":       joint(func(d *physics.JointDef) { d.A = d.B }),
		"substeps":        m.SetSettings(physics.Settings{}),
	} {
		if err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("the error for %s is %v", field, err)
		}
	}
	m.run(120)
	if control.run(150); m.Hash() != control.Hash() {
		t.Error("refused calls changed the state")
	}
}

func TestASteadyStepAndRollbackAllocateNothing(t *testing.T) {
	m := newMedley(t, 300)
	m.SetWorkers(2)
	m.run(60)
	var start, snapshot physics.Snapshot
	m.Snapshot(&start)
	replay := func() {
		m.Restore(&start)
		for range 60 {
			m.Step(tickLength)
			m.Snapshot(&snapshot)
			m.Hash()
		}
	}
	// A worker's buffers grow when it first takes some piece of the work, which on a busy machine may be late. What a
	// steady step allocated would show in every run.
	n := testing.AllocsPerRun(1, replay)
	for try := 0; n != 0 && try < 8; try++ {
		n = testing.AllocsPerRun(1, replay)
	}
	if n != 0 {
		t.Errorf("%v allocations in 60 steps", n)
	}
}
