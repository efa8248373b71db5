package physics_test

import (
	"math"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

func TestAddedMassHasNoWeightAndLastsOneStep(t *testing.T) {
	r := newRig(t)
	b := r.dynamic(cube, geom.Vec3{}, withMass(6)) // I = 1
	push := func() {
		r.ok(r.ApplyForce(b, geom.V(720, 0, 0), geom.V(0, 60, 0)))
		r.run(1)
	}
	for range 2 {
		r.ok(r.ApplyAddedMass(b, physics.AddedMass{Level: 3, Upright: 6, Turning: 1.5}))
	}
	push()
	r.nearVec("velocity", r.velocity(b), geom.V(1, -9.81/3/60, 0), 1e-5)
	r.near("spin", r.spin(b).Y, 0.25, 1e-5)
	push()
	r.nearVec("velocity a step later", r.velocity(b), geom.V(3, -9.81*4/3/60, 0), 1e-5)
	r.near("spin a step later", r.spin(b).Y, 1.25, 1e-5)
	if r.ApplyAddedMass(b, physics.AddedMass{Level: math.NaN()}) == nil || r.ApplyAddedMass(b, physics.AddedMass{Turning: -1}) == nil {
		t.Error("a NaN or a negative mass is accepted")
	}
}
