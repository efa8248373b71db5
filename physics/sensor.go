package physics

import (
	"cmp"
	"slices"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/broad"
	"github.com/takt3d/takt/physics/internal/collide"
)

// A sensor and a solid that pass through each other within a step overlap at neither end of it. So the paths of the
// fast ones are searched afterwards, and a pair that has crossed counts as overlapping for the next step.

// sense looks afresh at a sensor's contact, and returns how far the pair may move before the next look.
func (w *World) sense(id int32, poseA, poseB *geom.Pose, space *workspace) (slack float32) {
	flags, p := w.contacts.Items[id].flags, &space.pair
	overlaps := flags&hasCrossed != 0 || collide.Overlap(&p.shapes[0], poseA, &p.shapes[1], poseB, &space.scratch)
	if overlaps != (flags&hasBegun != 0) {
		space.changes = append(space.changes, change{contact: id, kind: overlapChanged})
	} else if !overlaps {
		w.checkParted(id, space)
	}
	if flags&hasCrossed != 0 {
		w.contacts.Mut(id).flags &^= hasCrossed
		return lookAgain
	}
	return 1e-4
}

// A trip is where a body began a step in which it moved far enough to skip over something.
type trip struct {
	body int32
	from geom.Pose
}

// fewSensors is as many as are quicker to try one by one than to look for in the trees.
const fewSensors = 64

// A sensorList spares the fast bodies that are far from every sensor, in a world with few. It is no part of the state.
type sensorList struct {
	ids   []int32     // may be out of date between steps
	boxes []geom.AABB // around where each may be during this step
}

func (l *sensorList) note(id int32) {
	if len(l.ids) < 2*fewSensors && !slices.Contains(l.ids, id) {
		l.ids = append(l.ids, id)
	}
}

// listSensors runs before bodies move.
func (w *World) listSensors() {
	l, count := &w.step.sensors, int(w.settings.Items[0].sensors)
	if count == 0 || count > fewSensors {
		return
	}
	isGone := func(id int32) bool { return int(id) >= w.colliders.Len() || w.colliders.Items[id].flags&isSensor == 0 }
	l.ids, l.boxes = slices.DeleteFunc(l.ids, isGone), l.boxes[:0]
	for id := int32(1); len(l.ids) < count; id++ {
		if !isGone(id) {
			l.note(id)
		}
	}
	for _, id := range l.ids {
		mover := w.bodies.Items[w.colliders.Items[id].body].mover
		l.boxes = append(l.boxes, w.treeOf(id).Box(id).AABB().Expand(float64(2*w.step.dt*float64(w.freeSpeed(mover)))))
	}
}

// noteTrip is given a body that is about to move by a distance.
func (w *World) noteTrip(info *mover, from *geom.Pose, distance float32, space *workspace) {
	// Anything slower could miss only a graze, of under 1% of its thickness.
	const share = 0.25
	count := w.settings.Items[0].sensors
	if count == 0 || distance == 0 || distance < float32(share*info.thinnest) && info.flags&isBullet == 0 {
		return
	}
	if count <= fewSensors && info.flags&hasSensor == 0 {
		centre := from.Apply(info.centre)
		reach := geom.AABB{Min: centre, Max: centre}.Expand(float64(info.outer + distance))
		if !slices.ContainsFunc(w.step.sensors.boxes, reach.Overlaps) {
			return
		}
	}
	space.trips = append(space.trips, trip{info.body, *from})
}

// A leg is one collider's part in a trip.
type leg struct {
	collider int32
	path     collide.Sweep
	box      broad.Box
}

// sweepSensors runs once every body has its new pose and box.
func (w *World) sweepSensors() {
	space, s := w.spaces[0], &w.step
	for _, other := range w.spaces[1:] {
		space.trips, other.trips = append(space.trips, other.trips...), other.trips[:0]
	}
	slices.SortFunc(space.trips, func(a, b trip) int { return cmp.Compare(a.body, b.body) })
	s.legs = s.legs[:0]
	for i := range space.trips {
		w.listLegs(&space.trips[i])
	}
	space.trips = space.trips[:0]
	slices.SortFunc(s.legs, func(a, b leg) int { return cmp.Compare(a.collider, b.collider) })

	for i := range s.legs {
		l := &s.legs[i]
		sensor := w.colliders.Items[l.collider].flags & isSensor
		space.found = w.movingTree.Query(l.box, w.staticTree.Query(l.box, space.found[:0]))
		for _, id := range space.found {
			c := &w.colliders.Items[id]
			if c.flags&isSensor == sensor {
				continue
			}
			if _, fast := slices.BinarySearchFunc(s.legs, id, func(l leg, id int32) int { return cmp.Compare(l.collider, id) }); !fast {
				var buffer geom.Pose
				w.checkCrossing(l, &leg{collider: id, path: collide.Still(*w.poseOf(c, &buffer))}, space)
			}
		}
		for j := 0; sensor != 0 && j < len(s.legs); j++ {
			if other := &s.legs[j]; other.box.Overlaps(l.box) && w.colliders.Items[other.collider].flags&isSensor == 0 {
				w.checkCrossing(l, other, space)
			}
		}
	}
}

func (w *World) listLegs(t *trip) {
	r := &w.bodies.Items[t.body]
	path := w.pathOf(r, &t.from)
	if w.movers.Items[r.mover].target != 0 {
		path.Screw() // All that is known is its two poses. A blade on an arm goes from one to the other in an arc.
	}
	for id := r.collider; id != 0; id = w.colliders.Items[id].next {
		c := &w.colliders.Items[id]
		l := leg{collider: id, path: w.colliderPath(c, &path)}
		shape := w.shapeOf(c)
		l.box = broad.BoxOf(shape.SweptBounds(&l.path))
		w.step.legs = append(w.step.legs, l)
	}
}

func (w *World) checkCrossing(a, b *leg, space *workspace) {
	ca, cb, p := &w.colliders.Items[a.collider], &w.colliders.Items[b.collider], &space.pair
	w.loadShape(&p.shapes[0], ca)
	w.loadShape(&p.shapes[1], cb)
	if !w.mayTouch(ca, cb) || !collide.Crosses(&p.shapes[0], &a.path, &p.shapes[1], &b.path, &space.scratch) {
		return
	}
	id := w.contactBetween(a.collider, b.collider)
	if id == 0 {
		id = w.createContact(a.collider, b.collider)
	}
	if id != 0 {
		w.contacts.Mut(id).flags |= hasCrossed
		w.review(id)
	}
}

// contactBetween returns the contact of two colliders, or 0. It walks both lists in step, so as to end with the shorter.
func (w *World) contactBetween(a, b int32) int32 {
	ids, edges := [2]int32{a, b}, [2]edge{w.colliders.Items[a].contact, w.colliders.Items[b].contact}
	for i := 0; edges[i] != 0; i = 1 - i {
		e := edges[i]
		c := &w.contacts.Items[e.slot()]
		if c.colliders[1-e.side()] == ids[1-i] {
			return e.slot()
		}
		edges[i] = c.next[e.side()]
	}
	return 0
}
