package main

import (
	"encoding/json"
	"image"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/takt3d/takt/internal/platform/offscreen"
	"github.com/takt3d/takt/internal/test/gltftest"
)

// writeSlidingCube writes a red cube of the given side, which a clip slides along X.
func writeSlidingCube(t *testing.T, side float32) string {
	type object = gltftest.Object
	f := gltftest.New()
	f.Add("nodes", object{"name": "cube", "mesh": f.Cube(side)})
	f.Item("meshes", 0)["primitives"].([]object)[0]["material"] = f.Add("materials", object{"pbrMetallicRoughness": object{"baseColorFactor": []int{1, 0, 0, 1}}})
	f.Slide("slide", 0, 1, [3]float32{}, [3]float32{2 * side})
	path := filepath.Join(t.TempDir(), "a cube.glb")
	if err := os.WriteFile(path, f.GLB(), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestInspectPrintsCountsAndBoundsAsJSON(t *testing.T) {
	read, write, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	stdout := os.Stdout
	os.Stdout = write
	err = execute([]string{"inspect", writeSlidingCube(t, 3), "--json"})
	os.Stdout = stdout
	write.Close()
	got, _ := io.ReadAll(read)
	if want := `{"triangles":12,"animations":1,"skins":0,"min":[-1.5,-1.5,-1.5],"max":[1.5,1.5,1.5]}`; err != nil || !json.Valid(got) || strings.TrimSpace(string(got)) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAModelThatCannotBeReadIsNamed(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "gone.glb")
	for _, args := range [][]string{{"inspect", missing}, {"view", missing, "--headless", "--ticks", "1"}} {
		if err := execute(args); err == nil || !strings.Contains(err.Error(), "gone.glb") {
			t.Errorf("%s: got %v", args[0], err)
		}
	}
}

func TestViewFramesAModelOfAnySizeAndPlaysItsClip(t *testing.T) {
	context, err := offscreen.New()
	if err != nil {
		t.Skip(err)
	}
	context.Close()
	redArea := func(model, frames string) (area image.Rectangle) {
		out := filepath.Join(t.TempDir(), "view.png")
		if err := execute([]string{"view", model, "--offscreen", "--size", "96x64", "--frames", frames, "--frame-times", "200", "--screenshot", out}); err != nil {
			t.Fatal(err)
		}
		f, err := os.Open(out)
		if err != nil {
			t.Fatal(err)
		}
		defer f.Close()
		picture, err := png.Decode(f)
		if err != nil {
			t.Fatal(err)
		}
		for i := range 96 * 64 {
			if r, g, _, _ := picture.At(i%96, i/96).RGBA(); r > 2*g {
				area = area.Union(image.Rect(i%96, i/96, i%96+1, i/96+1))
			}
		}
		return area
	}
	for _, side := range []float32{0.002, 3000} {
		model := writeSlidingCube(t, side)
		first, later := redArea(model, "1"), redArea(model, "5")
		if first.Dy() < 14 || !first.Union(later).In(image.Rect(1, 1, 95, 63)) || later.Min.X < first.Min.X+10 {
			t.Errorf("a cube of %v m shows at %v, and later at %v", side, first, later)
		}
	}
}
