package systems_test

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
)

// Each process has its own seeds for maps and its own addresses, neither of which may reach the solver.
func TestAPileHasOneHashInEveryProcess(t *testing.T) {
	const childVariable = "TAKT_TEST_PILE"
	l, random := newLab(t), geom.NewRand(1)
	l.floor()
	for i := range 200 {
		e := l.crate(1.2*float64(i%5), 1+1.8*float64(i/25), 1.2*float64(i/5%5))
		ecs.Mut[systems.Transform](l.World, e).Rotation = geom.AxisAngle(random.Direction(), 0.3)
	}
	l.run(600)
	hash := fmt.Sprintf("hash %016x", l.Hash())
	if os.Getenv(childVariable) != "" {
		fmt.Println(hash)
		return
	}
	processes := 20
	if testing.Short() {
		processes = 2
	}
	for i := range processes {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), childVariable+"=1")
		if out, err := child.CombinedOutput(); err != nil || !strings.Contains(string(out), hash) {
			t.Fatalf("process %d (%v) printed %s, want %s", i, err, out, hash)
		}
	}
}

// newSiege returns a stack of ten boxes. From tick 100 a kinematic pusher and a character close in on it.
func newSiege(t *testing.T) (l *lab, base, pusher, walker ecs.Entity) {
	l = newLab(t)
	l.floor()
	box := systems.Box(1, 1, 1)
	box.Density, box.Events = 10, true
	base = l.Spawn(systems.At(0, 0.5, 0), box, systems.Dynamic())
	for i := 1; i < 10; i++ {
		l.Spawn(systems.At(0, 0.5+float64(i), 0), box, systems.Dynamic())
	}
	pusher = l.Spawn(systems.At(-3, 2.5, 0), systems.Box(1, 1, 2), systems.Kinematic())
	walker = l.Spawn(systems.At(0, 0, 2), systems.Walker())
	l.before = func() {
		if l.Tick() == 100 {
			ecs.Mut[systems.Body](l.World, pusher).Velocity = geom.V(1.5, 0, 0)
			ecs.Mut[systems.Character](l.World, walker).Input.Move = geom.V(0, 0, -1.5)
		}
	}
	return l, base, pusher, walker
}

func TestASleepingStackStruckByAPusherAndACharacterReplaysFromAnyTick(t *testing.T) {
	const ticks = 600
	l, base, pusher, walker := newSiege(t)
	snapshots, hashes, events := make([]ecs.Snapshot, 301), make([]uint64, ticks), make([][]systems.PhysicsEvent, ticks)
	struck := map[ecs.Entity]bool{}
	for tick := range ticks {
		if tick < len(snapshots) {
			l.Snapshot(&snapshots[tick])
		}
		if tick == 100 && systems.IsAwake(l.World, base) {
			t.Fatal("the stack has not fallen asleep")
		}
		l.events = nil
		l.run(1)
		hashes[tick], events[tick] = l.Hash(), l.events
		for _, event := range l.events {
			if event.Kind == physics.ContactBegin && tick < len(snapshots) {
				struck[event.A.Entity], struck[event.B.Entity] = true, true
			}
		}
	}
	if !struck[pusher] || !struck[walker] {
		t.Fatalf("the pusher struck: %v; the character struck: %v", struck[pusher], struck[walker])
	}
	for from := 1; from < len(snapshots); from++ {
		// Equal hashes mean equal states, so a short run shows any dependence on what is not state.
		end := from + 20
		if from%25 == 0 {
			end = ticks
		}
		fresh, _, _, _ := newSiege(t)
		for i, other := range []*lab{fresh, l} {
			other.Restore(&snapshots[from])
			for tick := from; tick < end; tick++ {
				other.events = other.events[:0:0]
				if other.run(1); other.Hash() != hashes[tick] || !slices.Equal(other.events, events[tick]) {
					t.Fatalf("world %d, restored at tick %d, differs at tick %d", i, from, tick)
				}
			}
		}
	}
}
