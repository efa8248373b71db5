// Package starter makes new games, and packages finished ones.
package starter

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"
)

const (
	enginePath = "github.com/takt3d/takt"
	// engineDir is where a game keeps its copy of the engine.
	engineDir = "engine"
)

//go:embed template
var templates embed.FS

// New makes a game in a folder that is empty or absent, with its own copy of the engine's source.
func New(dir string, engine fs.FS) error {
	dir = filepath.Clean(dir) // so that the folder checked is the one written, even for "" or "absent/.."
	if entries, err := os.ReadDir(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	} else if len(entries) > 1 || len(entries) == 1 && entries[0].Name() != ".git" {
		return fmt.Errorf("%s is not empty; name a new folder", dir)
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	name := moduleName(filepath.Base(absolute))
	files, err := moduleFiles(name, engine)
	if err != nil {
		return err
	}
	for _, t := range template.Must(template.ParseFS(templates, "template/*")).Templates() {
		var text bytes.Buffer
		if err := t.Execute(&text, struct{ Name string }{name}); err != nil {
			return err
		}
		file := strings.TrimSuffix(t.Name(), ".tmpl")
		if strings.HasPrefix(file, "git") {
			file = "." + file
		}
		files[file] = text.Bytes()
	}
	if err := copyEngine(filepath.Join(dir, engineDir), engine); err != nil {
		return err
	}
	for file, data := range files {
		if err := os.WriteFile(filepath.Join(dir, file), data, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// moduleName makes the last element of a module path from a folder's name.
func moduleName(folder string) string {
	name := strings.Trim(regexp.MustCompile(`[^a-z0-9_]+`).ReplaceAllString(strings.ToLower(folder), "-"), "-")
	// Go refuses the names of Windows' devices, and gives a meaning to the others.
	if regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d|v\d+|vendor)$`).MatchString(name) {
		return name + "-game"
	}
	return cmp.Or(name, "game")
}

// moduleFiles gives a game all of the engine's requirements, so that it builds without go mod tidy.
func moduleFiles(name string, engine fs.FS) (map[string][]byte, error) {
	mod, errMod := fs.ReadFile(engine, "go.mod")
	sums, errSums := fs.ReadFile(engine, "go.sum")
	_, requirements, _ := strings.Cut(strings.ReplaceAll(string(mod), "\r\n", "\n"), "\n")
	requirements = regexp.MustCompile(`(?m)^(\t\S+ \S+)$`).ReplaceAllString(requirements, "$1 // indirect")
	text := fmt.Sprintf("module example.com/%s\n%s\nrequire %s v0.0.0\n\nreplace %[3]s => ./%s\n", name, requirements, enginePath, engineDir)
	return map[string][]byte{"go.mod": []byte(text), "go.sum": sums}, errors.Join(errMod, errSums)
}

func copyEngine(dir string, engine fs.FS) error {
	return fs.WalkDir(engine, ".", func(name string, entry fs.DirEntry, err error) error {
		target := filepath.Join(dir, filepath.FromSlash(name))
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path.Base(name) == "testdata":
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(target, 0o755)
		case strings.HasSuffix(name, "_test.go") || name == "source.go":
			return nil
		}
		data, err := fs.ReadFile(engine, name)
		if err != nil {
			return err
		}
		return os.WriteFile(target, data, 0o644)
	})
}

// Upgrade replaces a game's copy of the engine. The old one is kept beside it, in case it was edited.
func Upgrade(dir string, engine fs.FS) (kept string, err error) {
	current := filepath.Join(dir, engineDir)
	if mod, err := os.ReadFile(filepath.Join(current, "go.mod")); err != nil || !bytes.Contains(mod, []byte(enginePath)) {
		return "", fmt.Errorf("%s was not made by takt new: it has no copy of the engine in %s", dir, engineDir)
	}
	fresh, err := os.MkdirTemp(dir, engineDir+"-new-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(fresh)
	if err := errors.Join(copyEngine(fresh, engine), os.Chmod(fresh, 0o755)); err != nil {
		return "", err
	}
	kept = strings.Replace(fresh, engineDir+"-new-", engineDir+"-old-", 1)
	if err := os.Rename(current, kept); err != nil {
		return "", err
	}
	return kept, os.Rename(fresh, current)
}
