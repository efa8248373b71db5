package physics

import (
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/broad"
	"github.com/takt3d/takt/physics/internal/collide"
)

const (
	// contactMargin is the gap, in metres, within which surfaces get contact points.
	contactMargin = 0.02
	// A moving collider's box has room to move: this share of the body's radius, up to maxBoxMargin metres,
	boxMarginShare, maxBoxMargin = 0.05, 0.025
	// and as far again as it would go in this many steps, up to maxBoxLead metres.
	boxLeadSteps, maxBoxLead = 4, 2.0
)

func (w *World) treeOf(colliderID int32) *broad.Tree {
	if w.colliders.Items[colliderID].flags&isMoving != 0 {
		return &w.movingTree
	}
	return &w.staticTree
}

// tightBox is the least box that a collider may have in its tree.
func (w *World) tightBox(c *collider) (box geom.AABB) {
	box.Min, box.Max = w.tightCorners(c)
	return box
}

func (w *World) tightCorners(c *collider) (low, high geom.Vec3) {
	var buffer geom.Pose
	var shape collide.Shape
	w.loadShape(&shape, c)
	low, high = shape.Span(w.poseOf(c, &buffer))
	return low.Sub(diagonal(contactMargin / 2)), high.Add(diagonal(contactMargin / 2))
}

func diagonal(x float64) geom.Vec3 { return geom.Vec3{X: x, Y: x, Z: x} }

func boxMargin(radius float64) float64 { return min(float64(boxMarginShare*radius), maxBoxMargin) }

// restingBox is a collider's box when nothing is known of its motion.
func (w *World) restingBox(id int32) broad.Box {
	c := &w.colliders.Items[id]
	box := w.tightBox(c)
	if c.flags&isMoving != 0 {
		box = box.Expand(boxMargin(box.Size().Len() / 4))
	}
	return broad.BoxOf(box)
}

// enter puts a collider in its tree.
func (w *World) enter(id int32) {
	c := w.colliders.Mut(id)
	c.flags = c.flags&^isMoving | flag(w.bodies.Items[c.body].mover != 0, isMoving) | isPlaced
	w.treeOf(id).Insert(id, w.restingBox(id))
	w.markShifted(id)
}

// withdraw takes a collider out of its tree, and ends its contacts.
func (w *World) withdraw(id int32) {
	for c := &w.colliders.Items[id]; c.contact != 0; {
		w.destroyContact(c.contact.slot())
	}
	w.treeOf(id).Remove(id)
}

func (w *World) markShifted(id int32) {
	if w.colliders.Items[id].flags&isShifted == 0 {
		w.colliders.Mut(id).flags |= isShifted
		w.shifted.Push(id)
	}
}

// A refit is a collider's new box.
type refit struct {
	collider int32
	box      broad.Box
}

// checkBoxes lists new boxes for the colliders of a body that has outrun them, and renews its slack.
func (w *World) checkBoxes(r *body, m *motion, out []refit) []refit {
	margin := boxMargin(float64(w.movers.Items[r.mover].outer))
	slack, lead := margin, vec64(&m.shift).Scale(boxLeadSteps).ClampLen(maxBoxLead)
	for id := r.collider; id != 0; id = w.colliders.Items[id].next {
		low, high := w.tightCorners(&w.colliders.Items[id])
		boxLow, boxHigh := w.movingTree.Corners(id)
		below, above := low.Sub(boxLow), boxHigh.Sub(high)
		room, excess := min(below.X, below.Y, below.Z, above.X, above.Y, above.Z), below.Add(above).Sub(lead.Abs().Scale(2))
		if room < 0 || max(excess.X, excess.Y, excess.Z) > 8*maxBoxMargin {
			out, room = append(out, refit{collider: id}), margin
			out[len(out)-1].box.Set(low.Add(lead.Min(geom.Vec3{})).Sub(diagonal(margin)), high.Add(lead.Max(geom.Vec3{})).Add(diagonal(margin)))
		}
		slack = min(slack, room)
	}
	m.slack = float32(slack)
	return out
}

// applyRefits moves the boxes that the workers listed, in an order that does not depend on them.
func (w *World) applyRefits() {
	keys := w.step.keys[:0]
	for worker, space := range w.spaces {
		for i, r := range space.refits {
			keys = append(keys, workKey(r.collider, worker, i))
		}
	}
	w.step.sorter.sort(keys)
	for _, key := range keys {
		worker, i := key.source()
		r := &w.spaces[worker].refits[i]
		w.movingTree.Move(r.collider, r.box)
		w.markShifted(r.collider)
	}
	for _, space := range w.spaces {
		space.refits = space.refits[:0]
	}
	w.step.keys = keys
}

// findPairs makes a contact for each pair of boxes that has come to overlap.
func (w *World) findPairs() {
	w.Optimize()
	if w.shifted.Len() == 0 {
		return
	}
	moving := 0
	for _, id := range w.shifted.Items {
		if w.colliders.Items[id].flags&isMoving != 0 {
			moving++
		}
	}
	w.step.everyMoverShifted = moving == w.movingTree.Len()
	w.step.run(pairsPhase, w.shifted.Len(), 64)

	pairs := w.step.keys[:0]
	for _, space := range w.spaces {
		pairs, space.pairs = append(pairs, space.pairs...), space.pairs[:0]
	}
	w.step.sorter.sort(pairs)
	w.contacts.Reserve(len(pairs) - w.contacts.Free.Len())
	w.active.Reserve(len(pairs))
	for _, pair := range pairs {
		w.createContact(int32(pair>>32), int32(pair))
	}
	for _, id := range w.shifted.Items {
		w.colliders.Mut(id).flags &^= isShifted | isPlaced
	}
	w.shifted.Truncate(0)
	w.step.keys = pairs
}

