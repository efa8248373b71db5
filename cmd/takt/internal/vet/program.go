package vet

import (
	"cmp"
	"errors"
	"fmt"
	"go/format"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/takt3d/takt/internal/base/atomicfile"
)

// Check searches the packages that match some patterns, or some files of one, from the folder dir. It
// starts from their tick systems and those of all that they import, short of the engine. A hazard
// anywhere in the main module is reported where it stands.
func Check(dir string, patterns ...string) ([]Finding, error) {
	const outline = packages.NeedName | packages.NeedImports | packages.NeedModule | packages.NeedFiles
	named, err := packages.Load(&packages.Config{Dir: dir, Mode: outline | packages.NeedDeps}, patterns...)
	if err != nil {
		return nil, err
	}
	if len(named) == 0 {
		return nil, fmt.Errorf("no packages match %q", patterns)
	}
	if err := firstError(named); err != nil {
		return nil, err
	}
	// Named files make a package that has no path, and go list takes either files or paths.
	paths, files := worthReading(named), []string(nil)
	if i := slices.Index(paths, namedFiles); i >= 0 {
		paths, files = slices.Delete(paths, i, i+1), patterns
	}
	var loaded []*packages.Package
	for _, list := range [][]string{paths, files} {
		if len(list) == 0 {
			continue
		}
		more, err := packages.Load(&packages.Config{
			Dir: dir, Mode: outline | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo,
		}, list...)
		if err = cmp.Or(err, firstError(more)); err != nil {
			return nil, err
		}
		loaded = append(loaded, more...)
	}
	whole, local := newGraph(), map[string]bool{}
	for _, p := range loaded {
		inMain := p.Module == nil || p.Module.Main
		g := scanPackage(p.Fset, p.Types, p.TypesInfo, p.Syntax, !inMain)
		whole.merge(g)
		if p.Module == nil || p.Module.Path != enginePath || slices.ContainsFunc(named, func(other *packages.Package) bool { return other.ID == p.ID }) {
			whole.Roots = append(whole.Roots, g.Roots...)
		}
		for _, file := range p.GoFiles {
			local[file] = inMain
		}
	}
	return whole.findings(dir, func(file string) bool { return local[file] })
}

func firstError(list []*packages.Package) error {
	for _, p := range list {
		if len(p.Errors) > 0 {
			return errors.New(p.Errors[len(p.Errors)-1].Error())
		}
	}
	return nil
}

// worthReading lists the named packages and what they import, short of the
// standard library, and of the engine unless it is the code being checked.
func worthReading(named []*packages.Package) (paths []string) {
	packages.Visit(named, func(p *packages.Package) bool {
		wanted := slices.Contains(named, p) || p.Module != nil && (p.Module.Path != enginePath || p.Module.Main)
		if wanted {
			paths = append(paths, p.PkgPath)
		}
		return wanted && !trusted(p.PkgPath) && p.PkgPath != enginePath+"/render" && p.PkgPath != enginePath+"/internal/app/loop"
	}, nil)
	return paths
}

func (f Finding) String() string {
	name := f.Via.File
	if dir, err := os.Getwd(); err == nil {
		if rel, err := filepath.Rel(dir, name); err == nil && filepath.IsLocal(rel) {
			name = rel
		}
	}
	return fmt.Sprintf("%s:%d:%d: %s", name, f.Via.Line, f.Via.Column, f.describe())
}

// Fix rounds what [Check] finds to be fused, and returns the findings that are left. It checks again
// after each pass, since the compiler may then fuse a sum's other operand. Each pass leaves fewer to round.
func Fix(dir string, patterns ...string) ([]Finding, error) {
	for {
		findings, err := Check(dir, patterns...)
		edits := map[string][]Edit{}
		for _, f := range findings {
			if f.Fix != nil {
				edits[f.File] = append(edits[f.File], f.Fix...)
			}
		}
		if err != nil || len(edits) == 0 {
			return findings, err
		}
		if err := apply(edits); err != nil {
			return nil, err
		}
	}
}

func apply(edits map[string][]Edit) error {
	for name, list := range edits {
		source, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		slices.SortStableFunc(list, func(a, b Edit) int { return cmp.Or(b.Start-a.Start, b.End-a.End) })
		for _, e := range list {
			source = slices.Replace(source, e.Start, e.End, []byte(e.Text)...)
		}
		source, err = format.Source(source)
		if err != nil {
			return fmt.Errorf("%s was left as it is, since the fix would break it: %w", name, err)
		}
		if err := atomicfile.WriteBytes(name, source); err != nil {
			return err
		}
	}
	return nil
}
