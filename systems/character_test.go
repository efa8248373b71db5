package systems_test

import (
	"testing"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
)

func TestACharacterIgnoresItsDescendantsColliders(t *testing.T) {
	floating := systems.Dynamic()
	floating.GravityScale = 0
	for name, child := range map[string]ecs.Child{
		"hit box":    {systems.At(0, 1.6, 0.1), systems.Sphere(0.2)},
		"grandchild": {systems.At(0, 1, 0), ecs.Child{systems.At(0.2, 0, 0), systems.Sphere(0.2)}},
		"kinematic":  {systems.At(0.4, 1, 0), systems.Box(0.5, 0.5, 0.5), systems.Kinematic()},
		"dynamic":    {systems.At(0.4, 1, 0), systems.Box(0.5, 0.5, 0.5), floating},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t)
			l.floor()
			hero := l.Spawn(systems.At(0, 0, 0), systems.Walker(), child)
			l.run(120)
			l.expect("drift", l.position(hero).Len(), 0, 0.001)
			ecs.Mut[systems.Character](l.World, hero).Input.Move = geom.V(3, 0, 0)
			l.run(60)
			l.expect("error after walking 3 m", l.position(hero).Dist(geom.V(3, 0, 0)), 0, 0.001)
			ecs.NewQuery1(ecs.Read[systems.Body]()).Each(l.World, func(_ ecs.Entity, b *systems.Body) {
				if b.Type == systems.DynamicBody {
					l.expect("the child's speed", b.Velocity.Len(), 0, 0)
				}
			})
		})
	}
}

func TestAHitBoxIsIgnoredOnceItsParentIsACharacterAndOnlyByIt(t *testing.T) {
	l := newLab(t)
	l.floor()
	hero := l.Spawn(systems.At(0, 0, 0))
	head := l.Spawn(systems.At(0, 1.6, 0.2), systems.Sphere(0.2), ecs.ChildOf(hero))
	l.run(5)
	l.once(func() { ecs.Set(l.World, hero, systems.Walker()) })
	l.run(60)
	l.expect("drift", l.position(hero).Len(), 0, 0.001)

	shot := geom.Ray{Origin: geom.V(0, 1.6, 5), Direction: geom.V(0, 0, -1)}
	if hit, _ := systems.RayCast(l.World, shot, 10, systems.Filter{}); hit.Entity != head {
		t.Errorf("a shot hit %v, want the head", hit.Entity)
	}
	if hit, ok := systems.RayCast(l.World, shot, 10, systems.Filter{Skip: hero}); ok {
		t.Errorf("the character's own shot hit %v", hit.Entity)
	}
}

func TestASensorOnACharacterReportsOnlyOthers(t *testing.T) {
	l, walker := newLab(t), systems.Walker()
	l.floor()
	walker.Input.Move = geom.V(3, 0, 0)
	l.Spawn(systems.At(0, 0, 0), walker,
		ecs.Child{systems.At(0, 1, 0), systems.Sphere(0.8).AsSensor()},
		ecs.Child{systems.At(0, 1, -0.4), systems.Sphere(0.1), systems.Kinematic()})
	coin := l.Spawn(systems.At(3, 1, 0.7), systems.Sphere(0.2), systems.Kinematic())
	l.run(120)
	if len(l.events) != 2 || l.events[0].Kind != physics.SensorEnter || l.events[0].B.Entity != coin || l.events[1].B.Entity != coin {
		t.Errorf("the events are %+v, want the coin's entry and exit", l.events)
	}
}

// The wheels reach 0.05 + 0.3 + 0.35 m down, and the springs sag by g / (2π × 1.5)² = 0.11 m.
func TestAVehicleStandsOnTheGroundWhateverItsChildren(t *testing.T) {
	pickUp := systems.Sphere(1).AsSensor()
	pickUp.Mask = 2
	for name, child := range map[string]ecs.Child{
		"part of the body": {systems.At(0.85, -0.4, 1.35), systems.Sphere(0.05)},
		"kinematic":        {systems.At(0.85, -0.35, 1.35), systems.Sphere(0.1), systems.Kinematic()},
		"choosy sensor":    {systems.At(0, 0, 0), pickUp},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t)
			l.floor()
			car := l.Spawn(systems.At(0, 0.7, 0), systems.Box(1.8, 0.6, 4), systems.Body{Mass: 1200}, systems.Car(), child)
			l.run(180)
			l.expect("distance from its place", l.position(car).Dist(geom.V(0, 0.59, 0)), 0, 0.005)
		})
	}
}
