//go:build cgo

package costs_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/takt3d/takt/profile"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/app/costs"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/app/ranking"
	"github.com/takt3d/takt/internal/test/gltftest"
	"github.com/takt3d/takt/systems"
)

// cubes is a model of so many cubes.
func cubes(n int) *fstest.MapFile {
	f := gltftest.New()
	cube := f.Cube(1)
	for range n {
		f.Add("nodes", gltftest.Object{"mesh": cube})
	}
	return &fstest.MapFile{Data: f.GLB()}
}

// yard is an ordinary scene, in which a test plants one costly thing.
func yard(plant func(w *ecs.World)) *takt.App {
	app := takt.New(takt.Assets(fstest.MapFS{"crate.glb": cubes(1), "barrel.glb": cubes(2), "statue.glb": cubes(1500)}))
	app.Setup(func(w *ecs.World) {
		w.Spawn(ecs.Name("floor"), systems.At(0, -0.5, 0), systems.Box(60, 1, 60))
		for i := range 6 {
			x := float64(2*i - 5)
			w.Spawn(systems.At(x, 0.5, -3), systems.Box(1, 1, 1), systems.Dynamic(), systems.Model{Path: []string{"crate.glb", "barrel.glb"}[i%2]})
			lamp := systems.PointLight(assets.White, 2)
			lamp.Range = 1
			w.Spawn(ecs.Name(fmt.Sprint("lamp ", i)), systems.At(x, 1.5, -3), lamp)
		}
		w.SpawnVisual(systems.At(0, 2, 10), systems.Camera{})
		plant(w)
	})
	return app
}

// first plays a game with --costs, and returns the first row of each table.
func first(t *testing.T, app *takt.App, flags ...string) map[string]ranking.Row {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.json")
	if err := app.Run(append(flags, "--costs", "--report", path)...); err != nil {
		t.Fatal(err)
	}
	var report loop.Report
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, &report) != nil {
		t.Fatalf("%v: %s", err, data)
	}
	rows := map[string]ranking.Row{}
	for _, table := range report.Costs {
		if len(table.Rows) > 0 {
			rows[table.Title] = table.Rows[0]
		}
	}
	return rows
}

func drawn(size string) []string {
	return []string{"--offscreen", "--size", size, "--frames", "3", "--frame-times", "17", "--check-gl"}
}

func TestAHeavyModelAndItsMaterialAreNamedFirst(t *testing.T) {
	app := yard(func(w *ecs.World) { w.Spawn(systems.At(0, 1, 5), systems.Model{Path: "statue.glb"}) })
	rows := first(t, app, append(drawn("96x64"), "--quality", "lowest")...)
	if model := rows[costs.Models]; model.Name != "statue.glb" || model.Values[1] != 1500*12 || !strings.HasPrefix(rows[costs.Materials].Name, "statue.glb: ") || rows[costs.Assets].Name != "statue.glb" {
		t.Errorf("%+v", rows)
	}
}

func TestALightWithHeavyShadowsIsNamedFirst(t *testing.T) {
	app := yard(func(w *ecs.World) {
		chandelier := systems.PointLight(assets.White, 5)
		chandelier.Range, chandelier.Shadows = 4, true
		w.Spawn(ecs.Name("chandelier"), systems.At(0, 2, 0), chandelier)
	})
	if light := first(t, app, append(drawn("96x64"), "--quality", "low")...)[costs.Lights]; light.Name != `point light, entity "chandelier"` || light.Values[1] == 0 {
		t.Errorf("%+v", light)
	}
}

func TestALightThatReachesEverythingIsNamedFirst(t *testing.T) {
	app := yard(func(w *ecs.World) {
		for i := range 40 { // so that lighting costs far more than any noise
			flood := systems.PointLight(assets.White, 1)
			flood.Range = 100
			w.Spawn(ecs.Name("floodlight"), systems.At(float64(i), 9, 0), flood)
		}
	})
	if light := first(t, app, append(drawn("256x192"), "--quality", "lowest")...)[costs.Lights]; light.Name != `point light, entity "floodlight"` || light.Values[0] == 0 {
		t.Errorf("%+v", light)
	}
}

func TestABodyWithTooManyContactsIsNamedFirst(t *testing.T) {
	app := yard(func(w *ecs.World) {
		w.Spawn(ecs.Name("tray"), systems.At(10, 0.1, 10), systems.Box(8, 0.2, 8), systems.Dynamic())
		for i := range 49 {
			w.Spawn(ecs.Name("die"), systems.At(float64(7+i%7), 0.45, float64(7+i/7)), systems.Box(0.5, 0.5, 0.5), systems.Dynamic())
		}
	})
	if body := first(t, app, "--headless", "--ticks", "10")[costs.Bodies]; body.Name != `entity "tray"` || body.Values[0] != 50 {
		t.Errorf("%+v", body)
	}
}

