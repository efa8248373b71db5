package match

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/record/inputframe"
	"github.com/takt3d/takt/internal/record/recording"
	"github.com/takt3d/takt/netplay/internal/wire"
)

const (
	// kept is how many ticks have a snapshot: those predicted, and enough before them to show a desync.
	kept = 64
	// maxPrediction is how far a peer runs ahead of what is confirmed before it waits.
	maxPrediction = 32
	// maxCatchUp bounds the new ticks in one frame, beyond those due.
	maxCatchUp = 16
)

// timeline runs the world along the confirmed ticks, and ahead of them by prediction.
//
//	verified <= confirmed, and verified <= the world's tick <= verified + maxPrediction
type timeline struct {
	Game
	mode Mode
	seat int

	start     uint64 // the tick that it began on
	inputs    ring   // confirmed
	confirmed uint64
	verified  uint64
	own       ring // this machine's input, as player 0
	head      uint64
	// early, if set, returns a player's input that is known though not yet confirmed.
	early func(seat int, tick uint64) *inputframe.Frame

	before            [kept]ecs.Snapshot    // the state before each tick
	guessed           [kept]inputframe.Tick // the input that it was run with
	hashes            [history]uint64       // by the number of ticks verified
	present           uint8
	reached, reported uint64  // the most ticks that have been run, and verified
	delay             float64 // ticks; adapts in lockstep
	holdBack          float64 // ticks of prediction that this machine is too slow for
	scratch           *ecs.World
	gather            inputframe.Tick
	stats             Stats
	playing           bool
}

// begin takes over the world as it now is.
func (t *timeline) begin() {
	w := t.World
	t.restart()
	t.confirmed, t.head, t.playing = t.start, t.start, true
	store.Of(w).RememberEffects(kept)
	recording.Manual(w, true)
	t.takeSeat()
}

func (t *timeline) takeSeat() {
	seats := []int{}
	if t.seat != wire.Spectator {
		seats = append(seats, t.seat)
	}
	inputframe.Seat(t.World, seats)
}

// restart accepts the world as it now is as verified.
func (t *timeline) restart() {
	t.start, t.verified = t.World.Tick(), t.World.Tick()
	t.hashes[t.start%history] = t.World.Hash()
}

// end hands the world back, on its last verified tick.
func (t *timeline) end() {
	if !t.playing {
		return
	}
	t.playing = false
	t.dropPredictions()
	store.Of(t.World).RememberEffects(0)
	recording.Manual(t.World, false)
	inputframe.Seat(t.World, nil)
	store.Local[inputframe.Delayed](store.Of(t.World))[0] = nil
}

func (t *timeline) dropPredictions() {
	if t.World.Tick() > t.verified {
		t.World.Restore(&t.before[t.verified%kept])
	}
	store.Of(t.World).CancelEffects(t.verified)
}

func (t *timeline) limit(tick uint64) uint64 {
	if t.LastTick >= 0 {
		return min(tick, max(uint64(t.LastTick), t.start))
	}
	return tick
}

// gatherInput takes this machine's input for n more ticks, as far as it may run ahead.
func (t *timeline) gatherInput(n int) {
	const window = 2 * maxPrediction
	end := t.limit(min(t.head+uint64(max(n, 0)), t.World.Tick()+window))
	if t.mode == Server || t.seat == wire.Spectator || t.present>>t.seat&1 == 0 && t.confirmed > t.start {
		// Nobody waits for this peer, so it must keep up by itself.
		end = t.limit(min(max(t.head+uint64(max(n, 0)), t.confirmed), t.confirmed+window))
	}
	for ; t.head < end; t.head++ {
		own := t.own.put(t.head)
		own.Present = 1
		if t.head >= t.confirmed {
			inputframe.Gather(t.World, &t.gather)
			own.Players[0].CopyFrom(&t.gather.Players[0])
			wire.Coarsen(&own.Players[0])
		}
	}
}

