package physics

import (
	"slices"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/collide"
)

// escape moves the character out of whatever has moved into it. If there is no way out it stays put, and is crushed.
func (k *walker) escape() {
	place, depth, ok := k.wayOut(true)
	if !ok {
		place, depth, ok = k.wayOut(false) // A crowd does not crush.
	}
	if k.Crushed = !ok && depth > bodyInset; ok {
		k.Position = place
	}
}

// wayOut returns the nearest free place that the character can be swept to, and how deep it is in what pushes it.
func (k *walker) wayOut(jostled bool) (place geom.Vec3, depth float64, ok bool) {
	var walls fence
	origin, filter := k.Position, k.filter
	filter.SkipDynamic = true
	// A convex collider's wall says all about it. A sweep from its very middle might choose another way out.
	var walled [len(walls.normals)]Collider
	filter.Accept = func(p Party) bool {
		return !slices.Contains(walled[:], p.Collider) && (jostled || !k.world.isCharacter(p.Body))
	}
	place = origin
	for moved := true; walls.count < len(walls.normals); {
		if count := walls.count; moved {
			k.touch(place, func(h Hit) {
				if k.isPushedBy(&h, place, jostled) {
					if walls.count < len(walled) && k.world.isConvex(h.Collider) {
						walled[walls.count] = h.Collider
					}
					walls.add(h.Normal, place.Sub(origin).Dot(h.Normal)+skin-h.Distance)
					depth = max(depth, -h.Distance)
				}
			})
			if walls.count == count {
				break
			}
		}
		// A thin wedge would shoot it out, and the nearest way out of what has crushed it may be through that.
		reach := k.def.Radius / 2
		if !k.Crushed {
			reach = max(reach, 4*min(depth, k.def.Height))
		}
		shift, found := walls.nearest(geom.Vec3{})
		if !found || shift.Len() > reach {
			return origin, depth, false
		}
		pose := k.poseAt(origin)
		hit, blocked := k.world.castShape(&k.capsule, &pose, shift, &filter)
		if blocked {
			walls.add(hit.Normal, float64(shift.Normalize().Dot(hit.Normal)*hit.Distance)+skin)
		} else {
			place = origin.Add(shift)
		}
		moved = !blocked
	}
	return place, depth, true
}

// isPushedBy reports whether a contact displaces the character. Of dynamic bodies only the one under its feet does,
// once that is deeper than the character's thinner body lets it rest.
func (k *walker) isPushedBy(h *Hit, feet geom.Vec3, jostled bool) bool {
	if k.world.BodyType(h.Body) == Dynamic {
		return h.Distance < -2*bodyInset && k.Grounded && h.Body == k.Ground.Body && h.Normal.Y >= k.walkable && h.Point.Y < feet.Y+k.def.Radius
	}
	return h.Distance < -skin && (jostled || !k.world.isCharacter(h.Body))
}

func (w *World) isCharacter(b Body) bool {
	return w.movers.Items[w.moverOf(b)].flags&followsCharacter != 0
}

func (w *World) isConvex(c Collider) bool {
	kind := w.colliders.Items[w.colliderSlot(c)].kind
	return !isSurface(kind) && kind != collide.Compound
}

// crawl is all that a crushed character can do: it neither jumps nor falls.
func (k *walker) crawl(velocity geom.Vec3) {
	k.Momentum, k.Grounded = geom.Vec3{}, k.Grounded && k.world.HasCollider(k.Ground.Collider)
	k.Position, _ = k.slide(k.Position, velocity.Scale(k.dt), onFoot)
}