type (
	// Journal, Casing and Seen are three ways to leak.
	Journal struct{ Lines []string }
	Casing  struct{ Age int }
	Seen    struct{ Ticks map[uint64]int }
	// Terrain is larger than any of the leaks, and steady.
	Terrain struct{ Heights []float64 }
)

func TestALeakIsNamedFirstBesideWhatIsOnlyLarge(t *testing.T) {
	var hero ecs.Entity
	notes := assets.NewKind(func(fs.FS, string) (*[]byte, error) { return new(make([]byte, 1024)), nil })
	for want, leak := range map[string]func(w *ecs.World){
		"slices, maps and strings in costs_test.Journal": func(w *ecs.World) {
			j := ecs.Mut[Journal](w, hero)
			j.Lines = append(j.Lines, fmt.Sprint("tick ", w.Tick()))
		},
		"entities with Casing, Transform": func(w *ecs.World) { w.Spawn(Casing{}, systems.At(0, 0, 0)) },
		"resource costs_test.Seen":        func(w *ecs.World) { ecs.Resource[Seen](w).Ticks[w.Tick()]++ },
		"assets notes/*.txt":              nil,
	} {
		app := yard(func(w *ecs.World) {
			hero = w.Spawn(Journal{}, Terrain{make([]float64, 1<<17)})
			ecs.SetResource(w, Seen{map[uint64]int{}})
		})
		if leak != nil {
			app.FixedUpdate(leak)
		} else {
			app.Update(func(w *ecs.World) {
				_, _ = notes.Load(systems.Assets(w), fmt.Sprint("notes/", w.Tick(), ".txt")).Wait()
			})
		}
		if rows := first(t, app, "--headless", "--ticks", "200"); rows[costs.Growth].Name != want || rows[costs.Components].Name != "costs_test.Terrain" {
			t.Errorf("%s: %+v", want, rows)
		}
	}
}

var garbage []byte

func TestEachKindOfBudgetFailsARunAndNamesItsCause(t *testing.T) {
	for budget, cause := range map[string]string{
		"gpu=1us": "models: statue.glb", "draws=2": "draw calls)", "triangles=10000": "models: statue.glb (18000 triangles)",
		"allocs=2": "update litter (3 objects)", "memory=1kB": "assets: statue.glb", "gpu-memory=1KiB": "gpu-memory was above",
		"gpu=1h,draws=99,triangles=1e6,allocs=9999,memory=1.5 GiB,gpu-memory=1gb": "",
	} {
		app := yard(func(w *ecs.World) { w.Spawn(systems.At(0, 1, 5), systems.Model{Path: "statue.glb"}) })
		app.Update(func(*ecs.World) {
			for range 3 {
				garbage = make([]byte, 64)
			}
		}, ecs.Named("litter"))
		loop.Of(app).Stderr = io.Discard
		err := app.Run("--offscreen", "--size", "32x24", "--quality", "lowest", "--frames", "6", "--frame-times", "17", "--budget", budget)
		status, failed := errors.AsType[*loop.StatusError](err)
		if cause == "" && err != nil || cause != "" && (!failed || status.Status != loop.ExitOverBudget || !strings.Contains(err.Error(), cause)) {
			t.Errorf("--budget %s: %v", budget, err)
		}
	}
}

func TestAnAmountNeedsItsRightForm(t *testing.T) {
	for _, budget := range []string{"draws=-1", "draws=1.5", "draws=", "allocs=3MB", "memory=256", "memory=NaNMB", "memory=1TB", "gpu=8", "drws=5"} {
		if status, ok := errors.AsType[*loop.StatusError](takt.New().Run("--headless", "--budget", budget)); !ok || status.Status != loop.ExitUsage {
			t.Errorf("--budget %s: %v", budget, status)
		}
	}
}

func TestTheGPUIsTimedOnlyForAReader(t *testing.T) {
	for _, flags := range [][]string{{}, {"--overlay"}, {"--budget", "gpu=1h"}} {
		app := yard(func(*ecs.World) {})
		if err := app.Run(slices.Concat(drawn("32x24"), flags, []string{"--quality", "lowest"})...); err != nil {
			t.Fatal(err)
		}
		if times := app.World().Profiler().Read(nil, profile.GPUTrack, new(uint64)); (len(times) > 0) != (len(flags) > 0) {
			t.Errorf("%v: %d passes were timed", flags, len(times))
		}
	}
}
