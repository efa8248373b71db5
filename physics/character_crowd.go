package physics

import (
	"math"

	"github.com/takt3d/takt/geom"
)

// Characters all move at once, each seeing the others where the last step left them. So two may take the same gap, and
// any number may be spawned on one spot. Those that overlap share the work of parting.

// maxOverlappedObstacles is how many of the characters that one overlaps still block its walking: more than fit around it.
const maxOverlappedObstacles = 8

func (w *World) isCharacter(colliderID int32) bool {
	c := &w.colliders.Items[colliderID]
	return c.offset != 0 && w.movers.Items[w.bodies.Items[c.body].mover].flags&followsCharacter != 0
}

// overlapWith returns the level line from another character to this one, and how far they overlap along it. The depth is
// not positive if they are apart, or one is on top of the other.
func (k *walker) overlapWith(id int32, feet geom.Vec3) (away geom.Vec3, depth float64) {
	c := &k.world.colliders.Items[id]
	centre := k.world.bodies.Items[c.body].pose.Position.Add(k.world.offsets.Items[c.offset].Position)
	between := k.centreAt(feet).Sub(centre)
	away = flat(between)
	rise, reach, distance := max(0, math.Abs(between.Y)-c.size.Y-k.capsule.Size.Y), c.size.X+k.capsule.Size.X, away.Len()
	if rise > distance || rise >= reach {
		return away, 0
	}
	return away, math.Sqrt(float64(reach*reach)-float64(rise*rise)) - distance
}

// jostle moves the character away from the others that it overlaps, no faster than bodies are pushed apart.
func (k *walker) jostle() {
	k.survey(k.Position, k.Position)
	w, crowd := k.world, k.probe.crowd
	if len(crowd) == 0 {
		return
	}
	own, _ := splitHandle(uint64(k.Body))
	var sum geom.Vec3
	for _, id := range crowd {
		away, depth := k.overlapWith(id, k.Position)
		if away.LenSq() < skin*skin {
			away = flat(scatter(own).Sub(scatter(w.colliders.Items[id].body)))
		}
		sum = sum.AddScaled(away.Normalize(), max(depth, 0))
	}
	// Of two, each goes half of the way. A larger share than this would make a crowd ring.
	share := 1 / float64(min(len(crowd), maxOverlappedObstacles)+1)
	if k.Body == 0 {
		share = 1 / float64(len(crowd)) // The others cannot see it.
	}
	k.inCrowd = true
	k.Position, _ = k.slide(k.Position, sum.Scale(share).ClampLen(maxPush*k.dt), onFoot)
	k.inCrowd = false
}

// scatter gives each body its own point in a cube about the origin, so that those on one spot know which way to part.
// The points are evenly spread for any run of slots (Roberts, "The Unreasonable Effectiveness of Quasirandom Sequences", 2018).
func scatter(slot int32) geom.Vec3 {
	along := func(step uint32) float64 { return float64(float64(int32(uint32(slot)*step)) * 0x1p-31) }
	return geom.V(along(0xd1b54a32), along(0xabc98388), along(0x8cb92ba7))
}
