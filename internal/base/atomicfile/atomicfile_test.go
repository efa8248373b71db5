package atomicfile_test

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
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

func TestWhatAKilledWriteLeavesGoesWithTheNext(t *testing.T) {
	const variable = "ATOMICFILE_KILLED"
	if path := os.Getenv(variable); path != "" {
		must(t, atomicfile.Write(path, func(io.Writer) error { os.Exit(9); return nil }))
	}
	if runtime.GOOS == "windows" {
		t.Skip("there it goes only after a minute")
	}
	dir := t.TempDir()
	killed := exec.Command(os.Args[0], "-test.run", t.Name())
	killed.Env = append(os.Environ(), variable+"="+filepath.Join(dir, "killed"))
	err := killed.Run()
	if files, _ := os.ReadDir(dir); err == nil || len(files) != 1 {
		t.Fatalf("the killed write left %v: %v", files, err)
	}
	must(t, atomicfile.Write(filepath.Join(dir, "slow"), func(io.Writer) error {
		return atomicfile.WriteBytes(filepath.Join(dir, "quick"), nil) // which must spare the slow one
	}))
	if files, _ := os.ReadDir(dir); len(files) != 2 {
		t.Errorf("the folder holds %v", files)
	}
}

func TestWritersShareAFolder(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for _, name := range []string{"a", "b", "c", "d"} {
		writers.Go(func() {
			for range 200 {
				if err := atomicfile.Try(filepath.Join(dir, name)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
}

func TestATrialLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	must(t, atomicfile.Try(filepath.Join(dir, "new", "folders", "save")))
	if files, _ := os.ReadDir(dir); len(files) != 0 {
		t.Errorf("the folder holds %v", files)
	}
}

func TestALinkToAFileThatIsNotThereYetStaysALink(t *testing.T) {
	dir := t.TempDir()
	link, circle := filepath.Join(dir, "link"), filepath.Join(dir, "circle")
	if err := errors.Join(os.Symlink("save", link), os.Symlink("circle", circle)); err != nil {
		t.Skip(err)
	}
	must(t, atomicfile.WriteBytes(link, []byte("new")))
	holds(t, filepath.Join(dir, "save"), "new")
	holds(t, link, "new")
	if err := atomicfile.WriteBytes(circle, nil); err == nil {
		t.Error("a link to itself was written")
	}
}
