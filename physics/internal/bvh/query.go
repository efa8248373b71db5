package bvh

// queryPortable defines the results of Query and their order.
func queryPortable(nodes []Node, r *Region, out []int32) []int32 {
	box := &r.Box
	if len(nodes) == 0 {
		return out
	}
	var stack [stackSize]int32
	for top := 1; top > 0; {
		top--
		n := &nodes[stack[top]]
		for slot, child := range &n.Child {
			if n.Min[0][slot] <= box.Max[0] && box.Min[0] <= n.Max[0][slot] &&
				n.Min[2][slot] <= box.Max[2] && box.Min[2] <= n.Max[2][slot] &&
				n.Min[1][slot] <= box.Max[1] && box.Min[1] <= n.Max[1][slot] && (r.count == 0 || !r.excludes(n, slot)) {
				if child < 0 {
					out = append(out, ^child)
				} else if child > 0 {
					stack[top] = child
					top++
				}
			}
		}
	}
	return out
}
