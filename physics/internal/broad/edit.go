package broad

import (
	"math"

	"github.com/takt3d/takt/physics/internal/bvh"
)

func (t *Tree) allocate() int32 {
	if t.free.Len() > 0 {
		return t.free.Pop()
	}
	return int32(t.nodes.Append(bvh.Node{}))
}

func (t *Tree) release(node int32) {
	*t.nodes.Mut(int(node)) = bvh.Node{}
	t.free.Append(node)
}

// put sets the child at a place, and the child's link back.
func (t *Tree) put(place, child int32, box *Box) {
	n := t.nodes.Mut(int(place / 4))
	n.Child[place%4] = child
	n.SetBox(int(place), box)
	t.link(place, child)
}

func (t *Tree) link(place, child int32) {
	if child < 0 {
		*t.places.Mut(int(^child)) = place + 1
	} else {
		t.nodes.Mut(int(child)).Parent = place
	}
}

// attach files a leaf under the children that it enlarges least.
func (t *Tree) attach(item *bvh.Item) {
	worn, wornDepth := int32(-1), 0 // The highest node on the way that is due for rebuilding.
	node, depth := int32(0), 0
	for ; ; depth++ {
		n := t.nodes.Mut(int(node))
		n.Leaves++
		n.Churn++
		if worn < 0 && n.Leaves > 8 && n.Churn > n.Leaves*2/3 {
			worn, wornDepth = node, depth
		}
		slot, grown := bestSlot(n, &item.Box)
		place, child := 4*node+int32(slot), n.Child[slot]
		if child > 0 {
			n.SetBox(slot, &grown)
			node = child
			continue
		}
		if child == 0 {
			t.put(place, ^item.ID, &item.Box)
			bounds := n.Bounds()
			n.Area = bounds.Area()
			break
		}
		siblingBox := n.Box(slot)
		pair := t.allocate()
		fresh := t.nodes.Mut(int(pair))
		*fresh = bvh.Empty()
		fresh.Leaves, fresh.Area = 2, grown.Area()
		t.put(4*pair, child, &siblingBox)
		t.put(4*pair+1, ^item.ID, &item.Box)
		t.put(place, pair, &grown)
		depth++
		break
	}
	if depth >= bvh.MaxDepth-1 {
		worn, wornDepth = 0, 0
	}
	if worn >= 0 {
		t.rebuild(worn, wornDepth)
	}
}

// bestSlot returns the slot of n that should take a box, and the slot's box once it has.
func bestSlot(n *bvh.Node, box *Box) (best int, bestBox Box) {
	least := float32(math.MaxFloat32)
	empty := -1
	var bestArea float32
	for slot, child := range &n.Child {
		if child == 0 {
			empty = slot
			continue
		}
		grown := n.Box(slot)
		before := grown.Area()
		grown.Grow(box)
		// A leaf needs a whole new node. Among nodes that need not grow, the smallest wins.
		cost := grown.Area()
		if child > 0 {
			cost -= float32(0.95 * before)
		}
		if cost < least {
			best, bestBox, least, bestArea = slot, grown, cost, before
		}
	}
	if empty >= 0 && (n.Child[best] <= 0 || least > bestArea) {
		return empty, *box
	}
	return best, bestBox
}

// detach takes out the leaf at a place. A node left with one child gives way to that child.
func (t *Tree) detach(place int32) {
	node := place / 4
	t.nodes.Mut(int(node)).Clear(int(place % 4))
	for up := node; ; up = t.nodes.Items[up].Parent / 4 {
		t.nodes.Mut(int(up)).Leaves--
		if up == 0 {
			break
		}
	}
	n := &t.nodes.Items[node]
	children, last := 0, 0
	for slot, child := range &n.Child {
		if child != 0 {
			children, last = children+1, slot
		}
	}
	if children == 1 && node != 0 {
		box, parent := n.Box(last), n.Parent
		t.put(parent, n.Child[last], &box)
		t.release(node)
		t.refit(parent/4, t.nodes.Items[parent/4].Bounds())
		return
	}
	if children > 0 {
		bounds := n.Bounds()
		n.Area = bounds.Area()
		t.refit(node, bounds)
	}
}

// gather appends the leaves under a node to t.items, and the nodes under it to t.spots.
func (t *Tree) gather(node int32) {
	t.spots = append(t.spots, node)
	n := &t.nodes.Items[node]
	for slot, child := range &n.Child {
		if child < 0 {
			t.items = append(t.items, bvh.Item{Box: n.Box(slot), ID: ^child})
		} else if child > 0 {
			t.gather(child)
		}
	}
}

// rebuild builds the subtree at a node anew, in the nodes that it had.
func (t *Tree) rebuild(root int32, depth int) {
	if root == 0 {
		t.rebuildAll()
		return
	}
	t.items, t.spots = t.items[:0], t.spots[:0]
	t.gather(root)
	t.built = bvh.Build(t.items, t.built, depth)
	for len(t.spots) < len(t.built) {
		t.spots = append(t.spots, t.allocate())
	}
	for _, spare := range t.spots[len(t.built):] {
		t.release(spare)
	}
	parent := t.nodes.Items[root].Parent
	for i := len(t.built) - 1; i >= 0; i-- { // Children first, so that their parents can link them.
		n := t.nodes.Mut(int(t.spots[i]))
		*n = t.built[i]
		for slot, child := range n.Child {
			if child > 0 {
				n.Child[slot] = t.spots[child]
			}
			if child != 0 {
				t.link(4*t.spots[i]+int32(slot), n.Child[slot])
			}
		}
	}
	t.nodes.Items[root].Parent = parent
}

// rebuildAll builds the whole tree, with the pending boxes, compactly and in traversal order.
func (t *Tree) rebuildAll() {
	t.items, t.spots = append(t.items[:0], t.pending.Items...), t.spots[:0]
	fresh := t.leaves() == 0
	if !fresh {
		t.gather(0)
	}
	t.built = bvh.Build(t.items, t.built, 0)
	if cap(t.nodes.Items) < len(t.built) && !fresh {
		t.nodes.Resize(len(t.built) + len(t.built)/4) // Room, so that later rebuilds do not allocate.
	}
	t.nodes.Resize(len(t.built))
	t.nodes.TouchRange(0, copy(t.nodes.Items, t.built))
	for i := range t.built {
		for slot, child := range &t.built[i].Child {
			if child < 0 {
				t.link(int32(4*i+slot), child)
			}
		}
	}
	t.free.Resize(0)
	t.pending.Resize(0)
	t.refits = 0
	if fresh && len(t.items) > 1<<15 {
		t.items, t.built = nil, nil // A level's static boxes are built once.
	}
}
