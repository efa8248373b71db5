package physics_test

import (
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

func TestDynamicBodiesDoNotKnockACharacterBack(t *testing.T) {
	for _, c := range []struct {
		shape          physics.Shape
		from, velocity geom.Vec3
	}{
		{physics.Box(2, 1, 2), geom.V(0, 4, 0), geom.Vec3{}},
		{physics.Box(2, 1, 2), geom.V(0, 12, 0), geom.Vec3{}},
		{physics.Box(0.5, 0.5, 0.5), geom.V(0, 7, 0), geom.Vec3{}},
		{physics.Sphere(0.11), geom.V(-2, 1, 0), geom.V(15, 0, 0)},
	} {
		y := newYard(t, 60, true)
		y.standAt(geom.V(0.2, 0, 0.1))
		y.ok(y.SetVelocity(y.put(physics.Dynamic, c.shape, geom.PoseAt(c.from)), c.velocity, geom.Vec3{}))
		y.walk(3, physics.CharacterInput{}, y.grounded, func() { y.expect("displacement", y.hero.Position.Dist(geom.V(0.2, 0, 0.1)), 0, 0.001) })
	}
}

func (y *yard) crushed(want bool) {
	y.t.Helper()
	if y.hero.Crushed != want {
		y.t.Fatalf("at %v Crushed is %v", y.hero.Position, y.hero.Crushed)
	}
}

func TestACrushedCharacterStaysPut(t *testing.T) {
	for _, c := range []struct {
		name                       string
		wall, press, size, closing geom.Vec3 // The press closes in for 2 s.
		rest                       geom.Vec3
	}{
		{"under a press", geom.V(50, 0, 0), geom.V(0, 2.15, 0), geom.V(4, 0.3, 4), geom.V(0, -0.9, 0), geom.Vec3{}},
		{"on a lift", geom.V(0, 5, 0), geom.V(0, -0.1, 0), geom.V(3, 0.2, 3), geom.V(0, 1.4, 0), geom.V(0, 3-1.8, 0)},
		{"before a piston", geom.V(3, 2, 0), geom.V(-2, 1.5, 0), geom.V(2, 3, 6), geom.V(0.95, 0, 0), geom.V(1-0.3, 0, 0)},
	} {
		t.Run(c.name, func(t *testing.T) {
			y := newYard(t, 60, true)
			y.block(c.wall, geom.V(4, 4, 4))
			press := y.put(physics.Kinematic, physics.Box(c.size.X, c.size.Y, c.size.Z), geom.PoseAt(c.press))
			y.standAt(geom.Vec3{})
			y.ok(y.SetVelocity(press, c.closing, geom.Vec3{}))
			y.walk(2, physics.CharacterInput{})
			y.crushed(true)
			y.expect("distance from where it was caught", y.hero.Position.Dist(c.rest), 0, 0.02)
			y.ok(y.SetVelocity(press, c.closing.Neg(), geom.Vec3{}))
			y.walk(2, physics.CharacterInput{})
			y.crushed(false)
			y.expect("distance from the floor below", y.hero.Position.Dist(geom.V(c.rest.X, 0, 0)), 0, 0.02)
		})
	}
}

func TestACrushedCharacterWalksOutAndACrowdDoesNotCrush(t *testing.T) {
	y := newYard(t, 60, true)
	y.standAt(geom.Vec3{})
	y.block(geom.V(0, 2, 0), geom.V(2, 1, 2))
	y.walk(0.1, physics.CharacterInput{})
	y.crushed(true)
	y.walk(1, heading(2, 0))
	y.crushed(false)
	y.expect("distance", y.hero.Position.X, 2, 0.15)

	y = newYard(t, 60, true)
	y.standAt(geom.Vec3{})
	for _, x := range []float64{-0.4, 0.4} {
		y.ok(y.AddCharacterBody(&physics.Character{Position: geom.V(x, 0, 0)}, &y.def, 7))
	}
	y.walk(0.1, physics.CharacterInput{}, func() { y.crushed(false) })
	if allocs := testing.AllocsPerRun(20, func() { _ = y.MoveCharacter(&y.hero, &y.def, physics.CharacterInput{}, y.dt) }); allocs != 0 {
		t.Errorf("being hemmed in allocates %v times", allocs)
	}
}

func TestACharacterStepsOutOfWhatItIsPutIn(t *testing.T) {
	y := newYard(t, 60, true)
	y.ok(y.AddCharacterBody(new(physics.Character), &y.def, 7))
	y.standAt(geom.Vec3{})
	y.expect("distance from another character", y.hero.Position.Len(), 0.3+0.275, 0.001)

	pillar := physics.Box(1, 8, 1)
	for _, shape := range []physics.Shape{pillar, physics.Cylinder(0.5, 8), mustShape(physics.Compound(physics.Child{Shape: pillar}, physics.Child{Shape: pillar, Position: geom.V(9, 0, 0)}))} {
		y = newYard(t, 60, true)
		y.put(physics.Static, shape, geom.PoseAt(geom.Vec3{}))
		y.standAt(geom.Vec3{})
		y.expect("distance from a "+shape.Kind().String(), y.hero.Position.Len(), 0.3+0.5, 0.001)
	}
}
