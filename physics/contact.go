package physics

import (
	"math/bits"

	"github.com/takt3d/takt/physics/internal/layout"
)

func (w *World) contactMovers(c *contact) (movers [2]int32) {
	for side, id := range c.colliders {
		movers[side] = w.bodies.Items[w.colliders.Items[id].body].mover
	}
	return movers
}

// maxContacts bounds contacts and manifolds, as maxObjects does the rest. Pairs beyond it pass through each other.
const maxContacts = 2*maxObjects - 1

// createContact returns 0 if there is no room.
func (w *World) createContact(a, b int32) int32 {
	if w.contacts.Live() >= maxContacts {
		return 0
	}
	record := contact{colliders: [2]int32{a, b}}
	if w.motions.Items[w.contactMovers(&record)[1]].kind != Dynamic {
		record.colliders = [2]int32{b, a}
	}
	id := w.contacts.Take()
	for side, colliderID := range record.colliders {
		c := w.colliders.Mut(colliderID)
		record.flags |= flag(c.flags&isSensor != 0, senses) | flag(c.flags&wantsEvents != 0, reports) | flag(c.flags&isPlaced != 0, wasPlaced)
		if record.next[side] = c.contact; c.contact != 0 {
			w.contacts.Mut(c.contact.slot()).prev[c.contact.side()] = edgeOf(id, side)
		}
		c.contact = edgeOf(id, side)
	}
	*w.contacts.Mut(id) = record
	w.activate(id)
	return id
}

// destroyContact wakes both bodies if they were touching, and raises any event that is owed.
func (w *World) destroyContact(id int32) {
	c := &w.contacts.Items[id]
	if c.patch != 0 {
		movers := w.contactMovers(c)
		w.dropPatches(id)
		w.wakeDynamic(movers[0])
		w.wakeDynamic(movers[1])
	}
	w.endContact(id)
	w.deactivate(id)
	for side, colliderID := range c.colliders {
		next, prev := c.next[side], c.prev[side]
		if next != 0 {
			w.contacts.Mut(next.slot()).prev[next.side()] = prev
		}
		if prev != 0 {
			w.contacts.Mut(prev.slot()).next[prev.side()] = next
		} else {
			w.colliders.Mut(colliderID).contact = next
		}
	}
	w.contacts.Release(id, contact{})
}

// activate lists a contact, if it is not listed, for a fresh look in the next step.
func (w *World) activate(id int32) {
	if w.contacts.Items[id].active == 0 {
		c := w.contacts.Mut(id)
		c.active = 1 + w.active.Push(activeContact{contact: id, movers: w.contactMovers(c), patch: c.patch})
	}
}

func (w *World) deactivate(id int32) {
	if at := w.contacts.Items[id].active; at != 0 {
		w.contacts.Mut(w.active.Items[w.active.Len()-1].contact).active = at
		w.active.SwapRemove(at - 1)
		w.contacts.Mut(id).active = 0
	}
}

// eachContact calls visit for the contacts of a body. Visit may destroy the one it is given.
func (w *World) eachContact(bodyID int32, visit func(id int32, side int)) {
	for c := w.bodies.Items[bodyID].collider; c != 0; c = w.colliders.Items[c].next {
		for e, next := w.colliders.Items[c].contact, edge(0); e != 0; e = next {
			next = w.contacts.Items[e.slot()].next[e.side()]
			visit(e.slot(), e.side())
		}
	}
}

// reviewContacts has the next step recompute all of a body's manifolds.
func (w *World) reviewContacts(bodyID int32) {
	w.eachContact(bodyID, func(id int32, _ int) { w.review(id) })
}

func (w *World) review(id int32) {
	w.activate(id)
	w.active.Mut(w.contacts.Items[id].active - 1).slack = 0
}

// setPatches gives an active contact the manifolds that a worker computed, keeping the colours it has.
func (w *World) setPatches(id int32, fresh []freshPatch) {
	c := w.contacts.Mut(id)
	entry := w.active.Mut(c.active - 1)
	last := int32(0)
	link := func() *int32 {
		if last == 0 {
			return &c.patch
		}
		return &w.patches.Mut(last).next
	}
	for i := range fresh {
		slot := *link()
		if slot == 0 && w.patches.Live() >= maxContacts {
			break
		}
		if slot == 0 {
			if slot = w.patches.Take(); int(slot) == w.manifolds.Len() {
				w.manifolds.Push(layout.Manifold{})
			}
			w.patches.Mut(slot).colour = w.takeColour(entry.movers)
			*link() = slot
		}
		w.storePatch(slot, &fresh[i])
		last = slot
	}
	w.releasePatches(*link(), entry.movers)
	*link() = 0
	entry.patch = c.patch
	w.plan.invalidate()
}

func (w *World) storePatch(slot int32, fresh *freshPatch) {
	p := w.patches.Mut(slot)
	p.restitution, p.class, p.count, p.duties = fresh.patch.restitution, fresh.patch.class, fresh.patch.count, fresh.patch.duties
	*w.manifolds.Mut(slot) = fresh.manifold
}

func (w *World) dropPatches(id int32) {
	c := w.contacts.Mut(id)
	w.releasePatches(c.patch, w.contactMovers(c))
	if c.patch = 0; c.active != 0 {
		w.active.Mut(c.active - 1).patch = 0
	}
	w.plan.invalidate()
}

func (w *World) releasePatches(slot int32, movers [2]int32) {
	for slot != 0 {
		p := w.patches.Items[slot]
		w.releaseColour(movers, p.colour)
		w.patches.Release(slot, patch{})
		*w.manifolds.Mut(slot) = layout.Manifold{}
		slot = p.next
	}
}

// No two constraints of one colour share a dynamic body, so they can be solved
// in any order, in any lanes, on any threads, with the same result. Those of a
// body that has used every colour overflow, and one thread solves them in order.
const (
	overflowColour = 32
	colourCount    = overflowColour + 1
)

// takeColour picks a colour that is free on both bodies. Constraints against
// bodies that cannot yield take the highest, so as to have the last word.
func (w *World) takeColour(movers [2]int32) uint8 {
	used := w.movers.Items[movers[0]].colours | w.movers.Items[movers[1]].colours
	colour := bits.TrailingZeros32(^used)
	if colour == overflowColour {
		return overflowColour
	}
	if w.motions.Items[movers[0]].kind != Dynamic || w.motions.Items[movers[1]].kind != Dynamic {
		colour = bits.Len32(^used) - 1
	}
	for _, id := range movers {
		if w.motions.Items[id].kind == Dynamic {
			w.movers.Mut(id).colours |= 1 << colour
		}
	}
	return uint8(colour)
}

func (w *World) releaseColour(movers [2]int32, colour uint8) {
	for _, id := range movers {
		if w.motions.Items[id].kind == Dynamic {
			w.movers.Mut(id).colours &^= 1 << colour
		}
	}
}
