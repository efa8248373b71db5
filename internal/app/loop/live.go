//go:build !takt_release && !js

package loop

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/app/livecode"
	"github.com/takt3d/takt/internal/record/inputframe"
	"github.com/takt3d/takt/internal/record/recording"
	"github.com/takt3d/takt/internal/stock/patch"
	"github.com/takt3d/takt/systems"
)

const (
	// liveKeyframeSeconds bounds how much of the past a crash has to run again, and how far F6 overshoots.
	liveKeyframeSeconds = 4
	// maxLiveRecording is the bytes after which a new recording is begun, so that old ones can go.
	maxLiveRecording = 256 << 20
	// stuckAfter is how long a frame may keep a new build waiting.
	stuckAfter = 5 * time.Second
)

// liveCode is a game's side of takt dev.
type liveCode struct {
	loop     *Loop
	folder   string
	first    livecode.Command
	commands chan livecode.Command
	heeded   atomic.Bool // the request to hand over
	keys     []input.Source
	notes    liveNotes

	file     *os.File
	writer   *recording.Writer
	hasInput bool // the open recording has
}

// attachLiveCode starts listening to takt dev, if that is what runs the game.
func (l *Loop) attachLiveCode() error {
	folder := os.Getenv(livecode.FolderVariable)
	if folder == "" {
		return nil
	}
	c := &liveCode{loop: l, folder: folder, commands: make(chan livecode.Command, 16)}
	lines := json.NewDecoder(bufio.NewReader(os.Stdin))
	nothing, err := os.Open(os.DevNull)
	if err := errors.Join(err, os.Unsetenv(livecode.FolderVariable), lines.Decode(&c.first)); err != nil {
		return fmt.Errorf("cannot hear takt dev: %w", err)
	}
	l.live, l.Realtime, l.Tools.Problem, os.Stdin = c, true, c.first.Problem, nothing
	go c.listen(lines)
	return nil
}

func (c *liveCode) listen(lines *json.Decoder) {
	defer close(c.commands)
	for {
		var command livecode.Command
		if lines.Decode(&command) != nil {
			return
		}
		if command.HandOver {
			time.AfterFunc(stuckAfter, c.endIfStuck)
		}
		c.commands <- command
	}
}

func (c *liveCode) endIfStuck() {
	if !c.heeded.Load() {
		fmt.Fprintf(c.loop.Stderr, "the game is stuck, so the new build takes its world from a second before, in %s\n", mainStack())
		os.Exit(livecode.ExitHandedOver)
	}
}

// startLiveCode takes over the last build's world, and starts recording for the next.
func (l *Loop) startLiveCode() error {
	c := l.live
	if c == nil {
		return nil
	}
	l.BeforeFrame = append(l.BeforeFrame, c.beforeFrame)
	c.restoreNotes()
	if l.Flags.Replay != "" { // each build plays it from the start
		return nil
	}
	if err := c.carryWorld(); err != nil {
		return fmt.Errorf("this build cannot take over the world: %w", err)
	}
	if c.first.Hold {
		l.Driver = heldDriver{l.Driver}
	}
	input.DevicesOf(l.World).Filter(c.take)
	l.AfterTick = append(l.AfterTick, c.afterTick)
	l.OnStop = append(l.OnStop, c.closeRecording)
	return c.openRecording()
}

// newest returns the latest recording that accept takes, or nil.
func (c *liveCode) newest(accept func(*recording.File) bool) *recording.File {
	all := livecode.Recordings(c.folder)
	for i := len(all) - 1; i >= 0; i-- {
		file, err := recording.Open(all[i])
		if err != nil {
			continue // its game ended before it had written anything
		}
		if len(file.Keyframes()) > 0 && accept(file) {
			file.Name = "the last build's world"
			return file
		}
		file.Close()
	}
	return nil
}

func (c *liveCode) carryWorld() error {
	l, start := c.loop, c.loop.World.Tick()
	if l.Flags.value("edit") != "" {
		return nil // the editor plays from the end of setup, and keeps its own document
	}
	file := c.newest(func(*recording.File) bool { return true })
	if file == nil {
		return nil
	}
	defer file.Close()
	end := file.Steps
	if file.Panicked(end) {
		end--
	}
	step, err := c.loadAt(file, end)
	// After a crash, the ticks since the last keyframe are run again.
	tape := recording.Tape{File: file}
	l.Store().Silently(func() {
		for ; err == nil && step < end; step++ {
			if _, err = tape.Read(step, inputframe.Current(l.World)); err == nil {
				l.Schedule.RunTick(l.World)
			}
		}
	})
	// In a match, --ticks names the last tick. Otherwise it counts, and must go on from the builds before.
	if played := int64(l.World.Tick()) - int64(start); l.Flags.Ticks > 0 && l.Flags.value("host")+l.Flags.value("join") == "" {
		l.Flags.Ticks -= min(max(played, 0), l.Flags.Ticks)
	}
	return err
}

