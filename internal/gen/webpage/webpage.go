// Package webpage builds a game into the files of a web page.
package webpage

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/takt3d/takt/internal/gen/pack"
	"github.com/takt3d/takt/internal/gen/tune"
	"github.com/takt3d/takt/internal/gen/wasm"
)

const (
	enginePath  = "github.com/takt3d/takt"
	pagePackage = enginePath + "/internal/platform/page"
	// Index is the page's one file that keeps its name. The others are named for their contents.
	Index = "index.html"
)

// Options is how a page is built.
type Options struct {
	Release bool // with the tag takt_release, and no flags from the address but join
	Quick   bool // not compressed, and with the names that a profiler shows, for a page that is served from this machine
	Live    bool // it reloads when the event stream at "builds" names another Version
}

// Game is a main package that can be built.
type Game struct {
	Name, ImportPath string
	EmbedFiles       []string

	dir      string
	options  Options
	packages []goPackage // those of the engine that it links
}

type goPackage struct {
	Name, ImportPath, Dir string
	EmbedFiles            []string
}

// Environment is what the go command needs in order to build for a page.
func Environment() []string { return append(os.Environ(), "GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0") }

// Tags returns the build tags, as the go command takes them.
func (o Options) Tags() string {
	if o.Release {
		return "takt_web,takt_release"
	}
	return "takt_web"
}

func (g *Game) goTool(ctx context.Context, args ...string) ([]byte, error) {
	var problems bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = g.dir, Environment(), &problems
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s failed for the web in %s (%w)\n%s", args[0], g.dir, err, bytes.TrimSpace(problems.Bytes()))
	}
	return out, nil
}

// Find looks at the game in a folder.
func Find(ctx context.Context, dir string, options Options) (*Game, error) {
	g := &Game{dir: dir, options: options}
	listing, err := g.goTool(ctx, "list", "-deps", "-tags", options.Tags(), "-json=Name,ImportPath,Dir,EmbedFiles", ".")
	if err != nil {
		return nil, err
	}
	var last goPackage
	for packages := json.NewDecoder(bytes.NewReader(listing)); packages.More(); {
		last = goPackage{}
		if err := packages.Decode(&last); err != nil {
			return nil, err
		}
		if strings.HasPrefix(last.ImportPath, enginePath+"/") {
			g.packages = append(g.packages, last)
		}
	}
	if last.Name != "main" {
		return nil, fmt.Errorf("%s holds no main package; name the folder of a game", dir)
	}
	if g.pageDir() == "" {
		return nil, fmt.Errorf("the program in %s has no takt.App, or its engine is too old for the web; takt new --upgrade replaces that", dir)
	}
	g.Name, g.ImportPath, g.EmbedFiles = path.Base(last.ImportPath), last.ImportPath, last.EmbedFiles
	return g, nil
}

func (g *Game) pageDir() string {
	if i := slices.IndexFunc(g.packages, func(p goPackage) bool { return p.ImportPath == pagePackage }); i >= 0 {
		return g.packages[i].Dir
	}
	return ""
}

// Page is the files of a built game.
type Page struct {
	Files map[string][]byte
	// Version changes whenever a file does.
	Version string
}

// manifest tells the page's script what there is to fetch.
type manifest struct {
	ID      string              `json:"id"` // names the store of saves
	Version string              `json:"version"`
	Release bool                `json:"release"`
	Live    bool                `json:"live"`
	Program download            `json:"program"`
	Assets  map[string]download `json:"assets"`
}

type download struct {
	URL  string `json:"url"`
	Size int    `json:"size"`
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x", sum[:8])
}

// add names a file for its contents. The endings that it is given make no host refuse or recompress it.
func (p *Page) add(prefix, ending string, data []byte) download {
	name := prefix + digest(data) + ending
	p.Files[name] = data
	return download{name, len(data)}
}

