package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/base/atomicfile"
	"github.com/takt3d/takt/internal/base/diskpath"
	"github.com/takt3d/takt/internal/base/jsonc"
	"github.com/takt3d/takt/nav"
	"github.com/takt3d/takt/nav/navmesh"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

type navCommand struct {
	Scene       string `arg:"" help:"A scene file or a glTF level. If it has no nav.surface, it is given the default one."`
	Paths       string `placeholder:"PAIRS.json" help:"Find a path for each of {\"pairs\": [[[x, y, z], [x, y, z]], ...]}, and print JSON."`
	Bake        string `placeholder:"FILE" help:"Write the mesh to a file, for the surface's \"baked\"."`
	Surface     string `placeholder:"NAME" help:"The entity whose nav.surface to use (default: the first)."`
	Assets      string `placeholder:"DIR" help:"The folder that the scene's files must be in (default: its own)."`
	SkipUnknown bool   `help:"Pass over keys that takt does not know, such as a game's own components."`
	Workers     int    `default:"1" help:"The threads that bake. Times are CPU time, of all of them."`
}

var navSurfaces = ecs.NewQuery1(ecs.Write[nav.Surface]())

func (c *navCommand) Run() (err error) {
	var pairs [][2]geom.Vec3
	if c.Paths != "" {
		pairs, err = readPairs(c.Paths)
		if err != nil {
			return err
		}
	}
	if c.Bake != "" {
		if err := atomicfile.Try(c.Bake); err != nil {
			return err
		}
		if isOtherFile(c.Bake) {
			return fmt.Errorf("%s: it is not a navigation mesh, so --bake will not replace it", c.Bake)
		}
		// The scene may name the file already, and would be refused without it.
		if _, missing := os.Lstat(c.Bake); missing != nil && os.WriteFile(c.Bake, nil, 0o644) == nil {
			defer func() {
				if err != nil {
					os.Remove(c.Bake)
				}
			}()
		}
	}
	mesh, took, err := c.bake()
	if err != nil {
		return err
	}
	if c.Bake != "" {
		data, _ := mesh.MarshalBinary() // It cannot fail.
		if err := atomicfile.WriteBytes(c.Bake, data); err != nil {
			return err
		}
	}
	if c.Paths != "" {
		return printPaths(mesh, took, pairs)
	}
	fmt.Printf("%d polygons, baked in %.1f ms\n", mesh.Polygons(), took.Seconds()*1e3)
	return nil
}

func isOtherFile(path string) bool {
	if atomicfile.IsStream(path) {
		return false
	}
	old, _ := os.ReadFile(path)
	return len(old) > 0 && !bytes.HasPrefix(old, []byte("TAKTNAV"))
}

// bake sets the scene up as a game would, with only the chosen surface, and times the plugin's bake.
func (c *navCommand) bake() (mesh navmesh.Mesh, took time.Duration, err error) {
	app := newSceneApp()
	args := []string{"--headless", "--workers", strconv.Itoa(c.Workers)}
	loop.Of(app).Flags.Assets = c.Assets
	if err := c.addScene(app); err != nil {
		return mesh, 0, err
	}
	if c.Assets != "" {
		args = append(args, "--assets", c.Assets)
	}
	var surface ecs.Entity
	app.Setup(func(w *ecs.World) {
		var err error
		surface, err = c.chooseSurface(w)
		app.Fail(err)
		runtime.GC() // Reading the scene is not part of the bake.
		took = -cpuTime()
	}, ecs.Named("nav.choose"), ecs.Late(), ecs.After("physics.sync"), ecs.Before("nav.bake"))
	app.Setup(func(w *ecs.World) {
		took += cpuTime()
		mesh = nav.Query(w, surface).Mesh
	}, ecs.Named("nav.take"), ecs.Late(), ecs.After("nav.bake"))
	// The plugin reports a mesh's faults on the first tick.
	if err := app.Run(append(args, "--ticks", "1")...); err != nil {
		return mesh, 0, err
	}
	if mesh.Polygons() == 0 {
		return mesh, 0, fmt.Errorf("%s: %w", c.Scene, navmesh.ErrNoGround)
	}
	return mesh, took, nil
}

