package atomicfile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/takt3d/takt/internal/base/atomicfile"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %.20q (%v), want %q", path, got, err, want)
	}
}

func TestAFailingWriteKeepsTheOldFileAndLeavesNoOther(t *testing.T) {
	path, full := filepath.Join(t.TempDir(), "new folder", "save"), errors.New("the disk is full")
	must(t, atomicfile.WriteBytes(path, []byte("old")))
	err := atomicfile.Write(path, func(w io.Writer) error {
		_, err := w.Write(make([]byte, 1<<20)) // more than is buffered
		must(t, err)
		holds(t, path, "old")
		return full
	})
	if !errors.Is(err, full) || !strings.Contains(err.Error(), path) {
		t.Errorf("the error is %v", err)
	}
	holds(t, path, "old")
	if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 {
		t.Errorf("the folder holds %v", files)
	}
}

func TestAWriteFollowsALinkAndKeepsThePermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need privileges on Windows")
	}
	path, link := filepath.Join(t.TempDir(), "save"), filepath.Join(t.TempDir(), "link")
	must(t, os.WriteFile(path, []byte("old"), 0o600))
	must(t, os.Symlink(path, link))
	must(t, atomicfile.WriteBytes(link, []byte("new")))
	holds(t, path, "new")
	info, err := os.Stat(path)
	if must(t, err); info.Mode().Perm() != 0o600 {
		t.Errorf("the permissions are %v", info.Mode())
	}
}
