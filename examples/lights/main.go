// Lights is a foggy night with a thousand lamps, and a fire that casts shadows and throws sparks.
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

func main() {
	app := takt.New(takt.Title("Lights"))
	app.Setup(func(w *ecs.World) {
		night := ecs.Resource[systems.Environment](w)
		night.Intensity, night.Fog = 0.04, draw.Fog{Density: 0.02}
		w.Spawn(systems.At(0, -0.5, 0), systems.Box(200, 1, 200))

		rand := w.Rand()
		for i := range 1000 {
			at := geom.Euler(2.4*float64(i), 0, 0).Rotate(geom.V(7+1.7*math.Sqrt(float64(i)), 0.6, 0))
			color := assets.Hex(0x30a0ff).Lerp(assets.Hex(0xff4090), float32(rand.Float64()))
			lamp := systems.PointLight(color, 1.2)
			lamp.Range = 2.2
			w.SpawnVisual(systems.AtPoint(at), lamp, systems.Emitter{Burst: 1, Lifetime: 1e9, Color: color.Scale(6), Additive: true})
		}
		for i := range 8 {
			w.Spawn(systems.AtPoint(geom.Euler(float64(i)*math.Pi/4, 0, 0).Rotate(geom.V(3, 1, 0))), systems.Box(0.6, 2, 0.6))
		}

		fire := systems.PointLight(assets.Hex(0xffa050), 40)
		fire.Shadows, fire.Range = true, 14
		w.SpawnVisual(systems.At(0, 1, 0), fire)
		w.SpawnVisual(systems.At(0, 0.2, 0), systems.Emitter{
			Rate: 150, Radius: 0.35, Velocity: geom.V(0, 1.2, 0), Spread: 0.4, Gravity: geom.V(0, 1.5, 0), Vary: 0.4,
			Size: 0.7, EndSize: 0.05, Color: assets.RGB(1.5, 0.45, 0.06), EndColor: assets.RGB(1, 0.05, 0), Additive: true,
		})
		w.SpawnVisual(systems.At(3, 5, 11).LookingAt(geom.V(0, 1, 0)), systems.Camera{}, systems.FlyCamera{})
	})
	app.Main()
}
