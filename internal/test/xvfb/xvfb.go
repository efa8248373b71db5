// Package xvfb lets a test drive a game in a real window, with real key events,
// on a virtual X server of its own.
package xvfb

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/test/testenv"
)

// patience is how long anything may take on a loaded machine.
const patience = 2 * time.Minute

// Game is a program with a window.
type Game struct {
	// Window is the window's X id.
	Window string

	t       testing.TB
	display string
	pulse   string // a file that grows by a byte a frame
	cmd     *exec.Cmd
	output  testenv.Output
	exited  chan error
}

// Build compiles a main package of this module, and returns the program's path.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), filepath.Base(pkg))
	cmd := exec.Command("go", "build", "-o", program, pkg)
	cmd.Dir = testenv.Root(t)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return program
}

// sharedVariable names the display that [Share] has started.
const sharedVariable = "TAKT_TEST_DISPLAY"

// Share gives all the programs that a test starts from now on one server, as wine needs.
func Share(t testing.TB) {
	display := startServer(t)
	t.Setenv("DISPLAY", display)
	t.Setenv(sharedVariable, display)
}

func startServer(t testing.TB) (display string) {
	if shared := os.Getenv(sharedVariable); shared != "" {
		return shared
	}
	server := exec.Command(testenv.Tool(t, "Xvfb"), "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset")
	ready, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	})
	number, err := bufio.NewReader(ready).ReadString('\n')
	if err != nil {
		t.Fatalf("Xvfb did not start: %v", err)
	}
	return ":" + strings.TrimSpace(number)
}

// Start runs a program, waits for a window whose title matches a pattern, and gives it the focus.
func Start(t testing.TB, title, program string, args ...string) *Game {
	t.Helper()
	testenv.Tool(t, "xdotool")
	g := &Game{t: t, display: startServer(t), cmd: exec.Command(program, args...), exited: make(chan error, 1)}
	g.pulse = filepath.Join(t.TempDir(), "pulse")
	g.cmd.Env = append(os.Environ(), "DISPLAY="+g.display, loop.PulseVariable+"="+g.pulse)
	g.cmd.Stdout, g.cmd.Stderr = &g.output, &g.output
	if err := g.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() { g.exited <- g.cmd.Wait() }()
	t.Cleanup(func() { _ = g.cmd.Process.Kill() })
	g.Focus(title)
	g.Do("windowmove", g.Window, "0", "0")
	return g
}

// Focus waits for a window whose title matches a pattern, and gives it the focus.
func (g *Game) Focus(title string) {
	g.t.Helper()
	g.Until("a window opens", func() bool {
		found, _ := g.xdotool("search", "--onlyvisible", "--name", title)
		g.Window, _, _ = strings.Cut(found, "\n")
		return g.Window != ""
	})
	g.Do("windowfocus", "--sync", g.Window)
}

// Output returns what the program has printed so far.
func (g *Game) Output() string { return g.output.String() }

func (g *Game) xdotool(args ...string) (string, error) {
	cmd := exec.Command("xdotool", args...)
	cmd.Env = g.cmd.Env
	out, err := cmd.Output()
	return string(out), err
}

// Do runs xdotool commands, such as "key", "space", and returns what they print.
func (g *Game) Do(args ...string) string {
	g.t.Helper()
	out, err := g.xdotool(args...)
	if err != nil {
		g.t.Fatalf("xdotool %q: %v", args, err)
	}
	return out
}

// Until waits for a condition, and fails if the game exits first.
func (g *Game) Until(what string, condition func() bool) {
	g.t.Helper()
	for deadline := time.Now().Add(patience); !condition(); time.Sleep(5 * time.Millisecond) {
		if len(g.exited) > 0 {
			g.t.Fatalf("the game exited (%v) before %s:\n%s", <-g.exited, what, &g.output)
		}
		if time.Now().After(deadline) {
			g.t.Fatalf("gave up waiting until %s:\n%s", what, &g.output)
		}
	}
}

// Wait waits for the game to exit by itself, without error, and returns what it printed.
func (g *Game) Wait() string {
	g.t.Helper()
	return g.wait(false)
}

// WaitForFailure is Wait for a game that is to exit with an error.
func (g *Game) WaitForFailure() string {
	g.t.Helper()
	return g.wait(true)
}

func (g *Game) wait(fails bool) string {
	g.t.Helper()
	select {
	case err := <-g.exited:
		if (err != nil) != fails {
			g.t.Fatalf("the game ended with the error %v:\n%s", err, &g.output)
		}
	case <-time.After(patience):
		g.t.Fatal("the game did not exit")
	}
	return g.output.String()
}

// AwaitFrames waits until the game has begun and finished n more frames, so that it has seen all input so far.
func (g *Game) AwaitFrames(n int) {
	g.t.Helper()
	count := func() int64 {
		info, err := os.Stat(g.pulse)
		if err != nil {
			return 0
		}
		return info.Size()
	}
	target := count() + int64(n) + 1
	g.Until("frames are drawn", func() bool { return count() >= target })
}

// Interrupt asks the game to end, as Ctrl+C does.
func (g *Game) Interrupt() {
	if err := g.cmd.Process.Signal(os.Interrupt); err != nil {
		g.t.Fatal(err)
	}
}