// Build compiles the game. Every file of assets, which may be nil, is fetched when the game first opens it.
func (g *Game) Build(ctx context.Context, assets fs.FS) (*Page, error) {
	p := &Page{Files: map[string][]byte{}}
	m := manifest{ID: g.ImportPath, Release: g.options.Release, Live: g.options.Live, Assets: map[string]download{}}
	program, err := g.compile(ctx)
	if err != nil {
		return nil, err
	}
	if !g.options.Quick {
		program = pack.Module(program)
	}
	m.Program = p.add("game-", ".bin", program)
	if err := p.addAssets(assets, m.Assets); err != nil {
		return nil, err
	}
	script, err := g.script(ctx)
	if err != nil {
		return nil, err
	}
	return p, g.writeIndex(p, m, p.add("takt-", ".js", script).URL)
}

var plainEnding = regexp.MustCompile(`^\.(json|gltf|glb|png|jpg|jpeg|webp|wav|mp3|flac|ogg|txt|ttf|otf)$`)

func (p *Page) addAssets(assets fs.FS, list map[string]download) error {
	if assets == nil {
		return nil
	}
	return fs.WalkDir(assets, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		ending := strings.ToLower(path.Ext(name))
		if !plainEnding.MatchString(ending) {
			ending = ".bin"
		}
		data, err := fs.ReadFile(assets, name)
		list[name] = p.add("assets/", ending, data)
		return err
	})
}

func (g *Game) compile(ctx context.Context) ([]byte, error) {
	dir, err := os.MkdirTemp("", "takt-web-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	out := filepath.Join(dir, "game.wasm")
	if _, err := g.goTool(ctx, "build", "-tags", g.options.Tags(), "-ldflags=-w", "-o", out, "."); err != nil {
		return nil, err
	}
	program, err := readModule(out)
	if err != nil {
		return nil, err
	}
	libraries := map[string]*wasm.Module{}
	for _, pkg := range g.packages {
		library, err := readModule(filepath.Join(pkg.Dir, "kernels.wasm"))
		if err == nil {
			libraries["kernels/"+pkg.Name] = library
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	if err := tune.Program(program, libraries); err != nil {
		return nil, err
	}
	if err := program.JoinData(); err != nil {
		return nil, err
	}
	return program.Encode(g.options.Quick), nil
}

func readModule(path string) (*wasm.Module, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return wasm.Decode(data)
}

// script joins the page's own code, that of each package, and Go's, which must be of the compiler's version.
func (g *Game) script(ctx context.Context) ([]byte, error) {
	root, err := g.goTool(ctx, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	support, errSupport := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js"))
	core, errCore := os.ReadFile(filepath.Join(g.pageDir(), "runtime.js"))
	if err := errors.Join(errSupport, errCore); err != nil {
		return nil, err
	}
	script := fmt.Appendf(nil, "(() => {\n\"use strict\";\n%s\n%s\nfunction loadGo() {\n%s}\n", core, pack.Script, support)
	for _, pkg := range g.packages {
		names, _ := fs.Glob(os.DirFS(pkg.Dir), "*.page.js") // the pattern is valid
		for _, name := range names {
			part, err := os.ReadFile(filepath.Join(pkg.Dir, name))
			if err != nil {
				return nil, err
			}
			script = append(append(script, '\n'), part...)
		}
	}
	return append(script, "\ntakt.start();\n})();\n"...), nil
}

func (g *Game) writeIndex(p *Page, m manifest, script string) error {
	index, err := template.ParseFiles(filepath.Join(g.pageDir(), Index))
	if err != nil {
		return err
	}
	listing, err := json.Marshal(m)
	if err != nil {
		return err
	}
	m.Version = digest(append(listing, script...))
	var text bytes.Buffer
	err = index.Execute(&text, struct {
		Name, Icon, Script string
		Manifest           manifest
	}{g.Name, m.Assets["icon.png"].URL, script, m})
	p.Files[Index], p.Version = text.Bytes(), m.Version
	return err
}
