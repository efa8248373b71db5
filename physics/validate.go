package physics

import (
	"fmt"
	"math"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/collide"
	"github.com/takt3d/takt/physics/internal/layout"
	"github.com/takt3d/takt/physics/internal/store"
)

// validate checks every link in the state, in linear time. A state that passes
// cannot make a step or any method index out of range or loop for ever, which
// matters doubly because the kernels check nothing.
func (w *World) validate() (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case flaw:
			err = r
		default:
			panic(r)
		}
	}()
	w.weighBodies()
	v := validator{World: w}
	need(w.settings.Len() == 1, "settings", 0)
	settings := w.Settings()
	need(settings.check() == nil && w.settings.Items[0].lastSubstep >= 0, "settings", 0)
	need(w.motions.Len() == w.movers.Len() && w.masses.Len() == w.movers.Len() &&
		w.manifolds.Len() == w.patches.Len() && w.jointRecords.Len() == w.joints.Len(), "table lengths", 0)
	v.colours = make([]uint32, w.movers.Len())
	v.checkBodies()
	v.checkColliders()
	v.checkContacts()
	v.checkJoints()
	v.checkLists()
	return nil
}

// A flaw unwinds the validator.
type flaw struct{ error }

func need(ok bool, what string, index int32) {
	if !ok {
		panic(flaw{fmt.Errorf("%s %d is inconsistent", what, index)})
	}
}

type validator struct {
	*World
	bodySet, moverSet, colliderSet, contactSet *slotSet
	colours                                    []uint32 // by mover, as the constraints have them
}

// A slotSet is the slots of a slab that are in use, and how often each has been reached.
type slotSet struct {
	name    string
	live    []bool
	reached []uint8
}

// slotsOf checks a slab's free list, and that unused says just which slots are on it.
func slotsOf[T any](name string, s *store.Slab[T], unused func(*T) bool) *slotSet {
	need(s.Len() > 0 && s.Len() <= 2*maxObjects, name, 0)
	set := &slotSet{name, make([]bool, s.Len()), make([]uint8, s.Len())}
	for id := 1; id < s.Len(); id++ {
		set.live[id] = true
	}
	for _, id := range s.Free.Items {
		need(set.has(id), name, id)
		set.live[id] = false
	}
	for id := range s.Items {
		need(set.live[id] || unused(&s.Items[id]), name, int32(id))
	}
	return set
}

func isZero[T comparable](item *T) bool {
	var zero T
	return *item == zero
}

func (s *slotSet) has(id int32) bool { return uint32(id) < uint32(len(s.live)) && s.live[id] }

// reach notes a link to one side of a slot, of which there may be only one.
func (s *slotSet) reach(id int32, side int) {
	need(s.has(id) && s.reached[id]>>side&1 == 0, s.name, id)
	s.reached[id] |= 1 << side
}

func (s *slotSet) each(visit func(id int32)) {
	for id, live := range s.live {
		if live {
			visit(int32(id))
		}
	}
}

func (s *slotSet) needAllReached(sides int) {
	s.each(func(id int32) { need(s.reached[id] == 1<<sides-1, s.name, id) })
}

func isSoundPose(p geom.Pose) bool {
	var c checker
	c.pose("", p)
	return c.err == nil && math.Abs(p.Rotation.Dot(p.Rotation)-1) < 1e-6
}

func (v *validator) checkBodies() {
	v.bodySet = slotsOf("body", &v.bodies, func(b *body) bool { return b.generation&1 == 0 && b.mover == 0 && b.collider == 0 })
	v.moverSet = slotsOf("mover", &v.movers, func(m *mover) bool { return *m == mover{} })
	need(v.bodies.Items[0] == body{pose: geom.PoseAt(geom.Vec3{}), joint: v.bodies.Items[0].joint}, "body", 0)
	v.bodySet.each(func(id int32) {
		b := &v.bodies.Items[id]
		need(b.generation&1 == 1 && isSoundPose(b.pose), "body", id)
		if b.mover != 0 {
			v.moverSet.reach(b.mover, 0)
			need(v.movers.Items[b.mover].body == id, "body", id)
		}
	})
	v.moverSet.needAllReached(1)
	for id, live := range v.moverSet.live {
		m, motion := &v.movers.Items[id], &v.motions.Items[id]
		sound := isZero(motion) && isZero(&v.masses.Items[id])
		if live {
			sound = (motion.kind == Kinematic || motion.kind == Dynamic && m.target == 0) && isSoundPose(geom.PoseAt(m.centre)) &&
				m.flags&isUnweighed == 0 && motion.level <= maxLevel &&
				(m.inner > 0 || m.inner == 0 && motion.kind == Kinematic) && // a mesh has no thickness
				m.reach >= 0 && m.outer >= 0 && max(m.reach, m.outer) <= 8*maxCoordinate &&
				length32(&motion.linear)+length32(&motion.angular)+length32(&motion.shift) < 8*maxMagnitude
		}
		need(sound, "mover", int32(id))
	}
}

