package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

func TestFrictionFollowsCoulomb(t *testing.T) {
	r := newRig(t, sleepless)
	r.floor(withFriction(0.8))
	slab := physics.Box(1, 0.2, 1)
	slider := r.dynamic(slab, geom.V(0, 0.1, 0), withFriction(0.2), withVelocity(geom.V(3, 0, 4)))
	top := r.dynamic(slab, geom.V(-9, 0.1, 0), withFriction(0.2), withSpin(geom.V(0, 5, 0)))
	r.run(120)
	r.nearVec("v² / 2μg", r.at(slider), geom.V(0.6, 0, 0.8).Scale(25/(2*0.4*9.81)).Add(geom.V(0, 0.1, 0)), 0.03)
	r.near("spin against friction", r.spin(top).Len(), 0, 1e-3)

	for _, degrees := range []float64{25, 28} { // tan 26.6° = 0.5
		angle := degrees * geom.Degree
		r := newRig(t, sleepless, func(s *physics.Settings) { s.Gravity = geom.V(math.Sin(angle), -math.Cos(angle), 0).Scale(9.81) })
		r.floor(withFriction(0.5))
		b := r.dynamic(slab, geom.V(0, 0.1, 0), withFriction(0.5))
		r.run(30)
		before, from := r.velocity(b).X, r.at(b).X
		r.run(120)
		want := max(9.81*(math.Sin(angle)-0.5*math.Cos(angle)), 0)
		r.near("acceleration on a slope", (r.velocity(b).X-before)/2, want, 0.005)
		if want == 0 {
			r.near("creep", r.at(b).X-from, 0, 1e-4)
		}
	}
}

func TestASlidingBallRollsAtFiveSeventhsAndResistanceStopsIt(t *testing.T) {
	r := newRig(t)
	r.floor()
	ball := r.dynamic(physics.Sphere(0.5), geom.V(0, 0.5, 0), withVelocity(geom.V(7, 0, 0)))
	resisted := r.dynamic(physics.Sphere(0.5), geom.V(0, 0.5, 5), withVelocity(geom.V(2, 0, 0)), withSpin(geom.V(0, 0, -4)),
		func(c *physics.ColliderDef) { c.Material.RollingResistance = 0.1 })
	r.run(120)
	r.near("rolling speed", r.velocity(ball).X, 5, 0.01)
	r.near("rolling spin", r.spin(ball).Z, -10, 0.02)
	r.near("resisted speed", r.velocity(resisted).X, 2-2*0.1*9.81*5/7, 0.02)
	if r.run(120); r.IsAwake(resisted) {
		t.Error("rolling resistance has not stopped the ball")
	}
}

func TestInnerMeshEdgesCauseNoGhostHits(t *testing.T) {
	ground := flatMesh(60)
	for name, shape := range map[string]physics.Shape{"sphere": physics.Sphere(0.5), "capsule": physics.Capsule(0.5, 2), "box": cube} {
		for _, degrees := range []float64{0, 30, 45} {
			t.Run(fmt.Sprint(name, degrees), func(t *testing.T) {
				r := newRig(t)
				r.add(physics.Static, ground, geom.Vec3{})
				heading := geom.V(math.Cos(degrees*geom.Degree), 0, math.Sin(degrees*geom.Degree))
				b := r.dynamic(shape, geom.V(0, 0.5, 0), withFriction(0), withVelocity(heading.Scale(5)),
					withRotation(geom.AxisAngle(geom.V(1, 0, 0), math.Pi/2))) // on end, a capsule would topple
				for range 240 {
					r.run(1)
					r.near("vertical speed", r.velocity(b).Y, 0, 0.01)
				}
				r.near("drift", r.at(b).Cross(heading).Y, 0, 0.01)
				r.near("speed", r.velocity(b).Len(), 5, 0.025)
			})
		}
	}
	r := newRig(t)
	tilt := geom.AxisAngle(geom.V(0, 0, 1), -20*geom.Degree)
	r.add(physics.Static, ground, geom.Vec3{}, withRotation(tilt))
	ball := r.dynamic(physics.Sphere(0.5), tilt.Rotate(geom.V(-10, 0.5, 0.3)))
	r.run(180)
	r.near("5/7 g sin θ", r.velocity(ball).Len()/3, 2.397, 0.02)
}

