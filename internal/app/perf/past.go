package perf

import (
	"io"
	"time"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/record/inputframe"
	"github.com/takt3d/takt/internal/record/recording"
)

// segmentTicks is the least number of ticks between snapshots.
const segmentTicks = 120

// Past keeps two snapshots of a world and the input since, from which a capture is made.
type Past struct {
	World *ecs.World

	older, newer *segment
	hash         uint64 // of the state that newer leads to
}

type segment struct {
	start ecs.Snapshot
	hash  uint64     // of start
	ticks []pastTick // those beyond count keep their memory
	count int
}

type pastTick struct {
	input inputframe.Tick
	hash  uint64
	took  time.Duration
}

// Settle follows the world to its present state, and takes a snapshot if one is due. Call it between
// frames and before each tick. After a rollback it forgets the ticks that were undone, so what it keeps
// in a match is what last ran, predictions included.
func (p *Past) Settle() {
	hash := p.World.Hash()
	if p.newer == nil {
		p.older, p.newer = new(segment), new(segment)
	} else if hash != p.hash && !p.goBackTo(hash) {
		p.newer.count = 0
	} else if p.newer.count < segmentTicks {
		return
	}
	p.older, p.newer, p.hash = p.newer, p.older, hash
	p.World.Snapshot(&p.newer.start)
	p.newer.count, p.newer.hash = 0, hash
}

// goBackTo drops the ticks after a state, if it has that state.
func (p *Past) goBackTo(hash uint64) bool {
	for _, s := range [2]*segment{p.newer, p.older} {
		for count := s.count; count >= 0 && (s == p.newer || s.count > 0); count-- {
			if count == 0 && s.hash != hash || count > 0 && s.ticks[count-1].hash != hash {
				continue
			}
			if s == p.older {
				p.older, p.newer = p.newer, p.older
				p.older.count = 0
			}
			s.count, p.hash = count, hash
			return true
		}
	}
	return false
}

// Note keeps the tick that has just run.
func (p *Past) Note(in *inputframe.Tick) {
	s := p.newer
	if s.count == len(s.ticks) {
		s.ticks = append(s.ticks, pastTick{})
	}
	t := &s.ticks[s.count]
	t.input.CopyFrom(in)
	p.hash = p.World.Hash()
	t.hash, s.count = p.hash, s.count+1
}

// Len returns how many ticks are kept.
func (p *Past) Len() int {
	if p.newer == nil {
		return 0
	}
	return p.older.count + p.newer.count
}

func (p *Past) tick(i int) *pastTick {
	if i < p.older.count {
		return &p.older.ticks[i]
	}
	return &p.newer.ticks[i-p.older.count]
}

// Time gives the latest ticks their lengths.
func (p *Past) Time(ticks []time.Duration) {
	for i, took := range ticks {
		if at := p.Len() - len(ticks) + i; at >= 0 {
			p.tick(at).took = took
		}
	}
}

// Write makes a recording that ends with the slowest of the last so many ticks. It leaves the world alone.
func (p *Past) Write(to io.Writer, among int) error {
	last := p.Len() - 1
	for i := max(p.Len()-among, 0); i < p.Len(); i++ {
		if p.tick(i).took > p.tick(last).took {
			last = i
		}
	}
	return p.write(to, last+1, nil)
}

// WritePanic makes a recording of all that is kept, and then of a tick that panicked, if in is not nil.
func (p *Past) WritePanic(to io.Writer, in *inputframe.Tick) error { return p.write(to, p.Len(), in) }

func (p *Past) write(to io.Writer, ticks int, panicked *inputframe.Tick) error {
	from := p.older
	if from.count == 0 {
		from = p.newer
	}
	w := ecs.NewWorld()
	w.Restore(&from.start)
	*recording.Identity(w) = *recording.Identity(p.World)
	recording.Manual(w, true)
	writer := recording.Start(w, to)
	for i := range ticks {
		recording.NoteTick(w, &p.tick(i).input, p.tick(i).hash)
	}
	if panicked != nil {
		recording.NotePanic(w, panicked)
	}
	return writer.Close()
}
