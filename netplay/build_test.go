package netplay

import (
	"testing"
	"testing/fstest"

	"github.com/takt3d/takt/assets"
)

func TestLineEndsOfTextAreNoPartOfAnAsset(t *testing.T) {
	hashes := func(newline, binary string) (all, model uint64) {
		root := fstest.MapFS{
			"level.JSON": {Data: []byte("{" + newline + "}")},
			"empty.gltf": {Data: []byte(`{"asset": {"version": "2.0"},` + newline + `"nodes": [{}], "scenes": [{"nodes": [0]}]}`)},
			"data.bin":   {Data: []byte(binary)},
		}
		all, err := hashAssets(root)
		if err != nil {
			t.Fatal(err)
		}
		m, err := assets.LoadModel(root, "empty.gltf")
		if err != nil {
			t.Fatal(err)
		}
		return all, m.Hash
	}
	all, model := hashes("\n", "\n")
	if a, m := hashes("\r\n", "\n"); a != all || m != model {
		t.Errorf("with CRLF, the folder agrees: %v; the model: %v", a == all, m == model)
	}
	if a, m := hashes(" ", "\n"); a == all || m == model {
		t.Error("other text has the same hash")
	}
	if a, _ := hashes("\n", "\r\n"); a == all {
		t.Error("other binary data has the same hash")
	}
}
