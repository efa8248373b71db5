package main

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
)

const yard = `{"entities": [
	{"transform": {"position": [0, -0.5, 0]}, "collider": {"box": [20, 1, 20]}},
	{"transform": {"position": [0, 1, 0]}, "collider": {"box": [1, 2, 8]}},
	{"nav.surface": {"baked": "yard.nav"}},
	{"name": "a", "transform": {"position": [-5, 0, 1]}, "nav.agent": {"target": [5, 0, 1]}}]}`

func TestNavFindsPathsAndBakesForRun(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "yard.json", yard)
	writeFile(t, dir, "pairs.json", "\ufeff"+`{"note": 1, "pairs": [[[-5, 0, 1], [5, 0, 1]], [[-5, 0, 1], [50, 0, 1]],]}`)
	var got struct {
		Polygons int
		Paths    []struct {
			Reached bool
			Length  float64
		}
	}
	out := succeed(t, dir, "nav", "yard.json", "--paths", "pairs.json", "--bake", "yard.nav")
	if json.Unmarshal([]byte(out), &got) != nil || len(got.Paths) != 2 || math.Abs(got.Paths[0].Length-12.4) > 0.3 || got.Paths[1].Reached || got.Paths[1].Length != 0 {
		t.Errorf("it printed %s", out)
	}
	if out := succeed(t, dir, "run", "yard.json", "--headless", "--ticks", "300", "--save", "end.json"); strings.Contains(out, "warning") {
		t.Error(out)
	}
	end := readJSON[struct {
		Entities []struct{ Transform struct{ Position [3]float64 } }
	}](t, dir, "end.json")
	if at := end.Entities[3].Transform.Position; math.Hypot(at[0]-5, at[2]-1) > 0.1 {
		t.Errorf("the agent is at %v", at)
	}
}

func TestNavNamesTheFault(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "yard.json", yard)
	writeFile(t, dir, "yard.nav", "")
	writeFile(t, dir, "void.json", `{"entities": []}`)
	writeFile(t, dir, "fine.json", strings.Replace(yard, `"baked": "yard.nav"`, `"cellSize": 0.0001`, 1))
	writeFile(t, dir, "short.json", "{\"pairs\": [\n[[1, 2], [1, 2, 3]]]}")
	for args, want := range map[string]string{
		"void.json": "no ground to walk on", "fine.json": "cellSize is 0.0001", "yard.json --surface b": `named "b"`,
		"yard.json --bake yard.json": "will not replace", "yard.json --paths short.json": "short.json: line 2", "yard.json --paths void.json": `no "pairs"`,
	} {
		if status, out := command(t, dir, append([]string{"nav"}, strings.Fields(args)...)...); status != 1 || !strings.Contains(out, want) {
			t.Errorf("%s: exit %d, and it should say %q:\n%s", args, status, want, out)
		}
	}
}

func TestNavCanSkipAGamesOwnComponents(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "yard.json", yard)
	writeFile(t, dir, "game.json", strings.Replace(yard, `"name": "a",`, `"name": "a", "creep": {"gold": 3},`, 1))
	expectLine(t, dir, 1, `unknown key "creep"`, "nav", "game.json", "--bake", "yard.nav")
	succeed(t, dir, "nav", "game.json", "--skip-unknown", "--bake", "yard.nav")
	skipping := readFile(t, dir, "yard.nav")
	if succeed(t, dir, "nav", "yard.json", "--bake", "yard.nav"); readFile(t, dir, "yard.nav") != skipping {
		t.Error("it bakes another mesh")
	}
}
