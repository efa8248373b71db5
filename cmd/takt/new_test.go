package main

import (
	"archive/zip"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/takt3d/takt/internal/test/testenv"
)

func inDir(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "CGO_ENABLED=0")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

func TestANewGamePassesItsTestsAndPackages(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles the engine again, so it is tested without -short")
	}
	parent := t.TempDir()
	dir := filepath.Join(parent, "My Game")
	succeed(t, parent, "new", "My Game")
	if status, out := command(t, parent, "new", "My Game"); status != 1 || !strings.Contains(out, "is not empty") {
		t.Errorf("a second time: exit %d, %s", status, out)
	}
	if attributes := readFile(t, dir, ".gitattributes"); !strings.Contains(attributes, "eol=lf") {
		t.Errorf("a checkout may change the line ends: %s", attributes)
	}
	succeed(t, dir, "new", "--upgrade", ".")
	inDir(t, dir, "go", "test", ".")
	library := slices.DeleteFunc(strings.Fields(inDir(t, testenv.Root(t), "go", "list", "./...")),
		regexp.MustCompile(`/(cmd|demos|docs|examples|internal)\b`).MatchString)
	inDir(t, dir, "go", append([]string{"list", "-deps"}, library...)...)
	inDir(t, dir, os.Args[0], "vet", "./...")

	for _, stray := range []string{".keys.json", "desync-7-host.takt"} {
		writeFile(t, dir, stray, "{}")
	}
	succeed(t, dir, "demo", "sandbox", "--headless", "--ticks", "1", "--report", "out/report.json")
	if out := succeed(t, dir, "build", "--server"); !strings.HasPrefix(out, "Packed level.json\nWrote") {
		t.Errorf("it should list the level alone:\n%s", out)
	}
	bundle := "my-game-" + runtime.GOOS + "-" + runtime.GOARCH + "-server"
	// From another folder, it must still find its level.
	inDir(t, parent, filepath.Join(dir, "dist", bundle, "my-game"), "--headless", "--ticks", "2")
	archive, err := zip.OpenReader(filepath.Join(dir, "dist", bundle+".zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	if len(archive.File) != 4 { // the folder, the program, the notices and the level
		t.Errorf("the archive holds %d files", len(archive.File))
	}
}

func TestNewNeverWritesOverTheWorkingFolder(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "main.go", "mine")
	expectLine(t, dir, 2, "name is empty", "new", "")
	expectLine(t, dir, 1, "is not empty", "new", "absent/..")
	if readFile(t, dir, "main.go") != "mine" {
		t.Error("main.go was replaced")
	}
}

func TestNewTakesAnyFolderName(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no folder named con, and quotes in another way")
	}
	dir := t.TempDir()
	if out := succeed(t, dir, "new", "Jo's gäme/con"); !strings.Contains(out, `cd 'Jo'\''s gäme/con'`) {
		t.Error(out)
	}
	inDir(t, filepath.Join(dir, "Jo's gäme", "con"), "go", "list", ".")
}

func TestDoctorFindsThisMachineFit(t *testing.T) {
	if out := succeed(t, t.TempDir(), "doctor"); !strings.Contains(out, "OpenGL") {
		t.Error(out)
	}
}
