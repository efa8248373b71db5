package body

import (
	"iter"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/physics"
)

// Filter chooses which colliders a query finds. The zero value finds every solid one.
type Filter struct {
	// SkipLayers leaves out the colliders that are in no other layer. Use ^layers to find only those layers.
	SkipLayers uint32
	// Skip leaves out an entity's body or character, such as the one that asks. With a character or vehicle go its
	// descendants' colliders.
	Skip ecs.Entity
	// SkipStatic, SkipKinematic and SkipDynamic leave out a type of body. A character is kinematic.
	SkipStatic, SkipKinematic, SkipDynamic bool
	// Sensors finds sensors too.
	Sensors bool
	// Accept, if set, has the last word on each collider's entity.
	Accept func(ecs.Entity) bool
}

// A Hit is a point that a query found on a collider.
type Hit struct {
	Touch
	// Point is on the collider, and Normal points out of it.
	Point, Normal geom.Vec3
	// Distance is how far a cast went, or how far the closest point is, in metres.
	Distance float64
	// Part is the index of a mesh's triangle or of a compound's child.
	Part int
}

func hitOf(h physics.Hit, ok bool) (Hit, bool) {
	touch := touchOf(h.Party)
	touch.Tag = h.Material.Tag
	return Hit{touch, h.Point, h.Normal, h.Distance, h.Part}, ok
}

// readBridge is bridgeOf for reading. In setup it first takes in what has been spawned.
func readBridge(w *ecs.World) *bridge {
	b := bridgeOf(w)
	if b.store.Phase == store.Outside {
		SyncPhysics(w)
	}
	return b
}

func (f *Filter) accepts(p physics.Party) bool { return f.Accept == nil || f.Accept(ecs.Entity(p.Tag)) }

func (b *bridge) filter(f *Filter, accept func(physics.Party) bool) physics.Filter {
	return physics.Filter{
		SkipLayers: f.SkipLayers, SkipBody: b.bodyOf(store.Entity(f.Skip)), Sensors: f.Sensors, Accept: accept,
		SkipStatic: f.SkipStatic, SkipKinematic: f.SkipKinematic, SkipDynamic: f.SkipDynamic,
	}
}

// RayCast returns the first collider that a ray meets within maxDistance metres. It does not hit a solid that it
// starts in. Like every query, it allocates nothing, and may be used in any stage and in parallel queries. Queries see
// the world as of the start of the tick, or the last step: see [SyncPhysics].
func RayCast(w *ecs.World, ray geom.Ray, maxDistance float64, filter Filter) (Hit, bool) {
	b := readBridge(w)
	return hitOf(b.world.RayCast(ray, maxDistance, b.filter(&filter, filter.accepts)))
}

// RayCastAll appends to hits the first hit on each collider that a ray meets, nearest first. Past 64 it allocates.
func RayCastAll(w *ecs.World, ray geom.Ray, maxDistance float64, filter Filter, hits []Hit) []Hit {
	var buffer [64]physics.Hit
	b := readBridge(w)
	for _, h := range b.world.RayCastAll(ray, maxDistance, b.filter(&filter, filter.accepts), buffer[:0]) {
		hit, _ := hitOf(h, true)
		hits = append(hits, hit)
	}
	return hits
}

// ShapeCast moves a convex or compound shape from a pose by translation, and returns the first collider it touches.
func ShapeCast(w *ecs.World, shape physics.Shape, from geom.Pose, translation geom.Vec3, filter Filter) (Hit, bool) {
	b := readBridge(w)
	return hitOf(b.world.ShapeCast(shape, from, translation, b.filter(&filter, filter.accepts)))
}

// Overlap appends to found the colliders that share a point with a convex or compound shape. Past 256 it allocates.
func Overlap(w *ecs.World, shape physics.Shape, at geom.Pose, filter Filter, found []Touch) []Touch {
	return readBridge(w).overlap(shape, at, &filter, found)
}

func (b *bridge) overlap(shape physics.Shape, at geom.Pose, filter *Filter, found []Touch) []Touch {
	var buffer [256]physics.Party
	for _, p := range b.world.Overlap(shape, at, b.filter(filter, filter.accepts), buffer[:0]) {
		found = append(found, touchOf(p))
	}
	return found
}

// ClosestPoint returns the point of any collider that is closest to a point, within maxDistance metres. Inside a solid
// the distance is negative.
func ClosestPoint(w *ecs.World, point geom.Vec3, maxDistance float64, filter Filter) (Hit, bool) {
	b := readBridge(w)
	return hitOf(b.world.ClosestPoint(point, maxDistance, b.filter(&filter, filter.accepts)))
}

// Sensed yields what is inside an entity's sensor, or the sensors that its solid collider or character is in. Spawn and
// despawn through w.Defer() meanwhile.
func Sensed(w *ecs.World, e ecs.Entity) iter.Seq[Touch] {
	return func(yield func(Touch) bool) { readBridge(w).sensed(e, yield) } // short enough to inline, so a loop allocates nothing
}

func (b *bridge) sensed(e ecs.Entity, yield func(Touch) bool) {
	body := b.bodyOf(store.Entity(e))
	if body == 0 {
		return
	}
	for collider := range b.world.Colliders(body) {
		if b.world.ColliderDef(collider).Tag != uint64(e) {
			continue
		}
		for p := range b.world.Sensed(collider) {
			if !yield(touchOf(p)) {
				return
			}
		}
	}
}

// Contacts yields the patches where an entity's body touches others, each as a hit on the other collider, whose Distance
// is the gap: up to 2 cm, or negative. Spawn and despawn through w.Defer() meanwhile.
func Contacts(w *ecs.World, e ecs.Entity) iter.Seq[Hit] {
	return func(yield func(Hit) bool) { readBridge(w).contacts(e, yield) }
}

func (b *bridge) contacts(e ecs.Entity, yield func(Hit) bool) {
	body := b.bodyOf(store.Entity(e))
	if body == 0 {
		return
	}
	for c := range b.world.Contacts(body) {
		hit := Hit{Touch: touchOf(c.B), Normal: c.Normal.Neg(), Distance: c.Separations[0]}
		for i := range c.Count {
			hit.Point, hit.Distance = hit.Point.AddScaled(c.Points[i], 1/float64(c.Count)), min(hit.Distance, c.Separations[i])
		}
		if !yield(hit) {
			return
		}
	}
}

// MassOf returns the mass, centre and inertia of the body that moves an entity, all zero if there is none.
func MassOf(w *ecs.World, e ecs.Entity) physics.MassProperties {
	b := readBridge(w)
	if body := b.bodyOf(store.Entity(e)); body != 0 {
		return b.world.Mass(body)
	}
	return physics.MassProperties{}
}

// IsAwake reports whether the body that moves an entity is awake.
func IsAwake(w *ecs.World, e ecs.Entity) bool {
	b := readBridge(w)
	body := b.bodyOf(store.Entity(e))
	return body != 0 && b.world.IsAwake(body)
}

// HasPhysics reports whether a world has been set up with physics, without which queries panic.
func HasPhysics(w *ecs.World) bool { return store.Local[bridge](store.Of(w)).ecs != nil }

// DebugLines visits the lines that outline what physics holds in a region, as of the last tick.
//
//prelude:omit
func DebugLines(w *ecs.World, show physics.DebugKind, region geom.AABB, line func(from, to geom.Vec3, kind physics.DebugKind)) {
	bridgeOf(w).world.DebugLines(show, region, line)
}
