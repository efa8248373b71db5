package recording

import (
	"errors"
	"fmt"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/record/inputframe"
)

// Player plays a file in a world.
type Player struct {
	File  *File
	World *ecs.World
	// Step is the number of ticks played.
	Step uint64
	// Inexact, unless nil, says why this program cannot repeat the recording bit for
	// bit. Hashes then go unchecked, and every keyframe puts the world back on course.
	Inexact error

	schedule *ecs.Schedule
	tape     Tape
}

// Watching is the playback that has taken over a world's main loop, if any.
type Watching struct {
	Player *Player
	// Whole says that it is the whole run, by --replay, and not part of the game.
	Whole bool
}

// WatchingIn returns a world's playback.
func WatchingIn(w *ecs.World) *Watching { return store.Local[Watching](store.Of(w)) }

// NewPlayer loads a file's first state into a world whose setup has run.
func NewPlayer(f *File, w *ecs.World, schedule *ecs.Schedule) (*Player, error) {
	return NewPlayerAt(f, w, schedule, 0)
}

// NewPlayerAt is NewPlayer from the last stored state at or before a step.
func NewPlayerAt(f *File, w *ecs.World, schedule *ecs.Schedule, step uint64) (*Player, error) {
	p := &Player{File: f, World: w, schedule: schedule, tape: Tape{File: f}}
	if own := Identity(w); f.EngineRevision != own.EngineRevision {
		p.Inexact = fmt.Errorf("it is from engine revision %d, and this is %d", f.EngineRevision, own.EngineRevision)
	} else if f.GameRevision != own.GameRevision {
		p.Inexact = fmt.Errorf("it is from game revision %d, and this is %d", f.GameRevision, own.GameRevision)
	}
	return p, p.Load(step)
}

// Load goes to the last stored state at or before a step.
func (p *Player) Load(step uint64) error {
	if i := p.File.keyframeBefore(step); i >= 0 && p.restoreRecent(p.File.keyframes[i]) {
		p.Step = p.File.keyframes[i].step
		return nil
	}
	state, err := p.File.State(step)
	if err != nil {
		return err
	}
	loaded, err := store.Of(p.World).Load(state)
	if err != nil {
		return fmt.Errorf("%s: %w", p.File.Name, err)
	}
	p.Step = p.File.keyframes[p.File.keyframeBefore(step)].step
	if !loaded.Exact && p.Inexact == nil {
		p.Inexact = errors.New("the game's components or resources have changed since")
	}
	return nil
}

// Done reports whether every tick has been played.
func (p *Player) Done() bool { return p.Step >= p.File.Steps }

// Mismatch is the error of a tick that gave another hash than when it was recorded.
type Mismatch struct {
	File      string
	Tick      uint64
	Got, Want uint64
}

func (m *Mismatch) Error() string {
	return fmt.Sprintf("%s: tick %d gives the hash %016x, and was recorded with %016x;"+
		" if the game has changed, raise its takt.Revision or pass --inexact, and if not, run it with --check",
		m.File, m.Tick, m.Got, m.Want)
}

// Advance plays one tick, through run if that is not nil.
func (p *Player) Advance(run func(*inputframe.Tick) error) error {
	in := inputframe.Current(p.World)
	want, err := p.tape.Read(p.Step, in)
	if err != nil {
		return err
	}
	if run == nil {
		p.schedule.RunTick(p.World)
	} else if err := run(in); err != nil {
		return err
	}
	p.Step++
	if p.Inexact == nil && !p.File.Panicked(p.Step) && p.World.Hash() != want {
		return &Mismatch{p.File.Name, p.Step, p.World.Hash(), want}
	}
	if k := p.File.keyframes[p.File.keyframeBefore(p.Step)]; k.step == p.Step && (k.kind == chunkJump || p.Inexact != nil) {
		return p.Load(p.Step)
	}
	return nil
}

// Seek goes to a step, or to the end. Only the last tick on the way is heard by frames.
func (p *Player) Seek(step uint64) (err error) {
	step = min(step, p.File.Steps)
	// Loading costs about as much as a few ticks.
	const worthLoading = 8
	if k := p.File.keyframes[p.File.keyframeBefore(step)]; step < p.Step || k.step > p.Step+worthLoading {
		err = p.Load(step)
	}
	store.Of(p.World).Silently(func() {
		for err == nil && p.Step+1 < step {
			err = p.Advance(nil)
		}
	})
	if err == nil && p.Step < step {
		err = p.Advance(nil)
	}
	return err
}

// Explain follows a [Mismatch]. It plays on to the next keyframe, and returns a clause
// that names a field that differs there, or "" if it finds none.
func (p *Player) Explain() string {
	next := p.File.keyframeBefore(p.Step-1) + 1
	if next == len(p.File.keyframes) || p.File.keyframes[next].kind != chunkKeyframe {
		return ""
	}
	var err error
	store.Of(p.World).Silently(func() {
		for ; err == nil && p.Step < p.File.keyframes[next].step; p.Step++ {
			_, err = p.tape.Read(p.Step, inputframe.Current(p.World))
			p.schedule.RunTick(p.World)
		}
	})
	got, errGot := store.Of(p.World).Encode()
	want, errWant := p.File.readState(p.File.keyframes[next])
	if errors.Join(err, errGot, errWant) != nil {
		return ""
	}
	a, errGot := got.Contents()
	b, errWant := want.Contents()
	if found := a.Diff(b, 1); errGot == nil && errWant == nil && len(found) > 0 {
		return fmt.Sprintf(" (before tick %d, %s)", got.Tick, found[0])
	}
	return ""
}
