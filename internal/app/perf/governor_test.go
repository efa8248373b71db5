package perf

import (
	"testing"
	"time"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/render/draw"
)

const budget = time.Second / 60

// govern plays frames on a GPU whose time follows the pixels, is noisy, has spikes, and is reported late.
// Load gives the milliseconds at full size. It returns the changes of notch, and the share of frames over budget.
func govern(g *Governor, frames int, cpu time.Duration, load func(frame int) float64) (changes int, over float64) {
	rand, late := geom.NewRand(1), make([]time.Duration, 3)
	for frame := range frames {
		_, scale := g.Lower(draw.High())
		drawing := time.Duration(load(frame) * (0.15 + 0.85*scale*scale) * (1 - 0.03*float64(g.Notch)) * rand.Range(0.85, 1.15) * 1e6)
		if frame%97 == 0 {
			drawing *= 5
		}
		if max(cpu, drawing) > budget {
			over += 1 / float64(frames)
		}
		before := g.Notch
		late = append(late[1:], drawing)
		g.Note(max(cpu, late[0]), late[0])
		if g.Notch != before {
			changes++
		}
	}
	return changes, over
}

func TestUnderAnySteadyLoadTheGovernorSettlesWithinBudget(t *testing.T) {
	for load := 5.0; load < 45; load += 0.25 {
		g, steady := &Governor{Budget: budget}, func(int) float64 { return load }
		govern(g, 7200, time.Millisecond, steady)
		if changes, over := govern(g, 18000, time.Millisecond, steady); changes > 1 || over > 0.1 || load < 13 && g.Notch > 0 {
			t.Errorf("%v ms: notch %d, %d changes, %.0f%% over", load, g.Notch, changes, 100*over)
		}
	}
}

func TestTheGovernorGivesTheLooksBack(t *testing.T) {
	g := &Governor{Budget: budget}
	govern(g, 300, 0, func(int) float64 { return 40 })
	low := g.Notch
	govern(g, 1800, 0, func(int) float64 { return 8 })
	if q, scale := g.Lower(draw.High()); low < 4 || q != draw.High() || scale != 1 {
		t.Errorf("from notch %d it came to %d", low, g.Notch)
	}
}

func TestALoadThatComesAndGoesIsNotChased(t *testing.T) {
	g, swinging := &Governor{Budget: budget}, func(frame int) float64 { return 9 + 12*float64(frame/240%2) }
	govern(g, 3600, 0, swinging)
	if changes, _ := govern(g, 36000, 0, swinging); changes > 2 {
		t.Errorf("%d changes in ten minutes", changes)
	}
}

func TestSlowTicksCostNoLooks(t *testing.T) {
	g := &Governor{Budget: budget}
	if changes, _ := govern(g, 3600, 2*budget, func(int) float64 { return 3 }); changes > 0 {
		t.Errorf("it went to notch %d", g.Notch)
	}
}
