package starter

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/takt3d/takt/internal/base/atomicfile"
	"github.com/takt3d/takt/internal/gen/notices"
)

// Target is what to package a game for. Empty fields mean this machine.
type Target struct {
	OS, Arch string
	// Server builds without cgo: static, and headless only.
	Server bool
	// Release leaves out the inspector, the overlay and the editor.
	Release bool
	Identity
}

// Package is what a build has written.
type Package struct {
	Archive string // the zip file
	// Assets are the files that it took from the game's folder, and Unlicensed the parts whose licence was not found.
	Assets, Unlicensed []string
}

// assetKinds are the endings of the files that travel with a game.
var assetKinds = strings.Fields(".json .gltf .glb .bin .png .jpg .jpeg .webp .hdr .glsl .vert .frag .wav .mp3 .flac .ogg .oga .opus .ttf .otf .takt .txt .nav")

// Build compiles the game in dir, and writes a folder and a zip file of it, with
// the assets that it does not embed and the licences of what it links, under out.
func Build(dir, out string, target Target) (Package, error) {
	b := builder{Target: target, dir: dir}
	b.OS, b.Arch = cmp.Or(b.OS, runtime.GOOS), cmp.Or(b.Arch, runtime.GOARCH)
	out, err := filepath.Abs(out)
	if err == nil {
		err = b.findGame()
	}
	if err != nil {
		return Package{}, err
	}
	bundle := fmt.Sprintf("%s-%s-%s", path.Base(b.game.ImportPath), b.OS, b.Arch)
	if b.Server {
		bundle += "-server"
	}
	stage, err := os.MkdirTemp("", "takt-build-")
	if err != nil {
		return Package{}, err
	}
	defer os.RemoveAll(stage)
	p, err := b.fill(filepath.Join(stage, bundle), out)
	if err == nil {
		p.Archive, err = publish(stage, out, bundle)
	}
	return p, err
}

type builder struct {
	Target
	dir, tags string
	env       []string
	game      struct {
		Name, ImportPath string
		EmbedFiles       []string
	}
}

func (b *builder) findGame() (err error) {
	b.env, err = environment(b.OS, b.Arch, b.Server)
	if err != nil {
		return err
	}
	if b.Release {
		b.tags = "takt_release"
	}
	listing, err := goTool(b.dir, b.env, "list", "-tags", b.tags, "-json=Name,ImportPath,EmbedFiles", ".")
	if err != nil {
		return err
	}
	if json.Unmarshal(listing, &b.game) != nil || b.game.Name != "main" {
		return fmt.Errorf("%s holds no main package; name the folder of a game", b.dir)
	}
	b.Identity = b.withDefaults(b.game.ImportPath)
	if !b.Release {
		return nil
	}
	// An older engine would take no notice of the tag.
	left, err := goTool(b.dir, b.env, "list", "-e", "-tags", b.tags, "-f", "{{.IgnoredGoFiles}}", enginePath+"/internal/app/devtools")
	if err == nil && !bytes.Contains(left, []byte("inspector.go")) {
		return fmt.Errorf("the engine of %s is too old for --release; takt new --upgrade replaces it", b.dir)
	}
	return err
}

