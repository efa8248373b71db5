package physics

import (
	"cmp"
	"slices"
	"sync"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/broad"
	"github.com/takt3d/takt/physics/internal/bvh"
	"github.com/takt3d/takt/physics/internal/collide"
)

// Filter chooses which colliders a query finds. The zero value finds every solid collider.
type Filter struct {
	// SkipLayers leaves out the colliders that are in no other layer. Use ^layers to find only those layers.
	SkipLayers uint32
	// SkipBody leaves out one body, such as the one that asks, and the colliders that it wears.
	SkipBody Body
	// SkipStatic, SkipKinematic and SkipDynamic leave out a type of body.
	SkipStatic, SkipKinematic, SkipDynamic bool
	// Sensors finds sensors too.
	Sensors bool
	// Accept, if set, has the last word on each collider. It may read the world, but not change it.
	Accept func(Party) bool

	// toucher, if not zero, is the layers of something solid, and leaves out the colliders that would not touch it.
	toucher uint32
	// asBody leaves out the colliders that a group or a filter joint keeps from touching SkipBody.
	asBody bool
}

func (w *World) passes(f *Filter, id int32) bool {
	c := &w.colliders.Items[id]
	if c.layer&^f.SkipLayers == 0 || c.flags&isSensor != 0 && !f.Sensors || f.toucher != 0 && c.mask&f.toucher == 0 {
		return false
	}
	if f.SkipStatic || f.SkipKinematic || f.SkipDynamic {
		kind := w.motions.Items[w.bodies.Items[c.body].mover].kind
		if kind == Static && f.SkipStatic || kind == Kinematic && f.SkipKinematic || kind == Dynamic && f.SkipDynamic {
			return false
		}
	}
	if f.SkipBody != 0 && (w.bodyHandle(c.body) == f.SkipBody || c.wearer != 0 && w.HasBody(f.SkipBody) && c.wearer == w.BodyTag(f.SkipBody)) {
		return false
	}
	if f.asBody && f.SkipBody != 0 && w.filtersBody(w.bodySlot(f.SkipBody), c) {
		return false
	}
	return f.Accept == nil || f.Accept(w.party(id))
}

// A Hit is a point that a query found on a collider.
type Hit struct {
	Party
	// Point is on the collider, and Normal points out of it.
	Point, Normal geom.Vec3
	// Distance is how far a cast went, or how far the closest point is, in metres.
	Distance float64
	// Material is the surface there: the triangle's if it has one, and otherwise the collider's.
	Material Material
	// Part is the index of a mesh's triangle or of a compound's child.
	Part int
}

// describeHit fills in a hit field by field, since copying a struct that has just been written stalls.
func (w *World) describeHit(hit *Hit, id int32, h *collide.Hit, distance float64) {
	c := &w.colliders.Items[id]
	w.describeParty(&hit.Party, id)
	hit.Point, hit.Normal, hit.Distance, hit.Material, hit.Part = h.Point, h.Normal, distance, c.material(), int(h.Part)
	if isSurface(c.kind) {
		if m, ok := w.shapes[c.geometry].Material(h.Material); ok {
			hit.Material = Material(m)
		}
	}
}

// A probe is the working memory of one query. Queries borrow one, so that any number may run at once.
type probe struct {
	scratch collide.Scratch
	found   []int32
	handles []Collider
	batch   batchJob

	// For a character.
	vicinity collide.Vicinity
	crowd    []int32 // the colliders of the characters that it overlaps
	hit      Hit

	next *probe
}

// idleProbes is not a sync.Pool, which would allocate again after each collection.
var idleProbes struct {
	sync.Mutex
	first *probe
}

func borrowProbe() *probe {
	idleProbes.Lock()
	defer idleProbes.Unlock()
	p := idleProbes.first
	if p == nil {
		return new(probe)
	}
	idleProbes.first = p.next //takt:allow working memory, which carries nothing from one query to the next
	return p
}

func (p *probe) giveBack() {
	idleProbes.Lock()
	defer idleProbes.Unlock()
	p.next, idleProbes.first = idleProbes.first, p //takt:allow as above
}

// collidersIn lists in p.found the colliders that pass a filter and may be in a box.
func (w *World) collidersIn(box geom.AABB, f *Filter, p *probe) []int32 {
	query, found := broad.BoxOf(box), p.found[:0]
	if !f.SkipStatic {
		found = w.staticTree.Query(query, found)
	}
	found = w.movingTree.Query(query, found)
	p.found = found[:0]
	for _, id := range found {
		if w.passes(f, id) {
			p.found = append(p.found, id)
		}
	}
	return p.found
}

