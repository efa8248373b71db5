package loop_test

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/app/loop"
)

func TestAGameInItsOwnProcess(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a game")
	}
	game := filepath.Join(t.TempDir(), "game.exe")
	if out, err := exec.Command("go", "build", "-o", game, "./testdata/faulty").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	t.Run("--check finds state in globals, and a count of workers", func(t *testing.T) {
		for fault, fails := range map[string]bool{"none": false, "cache": true, "workers": true} {
			out, err := exec.Command(game, "--headless", "--check", "--ticks", "90", "--fault", fault).CombinedOutput()
			named := strings.Contains(string(out), "main.Score.Points")
			if (err != nil) != fails || named != fails || !fails && len(out) > 0 {
				t.Errorf("%s: %v: %s", fault, err, out)
			}
		}
	})
	t.Run("a second interrupt ends a tick that never would", func(t *testing.T) {
		if runtime.GOOS == "windows" {
			t.Skip("Windows cannot send an interrupt")
		}
		var stderr strings.Builder
		cmd := exec.CommandContext(t.Context(), game, "--headless", "--fault", "hang")
		cmd.Stderr = &stderr
		stdout, _ := cmd.StdoutPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
		bufio.NewScanner(stdout).Scan()
		for range 2 {
			_ = cmd.Process.Signal(os.Interrupt) // the status tells
			time.Sleep(300 * time.Millisecond)
		}
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != loop.ExitInterrupted || !strings.Contains(stderr.String(), "main.spin") {
			t.Errorf("%v: %s", err, &stderr)
		}
	})
}

func TestAnOutputThatCannotBeWrittenFailsBeforeSetup(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	for name := range strings.FieldsSeq("record save save-state report trace screenshot cpuprofile exectrace capture") {
		app, path := takt.New(), filepath.Join(file, "out")
		app.Setup(func(*ecs.World) { t.Errorf("--%s: setup ran", name) })
		if err := app.Run("--offscreen", "--ticks", "1", "--"+name, path); err == nil || !strings.Contains(err.Error(), "cannot write "+path) {
			t.Errorf("--%s: %v", name, err)
		}
	}
}
