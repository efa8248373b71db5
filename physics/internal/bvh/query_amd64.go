//go:build !purego

package bvh

import (
	"slices"

	"golang.org/x/sys/cpu"
)

// Query appends to out the ids of the leaves whose boxes may meet a region.
func Query(nodes []Node, r *Region, out []int32) []int32 {
	if len(nodes) == 0 {
		return out
	}
	var stack [stackSize]int32
	for top := 1; top > 0; {
		if cap(out)-len(out) < 4 {
			out = slices.Grow(out, 16)
		}
		room := out[len(out):cap(out)]
		var found int
		top, found = walk(&nodes[0], r, &stack[0], top, &room[0], len(room))
		out = out[:len(out)+found]
	}
	return out
}

// walk pops nodes until the stack is empty or out has room for fewer than four more leaves.
//
//go:noescape
func walk(nodes *Node, r *Region, stack *int32, top int, out *int32, room int) (left, found int)

func nextLeaf(nodes []Node, r *Ray, s *castStack, limit float32) int32 {
	if cpu.X86.HasAVX {
		return nextLeafAVX(&nodes[0], r, s, limit)
	}
	return nextLeafPortable(nodes, r, s, limit)
}

//go:noescape
func nextLeafAVX(nodes *Node, r *Ray, s *castStack, limit float32) int32
