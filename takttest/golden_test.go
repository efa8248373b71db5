package takttest_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/takttest"
)

type Score struct{ Points int }

var collect = input.NewAction("collect")

// complaints notes what would have failed a test.
type complaints struct {
	testing.TB
	text string
}

func (c *complaints) Errorf(format string, args ...any) { c.text += fmt.Sprintf(format, args...) }

// play collects a coin on the third of four ticks, and marks the trace before and after.
func play(t testing.TB, worth int, others ...ecs.Name) *takttest.Game {
	app := takt.New(takt.WithoutPhysics())
	app.Setup(func(w *ecs.World) {
		w.Spawn(ecs.Name("hero"), Score{})
		for _, name := range others {
			w.Spawn(name, Score{})
		}
	})
	app.FixedUpdate(func(w *ecs.World) {
		if hero, _ := w.Find("hero"); collect.Pressed(w) {
			ecs.Mut[Score](w, hero).Points += worth
		}
	})
	game := takttest.Start(t, app)
	game.Ticks(2)
	game.Mark()
	game.Tap(collect)
	game.Ticks(1)
	game.Mark()
	game.Ticks(1)
	return game
}

func TestAGoldenTraceAcceptsTheSameGameAndExplainsAnother(t *testing.T) {
	path := filepath.Join(t.TempDir(), "coin.trace")
	t.Setenv(takttest.UpdateVariable, "1")
	play(t, 10, "rival").Golden(path)
	t.Setenv(takttest.UpdateVariable, "")
	play(t, 10, "rival").Golden(path)

	for _, c := range []struct {
		worth  int
		others []ecs.Name
		want   []string // in the first difference that is not a hash
	}{
		{25, []ecs.Name{"rival"}, []string{"tick 3", "hero", "Score.Points = 25, want 10"}},
		{10, nil, []string{"tick 2", "rival", "is gone"}},
		{10, []ecs.Name{"rival", "guest"}, []string{"tick 2", "guest", "is new"}},
	} {
		heard := &complaints{TB: t}
		play(heard, c.worth, c.others...).Golden(path)
		first := ""
		for _, line := range strings.Split(heard.text, "\n")[1:] {
			if first == "" && !strings.Contains(line, "hash") {
				first = line
			}
		}
		for _, want := range c.want {
			if !strings.Contains(first, want) {
				t.Errorf("the first difference lacks %q:\n%s", want, heard.text)
			}
		}
	}
}

func TestDiffIsEmptyOnlyForEqualSimulations(t *testing.T) {
	a, b := play(t, 10).World, play(t, 10).World
	b.SpawnVisual(ecs.Name("spark"))
	if diff := takttest.Diff(a, b); diff != "" {
		t.Errorf("equal games differ:\n%s", diff)
	}
	diff := takttest.Diff(a, play(t, 25).World)
	for _, want := range []string{"hero", "Points", "10", "25"} {
		if !strings.Contains(diff, want) {
			t.Errorf("the difference lacks %q:\n%s", want, diff)
		}
	}
}
