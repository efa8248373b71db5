package recording

import (
	"fmt"
	"io"
	"slices"

	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/record/inputframe"
)

// Simulator returns a file's state after so many steps, by playing it; nil if it cannot.
type Simulator func(f *File, step uint64) *store.Encoded

const maxDifferences = 10

// pair is two files, and the step of each from which they are compared.
type pair struct {
	files [2]*File
	skip  [2]uint64
	base  uint64 // the number that is shown for that step
}

// Diff writes where two saves or recordings first differ, and reports whether they do.
// A recording that starts partway through the other is compared from there.
func Diff(out io.Writer, a, b *File, simulate Simulator) (differ bool, err error) {
	p := pair{files: [2]*File{a, b}}
	linedUp, differ, err := p.lineUp(out)
	if err != nil {
		return false, err
	}
	if !linedUp {
		if differ, err := p.diffStored(out, "at the start", 0); differ || err != nil {
			return differ, err
		}
	}
	var step uint64
	var inputs string
	if !differ {
		if step, inputs, differ, err = p.firstMismatch(); err != nil {
			return false, err
		}
	}
	if !differ {
		longer := a
		if p.steps(1) > p.steps(0) {
			longer = b
		}
		if p.steps(0) != p.steps(1) {
			fmt.Fprintf(out, "They agree for %d ticks, and then %s goes on alone.\n", step, longer.Name)
		}
		return p.steps(0) != p.steps(1), nil
	}
	fmt.Fprintf(out, "The hashes first differ after tick %d.\n", p.base+step)
	if inputs != "" {
		fmt.Fprintln(out, inputs)
	} else if step > 0 {
		fmt.Fprintln(out, "The inputs agree up to there, so the simulations themselves differ.")
	}
	return true, p.show(out, step, simulate)
}

func (p *pair) steps(i int) uint64 { return p.files[i].Steps - p.skip[i] }

// lineUp skips what one recording has before the world's tick on which the other
// starts, if it holds that tick, and reports whether their hashes differ there.
func (p *pair) lineUp(out io.Writer) (linedUp, differ bool, err error) {
	starts, err := p.stored(0)
	if err != nil || starts[0].Tick == starts[1].Tick {
		return false, false, err
	}
	early, late := 0, 1
	if starts[0].Tick > starts[1].Tick {
		early, late = 1, 0
	}
	if p.files[late].Steps == 0 {
		return false, false, nil
	}
	step, hash, found, err := p.files[early].findTick(starts[late].Tick)
	if !found || err != nil {
		return false, false, err
	}
	p.skip[early], p.base = step, starts[late].Tick
	fmt.Fprintf(out, "%s starts after tick %d, so they are compared from there.\n", p.files[late].Name, p.base)
	return true, hash != starts[late].Hash, nil
}

// findTick returns the first step after which the world's own count is tick, and the hash there.
func (f *File) findTick(tick uint64) (step, hash uint64, found bool, err error) {
	for from, i := uint64(0), 0; i < len(f.keyframes); {
		state, err := f.State(from)
		if err != nil {
			return 0, 0, false, err
		}
		to := f.Steps
		i = f.keyframeBefore(from) + 1
		if i < len(f.keyframes) {
			to = f.keyframes[i].step
		}
		switch ahead := tick - state.Tick; {
		case ahead == 0:
			return from, state.Hash, true, nil
		case tick > state.Tick && ahead <= to-from:
			hash, err = (&Tape{File: f}).Read(from+ahead-1, new(inputframe.Tick))
			return from + ahead, hash, true, err
		}
		from = to
	}
	return 0, 0, false, nil
}

// firstMismatch returns the first step that led to different hashes, or else the
// steps in common, and describes the first difference of input up to there.
func (p *pair) firstMismatch() (step uint64, inputs string, found bool, err error) {
	tapes, in := [2]Tape{{File: p.files[0]}, {File: p.files[1]}}, new([2]inputframe.Tick)
	for ; step < min(p.steps(0), p.steps(1)); step++ {
		var hashes [2]uint64
		for i := range tapes {
			if hashes[i], err = tapes[i].Read(p.skip[i]+step, &in[i]); err != nil {
				return step, inputs, false, err
			}
		}
		for player := 0; player < inputframe.MaxPlayers && inputs == ""; player++ {
			if (in[0].Present^in[1].Present)>>player&1 == 1 || !in[0].Players[player].Equal(&in[1].Players[player]) {
				inputs = fmt.Sprintf("The input of player %d first differs on tick %d.", player, p.base+step+1)
			}
		}
		if hashes[0] != hashes[1] {
			return step + 1, inputs, true, nil
		}
	}
	return step, inputs, false, nil
}

// show writes how the states differ after a step, or as soon after it as can be had.
func (p *pair) show(out io.Writer, step uint64, simulate Simulator) (err error) {
	a, b := p.files[0], p.files[1]
	for i, f := range p.files {
		if f.Panicked(p.skip[i] + step) {
			fmt.Fprintf(out, "In %s, that tick panicked.\n", f.Name)
			return nil
		}
	}
	if x, y := simulate(a, p.skip[0]+step), simulate(b, p.skip[1]+step); x != nil && y != nil {
		_, err = p.diffStates(out, fmt.Sprintf("after tick %d", p.base+step), step, [2]*store.Encoded{x, y})
		return err
	}
	for _, stored := range a.Keyframes() {
		if next := stored - p.skip[0]; stored >= p.skip[0]+step && slices.Contains(b.Keyframes(), p.skip[1]+next) {
			if _, err = p.diffStored(out, fmt.Sprintf("after tick %d, the next that both files hold", p.base+next), next); next == step {
				return err
			}
			break
		}
	}
	ticks := fmt.Sprint(p.skip[0] + step)
	if p.skip[0] != p.skip[1] {
		ticks += fmt.Sprintf(" (%d for %s)", p.skip[1]+step, b.Name)
	}
	fmt.Fprintf(out, "To see tick %d itself, play each with --headless --replay FILE --ticks %s --save-state NEW, and compare those.\n", p.base+step, ticks)
	return err
}

// stored returns each file's last stored state at or before a step.
func (p *pair) stored(step uint64) (states [2]*store.Encoded, err error) {
	for i, f := range p.files {
		if states[i], err = f.State(p.skip[i] + step); err != nil {
			break
		}
	}
	return states, err
}

func (p *pair) diffStored(out io.Writer, when string, step uint64) (bool, error) {
	states, err := p.stored(step)
	if err != nil {
		return false, err
	}
	return p.diffStates(out, when, step, states)
}

func (p *pair) diffStates(out io.Writer, when string, step uint64, states [2]*store.Encoded) (bool, error) {
	if states[0].Hash == states[1].Hash {
		return false, nil
	}
	var contents [2]*store.Contents
	for i, f := range p.files {
		var err error
		if contents[i], err = states[i].Contents(); err != nil {
			return true, fmt.Errorf("%s: %w", f.Name, err)
		}
	}
	if x, y := states[0].Tick, states[1].Tick; x != y {
		when += fmt.Sprintf(" (the world's tick %d, against %d)", x, y)
	} else if step == 0 && x > 0 {
		when = fmt.Sprintf("after tick %d", x)
	}
	fmt.Fprintf(out, "The states differ %s:\n", when)
	for _, d := range contents[0].Diff(contents[1], maxDifferences) {
		fmt.Fprintf(out, "  %s\n", d)
	}
	return true, nil
}
