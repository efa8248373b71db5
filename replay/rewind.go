package replay

import (
	"math"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/record/inputframe"
	"github.com/takt3d/takt/internal/record/recording"
)

// stride is the most ticks between kept snapshots. Those in between are run again, all in one frame, when they
// are needed. A world of up to smallWorld entities has the memory for a shorter stride, which makes that no hitch.
const stride, shortStride, smallWorld = 16, 4, 2000

// Rewind keeps the last seconds of a game that one machine plays, to go back through.
type Rewind struct {
	world    *ecs.World
	schedule *ecs.Schedule
	// The first n segments are the past, from the oldest. The rest keep their memory.
	segments          []*segment
	n, length, wanted int    // the last two in ticks
	restores          uint64 // after our own last one; any other makes the past another game's

	// The state before each tick of the segment that was last rewound into.
	fine      [stride]ecs.Snapshot
	fineOf    *segment
	fineCount int
}

type segment struct {
	start  ecs.Snapshot
	inputs [stride]inputframe.Tick
	ticks  int
}

// NewRewind starts keeping at least so many seconds of a world's past. Call it once, in setup.
// When a ghost runs that setup again, it is given the live world's Rewind.
func NewRewind(w *ecs.World, schedule *ecs.Schedule, seconds float64) *Rewind {
	wanted := geom.ToInt(math.Ceil(seconds * float64(w.TickRate())))
	if wanted < 1 || wanted > 1<<20 {
		panic("replay: NewRewind needs a length above 0 and of at most a million ticks")
	}
	s := store.Of(w)
	if live := store.Local[ghostOf](s).live; live != nil && *rewindOf(live) != nil {
		return *rewindOf(live)
	}
	r := &Rewind{world: w, schedule: schedule, wanted: wanted}
	*rewindOf(w) = r
	s.BeforeTick = append(s.BeforeTick, r.note)
	return r
}

func rewindOf(w *ecs.World) **Rewind { return store.Local[*Rewind](store.Of(w)) }

func (r *Rewind) last() *segment { return r.segments[r.n-1] }

func (r *Rewind) forgetIfRestored() {
	if restores := store.Of(r.world).Restores(); restores != r.restores {
		r.restores = restores
		r.Clear()
	}
}

func (r *Rewind) note() {
	r.forgetIfRestored()
	if Watching(r.world) || recording.IsManual(r.world) {
		r.Clear()
		return
	}
	if r.n == 0 || r.last().ticks == stride || r.last().ticks >= shortStride && r.world.Len() <= smallWorld {
		for r.n > 0 && r.length-r.segments[0].ticks >= r.wanted {
			oldest := r.segments[0]
			copy(r.segments, r.segments[1:r.n])
			r.segments[r.n-1], r.n, r.length = oldest, r.n-1, r.length-oldest.ticks
		}
		if r.n == len(r.segments) {
			r.segments = append(r.segments, new(segment))
		}
		r.n++
		r.world.Snapshot(&r.last().start)
		r.last().ticks = 0
	}
	last := r.last()
	last.inputs[last.ticks].CopyFrom(inputframe.Current(r.world))
	last.ticks, r.length, r.fineOf = last.ticks+1, r.length+1, nil
}

// Len returns how many ticks back the world can go.
func (r *Rewind) Len() int {
	r.forgetIfRestored()
	return r.length
}

// Clear forgets the past, as a new level should. Loading and restoring do so too.
func (r *Rewind) Clear() { r.n, r.length, r.fineOf = 0, 0, nil }

// Back takes the world back by up to so many ticks, and returns how many it went.
// To scrub, pause the Clock and call it on every frame. During a replay or a
// network match there is no past to go to.
func (r *Rewind) Back(ticks int) int {
	ticks = min(ticks, r.Len())
	if ticks <= 0 {
		return 0
	}
	left := ticks
	r.length -= ticks
	for ; left > r.last().ticks; r.n-- {
		left -= r.last().ticks
	}
	last := r.last()
	last.ticks -= left
	store.Of(r.world).Jump(func() {
		if r.fineOf != last || r.fineCount <= last.ticks {
			r.runAgain(last)
		}
		r.world.Restore(&r.fine[last.ticks])
	})
	r.restores = store.Of(r.world).Restores()
	return ticks
}

func (r *Rewind) runAgain(s *segment) {
	w := r.world
	w.Restore(&s.start)
	w.Snapshot(&r.fine[0])
	store.Of(w).Silently(func() {
		for i := range s.ticks {
			inputframe.Current(w).CopyFrom(&s.inputs[i])
			r.schedule.RunTick(w)
			w.Snapshot(&r.fine[i+1])
		}
	})
	r.fineOf, r.fineCount = s, s.ticks+1
}
