package api

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/takt3d/takt/internal/test/testenv"
)

// altitudes lists folders from the bottom up. A package belongs to the longest that it is in, and may
// import only its own and those before it. docs/architecture.md says what each is for.
var altitudes = strings.Fields(`
	geom internal/base internal/net profile internal/gen internal/core ecs ecs/ext physics assets shaders internal/gfx
	internal/record/inputframe input internal/platform render ui prefs internal/stock scene/form
	systems/transform systems/internal/history systems/display systems/internal/library systems/internal/rig
	systems/internal/skeleton systems/spawn systems/body systems/camera systems/visual systems/anim systems ui/options
	scene internal/record replay internal/app . takttest audio nav netplay editor demos examples internal/test docs cmd`)

// helpers may be imported from anywhere that Go allows.
var helpers = []string{"systems/internal/finite", "internal/test/testenv"}

// onTheDoor are the plugins that use only what any plugin can, and plain helpers.
var onTheDoor = []string{"ui/options", "audio", "nav", "editor", "examples"}

func within(pkg, folder string) bool { return pkg == folder || strings.HasPrefix(pkg, folder+"/") }

func folderOf(pkg string) (longest string) {
	for _, folder := range altitudes {
		if within(pkg, folder) && len(folder) > len(longest) {
			longest = folder
		}
	}
	return longest
}

// eachImport goes by the text, so it covers the files of every platform.
func eachImport(t *testing.T, visit func(file, pkg, imported string)) {
	root := os.DirFS(testenv.Root(t))
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if entry.IsDir() && (slices.Contains([]string{"testdata", "dist", "bin", "out"}, entry.Name()) || entry.Name()[0] == '.') {
			return fs.SkipDir
		}
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		source, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
		for _, imported := range file.Imports {
			visit(name, path.Dir(name), strings.Trim(imported.Path.Value, `"`))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestImportsRunOneWay(t *testing.T) {
	eachImport(t, func(file, pkg, imported string) {
		if strings.HasPrefix(imported, "github.com/go-gl/gl/") && !within(pkg, "render/internal/gpu") {
			t.Errorf("%s imports OpenGL, which is for render/internal/gpu", file)
		}
		other, ours := strings.CutPrefix(imported+"/", "github.com/takt3d/takt/")
		other = path.Clean(other)
		if !ours || slices.Contains(helpers, other) || slices.Contains(helpers, pkg) || within(pkg, "internal/gen") {
			return
		}
		from, to := folderOf(pkg), folderOf(other)
		switch {
		case from == "" || to == "":
			t.Errorf("%s or %s has no altitude; give it one here and in docs/architecture.md", pkg, other)
		case slices.Index(altitudes, to) > slices.Index(altitudes, from):
			t.Errorf("%s imports %s, which is above it", file, other)
		case slices.Contains(onTheDoor, from) && within(other, "internal") && to != "internal/base" && to != "internal/gen":
			t.Errorf("%s imports %s, which no other plugin could", file, other)
		}
	})
}

func TestTheArchitectureNamesEveryFolder(t *testing.T) {
	root := os.DirFS(testenv.Root(t))
	page, err := fs.ReadFile(root, "docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	var folders []string
	eachImport(t, func(_, pkg, _ string) {
		parts := strings.Split(pkg, "/")
		if parts[0] == "internal" || parts[0] == "systems" {
			folders = append(folders, path.Join(parts[:min(2, len(parts))]...))
		} else if pkg != "." {
			folders = append(folders, parts[0])
		}
	})
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		if !strings.Contains(string(page), "`"+folder) {
			t.Errorf("docs/architecture.md does not name %s", folder)
		}
	}
	if inner, _ := fs.ReadDir(root, "internal"); len(inner) > 10 {
		t.Errorf("internal has %d folders; put a new package in the group of its altitude", len(inner))
	}
}
