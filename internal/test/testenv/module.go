package testenv

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Module copies some files into a temporary module that uses this checkout of the
// engine, and returns its folder.
func Module(t testing.TB, path string, files fs.FS) string {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Helper()
			t.Fatal(err)
		}
	}
	dir, root := t.TempDir(), Root(t)
	must(os.CopyFS(dir, files))
	mod, err := os.ReadFile(filepath.Join(root, "go.mod"))
	must(err)
	sums, err := os.ReadFile(filepath.Join(root, "go.sum"))
	must(err)
	first, requirements, _ := strings.Cut(string(mod), "\n")
	engine := strings.TrimSpace(strings.TrimPrefix(first, "module"))
	text := fmt.Sprintf("module %s\n%s\nrequire %s v0.0.0\nreplace %[3]s => %q\n", path, requirements, engine, root)
	must(os.WriteFile(filepath.Join(dir, "go.mod"), []byte(text), 0o644))
	must(os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o644))
	return dir
}
