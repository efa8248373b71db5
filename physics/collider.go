package physics

import (
	"errors"
	"iter"
	"math"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/collide"
)

// Collider is a handle to a shape on a body. The zero value is null.
type Collider uint64

// ColliderDef describes a collider. Start from [DefaultCollider].
type ColliderDef struct {
	Shape Shape
	// Offset places the shape in its body's frame.
	Offset geom.Pose
	// Density is in kg/m³.
	Density float64
	// Material is the surface. Two frictions combine as their geometric mean; two
	// restitutions, or rolling resistances, as the larger.
	Material Material
	// Layer is the set of layers the collider is in, and Mask the set it touches.
	// Two colliders touch if each one's mask has a layer of the other.
	Layer, Mask uint32
	// Sensor makes the collider weightless and intangible. It reports solid colliders
	// that enter and leave it, unless both bodies are static.
	Sensor bool
	// Events asks for begin, end and hit events of the collider's contacts.
	Events bool
	// Tag is the game's own label, which events and queries return.
	Tag uint64
	// Wearer, if not zero, is the tag of another body that the collider goes about with, such as a character's. The two
	// touch only if both are dynamic, a sensor reports neither its wearer nor what else that wears, and a query that
	// skips the wearer skips the collider.
	Wearer uint64
	// Group, if not zero, keeps the collider from touching or sensing others of the same group. A [FilterJoint] does so
	// for one pair of bodies.
	Group uint32
	// SurfaceVelocity, in m/s in the shape's frame, slides the surface while the shape stays, as a conveyor's does. It
	// drags bodies by friction, and carries characters. Each face takes the part that lies along it.
	SurfaceVelocity geom.Vec3
	// OneWay, if not zero, is a direction in the shape's frame, such as +Y for a platform. The collider is solid only to
	// what meets it from within 45° of that side. Queries and sensors find it from every side.
	OneWay geom.Vec3

	made bool
}

// DefaultCollider returns a solid collider as dense as water, with friction 0.6
// and no bounce, that is in the first layer and touches all.
func DefaultCollider(shape Shape) ColliderDef {
	return ColliderDef{
		Shape: shape, Offset: geom.PoseAt(geom.Vec3{}), Density: 1000, Material: Material{Friction: 0.6},
		Layer: 1, Mask: math.MaxUint32, made: true,
	}
}

var errDynamicSurface = errors.New("shape is a mesh or height field, which has no mass and cannot be on a dynamic body: use a hull or a compound")

func isSurface(kind collide.Kind) bool { return kind == collide.Mesh || kind == collide.HeightField }

func (d *ColliderDef) check(on BodyType) error {
	if !d.made {
		return errors.New("the collider's definition must start from DefaultCollider")
	}
	c := checker{d.Shape.Validate()}
	d.Offset = c.pose("offset ", d.Offset)
	if d.Density != 0 || on == Dynamic && !d.Sensor {
		c.within("density", d.Density, 1e-9, 1e12)
	}
	c.within("friction", d.Material.Friction, 0, 1e6)
	c.within("restitution", d.Material.Restitution, 0, 1)
	c.within("rollingResistance", d.Material.RollingResistance, 0, 1e6)
	c.vector("surfaceVelocity", d.SurfaceVelocity)
	c.vector("oneWay", d.OneWay)
	if c.err == nil && on == Dynamic && isSurface(d.Shape.geo.Kind) {
		return errDynamicSurface
	}
	return c.err
}

// AddCollider attaches a shape to a body, and updates the body's mass.
func (w *World) AddCollider(b Body, def ColliderDef) (Collider, error) {
	bodyID := w.bodySlot(b)
	if err := def.check(w.BodyType(b)); err != nil {
		return 0, err
	}
	if w.colliders.Live() >= maxObjects {
		return 0, errors.New("the world is full: it holds at most 8,388,608 colliders")
	}
	id := w.colliders.Take()
	c, r := w.colliders.Mut(id), w.bodies.Mut(bodyID)
	c.generation++
	c.body, c.next, r.collider = bodyID, r.collider, id
	if int(c.next) < len(w.previous) {
		w.previous[c.next] = id
	}
	w.describe(id, &def)
	return w.colliderHandle(id), nil
}

