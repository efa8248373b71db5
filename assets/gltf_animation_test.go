package assets_test

import (
	"fmt"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/internal/test/gltftest"
)

func load(t *testing.T, f *gltftest.File) *assets.Model {
	t.Helper()
	m, err := assets.LoadModel(fstest.MapFS{"m.glb": {Data: f.GLB()}}, "m.glb")
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestClipsThatShareANameAreNumbered(t *testing.T) {
	f := gltftest.New()
	node := f.Add("nodes", gltftest.Object{})
	for _, name := range []string{"Walk", "Walk", "Walk (2)", "Walk"} {
		f.Slide(name, node, 1, [3]float32{}, [3]float32{1})
	}
	var names []string
	for _, clip := range load(t, f).Clips {
		names = append(names, clip.Name)
	}
	if !slices.Equal(names, []string{"Walk", "Walk (3)", "Walk (2)", "Walk (4)"}) {
		t.Errorf("got %q", names)
	}
}

func TestTheStrongestJointsAreKeptFromEverySet(t *testing.T) {
	f := gltftest.New()
	attributes := gltftest.Object{"POSITION": f.Floats("VEC3", 0, 0, 0)}
	for set, weight := range []float32{0.01, 0.02, 0.01, 0.2} {
		first := uint8(4 * set)
		attributes[fmt.Sprint("JOINTS_", set)] = gltftest.Accessor(f, "VEC4", first, first+1, first+2, first+3)
		attributes[fmt.Sprint("WEIGHTS_", set)] = f.Floats("VEC4", weight, weight, weight, weight)
	}
	f.Add("nodes", gltftest.Object{"mesh": f.Add("meshes", gltftest.Object{"primitives": []gltftest.Object{{"attributes": attributes, "mode": 0}}})})
	if joints := load(t, f).Nodes[0].Parts[0].Mesh.Joints[0]; slices.Min(joints[:]) != 12 {
		t.Errorf("it keeps %v", joints)
	}
}
