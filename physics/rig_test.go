package physics_test

import (
	"math"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

const tickLength = 1.0 / 60

var cube = physics.Box(1, 1, 1)

// A rig is a world with shorthands that fail the test on any error.
type rig struct {
	*physics.World
	t      testing.TB
	events []physics.Event // of every step so far
}

type (
	withBody     = func(*physics.BodyDef)
	withCollider = func(*physics.ColliderDef)
)

func weightless(s *physics.Settings)   { s.Gravity, s.Sleep = geom.Vec3{}, false }
func sleepless(s *physics.Settings)    { s.Sleep = false }
func reporting(c *physics.ColliderDef) { c.Events = true }
func sensing(c *physics.ColliderDef)   { c.Sensor = true }

func withFriction(f float64) withCollider {
	return func(c *physics.ColliderDef) { c.Material.Friction = f }
}
func withBounce(e float64) withCollider {
	return func(c *physics.ColliderDef) { c.Material.Restitution = e }
}
func withMass(kg float64) withBody      { return func(b *physics.BodyDef) { b.Mass = kg } }
func withVelocity(v geom.Vec3) withBody { return func(b *physics.BodyDef) { b.Velocity = v } }
func withSpin(w geom.Vec3) withBody     { return func(b *physics.BodyDef) { b.AngularVelocity = w } }
func withRotation(q geom.Quat) withBody { return func(b *physics.BodyDef) { b.Pose.Rotation = q } }

func newRig(t testing.TB, options ...func(*physics.Settings)) *rig {
	t.Helper()
	settings := physics.DefaultSettings()
	for _, option := range options {
		option(&settings)
	}
	w, err := physics.NewWorld(settings)
	r := &rig{World: w, t: t}
	r.ok(err)
	t.Cleanup(func() { r.ok(w.Validate()) })
	return r
}

func (r *rig) ok(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// add makes a body with one collider. Each option is a withBody or a withCollider.
func (r *rig) add(kind physics.BodyType, shape physics.Shape, at geom.Vec3, options ...any) physics.Body {
	r.t.Helper()
	body, collider := physics.DefaultBody(kind, geom.PoseAt(at)), physics.DefaultCollider(shape)
	for _, option := range options {
		if change, ok := option.(withBody); ok {
			change(&body)
		} else {
			option.(withCollider)(&collider)
		}
	}
	b, err := r.AddBody(body)
	r.ok(err)
	_, err = r.AddCollider(b, collider)
	r.ok(err)
	return b
}

func (r *rig) dynamic(shape physics.Shape, at geom.Vec3, options ...any) physics.Body {
	r.t.Helper()
	return r.add(physics.Dynamic, shape, at, options...)
}

// floor has its top at y = 0.
func (r *rig) floor(options ...any) physics.Body {
	return r.add(physics.Static, physics.Box(400, 2, 400), geom.V(0, -1, 0), options...)
}

func (r *rig) stack(foot geom.Vec3, n int, options ...any) (boxes []physics.Body) {
	for i := range n {
		boxes = append(boxes, r.dynamic(cube, foot.Add(geom.V(0, 0.5+float64(i), 0)), options...))
	}
	return boxes
}

func (r *rig) join(def physics.JointDef) physics.Joint {
	r.t.Helper()
	j, err := r.AddJoint(def)
	r.ok(err)
	return j
}

func (r *rig) collider(b physics.Body) physics.Collider {
	for c := range r.Colliders(b) {
		return c
	}
	return 0
}

func (r *rig) changeCollider(b physics.Body, change withCollider) {
	def := r.ColliderDef(r.collider(b))
	change(&def)
	r.ok(r.SetColliderDef(r.collider(b), def))
}

func (r *rig) run(ticks int) {
	for range ticks {
		r.Step(tickLength)
		r.events = append(r.events, r.Events()...)
	}
}

func (r *rig) count(kind physics.EventKind) (n int) {
	for _, e := range r.events {
		if e.Kind == kind {
			n++
		}
	}
	return n
}

func (r *rig) at(b physics.Body) geom.Vec3 { return r.Pose(b).Position }

func (r *rig) velocity(b physics.Body) geom.Vec3 {
	v, _ := r.Velocity(b)
	return v
}

func (r *rig) spin(b physics.Body) geom.Vec3 {
	_, w := r.Velocity(b)
	return w
}

// angularMomentum is about the body's own centre of mass.
func (r *rig) angularMomentum(b physics.Body) geom.Vec3 {
	q := r.Pose(b).Rotation
	return q.Rotate(r.Mass(b).Inertia.MulVec(q.Unrotate(r.spin(b))))
}

func (r *rig) near(what string, got, want, tolerance float64) {
	r.t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		r.t.Errorf("%s is %.6g, want %.6g ± %.3g", what, got, want, tolerance)
	}
}

func (r *rig) nearVec(what string, got, want geom.Vec3, tolerance float64) {
	r.t.Helper()
	if !(got.Dist(want) <= tolerance) {
		r.t.Errorf("%s is %.6g, want %.6g ± %.3g", what, got, want, tolerance)
	}
}

// flatMesh is a square of 1 m cells at y = 0, centred on the origin.
func flatMesh(cells int) physics.Shape {
	var def physics.MeshDef
	points := uint32(cells + 1)
	for i := range points * points {
		def.Vertices = append(def.Vertices, geom.V(float64(int(i/points)-cells/2), 0, float64(int(i%points)-cells/2)))
		if i/points < points-1 && i%points < points-1 {
			def.Triangles = append(def.Triangles, [3]uint32{i, i + 1, i + points}, [3]uint32{i + 1, i + points + 1, i + points})
		}
	}
	return mustShape(physics.Mesh(def))
}