func (v *validator) checkColliders() {
	v.colliderSet = slotsOf("collider", &v.colliders, func(c *collider) bool {
		return c.generation&1 == 0 && *c == collider{generation: c.generation, flags: c.flags & isShifted}
	})
	offsets, geometry := slotsOf("offset", &v.offsets, isZero), slotsOf("geometry", &v.geometry, isZero)
	v.bodySet.each(func(bodyID int32) {
		for id := v.bodies.Items[bodyID].collider; id != 0; id = v.colliders.Items[id].next {
			v.colliderSet.reach(id, 0)
			need(v.colliders.Items[id].body == bodyID, "collider", id)
		}
	})
	v.colliderSet.needAllReached(1)
	surfaces, sensors := slotsOf("surface", &v.surfaces, isZero), int32(0)
	users := make([]int64, v.geometry.Len())
	v.colliderSet.each(func(id int32) {
		c := &v.colliders.Items[id]
		if c.offset != 0 {
			offsets.reach(c.offset, 0)
			need(isSoundPose(v.offsets.Items[c.offset]), "offset", c.offset)
		}
		if c.special != 0 {
			surfaces.reach(c.special, 0)
		}
		sensors += int32(c.flags & isSensor)
		if c.geometry != 0 {
			need(geometry.has(c.geometry), "collider", id)
			base := v.shapes[c.geometry]
			if isSurface(c.kind) {
				base, _ = base.Scaled(geom.V(c.size.X, c.size.X, c.size.X).Abs())
			}
			need(base.Data != nil && base == v.shapeOf(c), "collider", id)
			users[c.geometry]++
		}
		mover := v.bodies.Items[c.body].mover
		need(c.generation&1 == 1 && (c.geometry != 0 || c.kind < collide.Hull) &&
			(c.flags&isMoving != 0) == (mover != 0) && v.treeOf(id).Has(id), "collider", id)
		def := v.ColliderDef(v.colliderHandle(id))
		def.Density = geom.Clamp(def.Density, 1e-9, 1e12) // its limits are not exact in single precision
		need(def.check(v.motions.Items[mover].kind) == nil && c.density >= 0, "collider", id)
	})
	offsets.needAllReached(1)
	surfaces.needAllReached(1)
	need(sensors == v.settings.Items[0].sensors, "settings", 0)
	seen := map[*collide.Data]bool{}
	geometry.each(func(id int32) {
		shape := &v.shapes[id]
		need(users[id] > 0 && v.geometry.Items[id] == geometryUse{shape.ContentHash(), users[id]} && !seen[shape.Data], "geometry", id)
		seen[shape.Data] = true
	})
	need(v.staticTree.Len()+v.movingTree.Len() == v.colliders.Live(), "tree", 0)
}

// checkEdges walks the list of contacts or joints of one owner.
func checkEdges(set *slotSet, owner int32, first edge, fields func(slot int32) (owners [2]int32, next, prev [2]edge)) {
	for e, before := first, edge(0); e != 0; {
		set.reach(e.slot(), e.side())
		owners, next, prev := fields(e.slot())
		need(owners[e.side()] == owner && owners[1-e.side()] != owner && prev[e.side()] == before, set.name, e.slot())
		before, e = e, next[e.side()]
	}
}

