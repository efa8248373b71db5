package physics

import (
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/collide"
)

// centreAt is the middle of the capsule when its lowest point is at feet.
func (k *walker) centreAt(feet geom.Vec3) geom.Vec3 {
	return feet.Add(geom.Vec3{Y: k.capsule.Size.X + k.capsule.Size.Y})
}

// survey makes sure that the vicinity holds all that the capsule could touch on its way from one place to another.
func (k *walker) survey(from, to geom.Vec3) {
	low, high := from.Min(to), from.Max(to)
	if k.surveyed && low.Max(k.region.Min) == low && high.Min(k.region.Max) == high {
		return
	}
	// The rest of the tick is likely to need a stride to any side, a snap down and a step up.
	w, p, r := k.world, k.probe, k.def.Radius
	side := min(k.stride, r) + float64(r/32)
	k.surveyed, k.region = true, geom.AABB{
		Min: low.Sub(geom.V(side, min(k.def.SnapDistance, k.def.Height)+side, side)),
		Max: high.Add(geom.V(side, k.def.StepHeight+side, side)),
	}
	box := geom.AABB{Min: k.region.Min.Sub(geom.V(r, 0, r)), Max: k.region.Max.Add(geom.V(r, k.def.Height, r))}.Expand(castPad)
	p.vicinity.Reset(from)
	p.crowd = p.crowd[:0]
	var buffer geom.Pose
	var shape collide.Shape
	overlapped := 0
	for _, id := range w.collidersIn(box, &k.filter, p) {
		c := &w.colliders.Items[id]
		if w.isCharacter(id) {
			if _, depth := k.overlapWith(id, from); depth > skin {
				p.crowd = append(p.crowd, id)
				overlapped++
				if overlapped > maxOverlappedObstacles {
					continue
				}
			}
		}
		w.loadShape(&shape, c)
		p.vicinity.Add(id, &shape, w.poseOf(c, &buffer), &box, &p.scratch)
	}
}

// cast moves the capsule from a place, and returns what first blocks it.
func (k *walker) cast(from, motion geom.Vec3) (Hit, bool) {
	return k.castAmong(from, motion, func(int32) bool { return true })
}

// castAmong is cast against some of the colliders.
func (k *walker) castAmong(from, motion geom.Vec3, among func(id int32) bool) (hit Hit, ok bool) {
	w, length := k.world, motion.Len()
	blocks := func(id int32, normal geom.Vec3, separation float64) bool {
		c := &w.colliders.Items[id]
		return c.body != k.carrier && k.meets(c, normal, separation) && among(id) && (!k.inCrowd || !w.isCharacter(id))
	}
	// A long cast goes in legs, so that the vicinity stays small.
	const maxLegs = 4096
	legs := min(1+geom.ToInt(length/k.def.Height), maxLegs)
	leg := motion.Scale(1 / float64(legs))
	var first collide.Hit
	for i := range legs {
		start := from.AddScaled(leg, float64(i))
		k.survey(start, start.Add(leg))
		if id := k.probe.vicinity.Cast(&k.capsule, k.centreAt(start), leg, &first, blocks); id != 0 {
			w.describeHit(&hit, id, &first, length*(float64(i)+first.Fraction)/float64(legs))
			return hit, true
		}
	}
	return hit, false
}

// touch visits the deepest point of each patch where the capsule is within groundMargin of a collider.
func (k *walker) touch(feet geom.Vec3, visit func(id int32, h *Hit)) {
	k.survey(feet, feet)
	w, hit := k.world, &k.probe.hit
	touches := k.probe.vicinity.Touches(&k.capsule, k.centreAt(feet), groundMargin, &k.probe.scratch)
	for i := range touches {
		if t := &touches[i]; k.meets(&w.colliders.Items[t.Owner], t.Normal, t.Separation) {
			w.describeHit(hit, t.Owner, &t.Hit, t.Separation)
			visit(t.Owner, hit)
		}
	}
}

// meets reports whether a collider is solid to the character where they touch. A one-way platform is so only from its
// top, and to a character that is not rising through it. One that is nearly through is helped up.
func (k *walker) meets(c *collider, normal geom.Vec3, separation float64) bool {
	if c.flags&isOneWay == 0 {
		return true
	}
	return k.world.bears(c, normal) && (separation > -skin || k.Momentum.Y <= 0 && separation > -k.def.Radius/2)
}
