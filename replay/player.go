package replay

import (
	"errors"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/record/recording"
	"github.com/takt3d/takt/systems"
)

// Player plays a [Recording].
type Player struct {
	player *recording.Player
	live   *ecs.World
	before *ecs.Snapshot // what Stop goes back to
}

// Watch plays the recording in the live world, in place of the players' input,
// until Stop. The world's Clock pauses it and sets its speed, and it stands still
// at its end. Update systems run as ever, so the game chooses the camera.
func (r *Recording) Watch(w *ecs.World, schedule *ecs.Schedule) (*Player, error) {
	return r.WatchFrom(w, schedule, 0)
}

// WatchFrom is Watch from the last keyframe at or before a position: see [Recorder.Keyframe].
func (r *Recording) WatchFrom(w *ecs.World, schedule *ecs.Schedule, position int) (*Player, error) {
	if Watching(w) {
		return nil, errors.New("another recording is being watched; ask replay.Watching first")
	}
	if recording.IsManual(w) {
		return nil, errors.New("a recording cannot be watched during a network match; play it as a Ghost")
	}
	p := &Player{live: w, before: new(ecs.Snapshot)}
	w.Snapshot(p.before)
	var err error
	if p.player, err = recording.NewPlayerAt(r.file, w, schedule, uint64(max(position, 0))); err != nil {
		return nil, err
	}
	recording.WatchingIn(w).Player = p.player
	return p, nil
}

// Watching reports whether the world is playing a recording, by Watch or by --replay.
func Watching(w *ecs.World) bool { return recording.WatchingIn(w).Player != nil }

// ghostOf marks a ghost's world.
type ghostOf struct{ live *ecs.World }

// IsGhost reports whether a world was made by [Recording.Ghost]. Setup asks it before it
// does what is for the live game alone, such as making a ghost or keeping the world in a variable.
func IsGhost(w *ecs.World) bool { return store.Local[ghostOf](store.Of(w)).live != nil }

// Ghost makes a second world for the recording, by running the game's setup on it: see [IsGhost].
// It moves only by Seek. Read it with ecs.Get and systems.Drawn, and draw what you like of it.
func (r *Recording) Ghost(live *ecs.World, schedule *ecs.Schedule) (*Player, error) {
	if IsGhost(live) {
		return nil, errors.New("a ghost's own setup cannot make a ghost; ask replay.IsGhost first")
	}
	w := ecs.NewWorld()
	store.Local[ghostOf](store.Of(w)).live = live
	*recording.Identity(w) = *recording.Identity(live)
	w.SetTickRate(live.TickRate())
	ecs.SetResource(w, ecs.NewClock(live.TickRate()))
	systems.SetAssets(w, systems.Assets(live))
	schedule.RunSetup(w)
	player, err := recording.NewPlayer(r.file, w, schedule)
	if err != nil {
		return nil, err
	}
	return &Player{player: player, live: live}, nil
}

// World returns the world that the recording plays in.
func (p *Player) World() *ecs.World { return p.player.World }

// Position returns the number of ticks played.
func (p *Player) Position() int { return int(p.player.Step) }

// Done reports whether the recording has played to its end.
func (p *Player) Done() bool { return p.player.Done() }

// Inexact returns why this build cannot repeat the recording bit for bit, or nil if
// it can. Such a recording still plays, and each keyframe puts it back on course.
func (p *Player) Inexact() error { return p.player.Inexact }

// Seek goes to a position, forwards or back. It fails if a tick gives another
// result than was recorded. Call it on every frame to keep a ghost in step.
func (p *Player) Seek(position int) error {
	store.Of(p.World()).Alpha = store.Of(p.live).Alpha
	if p.World() != p.live {
		return p.player.Seek(uint64(max(position, 0)))
	}
	// In the live world a seek is a jump: no tick on the way is heard, recorded or counted.
	var err error
	s := store.Of(p.live)
	s.Jump(func() { s.Silently(func() { err = p.player.Seek(uint64(max(position, 0))) }) })
	return err
}

// Stop ends a Watch, and puts the world back as it was before.
func (p *Player) Stop() {
	if watching := recording.WatchingIn(p.live); watching.Player == p.player {
		watching.Player = nil
		p.live.Restore(p.before)
	}
}
