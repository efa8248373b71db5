package assets_test

import (
	"fmt"
	"testing/fstest"

	"github.com/takt3d/takt/assets"
)

func ExampleStore() {
	// An embed.FS works the same way, and OpenStore reads a folder.
	store := assets.NewStore(fstest.MapFS{"glow.glsl": {Data: []byte("void surface(inout Surface s) {}")}})
	glow := store.Shader("glow.glsl")
	fmt.Println(store.Progress())

	// A game calls store.Update in each frame, and shows a bar until all is there.
	if err := store.Wait(); err != nil {
		fmt.Println(err)
	}
	fmt.Println(store.Progress())
	fmt.Println(glow.Get().Name)
	// Output:
	// 0 1
	// 1 1
	// glow.glsl
}

func ExampleMesh_SmoothNormals() {
	water := assets.HeightField(10, 10, 32, 32, func(_, _ float64) float64 { return 0 })

	// In each frame: move the vertices, and the new shape is drawn.
	water.Positions[100][1] = 0.5
	water.SmoothNormals()
	fmt.Println(water.TriangleCount(), water.Bounds().Max.Y)
	// Output: 2048 0.5
}
