//go:build !amd64 || purego

package bvh

// Query appends to out the ids of the leaves whose boxes overlap box.
func Query(nodes []Node, box *Box, out []int32) []int32 { return queryPortable(nodes, box, out) }

func nextLeaf(nodes []Node, r *Ray, s *castStack, limit float32) int32 {
	return nextLeafPortable(nodes, r, s, limit)
}
