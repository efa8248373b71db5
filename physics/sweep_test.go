package physics_test

import (
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

func TestTumblingThinBodiesNeitherFreezeInAHeightFieldNorPassIt(t *testing.T) {
	field := mustShape(physics.HeightField(physics.HeightFieldDef{Heights: make([]float64, 201*201), Columns: 201, CellX: 2, CellZ: 2}))
	bar := physics.Box(1.5, 0.1, 0.1)
	hammer := mustShape(physics.Compound(physics.Child{Shape: bar}, physics.Child{Shape: physics.Box(0.1, 0.1, 0.3), Position: geom.V(0.7, 0, 0)}))
	for _, shape := range []physics.Shape{physics.Capsule(0.05, 1), bar, hammer} {
		const rate = 20
		r, random := newRig(t), geom.NewRand(3)
		direction := func() geom.Vec3 {
			return geom.V(random.Range(-1, 1), random.Range(-1, 1), random.Range(-1, 1)).Normalize()
		}
		r.add(physics.Static, field, geom.Vec3{})
		var bodies [400]physics.Body
		for i := range bodies {
			bodies[i] = r.dynamic(shape, geom.V(float64(i%20*4-40), 3, float64(i/20*4-40)), withRotation(geom.AxisAngle(direction(), random.Range(0, 3))),
				withVelocity(geom.V(0, random.Range(-50, -5), 0)), withSpin(direction().Scale(10)),
				func(c *physics.ColliderDef) { c.Layer, c.Mask = 2, 1 })
		}
		var frozen, buried [len(bodies)]int
		var last [len(bodies)]geom.Pose
		for range 3 * rate {
			r.Step(1.0 / rate)
			for i, b := range bodies {
				pose := r.Pose(b)
				if buried[i]++; pose.Position.Y > 0.025 || pose.Position.Y < 0 { // Lying flat, each is 0.05 high.
					buried[i] = 0
				}
				if buried[i] > rate/2 {
					t.Fatalf("%v %d has been half buried for half a second", shape.Kind(), i)
				}
				if frozen[i]++; r.velocity(b).Len() < 1 || pose.Position.Dist(last[i].Position)+pose.Apply(geom.V(1, 1, 1)).Dist(last[i].Apply(geom.V(1, 1, 1))) > 0.005 {
					frozen[i] = 0
				}
				if last[i] = pose; frozen[i] > 3 || pose.Position.Y < -0.75 { // None reaches farther than that from its origin.
					t.Fatalf("%v %d is at a height of %g, and has not moved for %d ticks", shape.Kind(), i, pose.Position.Y, frozen[i])
				}
			}
		}
	}
}
