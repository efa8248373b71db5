package physics_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

func TestSleepersFallWhenTheirSupportGoes(t *testing.T) {
	for name, remove := range map[string]func(r *rig, shelf physics.Body){
		"destroyed":  func(r *rig, shelf physics.Body) { r.DestroyBody(shelf) },
		"stripped":   func(r *rig, shelf physics.Body) { r.DestroyCollider(r.collider(shelf)) },
		"teleported": func(r *rig, shelf physics.Body) { r.ok(r.SetPose(shelf, geom.PoseAt(geom.V(50, 0, 0)))) },
		"shrunk": func(r *rig, shelf physics.Body) {
			r.changeCollider(shelf, func(c *physics.ColliderDef) { c.Shape = cube })
		},
		"filtered": func(r *rig, shelf physics.Body) { r.changeCollider(shelf, func(c *physics.ColliderDef) { c.Mask = 0 }) },
		"a sensor": func(r *rig, shelf physics.Body) { r.changeCollider(shelf, sensing) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			shelf := r.add(physics.Static, physics.Box(8, 1, 8), geom.V(0, 19.5, 0), reporting)
			boxes := r.stack(geom.V(3, 20, 0), 3, reporting)
			if r.run(180); r.Counts().Awake != 0 || r.count(physics.ContactBegin) != 3 || len(r.events) != 3 {
				t.Fatalf("%d awake, after events %+v", r.Counts().Awake, r.events)
			}
			remove(r, shelf)
			r.run(30)
			for i, b := range boxes {
				r.near("fall", 20.5+float64(i)-r.at(b).Y, 1.225, 0.075)
			}
			ends := 0
			for _, e := range r.events {
				if e.Kind == physics.ContactEnd && e.A.Body == shelf {
					ends++
				}
			}
			r.near("the number of the shelf's end events", float64(ends), 1, 0)
		})
	}
}

func TestOnlyTheStruckIslandWakes(t *testing.T) {
	r := newRig(t)
	r.floor()
	struck, other := r.stack(geom.Vec3{}, 4), r.stack(geom.V(5, 0, 0), 4)
	insomniac := r.stack(geom.V(10, 0, 0), 2, func(b *physics.BodyDef) { b.StayAwake = b.Pose.Position.Y > 1 })
	r.run(120)
	r.dynamic(physics.Sphere(0.3), geom.V(0, 5, 0))
	if r.run(30); !r.IsAwake(struck[0]) || r.IsAwake(other[0]) || !r.IsAwake(insomniac[0]) {
		t.Errorf("awake: struck %v, other %v, insomniac %v", r.IsAwake(struck[0]), r.IsAwake(other[0]), r.IsAwake(insomniac[0]))
	}
}

func TestChangingABodysTypeTakesEffect(t *testing.T) {
	r := newRig(t)
	r.floor()
	shelf := r.add(physics.Static, physics.Box(3, 1, 3), geom.V(0, 1, 0))
	box := r.dynamic(cube, geom.V(0, 2, 0))
	retype := func(kind physics.BodyType, wantBox float64) {
		def := r.BodyDef(shelf)
		def.Type = kind
		r.ok(r.SetBodyDef(shelf, def))
		r.run(180)
		r.ok(r.Validate())
		r.near("the box's height", r.at(box).Y, wantBox, 0.01)
	}
	retype(physics.Static, 2)
	retype(physics.Kinematic, 2)
	retype(physics.Dynamic, 1.5)
	retype(physics.Static, 1.5)
}

func TestEverySensorEntryHasOneExit(t *testing.T) {
	for _, delay := range []int{0, 1, 100} {
		for _, destroySensor := range []bool{false, true} {
			r := newRig(t, func(s *physics.Settings) { s.Gravity = geom.Vec3{} })
			zone := r.add(physics.Static, physics.Box(20, 4, 4), geom.Vec3{}, sensing, func(c *physics.ColliderDef) { c.Tag = 1 })
			visitor := r.dynamic(cube, geom.V(-12, 0, 0), withVelocity(geom.V(3, 0, 0)), func(c *physics.ColliderDef) { c.Tag = 2 })
			sensor := r.collider(zone)
			for len(r.events) == 0 {
				r.run(1)
			}
			r.near("where it entered", r.at(visitor).X, -10.45, 0.06)
			if r.run(delay); len(slices.Collect(r.Sensed(sensor))) != 1 || r.velocity(visitor).X != 3 {
				t.Fatal("the sensor should hold the visitor, and not touch it")
			}
			survivor, victim := zone, visitor
			if destroySensor {
				survivor, victim = visitor, zone
			}
			r.DestroyBody(victim)
			r.dynamic(cube, geom.V(0, 50, 0)) // takes the slots
			r.run(5)
			exit := r.events[0]
			if exit.Kind = physics.SensorExit; len(r.events) != 2 || r.events[1] != exit || exit.A.Tag != 1 || exit.B.Tag != 2 || exit.B.Body != visitor {
				t.Errorf("events are %+v", r.events)
			}
			if r.HasBody(victim) || len(slices.Collect(r.Sensed(r.collider(survivor)))) != 0 {
				t.Error("something of the destroyed body is left")
			}
		}
	}
}

func TestSensorsFindSleepersAndDoNotWakeThem(t *testing.T) {
	r := newRig(t)
	r.floor()
	box := r.dynamic(cube, geom.V(0, 0.5, 0))
	r.run(60)
	zone := r.add(physics.Static, physics.Sphere(2), geom.Vec3{}, sensing)
	r.run(5)
	r.ok(r.SetPose(zone, geom.PoseAt(geom.V(30, 0, 0))))
	if r.run(5); len(r.events) != 2 || r.events[0].Kind != physics.SensorEnter || r.events[1].Kind != physics.SensorExit || r.IsAwake(box) {
		t.Errorf("events are %+v", r.events)
	}
}

func TestAHitReportsPointNormalAndImpulse(t *testing.T) {
	for _, e := range []float64{0, 0.5} {
		r := newRig(t, weightless)
		r.floor()
		r.dynamic(physics.Sphere(0.5), geom.V(2, 1.53, 3), withMass(2), withBounce(e), withVelocity(geom.V(0, -4, 0)), reporting)
		r.run(60)
		if r.count(physics.ContactBegin) != 1 || r.count(physics.ContactHit) != 1 || r.count(physics.ContactEnd) != int(math.Ceil(e)) {
			t.Fatalf("events are %+v", r.events)
		}
		hit := r.events[1]
		r.nearVec("point", hit.Point, geom.V(2, 0, 3), 0.04)
		r.nearVec("normal", hit.Normal, geom.V(0, 1, 0), 1e-6)
		r.near("speed", hit.Speed, 4, 1e-4)
		r.near("impulse", hit.Impulse, 8*(1+e), 0.05)
	}
}

func TestEventKindsPrintTheirNames(t *testing.T) {
	got := fmt.Sprint([]physics.EventKind{0, physics.ContactBegin, physics.SensorEnter, physics.OutOfBounds, 8})
	if want := "[EventKind(0) ContactBegin SensorEnter OutOfBounds EventKind(8)]"; got != want {
		t.Errorf("they print as %s, want %s", got, want)
	}
}
