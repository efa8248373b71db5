package physics

import (
	"math"
	"slices"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/collide"
	"github.com/takt3d/takt/physics/internal/layout"
)

// A manifold is reused, with separations that the solver keeps up to date, until its bodies have moved against each
// other by this share of the thinner one's half thickness, or by maxReuse metres. This follows Box3D's recycling of
// contacts. Meanwhile a feature that was just too far off to get a point can come that much nearer unseen, so maxReuse
// must be less than contactMargin; the tenth to spare covers turning within a step.
const reuseShare, maxReuse = 0.1, 0.9 * contactMargin

// A change is something that a worker found out about a contact, and cannot act on alone.
type change struct {
	contact      int32
	kind         changeKind
	first, count int32 // in workspace.patches
}

type changeKind uint8

const (
	patchesChanged changeKind = iota
	overlapChanged
	boxesParted
	cameToRest
)

// A freshPatch is a manifold that has no slot yet.
type freshPatch struct {
	manifold layout.Manifold
	patch    patch
}

// updateContacts recomputes the manifolds of the pairs that have moved enough to
// need it. Active contacts from firstNew on have just been made. When a level
// loads they may be a great many, so they are taken in waves, which bounds the workers' buffers.
func (w *World) updateContacts(firstNew int) {
	const waveLen = 1024
	s, total := &w.step, w.active.Len()
	w.active.TouchAll()
	if fresh := total - firstNew; fresh > waveLen {
		w.patches.Reserve(fresh)
		w.manifolds.Reserve(fresh)
	}
	s.removals = s.removals[:0]
	for lo, hi := 0, firstNew+waveLen; lo < total; lo, hi = hi, hi+waveLen {
		s.wave = w.active.Items[lo:min(hi, total)]
		s.run(contactsPhase, len(s.wave), 128)
		w.applyChanges()
	}
	s.sorter.sort(s.removals)
	for _, key := range s.removals {
		id, kind := int32(key>>32), changeKind(key)
		c := &w.contacts.Items[id]
		if kind == boxesParted {
			w.destroyContact(id)
		} else if c.active != 0 {
			if movers := w.active.Items[c.active-1].movers; w.motions.Items[movers[0]].awake|w.motions.Items[movers[1]].awake == 0 {
				w.deactivate(id)
			}
		}
	}
}

// applyChanges acts on what the workers found, in an order that does not depend
// on them. It puts off the changes that would reorder the active contacts.
func (w *World) applyChanges() {
	keys := w.step.keys[:0]
	for worker, space := range w.spaces {
		for i, c := range space.changes {
			if c.kind >= boxesParted {
				w.step.removals = append(w.step.removals, sortKey(c.contact)<<32|sortKey(c.kind))
			} else {
				keys = append(keys, workKey(c.contact, worker, i))
			}
		}
		if space.regroup {
			w.plan.batched, w.plan.reclassed, space.regroup = false, true, false
		}
	}
	w.step.sorter.sort(keys)
	for _, key := range keys {
		worker, i := key.source()
		w.applyChange(w.spaces[worker], &w.spaces[worker].changes[i])
	}
	for _, space := range w.spaces {
		space.changes, space.patches = space.changes[:0], space.patches[:0]
	}
	w.step.keys = keys
}

func (w *World) applyChange(space *workspace, change *change) {
	id := change.contact
	switch c := &w.contacts.Items[id]; {
	case change.kind == patchesChanged:
		w.setPatches(id, space.patches[change.first:][:change.count])
		if change.count == 0 {
			w.endContact(id)
		}
		for _, mover := range w.active.Items[c.active-1].movers {
			w.wakeDynamic(mover)
		}
	case c.flags&hasBegun == 0:
		w.contacts.Mut(id).flags |= hasBegun
		w.raise(w.contactEvent(SensorEnter, c))
	default:
		w.endContact(id)
	}
}

// collideRange works in blocks, so that it can fetch the records of all the pairs
// that are due at once. Waiting for each in turn would take longer than colliding them.
func (w *World) collideRange(active []activeContact, space *workspace) {
	const blockLen = 128
	motions := w.motions.Items
	var due [blockLen]*activeContact
	for block := range slices.Chunk(active, blockLen) {
		count, resting := 0, false
		for i := range block {
			entry := &block[i]
			a, b := &motions[entry.movers[0]], &motions[entry.movers[1]]
			x, y, z := b.shift[0]-a.shift[0], b.shift[1]-a.shift[1], b.shift[2]-a.shift[2]
			entry.slack -= float32(math.Sqrt(float64(float32(x*x)+float32(y*y)+float32(z*z)))) + a.sweep + b.sweep
			if due[count%blockLen] = entry; !(entry.slack > 0) {
				count++
			}
			if a.awake|b.awake == 0 {
				resting = true
			}
		}
		space.fetched += w.prefetch(due[:count])
		for _, entry := range due[:count] {
			entry.slack = w.collidePair(entry, space)
		}
		for i := 0; resting && i < len(block); i++ {
			if movers := block[i].movers; motions[movers[0]].awake|motions[movers[1]].awake == 0 && block[i].slack != lookAgain {
				space.changes = append(space.changes, change{contact: block[i].contact, kind: cameToRest})
			}
		}
	}
}

