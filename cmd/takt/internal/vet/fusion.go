package vet

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// namedFiles is the path of the package that files on a command line make.
const namedFiles = "command-line-arguments"

// fusions compiles the packages that the simulation reaches, from the folder dir, and
// returns a finding for each multiply-add that the compiler fuses in a function that it reaches.
func (s *search) fusions(dir string) ([]Finding, error) {
	c := &compiled{files: map[string]bool{}}
	for _, packages := range s.toCompile() {
		if err := c.compile(dir, packages); err != nil {
			return nil, err
		}
	}
	inFile := map[string][]*Function{}
	for _, f := range s.Functions {
		inFile[f.From.File] = append(inFile[f.From.File], f)
	}
	// A sum that fuses with no help from its callers is to blame wherever it is inlined.
	fusesAlone := map[Point]bool{}
	for _, f := range c.fusions {
		fusesAlone[f.stack[0]] = fusesAlone[f.stack[0]] || len(f.stack) == 1
	}
	found, targets := map[Place]Finding{}, map[Place][]string{}
	for _, f := range c.fusions {
		via, reached := s.reached[enclosing(inFile[f.stack[0].File], f.stack[0])]
		if !reached || slices.ContainsFunc(f.stack, s.isWaived) || s.Sites[f.stack[len(f.stack)-1]].IsComplex {
			continue
		}
		h := s.blame(f.stack, fusesAlone)
		if !slices.Contains(targets[h.Place], f.target) {
			targets[h.Place] = append(targets[h.Place], f.target)
		}
		h.Message = fmt.Sprintf("a product is fused with a sum here on %s, and not on other CPUs; %s",
			strings.Join(targets[h.Place], " and "), h.Message)
		found[h.Place] = s.finding(h, via)
	}
	return append(slices.Collect(maps.Values(found)), s.uncompiled(c)...), nil
}

// toCompile returns lists of arguments, since the go command takes either paths or files.
func (s *search) toCompile() (lists [][]string) {
	paths := map[string]bool{}
	for f := range s.reached {
		paths[f.Package] = true
	}
	// A generic system is compiled in the package that adds it.
	for _, root := range s.Roots {
		paths[root.Package] = true
	}
	if paths[namedFiles] {
		lists = append(lists, s.NamedFiles)
	}
	delete(paths, namedFiles)
	delete(paths, "")
	if len(paths) > 0 {
		lists = append(lists, slices.Sorted(maps.Keys(paths)))
	}
	return lists
}

// enclosing returns the innermost of a file's functions that holds a point, or nil.
func enclosing(functions []*Function, at Point) (inner *Function) {
	for _, f := range functions {
		if f.From.compare(at) <= 0 && at.compare(f.To) < 0 && (inner == nil || inner.From.compare(f.From) < 0) {
			inner = f
		}
	}
	return inner
}

// blame picks the place to report among the inlined calls that lead to a sum: the
// innermost where a product is written, or else the innermost that the user can edit.
func (s *search) blame(stack []Point, fusesAlone map[Point]bool) Hazard {
	var editable, others []Site
	for _, at := range slices.Backward(stack) {
		site, known := s.Sites[at]
		switch {
		case known && (site.HasProduct || fusesAlone[at]):
			return site.Hazard
		case known && s.local(at.File):
			editable = append(editable, site)
		case known:
			others = append(others, site)
		}
	}
	if sites := append(editable, others...); len(sites) > 0 {
		return sites[0].Hazard
	}
	return Hazard{Place: Place{Point: stack[0]}, Message: roundByHand}
}

// uncompiled returns a finding for each file that has simulation code with floats, and that the compiler did not see.
func (s *search) uncompiled(c *compiled) (found []Finding) {
	first := map[string]*Function{}
	for f := range s.reached {
		if file := f.From.File; f.HasFloats && !c.files[file] && (first[file] == nil || f.From.compare(first[file].From) < 0) {
			first[file] = f
		}
	}
	for _, f := range first {
		message := "this file cannot be checked for fused multiply-adds, since it does not compile without cgo; move the simulation to a package that does"
		if c.failure != "" {
			message += " (" + c.failure + ")"
		}
		if !s.isWaived(f.Place.Point) {
			found = append(found, s.finding(Hazard{Place: f.Place, Message: message}, s.reached[f]))
		}
	}
	return found
}
