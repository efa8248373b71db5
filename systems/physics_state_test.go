package systems_test

import (
	"testing"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
)

var placedThings = ecs.NewQuery(ecs.With[systems.Transform]())

// meddle makes one random change of the kinds that games make, from the simulation's own generator.
func meddle(w *ecs.World) {
	r := w.Rand()
	pick := func() (chosen ecs.Entity) {
		n := 0
		for e := range placedThings.Entities(w) {
			if n++; r.IntN(n) == 0 {
				chosen = e
			}
		}
		return chosen
	}
	spot := systems.AtPoint(r.Direction().Scale(2).Add(geom.V(0, 3, 0)))
	e, other := pick(), pick()
	if ecs.Has[ecs.Name](w, e) || ecs.Has[systems.Character](w, e) {
		w.Spawn(spot, systems.Box(1, 0.5, 1), systems.Dynamic(), ecs.Child{systems.At(0.7, 0, 0), systems.Sphere(0.3)})
		return
	}
	switch r.IntN(14) {
	case 0:
		w.Despawn(e)
	case 1:
		w.Spawn(spot, systems.Capsule(0.2, 1), systems.Dynamic())
	case 2:
		w.Spawn(systems.At(0, 1, 0), systems.Box(0.4, 0.4, 0.4), ecs.ChildOf(e))
	case 3:
		ecs.Set(w, e, []systems.Body{systems.Dynamic(), systems.Kinematic(), {Type: systems.StaticBody}, {Locks: physics.LockX}}[r.IntN(4)])
	case 4:
		ecs.Remove[systems.Body](w, e)
	case 5:
		ecs.Set(w, e, []systems.Collider{systems.Cylinder(0.3, 0.5), systems.Box(2, 2, 2).AsSensor(), systems.Sphere(-1)}[r.IntN(3)])
	case 6:
		ecs.Remove[systems.Collider](w, e)
	case 7:
		ecs.Mut[systems.Transform](w, e).Position.Y += 0.05
	case 8:
		systems.Teleport(w, e, spot.Scaled(1, r.Range(0.5, 1.5), 1))
	case 9:
		systems.ApplyImpulse(w, e, r.Direction().Scale(50))
	case 10:
		w.Spawn(systems.Spring(e, other, spot.Position, geom.V(0, 1, 0), 100, 10))
	case 11:
		systems.Detach(w, e)
	case 12:
		systems.SyncPhysics(w)
	case 13:
		systems.Explode(w, spot.Position, 3, 500)
	}
}

func newMeddledLab(t *testing.T) *lab {
	l := newLab(t)
	ecs.Set(l.World, l.floor(), ecs.Name("floor"))
	l.Spawn(systems.At(3, 0, 0), systems.Character{Input: physics.CharacterInput{Move: geom.V(-1, 0, 0)}})
	l.before = func() { meddle(l.World) }
	l.after = l.before
	return l
}

func TestAnyTickReplaysFromASnapshotWhateverTheGameChanges(t *testing.T) {
	const ticks, replayed = 400, 12
	for seed := range uint64(4) {
		l, used := newMeddledLab(t), newMeddledLab(t)
		*l.Rand() = geom.NewRand(seed)
		snapshots, hashes := make([]ecs.Snapshot, ticks), make([]uint64, ticks)
		for i := range ticks {
			l.run(1)
			l.Snapshot(&snapshots[i])
			hashes[i] = l.Hash()
		}
		for from := 0; from+replayed < ticks; from += 7 {
			for i, other := range []*lab{newMeddledLab(t), used, l} {
				other.Restore(&snapshots[from])
				for tick := from + 1; tick <= from+replayed; tick++ {
					if other.run(1); other.Hash() != hashes[tick] {
						var got ecs.Snapshot
						other.Snapshot(&got)
						t.Fatalf("seed %d, world %d: restored at tick %d, it differs at tick %d: %v", seed, i, from, tick,
							store.DiffSnapshots(store.SnapshotOf(&got), store.SnapshotOf(&snapshots[tick]), 4))
					}
				}
			}
		}
	}
}

func TestASteadyTickOfEveryKindOfThingAllocatesNothing(t *testing.T) {
	l := newLab(t)
	l.floor()
	l.SetWorkers(2)
	ecs.Resource[systems.PhysicsSettings](l.World).Sleep = false
	pushed := l.crate(0, 0.5, 0)
	l.Spawn(systems.At(0, 1, 0), systems.Sphere(0.2), ecs.ChildOf(pushed))
	hinge := l.Spawn(systems.Hinge(0, l.crate(5, 5, 0), geom.V(5, 5, 0), geom.V(0, 1, 0)).WithMotor(1, 1e4))
	l.Spawn(systems.At(10, 0, 0), systems.Walker())
	l.Spawn(systems.At(20, 0.6, 0), systems.Box(1.8, 0.6, 4), systems.Body{Mass: 1200}, systems.Car(), systems.Drag{Coefficient: 1})
	l.Spawn(systems.At(0, 0, 0), systems.Water(4, 1, 4), systems.ForceField{Radius: 3, Pull: 0.1})
	l.before = func() {
		var found [8]systems.Touch
		var hits [8]systems.Hit
		filter := systems.Filter{Accept: func(e ecs.Entity) bool { return e != pushed }}
		systems.ApplyForce(l.World, pushed, geom.V(1, 0, 0))
		ecs.Mut[systems.Joint](l.World, hinge).Speed += 0.001
		systems.RayCastAll(l.World, geom.Ray{Origin: geom.V(0, 9, 0), Direction: geom.V(0, -1, 0)}, 20, filter, hits[:0])
		systems.Overlap(l.World, physics.Sphere(3), geom.Pose{}, filter, found[:0])
	}
	l.run(100)
	if allocs := testing.AllocsPerRun(50, func() { l.run(1) }); allocs != 0 {
		t.Errorf("a tick allocates %v times", allocs)
	}
}
