// Package dev builds and runs a game, and has each new build take over its world.
package dev

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/takt3d/takt/internal/app/livecode"
	"github.com/takt3d/takt/internal/app/loop"
)

type session struct {
	dir    string
	flags  []string
	folder string // of builds and recordings

	game     *game  // nil while none runs
	latest   string // the newest program that compiled
	lastGood string // the newest that took over the world
	builds   int
}

func say(format string, args ...any) { fmt.Fprintf(os.Stderr, "takt dev: "+format+"\n", args...) }

// Run plays the game in dir with some flags, until it ends by itself or ctx does.
func Run(ctx context.Context, dir string, flags []string) (err error) {
	if sources, _ := fs.Glob(os.DirFS(dir), "*.go"); len(sources) == 0 { // the pattern is valid
		return fmt.Errorf("%s holds no Go files; name the folder of a game", dir)
	}
	s := &session{dir: dir, flags: flags}
	if s.folder, err = os.MkdirTemp("", "takt-dev-"); err != nil {
		return err
	}
	defer os.RemoveAll(s.folder)
	watcher, err := Watch(dir, func(err error) { say("%v", err) })
	if err != nil {
		return err
	}
	defer watcher.Close()
	ctx, cancel := context.WithCancel(ctx)
	var background sync.WaitGroup
	defer background.Wait()
	defer cancel()

	watcher.Refresh(ctx)
	built, building := make(chan build, 1), true
	background.Go(func() { built <- s.build(ctx) })
	for {
		var ended, saved chan struct{}
		if s.game != nil {
			ended = s.game.ended
		}
		if !building {
			saved = watcher.Saved
		}
		var over bool
		select {
		case <-ctx.Done():
			return s.stop()
		case <-saved:
			building = true
			background.Go(func() { built <- s.build(ctx) })
		case b := <-built:
			building = false
			if ctx.Err() == nil {
				err = s.adopt(b)
				// Later, so that it does not slow the game's start.
				background.Go(func() {
					select {
					case <-time.After(time.Second / 2):
						watcher.Refresh(ctx)
					case <-ctx.Done():
					}
				})
			}
		case <-ended:
			over, err = s.afterEnd()
		}
		if over || err != nil {
			return err
		}
	}
}

type build struct {
	program string
	problem string // if it did not compile
	took    time.Duration
}

func (s *session) build(ctx context.Context) build {
	start := time.Now()
	s.builds++
	// Each has a folder, since Windows cannot replace a running program, and the game's own name.
	folder := filepath.Join(s.folder, fmt.Sprint("build-", s.builds))
	// Without a debugger's tables it links in about half the time. Stack traces do not need them.
	compile := exec.CommandContext(ctx, "go", "build", "-ldflags=-s -w", "-o", folder+string(filepath.Separator), ".")
	compile.Dir = s.dir
	output, err := compile.CombinedOutput()
	if programs, _ := os.ReadDir(folder); err == nil && len(programs) == 1 {
		return build{program: filepath.Join(folder, programs[0].Name()), took: time.Since(start)}
	}
	return build{problem: cmp.Or(strings.TrimSpace(string(output)), fmt.Sprint(err))}
}

// adopt hands the game over to a build, or shows why it did not compile.
func (s *session) adopt(b build) error {
	if b.problem != "" {
		say("it does not compile; save again once it is mended\n%s", b.problem)
		if s.game != nil {
			s.game.tell(livecode.Command{Problem: "It does not compile.\n" + b.problem})
		}
		return nil
	}
	say("built in %.1f s", b.took.Seconds())
	if s.game != nil {
		s.game.tell(livecode.Command{HandOver: true})
		s.game.await()
		s.retire()
	}
	if s.latest != s.lastGood {
		discard(s.latest)
	}
	s.latest = b.program
	return s.launch(s.latest, livecode.Command{})
}

func discard(program string) {
	if program != "" {
		_ = os.RemoveAll(filepath.Dir(program)) // the whole folder goes at the end
	}
}

// retire forgets a game that has ended, and reports whether it had taken over the world.
func (s *session) retire() (played bool) {
	g := s.game
	s.game, played = nil, livecode.NextRecording(s.folder) != g.before
	if played && g.program != s.lastGood {
		discard(s.lastGood)
		s.lastGood = g.program
	}
	return played
}

// afterEnd deals with a game that has ended unasked, and reports whether the session is over.
func (s *session) afterEnd() (over bool, err error) {
	g := s.game
	played, status := s.retire(), g.process.ProcessState.ExitCode()
	why, crashed := g.failure(s.dir)
	switch {
	case status == livecode.ExitRestart:
		for _, path := range livecode.Recordings(s.folder) {
			err = errors.Join(err, os.Remove(path))
		}
		return false, cmp.Or(err, s.launch(s.latest, livecode.Command{}))
	case status == 0:
		return true, nil
	case !crashed && (status == loop.ExitOverBudget || status == loop.ExitInterrupted || status == loop.ExitUsage && s.lastGood == ""):
		return true, ending(g)
	case s.lastGood == "":
		say("the game failed; save again once it is mended")
		return false, nil
	case g.first.Blank: // it fails even with no systems
		return false, nil
	case g.first.Hold: // it fails even with no ticks, so a frame system does
		g.first.Blank = true
		return false, s.launch(s.lastGood, g.first)
	}
	say("the game failed, and its world is kept; save again once it is mended")
	if played {
		why = "The game failed, and waits as it was just before. Save the mended code, or start afresh with F7.\n" + why
	} else {
		why = "The new build did not start, so the world waits. Save the mended code, or start afresh with F7.\n" + why
	}
	return false, s.launch(s.lastGood, livecode.Command{Problem: why, Hold: true})
}

// stop ends the game in good order, so that it writes what its flags ask for.
func (s *session) stop() error {
	if s.game == nil {
		return nil
	}
	_ = s.game.commands.Close() // or it has ended already
	s.game.await()
	return ending(s.game)
}

func ending(g *game) error {
	if state := g.process.ProcessState; !state.Success() {
		return &loop.StatusError{Status: max(state.ExitCode(), loop.ExitFailed), Err: fmt.Errorf("the game ended with %v", state)}
	}
	return nil
}