// prefetch reads a word of each cache line that collidePair will want. The sum means nothing.
func (w *World) prefetch(due []*activeContact) (sum uint32) {
	contacts, manifolds, colliders, bodies := w.contacts.Items, w.manifolds.Items, w.colliders.Items, w.bodies.Items
	for _, entry := range due {
		c, m := &contacts[entry.contact], &manifolds[entry.patch]
		sum += uint32(c.colliders[0]) + uint32(c.flags) + uint32(w.patches.Items[entry.patch].next)
		sum += touchManifold(m)
		sum += uint32(w.movers.Items[entry.movers[0]].flags + w.movers.Items[entry.movers[1]].flags)
	}
	for _, entry := range due {
		for _, id := range &contacts[entry.contact].colliders {
			c := &colliders[id]
			pose := &bodies[c.body].pose
			sum += uint32(c.kind) + uint32(math.Float64bits(c.size.X)^math.Float64bits(pose.Position.X)^math.Float64bits(pose.Rotation.W))
		}
	}
	return sum
}

// collidePair looks at a pair afresh, and returns how far it may move before the next look.
func (w *World) collidePair(entry *activeContact, space *workspace) (slack float32) {
	c := &w.contacts.Items[entry.contact]
	idA, idB := c.colliders[0], c.colliders[1]
	a, b := &w.colliders.Items[idA], &w.colliders.Items[idB]
	p := &space.pair
	w.loadShape(&p.shapes[0], a)
	w.loadShape(&p.shapes[1], b)
	poseA, poseB := w.poseOf(a, &p.poses[0]), w.poseOf(b, &p.poses[1])
	if c.flags&senses != 0 {
		return w.sense(entry.contact, poseA, poseB, space)
	}

	p.cache = c.cache
	found := collide.Collide(&p.shapes[0], poseA, &p.shapes[1], poseB, contactMargin, &p.cache, &space.scratch)
	if p.cache != c.cache {
		w.contacts.Mut(entry.contact).cache = p.cache
	}
	if (a.flags|b.flags)&isOneWay != 0 {
		found = w.passOneWay(entry.contact, a, b, found)
		space.scratch.Gap = 0
	}
	moverA, moverB := &w.movers.Items[entry.movers[0]], &w.movers.Items[entry.movers[1]]
	p.radius = moverB.inner
	if w.motions.Items[entry.movers[0]].kind == Dynamic {
		p.radius = min(p.radius, moverA.inner)
	}
	slack = min(float32(reuseShare*p.radius), maxReuse)
	if c.flags&wasPlaced != 0 && depthOf(found) < float64(deepShare*p.radius) {
		w.contacts.Mut(entry.contact).flags &^= wasPlaced
	}
	if len(found) == 0 {
		if c.patch != 0 {
			space.changes = append(space.changes, change{contact: entry.contact, kind: patchesChanged})
		} else if gap := space.scratch.Gap; gap <= contactMargin || gap > contactMargin+2*maxBoxMargin || a.kind == collide.Compound { // unknown, or wide
			w.checkParted(entry.contact, space)
		}
		return slack + float32(min(max(space.scratch.Gap-contactMargin, 0), 1))
	}

	p.settling = settlingOf(&w.motions.Items[entry.movers[0]], &w.motions.Items[entry.movers[1]])
	centreB := w.centreOf(b.body)
	p.origin, p.offset = poseA.Position.Sub(centreB), layout.Vec3{}
	if entry.movers[0] != 0 {
		put32(&p.offset, centreB.Sub(w.centreOf(a.body)))
	}
	first := len(space.patches)
	space.patches = slices.Grow(space.patches, len(found))[:first+len(found)]
	fresh := space.patches[first:]
	for i := range found {
		p.convert(&fresh[i], &found[i], a, b)
		fresh[i].patch.duties |= flag(c.flags&reports != 0 || fresh[i].patch.restitution > 0, isWatched) | flag(c.flags&wasPlaced != 0, isDeep)
		if turnsUnder(&w.motions.Items[entry.movers[0]], &w.motions.Items[entry.movers[1]], &fresh[i].manifold.Normal) {
			fresh[i].patch.class, slack = max(fresh[i].patch.class, layout.TurningContact), 0 // a reused manifold's arms would lag
		}
	}
	if w.inheritImpulses(c.patch, fresh) != len(fresh) {
		space.changes = append(space.changes, change{entry.contact, patchesChanged, int32(first), int32(len(fresh))})
		return slack
	}
	for i, slot := 0, c.patch; slot != 0; i, slot = i+1, w.patches.Items[slot].next {
		old := &w.patches.Items[slot]
		if old.duties != fresh[i].patch.duties {
			space.changes = append(space.changes, change{entry.contact, patchesChanged, int32(first), int32(len(fresh))})
			return slack
		}
		space.regroup = space.regroup || old.class != fresh[i].patch.class
		w.storePatch(slot, &fresh[i])
	}
	space.patches = space.patches[:first]
	return slack
}

