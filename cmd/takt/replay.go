package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/demos"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/record/recording"
)

type replayCommand struct {
	Info replayInfoCommand `cmd:"" help:"Describe a save or a recording."`
	Diff replayDiffCommand `cmd:"" help:"Find the first tick, entity and field at which two saves or recordings differ."`
}

type replayInfoCommand struct {
	File string `arg:""`
}

func (c *replayInfoCommand) Run() error {
	f, err := recording.Open(c.File)
	if err != nil {
		return err
	}
	state, err := f.State(f.Steps)
	if err != nil {
		return err
	}
	contents, err := state.Contents()
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	exact, whole := "this engine's", "whole"
	if f.EngineRevision != recording.EngineRevision {
		exact = fmt.Sprintf("this engine is %d, so it plays from its keyframes", recording.EngineRevision)
	}
	if f.Damage != nil {
		whole = f.Damage.Error()
	}
	if f.Panicked(f.Steps) {
		whole += "; its last tick panicked"
	}
	length := time.Duration(f.Steps) * time.Second / time.Duration(max(f.TickRate, 1))
	fmt.Printf("game             %q, revision %d\n", f.Game, f.GameRevision)
	fmt.Printf("format version   %d\n", f.Format)
	fmt.Printf("engine revision  %d (%s)\n", f.EngineRevision, exact)
	fmt.Printf("ticks            %d at %d a second (%v)\n", f.Steps, f.TickRate, length.Round(10*time.Millisecond))
	fmt.Printf("keyframes        %d\n", len(f.Keyframes()))
	if f.Crash != "" {
		defer fmt.Printf("\nIt is a crash file, of\n%s", f.CrashReport())
	}
	fmt.Printf("last keyframe    tick %d, %d entities, hash %016x\n", state.Tick, len(contents.Entities), state.Hash)
	fmt.Printf("file             %s\n", whole)
	return nil
}

type replayDiffCommand struct {
	A string `arg:""`
	B string `arg:""`
}

func (c *replayDiffCommand) Run() error {
	a, errA := recording.Open(c.A)
	b, errB := recording.Open(c.B)
	if err := errors.Join(errA, errB); err != nil {
		return err
	}
	differ, err := recording.Diff(os.Stdout, a, b, simulate)
	if err == nil && differ {
		return fmt.Errorf("%s and %s differ", c.A, c.B)
	}
	if err == nil {
		fmt.Println("They are the same.")
	}
	return err
}

// simulate plays a recording of a demo or a scene, if this build repeats it exactly.
func simulate(f *recording.File, step uint64) *store.Encoded {
	var app *takt.App
	switch {
	case len(f.Command) == 2 && f.Command[0] == "demo":
		if i := slices.IndexFunc(demos.All, func(d demos.Demo) bool { return d.Name == f.Command[1] }); i >= 0 {
			app = demos.All[i].New()
		}
	case len(f.Command) == 3 && f.Command[0] == "run":
		app = newSceneApp()
		loop.Of(app).Flags.Assets = f.Command[2]
		if addScene(app, f.Command[1]) != nil {
			return nil
		}
	}
	if app == nil {
		return nil
	}
	l := loop.Of(app)
	l.Flags.Headless, l.Stderr = true, io.Discard
	defer l.Stop() //nolint:errcheck // it writes nothing
	if l.Start() != nil {
		return nil
	}
	player, err := recording.NewPlayer(f, l.World, l.Schedule)
	if err != nil || player.Inexact != nil || player.Seek(step) != nil {
		return nil
	}
	state, _ := l.Store().Encode() // nil on failure
	return state
}
