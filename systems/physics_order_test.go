package systems_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems"
)

var everyTransform = ecs.NewQuery1(ecs.Write[systems.Transform]())

// Each game is played twice, once with every Transform stamped on every tick, as a restore may leave them.
func TestWriteStampsChangeNoResult(t *testing.T) {
	games := map[string]func(l *lab) (edit func()){
		"two bodies get new hulls, and one has an older child": func(l *lab) func() {
			child := l.Spawn(systems.At(0, 2, 0), systems.Sphere(0.2))
			first := l.Spawn(systems.At(0, 0, 0), systems.Box(1, 1, 1), systems.Kinematic())
			second := l.Spawn(systems.At(9, 0, 0), systems.Box(1, 1, 1), systems.Kinematic())
			ecs.Set(l.World, child, ecs.ChildOf(second))
			return func() {
				ecs.Set(l.World, first, systems.Cylinder(0.3, 1))
				ecs.Set(l.World, second, systems.Cylinder(0.6, 1))
			}
		},
		"a body that was refused is mended": func(l *lab) func() {
			body := l.Spawn(systems.At(0, 0, 0), systems.Body{Mass: -1})
			l.Spawn(systems.At(0, 1, 0), systems.Sphere(0.2), ecs.ChildOf(body))
			l.run(1)
			ecs.Mut[systems.Body](l.World, body).Mass = -2
			return func() { ecs.Mut[systems.Body](l.World, body).Mass = 1 }
		},
		"a falling body's parent goes too far to place it under": func(l *lab) func() {
			parent := l.Spawn(systems.At(1e12, 0, 0))
			child := l.Spawn(systems.At(0, 9, 0), systems.Sphere(0.2), systems.Dynamic())
			l.run(1)
			return func() { systems.Attach(l.World, child, parent) }
		},
		"a body gains a Balance with a mass that is refused": func(l *lab) func() {
			body := l.Spawn(systems.At(0, 9, 0), systems.Sphere(0.2), systems.Dynamic())
			return func() {
				ecs.Set(l.World, body, systems.Balance{CenterOfMass: geom.V(0.1, 0, 0)})
				ecs.Mut[systems.Body](l.World, body).Mass = math.NaN()
			}
		},
		"a parent loses a Character and gains another": func(l *lab) func() {
			parent := l.Spawn(systems.Walker())
			l.Spawn(systems.At(0, 1, 0), systems.Sphere(0.2), ecs.ChildOf(parent))
			l.run(2)
			ecs.Remove[systems.Character](l.World, parent)
			return func() { ecs.Set(l.World, parent, systems.Walker()) }
		},
		"a character is given a Body too": func(l *lab) func() {
			walker := l.Spawn(systems.At(0, 9, 0).Rotated(geom.V(0, 1, 0), 1), systems.Walker())
			return func() { ecs.Set(l.World, walker, systems.Body{Type: systems.StaticBody}) }
		},
		"a parent loses its only component": func(l *lab) func() {
			parent := l.Spawn(systems.At(5, 0, 0))
			l.Spawn(systems.At(0, 1, 0), systems.Sphere(0.2), ecs.ChildOf(parent))
			return func() { ecs.Remove[systems.Transform](l.World, parent) }
		},
		"a parent moves, its child is pushed, and it moves back": func(l *lab) func() {
			parent := l.Spawn(systems.At(0, 0, 0))
			child := l.Spawn(systems.At(0, 1, 0), systems.Sphere(0.2), systems.Body{Type: systems.StaticBody}, ecs.ChildOf(parent))
			l.run(1)
			ecs.Set(l.World, parent, systems.At(5, 0, 0))
			return func() {
				ecs.Set(l.World, parent, systems.At(7, 0, 0))
				systems.ApplyForce(l.World, child, geom.V(1, 0, 0))
				ecs.Set(l.World, parent, systems.At(5, 0, 0))
			}
		},
	}
	for name, build := range games {
		t.Run(name, func(t *testing.T) {
			play := func(stamp func(l *lab)) uint64 {
				l := newLab(t)
				edit := build(l)
				l.run(3)
				l.once(func() {
					edit()
					stamp(l)
				})
				for range 3 {
					l.once(func() { stamp(l) })
				}
				return l.Hash()
			}
			if play(func(*lab) {}) != play(func(l *lab) { everyTransform.Each(l.World, func(ecs.Entity, *systems.Transform) {}) }) {
				t.Error("the hashes differ")
			}
		})
	}
}

