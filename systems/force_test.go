package systems_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems"
)

func newWeightlessLab(t *testing.T) *lab {
	l := newLab(t)
	ecs.Resource[systems.PhysicsSettings](l.World).Gravity = geom.Vec3{}
	return l
}

func TestForcesLastOneTickAndImpulsesActAtOnce(t *testing.T) {
	l := newWeightlessLab(t)
	var e ecs.Entity
	l.once(func() {
		e = l.Spawn(systems.At(0, 0, 0), systems.Dynamic(), ecs.Child{systems.At(0, 0, 0), systems.Box(1, 1, 1)})
		systems.ApplyImpulse(l.World, e, geom.V(2000, 0, 0))
		l.expect("speed straight after an impulse", l.velocity(e).X, 2, 1e-6)
		systems.ApplyForce(l.World, l.Children(e)[0], geom.V(0, 60000, 0))
		systems.ApplyTorque(l.World, e, geom.V(0, 0, 10000))
	})
	l.run(10)
	l.expect("velocity's error", l.velocity(e).Dist(geom.V(2, 1, 0)), 0, 1e-5)
	l.expect("spin", ecs.Get[systems.Body](l.World, e).AngularVelocity.Z, 1, 1e-4)
}

func TestAFieldAcceleratesWhatIsInsideIt(t *testing.T) {
	l := newWeightlessLab(t)
	l.Spawn(systems.At(0, 0, 0), systems.ForceField{Radius: 10, Push: geom.V(0, 12, 0), Pull: 24, Swirl: 36, Fade: true})
	inside, outside := l.crate(5, 0, 0), l.crate(10.2, 0, 0)
	l.run(1)
	l.expect("velocity's error", l.velocity(inside).Dist(geom.V(-0.2, 0.1, -0.3)), 0, 1e-6)
	l.expect("speed outside", l.velocity(outside).Len(), 0, 0)
}

func TestDragGivesATerminalVelocity(t *testing.T) {
	l := newLab(t)
	e := l.Spawn(systems.At(0, 0, 0), systems.Sphere(1), systems.Body{Mass: 80}, systems.Drag{Coefficient: 2, Wind: geom.V(3, 0, 0)})
	feather := l.Spawn(systems.At(9, 0, 0), systems.Sphere(1), systems.Body{Mass: 1e-3}, systems.Drag{Coefficient: 1e6})
	l.run(1200)
	l.expect("velocity's error", l.velocity(e).Dist(geom.V(3, -math.Sqrt(80*9.81/2), 0)), 0, 0.01)
	l.expect("a feather's speed", l.velocity(feather).Len(), 0, 0.2)
}

func TestASpringSwingsAtItsNaturalPeriod(t *testing.T) {
	l := newWeightlessLab(t)
	e := l.Spawn(systems.At(0, 0, 0), systems.Sphere(0.1), systems.Body{Mass: 1, Velocity: geom.V(1, 0, 0)})
	l.Spawn(systems.Spring(0, e, geom.V(-5, 0, 0), geom.Vec3{}, math.Pi*math.Pi, 0))
	l.run(30)
	l.expect("amplitude", l.position(e).X, 1/math.Pi, 0.01)
	l.run(30)
	l.expect("position after half a period", l.position(e).X, 0, 0.01)
}

func TestBodiesFloatByWhatTheyDisplace(t *testing.T) {
	l := newLab(t)
	l.Spawn(systems.At(0, -5, 0), systems.Water(100, 10, 100))
	float := func(x float64, c systems.Collider, density float64) ecs.Entity {
		c.Density = density
		return l.Spawn(systems.At(x, 1, 0).Rotated(geom.V(0, 0, 1), 0.3), c, systems.Dynamic())
	}
	raft, ball := float(0, systems.Box(3, 1, 3), 250), float(5, systems.Sphere(1), 156.25)
	buoy, stone := float(10, systems.Cylinder(1, 0.5), 500), float(15, systems.Capsule(0.3, 1), 2000)
	l.run(1200)
	l.expect("raft's height", l.position(raft).Y, 0.25, 0.005)
	l.expect("raft's uprightness", ecs.Get[systems.Transform](l.World, raft).Up().Y, 1, 1e-4)
	l.expect("ball's height", l.position(ball).Y, 0.5, 0.005) // A cap of half the radius is 5/32 of a ball.
	l.expect("buoy's height", l.position(buoy).Y, 0, 0.005)
	if l.position(stone).Y > -10 {
		t.Error("the stone floats")
	}
}

func TestAnExplosionThrowsNearAndLightBodiesHardest(t *testing.T) {
	l := newWeightlessLab(t)
	near, far, beyond := l.crate(1.5, 0, 0), l.crate(0, 5.5, 0), l.crate(0, 0, 11)
	heavy := l.Spawn(systems.At(-1.5, 0, 0), systems.Box(1, 1, 1), systems.Body{Mass: 2000})
	l.once(func() { systems.Explode(l.World, geom.Vec3{}, 10, 10000) })
	l.expect("near speed", l.velocity(near).X, 12.09*0.9, 0.02)
	l.expect("far speed", l.velocity(far).Y, 12.09*0.5, 0.02)
	l.expect("heavy speed", l.velocity(heavy).X, -12.09*0.45, 0.02)
	l.expect("speed out of reach", l.velocity(beyond).Len(), 0, 0)
}

func TestLightAndThinBodiesSettleAtTheirWaterline(t *testing.T) {
	for _, rate := range []int{20, 30, 60} {
		l := newLab(t)
		l.SetTickRate(rate)
		l.Spawn(systems.At(0, -5, 0), systems.Water(200, 10, 200))
		cases := []struct {
			name         string
			collider     systems.Collider
			mass, height float64
			entity       ecs.Entity
		}{
			// A cap of depth d holds π·d²·(r − d/3).
			{name: "beach ball", collider: systems.Sphere(0.25), mass: 1000 * math.Pi * 0.014 * 0.014 * (0.25 - 0.014/3), height: 0.25 - 0.014},
			{name: "football", collider: systems.Sphere(0.11), mass: 1000 * math.Pi * 0.04 * 0.04 * (0.11 - 0.04/3), height: 0.11 - 0.04},
			{name: "foam board", collider: systems.Box(2, 0.1, 1), mass: 6, height: 0.05 - 0.003},
			{name: "plank", collider: systems.Box(2, 0.03, 0.3), mass: 9, height: 0},
			{name: "loaded board", collider: systems.Box(2, 0.1, 2), mass: 12, height: 0.05 - (12+100)/4000.0},
		}
		for i := range cases {
			c := &cases[i]
			c.entity = l.Spawn(systems.At(float64(20*i-40), 0.5, 0).Rotated(geom.V(1, 0, 1).Normalize(), 0.2), c.collider, systems.Body{Mass: c.mass})
		}
		l.run(5 * rate)
		l.Spawn(systems.AtPoint(l.position(cases[4].entity).Add(geom.V(0, 0.15, 0))), systems.Box(1, 0.2, 1), systems.Body{Mass: 100})
		l.run(10 * rate)
		for range rate {
			l.run(1)
			for _, c := range cases {
				l.expect(fmt.Sprint(c.name, "'s height at ", rate, " Hz"), l.position(c.entity).Y, c.height, 0.001)
			}
			if t.Failed() {
				return
			}
		}
	}
}
