package body

import (
	"cmp"
	"fmt"
	"math"
	"unsafe"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/stock/shapecache"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems/transform"
)

// BodyType is what moves a [Body].
type BodyType uint8

// The types of body.
const (
	// DynamicBody moves by gravity, forces and contacts.
	DynamicBody BodyType = iota
	// KinematicBody moves at its Velocity, or to wherever its Transform is set, and pushes and carries dynamic bodies.
	KinematicBody
	// StaticBody stays where it is put, as a [Collider] with no Body does.
	StaticBody
)

// Body makes an entity with a [Transform] a rigid body. Its shape and mass come from its [Collider], and from those of
// its descendants that have no Body of their own. Each tick the physics step writes its Transform and velocities; a
// game may write any field, or the Transform, at any time.
//
// A value that is out of range is refused with a warning, and the field goes back to what it was.
type Body struct {
	// Velocity is that of the centre of mass, in m/s. AngularVelocity is in rad/s. Both are in world axes.
	Velocity        geom.Vec3 `scene:"keep"`
	AngularVelocity geom.Vec3 `scene:"keep"`
	// GravityScale multiplies gravity. In a literal, zero means 1: start from [Dynamic] to turn gravity off.
	GravityScale float64
	// LinearDamping and AngularDamping are in 1/s.
	LinearDamping, AngularDamping float64
	// Mass, in kg, replaces what the colliders' densities give. Zero leaves it.
	Mass  float64
	Type  BodyType
	Locks physics.Locks
	// Bullet sweeps the body against moving bodies too. Every fast body is swept against static ones.
	Bullet bool
	// StayAwake keeps the body from sleeping.
	StayAwake bool

	made bool
}

// Dynamic returns a body that moves by gravity, forces and contacts.
func Dynamic() Body { return Body{GravityScale: 1, made: true} }

// Kinematic returns a body that moves as it is told: see [KinematicBody].
func Kinematic() Body { return Body{Type: KinematicBody, GravityScale: 1, made: true} }

// SetDefaults gives what a scene file's body starts from.
func (b *Body) SetDefaults() { *b = Dynamic() }

// Moving returns b with a velocity.
func (b Body) Moving(velocity geom.Vec3) Body {
	b.Velocity = velocity
	return b
}

func (b *Body) mend() {
	if !b.made && b.GravityScale == 0 {
		b.GravityScale = 1
	}
	b.made = true
}

// kind gives a type that is out of range one that physics refuses.
func (t BodyType) kind() physics.BodyType { return physics.Dynamic - physics.BodyType(t) }

// Balance replaces how a [Body]'s mass is laid out, as for a car with a low centre.
type Balance struct {
	// CenterOfMass is in the body's frame, in metres.
	CenterOfMass geom.Vec3
	// Inertia is in kg·m² about the body's axes. Zero leaves what the colliders give.
	Inertia geom.Vec3
}

// bodyDef describes a body to physics. Either component may be nil.
func bodyDef(b *Body, balance *Balance, pose geom.Pose, e store.Entity) physics.BodyDef {
	def := physics.DefaultBody(physics.Static, pose)
	def.Tag = uint64(e)
	if b == nil || b.Type == StaticBody {
		return def
	}
	def.Type, def.Velocity, def.AngularVelocity = b.Type.kind(), b.Velocity, b.AngularVelocity
	def.GravityScale, def.LinearDamping, def.AngularDamping, def.Mass = b.GravityScale, b.LinearDamping, b.AngularDamping, b.Mass
	def.Locks, def.Bullet, def.StayAwake = b.Locks, b.Bullet, b.StayAwake
	if balance != nil {
		def.CenterOfMass, def.Inertia, def.OverrideCenter = balance.CenterOfMass, balance.Inertia, true
	}
	return def
}

// Validate reports a field that is out of range.
func (b *Body) Validate() error {
	def := bodyDef(b, nil, geom.Pose{}, 0)
	return def.Validate()
}

