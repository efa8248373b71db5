package physics

import (
	"cmp"
	"slices"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/broad"
	"github.com/takt3d/takt/physics/internal/collide"
)

// sweep takes a body that has just moved back to where it first met something.
// It keeps its velocity, and the contact of the next step stops or bounces it.
func (w *World) sweep(f *flight, space *workspace) {
	m, info := &w.motions.Items[f.mover], &w.movers.Items[f.mover]
	r := &w.bodies.Items[info.body]
	path := w.pathOf(r, &f.from)
	box := broad.BoxOf(geom.AABB{Min: path.C0.Min(path.C1), Max: path.C0.Max(path.C1)}.Expand(float64(info.outer)))
	space.found = w.staticTree.Query(box, space.found[:0])
	if info.flags&isBullet != 0 {
		space.found = w.movingTree.Query(box, space.found)
	}
	hit, static := w.firstImpact(r, &path, space)
	fraction := hit.Fraction
	if !(fraction < 1) {
		return
	}
	r.pose = path.At(fraction)
	m.sweep += 1 + length32(&m.shift) // has its manifolds and boxes recomputed
	// A body in free flight gives back the speed of the part of the fall that it did not make.
	before, after := vec64(&f.velocity), vec64(&m.linear)
	fall := w.settings.Items[0].gravity.Scale(float64(float64(info.gravityScale) * w.step.dt))
	if after.Sub(before).LenSq() <= 1.1*fall.LenSq() {
		m.linear = vec32(before.Lerp(after, fraction))
	}
	if hit.Deep && static {
		w.pivot(f.mover, &hit, path.Q1, space)
	}
}

// pathOf is the motion of a body that has come from a pose.
func (w *World) pathOf(r *body, from *geom.Pose) collide.Sweep {
	centre := w.movers.Items[r.mover].centre
	return collide.Sweep{Centre: centre, C0: from.Apply(centre), C1: r.pose.Apply(centre), Q0: from.Rotation, Q1: r.pose.Rotation}
}

// colliderPath is the motion of a collider, given its body's.
func (w *World) colliderPath(c *collider, path *collide.Sweep) collide.Sweep {
	own := *path
	if c.offset != 0 {
		offset := &w.offsets.Items[c.offset]
		own.Centre, own.Q0, own.Q1 = offset.Unapply(path.Centre), path.Q0.Mul(offset.Rotation), path.Q1.Mul(offset.Rotation)
	}
	return own
}

// pivot is for a body whose core was stopped. One that tumbles may sink while its contact points do not, so no contact
// would slow it, and each step would be undone. It stops sinking, and finishes its turn about the core.
func (w *World) pivot(id int32, hit *collide.Impact, end geom.Quat, space *workspace) {
	m, info := &w.motions.Items[id], &w.movers.Items[id]
	r := &w.bodies.Items[info.body]
	free := ^Locks(info.flags & lockFlags)
	out := hit.Normal.Mul(geom.V(float64(free&LockX), float64(free&LockY/LockY), float64(free&LockZ/LockZ))).Normalize()
	m.linear = vec32(vec64(&m.linear).AddScaled(out, max(0, -vec64(&m.linear).Dot(out))))
	m.angular = vec32(vec64(&m.angular).Scale(0.5)) // At half a turn a tick, its contacts would never feel the spin.
	if ^free&(LockX|LockY|LockZ) != 0 {
		return // Turning about the core could move it along a locked axis.
	}
	turn := collide.Sweep{Centre: r.pose.Unapply(hit.Core), C0: hit.Core, C1: hit.Core, Q0: r.pose.Rotation, Q1: end}
	next, _ := w.firstImpact(r, &turn, space)
	r.pose = turn.At(next.Fraction)
}

// firstImpact sweeps a body against the colliders in space.found. The fraction is 1 if it meets none.
func (w *World) firstImpact(r *body, path *collide.Sweep, space *workspace) (first collide.Impact, static bool) {
	first.Fraction = 1
	p := &space.pair
	for id := r.collider; id != 0 && len(space.found) > 0; id = w.colliders.Items[id].next {
		c := &w.colliders.Items[id]
		p.shapes[0], space.paths[0] = w.shapeOf(c), w.colliderPath(c, path)
		for _, otherID := range space.found {
			other := &w.colliders.Items[otherID]
			if (c.flags|other.flags)&isSensor != 0 || !w.mayTouch(c, other) {
				continue
			}
			w.loadShape(&p.shapes[1], other)
			if hit, ok := collide.TimeOfImpact(&p.shapes[0], &space.paths[0], &p.shapes[1], w.poseOf(other, &p.poses[1]), first.Fraction, &space.scratch); ok {
				if (c.flags|other.flags)&isOneWay != 0 && (hit.Deep || !w.bears(other, hit.Normal) || !w.bears(c, hit.Normal.Neg())) {
					continue
				}
				first, static = hit, other.flags&isMoving == 0
			}
		}
	}
	return first, static
}

// sweepBullets runs after every other body has its new pose and box.
func (w *World) sweepBullets() {
	space := w.spaces[0]
	for _, other := range w.spaces[1:] {
		space.bullets, other.bullets = append(space.bullets, other.bullets...), other.bullets[:0]
	}
	if len(space.bullets) == 0 {
		return
	}
	slices.SortFunc(space.bullets, func(a, b flight) int { return cmp.Compare(a.mover, b.mover) })
	for i := range space.bullets {
		f := &space.bullets[i]
		w.sweep(f, space)
		space.refits = w.checkBoxes(&w.bodies.Items[w.movers.Items[f.mover].body], &w.motions.Items[f.mover], space.refits)
	}
	space.bullets = space.bullets[:0]
	w.applyRefits()
}