func (v *validator) checkContacts() {
	v.contactSet = slotsOf("contact", &v.contacts, isZero)
	patches := slotsOf("manifold", &v.patches, isZero)
	v.colliderSet.each(func(id int32) {
		checkEdges(v.contactSet, id, v.colliders.Items[id].contact, func(slot int32) ([2]int32, [2]edge, [2]edge) {
			c := &v.contacts.Items[slot]
			return c.colliders, c.next, c.prev
		})
	})
	v.contactSet.needAllReached(2)
	v.contactSet.each(func(id int32) {
		c := &v.contacts.Items[id]
		movers := v.contactMovers(c)
		if c.flags&senses != 0 {
			need(c.patch == 0, "contact", id)
		} else {
			need(movers[0] != movers[1] && v.motions.Items[movers[1]].kind == Dynamic, "contact", id)
		}
		for slot := c.patch; slot != 0; slot = v.patches.Items[slot].next {
			patches.reach(slot, 0)
			p := &v.patches.Items[slot]
			need(p.class >= layout.Contact1 && p.class < layout.Classes && p.count >= 1 && p.count <= 4 &&
				(p.class == layout.BeltContact) == (p.duties&isDriven != 0), "manifold", slot)
			v.useColour(movers, p.colour)
		}
	})
	patches.needAllReached(1)
}

func (v *validator) useColour(movers [2]int32, colour uint8) {
	for _, id := range movers {
		need(colour < colourCount && v.colours[id]>>colour&1 == 0, "colouring of mover", id)
		if v.motions.Items[id].kind == Dynamic {
			v.colours[id] |= 1 << colour
		}
	}
}

func (v *validator) checkJoints() {
	joints := slotsOf("joint", &v.joints, func(j *joint) bool { return j.generation&1 == 0 })
	drives := slotsOf("drive", &v.drives, isZero)
	for id := range int32(v.bodies.Len()) {
		need(id == 0 || v.bodySet.has(id) || v.bodies.Items[id].joint == 0, "body", id)
		checkEdges(joints, id, v.bodies.Items[id].joint, func(slot int32) ([2]int32, [2]edge, [2]edge) {
			j := &v.joints.Items[slot]
			return j.bodies, j.next, j.prev
		})
	}
	joints.needAllReached(2)
	joints.each(func(id int32) {
		j := &v.joints.Items[id]
		need(j.generation&1 == 1 && j.kind >= BallJoint && j.kind <= FilterJoint && j.class.IsJoint() &&
			hasDrive(j.class) == (j.drive != 0) && isSoundPose(geom.PoseAt(j.worldAnchor)), "joint", id)
		if j.drive != 0 {
			drives.reach(j.drive, 0)
		}
		v.useColour(v.jointMovers(id), j.colour)
	})
	drives.needAllReached(1)
	for id, colours := range v.colours {
		need(v.movers.Items[id].colours == colours, "colouring of mover", int32(id))
	}
}

// checkIndex checks that a list and the positions that its members hold, counted from 1, agree.
func checkIndex(name string, set *slotSet, length int, member func(i int) int32, position func(id int32) int32) {
	for i := range length {
		need(set.has(member(i)) && position(member(i)) == int32(i+1), name, int32(i))
	}
	set.each(func(id int32) {
		at := position(id)
		need(at == 0 || at > 0 && int(at) <= length && member(int(at-1)) == id, name, at)
	})
}

func (v *validator) checkLists() {
	checkIndex("awake body", v.moverSet, v.awake.Len(),
		func(i int) int32 { return v.awake.Items[i] }, func(id int32) int32 { return v.motions.Items[id].awake })
	checkIndex("target", v.moverSet, v.targets.Len(),
		func(i int) int32 { return v.targets.Items[i].mover }, func(id int32) int32 { return v.movers.Items[id].target })
	checkIndex("active contact", v.contactSet, v.active.Len(),
		func(i int) int32 { return v.active.Items[i].contact }, func(id int32) int32 { return v.contacts.Items[id].active })
	for i, t := range v.targets.Items {
		need(isSoundPose(t.pose), "target", int32(i))
	}
	for i, entry := range v.active.Items {
		c := &v.contacts.Items[entry.contact]
		need(entry.movers == v.contactMovers(c) && entry.patch == c.patch, "active contact", int32(i))
	}
	for i, id := range v.forced.Items {
		need(id > 0 && int(id) < v.movers.Len(), "force", int32(i))
	}
	for i, t := range v.tangled.Items {
		need(t.body > 0 && int(t.body) < v.bodies.Len(), "tangled body", int32(i))
	}
	listed := make([]bool, v.colliders.Len())
	for i, id := range v.shifted.Items {
		need(id > 0 && int(id) < len(listed) && !listed[id], "shifted collider", int32(i))
		listed[id] = true
	}
	for id := range listed {
		need(listed[id] == (v.colliders.Items[id].flags&isShifted != 0), "collider", int32(id))
	}
}