// depthOf returns the deepest overlap in some manifolds, or 0.
func depthOf(manifolds []collide.Manifold) (depth float64) {
	for i := range manifolds {
		for _, p := range manifolds[i].Points[:manifolds[i].Count] {
			depth = max(depth, -p.Separation)
		}
	}
	return depth
}

func (w *World) checkParted(id int32, space *workspace) {
	a, b := w.contacts.Items[id].colliders[0], w.contacts.Items[id].colliders[1]
	lowA, highA := w.treeOf(a).Corners(a)
	lowB, highB := w.treeOf(b).Corners(b)
	if lowA.X > highB.X || lowB.X > highA.X || lowA.Y > highB.Y || lowB.Y > highA.Y || lowA.Z > highB.Z || lowB.Z > highA.Z {
		space.changes = append(space.changes, change{contact: id, kind: boxesParted})
	}
}

// A pairing is a worker's notes on the pair it is colliding.
type pairing struct {
	shapes   [2]collide.Shape
	poses    [2]geom.Pose
	cache    collide.Cache
	origin   geom.Vec3 // of A's shape, from B's centre of mass
	offset   layout.Vec3
	radius   float32
	settling float32
}

// convert turns a collision result into the solver's form, with no impulses.
func (p *pairing) convert(out *freshPatch, in *collide.Manifold, a, b *collider) {
	frictionA, restitutionA, rollingA := a.surface(&p.shapes[0], in.MaterialA)
	frictionB, restitutionB, rollingB := b.surface(&p.shapes[1], in.MaterialB)
	m := &out.manifold
	*m = layout.Manifold{}
	put32(&m.Normal, in.Normal)
	m.Offset = p.offset
	m.Friction, m.Rolling = float32(math.Sqrt(float64(frictionA*frictionB))), max(rollingA, rollingB, p.settling)*p.radius
	for i := range m.Points {
		if i >= in.Count {
			m.States[i].Separation = layout.Far
			continue
		}
		point := &in.Points[i]
		put32(&m.Points[i].Anchor, point.Position.Add(p.origin))
		m.Points[i].ID, m.States[i].Separation = point.ID, float32(point.Separation)
	}
	belt := (a.flags|b.flags)&isBelt != 0
	out.patch.restitution, out.patch.class, out.patch.count = max(restitutionA, restitutionB), classOf(in.Count, m.Rolling > 0, belt), uint8(in.Count)
	out.patch.duties = flag(belt, isDriven)
}

func (c *collider) surface(shape *collide.Shape, material uint8) (friction, restitution, rolling float32) {
	if isSurface(c.kind) {
		if m, ok := shape.Material(material); ok {
			return float32(m.Friction), float32(m.Restitution), float32(m.RollingResistance)
		}
	}
	return c.friction, c.restitution, c.rolling
}

// inheritImpulses warm starts fresh manifolds from a contact's old ones, and
// returns how many old ones there are. Each old manifold passes to the fresh one
// that faces most nearly its way, and each of its points to the one with its id,
// or else to the nearest.
func (w *World) inheritImpulses(slot int32, fresh []freshPatch) (count int) {
	for ; slot != 0; slot, count = w.patches.Items[slot].next, count+1 {
		old := &w.manifolds.Items[slot]
		var heir *freshPatch
		best := float32(0.8)
		for i := range fresh {
			if alignment := dot32(&old.Normal, &fresh[i].manifold.Normal); alignment > best {
				heir, best = &fresh[i], alignment
			}
		}
		if heir == nil {
			continue
		}
		m := &heir.manifold
		m.SlideImpulse, m.TwistImpulse, m.RollImpulse = old.SlideImpulse, old.TwistImpulse, old.RollImpulse
		for i := range w.patches.Items[slot].count {
			if impulse := old.States[i].Impulse; impulse != 0 {
				m.States[heirOf(old, int(i), m, int(heir.patch.count))].Impulse += impulse
			}
		}
	}
	return count
}

func heirOf(old *layout.Manifold, point int, m *layout.Manifold, count int) (heir int) {
	from := &old.Points[point]
	for i := range count {
		if m.Points[i].ID == from.ID {
			return i
		}
	}
	nearest := float32(math.MaxFloat32)
	for i := range count {
		to := &m.Points[i].Anchor
		apart := layout.Vec3{to[0] - from.Anchor[0], to[1] - from.Anchor[1], to[2] - from.Anchor[2]}
		if d := dot32(&apart, &apart); d < nearest {
			heir, nearest = i, d
		}
	}
	return heir
}

func dot32(a, b *layout.Vec3) float32 {
	return float32(a[0]*b[0]) + float32(a[1]*b[1]) + float32(a[2]*b[2])
}
