// Package examples holds short programs that each show one thing.
package examples

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryExampleRunsAndDraws(t *testing.T) {
	bin := t.TempDir()
	if out, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", bin, "./...").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	programs, _ := filepath.Glob(filepath.Join(bin, "*"))
	if len(programs) < 12 {
		t.Fatalf("only %d examples were built", len(programs))
	}
	for _, program := range programs {
		t.Run(filepath.Base(program), func(t *testing.T) {
			t.Parallel()
			for _, flags := range []string{"--headless --check --ticks 330", "--offscreen --size 160x90 --check-gl --frames 3 --frame-times 100"} {
				cmd := exec.Command(program, strings.Fields(flags)...)
				cmd.Dir = t.TempDir()
				if out, err := cmd.CombinedOutput(); err != nil {
					t.Errorf("%s: %v\n%s", flags, err, out)
				}
			}
		})
	}
}

func TestHelloIsShort(t *testing.T) {
	source, err := os.ReadFile("hello/main.go")
	if err != nil {
		t.Fatal(err)
	}
	code := 0
	for line := range strings.Lines(string(source)) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "//") {
			code++
		}
	}
	if code > 25 {
		t.Errorf("hello has %d lines of code", code)
	}
}

// The plugin is a module of its own, so that it cannot reach the engine's inside.
func TestTheClothPluginWorksFromOutside(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds another module")
	}
	for _, args := range []string{
		"test -ldflags=-w .",
		"run -ldflags=-w ./flags --headless --check --ticks 60",
		"run -ldflags=-w ./flags --offscreen --size 160x90 --check-gl --frames 3",
	} {
		cmd := exec.Command("go", strings.Fields(args)...)
		cmd.Dir = "cloth"
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("go %s: %v\n%s", args, err, out)
		}
	}
}
