package render_test

import (
	"log"
	"unsafe"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/render"
	"github.com/takt3d/takt/render/draw"
)

// A program with a window of its own can use the renderer alone.
func Example() {
	var getProcAddress func(name string) unsafe.Pointer // such as glfw.GetProcAddress, once a context is current
	r, err := render.New(getProcAddress, render.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer r.Close()

	list := draw.NewList()
	list.Instances.Add(draw.Instance{Mesh: assets.Torus(1, 0.3, 48)})
	list.Views = append(list.Views, draw.View{Position: geom.V(0, 1, 4)})
	list.Lights = append(list.Lights, draw.DefaultSun())
	if err := r.Draw(list, 1280, 720); err != nil {
		log.Print(err)
	}
}
