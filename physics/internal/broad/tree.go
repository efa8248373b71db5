// Package broad finds which of many boxes may touch a box or lie along a ray.
package broad

import (
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/paged"
	"github.com/takt3d/takt/physics/internal/bvh"
)

// Box is an axis-aligned box in single precision.
type Box = bvh.Box

// BoxOf returns a Box that contains b.
func BoxOf(b geom.AABB) Box { return bvh.BoxOf(b) }

// Tree is a changing set of boxes, each under a small id that the caller chooses. The zero value is empty. Queries may
// run in parallel with each other, but not with changes.
//
// It is a four-wide bounding volume hierarchy. A box that moves with its neighbours only refits its ancestors; one
// that strays is inserted afresh; and a subtree that has taken in as many boxes as it holds is rebuilt.
type Tree struct {
	state
	items []bvh.Item // Working memory for rebuilding.
	built []bvh.Node
	spots []int32
}

type state struct {
	nodes paged.Slice[bvh.Node]
	free  paged.Slice[int32] // Unused nodes.
	// places gives, by id, 0 for an absent box, one more than its place in nodes, or the complement of its index in pending.
	places  paged.Slice[int32]
	pending paged.Slice[bvh.Item] // Waiting for Commit.
	refits  int64                 // Since the whole tree was last built.
}

const (
	// A box strays when it makes its node this many times larger in area.
	strayGrowth = 2.5
	// The whole tree is rebuilt after this many refits for each box, to undo slow drift.
	refitsPerRebuild = 24
)

// Len returns the number of boxes.
func (t *Tree) Len() int { return t.leaves() + t.pending.Len() }

func (t *Tree) leaves() int {
	if t.nodes.Len() == 0 {
		return 0
	}
	return int(t.nodes.Items[0].Leaves)
}

// Has reports whether an id is in the tree.
func (t *Tree) Has(id int32) bool { return uint(id) < uint(t.places.Len()) && t.places.Items[id] != 0 }

func (t *Tree) placeOf(id int32) int32 {
	if !t.Has(id) {
		panic("broad: the id is not in the tree; Insert it first")
	}
	return t.places.Items[id]
}

// Box returns the box of an id.
func (t *Tree) Box(id int32) Box {
	place := t.placeOf(id)
	if place < 0 {
		return t.pending.Items[^place].Box
	}
	return t.nodes.Items[(place-1)/4].Box(int(place - 1))
}

// Corners returns the box of an id in double precision.
func (t *Tree) Corners(id int32) (low, high geom.Vec3) {
	place := t.placeOf(id)
	if place < 0 {
		box := t.pending.Items[^place].Box.AABB()
		return box.Min, box.Max
	}
	return t.nodes.Items[(place-1)>>2].Corners(int(place - 1))
}

// Insert adds a box. Queries find it at once, but are slower until Commit.
func (t *Tree) Insert(id int32, box Box) {
	if t.Has(id) {
		panic("broad: the id is already in the tree; use Move")
	}
	if int(id) >= t.places.Len() {
		t.places.Resize(int(id) + 1)
	}
	if n := t.pending.Len(); n == cap(t.pending.Items) { // Doubling copies far less than append's own growth.
		t.pending.Resize(2 * n)
		t.pending.Resize(n)
	}
	*t.places.Mut(int(id)) = ^int32(t.pending.Append(bvh.Item{Box: box, ID: id}))
}

// Remove takes a box out.
func (t *Tree) Remove(id int32) {
	if place := t.placeOf(id); place > 0 {
		t.detach(place - 1)
	} else if last := t.pending.Pop(); last.ID != id {
		*t.pending.Mut(int(^place)), *t.places.Mut(int(last.ID)) = last, place
	}
	*t.places.Mut(int(id)) = 0
}

// Move changes a box.
func (t *Tree) Move(id int32, box Box) {
	place := t.placeOf(id)
	if place < 0 {
		t.pending.Mut(int(^place)).Box = box
		return
	}
	place--
	n := t.nodes.Mut(int(place / 4))
	n.SetBox(int(place), &box)
	bounds := n.Bounds()
	if place >= 4 && bounds.Area() > strayGrowth*n.Area {
		t.detach(place)
		t.attach(&bvh.Item{Box: box, ID: id})
		return
	}
	t.refits++
	t.refit(place/4, bounds)
}

// refit gives a node's new bounds to its ancestors, as far up as they change.
func (t *Tree) refit(node int32, bounds Box) {
	for node != 0 {
		place := t.nodes.Items[node].Parent
		if node = place / 4; t.nodes.Items[node].Box(int(place)) == bounds {
			return
		}
		parent := t.nodes.Mut(int(node))
		parent.SetBox(int(place), &bounds)
		bounds = parent.Bounds()
	}
}

// Commit files the boxes inserted since the last Commit, and rebuilds the tree if that is due.
func (t *Tree) Commit() {
	leaves := t.leaves()
	if t.pending.Len() > leaves/4 || t.refits > refitsPerRebuild*int64(leaves+8) {
		t.rebuildAll()
		return
	}
	for t.pending.Len() > 0 {
		item := t.pending.Pop()
		t.attach(&item)
	}
}

// Query appends to out the ids whose boxes overlap box, in an order that depends only on the tree's history.
func (t *Tree) Query(box Box, out []int32) []int32 {
	out = bvh.Query(t.nodes.Items, &bvh.Region{Box: box}, out)
	for i := range t.pending.Items {
		if item := &t.pending.Items[i]; item.Box.Overlaps(box) {
			out = append(out, item.ID)
		}
	}
	return out
}

// Cast visits, roughly nearest first, the ids whose boxes a ray meets up to maxFraction. Visit returns the new
// maxFraction, and ends the cast with a negative one.
func (t *Tree) Cast(ray *bvh.Ray, maxFraction float64, visit func(id int32) float64) {
	maxFraction = bvh.Cast(t.nodes.Items, ray, maxFraction, visit)
	for i := range t.pending.Items {
		if maxFraction >= 0 && ray.Meets(&t.pending.Items[i].Box, maxFraction) {
			maxFraction = min(maxFraction, visit(t.pending.Items[i].ID))
		}
	}
}