// collidersAlong visits, roughly nearest first, the colliders that pass a filter and may be met by a box that moves by
// up to limit times translation. Visit returns the new limit.
func (w *World) collidersAlong(centre, half, translation geom.Vec3, limit float64, f *Filter, visit func(id int32) float64) {
	each := func(id int32) float64 {
		if w.passes(f, id) {
			limit = visit(id)
		}
		return limit
	}
	var ray bvh.Ray
	ray.Set(centre, translation, half)
	if !f.SkipStatic {
		w.staticTree.Cast(&ray, limit, each)
	}
	if !f.SkipKinematic || !f.SkipDynamic {
		w.movingTree.Cast(&ray, limit, each)
	}
}

func (w *World) rayAt(id int32, origin, direction geom.Vec3, limit float64, hit *collide.Hit) bool {
	var shape collide.Shape
	var buffer geom.Pose
	c := &w.colliders.Items[id]
	w.loadShape(&shape, c)
	return collide.RayCast(&shape, w.poseOf(c, &buffer), origin, direction, limit, hit)
}

func (w *World) castAt(id int32, moving *collide.Shape, from *geom.Pose, translation geom.Vec3, limit float64, hit *collide.Hit) bool {
	var shape collide.Shape
	var buffer geom.Pose
	c := &w.colliders.Items[id]
	w.loadShape(&shape, c)
	return collide.ShapeCast(moving, from, translation, &shape, w.poseOf(c, &buffer), limit, hit)
}

// unitDirection returns a ray's direction at length 1, and whether the ray can hit anything.
func unitDirection(ray *geom.Ray, maxDistance float64) (geom.Vec3, bool) {
	direction := ray.Direction.Normalize()
	return direction, ray.Origin.IsFinite() && ray.Direction.IsFinite() && maxDistance >= 0 && direction != geom.Vec3{}
}

// RayCast returns the first collider that a ray meets within maxDistance metres, which may be infinite. A ray does not
// hit a solid that it starts in, nor the back of a triangle. Like every query, it allocates nothing, may run on any
// number of goroutines between changes to the world, and finds nothing if given a NaN.
func (w *World) RayCast(ray geom.Ray, maxDistance float64, filter Filter) (hit Hit, ok bool) {
	ok = w.castRay(&hit, &ray, maxDistance, &filter)
	return hit, ok
}

func (w *World) castRay(hit *Hit, ray *geom.Ray, maxDistance float64, filter *Filter) bool {
	direction, ok := unitDirection(ray, maxDistance)
	if !ok {
		return false
	}
	var first collide.Hit
	firstID, limit := int32(0), min(maxDistance, maxMagnitude)
	w.collidersAlong(ray.Origin, geom.Vec3{}, direction, limit, filter, func(id int32) float64 {
		if w.rayAt(id, ray.Origin, direction, limit, &first) {
			firstID, limit = id, first.Fraction
		}
		return limit
	})
	if firstID != 0 {
		w.describeHit(hit, firstID, &first, limit)
	}
	return firstID != 0
}

// RayCastAll appends to hits the first hit on each collider that a ray meets, nearest first.
func (w *World) RayCastAll(ray geom.Ray, maxDistance float64, filter Filter, hits []Hit) []Hit {
	direction, ok := unitDirection(&ray, maxDistance)
	if !ok {
		return hits
	}
	start, limit := len(hits), min(maxDistance, maxMagnitude)
	w.collidersAlong(ray.Origin, geom.Vec3{}, direction, limit, &filter, func(id int32) float64 {
		if hit := new(collide.Hit); w.rayAt(id, ray.Origin, direction, limit, hit) {
			hits = append(hits, Hit{})
			w.describeHit(&hits[len(hits)-1], id, hit, hit.Fraction)
		}
		return limit
	})
	slices.SortFunc(hits[start:], func(a, b Hit) int {
		return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.Collider, b.Collider))
	})
	return hits
}

// placeQuery panics unless a shape can be a query's, and returns its pose mended and whether that is usable.
func placeQuery(shape *Shape, pose geom.Pose) (geom.Pose, bool) {
	if err := shape.Validate(); err != nil {
		panic("physics: in a query, " + err.Error())
	}
	if isSurface(shape.geo.Kind) {
		panic("physics: a query's shape is a mesh or height field; use a convex shape or a compound")
	}
	var c checker
	pose = c.pose("", pose)
	return pose, c.err == nil
}