func (c *navCommand) addScene(app *takt.App) error {
	if !c.SkipUnknown || !strings.EqualFold(filepath.Ext(c.Scene), ".json") {
		return addScene(app, c.Scene)
	}
	root := cmp.Or(c.Assets, diskpath.Dir(c.Scene))
	text, errText := os.ReadFile(c.Scene)
	draft, errDraft := scene.NewDraft(c.Scene, root) // which reads as the editor does
	if err := cmp.Or(errText, errDraft); err != nil {
		return err
	}
	loop.Of(app).Config.AssetDir = root
	app.Setup(func(w *ecs.World) {
		_, err := draft.StandIn(w, text)
		app.Fail(err)
		w.Spawn(systems.At(0, 0, 0), scene.Level{Path: draft.Path()})
	}, ecs.Named("scene"))
	return nil
}

func (c *navCommand) chooseSurface(w *ecs.World) (chosen ecs.Entity, err error) {
	if c.Surface != "" {
		chosen, _ = w.Find(c.Surface)
		if !ecs.Has[nav.Surface](w, chosen) {
			return 0, fmt.Errorf("%s: no entity with a nav.surface is named %q", c.Scene, c.Surface)
		}
	} else if navSurfaces.Count(w) == 0 {
		return w.Spawn(nav.NewSurface()), nil
	}
	for e := range navSurfaces.Entities(w) {
		if c.Surface == "" && (chosen == 0 || e < chosen) {
			chosen = e
		}
	}
	navSurfaces.Each(w, func(e ecs.Entity, s *nav.Surface) {
		s.Baked = ""
		if e != chosen {
			ecs.Remove[nav.Surface](w.Defer(), e)
		}
	})
	for e := range ecs.NewQuery(ecs.With[nav.Agent]()).Entities(w) {
		ecs.Remove[nav.Agent](w.Defer(), e)
		ecs.Set(w.Defer(), e, nav.Ignore{})
	}
	return chosen, nil
}

func readPairs(path string) (pairs [][2]geom.Vec3, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	r, found := jsonc.NewReader(data), false
	for key := range r.Object() {
		if !jsonc.Is(key, "pairs") {
			r.Skip()
			continue
		}
		found = true
		for range r.Array() {
			at := r.Position()
			var points []geom.Vec3
			for range r.Array() {
				var numbers []float64
				for range r.Array() {
					numbers = append(numbers, r.Number())
				}
				if len(numbers) != 3 {
					r.FailAt(at, "a point has %d numbers, but must be [x, y, z]", len(numbers))
					break
				}
				points = append(points, geom.V(numbers[0], numbers[1], numbers[2]))
			}
			if len(points) != 2 {
				r.FailAt(at, "a pair has %d points, but must have 2", len(points))
				break
			}
			pairs = append(pairs, [2]geom.Vec3(points))
		}
	}
	r.End()
	if r.Err != nil {
		return nil, fmt.Errorf("%s: %w", path, r.Err)
	}
	if !found {
		return nil, fmt.Errorf(`%s: it has no "pairs"`, path)
	}
	return pairs, nil
}

func printPaths(mesh navmesh.Mesh, baking time.Duration, pairs [][2]geom.Vec3) error {
	type answer struct {
		Reached bool    `json:"reached"`
		Length  float64 `json:"length"`
	}
	var (
		query   = navmesh.Query{Mesh: mesh}
		path    navmesh.Path
		answers = make([]answer, len(pairs))
		faults  = make([]error, len(pairs))
	)
	runtime.GC() // or the bake's garbage would be charged to the paths
	if len(pairs) > 0 {
		_ = query.Path(pairs[0][0], pairs[0][1], &path) // A query's first use allocates its memory.
	}
	took := -cpuTime()
	for i, pair := range pairs {
		faults[i] = query.Path(pair[0], pair[1], &path)
		if path.Reached {
			answers[i] = answer{true, path.Length()}
		}
	}
	took += cpuTime()
	round := func(x float64) float64 { return math.Round(x*1e3) / 1e3 }
	const maxWarnings = 5
	warned := 0
	for i, err := range faults {
		answers[i].Length = round(answers[i].Length)
		if errors.Is(err, navmesh.ErrOffMesh) {
			err = fmt.Errorf("its start, %v: %w", pairs[i][0], err)
		}
		if err != nil && warned < maxWarnings {
			fmt.Fprintf(os.Stderr, "takt: warning: pair %d: %v\n", i, err)
			warned++
		}
	}
	return json.NewEncoder(os.Stdout).Encode(struct {
		Bake     float64  `json:"bake_ms"`
		Polygons int      `json:"polygons"`
		Query    float64  `json:"query_us"`
		Paths    []answer `json:"paths"`
	}{round(baking.Seconds() * 1e3), mesh.Polygons(), round(took.Seconds() * 1e6 / float64(max(1, len(pairs)))), answers})
}
