package loop

import (
	"errors"
	"fmt"
	"math/big"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/takt3d/takt/internal/base/atomicfile"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/platform/page"
	"github.com/takt3d/takt/internal/record/recording"
)

const (
	// continueVariable tells a process that --check started it: the step to start from, the workers, and the recording.
	continueVariable = "TAKT_CHECK_CONTINUE"
	// continuingMark is the line by which that process says that it has got as far as Run.
	continuingMark = "takt: continuing\n"
)

// hasRun is set by the first Run, the only one that starting the program again leads to.
var hasRun atomic.Bool

// secondProcess is the last step of --check. A fresh process continues from a save,
// and so lacks whatever play has left in globals.
type secondProcess struct {
	loop   *Loop
	file   *atomicfile.Scratch
	writer *recording.Writer
	saves  []uint64 // the steps of the saves so far, and of the next
}

// startSecondProcess records the run for it, or returns nil if there is to be none.
func (l *Loop) startSecondProcess(firstRun bool) (*secondProcess, error) {
	if !l.Flags.Check || !firstRun || page.Present || testing.Testing() || l.Profiling.reproduce != "" {
		return nil, nil
	}
	file, err := atomicfile.NewScratch()
	if err != nil {
		return nil, fmt.Errorf("--check needs a temporary file: %w", err)
	}
	p := &secondProcess{l, file, recording.Start(l.World, file), []uint64{1}}
	l.Store().AfterTick = append(l.Store().AfterTick, p.saveIfDue)
	l.OnStop = append(l.OnStop, func() error {
		_ = p.writer.Close() // run has reported any error
		return file.Close()
	})
	return p, nil
}

// saveIfDue saves each time that the run has doubled, since its length is not known. The
// steps are prime, so that none falls on the beat of something that a game does periodically.
func (p *secondProcess) saveIfDue() {
	if step := p.writer.Steps(); step >= p.saves[len(p.saves)-1] {
		p.writer.WantKeyframe()
		next := 2*step + 1
		for !new(big.Int).SetUint64(next).ProbablyPrime(0) {
			next += 2
		}
		p.saves = append(p.saves[:len(p.saves)-1], step, next)
	}
}

func (p *secondProcess) run() error {
	if err := p.writer.Close(); err != nil {
		return fmt.Errorf("--check cannot save the game: %w", err)
	}
	var from uint64
	for _, step := range p.saves {
		if step <= p.writer.Steps()*2/3 {
			from = step
		}
	}
	workers := 1
	if p.loop.Flags.Workers == 1 {
		workers = 3
	}
	program, err := os.Executable()
	if err != nil {
		p.loop.Warn(fmt.Errorf("--check cannot start a second process: %w", err))
		return nil
	}
	var stderr strings.Builder
	cmd, path := &exec.Cmd{Path: program, Args: os.Args, Dir: startDir, Stderr: &stderr}, p.file.Name()
	if !p.file.Named() {
		cmd.ExtraFiles, path = []*os.File{p.file.File}, "/dev/fd/3"
		if _, err := p.file.Seek(0, 0); err != nil { // on macOS the position is shared
			return err
		}
	}
	cmd.Env = append(os.Environ(), fmt.Sprintf("%s=%d %d %s", continueVariable, from, workers, path))
	err = cmd.Run()
	switch before, report, started := strings.Cut(stderr.String(), continuingMark); {
	case !started:
		p.loop.Warn(fmt.Errorf("--check could not repeat the run in a second process, which ended before its first tick (%v): %.400s", err, before))
	case err != nil:
		return fmt.Errorf("a new process with --workers %d, continuing from a save after %d ticks, fails: %s", workers, from, strings.TrimSpace(report))
	}
	return nil
}

// startDir is the folder that the program's arguments are relative to.
var startDir, _ = os.Getwd()

// continueAndExit is the whole run of the second process.
func (l *Loop) continueAndExit(task string) {
	parts := append(strings.SplitN(task, " ", 3), "", "")
	from, errFrom := strconv.ParseUint(parts[0], 10, 64)
	workers, errWorkers := strconv.Atoi(parts[1])
	l.continuing, l.Flags.Workers, l.Flags.Headless = true, workers, true
	err := errors.Join(errFrom, errWorkers)
	if err == nil {
		err = l.Start()
	}
	if err == nil {
		fmt.Fprint(os.Stderr, continuingMark)
		err = l.continueFrom(parts[2], from)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(ExitFailed)
	}
	os.Exit(0)
}

func (l *Loop) continueFrom(path string, step uint64) error {
	file, err := recording.Open(path)
	if err != nil {
		return err
	}
	file.Name = "the save"
	player, err := recording.NewPlayer(file, l.World, l.Schedule)
	if err == nil {
		err = player.Load(step)
	}
	store.Of(l.World).Silently(func() {
		for err == nil && player.Inexact == nil && !player.Done() {
			err = player.Advance(nil)
		}
	})
	if _, differs := errors.AsType[*recording.Mismatch](err); differs {
		tick := l.World.Tick() - 1
		return fmt.Errorf("tick %d gives another result%s; keep what ticks read in components or resources, not in globals,"+
			" and run takt vet", tick, player.Explain())
	}
	if err == nil && player.Inexact != nil {
		return errors.New("the state that it loads is not the one that was saved")
	}
	return err
}
