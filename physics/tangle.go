package physics

import (
	"math"
	"slices"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/broad"
	"github.com/takt3d/takt/physics/internal/collide"
)

// A thousand bodies put on one spot would make half a million contacts, all wrong. Bodies that are put deep inside many
// others, all in one step, are tangled instead: they do not touch each other, but drift apart as boxes, which adds no velocity. A cloud
// of them turns solid all at once, when none is deep in another.

const (
	// A body is tangled if a ball of this share of its half thickness, at its core, is in so many others. The solver
	// copes with fewer.
	coreShare, leastEntanglers = 0.6, 6
	// Tangled bodies repel until their boxes are this many times their size apart, and are clear at the second figure.
	// Aiming past the goal reaches it in a finite time.
	tangleReach, tangleClear = 1.25, 0.8
	// maxRepellers is how many neighbours a body samples, which keeps the cost of a dense cloud in bounds.
	maxRepellers = 64
	// A cloud that is hemmed in turns solid after this many seconds anyway, unless it is still dense.
	longestTangle = 4
	// Swelling fades over this many seconds, since between walls it would only press the bodies against them.
	swellTime = 2
)

type tangledBody struct {
	body int32
	age  float32 // s
}

// A tangle is working memory, by index in tables.tangled.
type tangle struct {
	strands []strand
	indices []int32 // by body
	parents []int32
}

type strand struct {
	centre, half, drift geom.Vec3
	overlaps            int // with how many others
	supported           bool
	cloud               cloud // if it is the first of one
}

type cloud struct {
	box                        geom.AABB // of the centres
	members, overlaps, crowded int
	supported                  bool
}

func (w *World) untangle() {
	w.keepTangled(func(_, id int32) bool {
		first := w.bodies.Items[id].collider
		return w.colliders.Items[first].flags&isTangled != 0 && w.isDynamic(first)
	})
	w.Optimize()
	for _, id := range w.shifted.Items {
		if c := &w.colliders.Items[id]; c.flags&(isPlaced|isMoving|isSensor|isTangled) == isPlaced|isMoving && w.isEngulfed(id) {
			w.entangle(c.body)
		}
	}
	if w.tangled.Len() == 0 {
		return
	}
	t := &w.step.tangle
	w.measureStrands()
	for i := range t.strands {
		w.repel(int32(i))
	}
	for i := range t.strands {
		t.parents[i] = t.parents[t.parents[i]]
		s, c := &t.strands[i], &t.strands[t.parents[i]].cloud
		c.box, c.supported = c.box.Include(s.centre), c.supported || s.supported
		c.members, c.overlaps = c.members+1, c.overlaps+s.overlaps
		c.crowded += int(flag(s.overlaps >= leastEntanglers, uint8(1)))
	}
	w.keepTangled(func(i, id int32) bool {
		s, c := &t.strands[i], &t.strands[t.parents[i]].cloud
		if c.overlaps == 0 || c.crowded == 0 && w.tangled.Items[i].age > longestTangle {
			return false
		}
		w.tangled.Mut(i).age += float32(w.step.dt)
		// Repulsion alone would take long to reach the middle of a large cloud, so the whole swells while it is dense.
		step := float64(maxPush * w.step.dt)
		swell := max(0, 1-float64(float64(w.tangled.Items[i].age)/swellTime)) * step * float64(c.crowded) / float64(c.members) / (float64(c.box.Size().Len()/4) + s.half.Len())
		w.drift(id, s.drift.AddScaled(s.centre.Sub(c.box.Center()), swell).ClampLen(step), c.supported)
		return true
	})
}

// keepTangled makes solid the bodies that keep refuses.
func (w *World) keepTangled(keep func(index, bodyID int32) bool) {
	kept := int32(0)
	for i := range w.tangled.Items {
		id := w.tangled.Items[i].body
		if keep(int32(i), id) {
			*w.tangled.Mut(kept) = w.tangled.Items[i]
			kept++
			continue
		}
		for c := w.bodies.Items[id].collider; c != 0; c = w.colliders.Items[c].next {
			w.colliders.Mut(c).flags = w.colliders.Items[c].flags&^isTangled | isPlaced
			w.markShifted(c)
		}
	}
	w.tangled.Truncate(int(kept))
}

func (w *World) isEngulfed(id int32) bool {
	c, space := &w.colliders.Items[id], w.spaces[0]
	if !w.isDynamic(id) || w.bodies.Items[c.body].joint != 0 {
		return false
	}
	var buffer geom.Pose
	shape := w.shapeOf(c)
	centre, radius := shape.Core()
	ball, at := Sphere(float64(coreShare*radius)).geo, geom.PoseAt(w.poseOf(c, &buffer).Apply(centre))
	space.found = w.movingTree.Query(broad.BoxOf(ball.Bounds(&at)), space.found[:0])
	count := 0
	for i := 0; count+len(space.found)-i >= leastEntanglers && count < leastEntanglers; i++ {
		other := &w.colliders.Items[space.found[i]]
		w.loadShape(&shape, other)
		if other.flags&(isSensor|isPlaced) == isPlaced && w.isDynamic(space.found[i]) && w.mayTouch(c, other) &&
			collide.Overlap(&ball, &at, &shape, w.poseOf(other, &buffer), &space.scratch) {
			count++
		}
	}
	return count == leastEntanglers
}