// target returns the tick that the world should be shown on.
func (t *timeline) target(due int) uint64 {
	ahead := float64(t.head - min(t.confirmed, t.head))
	if t.mode == Lockstep || t.seat == wire.Spectator {
		// The delay jumps to cover the slowest arrival, and eases back over some seconds.
		const easing = 0.002 // a tick
		t.delay = min(max(t.delay-(t.delay-ahead)*easing*float64(due), ahead), maxPrediction)
	}
	t.stats.Delay = max(int(t.delay+0.5), t.InputDelay)
	target := t.head - min(uint64(t.stats.Delay), t.head)
	if t.head == t.limit(t.head+1) {
		target = t.head // no more input will come to push it on
	}
	return target
}

// run brings the world to its target, first undoing any wrong prediction.
func (t *timeline) run(due int) (stalled bool, err error) {
	w := t.World
	was, rollbacks := w.Tick(), t.stats.Rollbacks
	for ; t.verified < min(t.confirmed, was); t.verify() {
		if !sameInput(t.inputs.get(t.verified), &t.guessed[t.verified%kept]) {
			err = t.rollBack(was)
			break
		}
	}
	reach := t.confirmed
	if t.mode != Lockstep && t.seat != wire.Spectator {
		reach += uint64(t.affordable(due, t.stats.Rollbacks > rollbacks))
	}
	for target := min(t.target(due), reach, was+uint64(due+maxCatchUp)); err == nil && w.Tick() < target; {
		err = t.step(true)
	}
	t.stats.Predicted = int(w.Tick() - t.verified)
	delayed := &store.Local[inputframe.Delayed](store.Of(w))[0]
	*delayed = (*delayed)[:0]
	for tick := w.Tick(); tick < t.head; tick++ {
		if own := t.own.get(tick); own != nil {
			*delayed = append(*delayed, &own.Players[0])
		}
	}
	return w.Tick() < was+uint64(due), err
}

// affordable returns how far to predict. Deep rollbacks make long frames, which make
// deeper rollbacks, so a slow machine gives up prediction for input delay.
func (t *timeline) affordable(due int, rolledBack bool) int {
	const slowFrame, recovery = 0.06, 2 // seconds; ticks of prediction a second
	if seconds := float64(due) / float64(t.World.TickRate()); rolledBack && due > 1 && seconds > slowFrame {
		t.holdBack += (maxPrediction - t.holdBack) / 4
	} else {
		t.holdBack = max(t.holdBack-seconds*recovery, 0)
	}
	return maxPrediction - int(t.holdBack+0.5)
}

func (t *timeline) rollBack(to uint64) (err error) {
	t.stats.Rollbacks++
	// A machine that is holding back does not run again what it should not have predicted.
	to = min(to, t.confirmed+maxPrediction-uint64(t.holdBack+0.5))
	t.stats.RollbackDepth = int(to - min(t.verified, to))
	store.Of(t.World).Correct(func() {
		t.World.Restore(&t.before[t.verified%kept])
		err = t.runAgain(to, false)
	})
	return err
}

// runAgain runs from the verified tick up to another. Fresh is as for the first step.
func (t *timeline) runAgain(to uint64, fresh bool) (err error) {
	// Interpolation needs to see only the last of them.
	store.Of(t.World).Unhooked(func() {
		for ; err == nil && t.World.Tick()+1 < to; fresh = true {
			err = t.step(fresh)
		}
	})
	if err == nil && t.World.Tick() < to {
		err = t.step(fresh)
	}
	return err
}

// step runs one tick. Unless fresh, the state before it is in its snapshot already.
func (t *timeline) step(fresh bool) (err error) {
	tick := t.World.Tick()
	if fresh {
		t.World.Snapshot(&t.before[tick%kept])
	}
	in := &t.guessed[tick%kept]
	if tick < t.confirmed {
		in.CopyFrom(t.inputs.get(tick))
	} else {
		t.predict(in, tick)
	}
	finished := false
	defer func() {
		if !finished {
			t.recordPanic(tick)
		}
	}()
	if tick+kept < t.reached {
		// Frames have had its events, too long ago for those to be remembered.
		store.Of(t.World).Silently(func() { err = t.Tick(in) })
	} else {
		err = t.Tick(in)
	}
	finished = true
	if err != nil {
		return err
	}
	t.reached = max(t.reached, tick+1)
	if tick < t.confirmed && tick == t.verified {
		t.verify()
	}
	return nil
}

