package bvh

import "github.com/takt3d/takt/geom"

// MaxDepth is the most levels of nodes that a tree may have. It sizes the traversal stacks.
const MaxDepth = 32

const stackSize = 3*MaxDepth + 8

// Node holds up to four children, with their boxes stored by axis so that one vector instruction tests all four.
// Node 0 is the root. The assembly relies on this layout: 128 bytes.
type Node struct {
	Min, Max [3][4]float32
	// Child is a node's index if positive, the complement of a leaf's id if negative, and 0 in an empty slot.
	Child [4]int32
	// Parent is the place that holds this node: four times the parent's index, plus the slot.
	Parent int32
	// Leaves counts the leaves below.
	Leaves int32
	// Churn counts the insertions below since the node was built.
	Churn int32
	// Area is the node's area when it last gained or lost a child.
	Area float32
}

// nothing is the box of an empty slot: it adds nothing to a union.
var nothing = Box{Min: [3]float32{Limit, Limit, Limit}, Max: [3]float32{-Limit, -Limit, -Limit}}

// Empty returns a node with no children.
func Empty() Node {
	var n Node
	for slot := range 4 {
		n.Clear(slot)
	}
	return n
}

// Clear empties a slot.
func (n *Node) Clear(slot int) {
	n.Child[slot] = 0
	n.SetBox(slot, &nothing)
}

// Box returns the box of a slot.
func (n *Node) Box(slot int) Box {
	slot &= 3
	return Box{
		Min: [3]float32{n.Min[0][slot], n.Min[1][slot], n.Min[2][slot]},
		Max: [3]float32{n.Max[0][slot], n.Max[1][slot], n.Max[2][slot]},
	}
}

// Corners returns the box of a slot in double precision.
func (n *Node) Corners(slot int) (low, high geom.Vec3) {
	slot &= 3
	return geom.Vec3{X: float64(n.Min[0][slot]), Y: float64(n.Min[1][slot]), Z: float64(n.Min[2][slot])},
		geom.Vec3{X: float64(n.Max[0][slot]), Y: float64(n.Max[1][slot]), Z: float64(n.Max[2][slot])}
}

// SetBox sets the box of a slot.
func (n *Node) SetBox(slot int, b *Box) {
	slot &= 3
	n.Min[0][slot], n.Min[1][slot], n.Min[2][slot] = b.Min[0], b.Min[1], b.Min[2]
	n.Max[0][slot], n.Max[1][slot], n.Max[2][slot] = b.Max[0], b.Max[1], b.Max[2]
}

// Bounds returns the union of the children's boxes.
func (n *Node) Bounds() (b Box) {
	for axis := range 3 {
		lo, hi := &n.Min[axis], &n.Max[axis]
		b.Min[axis] = min(min(lo[0], lo[1]), min(lo[2], lo[3]))
		b.Max[axis] = -min(min(-hi[0], -hi[1]), min(-hi[2], -hi[3]))
	}
	return b
}