func TestALightBoxCarriesAHeavyOne(t *testing.T) {
	r := newRig(t)
	floor := r.floor()
	light := r.dynamic(cube, geom.V(0, 0.5, 0), withMass(1))
	heavy := r.dynamic(cube, geom.V(0, 1.6, 0), withMass(100))
	r.run(300)
	r.nearVec("centre", r.at(heavy), geom.V(0, 1.5, 0), 0.04)
	r.near("speeds", r.velocity(heavy).Len()+r.velocity(light).Len(), 0, 0.01)
	load := 0.0
	for c := range r.Contacts(floor) {
		load += c.Impulse * c.Normal.Y / tickLength
	}
	r.near("load on the floor", load, 991, 19)
}

// peaks returns the heights that a body reaches after each bounce.
func (r *rig) peaks(b physics.Body, ticks int) (heights []float64) {
	for range ticks {
		rising, before := r.velocity(b).Y > 0, r.at(b).Y
		if r.run(1); rising && r.velocity(b).Y <= 0 {
			heights = append(heights, max(before, r.at(b).Y))
		}
	}
	return heights
}

func TestBouncingNeverAddsEnergy(t *testing.T) {
	for _, radius := range []float64{0.05, 0.5, 2} {
		r := newRig(t)
		r.floor()
		heights := r.peaks(r.dynamic(physics.Sphere(radius), geom.V(0, 2+radius, 0), withBounce(1)), 4000)
		if len(heights) < 50 || heights[0]-radius < 1.9 {
			t.Fatalf("peaks of a ball of radius %g are %.3f", radius, heights)
		}
		for _, h := range heights {
			r.near("peak", h-radius, 1.01, 1.01)
		}
		r.near("peak at restitution 0.5", r.peaks(r.dynamic(physics.Sphere(radius), geom.V(9, 2+radius, 0), withBounce(0.5)), 90)[0]-radius, 0.5, 0.03)
	}
	r := newRig(t)
	r.add(physics.Static, physics.Box(0.75, 1, 0.75), geom.V(0, -0.5, 0))
	heights := r.peaks(r.dynamic(cube, geom.V(0, 2.5, 0), withBounce(1)), 800)
	r.near("first peak of a cube", heights[0]-0.5, 1.96, 0.06)
	for _, h := range heights {
		r.near("peak of a cube", h-0.5, 1.01, 1.01)
	}
}

func TestCollisionsKeepMomentum(t *testing.T) {
	for _, e := range []float64{0, 0.5, 1} {
		r := newRig(t, weightless)
		a := r.dynamic(physics.Sphere(0.5), geom.Vec3{}, withMass(1), withBounce(e), withVelocity(geom.V(4, 0, 0)))
		b := r.dynamic(physics.Sphere(0.5), geom.V(3, 0, 0), withMass(3))
		r.run(90)
		r.near("the light ball's speed", r.velocity(a).X, 1-3*e, 0.01)
		r.near("the heavy ball's speed", r.velocity(b).X, 1+e, 0.01)
	}

	r := newRig(t, weightless)
	bodies := []physics.Body{
		r.dynamic(physics.Box(1, 2, 0.5), geom.Vec3{}, withMass(2), withVelocity(geom.V(3, 0.2, 0)), withSpin(geom.V(1, 0, 2))),
		r.dynamic(physics.Capsule(0.4, 2), geom.V(3, 0.7, 0.2), withMass(5)),
	}
	momenta := func() (linear, angular geom.Vec3) {
		for _, b := range bodies {
			p := r.velocity(b).Scale(r.Mass(b).Mass)
			linear, angular = linear.Add(p), angular.Add(r.at(b).Cross(p)).Add(r.angularMomentum(b))
		}
		return linear, angular
	}
	linear, angular := momenta()
	r.run(120)
	linearAfter, angularAfter := momenta()
	r.nearVec("momentum", linearAfter, linear, 1e-4)
	r.nearVec("angular momentum", angularAfter, angular, 0.05*angular.Len())
	if r.velocity(bodies[1]).Len() < 0.1 {
		t.Error("the bodies missed each other")
	}
}

