package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/takt3d/takt/internal/app/loop"
)

func TestASeekPastTheLastTickIsRefused(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "s.json", falling)
	succeed(t, dir, "run", "s.json", "--headless", "--ticks", "30", "--record", "r.takt")
	succeed(t, dir, "run", "s.json", "--headless", "--replay", "r.takt", "--seek", "20", "--ticks", "20")
	expectLine(t, dir, 2, "--seek 20 is past --ticks 10", "run", "s.json", "--headless", "--replay", "r.takt", "--seek", "20", "--ticks", "10")
}

func TestAPictureOfNoFramesRunsNoTick(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "s.json", falling)
	succeed(t, dir, "run", "s.json", "--offscreen", "--size", "64x36", "--frames", "0", "--frame-times", "50", "--screenshot", "s.png", "--report", "r.json")
	if r := readJSON[loop.Report](t, dir, "r.json"); r.Ticks != 0 || colours(readPicture(t, dir, "s.png")) < 3 {
		t.Errorf("%d ticks ran, or the picture is blank", r.Ticks)
	}
}

func TestAHangUpStillWritesTheFiles(t *testing.T) {
	if runtime.GOOS == "windows" || signal.Ignored(syscall.SIGHUP) {
		t.Skip("there is no SIGHUP here")
	}
	dir := t.TempDir()
	writeFile(t, dir, "s.json", falling)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, os.Args[0], "run", "s.json", "--headless", "--report", "r.json")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), loop.PulseVariable+"=pulse")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
		if info, err := os.Stat(filepath.Join(dir, "pulse")); err == nil && info.Size() > 0 {
			break
		}
	}
	if err := errors.Join(cmd.Process.Signal(syscall.SIGHUP), cmd.Wait()); err != nil || readJSON[loop.Report](t, dir, "r.json").Ticks == 0 {
		t.Errorf("it ended with %v, or on tick 0", err)
	}
}
