//go:build !amd64 || purego

package bvh

// Query appends to out the ids of the leaves whose boxes may meet a region.
func Query(nodes []Node, r *Region, out []int32) []int32 { return queryPortable(nodes, r, out) }

func nextLeaf(nodes []Node, r *Ray, s *castStack, limit float32) int32 {
	return nextLeafPortable(nodes, r, s, limit)
}
