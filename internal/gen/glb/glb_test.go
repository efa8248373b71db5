package glb_test

import (
	"testing"
	"testing/fstest"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/gen/glb"
)

func TestSharedMeshesAndBrightGlowsSurviveTheRoundTrip(t *testing.T) {
	box, lamp := assets.Box(1, 1, 1), assets.NewMaterial(assets.White)
	lamp.Emissive = assets.RGB(4, 2, 0)
	var model assets.Model
	for _, part := range []assets.Part{{Mesh: box, Material: lamp}, {Mesh: box, Material: assets.NewMaterial(assets.Black)}, {Mesh: assets.Box(1, 2, 1), Material: lamp}} {
		model.Nodes = append(model.Nodes, assets.Node{Parent: -1, Skin: -1, Parts: []assets.Part{part}, Transform: assets.Transform{Rotation: geom.Identity(), Scale: geom.V(1, 1, 1)}})
	}
	data, err := glb.Encode(&model)
	if err != nil {
		t.Fatal(err)
	}
	got, err := assets.LoadModel(fstest.MapFS{"m.glb": {Data: data}}, "m.glb")
	if err != nil {
		t.Fatal(err)
	}
	a, b, c := got.Nodes[0].Parts[0], got.Nodes[1].Parts[0], got.Nodes[2].Parts[0]
	if a.Mesh != b.Mesh || a.Mesh == c.Mesh || a.Material == b.Material || a.Material.Emissive != lamp.Emissive {
		t.Errorf("the meshes are %p, %p and %p, and the glow is %v", a.Mesh, b.Mesh, c.Mesh, a.Material.Emissive)
	}
}
