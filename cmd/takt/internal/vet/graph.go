// Package vet finds what would make simulation code differ between runs or CPUs.
//
// Each package is summarised as a [Graph] of functions and their hazards. Graphs are plain
// data that merge, so the same search serves one package under go vet and a whole program
// under takt vet. The compiler says where it fuses multiply-adds, and the search whether a tick gets there.
package vet

import (
	"cmp"
	"maps"
)

// Point is a position in the source.
type Point struct {
	File         string
	Line, Column int
}

func (p Point) compare(q Point) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}

// Place is a stretch of source.
type Place struct {
	Point
	Start, End int // bytes
}

// Hazard is something that simulation code must not do.
type Hazard struct {
	Place
	Message string
	Fix     []Edit
	// OnlyOnTicks is set for what a package's initialisers may do, such as write its variables.
	OnlyOnTicks bool
}

// Edit replaces some bytes of the hazard's file.
type Edit struct {
	Start, End int
	Text       string
}

// Site is a sum or a call, with the hazard to report if the compiler fuses there.
type Site struct {
	Hazard
	HasProduct bool // an operand is written as one
	IsComplex  bool // it is a complex product, which is a hazard of its own where fusing matters
}

// Function is a function, a function literal, a variable that holds one, or a variable's initialiser.
type Function struct {
	Hazards []Hazard
	Uses    []Use
	Runs    []Use    // the uses that are plain calls, or the arguments of one
	Reads   []Use    // of package-level variables
	Writes  []string // likewise

	// The rest is set only for one that has code.
	Package   string
	Place     Place
	From, To  Point // as the compiler counts, with no regard for //line comments
	HasFloats bool  // it does arithmetic on them
}

// Use is a call of a function, or any other mention of it or of a variable.
type Use struct {
	Place
	Key string
}

// Root is a function that runs on ticks, and the package that says so.
type Root struct {
	Use
	Package string
}

// Graph summarises some packages.
type Graph struct {
	Roots        []Root
	Initialisers []string // the keys of what runs before main
	Functions    map[string]*Function
	Sites        map[Point]Site
	Waived       map[Point]bool // lines, with a column of 0
	NamedFiles   []string       // of the package that has no path
}

func newGraph() *Graph {
	return &Graph{Functions: map[string]*Function{}, Sites: map[Point]Site{}, Waived: map[Point]bool{}}
}

func (g *Graph) function(key string) *Function {
	if g.Functions[key] == nil {
		g.Functions[key] = new(Function)
	}
	return g.Functions[key]
}

func (g *Graph) isWaived(at Point) bool { return g.Waived[Point{File: at.File, Line: at.Line}] }

// merge adds all of another graph but its roots.
func (g *Graph) merge(other *Graph) {
	for key, f := range other.Functions {
		if own := g.function(key); f.Package == "" {
			own.Uses = append(own.Uses, f.Uses...)
		} else {
			uses := append(own.Uses, f.Uses...)
			*own = *f
			own.Uses = uses
		}
	}
	g.Initialisers = append(g.Initialisers, other.Initialisers...)
	g.NamedFiles = append(g.NamedFiles, other.NamedFiles...)
	maps.Copy(g.Sites, other.Sites)
	maps.Copy(g.Waived, other.Waived)
}
