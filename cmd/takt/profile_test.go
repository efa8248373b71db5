package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/takt3d/takt/internal/test/xvfb"
)

func TestProfileReadsATraceAndRefusesOtherFiles(t *testing.T) {
	dir := t.TempDir()
	if status, out := command(t, dir, "demo", "sandbox", "--headless", "--ticks", "40", "--trace", "t.json", "--report", "r.json", "--budget", "1ns"); status != 3 {
		t.Fatalf("exit %d\n%s", status, out)
	}
	if out := succeed(t, dir, "profile", "t.json"); !strings.Contains(out, "40 frames") || !strings.Contains(out, "wrote t.html") {
		t.Error(out)
	}
	if out := succeed(t, dir, "profile", "diff", "t.json", "t.json"); !strings.Contains(out, "noise") || strings.Contains(out, "slower") {
		t.Error(out)
	}
	if status, out := command(t, dir, "profile", "r.json"); status != 1 || !strings.Contains(out, "r.json is not a whole trace") {
		t.Errorf("exit %d\n%s", status, out)
	}
}

func TestTheOverlayAndInspectorAnswerInARealWindow(t *testing.T) {
	dir := t.TempDir()
	scene := filepath.Join(dir, "scene.json")
	text := `{"version": 1, "entities": [{"name": "crate", "transform": {"position": [0, 0, 0]}}]}`
	if err := os.WriteFile(scene, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	game := xvfb.Start(t, ".", os.Args[0], "run", scene, "--size", "800x480", "--check-gl", "--frame-times", "17", "--budget", "1h",
		"--capture", dir, "--save", filepath.Join(dir, "s.json"))
	do := func(args ...string) {
		game.Do(args...)
		game.AwaitFrames(3)
	}
	do("key", "F2", "key", "F3")
	do("mousemove", "100", "175", "click", "1") // the first entity
	do("mousemove", "260", "272", "click", "1") // its Position.X
	do("type", "12.5")
	do("key", "Return")
	do("key", "F4")
	game.Interrupt()
	game.Wait()
	if saved, _ := os.ReadFile(filepath.Join(dir, "s.json")); !strings.Contains(string(saved), "12.5") {
		t.Errorf("the edit is not in the scene:\n%s", saved)
	}
	if captures, _ := filepath.Glob(filepath.Join(dir, "frame-*.takt")); len(captures) != 1 {
		t.Errorf("F4 wrote %v", captures)
	}
}