// loadAt loads the last state at or before a step, as a save is loaded, and returns that state's step.
func (c *liveCode) loadAt(file *recording.File, step uint64) (uint64, error) {
	state, err := file.State(step)
	if err != nil {
		return 0, err
	}
	loaded, err := c.loop.Store().Load(state)
	if err != nil {
		return 0, err
	}
	if len(loaded.Dropped) > 0 {
		c.loop.Warn(fmt.Errorf("this build has no place for %s", strings.Join(loaded.Dropped, ", ")))
	}
	patch.Apply(c.loop.World)
	return file.StateStep(step), nil
}

func (c *liveCode) openRecording() (err error) {
	if c.file, err = os.Create(livecode.NextRecording(c.folder)); err != nil {
		return fmt.Errorf("cannot keep the world for the next build: %w", err)
	}
	c.writer, c.hasInput = recording.Start(c.loop.World, c.file), false
	return nil
}

func (c *liveCode) closeRecording() error {
	if c.writer == nil {
		return nil
	}
	err := errors.Join(c.writer.Close(), c.file.Close())
	c.writer = nil
	if err != nil {
		return fmt.Errorf("cannot keep the world for the next build: %w", err)
	}
	return nil
}

func (c *liveCode) afterTick(in *inputframe.Tick) error {
	if !c.hasInput && isDeliberate(in) {
		// Older recordings were kept for F6. The one before this stays, in case this one is never written.
		c.hasInput = true
		all := livecode.Recordings(c.folder)
		for _, path := range all[:max(len(all)-2, 0)] {
			_ = os.Remove(path) // the whole folder goes when takt dev ends
		}
	}
	if c.writer.Steps()%uint64(liveKeyframeSeconds*c.loop.World.TickRate()) != 0 {
		return nil
	}
	c.writer.WantKeyframe()
	if info, err := c.file.Stat(); err == nil && info.Size() > maxLiveRecording {
		return errors.Join(c.closeRecording(), c.openRecording())
	}
	return nil
}

func (c *liveCode) take(e input.Event) bool {
	ours := e.Source == input.KeyF6 || e.Source == input.KeyF7
	if ours && e.Kind == input.Changed && e.Value > 0 {
		c.keys = append(c.keys, e.Source)
	}
	return ours
}

func (c *liveCode) beforeFrame() error {
	l := c.loop
	l.Realtime = true // the end of a match clears it
	c.restoreCameras()
	if c.first.Blank && l.Cover == nil {
		l.Cover = l.blankCover()
	}
	select {
	case command, more := <-c.commands:
		l.Tools.Problem, ecs.Resource[systems.Screen](l.World).Redraw = command.Problem, true
		if command.HandOver {
			c.exit(livecode.ExitHandedOver)
		}
		if !more {
			l.Quit()
		}
	default:
	}
	keys := c.keys
	c.keys = nil
	for _, key := range keys {
		if key == input.KeyF7 {
			c.exit(livecode.ExitRestart)
		}
		if err := c.playAgain(); err != nil {
			return err
		}
	}
	return nil
}

// exit ends the process for the next build, without the files that flags ask for at a game's end.
func (c *liveCode) exit(status int) {
	c.heeded.Store(true)
	if err := errors.Join(c.saveNotes(), c.loop.Stop()); err != nil {
		c.loop.Warn(err)
	}
	os.Exit(status)
}

// heldDriver runs no ticks.
type heldDriver struct{ Driver }

func (heldDriver) Advance(l *Loop, _ int) error {
	l.Alpha = 1
	return nil
}

func (heldDriver) Done(*Loop) bool { return false }

// blankCover shows an empty world in place of the game's.
func (l *Loop) blankCover() func(dt float64) *ecs.World {
	blank := ecs.NewWorld()
	return func(float64) *ecs.World {
		screen := ecs.Resource[systems.Screen](l.World)
		screen.Redraw = true
		ecs.SetResource(blank, *screen)
		systems.DrawList(blank).Reset()
		return blank
	}
}