func (w *World) entangle(bodyID int32) {
	w.tangled.Push(tangledBody{body: bodyID})
	for id := w.bodies.Items[bodyID].collider; id != 0; id = w.colliders.Items[id].next {
		w.colliders.Mut(id).flags |= isTangled
	}
	w.eachContact(bodyID, func(id int32, side int) {
		if w.colliders.Items[w.contacts.Items[id].colliders[1-side]].flags&isTangled != 0 {
			w.destroyContact(id)
		}
	})
}

func (w *World) measureStrands() {
	t, n := &w.step.tangle, w.tangled.Len()
	t.strands, t.parents, t.indices = resize(t.strands, n), resize(t.parents, n), resize(t.indices, w.bodies.Len())
	for i, entry := range w.tangled.Items {
		bodyID := entry.body
		box, supported := geom.EmptyAABB(), false
		for id := w.bodies.Items[bodyID].collider; id != 0; id = w.colliders.Items[id].next {
			box = box.Union(w.tightBox(&w.colliders.Items[id]))
		}
		w.eachContact(bodyID, func(id int32, _ int) { supported = supported || w.contacts.Items[id].patch != 0 })
		t.strands[i] = strand{centre: box.Center(), half: box.Size().Scale(0.5), supported: supported, cloud: cloud{box: geom.EmptyAABB()}}
		t.parents[i], t.indices[bodyID] = int32(i), int32(i)
	}
}

// repel sets a strand's drift, and unites it with its neighbours.
func (w *World) repel(index int32) {
	t, space, bodyID := &w.step.tangle, w.spaces[0], w.tangled.Items[index].body
	s := &t.strands[index]
	reach := s.half.Scale(2*tangleReach - 1)
	space.found = w.movingTree.Query(broad.BoxOf(geom.AABB{Min: s.centre.Sub(reach), Max: s.centre.Add(reach)}), space.found[:0])
	stride, count := 1+len(space.found)/maxRepellers, 0
	for i := int(index) % stride; i < len(space.found); i += stride {
		c := &w.colliders.Items[space.found[i]]
		at := t.indices[c.body]
		if c.flags&isTangled == 0 || c.body == bodyID || uint(at) >= uint(len(t.strands)) || w.tangled.Items[at].body != c.body {
			continue
		}
		// In units of the two boxes' size. The trace of scatter parts bodies that are in one place, line or plane.
		other := &t.strands[at]
		size := s.half.Add(other.half)
		away := s.centre.Sub(other.centre).Mul(reciprocal(size)).AddScaled(scatter(bodyID).Sub(scatter(c.body)), 0.01)
		distance := max(math.Abs(away.X), math.Abs(away.Y), math.Abs(away.Z), 1e-9)
		if distance < tangleReach {
			s.drift, count = s.drift.AddScaled(away.Mul(size), (tangleReach-distance)/distance), count+1
			s.overlaps += int(flag(distance < tangleClear, uint8(1)))
			unite(t.parents, index, at)
		}
	}
	const mostSharers = 6 // as many as surround a box; dividing by fewer would make the cloud ring
	s.drift = s.drift.Scale(1 / float64(min(count, mostSharers)+1)).ClampLen(maxPush * w.step.dt)
}

// drift moves a tangled body as far as static colliders let it. A cloud that stands on something bears its members.
func (w *World) drift(bodyID int32, motion geom.Vec3, supported bool) {
	r := &w.bodies.Items[bodyID]
	c, info := &w.colliders.Items[r.collider], &w.movers.Items[r.mover]
	free := ^Locks(info.flags & lockFlags)
	axes := geom.V(float64(free&LockX), float64(free&LockY/LockY), float64(free&LockZ/LockZ))
	shape, filter := Shape{w.shapeOf(c)}, Filter{SkipLayers: ^c.mask, SkipKinematic: true, SkipDynamic: true, toucher: c.layer}
	var buffer geom.Pose
	var hit Hit
	// It leans on the solid bodies in its way, but does not sink into them.
	for contact := range w.Contacts(w.bodyHandle(bodyID)) {
		if slices.Min(contact.Separations[:contact.Count]) < float64(-deepShare/2*info.inner) {
			motion = motion.AddScaled(contact.Normal, -max(0, motion.Dot(contact.Normal)))
		}
	}
	for slides := 0; ; slides++ {
		motion = motion.Mul(axes)
		if !w.castShape(&hit, &shape, *w.poseOf(c, &buffer), motion, &filter) {
			w.setPose(bodyID, geom.Pose{Position: r.pose.Position.Add(motion), Rotation: r.pose.Rotation})
			break
		}
		if slides == 2 {
			break
		}
		motion = motion.AddScaled(hit.Normal, -motion.Dot(hit.Normal))
	}
	w.wake(r.mover)
	if !supported {
		return
	}
	weight, m := w.settings.Items[0].gravity.Scale(float64(info.gravityScale*info.mass)), &w.motions.Items[r.mover]
	down, linear := weight.Normalize(), vec64(&m.linear)
	w.setVelocity(r.mover, linear.AddScaled(down, -max(0, linear.Dot(down))), vec64(&m.angular))
	_ = w.ApplyForce(w.bodyHandle(bodyID), weight.Neg().ClampLen(maxMagnitude), geom.Vec3{}) // It is in range.
}
