// Materials shows a game's own GLSL: a flag that waves, a ball that dissolves, and a vignette.
// The shaders are in this folder; run with --assets examples/materials and edit them as it runs.
package main

import (
	"embed"
	"math"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems"
)

//go:embed *.glsl
var files embed.FS

func main() {
	app := takt.New(takt.Title("Materials"), takt.Assets(files))
	app.Setup(func(w *ecs.World) {
		load := func(name string) *assets.Shader {
			shader, err := systems.Assets(w).Shader(name).Wait()
			if err != nil {
				app.Fail(err)
			}
			return shader
		}
		w.Spawn(systems.At(0, -0.5, 0), systems.Box(30, 1, 30))

		cloth := assets.HeightField(2.4, 1.4, 48, 4, func(_, _ float64) float64 { return 0 })
		w.Spawn(systems.At(-1.4, 2, 0).Rotated(geom.V(1, 0, 0), math.Pi/2), systems.Mesh{Asset: cloth},
			systems.Material{Shader: "flag.glsl", DoubleSided: true})
		w.Spawn(systems.At(-2.6, 1.4, 0), systems.Cylinder(0.04, 2.8), systems.Material{Metallic: 1, Roughness: 0.3})

		ember := assets.NewMaterial(assets.Hex(0x3d6fb4))
		ember.Shader, ember.Alpha, ember.DoubleSided = load("dissolve.glsl"), assets.Mask, true
		ember.Params[0] = [4]float32{8, 2, 0.3} // the colour of the edge
		w.Spawn(systems.At(1.5, 1, 0), systems.Sphere(1), systems.Material{Asset: ember})

		centre := geom.V(0, 1.3, 0)
		w.SpawnVisual(systems.At(1, 2, 4.5).LookingAt(centre), systems.OrbitCamera{Center: centre},
			systems.Camera{Post: []draw.PostPass{{Shader: load("vignette.glsl"), AfterToneMapping: true}}})
	})
	app.Main()
}
