package ecs_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/takt3d/takt/ecs"
)

func idle(*ecs.World) {}

func TestOrderFollowsConstraintsThenBandsThenRegistration(t *testing.T) {
	var s ecs.Schedule
	add := func(name string, options ...ecs.Option) {
		s.Add(ecs.FixedUpdate, idle, append(options, ecs.Named(name))...)
	}
	add("physics", ecs.Late())
	add("score", ecs.After("physics"))
	add("steer", ecs.InSet("ai"))
	add("think", ecs.InSet("ai"), ecs.Before("steer"))
	add("sense")
	add("input", ecs.Early())
	s.Add(ecs.FixedUpdate, idle, ecs.Every(2))
	s.ConfigureSet(ecs.FixedUpdate, "ai", ecs.After("sense"))
	want := []string{"input", "sense", "think", "steer", "idle", "physics", "score"}
	if got := s.Systems(ecs.FixedUpdate); !slices.Equal(got, want) {
		t.Errorf("order %v, want %v", got, want)
	}
	if text := s.String(); !strings.Contains(text, "5 idle (every 2 ticks)") {
		t.Errorf("the printed order is\n%s", text)
	}
}

func TestAnOrderingFaultExplainsItself(t *testing.T) {
	var cyclic, misspelt, empty ecs.Schedule
	empty.ConfigureSet(ecs.Update, "ai", ecs.Late())
	cyclic.Add(ecs.Update, idle, ecs.Named("bystander"), ecs.After("a"))
	cyclic.Add(ecs.Update, idle, ecs.Named("a"), ecs.Before("b"))
	cyclic.Add(ecs.Update, idle, ecs.Named("b"), ecs.Before("c"))
	cyclic.Add(ecs.Update, idle, ecs.Named("c"), ecs.Before("a"))
	misspelt.Add(ecs.Update, idle, ecs.Named("physics"))
	misspelt.Add(ecs.Update, idle, ecs.After("phisics"))
	for want, s := range map[string]*ecs.Schedule{"cycle: a -> b -> c -> a;": &cyclic, `the nearest is "physics"`: &misspelt, `set "ai" is configured`: &empty} {
		if err := s.Build(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one with %q", err, want)
		}
	}
}

func TestStatesRunExitThenEnterThenTheRest(t *testing.T) {
	type phase string
	var log []string
	var s ecs.Schedule
	note := func(stage ecs.Stage, text string, options ...ecs.Option) {
		s.Add(stage, func(w *ecs.World) { log = append(log, fmt.Sprint(w.Tick(), text)) }, options...)
	}
	note(ecs.FixedUpdate, "playing", ecs.InState[phase]("play"))
	note(ecs.FixedUpdate, "enter play", ecs.OnEnter[phase]("play"))
	note(ecs.FixedUpdate, "exit menu", ecs.OnExit[phase]("menu"))
	note(ecs.FixedUpdate, "enter menu", ecs.OnEnter[phase]("menu"))
	note(ecs.Update, "show play", ecs.OnEnter[phase]("play"))
	s.Add(ecs.FixedUpdate, func(w *ecs.World) { ecs.SetState[phase](w, "play") }, ecs.RunIf(func(w *ecs.World) bool { return w.Tick() == 1 }))
	ecs.AddState[phase](&s, ecs.FixedUpdate, "menu")
	w := ecs.NewWorld()
	s.RunSetup(w)
	for range 4 {
		s.RunTick(w)
	}
	s.RunFrame(w, 0, 0, nil)
	s.RunFrame(w, 0, 0, nil)
	if want := []string{"0enter menu", "2exit menu", "2enter play", "2playing", "3playing", "4show play"}; !slices.Equal(log, want) {
		t.Errorf("got %q, want %q", log, want)
	}
}

func TestTimersCountWholeTicks(t *testing.T) {
	w := ecs.NewWorld()
	tick(w)
	timer, laps, firstDone := ecs.NewTimer(w, 0.5), 0, uint64(0)
	for range 100 {
		if tick(w); timer.Lap(w) {
			laps++
		}
		if timer.Done(w) && firstDone == 0 {
			firstDone = w.Tick()
		}
		if w.Tick() == 16 && (timer.Fraction(w) != 0.5 || timer.Remaining(w) != 0.25) {
			t.Errorf("half way: %v, %v s left", timer.Fraction(w), timer.Remaining(w))
		}
	}
	if laps != 3 || firstDone != 31 {
		t.Errorf("%d laps, done at tick %d", laps, firstDone)
	}
}

func TestATransitionThatCouldNeverComeIsAPanic(t *testing.T) {
	for remedy, option := range map[string]ecs.Option{"give constants that type": ecs.OnEnter("race"), "changes in Update": ecs.OnEnter(lap("race"))} {
		w, s := ecs.NewWorld(), new(ecs.Schedule)
		ecs.AddState(s, ecs.Update, lap("menu"))
		s.Add(ecs.FixedUpdate, func(*ecs.World) {}, option)
		s.RunSetup(w)
		mustPanic(t, func() { s.RunTick(w) }, remedy)
	}
}
