package physics

import (
	"math"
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
	origin := k.Position
	// A convex collider's wall says all about it. A sweep from its very middle might choose another way out.
	var walled [len(walls.normals)]int32
	obstructs := func(id int32) bool {
		return !slices.Contains(walled[:], id) && !k.world.isDynamic(id) && !k.world.isCharacter(id)
	}
	place = origin
	for moved := true; walls.count < len(walls.normals); {
		if count := walls.count; moved {
			k.touch(place, func(id int32, h *Hit) {
				if k.isPushedBy(id, h, place, jostled) {
					if walls.count < len(walled) && k.world.isConvex(id) {
						walled[walls.count] = id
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
		hit, blocked := k.castAmong(origin, shift, obstructs)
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
// once that is deeper than the character's thinner body lets it rest. Of characters, too: jostle deals with the others.
func (k *walker) isPushedBy(id int32, h *Hit, feet geom.Vec3, jostled bool) bool {
	if h.Distance >= -skin {
		return false
	}
	underfoot := h.Normal.Y >= k.walkable && h.Point.Y < feet.Y+k.def.Radius
	if k.world.isDynamic(id) {
		return h.Distance < -2*bodyInset && k.Grounded && h.Body == k.Ground.Body && underfoot
	}
	return !k.world.isCharacter(id) || jostled && h.Normal.Y > math.Sqrt2/2
}

func (w *World) isDynamic(colliderID int32) bool {
	return w.motions.Items[w.bodies.Items[w.colliders.Items[colliderID].body].mover].kind == Dynamic
}

func (w *World) isConvex(colliderID int32) bool {
	kind := w.colliders.Items[colliderID].kind
	return !isSurface(kind) && kind != collide.Compound
}

// crawl is all that a crushed character can do: it neither jumps nor falls.
func (k *walker) crawl(velocity geom.Vec3) {
	k.Momentum, k.Grounded = geom.Vec3{}, k.Grounded && k.world.HasCollider(k.Ground.Collider)
	k.Position, _ = k.slide(k.Position, velocity.Scale(k.dt), onFoot)
}
