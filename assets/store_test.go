package assets

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

func TestAStoreLoadsEachAssetOnceAndCountsProgress(t *testing.T) {
	s := NewStore(fstest.MapFS{"a/m.glb": {Data: cubeFile().GLB()}, "t.png": {Data: pngOf(2, 2)}})
	model, image, missing := s.Model("a/m.glb"), s.Image("t.png"), s.Shader("gone.glsl")
	if done, all := s.Progress(); s.Model(`./a\m.glb`) != model || model.Get() != nil || done != 0 || all != 3 {
		t.Errorf("before any update: %d of %d", done, all)
	}
	if err := s.Wait(); err == nil || !strings.HasPrefix(err.Error(), "gone.glsl: ") || missing.Get() != nil {
		t.Errorf("got %v", err)
	}
	if done, all := s.Progress(); done != 3 || all != 3 || model.Get() == nil || image.Get().Width != 2 {
		t.Errorf("after waiting: %d of %d", done, all)
	}
	if allocs := testing.AllocsPerRun(10, func() { s.Update(); s.Model("a/m.glb").Get() }); allocs != 0 {
		t.Errorf("a steady frame allocates %v times", allocs)
	}
	mesh := model.Get().Nodes[0].Parts[0].Mesh
	if s.Unload("a/m.glb"); model.Get() != nil || mesh.Releases() != 1 || s.Model("a/m.glb") == model {
		t.Error("the model was not unloaded")
	}
}

func TestABrokenEditKeepsTheLastGoodVersion(t *testing.T) {
	files := fstest.MapFS{"m.gltf": {Data: texturedCube("t.png").JSON()}, "t.png": {Data: pngOf(1, 1)}}
	s := NewStore(files)
	var reported []string
	s.Report = func(err error) { reported = append(reported, err.Error()) }
	model, image := s.Model("m.gltf"), s.Image("t.png")
	edit := func(name string, data []byte) error {
		files[name] = &fstest.MapFile{Data: data}
		s.Reload(name)
		return s.Wait()
	}
	if err := s.Wait(); err != nil {
		t.Fatal(err)
	}
	good, picture := model.Get(), image.Get()
	if err := edit("m.gltf", []byte("{\n\n]")); err == nil || model.Get() != good || len(reported) != 1 || !strings.HasPrefix(reported[0], "m.gltf: line 3") {
		t.Errorf("got %v, and reports %q", err, reported)
	}
	if err := edit("m.gltf", texturedCube("t.png").JSON()); err != nil || model.Version() != 2 {
		t.Errorf("after mending: %v, version %d", err, model.Version())
	}
	if err := edit("t.png", pngOf(5, 5)); err != nil || image.Get() != picture || picture.Width != 5 || picture.Revision() == 0 {
		t.Errorf("the image was not changed in place: %v", err)
	}
	if m := model.Get(); m.Nodes[0].Parts[0].Material.BaseColorTexture.Image.Width != 5 || m.Hash != good.Hash {
		t.Error("a texture edit must reach the model, and leave its hash alone")
	}
}

func TestSavingAFileReloadsIt(t *testing.T) {
	dir := t.TempDir()
	save := func(text string) { // as editors do
		if err := os.WriteFile(filepath.Join(dir, "tmp"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Rename(filepath.Join(dir, "tmp"), filepath.Join(dir, "s.glsl")); err != nil {
			t.Fatal(err)
		}
	}
	save("old")
	s, err := OpenStore(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if err := s.Watch(); err != nil {
		t.Skip(err)
	}
	shader, err := s.Shader("s.glsl").Wait()
	if err != nil {
		t.Fatal(err)
	}
	save("new")
	for deadline := time.Now().Add(30 * time.Second); shader.Source != "new"; time.Sleep(5 * time.Millisecond) {
		if s.Update(); time.Now().After(deadline) {
			t.Fatal("the edit never arrived")
		}
	}
}

func TestALinkCannotLeadOutOfTheRoot(t *testing.T) {
	outside, dir := filepath.Join(t.TempDir(), "t.png"), t.TempDir()
	if err := os.WriteFile(outside, pngOf(1, 1), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(outside, filepath.Join(dir, "t.png")); err != nil {
		t.Skipf("no links on %s: %v", runtime.GOOS, err)
	}
	s, err := OpenStore(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if _, err := s.Image("t.png").Wait(); err == nil {
		t.Error("the link was followed")
	}
}
