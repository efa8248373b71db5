// Package notices gathers the licences of all that a program links.
package notices

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// File is the name that the notices have in a package.
const File = "THIRD-PARTY-NOTICES.txt"

const goFonts = "golang.org/x/image/font/gofont/"

var licenceName = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|copyright|notice|patents|ofl)([-_][a-z0-9.-]+)?(\.(txt|md|rst|mit|bsd|lesser))?$`)

// Build is how a game is compiled.
type Build struct {
	Dir  string
	Env  []string
	Tags string
	// Assets are the files of Dir that travel with the program, by their paths with slashes.
	Assets []string
}

type goPackage struct {
	ImportPath, Dir, Root string
	Standard              bool
	CgoFiles, EmbedFiles  []string
	Module                *goModule
}

type goModule struct {
	Path, Version string
	Main          bool
}

// Notices is the text for each part of a program, by the part's name and then by the text's own.
type Notices struct {
	parts map[string]map[string]string
}

// Gather asks the go command what a game links, and reads the licences that cover it.
func Gather(ctx context.Context, b Build) (*Notices, error) {
	var problems bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", "list", "-deps", "-tags", b.Tags, "-json=ImportPath,Dir,Root,Standard,CgoFiles,EmbedFiles,Module", ".")
	cmd.Dir, cmd.Env, cmd.Stderr = b.Dir, b.Env, &problems
	listing, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("cannot list what %s links (%w)\n%s", b.Dir, err, bytes.TrimSpace(problems.Bytes()))
	}
	n := &Notices{parts: map[string]map[string]string{}}
	for packages := json.NewDecoder(bytes.NewReader(listing)); packages.More(); {
		var p goPackage
		if err := packages.Decode(&p); err != nil {
			return nil, err
		}
		if err := cmp.Or(n.addPackage(p), n.addFonts(p.Dir, p.EmbedFiles)); err != nil {
			return nil, err
		}
	}
	if own, err := os.ReadFile(filepath.Join(b.Dir, File)); err == nil { // where a game credits its art and sound
		n.part("The game's assets")[File] = string(own)
	}
	return n, n.addFonts(b.Dir, b.Assets)
}

func (n *Notices) part(name string) map[string]string {
	if n.parts[name] == nil {
		n.parts[name] = map[string]string{}
	}
	return n.parts[name]
}

func (n *Notices) addPackage(p goPackage) error {
	if p.ImportPath == "runtime" {
		return addFolder(n.part("The Go runtime and standard library"), p.Root, ".")
	}
	// The engine is the main module of its own demos. A game's own licence is for its author to place.
	if p.Standard || p.Module == nil || p.Module.Main && p.Module.Path != "github.com/takt3d/takt" {
		return nil
	}
	// The module's folder is found from the package's, since a vendored one is not listed.
	inner := path.Join(".", strings.TrimPrefix(p.ImportPath, p.Module.Path))
	root := strings.TrimSuffix(p.Dir, filepath.FromSlash(strings.TrimPrefix(p.ImportPath, p.Module.Path)))
	folders := []string{"."}
	for folder := inner; folder != "."; folder = path.Dir(folder) {
		folders = append(folders, folder)
	}
	if len(p.CgoFiles) > 0 { // C code that is bundled, as GLFW is, has a folder of its own
		entries, _ := os.ReadDir(p.Dir) // the go command has just read it
		for _, entry := range entries {
			if entry.IsDir() {
				folders = append(folders, path.Join(inner, entry.Name()))
			}
		}
	}
	texts := n.part(strings.TrimSpace(p.Module.Path + " " + strings.TrimSuffix(p.Module.Version, "v0.0.0")))
	for _, folder := range folders {
		if err := addFolder(texts, root, folder); err != nil {
			return err
		}
	}
	if strings.HasPrefix(p.ImportPath, goFonts) {
		// A vendored copy lacks the file, which leaves the part empty, and so among those that are unlicensed.
		fonts := n.part("The Go fonts")
		if text, err := os.ReadFile(filepath.Join(p.Dir, "..", "ttfs", "README")); err == nil {
			fonts["README"] = string(text)
		}
	}
	return nil
}

func addFolder(texts map[string]string, root, folder string) error {
	entries, err := os.ReadDir(filepath.Join(root, folder))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.IsDir() || !licenceName.MatchString(entry.Name()) || path.Ext(entry.Name()) == ".go" {
			continue
		}
		text, err := os.ReadFile(filepath.Join(root, folder, entry.Name()))
		if err != nil {
			return err
		}
		texts[path.Join(folder, entry.Name())] = string(text)
	}
	return nil
}

// Unlicensed names the parts for which no licence was found.
func (n *Notices) Unlicensed() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(n.parts)), func(name string) bool { return len(n.parts[name]) > 0 })
}

// Text returns the contents of [File].
func (n *Notices) Text() []byte {
	names := slices.Sorted(maps.Keys(n.parts))
	text := fmt.Appendf(nil, "This program contains the following work by others, under the terms below.\n\n  %s\n", strings.Join(names, "\n  "))
	for _, name := range names {
		text = fmt.Appendf(text, "\n%s\n%s\n%[1]s\n", strings.Repeat("=", 79), name)
		if len(n.parts[name]) == 0 {
			text = append(text, "\nNo licence was found with it.\n"...)
		}
		for _, file := range slices.Sorted(maps.Keys(n.parts[name])) {
			text = fmt.Appendf(text, "\n--- %s\n\n%s\n", file, strings.TrimSpace(strings.ReplaceAll(n.parts[name][file], "\r\n", "\n")))
		}
	}
	return text
}
