//go:build cgo

package scene_test

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/audio"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/base/wavfile"
	"github.com/takt3d/takt/internal/test/gltftest"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

// countingFS counts the times that any file but a scene is read.
type countingFS struct {
	fstest.MapFS
	reads atomic.Int32
}

func (c *countingFS) Open(name string) (fs.File, error) {
	if path.Ext(name) != ".json" {
		c.reads.Add(1)
	}
	return c.MapFS.Open(name)
}

func crypt(t *testing.T) *countingFS {
	var wall bytes.Buffer
	sound := filepath.Join(t.TempDir(), "drip.wav")
	if err := errors.Join(png.Encode(&wall, image.NewGray(image.Rect(0, 0, 1024, 2048))), wavfile.Write(sound, 8000, make([][2]float32, 800))); err != nil {
		t.Fatal(err)
	}
	drip, _ := os.ReadFile(sound)
	return &countingFS{MapFS: fstest.MapFS{
		"wall.png": {Data: wall.Bytes()}, "drip.wav": {Data: drip}, "yard.glb": yard(1, gltftest.Object{}),
		"crypt.json": {Data: []byte(`{"version": 1, "environment": {"fog": {"density": 0.01}}, "entities": [
			{"name": "wall", "collider": {"box": [2, 2, 2]}, "material": {"texture": "wall.png"}, "audio.source": {"path": "drip.wav"}},
			{"model": "yard.glb", "collider": {"model": "yard.glb"}, "visual.glow": "#ff0000"},
			{"light": {"intensity": 5}, "transform": {"position": [0, 3, 2]}, "emitter": {"rate": 500}}
		]}`)},
	}}
}

func TestARequestedLevelIsReadyBeforeItShows(t *testing.T) {
	files := crypt(t)
	app, level := takt.New(takt.Assets(files)), ecs.Entity(0)
	app.Use(audio.Plugin)
	app.Setup(func(w *ecs.World) {
		level = w.Spawn(systems.At(0, 0, 0), scene.Level{})
		w.SpawnVisual(systems.At(0, 1, 8), systems.Camera{})
		w.SpawnVisual(systems.At(0, 9, 0), systems.Sun())
	})
	g := takttest.Start(t, app, "--offscreen", "--size", "64x48", "--quality", "lowest", "--check-gl", "--audio-out", filepath.Join(t.TempDir(), "out.wav"))
	renderer := loop.Of(app).Display.Renderer
	g.Ticks(2)
	empty := g.Screenshot()
	scene.RequestLevel(g.World, level, "crypt.json")
	progress, steps := 0.0, 0
	for deadline := time.Now().Add(time.Minute); progress < 1; g.Ticks(1) {
		now, stats := scene.PrepareLevel(g.World, "crypt.json"), renderer.Stats()
		if now < progress || stats.Compiled > 1 || stats.UploadedBytes > 3<<20 || !bytes.Equal(g.Screenshot().Pix, empty.Pix) || time.Now().After(deadline) {
			t.Fatalf("from %v to %v, with %+v", progress, now, stats)
		}
		if now > progress {
			progress, steps = now, steps+1
		}
		if progress == 1 {
			break
		}
	}
	reads := files.reads.Load()
	for range 10 {
		g.Ticks(1)
		if stats := renderer.Stats(); stats.Compiled > 0 || stats.UploadedBytes > 64<<10 || files.reads.Load() != reads {
			t.Fatalf("%d files were read late, and %+v", files.reads.Load()-reads, stats)
		}
	}
	if _, spawned := g.World.Find("wall"); !spawned || steps < 3 || bytes.Equal(g.Screenshot().Pix, empty.Pix) {
		t.Errorf("spawned %v, after %d steps", spawned, steps)
	}
}

func TestPreparingALevelChangesNoTick(t *testing.T) {
	for _, file := range []string{"crypt.json", "yard.glb", "missing.json"} {
		for _, edited := range []bool{false, true} {
			var hashes [3]uint64
			for i, ahead := range []uint64{0, 1, 9} { // never, too late to be ready, and in good time
				files := crypt(t)
				app, level := takt.New(takt.Assets(files)), ecs.Entity(0)
				loop.Of(app).Stderr = t.Output()
				app.Use(audio.Plugin)
				app.Setup(func(w *ecs.World) { level = w.Spawn(systems.At(0, 0, 0), scene.Level{}) })
				app.FixedUpdate(func(w *ecs.World) {
					if w.Tick() == 10 {
						ecs.Mut[scene.Level](w, level).Path = file
					}
				})
				g := takttest.Start(t, app)
				g.Ticks(int(11 - ahead))
				for ahead > 0 && scene.PrepareLevel(g.World, file) < 1 && (edited || ahead > 1) {
					g.Frame(0)
				}
				if edited {
					files.MapFS["crypt.json"].Data = bytes.Replace(files.MapFS["crypt.json"].Data, []byte("[2, 2, 2]"), []byte("[3, 2, 2]"), 1)
				}
				g.Ticks(int(9 + ahead))
				hashes[i] = g.World.Hash()
			}
			if hashes[0] != hashes[1] || hashes[0] != hashes[2] {
				t.Errorf("%s, edited %v: %x", file, edited, hashes)
			}
		}
	}
}
