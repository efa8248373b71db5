package draw_test

import (
	"fmt"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/render/draw"
)

func Example() {
	list := draw.NewList()
	crate := list.Instances.Add(draw.Instance{Mesh: assets.Box(1, 1, 1), Material: assets.NewMaterial(assets.Hex(0xcc8844))})

	// In each frame:
	list.Reset()
	list.Instances.Place(crate, &assets.Transform{Position: geom.V(0, 0, -5), Rotation: geom.Identity(), Scale: geom.V(2, 2, 2)})
	list.Views = append(list.Views, draw.View{})
	list.Lights = append(list.Lights, draw.DefaultSun())

	// What is in the middle of the screen?
	hit, _ := list.Instances.RayCast(list.Views[0].Ray(400, 300, 800, 600), draw.AllLayers)
	fmt.Println(hit.ID == crate, hit.Distance)
	// Output: true 4
}