// describe fills in a collider that is in no tree, and puts it in play.
func (w *World) describe(id int32, def *ColliderDef) {
	c := w.colliders.Mut(id)
	c.kind, c.size, c.geometry = def.Shape.geo.Kind, def.Shape.geo.Size, w.holdGeometry(&def.Shape.geo)
	if def.Offset != geom.PoseAt(geom.Vec3{}) {
		c.offset = w.offsets.Take()
		*w.offsets.Mut(c.offset) = def.Offset
	}
	c.tag, c.wearer, c.layer, c.mask, c.density = def.Tag, def.Wearer, def.Layer, def.Mask, float32(def.Density)
	m := &def.Material
	c.friction, c.restitution, c.rolling, c.materialTag = float32(m.Friction), float32(m.Restitution), float32(m.RollingResistance), m.Tag
	c.flags = c.flags&isShifted | flag(def.Sensor, isSensor) | flag(def.Events, wantsEvents)
	c.group = def.Group
	w.setSurface(c, def)
	if def.Sensor {
		w.settings.Mut(0).sensors++
		w.step.sensors.note(id)
	}
	w.enter(id)
	w.updateMass(c.body)
	w.wake(w.bodies.Items[c.body].mover)
}

// forget undoes describe.
func (w *World) forget(id int32) {
	w.withdraw(id)
	c := w.colliders.Mut(id)
	w.releaseGeometry(c.geometry)
	if c.offset != 0 {
		w.offsets.Release(c.offset, geom.Pose{})
	}
	if c.special != 0 {
		w.surfaces.Release(c.special, surface{})
	}
	if c.flags&isSensor != 0 {
		w.settings.Mut(0).sensors--
	}
	c.geometry, c.offset, c.special = 0, 0, 0
}

// ColliderDef returns a collider's description. Its density and material are kept in single precision.
func (w *World) ColliderDef(collider Collider) ColliderDef {
	c := &w.colliders.Items[w.colliderSlot(collider)]
	def := DefaultCollider(Shape{w.shapeOf(c)})
	if c.offset != 0 {
		def.Offset = w.offsets.Items[c.offset]
	}
	def.Density, def.Material, def.Layer, def.Mask = float64(c.density), c.material(), c.layer, c.mask
	def.Sensor, def.Events, def.Tag, def.Wearer = c.flags&isSensor != 0, c.flags&wantsEvents != 0, c.tag, c.wearer
	def.Group, def.SurfaceVelocity, def.OneWay = c.group, w.surfaces.Items[c.special].velocity, w.surfaces.Items[c.special].oneWay
	return def
}

func (c *collider) material() Material {
	return Material{Friction: float64(c.friction), Restitution: float64(c.restitution), RollingResistance: float64(c.rolling), Tag: c.materialTag}
}

// SetColliderDef changes a collider. That ends its contacts, which begin again
// if it still touches, and wakes its neighbours. A new shape that is only an edit of its height field, as
// [Shape.WithHeights] makes, ends no contact and wakes only the bodies near the edit. Those that it would bury are lifted.
func (w *World) SetColliderDef(collider Collider, def ColliderDef) error {
	id := w.colliderSlot(collider)
	if err := def.check(w.BodyType(w.ColliderBody(collider))); err != nil {
		return err
	}
	if !w.editTerrain(id, &def) {
		w.forget(id)
		w.describe(id, &def)
	}
	return nil
}

// resizeCollider changes the size and offset of a collider that has one, and keeps its contacts.
func (w *World) resizeCollider(id int32, size geom.Vec3, offset geom.Pose) {
	c := w.colliders.Mut(id)
	c.size, *w.offsets.Mut(c.offset) = size, offset
	w.treeOf(id).Move(id, w.restingBox(id))
	w.markShifted(id)
	w.wakeNeighbours(c.body)
	w.updateMass(c.body)
	w.wake(w.bodies.Items[c.body].mover)
}

// DestroyCollider removes a collider, ends its contacts and wakes its neighbours.
// It does nothing if the collider is already gone.
func (w *World) DestroyCollider(collider Collider) {
	if !w.HasCollider(collider) {
		return
	}
	id := w.colliderSlot(collider)
	bodyID := w.colliders.Items[id].body
	w.destroyCollider(id)
	w.updateMass(bodyID)
	w.wake(w.bodies.Items[bodyID].mover)
}

