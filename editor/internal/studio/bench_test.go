//go:build unix

package studio

import (
	"fmt"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/takttest"
)

// cpuSeconds returns the process's time in a function, which other programs do not add to.
func cpuSeconds(run func()) float64 {
	now := func() time.Duration {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	start := now()
	run()
	return (now() - start).Seconds()
}

func largeScene(b *testing.B) (path string) {
	entities := make([]string, 50000)
	for i := range entities {
		entities[i] = fmt.Sprintf(`{"name": "block %d", "transform": {"position": [%d, 0.5, %d]}, "collider": {"box": [1, 1, 1]}, "material": "#%06x"}`,
			i, 2*(i%250), 2*(i/250), 0x808080+i%8*16)
	}
	return write(b, b.TempDir(), "s.json", sceneOf(entities...))
}

// BenchmarkOpen goes up to the end of the second frame, with no drawing to hide the difference.
func BenchmarkOpen(b *testing.B) {
	path := largeScene(b)
	var running, editing float64
	for b.Loop() {
		runtime.GC()
		running += cpuSeconds(func() {
			s, err := scene.Open(path, filepath.Dir(path))
			if err != nil {
				b.Fatal(err)
			}
			app := takt.New()
			app.Setup(func(w *ecs.World) { s.Spawn(w) })
			takttest.Start(b, app).Ticks(2)
		})
		runtime.GC()
		editing += cpuSeconds(func() { sit(b, takt.New(), path) })
	}
	b.ReportMetric(1000*editing/float64(b.N), "edit-ms")
	b.ReportMetric(editing/running, "edit/run")
}

// BenchmarkDrag compares frames in which a selected block is dragged with ones in which it is not, also with no drawing.
func BenchmarkDrag(b *testing.B) {
	for _, by := range []string{"axis", "surface"} {
		b.Run(by, func(b *testing.B) {
			const frames = 30
			d := sit(b, takt.New(), largeScene(b))
			d.selectNodes(d.level.All()[25125])
			d.keys(input.KeyF)
			d.camera.distance = 40
			var idle, dragging float64
			for b.Loop() {
				g := d.gizmoAt(d.canvas(nil), d.pivot())
				grip := d.onScreen(g.centre.AddScaled(g.axes[0], pick(by == "axis", 0.8*g.length, 0)))
				d.feed(cursorAt(grip), cursorAt(grip))
				idle += cpuSeconds(func() { d.game.Ticks(frames) })
				d.feed(input.Press(input.MouseLeft), cursorAt(grip.Add(geom.Vec2{X: 10})))
				dragging += cpuSeconds(func() {
					for i := range frames {
						d.feed(cursorAt(grip.Add(geom.Vec2{X: float64(15 + 5*i)})))
					}
				})
				if _, is := d.viewport.gesture.(*dragGesture); !is {
					b.Fatal("nothing is being dragged")
				}
				d.feed(input.Release(input.MouseLeft))
				d.keys(input.KeyLeftControl, input.KeyZ)
			}
			b.ReportMetric(1000*idle/frames/float64(b.N), "idle-ms")
			b.ReportMetric(dragging/idle, "drag/idle")
		})
	}
}