// fill makes the package's folder. It takes no assets from the folder out.
func (b *builder) fill(folder, out string) (p Package, err error) {
	icon, err := readIcon(b.dir)
	if err != nil {
		return p, err
	}
	name := path.Base(b.game.ImportPath)
	program, assets := filepath.Join(folder, name), folder
	linker := "-s -w -X " + enginePath + "/internal/app/loop.packaged=" + b.Version
	finish := func() error { return nil }
	switch {
	case b.OS == "windows":
		program += ".exe"
		finish = func() error { return addResources(program, b.Identity, icon) }
		if !b.Server {
			linker += " -H windowsgui"
		}
	case b.OS == "darwin" && !b.Server:
		contents := filepath.Join(folder, b.Name+".app", "Contents")
		program, assets = filepath.Join(contents, "MacOS", name), filepath.Join(contents, "Resources")
		finish = func() error { return describeApp(contents, name, b.Identity, icon) }
	}
	if _, err := goTool(b.dir, b.env, "build", "-tags", b.tags, "-ldflags", linker, "-o", program, "."); err != nil {
		return p, err
	}
	p.Assets, err = copyAssets(b.dir, assets, out, b.game.EmbedFiles)
	if err != nil {
		return p, err
	}
	found, err := notices.Gather(context.Background(), notices.Build{Dir: b.dir, Env: b.env, Tags: b.tags, Assets: p.Assets})
	if err != nil {
		return p, err
	}
	p.Unlicensed = found.Unlicensed()
	// An .app has a copy inside, since it is dragged away from the rest.
	write := func(to string) error { return atomicfile.WriteBytes(filepath.Join(to, notices.File), found.Text()) }
	return p, cmp.Or(finish(), write(folder), write(assets))
}

func environment(goos, arch string, server bool) ([]string, error) {
	env := append(os.Environ(), "GOOS="+goos, "GOARCH="+arch)
	switch mingw := "x86_64-w64-mingw32-gcc"; {
	case server:
		return append(env, "CGO_ENABLED=0"), nil
	case goos == runtime.GOOS && arch == runtime.GOARCH || os.Getenv("CC") != "":
	case goos == "windows" && arch == "amd64":
		if _, err := exec.LookPath(mingw); err != nil {
			return nil, fmt.Errorf("building for Windows needs %s; install mingw-w64", mingw)
		}
		env = append(env, "CC="+mingw)
	default:
		return nil, fmt.Errorf("a window on %s/%s needs a C compiler for it; set CC, build there, or pass --server", goos, arch)
	}
	return append(env, "CGO_ENABLED=1"), nil
}

func goTool(dir string, env []string, args ...string) ([]byte, error) {
	var problems bytes.Buffer
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, env, &problems
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s failed in %s (%w); takt doctor checks the tools\n%s", args[0], dir, err, bytes.TrimSpace(problems.Bytes()))
	}
	return out, nil
}

// isAsset leaves out hidden files, which may hold secrets, and the states that a desync writes.
func isAsset(name string) bool {
	base := path.Base(name)
	desync, _ := path.Match("desync-*.takt", base)
	return base[0] != '.' && !desync && slices.Contains(assetKinds, strings.ToLower(path.Ext(base)))
}

func copyAssets(dir, to, out string, embedded []string) (copied []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		source := filepath.Join(dir, filepath.FromSlash(name))
		if err != nil || name == "." {
			return err
		}
		if entry.IsDir() {
			absolute, _ := filepath.Abs(source)
			_, notModule := os.Stat(filepath.Join(source, "go.mod"))
			if base := entry.Name(); notModule == nil || absolute == out || base[0] == '.' || base == "testdata" || name == "dist" || name == "out" {
				return fs.SkipDir
			}
			return nil
		}
		if !isAsset(name) || slices.Contains(embedded, name) {
			return nil
		}
		data, err := os.ReadFile(source)
		if err != nil {
			return err
		}
		copied = append(copied, name)
		return atomicfile.WriteBytes(filepath.Join(to, filepath.FromSlash(name)), data)
	})
	return copied, err
}

// publish replaces an earlier build's folder and zip file.
func publish(stage, out, bundle string) (string, error) {
	archive := filepath.Join(out, bundle+".zip")
	err := atomicfile.Write(archive, func(w io.Writer) error {
		z := zip.NewWriter(w)
		return cmp.Or(z.AddFS(os.DirFS(stage)), z.Close())
	})
	if err == nil {
		err = os.RemoveAll(filepath.Join(out, bundle))
	}
	if err == nil {
		err = os.CopyFS(out, os.DirFS(stage))
	}
	return archive, err
}
