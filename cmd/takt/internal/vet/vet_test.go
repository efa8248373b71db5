package vet

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/takt3d/takt/internal/test/testenv"
)

// sampleGame copies the sample into a module of its own, and returns what its
// "want" comments expect, by file and line.
func sampleGame(t *testing.T) (dir string, want map[string]string) {
	dir, want = testenv.Module(t, "example.com/game", os.DirFS("testdata/game")), map[string]string{}
	for _, name := range []string{"rules/rules.go", "rules/indirect.go", "util/util.go"} {
		source, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(string(source), "\n") {
			if _, message, ok := strings.Cut(line, "// want "); ok {
				want[fmt.Sprint(filepath.Base(name), ":", i+1)] = message
			}
		}
	}
	return dir, want
}

func expect(t *testing.T, want map[string]string, file string, line int, message string) {
	t.Helper()
	at := fmt.Sprint(filepath.Base(file), ":", line)
	if fragment, ok := want[at]; !ok || !strings.Contains(message, fragment) {
		t.Errorf("%s: unexpected: %s", at, message)
	}
	delete(want, at)
}

func TestHazardsOnTicksAreFoundAndProductsAreMended(t *testing.T) {
	dir, want := sampleGame(t)
	findings, err := Check(dir, "./...")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range findings {
		expect(t, want, f.File, f.Line, f.Message)
	}
	if len(want) > 0 {
		t.Errorf("missed: %v", want)
	}
	left, err := Fix(findings)
	if err != nil {
		t.Fatal(err)
	}
	again, err := Check(dir, "./...")
	if err != nil || len(again) != len(left) || strings.Contains(fmt.Sprint(again), "fused") {
		t.Errorf("after the fix: %v, %v", again, err)
	}
	source, _ := os.ReadFile(filepath.Join(dir, "rules/rules.go"))
	if mended := "s.Speed = float64(s.Speed * (1 - w.Dt()))"; !strings.Contains(string(source), mended) {
		t.Errorf("the fix did not write %s", mended)
	}
}

func TestFilesMayBeNamedInPlaceOfTheirPackage(t *testing.T) {
	dir, want := sampleGame(t)
	findings, err := Check(dir, "rules/rules.go", "rules/indirect.go")
	for _, f := range findings {
		expect(t, want, f.File, f.Line, f.Message)
	}
	if err != nil || len(want) > 0 {
		t.Errorf("%v; missed: %v", err, want)
	}
}

func TestTheAnalyzerReportsOtherPackagesAtTheCall(t *testing.T) {
	dir, want := sampleGame(t)
	delete(want, "util.go:4")
	want["rules.go:49"] = "this call leads to " + filepath.Join("util", "util.go") + ":4"
	loaded, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.LoadAllSyntax | packages.NeedModule}, "./rules")
	if err != nil {
		t.Fatal(err)
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{Analyzer}, loaded, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range graph.Roots[0].Diagnostics {
		at := loaded[0].Fset.Position(d.Pos)
		expect(t, want, at.Filename, at.Line, d.Message)
	}
	if len(want) > 0 {
		t.Errorf("missed: %v", want)
	}
}
