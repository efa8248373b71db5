package replay

import (
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/record/inputframe"
)

// Timeline keeps a stretch of play to move about in. Unlike a [Rewind] it keeps what lies ahead: from wherever the
// world is taken, ticks get the input that they had before, and the players' own only past the end.
// Its methods are for outside ticks, in a game that one machine plays.
type Timeline struct {
	world    *ecs.World
	schedule *ecs.Schedule
	limit    int // ticks

	first    uint64
	inputs   []*inputframe.Tick // from first on
	keys     []*ecs.Snapshot    // every stride ticks from first, before that tick's changes
	changes  []change           // in the order of their making
	restores uint64             // after our own last one
	active   bool
}

type change struct {
	tick  uint64
	apply func(*ecs.World)
}

// NewTimeline returns a timeline that keeps at least so many seconds. It does nothing until [Timeline.Start].
func NewTimeline(w *ecs.World, schedule *ecs.Schedule, seconds float64) *Timeline {
	t := &Timeline{world: w, schedule: schedule, limit: max(geom.ToInt(seconds*float64(w.TickRate())), 1)}
	s := store.Of(w)
	s.BeforeTick, s.AfterTick = append(s.BeforeTick, t.beforeTick), append(s.AfterTick, t.afterTick)
	return t
}

// Start forgets all, and keeps play from the present on. So does a load, or any restore but the timeline's own.
func (t *Timeline) Start() {
	t.Stop()
	t.first, t.restores, t.active = t.world.Tick(), store.Of(t.world).Restores(), true
	t.keep()
}

// Stop forgets all, and keeps no more.
func (t *Timeline) Stop() { t.inputs, t.keys, t.changes, t.active = nil, nil, nil, false }

// Range returns the earliest and the latest tick that the world can be taken to.
func (t *Timeline) Range() (first, last uint64) {
	t.startIfRestored()
	return t.first, t.first + uint64(len(t.inputs))
}

func (t *Timeline) startIfRestored() {
	if t.active && t.restores != store.Of(t.world).Restores() {
		t.Start()
	}
}

func (t *Timeline) position() int { return int(t.world.Tick() - t.first) }

func (t *Timeline) keep() {
	key := new(ecs.Snapshot)
	t.world.Snapshot(key)
	t.keys = append(t.keys, key)
}

func (t *Timeline) beforeTick() {
	if !t.active {
		return
	}
	t.startIfRestored()
	current := inputframe.Current(t.world)
	if at := t.position(); at < len(t.inputs) {
		current.CopyFrom(t.inputs[at])
		return
	}
	kept := new(inputframe.Tick)
	kept.CopyFrom(current)
	t.inputs = append(t.inputs, kept)
}

func (t *Timeline) afterTick() {
	if !t.active {
		return
	}
	if t.position() == len(t.keys)*stride {
		t.keep()
	}
	t.applyChanges()
	if t.position() >= t.limit+stride {
		t.first, t.inputs, t.keys = t.first+stride, slices.Delete(t.inputs, 0, stride), slices.Delete(t.keys, 0, 1)
		t.changes = slices.DeleteFunc(t.changes, func(c change) bool { return c.tick < t.first })
	}
}

func (t *Timeline) applyChanges() {
	for _, c := range t.changes {
		if c.tick == t.world.Tick() {
			c.apply(t.world)
		}
	}
}

// Seek takes the world to a tick, or as near as the [Timeline.Range] allows.
func (t *Timeline) Seek(tick uint64) {
	first, last := t.Range()
	tick = min(max(tick, first), last)
	if !t.active || tick == t.world.Tick() {
		return
	}
	w, s := t.world, store.Of(t.world)
	key := t.keys[min(int(tick-first)/stride, len(t.keys)-1)]
	s.Jump(func() {
		if w.Tick() > tick || w.Tick() < key.Tick() {
			w.Restore(key)
			t.restores = s.Restores()
			t.applyChanges()
		}
		s.Silently(func() {
			for w.Tick() < tick {
				t.beforeTick()
				t.schedule.RunTick(w)
				t.afterTick()
			}
		})
	})
}

// Change edits the world now, and again whenever play comes to this tick. The input ahead is kept, so playing on shows
// what the edit does to the same run. The function may find the world other than it was, after an earlier change.
func (t *Timeline) Change(apply func(w *ecs.World)) {
	t.startIfRestored()
	apply(t.world)
	if t.active {
		t.changes = append(t.changes, change{t.world.Tick(), apply})
		t.dropKeysAhead()
	}
}

func (t *Timeline) dropKeysAhead() {
	t.keys = slices.Delete(t.keys, min(t.position()/stride+1, len(t.keys)), len(t.keys))
}

// Cut forgets what lies ahead, so that the players have the game from here on.
func (t *Timeline) Cut() {
	t.startIfRestored()
	if t.active {
		t.inputs = slices.Delete(t.inputs, t.position(), len(t.inputs))
		t.changes = slices.DeleteFunc(t.changes, func(c change) bool { return c.tick > t.world.Tick() })
		t.dropKeysAhead()
	}
}
