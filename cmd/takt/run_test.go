package main

import (
	"testing"

	"github.com/takt3d/takt/internal/test/gltftest"
)

func TestRunPlaysAGLTFLevel(t *testing.T) {
	type object = gltftest.Object
	f, dir := gltftest.New(), t.TempDir()
	cube := f.Cube(1)
	f.Add("nodes", object{"name": "floor-col", "mesh": cube, "scale": []int{10, 1, 10}})
	f.Add("nodes", object{"name": "crate-col", "mesh": cube, "translation": []int{0, 3, 0}, "extras": object{"body": object{}}})
	writeFile(t, dir, "yard.glb", string(f.GLB()))
	succeed(t, dir, "run", "yard.glb", "--headless", "--ticks", "90", "--save", "end.json")
	end := readJSON[struct {
		Entities []struct {
			Name      string
			Transform struct{ Position [3]float64 }
		}
	}](t, dir, "end.json")
	for _, e := range end.Entities {
		if y := e.Transform.Position[1]; e.Name == "crate" && y > 0.95 && y < 1.05 {
			return
		}
	}
	t.Errorf("the crate is not on the floor: %+v", end)
}