func TestAnImpactPassesAlongARowOfBalls(t *testing.T) {
	r := newRig(t, weightless)
	balls := []physics.Body{r.dynamic(physics.Sphere(0.5), geom.V(-2, 0, 0), withBounce(1), withVelocity(geom.V(3, 0, 0)))}
	for i := range 4 {
		balls = append(balls, r.dynamic(physics.Sphere(0.5), geom.V(float64(i), 0, 0), withBounce(1)))
	}
	r.run(60)
	for i, b := range balls {
		r.near(fmt.Sprint("speed of ball ", i), r.velocity(b).X, float64(i/4*3), 0.01)
	}
}

func TestFastBodiesDoNotTunnel(t *testing.T) {
	small := physics.Box(0.1, 0.1, 0.1)
	pair := mustShape(physics.Compound(
		physics.Child{Shape: small, Position: geom.V(0.05, 0, 0)}, physics.Child{Shape: small, Position: geom.V(-0.05, 0.05, 0)}))
	walls := map[string]physics.Shape{"slab": physics.Box(4000, 0.02, 4000), "mesh": mustShape(flatMesh(40).Scaled(geom.V(100, 1, 100)))}
	random := geom.NewRand(26)
	for wallName, wall := range walls {
		for name, shape := range map[string]physics.Shape{"sphere": physics.Sphere(0.05), "box": small, "compound": pair} {
			for _, speed := range []float64{10, 100, 500} {
				r := newRig(t, weightless)
				r.add(physics.Static, wall, geom.Vec3{}, func(c *physics.ColliderDef) { c.Layer = 2 })
				var shots []physics.Body
				for range 100 {
					start := geom.V(random.Range(-1, 1), 0.3+random.Range(0, 2*speed*tickLength), random.Range(-1, 1))
					shots = append(shots, r.dynamic(shape, start, withRotation(random.Rotation()), withVelocity(geom.V(0, -speed, 0)),
						func(c *physics.ColliderDef) { c.Mask = 2 }))
				}
				r.run(30)
				for _, b := range shots {
					if r.at(b).Y < 0 {
						t.Errorf("a %s at %g m/s passed through the %s", name, speed, wallName)
					}
				}
			}
		}
	}
}

func TestBulletsHitMovingBodies(t *testing.T) {
	r := newRig(t, weightless)
	plate := r.dynamic(physics.Box(0.05, 2, 2), geom.V(7.7, 0, 0), withMass(9))
	bullet := r.dynamic(physics.Sphere(0.02), geom.Vec3{}, withMass(1), withVelocity(geom.V(300, 0, 0)), func(b *physics.BodyDef) { b.Bullet = true })
	r.run(20)
	r.near("the plate's speed", r.velocity(plate).X, 30, 0.5)
	if r.at(bullet).X > r.at(plate).X {
		t.Error("the bullet passed through")
	}
}