func TestANaNStaysInTheEntityThatHasIt(t *testing.T) {
	parents := map[string][]any{"bare": {}, "solid": {systems.Box(1, 1, 1)}, "body": {systems.Box(1, 1, 1), systems.Dynamic()}}
	faults := map[string]func(*systems.Transform){
		"NaN position":      func(t *systems.Transform) { t.Position.Z = math.NaN() },
		"infinite position": func(t *systems.Transform) { t.Position.X = math.Inf(-1) },
		"huge position":     func(t *systems.Transform) { t.Position.X = 1e300 },
		"NaN rotation":      func(t *systems.Transform) { t.Rotation.W = math.NaN() },
		"NaN scale":         func(t *systems.Transform) { t.Scale.Y = math.NaN() },
	}
	for kind, components := range parents {
		for fault, spoil := range faults {
			t.Run(kind+", "+fault, func(t *testing.T) {
				l := newLab(t)
				systems.DefinePrefab(l.World, "spark")
				// The children are older, so their slots come first.
				children := []ecs.Entity{
					l.Spawn(systems.At(3, 0, 0), systems.Box(1, 1, 1)), l.crate(6, 0, 0), l.Spawn(systems.At(9, 0, 0), systems.Walker()),
					l.Spawn(systems.At(12, 0, 0), systems.Box(1, 1, 1), systems.Kinematic()),
					l.Spawn(systems.At(6, 0, 0), systems.ForceField{Radius: 9, Pull: 1, Swirl: 1}, systems.Water(9, 9, 9)),
					l.Spawn(systems.At(0, 0, 0), systems.Spawner{Prefab: "spark", Rate: 60}),
				}
				late, parent := l.Spawn(systems.At(1, 2, 3)), l.Spawn(systems.At(0, 0, 0), components)
				for _, child := range children {
					systems.Attach(l.World, child, parent)
				}
				l.Spawn(systems.Rope(children[1], l.crate(6, 3, 0), geom.V(6, 0, 0), geom.V(6, 3, 0), 4))
				l.run(3)
				l.once(func() {
					spoil(ecs.Mut[systems.Transform](l.World, parent))
					if fault != "huge position" {
						systems.Attach(l.World, late, parent)
						systems.Detach(l.World, late)
					}
					systems.ApplyImpulse(l.World, children[1], geom.V(1, 0, 0))
				})
				l.run(5)
				everyTransform.Each(l.World, func(e ecs.Entity, at *systems.Transform) {
					near := at.Position.Len() < 100 || !ecs.Has[ecs.Parent](l.World, e)
					if e != parent && (!near || !at.Position.IsFinite() || !at.Rotation.IsFinite() || !at.Scale.IsFinite()) {
						t.Errorf("%v has %+v", e, *at)
					}
				})
				if len(l.warnings) == 0 {
					t.Error("there was no warning")
				}
			})
		}
	}
}

// The root moves on each tick. Ten times the depth should cost about ten times as much.
func BenchmarkDeepHierarchy(b *testing.B) {
	links := []struct {
		name       string
		components []any
	}{{"colliders", nil}, {"bodies", []any{systems.Kinematic()}}}
	for _, link := range links {
		for _, depth := range []int{150, 1500} {
			b.Run(fmt.Sprint(link.name, "/", depth), func(b *testing.B) {
				l := newLab(nil)
				root := l.Spawn(systems.At(0, 0, 0))
				for i, last := 0, root; i < depth; i++ {
					last = l.Spawn(systems.At(1, 0, 0), systems.Sphere(0.1), ecs.ChildOf(last), link.components)
				}
				l.before = func() { ecs.Mut[systems.Transform](l.World, root).Position.Y += 0.01 }
				l.run(2)
				for b.Loop() {
					l.run(1)
				}
			})
		}
	}
}
