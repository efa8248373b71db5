package physics_test

import (
	"math"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

func flatField(side int, height func() float64) physics.Shape {
	def := physics.HeightFieldDef{Heights: make([]float64, side*side), Columns: side, CellX: 0.7, CellZ: 0.7}
	for i := range def.Heights {
		def.Heights[i] = height()
	}
	return mustShape(physics.HeightField(def))
}

func TestACylinderRollsStraightAndSmoothlyAtTwoThirdsOfTheSlope(t *testing.T) {
	slope := geom.AxisAngle(geom.V(0, 0, 1), 10*geom.Degree)
	for _, ground := range []physics.Shape{physics.Box(60, 0.001, 60), flatField(60, func() float64 { return 0.0005 })} {
		y := newYard(t, 60, false)
		y.put(physics.Static, ground, geom.Pose{Rotation: slope})
		at := geom.Pose{Position: slope.Rotate(geom.V(0, 0.4005, 0.1)), Rotation: geom.AxisAngle(geom.V(1, 0, 0), math.Pi/2)}
		barrel := y.put(physics.Dynamic, physics.Cylinder(0.4, 1), at)
		for range 240 {
			y.Step(y.dt)
			y.expect("height over the slope", slope.Unrotate(y.Pose(barrel).Position).Y, 0.4, 0.003)
		}
		velocity, _ := y.Velocity(barrel)
		y.expect("acceleration", velocity.Len()/4, 9.81*geom.Sin(10*geom.Degree)*2/3, 0.02)
		y.expect("sideways drift", y.Pose(barrel).Position.Z, 0.1, 0.01)
	}
}

func TestAStackOfCylindersStandsAndSleeps(t *testing.T) {
	y := newYard(t, 60, true)
	var top physics.Body
	for i := range 6 {
		top = y.put(physics.Dynamic, physics.Cylinder(0.5, 0.5), geom.Pose{Position: geom.V(0.03*float64(i%2), 0.26+0.51*float64(i), 0), Rotation: geom.Euler(float64(i), 0, 0)})
	}
	for range 300 {
		y.Step(y.dt)
	}
	y.expect("error in the top's position", y.Pose(top).Position.Dist(geom.V(0.03, 2.75, 0)), 0, 0.02)
	y.expect("bodies awake", float64(y.Counts().Awake), 0, 0)
}

func TestEverySolidComesToRestOnRoughGroundWithoutSinking(t *testing.T) {
	y, r := newYard(t, 60, false), geom.NewRand(1)
	ground := y.put(physics.Static, flatField(80, func() float64 { return r.Range(-0.15, 0.15) }), geom.PoseAt(geom.Vec3{}))
	var solids []physics.Shape
	for _, s := range everyKindOfShape() {
		if s.Volume() > 0 {
			solids = append(solids, mustShape(s.Scaled(geom.V(0.5, 0.5, 0.5))))
		}
	}
	for i := range 150 {
		at := geom.Pose{Position: geom.V(float64(i%5)*2.2, 1.5+float64(i/25)*2, float64(i/5%5)*2.2), Rotation: r.Rotation()}
		y.put(physics.Dynamic, solids[i%len(solids)], at, func(d *physics.ColliderDef) { d.Material.RollingResistance = 0.05 })
	}
	for range 1500 {
		y.Step(y.dt)
	}
	y.expect("bodies awake", float64(y.Counts().Awake), 0, 0)
	for b := range y.Bodies() {
		for c := range y.Colliders(b) {
			if b != ground {
				shape, at := y.ColliderDef(c).Shape, y.Pose(b)
				_, supported := y.ClosestToShape(shape, at, 0.015, physics.Filter{SkipBody: b})
				hit, _ := y.ClosestToShape(shape, at, 10, physics.Filter{SkipDynamic: true})
				if !supported || hit.Distance < -0.015 || at.Position.Y < -0.6 {
					t.Errorf("a %v at %v is %g m over the ground, supported: %v", shape.Kind(), at.Position, hit.Distance, supported)
				}
			}
		}
	}
}