func TestNearMissesAreMisses(t *testing.T) {
	for _, speed := range []float64{5, 50} {
		for offset := range 100 {
			r := newRig(t, weightless)
			r.add(physics.Static, cube, geom.Vec3{}, withRotation(geom.AxisAngle(geom.V(0, 0, 1), math.Pi/4)))
			velocity := geom.V(speed, 0, 0)
			start := geom.V(-1-speed*tickLength*float64(offset)/100, math.Sqrt2/2+0.025+0.0125, 0)
			ball := r.dynamic(physics.Sphere(0.0125), start, withVelocity(velocity), reporting)
			r.run(30)
			if r.velocity(ball) != velocity || len(r.events) > 0 || math.Abs(r.at(ball).X-start.X-speed/2) > 1e-4 {
				t.Fatalf("at %g m/s the ball ends at %v going %v, with events %v", speed, r.at(ball), r.velocity(ball), r.events)
			}
		}
	}
}

func TestABodyMayTouchMoreBodiesThanThereAreColours(t *testing.T) {
	r := newRig(t)
	r.floor()
	tray := r.dynamic(physics.Box(14, 0.5, 14), geom.V(0, 0.25, 0))
	var boxes []physics.Body
	for i := range 100 {
		boxes = append(boxes, r.dynamic(cube, geom.V(float64(i/10)*1.2-5.4, 1.1, float64(i%10)*1.2-5.4)))
	}
	r.run(180)
	for _, b := range boxes {
		r.near("height on the tray", r.at(b).Y, 1, 0.01)
	}
	if r.IsAwake(tray) {
		t.Error("the tray has not settled")
	}
}

func TestLayersChooseWhatTouches(t *testing.T) {
	r := newRig(t)
	r.floor(func(c *physics.ColliderDef) { c.Layer, c.Mask = 0b01, 0b110 })
	for i, test := range []struct {
		layer, mask uint32
		lands       bool
	}{{0b10, 0b01, true}, {0b01, 0b11, false}, {0b100, 0b10, false}, {0b10, 0, false}} {
		b := r.dynamic(cube, geom.V(float64(3*i), 0.6, 0), func(c *physics.ColliderDef) { c.Layer, c.Mask = test.layer, test.mask })
		if r.run(60); r.at(b).Y > 0 != test.lands {
			t.Errorf("%+v ends at %v", test, r.at(b))
		}
	}
}

func TestTrianglesHaveTheirOwnMaterials(t *testing.T) {
	r := newRig(t)
	r.add(physics.Static, mustShape(physics.Mesh(physics.MeshDef{
		Vertices:  []geom.Vec3{{X: -50, Z: -50}, {X: -50, Z: 50}, {X: 50, Z: -50}, {X: 50, Z: 50}},
		Triangles: [][3]uint32{{0, 1, 2}, {1, 3, 2}},
		Materials: []physics.Material{{Friction: 0}, {Friction: 1}}, TriangleMaterials: []uint8{0, 1},
	})), geom.Vec3{})
	onIce := r.dynamic(cube, geom.V(-20, 0.5, -20), withVelocity(geom.V(2, 0, 0)))
	onRubber := r.dynamic(cube, geom.V(20, 0.5, 20), withVelocity(geom.V(2, 0, 0)))
	r.run(60)
	r.near("speed on ice", r.velocity(onIce).X, 2, 1e-3)
	r.near("speed on rubber", r.velocity(onRubber).X, 0, 1e-3)
}

func TestBodiesMadeInOnePlaceSeparateGently(t *testing.T) {
	r := newRig(t, weightless)
	random := geom.NewRand(3)
	var balls []physics.Body
	for range 150 { // each starts by touching all the others
		balls = append(balls, r.dynamic(physics.Sphere(0.5), random.Direction().Scale(random.Range(0, 0.2))))
	}
	r.run(120)
	var momentum geom.Vec3
	for i, a := range balls {
		momentum = momentum.Add(r.velocity(a))
		r.near("speed", r.velocity(a).Len(), 0, 25)
		for _, b := range balls[:i] {
			if r.at(a).Dist(r.at(b)) < 0.95 {
				t.Fatalf("two balls are still %.2f m apart", r.at(a).Dist(r.at(b)))
			}
		}
	}
	r.nearVec("the sum of the velocities", momentum, geom.Vec3{}, 0.01)
}
