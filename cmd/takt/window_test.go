package main

import (
	"image"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/test/xvfb"
)

func TestTheSandboxAnswersRealKeysInARealWindow(t *testing.T) {
	dir := t.TempDir()
	// With these frame times every frame runs a tick, so that however slowly it is
	// drawn, a ball is in the air by the frame after its key.
	game := xvfb.Start(t, "Takt sandbox", os.Args[0], "demo", "sandbox", "--size", "320x200", "--check-gl", "--frame-times", "17",
		"--save", filepath.Join(dir, "s.json"), "--screenshot", filepath.Join(dir, "s.png"))
	game.Do("windowsize", "--sync", game.Window, "400", "240")
	game.Do("mousemove", "100", "100")
	game.AwaitFrames(2)
	game.Do("key", "space")
	game.AwaitFrames(3)
	// A quarter turn to the right, at 0.1° a count, then a second throw.
	game.Do("mousedown", "3")
	game.AwaitFrames(3)
	for range 9 {
		game.Do("mousemove_relative", "100", "0")
		game.AwaitFrames(1)
	}
	game.Do("mouseup", "3", "key", "space")
	game.AwaitFrames(3)
	game.Do("key", "Escape")
	game.Wait()

	var headings []float64
	for _, e := range readJSON[savedScene](t, dir, "s.json").Entities {
		if e.Name == "ball" {
			headings = append(headings, math.Atan2(e.Body.Velocity[0], -e.Body.Velocity[2])*180/math.Pi)
		}
	}
	if len(headings) != 2 || math.Abs(headings[1]-84) > 2 {
		t.Errorf("the balls fly at %v° right of north; want two, the second at 84°", headings)
	}
	if picture := readPicture(t, dir, "s.png"); picture.Bounds().Size() != image.Pt(400, 240) || colours(picture) < 20 {
		t.Errorf("the last picture is %v, with %d colours", picture.Bounds().Size(), colours(picture))
	}
}

func TestAReplayPausesSeeksAndFreesItsCameraByKeys(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "s.json", falling)
	succeed(t, dir, "run", "s.json", "--headless", "--ticks", "2000", "--record", "r.takt")
	// At this frame length a tick takes 16,000 frames, so only the keys move it.
	game := xvfb.Start(t, "s.json", os.Args[0], "run", filepath.Join(dir, "s.json"), "--size", "160x90", "--frame-times", "0.001", "--check-gl",
		"--replay", filepath.Join(dir, "r.takt"), "--seek", "700", "--report", filepath.Join(dir, "report.json"))
	for _, key := range []string{"space", "Right", "Right", "Left", "c", "period"} {
		game.Do("key", key)
		game.AwaitFrames(2)
	}
	game.Interrupt()
	game.Wait()
	if r := readJSON[loop.Report](t, dir, "report.json"); r.Ticks != 700+300+1 {
		t.Errorf("it stopped on tick %d", r.Ticks)
	}
}