// searchPairs lists the new neighbours of some shifted colliders. Of two that
// have both shifted, the moving one does the listing, or else the lower.
func (w *World) searchPairs(ids []int32, space *workspace) {
	colliders := w.colliders.Items
	if len(space.known) < len(colliders) {
		space.known = make([]bool, cap(colliders))
	}
	const blockLen = 16
	for i, id := range ids {
		if i%blockLen == 0 {
			space.fetched += w.prefetchContacts(ids[i:min(i+blockLen, len(ids))], make([]edge, 0, blockLen))
		}
		c := &colliders[id]
		if c.mask == 0 || c.layer == 0 || c.flags&isMoving == 0 && w.step.everyMoverShifted {
			continue // which covers a collider that has been destroyed
		}
		box := w.treeOf(id).Box(id)
		found := w.movingTree.Query(box, space.found[:0])
		if c.flags&isMoving != 0 {
			found = w.staticTree.Query(box, found)
		}
		known := space.partners[:0]
		for e := c.contact; e != 0; {
			contact := &w.contacts.Items[e.slot()]
			known, e = append(known, contact.colliders[1-e.side()]), contact.next[e.side()]
			space.known[known[len(known)-1]] = true
		}
		for _, otherID := range found {
			if otherID == id || space.known[otherID] {
				continue
			}
			other := &colliders[otherID]
			theirs := other.flags&(isShifted|isMoving) == isShifted|isMoving && (otherID < id || c.flags&isMoving == 0)
			if !theirs && w.mayTouch(c, other) {
				space.pairs = append(space.pairs, sortKey(id)<<32|sortKey(otherID))
			}
		}
		for _, otherID := range known {
			space.known[otherID] = false
		}
		space.found, space.partners = found, known
	}
}

// prefetchContacts walks the lists of some colliders' contacts side by side, so that their cache misses overlap.
func (w *World) prefetchContacts(ids []int32, edges []edge) (sum uint32) {
	for _, id := range ids {
		edges = append(edges, w.colliders.Items[id].contact)
	}
	const longest = 48 // The few lists that go on would be walked alone.
	for step, more := 0, edge(1); more != 0 && step < longest; step++ {
		more = 0
		for i, e := range edges {
			edges[i] = w.contacts.Items[e.slot()].next[e.side()] // Slot 0 leads to itself.
			more |= edges[i]
		}
		sum += uint32(more)
	}
	return sum
}

func (w *World) mayTouch(a, b *collider) bool {
	if a.body == b.body || a.mask&b.layer == 0 || b.mask&a.layer == 0 || a.flags&b.flags&(isSensor|isTangled) != 0 || a.group != 0 && a.group == b.group {
		return false
	}
	if a.wearer|b.wearer != 0 && w.wearingParts(a, b) {
		return false
	}
	bodyA, bodyB := &w.bodies.Items[a.body], &w.bodies.Items[b.body]
	sensor := (a.flags|b.flags)&isSensor != 0
	if !sensor && w.motions.Items[bodyA.mover].kind != Dynamic && w.motions.Items[bodyB.mover].kind != Dynamic {
		return false
	}
	return bodyA.joint == 0 || bodyB.joint == 0 || !w.jointParts(a.body, b.body, sensor)
}

// jointParts reports whether a joint keeps two bodies from touching. It walks both lists in step, to end with the shorter.
func (w *World) jointParts(a, b int32, filtersOnly bool) bool {
	ids, edges := [2]int32{a, b}, [2]edge{w.bodies.Items[a].joint, w.bodies.Items[b].joint}
	for i := 0; edges[i] != 0; i = 1 - i {
		e := edges[i]
		j := &w.joints.Items[e.slot()]
		if j.bodies[1-e.side()] == ids[1-i] && j.collides == 0 && (!filtersOnly || j.kind == FilterJoint) {
			return true
		}
		edges[i] = j.next[e.side()]
	}
	return false
}

// filtersBody reports whether a group or a filter joint keeps a character or a chassis from touching a collider.
func (w *World) filtersBody(bodyID int32, c *collider) bool {
	r := &w.bodies.Items[bodyID]
	return c.group != 0 && c.group == w.colliders.Items[r.collider].group || r.joint != 0 && w.jointParts(bodyID, c.body, true)
}

// wearingParts reports whether [ColliderDef.Wearer] keeps two colliders from touching. One of them has a wearer.
func (w *World) wearingParts(a, b *collider) bool {
	bodyA, bodyB := &w.bodies.Items[a.body], &w.bodies.Items[b.body]
	worn := a.wearer != 0 && a.wearer == bodyB.tag || b.wearer != 0 && b.wearer == bodyA.tag
	if (a.flags|b.flags)&isSensor != 0 {
		return worn || a.wearer == b.wearer
	}
	return worn && (w.motions.Items[bodyA.mover].kind != Dynamic || w.motions.Items[bodyB.mover].kind != Dynamic)
}