// Validate reports a field that is out of range.
func (b *Balance) Validate() error {
	def := bodyDef(&Body{}, b, geom.Pose{}, 0)
	return def.Validate()
}

// Collider gives an entity with a [Transform] a solid shape, scaled as the entity is. It belongs to the [Body] of the
// entity or of its nearest ancestor that has one, and without any it is static. If the entity has nothing else to
// draw, the shape is drawn.
//
// Start from [Box], [Sphere], [Capsule], [Cylinder] or [Solid]. A literal gets the defaults for the density, friction,
// layer and mask that it leaves out. Any change wakes the collider's neighbours, and ends its contacts, except for
// an edit of a height field by [physics.Shape.WithHeights].
type Collider struct {
	Shape physics.Shape `json:"-"`
	// Offset and Rotation place the shape on its entity. A zero Rotation is none.
	Offset   geom.Vec3
	Rotation geom.Quat
	// Density is in kg/m³.
	Density float64
	// Two frictions combine as their geometric mean; two restitutions, or rolling resistances, as the larger.
	Friction, Restitution, RollingResistance float64
	// SurfaceVelocity, in m/s along the shape's axes, slides the surface while the shape stays, as a conveyor's does.
	SurfaceVelocity geom.Vec3
	// OneWay, if not zero, is a direction along the shape's axes, such as +Y for a platform. The collider is solid only
	// to bodies and characters that meet it from within 45° of that side.
	OneWay geom.Vec3
	// Layer is the set of layers that the collider is in, and Mask the set that it touches. Two colliders touch if
	// each one's mask has a layer of the other.
	Layer, Mask uint32
	// Group, if not zero, keeps it from touching or sensing colliders of the same group. For one pair see [NoCollision].
	Group uint32
	// Tag is the game's own label. Hits and events carry it, even once the entity is gone.
	Tag uint32
	// Sensor makes the collider weightless and intangible, and reports what enters and leaves it.
	Sensor bool
	// Events asks for a [PhysicsEvent] when a contact begins, ends or hits hard.
	Events bool

	made bool
}

// Solid returns a collider of any shape, as dense as water, with friction 0.6 and no bounce.
func Solid(shape physics.Shape) Collider {
	return Collider{Shape: shape, Density: 1000, Friction: 0.6, Layer: 1, Mask: math.MaxUint32, made: true}
}

// Box returns a collider of the given full size.
func Box(x, y, z float64) Collider { return Solid(physics.Box(x, y, z)) }

// Sphere returns a ball collider.
func Sphere(radius float64) Collider { return Solid(physics.Sphere(radius)) }

// Capsule returns a collider along Y, whose height includes the rounded ends.
func Capsule(radius, height float64) Collider { return Solid(physics.Capsule(radius, height)) }

// Cylinder returns a collider along Y.
func Cylinder(radius, height float64) Collider { return Solid(physics.Cylinder(radius, height)) }

// MeshOf returns a collider of all of a model's triangles at rest, for a static or kinematic entity.
func MeshOf(model *assets.Model) (Collider, error) {
	vertices, triangles := model.Geometry(-1)
	shape, err := physics.Mesh(physics.MeshDef{Vertices: vertices, Triangles: triangles})
	return Solid(shape), err
}

// HullOf returns a collider of the convex hull of a model at rest, for any entity.
func HullOf(model *assets.Model) (Collider, error) {
	vertices, _ := model.Geometry(-1)
	shape, err := physics.Hull(vertices)
	return Solid(shape), err
}

// AsSensor returns c as a sensor.
func (c Collider) AsSensor() Collider {
	c.Sensor = true
	return c
}

// SetDefaults gives what a scene file's collider starts from.
func (c *Collider) SetDefaults() { *c = Solid(physics.Shape{}) }

// Validate reports a missing shape, or a field that is out of range.
func (c *Collider) Validate() error {
	def := c.def(0)
	return def.Validate(physics.Static)
}