func (w *World) destroyCollider(id int32) {
	w.forget(id)
	c := &w.colliders.Items[id]
	if before := w.colliderBefore(id); before == 0 {
		w.bodies.Mut(c.body).collider = c.next
	} else {
		w.colliders.Mut(before).next, w.previous[c.next] = c.next, before
	}
	w.colliders.Release(id, collider{generation: c.generation + 1, flags: c.flags & isShifted})
}

// colliderBefore returns the collider that links to another, or 0 if the body does. One walk along the list notes the
// answer for all of them, so removing many in any order costs no more than their number.
func (w *World) colliderBefore(id int32) int32 {
	colliders := w.colliders.Items
	first := w.bodies.Items[colliders[id].body].collider
	if first == id {
		return 0
	}
	w.previous = append(w.previous, make([]int32, max(0, len(colliders)-len(w.previous)))...)
	if guess := w.previous[id]; int(guess) >= len(colliders) || colliders[guess].next != id {
		for c := first; c != 0; c = colliders[c].next {
			w.previous[colliders[c].next] = c
		}
	}
	return w.previous[id]
}

// HasCollider reports whether c is a collider of this world.
func (w *World) HasCollider(c Collider) bool {
	slot, generation := splitHandle(uint64(c))
	return generation&1 == 1 && int(slot) < w.colliders.Len() && w.colliders.Items[slot].generation == generation
}

// ColliderBody returns the body that a collider is on.
func (w *World) ColliderBody(c Collider) Body {
	return w.bodyHandle(w.colliders.Items[w.colliderSlot(c)].body)
}

// Colliders yields a body's colliders, newest first. The one just yielded may be destroyed.
func (w *World) Colliders(b Body) iter.Seq[Collider] {
	return func(yield func(Collider) bool) {
		for id, next := w.bodies.Items[w.bodySlot(b)].collider, int32(0); id != 0; id = next {
			if next = w.colliders.Items[id].next; !yield(w.colliderHandle(id)) {
				return
			}
		}
	}
}

func (w *World) colliderSlot(c Collider) int32 {
	if !w.HasCollider(c) {
		panic(staleHandle("Collider", uint64(c)))
	}
	slot, _ := splitHandle(uint64(c))
	return slot
}

func (w *World) colliderHandle(id int32) Collider {
	return Collider(handle(id, w.colliders.Items[id].generation))
}

func (w *World) shapeOf(c *collider) collide.Shape {
	return collide.Shape{Kind: c.kind, Size: c.size, Data: w.shapes[c.geometry].Data}
}

// loadShape is *to = w.shapeOf(c) without the copy, which would stall on the separate stores.
func (w *World) loadShape(to *collide.Shape, c *collider) {
	to.Kind, to.Size, to.Data = c.kind, c.size, w.shapes[c.geometry].Data
}

// poseOf returns where a collider's shape is. It may use buffer for the result, which is only for reading.
func (w *World) poseOf(c *collider, buffer *geom.Pose) *geom.Pose {
	pose := &w.bodies.Items[c.body].pose
	if c.offset == 0 {
		return pose
	}
	*buffer = pose.Mul(w.offsets.Items[c.offset])
	return buffer
}

// A geometryUse counts the colliders that share a hull, mesh, height field or compound.
type geometryUse struct {
	hash  uint64
	users int64
}

// unscaled is the one shape that stands for all that share its geometry.
func unscaled(shape collide.Shape) collide.Shape {
	if isSurface(shape.Kind) {
		shape.Size.X = 1
	}
	return shape
}

func (w *World) holdGeometry(shape *collide.Shape) int32 {
	if shape.Data == nil {
		return 0
	}
	id, ok := w.geometrySlots[shape.Data]
	if !ok {
		if id = w.geometry.Take(); int(id) == len(w.shapes) {
			w.shapes = append(w.shapes, collide.Shape{})
		}
		w.shapes[id], w.geometrySlots[shape.Data] = unscaled(*shape), id
		w.geometry.Mut(id).hash = w.shapes[id].ContentHash()
	}
	w.geometry.Mut(id).users++
	return id
}

func (w *World) releaseGeometry(id int32) {
	if id == 0 {
		return
	}
	use := w.geometry.Mut(id)
	if use.users--; use.users == 0 {
		delete(w.geometrySlots, w.shapes[id].Data)
		w.shapes[id] = collide.Shape{}
		w.geometry.Release(id, geometryUse{})
	}
}
