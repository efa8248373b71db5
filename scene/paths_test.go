package scene_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/takt3d/takt/scene"
)

func TestAnAssetRootMayBeALink(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	write := func(name, text string) string {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return name
	}
	write("store/m.glb", "")
	write("m.glb", "")
	root := filepath.Join(dir, "art")
	if err := os.Symlink("store", root); err != nil {
		t.Skip("no links here:", err)
	}
	for path, inside := range map[string]bool{"art/m.glb": true, "store/m.glb": true, filepath.Join(root, "m.glb"): true, "art/../m.glb": false} {
		_, err := scene.Open(write("s.json", fmt.Sprintf(`{"entities": [{"model": %q}]}`, path)), root)
		if inside && err != nil || !inside && !strings.Contains(fmt.Sprint(err), "outside the asset root") {
			t.Errorf("%s: %v", path, err)
		}
	}
}