// recordPanic records the way to a tick that has panicked, predictions included, so that a replay panics too.
func (t *timeline) recordPanic(tick uint64) {
	if from := &t.before[t.verified%kept]; recording.WantsState(t.World, from.Hash()) {
		recording.NoteState(t.World, t.inScratch(from))
	}
	for past := t.verified; past < tick; past++ {
		recording.NoteTick(t.World, &t.guessed[past%kept], t.before[(past+1)%kept].Hash())
	}
	recording.NotePanic(t.World, &t.guessed[tick%kept])
}

// predict expects the same players as on the last confirmed tick, still holding what they held.
func (t *timeline) predict(in *inputframe.Tick, tick uint64) {
	in.Reset()
	if last := t.inputs.get(t.confirmed - 1); last != nil {
		in.Present = last.Present
		for seat, f := range last.Each() {
			in.Players[seat].Predict(f)
		}
	}
	for seat, f := range in.Each() {
		if own := t.own.get(tick); seat == t.seat && own != nil {
			f.CopyFrom(&own.Players[0])
		} else if t.early != nil && t.early(seat, tick) != nil {
			f.CopyFrom(t.early(seat, tick))
		}
	}
}

func sameInput(a, b *inputframe.Tick) bool {
	for seat, f := range a.Each() {
		if !f.Equal(&b.Players[seat]) {
			return false
		}
	}
	return a.Present == b.Present
}

// verify accepts the next tick as final. Only now is it hashed, however often it was run.
func (t *timeline) verify() {
	tick, in := t.verified, t.inputs.get(t.verified)
	if tick+1 == t.World.Tick() {
		t.hashes[(tick+1)%history] = t.World.Hash()
	} else {
		t.hashes[(tick+1)%history] = t.before[(tick+1)%kept].Hash()
	}
	if recording.WantsState(t.World, t.hashes[tick%history]) {
		recording.NoteState(t.World, t.stateAt(tick))
	}
	recording.NoteTick(t.World, in, t.hashes[(tick+1)%history])
	for seat := 0; tick >= t.reported && in.Present != t.present; seat++ {
		if bit := uint8(1) << seat; in.Present&bit != t.present&bit {
			kind := PlayerJoined
			t.present ^= bit
			if t.present&bit == 0 {
				kind = PlayerLeft
			}
			t.Notify(Event{Kind: kind, Player: seat, Tick: tick})
		}
	}
	t.verified, t.reported = tick+1, max(t.reported, tick+1)
}

// stateAt returns a world that holds the state after so many ticks, or nil if that is no longer kept.
func (t *timeline) stateAt(tick uint64) *ecs.World {
	now := t.World.Tick()
	if tick == now {
		return t.World
	}
	if tick > now || tick < t.start || now-tick >= kept {
		return nil
	}
	return t.inScratch(&t.before[tick%kept])
}

func (t *timeline) inScratch(state *ecs.Snapshot) *ecs.World {
	if t.scratch == nil {
		t.scratch = ecs.NewWorld()
	}
	*recording.Identity(t.scratch) = *recording.Identity(t.World)
	t.scratch.Restore(state)
	return t.scratch
}

// saveAt is stateAt as a save.
func (t *timeline) saveAt(tick uint64) ([]byte, error) {
	w := t.stateAt(tick)
	if w == nil {
		return nil, nil
	}
	const entitySize = 300 // bytes, about
	garbage := w.Len() * entitySize
	save, err := recording.Marshal(w)
	t.scratch = nil // players join too seldom to keep a second world for
	store.Collect(garbage)
	return save, err
}

// Seat returns this machine's player, or wire.Spectator.
func (t *timeline) Seat() int { return t.seat }

// Playing implements [Match].
func (t *timeline) Playing() bool { return t.playing }

// Verified implements [Match].
func (t *timeline) Verified() uint64 { return t.verified }
