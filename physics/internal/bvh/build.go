package bvh

import "slices"

// Item is a leaf to build into a tree.
type Item struct {
	Box Box
	ID  int32
}

// centre returns twice the item's centre along an axis.
func (it *Item) centre(axis int) float32 { return it.Box.Min[axis] + it.Box.Max[axis] }

// Build returns a tree over items in nodes[:0], reordering items. Depth is the level at which its root will stand.
func Build(items []Item, nodes []Node, depth int) []Node {
	b := builder{nodes: slices.Grow(nodes[:0], len(items)/2)}
	b.node(items, 0, depth)
	return b.nodes
}

type builder struct{ nodes []Node }

func (b *builder) node(items []Item, parent int32, depth int) (index int32, bounds Box) {
	index = int32(len(b.nodes))
	b.nodes = append(b.nodes, emptyNode)
	groups, count := quarter(items, depth)
	for slot, group := range groups[:count] {
		child, box := ^group[0].ID, group[0].Box
		if len(group) > 1 {
			child, box = b.node(group, 4*index+int32(slot), depth+1)
		}
		b.nodes[index].Child[slot] = child
		b.nodes[index].SetBox(slot, &box)
	}
	n := &b.nodes[index]
	bounds = n.Bounds()
	n.Parent, n.Leaves, n.Area = parent, int32(len(items)), bounds.Area()
	return index, bounds
}

var emptyNode = Empty()

// quarter divides items into at most four groups, by splitting the largest so far.
func quarter(items []Item, depth int) (groups [4][]Item, count int) {
	if len(items) == 0 {
		return groups, 0
	}
	groups[0] = items
	for count = 1; count < 4; count++ {
		largest := 0
		for i := 1; i < count; i++ {
			if len(groups[i]) > len(groups[largest]) {
				largest = i
			}
		}
		group := groups[largest]
		if len(group) <= 4 { // Splitting it would only make two half-empty nodes of one.
			break
		}
		cut := len(group) / 2 // Plain halving bounds the depth whatever the input.
		if depth < MaxDepth/2 {
			cut = partition(group)
		}
		groups[largest], groups[count] = group[:cut], group[cut:]
	}
	// A group that fits in the spare slots needs no node.
	for i := range count {
		if group := groups[i]; count+len(group)-1 <= 4 {
			groups[i] = group[:1]
			for j := 1; j < len(group); j++ {
				groups[count] = group[j : j+1]
				count++
			}
		}
	}
	return groups, count
}

// partition splits items at the middle of their centres' longest axis, and returns where the second part starts.
func partition(items []Item) int {
	// A sample finds the axis and the middle nearly as well as the whole.
	stride := 1 + len(items)/61
	x0, y0, z0 := items[0].centre(0), items[0].centre(1), items[0].centre(2)
	x1, y1, z1 := -x0, -y0, -z0 // Negated maxima: min is the cheaper operation.
	for i := len(items) - 1; i > 0; i -= stride {
		x, y, z := items[i].centre(0), items[i].centre(1), items[i].centre(2)
		x0, y0, z0 = min(x0, x), min(y0, y), min(z0, z)
		x1, y1, z1 = min(x1, -x), min(y1, -y), min(z1, -z)
	}
	axis, lo, hi := 0, x0, -x1
	if -z1-z0 > hi-lo {
		axis, lo, hi = 2, z0, -z1
	}
	if -y1-y0 > hi-lo {
		axis, lo, hi = 1, y0, -y1
	}
	middle := float32((lo + hi) * 0.5)
	i, j := 0, len(items)-1
	for i <= j {
		for i <= j && items[i].centre(axis) < middle {
			i++
		}
		for i <= j && items[j].centre(axis) >= middle {
			j--
		}
		if i < j {
			items[i], items[j] = items[j], items[i]
			i, j = i+1, j-1
		}
	}
	if i == 0 || i == len(items) {
		return len(items) / 2
	}
	return i
}
