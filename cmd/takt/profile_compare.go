package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/app/tracefile"
)

// minCompareFrames is the least that can be judged: three to each of ten batches.
const minCompareFrames = 30

type profileCompareCommand struct {
	A      string   `arg:"" help:"The game's program before the change."`
	B      string   `arg:"" help:"The program after it."`
	Replay string   `required:"" placeholder:"F" help:"The recording that both play."`
	Runs   int      `default:"8" help:"How often each is run, from 4 to 100."`
	Args   []string `arg:"" optional:"" help:"Arguments for both, after --. They run headless, unless --offscreen is among them."`
}

func (c *profileCompareCommand) Run() error {
	if c.Runs < 4 || c.Runs > 100 {
		return loop.Usagef("--runs must be from 4 to 100")
	}
	dir, err := os.MkdirTemp("", "takt-compare-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	var runs [2]tracefile.Runs
	programs := [2]string{c.A, c.B}
	for i := range 2 * c.Runs {
		side := (i + i/2) % 2 // A B B A, so that a machine's drift falls on both alike
		trace, err := c.play(programs[side], filepath.Join(dir, "trace.json"))
		if err == nil {
			err = runs[side].Add(trace)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", programs[side], err)
		}
	}
	changes := tracefile.Compare(&runs[0], &runs[1])
	tracefile.PrintDiff(os.Stdout, changes)
	if slower := tracefile.Slower(changes); len(slower) > 0 {
		return &loop.StatusError{Status: loop.ExitOverBudget, Err: fmt.Errorf("slower beyond noise: %s", strings.Join(slower, ", "))}
	}
	fmt.Println("\nnothing is slower beyond noise")
	return nil
}

func (c *profileCompareCommand) play(program, trace string) (*tracefile.Trace, error) {
	mode := []string{"--headless"}
	if slices.Contains(c.Args, "--offscreen") {
		mode = []string{"--frame-times", "16.667"}
	}
	if info, err := os.Stat(program); err == nil && info.IsDir() {
		return nil, loop.Usagef("it is a folder; build the game, and name its program")
	} else if err == nil {
		program, _ = filepath.Abs(program) // or a bare name would be looked for on the PATH
	}
	cmd := exec.Command(program, slices.Concat(c.Args, mode, []string{"--replay", c.Replay, "--trace", trace})...)
	if out, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w\n%s", err, bytes.TrimSpace(out))
	}
	defer os.Remove(trace)
	t, err := tracefile.Open(trace)
	if err == nil && len(t.Frames) < minCompareFrames {
		err = fmt.Errorf("%s lasts %d frames, and at least %d are needed", c.Replay, len(t.Frames), minCompareFrames)
	}
	return t, err
}
