package starter

import (
	"archive/zip"
	"bytes"
	"cmp"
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
)

// Target is what to package a game for. Empty fields mean this machine.
type Target struct {
	OS, Arch string
	// Server builds without cgo: static, and headless only.
	Server bool
}

// assetKinds are the endings of the files that travel with a game.
var assetKinds = strings.Fields(".json .gltf .glb .bin .png .jpg .jpeg .webp .hdr .glsl .vert .frag .wav .mp3 .flac .ogg .oga .opus .ttf .otf .takt .txt .nav")

// Build compiles the game in dir, and writes a folder and a zip file of it, with
// the assets that it does not embed, under out. It returns the zip file's path,
// and the names of those assets.
func Build(dir, out string, target Target) (archive string, assets []string, err error) {
	goos, arch := cmp.Or(target.OS, runtime.GOOS), cmp.Or(target.Arch, runtime.GOARCH)
	env, err := environment(goos, arch, target.Server)
	if err != nil {
		return "", nil, err
	}
	listing, err := goTool(dir, env, "list", "-json=Name,ImportPath,EmbedFiles", ".")
	if err != nil {
		return "", nil, err
	}
	var game struct {
		Name, ImportPath string
		EmbedFiles       []string
	}
	if json.Unmarshal(listing, &game) != nil || game.Name != "main" {
		return "", nil, fmt.Errorf("%s holds no main package; name the folder of a game", dir)
	}
	name := path.Base(game.ImportPath)
	program, bundle := name, fmt.Sprintf("%s-%s-%s", name, goos, arch)
	linker := "-s -w -X " + enginePath + "/internal/app/loop.packaged=yes"
	if target.Server {
		bundle += "-server"
	} else if goos == "windows" {
		linker += " -H windowsgui"
	}
	if goos == "windows" {
		program += ".exe"
	}
	if out, err = filepath.Abs(out); err != nil {
		return "", nil, err
	}
	stage, err := os.MkdirTemp("", "takt-build-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage)
	if _, err := goTool(dir, env, "build", "-ldflags", linker, "-o", filepath.Join(stage, bundle, program), "."); err != nil {
		return "", nil, err
	}
	if assets, err = copyAssets(dir, filepath.Join(stage, bundle), out, game.EmbedFiles); err != nil {
		return "", nil, err
	}
	archive, err = publish(stage, out, bundle)
	return archive, assets, err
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
