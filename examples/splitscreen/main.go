// Splitscreen has two views side by side, a weapon stacked on one, and a monitor in the world that
// shows a third view from above.
package main

import (
	"math"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems"
)

const weaponLayer draw.Layers = 1 << 1

func main() {
	app := takt.New(takt.Title("Split screen"))
	app.Setup(func(w *ecs.World) {
		w.Spawn(systems.At(0, -0.5, 0), systems.Box(20, 1, 20))
		for i := range 12 {
			w.Spawn(systems.At(0.1*float64(i), 0.5+1.2*float64(i), 0), systems.Box(0.8, 0.8, 0.8), systems.Dynamic())
		}

		picture := assets.NewTarget(256, 256)
		w.SpawnVisual(systems.At(0, 20, 0).Rotated(geom.V(1, 0, 0), -math.Pi/2), systems.Camera{Target: picture, Lens: assets.Lens{Height: 12}})
		monitor := assets.NewMaterial(assets.White)
		monitor.Unlit, monitor.BaseColorTexture.Image = true, picture
		w.SpawnVisual(systems.At(-2, 2, -3), systems.Mesh{Asset: assets.Box(3, 3, 0.1)}, systems.Material{Asset: monitor})

		left := w.SpawnVisual(systems.At(0, 1.7, 8), systems.Camera{Viewport: draw.Rect{Width: 0.5, Height: 1}}, systems.FlyCamera{})
		w.SpawnVisual(systems.At(0, 0, 0), ecs.ChildOf(left), systems.Camera{Stacked: true, Layers: weaponLayer, Lens: assets.Lens{FOV: 0.9, Near: 0.01}})
		w.SpawnVisual(systems.At(0.15, -0.16, -0.5), ecs.ChildOf(left), systems.Visibility{Layers: weaponLayer},
			systems.Mesh{Asset: assets.Box(0.05, 0.06, 0.5)}, systems.Material{Color: assets.Hex(0x8890a0), Metallic: 1, Roughness: 0.35})

		w.SpawnVisual(systems.At(7, 5, 7).LookingAt(geom.V(0, 1, 0)), systems.Camera{Order: 1, Viewport: draw.Rect{X: 0.5, Width: 0.5, Height: 1}})
	})
	app.Main()
}
