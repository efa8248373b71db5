// Package kernel runs the solver's generated kernels: AVX2, NEON or a browser's SIMD where there
// is one and the purego tag is not set, and otherwise portable Go. All
// give the same bits. Their source is in ../kernelgen.
package kernel

import "github.com/takt3d/takt/physics/internal/layout"

//go:generate go run ../kernelgen

type function func(a *layout.Args, links []layout.Links, lanes []layout.Lane, n int)

type set [layout.Classes]struct {
	lanes  int
	stages [layout.Stages]function
}

var active = fastest()

func fastest() *set {
	if hasVector {
		return &vector
	}
	return &portable
}

// Lanes is the number of lanes that a batch of the class works in.
func Lanes(class layout.Class) int { return active[class].lanes }

// Run applies a stage, if the class has it, to n items. Vector code checks no
// index, so every one in links must be within its table.
func Run(class layout.Class, stage layout.Stage, a *layout.Args, links []layout.Links, lanes []layout.Lane, n int) {
	if f := active[class].stages[stage]; f != nil && n > 0 {
		batches := (n + layout.Width - 1) / layout.Width
		f(a, links[:batches], lanes[:batches*active[class].lanes], n)
	}
}
