package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/takt3d/takt/internal/test/gltftest"
)

func cubeModel() string {
	f := gltftest.New()
	f.Add("nodes", gltftest.Object{"name": "crate-col", "mesh": f.Cube(1)})
	return string(f.GLB())
}

func sceneOf(model string) string {
	return `{"entities": [{"name": "crate", "model": "` + model + `"}]}`
}

// linkedFolders makes real/game, with a scene and its model, and links to the folder and to the model.
func linkedFolders(t *testing.T) (dir string) {
	if runtime.GOOS == "windows" {
		t.Skip("links need privileges on Windows")
	}
	dir = t.TempDir()
	for _, folder := range []string{"real/game/models", "other"} {
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	writeFile(t, dir, "real/game/models/m.glb", cubeModel())
	writeFile(t, dir, "real/game/s.json", sceneOf("models/m.glb"))
	for link, target := range map[string]string{"link": "real/game", "other/m.glb": "../real/game/models/m.glb"} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestDotsLeadWhereTheSystemGoesFromALinkedFolder(t *testing.T) {
	dir := linkedFolders(t)
	link := filepath.Join(dir, "link")
	t.Setenv("PWD", link) // as a shell sets it
	succeed(t, link, "view", "models/m.glb", "--assets", "..", "--headless", "--ticks", "1")
	succeed(t, link, "run", "s.json", "--assets", "..", "--headless", "--ticks", "1", "--save", "../up.json")
	if saved := readFile(t, dir, "real/up.json"); !strings.Contains(saved, `"game/models/m.glb"`) {
		t.Error(saved)
	}
	succeed(t, dir, "run", "link/../up.json", "--headless", "--ticks", "1", "--save", "link/new/s.json")
	if saved := readFile(t, dir, "real/game/new/s.json"); !strings.Contains(saved, `"../models/m.glb"`) {
		t.Error(saved)
	}
}

func TestALinkOutOfTheRootOpensOnlyFromTheCommandLine(t *testing.T) {
	dir := linkedFolders(t)
	succeed(t, dir, "inspect", "other/m.glb")
	succeed(t, dir, "view", "other/m.glb", "--headless", "--ticks", "1")
	succeed(t, dir, "run", "other/m.glb", "--headless", "--ticks", "1")
	expectLine(t, dir, 1, "outside the asset root", "inspect", "other/m.glb", "--assets", "other")
	writeFile(t, dir, "other/s.json", sceneOf("m.glb"))
	expectLine(t, dir, 1, `entity "crate": model: m.glb: a link on this path`, "run", "other/s.json", "--headless", "--ticks", "1")
	succeed(t, dir, "run", "other/s.json", "--assets", ".", "--headless", "--ticks", "1")
}

func TestAColonMayBePartOfAName(t *testing.T) {
	dir := linkedFolders(t)
	writeFile(t, dir, "a:b.glb", cubeModel())
	writeFile(t, dir, "s.json", sceneOf("a:b.glb"))
	succeed(t, dir, "run", "s.json", "--headless", "--ticks", "1")
	writeFile(t, dir, "s.json", sceneOf(`C:\\a.glb`))
	expectLine(t, dir, 1, "outside the asset root", "run", "s.json", "--headless", "--ticks", "1")
}
