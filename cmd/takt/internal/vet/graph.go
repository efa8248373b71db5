// Package vet finds what would make simulation code differ between runs or CPUs.
//
// Each package is summarised as a [Graph] of functions, hazards and the flow of
// floating-point values. Graphs are plain data that merge, so the same search
// serves one package under go vet and a whole program under takt vet.
package vet

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Place is a stretch of source.
type Place struct {
	File         string
	Line, Column int
	Start, End   int // bytes
}

// Hazard is something that simulation code must not do.
type Hazard struct {
	Place
	Message string
	Fix     []Edit
	// FlowsTo, for a product, is where its value goes. It is a hazard only if that leads to a sum.
	FlowsTo string
}

// Edit replaces some bytes of the hazard's file.
type Edit struct {
	Start, End int
	Text       string
}

// Function is a function, a function literal, or a variable that holds one.
type Function struct {
	Hazards []Hazard
	Uses    []Use
}

// Use is a call of a function, or any other mention of it.
type Use struct {
	Place
	Function string
}

// Flow says that the value at a path is copied to another. A path is a variable,
// a parameter or a result, then the names of fields, each after a space.
type Flow struct{ From, To string }

// sum is the path of any operand of + or -.
const sum = "+"

// Graph summarises some packages.
type Graph struct {
	Roots     []Use // the functions that run on ticks
	Functions map[string]*Function
	Flows     map[string][]Flow // by the variable in From
}

func newGraph() *Graph { return &Graph{Functions: map[string]*Function{}, Flows: map[string][]Flow{}} }

func (g *Graph) function(key string) *Function {
	if g.Functions[key] == nil {
		g.Functions[key] = new(Function)
	}
	return g.Functions[key]
}

// merge adds another graph's functions and flows, but not its roots.
func (g *Graph) merge(other *Graph) {
	for key, f := range other.Functions {
		own := g.function(key)
		own.Hazards, own.Uses = append(own.Hazards, f.Hazards...), append(own.Uses, f.Uses...)
	}
	for variable, flows := range other.Flows {
		g.Flows[variable] = append(g.Flows[variable], flows...)
	}
}

// maxFields cuts the paths of recursive types short.
const maxFields = 6

// reachesSum reports whether the value at a path may be added to something.
func (g *Graph) reachesSum(path string, seen map[string]bool) bool {
	if path == sum {
		return true
	}
	if seen[path] || strings.Count(path, " ") > maxFields {
		return false
	}
	seen[path] = true
	variable, _, _ := strings.Cut(path, " ")
	for _, flow := range g.Flows[variable] {
		fields, within := strings.CutPrefix(path+" ", flow.From+" ")
		if within && g.reachesSum(strings.TrimSuffix(flow.To+" "+fields, " "), seen) {
			return true
		}
	}
	return false
}

// Finding is a hazard that simulation code reaches.
type Finding struct {
	Hazard
	// Via is the last use, on the way there, in a file that the search was about.
	Via Place
}

// findings searches from the roots. Files for which local is false are someone else's.
func (g *Graph) findings(local func(file string) bool) []Finding {
	found, visited := map[Place]Finding{}, map[string]bool{}
	for queue := slices.Clone(g.Roots); len(queue) > 0; queue = queue[1:] {
		use, f := queue[0], g.Functions[queue[0].Function]
		if f == nil || visited[use.Function] {
			continue
		}
		visited[use.Function] = true
		for _, h := range f.Hazards {
			if h.FlowsTo != "" && !g.reachesSum(h.FlowsTo, map[string]bool{}) {
				continue
			}
			if local(h.File) {
				found[h.Place] = Finding{h, h.Place}
			} else if _, ok := found[use.Place]; !ok {
				found[use.Place] = Finding{h, use.Place}
			}
		}
		for _, next := range f.Uses {
			if !local(next.File) {
				next.Place = use.Place
			}
			queue = append(queue, next)
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Via.File, b.Via.File), cmp.Compare(a.Via.Start, b.Via.Start), cmp.Compare(a.Via.End, b.Via.End))
	})
}
