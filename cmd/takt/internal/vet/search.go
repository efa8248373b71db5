package vet

import (
	"cmp"
	"slices"
	"strings"
)

// Finding is a hazard that simulation code reaches.
type Finding struct {
	Hazard
	// Via is the last use, on the way there, in a file that the search was about. With none, it is the hazard's own place.
	Via Place
}

// search follows calls from the roots, and from the initialisers of the variables that those read.
type search struct {
	*Graph
	local   func(file string) bool // false of a file that is someone else's
	reached map[*Function]Place    // with the last local use on the way to each
}

// findings returns the hazards that the roots reach, in the order of the source. It runs the compiler in the folder dir.
func (g *Graph) findings(dir string, local func(file string) bool) ([]Finding, error) {
	s := &search{g, local, map[*Function]Place{}}
	var queue []Use
	for _, root := range g.Roots {
		queue = append(queue, s.through(root.Use, Place{}))
	}
	found, reads := s.walk(queue, true)
	for writers := g.initialWriters(); len(reads) > 0; {
		queue = nil
		for _, read := range reads {
			for _, writer := range writers[read.Key] {
				queue = append(queue, Use{read.Place, writer})
			}
		}
		var more []Finding
		more, reads = s.walk(queue, false)
		found = append(found, more...)
	}
	fused, err := s.fusions(dir)
	found = append(found, fused...)
	slices.SortFunc(found, func(a, b Finding) int {
		return cmp.Or(a.Via.compare(b.Via.Point), a.Via.End-b.Via.End, a.compare(b.Point), cmp.Compare(a.Message, b.Message))
	})
	return slices.CompactFunc(found, func(a, b Finding) bool { return a.Via == b.Via }), err
}

// walk returns the hazards of the functions that it is the first to reach, and the variables that they read.
func (s *search) walk(queue []Use, onTicks bool) (found []Finding, reads []Use) {
	for ; len(queue) > 0; queue = queue[1:] {
		via, f := queue[0].Place, s.Functions[queue[0].Key]
		if _, seen := s.reached[f]; f == nil || seen {
			continue
		}
		s.reached[f] = via
		for _, h := range f.Hazards {
			if onTicks || !h.OnlyOnTicks {
				found = append(found, s.finding(h, via))
			}
		}
		for _, next := range f.next(onTicks) {
			queue = append(queue, s.through(next, via))
		}
		for _, read := range f.Reads {
			reads = append(reads, s.through(read, via))
		}
	}
	return found, reads
}

func (f *Function) next(onTicks bool) []Use {
	if onTicks || f.Package == "" { // a variable only holds functions
		return f.Uses
	}
	return f.Runs
}

// through moves a use in someone else's file to the local place that led there.
func (s *search) through(use Use, via Place) Use {
	if !s.local(use.File) {
		use.Place = via
	}
	return use
}

func (s *search) finding(h Hazard, via Place) Finding {
	if s.local(h.File) {
		return Finding{h, h.Place}
	}
	h.Fix = nil
	return Finding{h, cmp.Or(via, h.Place)}
}

// initialWriters maps each package-level variable to the initialisers that write it, themselves or by a call.
// What the engine writes when it is called is its own affair.
func (g *Graph) initialWriters() map[string][]string {
	writers := map[string][]string{}
	for _, initialiser := range g.Initialisers {
		seen, pkg := map[*Function]bool{nil: true}, g.Functions[initialiser].Package
		for queue := []Use{{Key: initialiser}}; len(queue) > 0; queue = queue[1:] {
			if f := g.Functions[queue[0].Key]; !seen[f] && (f.Package == pkg || !strings.HasPrefix(f.Package, enginePath)) {
				seen[f] = true
				queue = append(queue, f.next(false)...)
				for _, variable := range f.Writes {
					writers[variable] = append(writers[variable], initialiser)
				}
			}
		}
	}
	return writers
}
