package physics_test

import (
	"math"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

// ragdoll drops a figure of eleven capsules whose joints have limits, and no friction.
func (r *rig) ragdoll(at, push geom.Vec3) (bones []physics.Body) {
	bone := func(parent int, anchor, centre geom.Vec3, radius, length, cone float64) int {
		along := centre.Sub(anchor).Normalize()
		b := r.dynamic(physics.Capsule(radius, length), at.Add(centre), withRotation(geom.RotationBetween(geom.V(0, 1, 0), along)),
			withVelocity(push.Scale(centre.Y)))
		bones = append(bones, b)
		if parent >= 0 {
			def := r.JointAt(physics.BallJoint, bones[parent], b, at.Add(anchor), along)
			def.Cone, def.Turn[0] = cone, physics.Axis{Limited: true, Lower: -0.6, Upper: 0.6}
			if cone == 0 {
				def = r.JointAt(physics.HingeJoint, bones[parent], b, at.Add(anchor), along.Cross(geom.V(0, 0, 1)))
				def.Turn[0] = physics.Axis{Limited: true, Upper: 2.3}
			}
			r.join(def)
		}
		return len(bones) - 1
	}
	hips := bone(-1, geom.Vec3{}, geom.V(0, 1, 0), 0.13, 0.33, 0)
	chest := bone(hips, geom.V(0, 1.15, 0), geom.V(0, 1.3, 0), 0.14, 0.44, 0.5)
	bone(chest, geom.V(0, 1.58, 0), geom.V(0, 1.665, 0), 0.1, 0.27, 0.7)
	for _, side := range []float64{-1, 1} {
		arm := bone(chest, geom.V(0.2*side, 1.42, 0), geom.V(0.35*side, 1.42, 0), 0.05, 0.35, 1.4)
		bone(arm, geom.V(0.5*side, 1.42, 0), geom.V(0.65*side, 1.42, 0), 0.04, 0.34, 0)
		thigh := bone(hips, geom.V(0.1*side, 0.86, 0), geom.V(0.1*side, 0.66, 0), 0.075, 0.475, 1.1)
		bone(thigh, geom.V(0.1*side, 0.46, 0), geom.V(0.1*side, 0.255, 0), 0.055, 0.465, 0)
	}
	return bones
}

func TestRagdollsWithoutJointFrictionFallAsleep(t *testing.T) {
	r, random := newRig(t), geom.NewRand(1)
	r.floor()
	var figures [][]physics.Body
	for i := range 100 {
		figures = append(figures, r.ragdoll(geom.V(8*float64(i%10), 1, 8*float64(i/10)), geom.V(random.Range(-2, 2), 0, random.Range(-2, 2))))
	}
	r.run(1800)
	for i, bones := range figures {
		if r.IsAwake(bones[0]) {
			t.Errorf("figure %d is awake", i)
		}
	}
}

func TestAHeapOfBarrelsFallsAsleep(t *testing.T) {
	r, random := newRig(t), geom.NewRand(1)
	r.floor()
	for _, side := range []geom.Vec3{{X: 3.5}, {X: -3.5}, {Z: 3.5}, {Z: -3.5}} {
		r.add(physics.Static, physics.Box(8-2*math.Abs(side.X), 60, 8-2*math.Abs(side.Z)), side)
	}
	for i := range 200 {
		r.dynamic(physics.Cylinder(0.35, 0.9), geom.V(1.35*(float64(i%4)-1.5), 1+1.35*float64(i/16), 1.35*(float64(i/4%4)-1.5)), withRotation(random.Rotation()))
	}
	if r.run(1200); r.Counts().Awake != 0 {
		t.Errorf("%d are awake", r.Counts().Awake)
	}
}

func TestSettlingSparesWhatIsGoingSomewhere(t *testing.T) {
	r := newRig(t)
	r.floor()
	ball := r.dynamic(physics.Sphere(0.5), geom.V(0, 0.5, 0), withVelocity(geom.V(0.08, 0, 0)), withSpin(geom.V(0, 0, -0.16)))
	bob := r.dynamic(physics.Sphere(0.1), geom.V(0, 3, 9), withVelocity(geom.V(0.15, 0, 0)))
	r.join(r.JointAt(physics.BallJoint, 0, bob, geom.V(0, 4, 9), geom.Vec3{}))
	r.run(1200)
	r.near("a slow ball's speed", r.velocity(ball).X, 0.08, 0.002)
	fastest := 0.0
	for range 120 {
		r.run(1)
		fastest = max(fastest, r.velocity(bob).Len())
	}
	r.near("a pendulum's speed", fastest, 0.15, 0.02)
}
