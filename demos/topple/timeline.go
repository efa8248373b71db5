package topple

import (
	"bytes"

	"github.com/takt3d/takt/demos/topple/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/replay"
)

// Lengths of time, in seconds.
const (
	rewindSeconds = 10
	cheerSeconds  = 2.5 // between the end of a round and its replay
	replaySeconds = 6
	// The replay starts on a keyframe, since seeking further would run hundreds of ticks in one frame.
	keyframeSeconds = 2
)

// recordDelay is the frames from the start of a round to that of its recording.
const recordDelay = 3

// rewindSpeed is how much faster time runs backwards than forwards.
const rewindSpeed = 2

// timeline records each round, rewinds it and replays its end.
type timeline struct {
	round     int // the Number that the rest belongs to
	over      bool
	past      *replay.Rewind
	rewinding bool
	owed      float64 // ticks to go back
	tape      bytes.Buffer
	recorder  *replay.Recorder
	period    uint64 // of keyframeSeconds, in which the last keyframe was asked for
	// Starting and ending a recording each store the whole state, so each has a frame to itself.
	recordIn  int // frames
	replayDue bool
	player    *replay.Player
	twins     twins   // online only
	playhead  float64 // ticks
}

// spectating reports whether --replay is playing, in which case the recording makes every choice.
func (g *game) spectating(w *ecs.World) bool { return replay.Watching(w) && g.time.player == nil }

func (g *game) followRound(w *ecs.World) {
	t, round := &g.time, *roundOf(w)
	t.keepKeyframes(w)
	switch {
	case g.spectating(w):
	case round.Number != t.round:
		g.closeTape()
		t.endReplay(w)
		t.round, t.over, g.profile.beaten = round.Number, false, false
		t.recordIn, t.replayDue = 0, false
		t.past.Clear()
		if round.Phase == rules.Playing {
			t.recordIn, g.menu.page = recordDelay, mainPage
		}
	case t.recordIn > 0:
		t.recordIn--
		if t.recordIn == 0 {
			t.tape.Reset()
			t.recorder = replay.Record(w, &t.tape)
		}
	case t.replayDue:
		t.replayDue = false
		g.app.Fail(g.beginReplay(w))
	case t.player != nil && (t.player.Done() || menuKey.Pressed(w) || rules.Jump.Pressed(w)):
		t.endReplay(w)
	case t.twins != nil:
		t.playhead += w.Dt() * float64(w.TickRate())
		g.app.Fail(t.player.Seek(geom.ToInt(t.playhead)))
		t.twins.mirror(w, t.player.World())
	case round.Phase >= rules.Won && round.Age(w) >= cheerSeconds && !t.over:
		t.over, g.menu.page = true, mainPage
		if round.Phase == rules.Won {
			g.profile.score(rules.Levels[round.Level].Name, round.Score)
		}
		t.replayDue = g.closeTape()
	}
}

func (t *timeline) keepKeyframes(w *ecs.World) {
	if period := w.Tick() / uint64(keyframeSeconds*w.TickRate()); t.recorder != nil && period != t.period {
		t.period = period
		t.recorder.Keyframe()
	}
}

// closeTape stops recording, and reports whether there was a recording.
func (g *game) closeTape() bool {
	recorder := g.time.recorder
	if recorder != nil {
		g.app.Fail(recorder.Close())
		g.time.recorder = nil
	}
	return recorder != nil
}

func (g *game) beginReplay(w *ecs.World) error {
	t := &g.time
	recording, err := replay.Parse(t.tape.Bytes())
	if err != nil {
		return err
	}
	from := recording.KeyframeBefore(recording.Len() - replaySeconds*w.TickRate())
	if online(w) {
		t.player, err = recording.Ghost(w, g.app.Schedule())
		t.twins = twins{}
	} else {
		t.player, err = recording.WatchFrom(w, g.app.Schedule(), from)
	}
	if err != nil {
		return err
	}
	t.playhead = float64(from)
	return t.player.Seek(geom.ToInt(t.playhead))
}

func (t *timeline) endReplay(w *ecs.World) {
	if t.player != nil {
		t.player.Stop()
	}
	for _, twin := range t.twins {
		w.Despawn(twin)
	}
	t.player, t.twins = nil, nil
}

// shown returns the world that is on the screen.
func (t *timeline) shown(live *ecs.World) *ecs.World {
	if t.twins != nil {
		return t.player.World()
	}
	return live
}

func (g *game) rewind(w *ecs.World) {
	t, held := &g.time, false
	for _, player := range input.DevicesOf(w).Players() {
		held = held || rewindKey.Of(player).Down(w)
	}
	t.rewinding = held && !t.over && g.menu.page == mainPage && roundOf(w).Phase != rules.Waiting && !online(w) && !replay.Watching(w)
	if t.rewinding {
		t.owed += rewindSpeed * w.Dt() * float64(w.TickRate())
		ticks := geom.ToInt(t.owed)
		t.owed -= float64(ticks)
		t.past.Back(ticks)
	}
}
