package vet

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/takt3d/takt/internal/test/testenv"
)

// wants has a file and line, and a fragment of the message, for each finding that is expected.
type wants map[[2]string]bool

// sampleGame copies the sample into a module of its own, and returns what its "want" comments expect.
func sampleGame(t *testing.T) (dir string, want wants) {
	dir, want = testenv.Module(t, "example.com/game", os.DirFS("testdata/game")), wants{}
	names, _ := filepath.Glob(filepath.Join(dir, "*", "*.go"))
	for _, name := range names {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(string(source), "\n") {
			for _, fragment := range strings.Split(line, "// want ")[1:] {
				want[[2]string{fmt.Sprint(filepath.Base(name), ":", i+1), strings.TrimSpace(fragment)}] = true
			}
		}
	}
	return dir, want
}

func expect(t *testing.T, want wants, file string, line int, message string) {
	t.Helper()
	at := fmt.Sprint(filepath.Base(file), ":", line)
	for wanted := range want {
		if wanted[0] == at && strings.Contains(message, wanted[1]) {
			delete(want, wanted)
			return
		}
	}
	t.Errorf("%s: unexpected: %s", at, message)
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
	left, err := Fix(dir, "./...")
	others := slices.DeleteFunc(findings, func(f Finding) bool { return strings.Contains(f.Message, "fused with") })
	if err != nil || len(left) != len(others) {
		t.Errorf("after the fix: %v, %v", left, err)
	}
	source, _ := os.ReadFile(filepath.Join(dir, "rules/rules.go"))
	for _, mended := range []string{
		"s.X += float64(s.Speed * w.Dt())", "1 - float32(s.Heat*3)", "float64(step) + s.X",
		"s.Speed = float64(s.Speed) + float64(util.Square(s.X))", "util.Plus(float64(s.X*s.X), 1)",
	} {
		if !strings.Contains(string(source), mended) {
			t.Errorf("the fix did not write %s in:\n%s", mended, source)
		}
	}
}

func TestFilesMayBeNamedInPlaceOfTheirPackage(t *testing.T) {
	dir, want := sampleGame(t)
	findings, err := Check(dir, "rules/rules.go", "rules/indirect.go", "rules/fusion.go", "rules/startup.go")
	for _, f := range findings {
		expect(t, want, f.File, f.Line, f.Message)
	}
	if err != nil || len(want) > 0 {
		t.Errorf("%v; missed: %v", err, want)
	}
}

func TestTheAnalyzerReportsOtherPackagesAtTheCall(t *testing.T) {
	dir, want := sampleGame(t)
	delete(want, [2]string{"util.go:8", "arm64 and amd64 v3"})
	want[[2]string{"fusion.go:10", "this call leads to " + filepath.Join("util", "util.go") + ":8"}] = true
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

func TestThePluginOfAnotherModuleIsCheckedAndLeftAsItIs(t *testing.T) {
	const plugin = `package wind
import ("time"; "github.com/takt3d/takt/ecs")
type Sail interface{ Fill() }
type Air struct{ X, Speed float64 }
func Add(s *ecs.Schedule, sail Sail) {
	s.Add(ecs.Update, func(*ecs.World) { time.Sleep(0) })
	s.Add(ecs.FixedUpdate, func(w *ecs.World) {
		air := ecs.Resource[Air](w)
		air.X += air.Speed * w.Dt()
		time.Sleep(0)
		sail.Fill()
	})
}`
	dir := testenv.Module(t, "example.com/game", fstest.MapFS{
		"wind/go.mod":  {Data: []byte("module example.com/wind\ngo 1.26\n")},
		"wind/wind.go": {Data: []byte(plugin)},
		// This library knows nothing of sails, so its Fill is not the plugin's.
		"pump/go.mod":  {Data: []byte("module example.com/pump\ngo 1.26\n")},
		"pump/pump.go": {Data: []byte("package pump\nimport \"time\"\ntype Tank struct{}\nfunc (Tank) Fill() { time.Sleep(0) }")},
		"main.go": {Data: []byte(`package main
import ("time"; "example.com/wind"; _ "example.com/pump")
type jib struct{}
func (jib) Fill() { time.Sleep(0) }
func main() { wind.Add(nil, jib{}) }`)},
	})
	edit := exec.Command("go", "mod", "edit", "-require=example.com/wind@v0.0.0", "-replace=example.com/wind=./wind",
		"-require=example.com/pump@v0.0.0", "-replace=example.com/pump=./pump")
	edit.Dir = dir
	if out, err := edit.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	want := wants{{"wind.go:9", "fused"}: true, {"wind.go:10", "wall clock"}: true, {"main.go:4", "wall clock"}: true}
	findings, err := Fix(dir, ".")
	for _, f := range findings {
		expect(t, want, f.Via.File, f.Via.Line, f.Message)
	}
	if err != nil || len(want) > 0 {
		t.Errorf("%v; missed: %v", err, want)
	}
}

func TestCodeThatTheCompilerCannotCheckIsReported(t *testing.T) {
	dir := testenv.Module(t, "example.com/game", fstest.MapFS{
		"scale.go": {Data: []byte("//go:build cgo\n\npackage game\nconst scale = 3")},
		"rules.go": {Data: []byte("package game\n//takt:fixed\nfunc grow(x float64) float64 { return x*scale + 1 }")},
	})
	t.Setenv("CGO_ENABLED", "1")
	findings, err := Check(dir, ".")
	if err != nil || len(findings) != 1 || !strings.Contains(findings[0].Message, "undefined: scale") {
		t.Errorf("%v, %v", findings, err)
	}
}