func (c *Collider) mend() {
	if c.made {
		return
	}
	d := Solid(c.Shape)
	c.Density, c.Friction = cmp.Or(c.Density, d.Density), cmp.Or(c.Friction, d.Friction)
	c.Layer, c.Mask, c.made = cmp.Or(c.Layer, d.Layer), cmp.Or(c.Mask, d.Mask), true
}

func (c *Collider) def(e store.Entity) physics.ColliderDef {
	def := physics.DefaultCollider(c.Shape)
	def.Material = physics.Material{Friction: c.Friction, Restitution: c.Restitution, RollingResistance: c.RollingResistance, Tag: c.Tag}
	def.Density, def.Layer, def.Mask, def.Sensor, def.Events, def.Tag = c.Density, c.Layer, c.Mask, c.Sensor, c.Events, uint64(e)
	def.Offset, def.Group, def.SurfaceVelocity, def.OneWay = geom.Pose{Position: c.Offset, Rotation: c.Rotation}, c.Group, c.SurfaceVelocity, c.OneWay
	return def
}

// within returns where the shape is when its entity is at a place.
func (c *Collider) within(place transform.Transform) transform.Transform {
	if c.Offset != (geom.Vec3{}) {
		place.Position = place.Pose().Apply(c.Offset.Mul(place.Scale))
	}
	if c.Rotation != (geom.Quat{}) {
		place.Rotation = place.Pose().Rotation.Mul(c.Rotation.Normalize())
	}
	return place
}

// ShapeAt returns the shape as physics has it when its entity is at a place: scaled, and posed by Offset and Rotation.
func (c Collider) ShapeAt(place transform.Transform) (physics.Shape, geom.Pose, error) {
	var def physics.ColliderDef
	err := c.fit(&def, place, new(shapecache.Scaled))
	return def.Shape, def.Offset, err
}

// fit sets the fields of a definition that depend on where the entity is in its body's frame.
func (c *Collider) fit(def *physics.ColliderDef, place transform.Transform, scaled *shapecache.Scaled) (err error) {
	shape, scale := c.Shape, place.Scale
	def.Offset = c.within(place).Pose()
	// An uneven scale is along the entity's axes, not the shape's. A compound knows how to stretch a turned child.
	if turned := c.Rotation != (geom.Quat{}) && c.Rotation != geom.Identity(); turned && (scale.X != scale.Y || scale.X != scale.Z) {
		if kind := shape.Kind(); kind == physics.ShapeMesh || kind == physics.ShapeHeightField {
			return fmt.Errorf("scale is %v, but a mesh or height field with a rotation needs the same factor on every axis", scale)
		}
		shape, err = physics.Compound(physics.Child{Shape: shape, Rotation: c.Rotation})
		if err != nil {
			return err
		}
		turn := c.Rotation.Normalize()
		def.Offset.Rotation, def.SurfaceVelocity, def.OneWay = place.Pose().Rotation, turn.Rotate(c.SurfaceVelocity), turn.Rotate(c.OneWay)
	}
	if min(scale.X, scale.Y, scale.Z) < 0 {
		mirror := geom.V(math.Copysign(1, scale.X), math.Copysign(1, scale.Y), math.Copysign(1, scale.Z))
		def.SurfaceVelocity, def.OneWay = def.SurfaceVelocity.Mul(mirror), def.OneWay.Mul(mirror)
	}
	def.Shape, err = scaled.Of(shape, scale)
	return err
}

var (
	bodyType     = store.TypeOf[Body]()
	balanceType  = store.TypeOf[Balance]()
	colliderType = store.TypeOf[Collider]()
)

func init() {
	bodyType.Mend = func(p unsafe.Pointer) { (*Body)(p).mend() }
	colliderType.Mend = func(p unsafe.Pointer) { (*Collider)(p).mend() }
}