// ShapeCast moves a convex or compound shape from a pose by translation, and returns the first collider that it
// touches. One that it touches from the start is a hit, at distance 0, only if the motion leads farther in.
func (w *World) ShapeCast(shape Shape, from geom.Pose, translation geom.Vec3, filter Filter) (hit Hit, ok bool) {
	ok = w.castShape(&hit, &shape, from, translation, &filter)
	return hit, ok
}

func (w *World) castShape(hit *Hit, shape *Shape, from geom.Pose, translation geom.Vec3, filter *Filter) bool {
	from, ok := placeQuery(shape, from)
	if !ok || !(translation.Len() <= maxMagnitude) {
		return false
	}
	var first collide.Hit
	firstID, limit, box := int32(0), 1.0, shape.geo.Bounds(&from).Expand(castPad)
	w.collidersAlong(box.Center(), box.Size().Scale(0.5), translation, limit, filter, func(id int32) float64 {
		if w.castAt(id, &shape.geo, &from, translation, limit, &first) {
			firstID, limit = id, first.Fraction
		}
		return limit
	})
	if firstID != 0 {
		w.describeHit(hit, firstID, &first, float64(limit*translation.Len()))
	}
	return firstID != 0
}

// castPad, in metres, is more than the gap at which a cast stops.
const castPad = 1e-3

// Overlap appends to found the colliders that share a point with a convex or compound shape, in the order of their
// handles. A mesh or height field is its surface, with no inside.
func (w *World) Overlap(shape Shape, at geom.Pose, filter Filter, found []Party) []Party {
	at, ok := placeQuery(&shape, at)
	if !ok {
		return found
	}
	p := borrowProbe()
	defer p.giveBack()
	var buffer geom.Pose
	var other collide.Shape
	p.handles = p.handles[:0]
	for _, id := range w.collidersIn(shape.geo.Bounds(&at), &filter, p) {
		c := &w.colliders.Items[id]
		w.loadShape(&other, c)
		if collide.Overlap(&shape.geo, &at, &other, w.poseOf(c, &buffer), &p.scratch) {
			p.handles = append(p.handles, w.colliderHandle(id))
		}
	}
	slices.Sort(p.handles)
	for _, collider := range p.handles {
		id, _ := splitHandle(uint64(collider))
		found = append(found, Party{})
		w.describeParty(&found[len(found)-1], id)
	}
	return found
}

// ClosestPoint returns the point of any collider's surface that is closest to a point, within maxDistance metres,
// which may be infinite. Inside a solid the distance is negative.
func (w *World) ClosestPoint(point geom.Vec3, maxDistance float64, filter Filter) (Hit, bool) {
	if !(point.Len() <= maxMagnitude) {
		return Hit{}, false
	}
	at := geom.PoseAt(point)
	return w.closest(&collide.Shape{Kind: collide.Sphere}, &at, maxDistance, &filter)
}

// ClosestToShape is ClosestPoint for a convex or compound shape, whose own closest point is Distance along Normal from
// Point. Where it overlaps a collider the distance is negative, and moving that far along Normal frees it.
func (w *World) ClosestToShape(shape Shape, at geom.Pose, maxDistance float64, filter Filter) (Hit, bool) {
	at, ok := placeQuery(&shape, at)
	if !ok {
		return Hit{}, false
	}
	return w.closest(&shape.geo, &at, maxDistance, &filter)
}

func (w *World) closest(shape *collide.Shape, at *geom.Pose, maxDistance float64, filter *Filter) (hit Hit, ok bool) {
	if !(maxDistance >= 0) {
		return hit, false
	}
	p, bounds := borrowProbe(), shape.Bounds(at)
	defer p.giveBack()
	// The search widens until it finds something, so that a long range does not gather the whole world.
	for reach, searched, limit := 1.0, -1.0, min(maxDistance, 4*maxCoordinate); searched < limit; reach *= 4 {
		searched = min(reach, limit)
		for _, id := range w.collidersIn(bounds.Expand(searched), filter, p) {
			var buffer geom.Pose
			c := &w.colliders.Items[id]
			other := w.shapeOf(c)
			if n, found := collide.Distance(shape, at, &other, w.poseOf(c, &buffer), limit, &p.scratch); found {
				w.describeHit(&hit, id, &collide.Hit{Point: n.OnB, Normal: n.Normal, Part: n.Part, Material: n.Material}, n.Distance)
				ok, limit = true, n.Distance
			}
		}
	}
	return hit, ok
}
