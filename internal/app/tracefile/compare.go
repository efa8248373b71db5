package tracefile

import (
	"errors"
	"slices"
	"strings"
)

// Runs merges the traces of one build playing one recording. The nth span of a label is then the same
// work in each, and noise only adds time, so the least of them is the best measure of it.
type Runs struct {
	all    Trace
	halves [2]Trace // of the odd runs, and the even
	count  int
}

// Add takes in another run.
func (r *Runs) Add(t *Trace) error {
	if r.count > 0 && len(t.Frames) != len(r.all.Frames) {
		return errors.New("two runs of the same build had different numbers of frames")
	}
	r.all.Frames = t.Frames
	r.all.keepLeast(t)
	r.halves[r.count%2].keepLeast(t)
	r.count++
	return nil
}

func (t *Trace) keepLeast(other *Trace) {
	for _, l := range other.Labels {
		if l.Category == "physics worker" || l.Category == "setup" { // how the first is shared out differs in each run
			continue
		}
		i := slices.IndexFunc(t.Labels, func(known Label) bool { return known.Category == l.Category && known.Name == l.Name })
		if i < 0 {
			t.Labels = append(t.Labels, Label{l.Category, l.Name, slices.Clone(l.Lengths)})
			continue
		}
		for k, least := 0, t.Labels[i].Lengths; k < min(len(least), len(l.Lengths)); k++ {
			least[k] = min(least[k], l.Lengths[k])
		}
	}
}

// Compare is [Diff] for two builds. A change counts only if each half of the runs shows it alone, so
// that a run which the machine made slow or fast throughout cannot pass for one.
func Compare(a, b *Runs) []Change {
	changes := Diff(&a.all, &b.all)
	for half := range a.halves {
		verdicts := map[string]string{}
		for _, c := range Diff(&a.halves[half], &b.halves[half]) {
			verdicts[c.After.title()] = c.direction()
		}
		for i, c := range changes {
			if c.direction() != "" && verdicts[c.After.title()] != c.direction() {
				changes[i].Verdict = "noise"
			}
		}
	}
	return changes
}

// direction is "slower", "faster" or "".
func (c Change) direction() string {
	if word := strings.TrimSuffix(c.Verdict, " p99"); word == "slower" || word == "faster" {
		return word
	}
	return ""
}

// Slower names what has become slower, leaving out frames, ticks and stages if a part of them explains it.
func Slower(changes []Change) []string {
	var parts, wholes []string
	for _, c := range changes {
		switch {
		case c.direction() != "slower" || max(c.Before.P99, c.After.P99) < 2*leastMs:
		case c.After.Category == "loop" || c.After.Category == "stage":
			wholes = append(wholes, c.After.title())
		default:
			parts = append(parts, c.After.title())
		}
	}
	if len(parts) == 0 {
		return wholes
	}
	return parts
}
