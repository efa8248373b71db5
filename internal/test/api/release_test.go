package api

import (
	"archive/zip"
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/gcexportdata"

	"github.com/takt3d/takt/internal/test/testenv"
)

const (
	module = "github.com/takt3d/takt"
	// releaseArchive holds the release's examples, and the export data of its packages, so that no history is needed.
	releaseArchive = "testdata/75720b7.zip"
	exportData     = "export.bin"
	// checkoutVariable names a checkout of the release, from which the archive is to be written again.
	checkoutVariable = "TAKT_RELEASE_CHECKOUT"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeArchive(t *testing.T, checkout string) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, p := range publicPackages(t, checkout) {
		file, err := archive.Create(path.Join("api", strings.TrimPrefix(p.Path(), module), exportData))
		must(t, err)
		must(t, gcexportdata.Write(file, token.NewFileSet(), p)) // an empty set leaves out the files' paths
	}
	must(t, fs.WalkDir(os.DirFS(checkout), "examples", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			return err
		}
		contents, err := os.ReadFile(filepath.Join(checkout, name))
		must(t, err)
		file, err := archive.Create(name)
		must(t, err)
		_, err = file.Write(contents)
		return err
	}))
	must(t, archive.Close())
	must(t, os.WriteFile(releaseArchive, data.Bytes(), 0o644))
}

func openRelease(t *testing.T) *zip.ReadCloser {
	if checkout := os.Getenv(checkoutVariable); checkout != "" {
		writeArchive(t, checkout)
	}
	archive, err := zip.OpenReader(releaseArchive)
	must(t, err)
	t.Cleanup(func() { archive.Close() })
	return archive
}

func releasedPackages(t *testing.T) (released []*types.Package) {
	archive, fset, imports := openRelease(t), token.NewFileSet(), map[string]*types.Package{}
	for _, file := range archive.File {
		if dir, name := path.Split(file.Name); name == exportData {
			data, err := fs.ReadFile(archive, file.Name)
			must(t, err)
			p, err := gcexportdata.Read(bytes.NewReader(data), fset, imports, path.Join(module, strings.TrimPrefix(dir, "api")))
			must(t, err)
			released = append(released, p)
		}
	}
	return released
}

// adopt makes a package the home of each type that it has an alias for, unless the type is
// at home in a released package. apidiff would take a move behind an alias for a change of
// type, though no program can tell; this way it compares the fields and methods.
func adopt(p *types.Package, released []*types.Package) {
	for _, name := range p.Scope().Names() {
		alias, ok := p.Scope().Lookup(name).(*types.TypeName)
		if !ok || !alias.Exported() || !alias.IsAlias() {
			continue
		}
		target, ok := types.Unalias(alias.Type()).(*types.Named)
		if !ok || target.Obj().Pkg() == nil {
			continue
		}
		home := target.Obj().Pkg().Path()
		if strings.HasPrefix(home, module) && !slices.ContainsFunc(released, func(r *types.Package) bool { return r.Path() == home }) {
			*target.Origin().Obj() = *types.NewTypeName(token.NoPos, p, name, target.Origin())
		}
	}
}

// risingNumber matches a change to a constant that is meant to rise.
var risingNumber = regexp.MustCompile(`\b(Revision|Version): value changed`)

func breakingChanges(released, current []*types.Package) (messages []string) {
	for _, old := range released {
		adopt(old, released)
		if i := slices.IndexFunc(current, func(p *types.Package) bool { return p.Path() == old.Path() }); i >= 0 {
			adopt(current[i], released)
		}
	}
	report := apidiff.ModuleChanges(&apidiff.Module{Path: module, Packages: released}, &apidiff.Module{Path: module, Packages: current})
	for _, change := range report.Changes {
		if !change.Compatible && !risingNumber.MatchString(change.Message) {
			messages = append(messages, change.Message)
		}
	}
	return messages
}

func TestApidiffFindsNoBreakSinceTheRelease(t *testing.T) {
	released := releasedPackages(t)
	if len(released) == 0 {
		t.Fatal("the archive has no packages")
	}
	for _, message := range breakingChanges(released, publicPackages(t, testenv.Root(t))) {
		t.Error(message)
	}
}

func TestATypeMayMoveBehindAnAliasIfItStaysTheSame(t *testing.T) {
	version := func(declaration, moved string) []*types.Package {
		inner := typeCheck(t, "/systems/inner", "package inner;"+moved, nil)
		outer := typeCheck(t, "/systems", `package systems; import "inner"; var _ inner.X; var Made Pose;`+declaration, inner)
		return []*types.Package{outer}
	}
	for moved, breaks := range map[string]int{"X, Y int": 0, "Y int": 1, "X string": 1, "X int; Y []int": 1} {
		old := version("type Pose struct{ X int }", "type X int")
		if got := breakingChanges(old, version("type Pose = inner.X", "type X struct{"+moved+"}")); len(got) != breaks {
			t.Errorf("with the fields %s: %q", moved, got)
		}
	}
}

type only struct{ *types.Package }

func (o only) Import(string) (*types.Package, error) { return o.Package, nil }

func typeCheck(t *testing.T, folder, source string, imported *types.Package) *types.Package {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", source, 0)
	must(t, err)
	p, err := (&types.Config{Importer: only{imported}}).Check(module+folder, fset, []*ast.File{file}, nil)
	must(t, err)
	return p
}

func TestTheExamplesOfTheReleaseBuild(t *testing.T) {
	examples, err := fs.Sub(openRelease(t), "examples")
	must(t, err)
	build := exec.Command("go", "build", "./...")
	build.Dir = testenv.Module(t, "example.com/examples", examples)
	if out, err := build.CombinedOutput(); err != nil || bytes.Contains(out, []byte("matched no packages")) {
		t.Errorf("%v: %s", err, out)
	}
}
