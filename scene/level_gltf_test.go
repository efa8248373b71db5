package scene_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/test/gltftest"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

// tiles is a level whose nodes all use one flat strip of triangles, 1 m wide along X. Every other node is mirrored.
func tiles(nodes, triangles int) fstest.MapFS {
	type object = gltftest.Object
	var points []float32
	for i := range triangles / 2 {
		z := float32(i)
		points = append(points, 0, 0, z, 0, 0, z+1, 1, 0, z, 1, 0, z, 0, 0, z+1, 1, 0, z+1)
	}
	f := gltftest.New()
	mesh := f.Add("meshes", object{"primitives": []object{{"attributes": object{"POSITION": f.Floats("VEC3", points...)}}}})
	for i := range nodes {
		f.Add("nodes", object{"name": fmt.Sprint("tile", i, "-col"), "mesh": mesh, "translation": []int{4 * i, 0, 0}, "scale": []int{1 - i%2*2, 1, 1}})
	}
	return fstest.MapFS{"tiles.glb": {Data: f.GLB()}}
}

func loadTiles(t testing.TB, files fstest.MapFS) *ecs.World {
	app := takt.New(takt.Assets(files))
	app.Setup(func(w *ecs.World) { w.Spawn(scene.Level{Path: "tiles.glb"}) })
	return takttest.Start(t, app).World
}

func TestNodesWithOneMeshShareItsShape(t *testing.T) {
	w := loadTiles(t, tiles(4, 20))
	for i, x := range []float64{0.5, 3.5, 8.5, 11.5} {
		tile, _ := w.Find(fmt.Sprint("tile", i))
		if hit, _ := systems.RayCast(w, geom.Ray{Origin: geom.V(x, 1, 5.2), Direction: geom.V(0, -1, 0)}, 2, systems.Filter{}); hit.Entity != tile {
			t.Errorf("the ray at %v hit %v, and not tile %d", x, hit.Entity, i)
		}
	}
	allocations := func(nodes, triangles int) float64 {
		files := tiles(nodes, triangles)
		return testing.AllocsPerRun(1, func() { loadTiles(t, files) })
	}
	small, large := allocations(40, 20)-allocations(20, 20), allocations(40, 2000)-allocations(20, 2000)
	if large > 1.2*small {
		t.Errorf("20 more nodes take %v allocations with a small mesh, and %v with a large one", small, large)
	}
}

// Ten times the nodes and ten times the triangles should cost about ten times as much.
func BenchmarkSharedMesh(b *testing.B) {
	for _, size := range []int{1, 10} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			files := tiles(30*size, 400*size)
			for b.Loop() {
				loadTiles(b, files)
			}
		})
	}
}
