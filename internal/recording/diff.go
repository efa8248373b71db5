package recording

import (
	"fmt"
	"io"
	"slices"

	"github.com/takt3d/takt/internal/inputframe"
	"github.com/takt3d/takt/internal/store"
)

// Simulator returns a file's state after so many steps, by playing it; nil if it cannot.
type Simulator func(f *File, step uint64) *store.Encoded

const maxDifferences = 10

// Diff writes where two saves or recordings first differ, and reports whether they do.
func Diff(out io.Writer, a, b *File, simulate Simulator) (differ bool, err error) {
	if differ, err := diffStates(out, "at the start", 0, a, b, (*File).State); differ || err != nil {
		return differ, err
	}
	step, inputs, found, err := firstMismatch(a, b)
	if err != nil {
		return false, err
	}
	if !found {
		if a.Steps != b.Steps {
			fmt.Fprintf(out, "They agree for %d ticks, and then %s goes on alone.\n", step, slices.MaxFunc([]*File{a, b}, byLength).Name)
		}
		return a.Steps != b.Steps, nil
	}
	fmt.Fprintf(out, "The hashes first differ after tick %d.\n", step)
	if inputs != "" {
		fmt.Fprintln(out, inputs)
	} else {
		fmt.Fprintln(out, "The inputs agree up to there, so the simulations themselves differ.")
	}
	if x, y := simulate(a, step), simulate(b, step); x != nil && y != nil {
		states := map[*File]*store.Encoded{a: x, b: y}
		_, err = diffStates(out, fmt.Sprintf("after tick %d", step), step, a, b, func(f *File, _ uint64) (*store.Encoded, error) { return states[f], nil })
		return true, err
	}
	for _, stored := range a.Keyframes() {
		if stored >= step && slices.Contains(b.Keyframes(), stored) {
			if _, err = diffStates(out, fmt.Sprintf("after tick %d, the next that both files hold", stored), stored, a, b, (*File).State); stored == step {
				return true, err
			}
			break
		}
	}
	fmt.Fprintf(out, "To see tick %d itself, play each with --headless --replay FILE --ticks %[1]d --save-state NEW, and compare those.\n", step)
	return true, err
}

func byLength(a, b *File) int { return int(a.Steps - b.Steps) }

// firstMismatch returns the first step that led to different hashes, or else the
// steps in common, and describes the first difference of input up to there.
func firstMismatch(a, b *File) (step uint64, inputs string, found bool, err error) {
	tapes, in := [2]Tape{{File: a}, {File: b}}, new([2]inputframe.Tick)
	for ; step < min(a.Steps, b.Steps); step++ {
		var hashes [2]uint64
		for i := range tapes {
			if hashes[i], err = tapes[i].Read(step, &in[i]); err != nil {
				return step, inputs, false, err
			}
		}
		for player := 0; player < inputframe.MaxPlayers && inputs == ""; player++ {
			if (in[0].Present^in[1].Present)>>player&1 == 1 || !in[0].Players[player].Equal(&in[1].Players[player]) {
				inputs = fmt.Sprintf("The input of player %d first differs on tick %d.", player, step+1)
			}
		}
		if hashes[0] != hashes[1] {
			return step + 1, inputs, true, nil
		}
	}
	return step, inputs, false, nil
}

func diffStates(out io.Writer, when string, step uint64, a, b *File, state func(*File, uint64) (*store.Encoded, error)) (bool, error) {
	var states [2]*store.Encoded
	var contents [2]*store.Contents
	for i, f := range []*File{a, b} {
		var err error
		if states[i], err = state(f, step); err != nil {
			return false, err
		}
	}
	if states[0].Hash == states[1].Hash {
		return false, nil
	}
	for i, f := range []*File{a, b} {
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
