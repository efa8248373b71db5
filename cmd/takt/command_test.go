package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/test/testenv"
)

// asCommand, in the environment, makes the test binary be the takt command.
const asCommand = "TAKT_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	if err := os.Setenv(asCommand, "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// command runs takt in a folder with no display, and returns its exit status and all that it printed.
func command(t *testing.T, dir string, args ...string) (int, string) {
	t.Helper()
	cmd := exec.Command(os.Args[0], args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "DISPLAY=", "WAYLAND_DISPLAY=")
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	return cmd.ProcessState.ExitCode(), string(out)
}

func succeed(t *testing.T, dir string, args ...string) string {
	t.Helper()
	status, out := command(t, dir, args...)
	if status != 0 {
		t.Fatalf("takt %q: exit %d\n%s", args, status, out)
	}
	return out
}

func writeFile(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// expectLine runs takt, which must print one line with some text in it, and exit with a status.
func expectLine(t *testing.T, dir string, status int, text string, args ...string) {
	t.Helper()
	if got, out := command(t, dir, args...); got != status || !strings.Contains(out, text) || strings.Count(out, "\n") != 1 {
		t.Errorf("takt %q: exit %d, %q; want %d, %q", args, got, out, status, text)
	}
}

func readJSON[T any](t *testing.T, dir, name string) (v T) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err = errors.Join(err, json.Unmarshal(data, &v)); err != nil {
		t.Fatal(err)
	}
	return v
}

func readPicture(t *testing.T, dir, name string) image.Image {
	t.Helper()
	file, err := os.Open(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	picture, err := png.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

const falling = `{"version": 1, "entities": [
	{"name": "floor", "transform": {"position": [0, -1, 0]}, "collider": {"box": [100, 2, 100]}},
	{"name": "crate", "transform": {"position": [2, 6, 0]}, "body": {}, "collider": {"box": [1, 1, 1]}}]}`

type savedScene struct {
	Entities []struct {
		Name      string
		Transform struct{ Position, Rotation []float64 }
		Body      *struct{ Velocity, AngularVelocity []float64 }
	}
}

func TestRunWritesTheReportAndTheFinalScene(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "s.json", falling)
	succeed(t, dir, "run", "--headless", "s.json", "--ticks", "600", "--report", "r.json", "--save", "out/s.json")
	r := readJSON[loop.Report](t, dir, "r.json")
	if r.Ticks != 600 || r.Frames != 600 || len(r.Hash) != 16 || r.TickMs.Mean <= 0 || r.FrameMs.Max < r.TickMs.Max || r.AllocsPerFrame != 0 {
		t.Errorf("report: %+v", r)
	}
	if text := fmt.Sprint(r.Systems); !strings.Contains(text, "{physics fixedUpdate") {
		t.Errorf("systems: %s", text)
	}
	crate := readJSON[savedScene](t, dir, "out/s.json").Entities[1]
	if y := crate.Transform.Position[1]; crate.Name != "crate" || y < 0.49 || y > 0.51 ||
		len(crate.Transform.Rotation) != 4 || len(crate.Body.Velocity) != 3 || len(crate.Body.AngularVelocity) != 3 {
		t.Errorf("saved: %+v", crate)
	}
	succeed(t, dir, "run", "s.json", "--headless", "--frames", "7", "--frame-times", "50", "--report", "r.json")
	if r := readJSON[loop.Report](t, dir, "r.json"); r.Frames != 7 || r.Ticks != 21 {
		t.Errorf("7 frames of 50 ms: %d frames, %d ticks", r.Frames, r.Ticks)
	}
}

func TestFaultsGiveOneLineAndTheirStatus(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "s.json", falling)
	writeFile(t, dir, "typo.json", strings.Replace(falling, `"body"`, `"bodi"`, 1))
	writeFile(t, dir, "demo.json", `{"entities": [{"cart": {}}]}`)
	writeFile(t, dir, "model.json", `{"entities": [{"model": "s.json"}]}`)
	for args, want := range map[string]string{
		"run absent.json --headless":                             "1 absent.json: no such file",
		"run typo.json --headless":                               `1 typo.json: line 3: entity "crate": unknown key "bodi"; the nearest known key is "body"`,
		"run demo.json --headless --ticks 1":                     `1 unknown key "cart"`,
		"run s.json":                                             "1 there is no display",
		"run model.json --offscreen --frames 1":                  "1 s.json",
		"run s.json --headless --ticks 1 --report s.json/r.json": "1 cannot write s.json/r.json",
		"run":                                      "2 takes one scene file",
		"run s.json --tiks 3":                      "2 the nearest is --ticks",
		"run s.json --edit s.json":                 "2 app.Use(editor.Plugin)",
		"run s.json --record ./s.json":             "2 would overwrite ./s.json",
		"run s.json --size big":                    "2 as 1280x720",
		"run s.json --headless --screenshot s.png": "2 use --offscreen",
		"demo nothing --headless":                  "2 choose from",
		"fly":                                      "2 takt --help",
	} {
		status, out := command(t, dir, strings.Fields(args)...)
		if status != int(want[0]-'0') || !strings.Contains(out, want[2:]) || strings.Count(out, "\n") != 1 {
			t.Errorf("takt %s: exit %d, %q; want %s", args, status, out, want)
		}
	}
}

// colours counts the coarse colours in a picture: a sky and a floor alone have few.
func colours(picture image.Image) int {
	seen := map[[3]uint32]bool{}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			r, g, b, _ := picture.At(x, y).RGBA()
			seen[[3]uint32{r >> 12, g >> 12, b >> 12}] = true
		}
	}
	return len(seen)
}

func TestRunDrawsASceneOfModels(t *testing.T) {
	root, dir := testenv.Shared(t, "gltf", "game", "kaykit-dungeon"), t.TempDir()
	path, _ := filepath.Rel(dir, root)
	writeFile(t, dir, "s.json", strings.ReplaceAll(`{"entities": [
		{"model": "@/floor_tile_large.gltf.glb", "collider": {"model": {"path": "@/floor_tile_large.gltf.glb", "as": "mesh"}}},
		{"model": "@/wall.gltf.glb", "transform": {"position": [0, 0, -2]}},
		{"name": "barrel", "model": "@/barrel_large.gltf.glb", "transform": {"position": [0, 1, 0]}, "body": {},
		 "collider": {"model": {"path": "@/barrel_large.gltf.glb", "as": "hull"}}}]}`, "@", filepath.ToSlash(path)))
	if status, out := command(t, dir, "run", "s.json", "--headless", "--ticks", "1"); status != 1 || !strings.Contains(out, "outside the asset root") {
		t.Errorf("without --assets: exit %d, %s", status, out)
	}
	succeed(t, dir, "run", "s.json", "--assets", root, "--offscreen", "--size", "320x180", "--ticks", "90",
		"--frame-times", "250", "--check-gl", "--screenshot", "s.png", "--save", "saved.json")
	picture := readPicture(t, dir, "s.png")
	if picture.Bounds().Size() != image.Pt(320, 180) || colours(picture) < 40 {
		t.Errorf("the picture is %v, with %d colours", picture.Bounds().Size(), colours(picture))
	}
	if y := readJSON[savedScene](t, dir, "saved.json").Entities[2].Transform.Position[1]; y < -0.1 || y > 0.2 {
		t.Errorf("the barrel rests at a height of %v", y)
	}
	succeed(t, dir, "run", "saved.json", "--assets", root, "--headless", "--ticks", "1")
}
