package body

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
	"unsafe"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/core/value"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems/transform"
)

// Write stamps say only where to look, and a restore leaves more of them than the run that it repeats. So looking at
// an entity that agrees with physics must change nothing, and those that differ are taken in an order that follows from
// the state alone: see syncSuspects.

// sync gives physics whatever has been written since a mark.
func (b *bridge) sync(since uint64) {
	b.syncSettings()
	b.beginPass()
	for _, table := range b.store.Tables() {
		if table.Visual || table.Len() == 0 {
			continue
		}
		if b.hasAncestors || table.Column(bodyType) != nil || table.Column(colliderType) != nil {
			b.scanSolids(table, since)
		}
	}
	b.reserveSolids()
	b.syncSuspects()
	b.syncJoints(since)
}

// reserveSolids makes room for the suspects when most of them must be new, as when a level loads.
func (b *bridge) reserveSolids() {
	if len(b.suspects) <= 2*b.world.Counts().Bodies+store.ChunkLen {
		return
	}
	moving := 0
	for _, e := range b.suspects {
		if b.store.Raw(e, bodyType) != nil {
			moving++
		}
	}
	b.world.Reserve(len(b.suspects)-moving, moving, 0)
}

func bySlot(a, b store.Entity) int { return cmp.Compare(a.Index(), b.Index()) }

// A waiter is a suspect with an ancestor in a higher slot than its own.
type waiter struct {
	entity          store.Entity
	lastSlot, depth int
}

// syncSuspects takes the suspects in the order of their slots, except that each waits until the slots of all its
// ancestors have passed. So it finds its owner's body made, and a pose that physics refused taken back.
func (b *bridge) syncSuspects() {
	slices.SortFunc(b.suspects, bySlot)
	ready, waiters := b.suspects[:0], b.waiters[:0]
	for _, e := range slices.Compact(b.suspects) {
		if parent := b.parentOf(e); parent != 0 {
			if above := b.ancestor(parent); above.lastSlot > e.Index() {
				waiters = append(waiters, waiter{e, above.lastSlot, above.depth})
				continue
			}
		}
		ready = append(ready, e)
	}
	b.waiters = waiters
	slices.SortFunc(waiters, func(a, b waiter) int {
		return cmp.Or(cmp.Compare(a.lastSlot, b.lastSlot), cmp.Compare(a.depth, b.depth), bySlot(a.entity, b.entity))
	})
	for _, e := range ready {
		for ; len(waiters) > 0 && waiters[0].lastSlot < e.Index(); waiters = waiters[1:] {
			b.syncSolid(waiters[0].entity)
		}
		b.syncSolid(e)
	}
	for _, last := range waiters {
		b.syncSolid(last.entity)
	}
	clear(b.scaled)
}

// writtenChunks visits the runs of rows in which any of the columns, which may be nil, was written since a mark.
func writtenChunks(table *store.Table, since uint64, visit func(lo, hi int), columns ...*store.Column) {
	columns = slices.DeleteFunc(columns, func(c *store.Column) bool { return c == nil || !c.WrittenSince(since) })
	for lo := 0; lo < table.Len() && len(columns) > 0; lo += store.ChunkLen {
		if slices.ContainsFunc(columns, func(c *store.Column) bool { return c.ChunkWrittenSince(lo, since) }) {
			visit(lo, min(lo+store.ChunkLen, table.Len()))
		}
	}
}

func (b *bridge) scanSolids(table *store.Table, since uint64) {
	bodies, colliders, entities := table.Column(bodyType), table.Column(colliderType), table.Entities()
	var wears uint64 // descendants depend on this too
	wearers := cmp.Or(table.Column(characterType), table.Column(vehicleType))
	if wearers != nil {
		wears = 1
	}
	writtenChunks(table, since, func(lo, hi int) {
		for _, e := range entities[lo:hi] {
			if bodies != nil || colliders != nil {
				b.suspects = append(b.suspects, e)
			}
			if !b.isWatched(e) {
				continue
			}
			// A body that physics has refused so far may be taken now, whichever field was mended.
			frame, refused := b.frameDigest(e)^wears, bodies != nil && linkOf(&b.solids, e).body == 0
			if seen := b.frames.At(e); frame != *seen || refused {
				*seen = frame
				b.suspectDescendants(e)
			}
		}
	}, bodies, colliders, cmp.Or(table.Column(transformType), wearers), table.Column(parentType), table.Column(balanceType))
}

// frameDigest covers all that the bodies and colliders below an entity depend on.
func (b *bridge) frameDigest(e store.Entity) uint64 {
	digest := value.Mix(value.Mix(uint64(e), b.store.Reloads()), value.Mix(uint64(b.parentOf(e)), uint64(linkOf(&b.solids, e).body)))
	if body := peek[Body](b, e, bodyType); body != nil {
		digest = value.Mix(digest, 1+uint64(body.Type))
	}
	if t := b.store.Raw(e, transformType); t != nil {
		digest = value.Mix(digest, b.hasher.Hash(transformType.Plan, t, 1))
	}
	return digest | 2
}

var errNoTransform = errors.New("the entity needs a Transform too: give it one with systems.At")

// syncSolid brings an entity's body and collider in line with its components.
func (b *bridge) syncSolid(e store.Entity) {
	body, collider, local := peek[Body](b, e, bodyType), peek[Collider](b, e, colliderType), peek[transform.Transform](b, e, transformType)
	if body == nil && collider == nil {
		return
	}
	if local == nil {
		b.refuse(e, "body or collider", errNoTransform)
		b.dropBody(e)
		b.destroyCollider(e)
		return
	}
	place, wearer := *local, store.Entity(0)
	if parent := b.parentOf(e); parent != 0 {
		above := b.placedAncestor(parent)
		if above.owner != 0 && body == nil {
			b.dropBody(e)
			b.syncCollider(e, collider, linkOf(&b.solids, above.owner).body, above.within.Mul(place), above.wearer)
			return
		}
		place, wearer = above.world.Mul(place), above.wearer
	}
	handle := b.syncBody(e, body, place.Pose())
	if collider != nil {
		b.syncCollider(e, collider, handle, transform.Transform{Rotation: geom.Identity(), Scale: place.Scale}, wearer)
	}
}

func single(x float64) float64 { return float64(float32(x)) }

func singles(v geom.Vec3) geom.Vec3 { return geom.V(single(v.X), single(v.Y), single(v.Z)) }

// samePose allows for the rounding of a pose that has been through a parent's space.
func samePose(held, pose geom.Pose) bool {
	if held == pose {
		return true
	}
	p, q := held.Rotation, pose.Rotation.Normalize()
	return held.Position.Dist(pose.Position) < 1e-9 && pose.Rotation.IsFinite() &&
		math.Abs(p.X-q.X)+math.Abs(p.Y-q.Y)+math.Abs(p.Z-q.Z)+math.Abs(p.W-q.W) < 1e-11
}

// syncBody returns the entity's body, which is null if it was refused from the start.
func (b *bridge) syncBody(e store.Entity, body *Body, pose geom.Pose) physics.Body {
	handle, def := linkOf(&b.solids, e).body, bodyDef(body, peek[Balance](b, e, balanceType), pose, e)
	if !b.world.HasBody(handle) {
		handle, err := b.world.AddBody(def)
		if err != nil {
			b.refuse(e, "body", err)
			return 0
		}
		mutLink(&b.solids, e).body = handle
		return handle
	}

	held := b.world.BodyDef(handle)
	def.Pose, def.Velocity, def.AngularVelocity = held.Pose, held.Velocity, held.AngularVelocity
	def.GravityScale, def.LinearDamping, def.AngularDamping = single(def.GravityScale), single(def.LinearDamping), single(def.AngularDamping)
	def.Mass, def.Inertia, def.CenterOfMass = single(def.Mass), singles(def.Inertia), singles(def.CenterOfMass)
	if def != held {
		if err := b.world.SetBodyDef(handle, def); err != nil {
			b.refuse(e, "body", err)
			b.revertBody(e, &held)
			// Having a Balance or not is no field to take back, so that much of the change stands.
			def = held
			if balanced := b.store.Raw(e, balanceType) != nil; balanced != held.OverrideCenter && held.Type != physics.Static {
				def.OverrideCenter = balanced
				if !balanced {
					def.CenterOfMass, def.Inertia = geom.Vec3{}, geom.Vec3{}
				}
				_ = b.world.SetBodyDef(handle, def) // The rest is what physics holds.
			}
		}
	}
	if def.Type != physics.Static && body != nil && (singles(body.Velocity) != held.Velocity || singles(body.AngularVelocity) != held.AngularVelocity) {
		if err := b.world.SetVelocity(handle, body.Velocity, body.AngularVelocity); err != nil {
			b.refuse(e, "body", err)
		}
		b.readVelocity(e, handle)
	}
	if !samePose(held.Pose, pose) {
		move := b.world.SetPose
		if def.Type == physics.Kinematic && b.store.Phase == store.Tick {
			move = b.world.MoveTo
		}
		if err := move(handle, pose); err != nil {
			b.refuse(e, "transform", err)
			b.place(e, held.Pose)
			b.forgetFrame(e)
		}
	}
	return handle
}

func (b *bridge) readVelocity(e store.Entity, handle physics.Body) {
	body := mutate[Body](b, e, bodyType)
	body.Velocity, body.AngularVelocity = b.world.Velocity(handle)
}

// finishTeleport makes a jump of the moves that kinematic bodies at and below an entity were about to sweep.
func (b *bridge) finishTeleport(e store.Entity) {
	b.beginPass()
	b.suspects = append(b.suspects, e)
	b.suspectDescendants(e)
	for _, e := range b.suspects {
		handle := linkOf(&b.solids, e).body
		if b.store.Raw(e, bodyType) == nil || !b.world.HasBody(handle) || b.world.BodyType(handle) != physics.Kinematic {
			continue
		}
		place := *peek[transform.Transform](b, e, transformType)
		if parent := b.parentOf(e); parent != 0 {
			place = b.placedAncestor(parent).world.Mul(place)
		}
		if pose := place.Pose(); !samePose(b.world.Pose(handle), pose) && b.world.SetPose(handle, pose) == nil {
			b.readVelocity(e, handle)
		}
	}
}

// restore gives a field back the value that physics holds in single precision, as it was probably typed.
func restore(field *float64, held float64) {
	if single(*field) != held {
		*field, _ = strconv.ParseFloat(strconv.FormatFloat(held, 'g', -1, 32), 64)
	}
}

func restoreVector(field *geom.Vec3, held geom.Vec3) {
	restore(&field.X, held.X)
	restore(&field.Y, held.Y)
	restore(&field.Z, held.Z)
}

func (b *bridge) revertBody(e store.Entity, held *physics.BodyDef) {
	if b.store.Raw(e, bodyType) == nil {
		return
	}
	body := mutate[Body](b, e, bodyType)
	if body.Type = BodyType(physics.Dynamic - held.Type); held.Type == physics.Static {
		return
	}
	body.Locks, body.Bullet, body.StayAwake = held.Locks, held.Bullet, held.StayAwake
	restore(&body.GravityScale, held.GravityScale)
	restore(&body.LinearDamping, held.LinearDamping)
	restore(&body.AngularDamping, held.AngularDamping)
	restore(&body.Mass, held.Mass)
	if b.store.Raw(e, balanceType) != nil {
		balance := mutate[Balance](b, e, balanceType)
		restoreVector(&balance.CenterOfMass, held.CenterOfMass)
		restoreVector(&balance.Inertia, held.Inertia)
	}
}

// fit is all that a collider in physics is made from.
type fit struct {
	collider Collider
	place    transform.Transform
	body     physics.Body
	wearer   uint64
}

var fitPlan = value.For[fit]()

func (f *fit) bytes() []byte { return unsafe.Slice((*byte)(unsafe.Pointer(f)), unsafe.Sizeof(*f)) }

// recentFits saves hashing the collider of each kinematic body again on every tick that it moves.
type recentFits [256]struct {
	fit
	digest uint64
}

func (b *bridge) fitDigest(e store.Entity, c *Collider, body physics.Body, place transform.Transform, wearer uint64) uint64 {
	b.fit = fit{*c, place, body, wearer}
	recent := &b.recentFits[uint32(e)%uint32(len(b.recentFits))]
	if !bytes.Equal(recent.bytes(), b.fit.bytes()) {
		recent.fit, recent.digest = b.fit, b.hasher.Hash(fitPlan, unsafe.Pointer(&b.fit), 1)
	}
	return recent.digest
}

// syncCollider fits an entity's collider to a body, at a place in that body's frame.
func (b *bridge) syncCollider(e store.Entity, c *Collider, body physics.Body, place transform.Transform, wornBy store.Entity) {
	wearer := uint64(wornBy)
	link, digest := linkOf(&b.solids, e), b.fitDigest(e, c, body, place, wearer)
	if digest == link.digest {
		return
	}
	if b.world.HasCollider(link.collider) && b.world.ColliderBody(link.collider) != body {
		b.unjoinPart(e)
		b.world.DestroyCollider(link.collider)
	}
	def, exists := c.def(e), b.world.HasCollider(link.collider)
	def.Wearer = wearer
	err := cmp.Or(c.checkPlacing(), c.fit(&def, place, &b.scaled))
	switch {
	case err != nil || !b.world.HasBody(body):
	case exists:
		err = b.world.SetColliderDef(link.collider, def)
	default:
		link.collider, err = b.world.AddCollider(body, def)
	}
	if err != nil {
		if b.refuse(e, "collider", err); exists {
			c = mutate[Collider](b, e, colliderType)
			c.revert(b.world.ColliderDef(link.collider), place)
			digest = b.fitDigest(e, c, body, place, wearer)
		}
	}
	stored := mutLink(&b.solids, e)
	stored.collider, stored.digest = link.collider, digest
}

// checkPlacing reports an offset or rotation that is out of range.
func (c *Collider) checkPlacing() error {
	if c.Offset == (geom.Vec3{}) && c.Rotation == (geom.Quat{}) {
		return nil
	}
	def := physics.DefaultCollider(physics.Sphere(1))
	def.Offset = geom.Pose{Position: c.Offset, Rotation: c.Rotation}
	return def.Validate(physics.Static)
}

func (c *Collider) revert(held physics.ColliderDef, place transform.Transform) {
	if place.Scale == unitScale {
		c.Shape = held.Shape
	}
	if c.checkPlacing() != nil {
		own := transform.Transform{Position: held.Offset.Position, Rotation: held.Offset.Rotation, Scale: place.Scale}.RelativeTo(place)
		c.Offset, c.Rotation = own.Position, own.Rotation
	}
	if c.Validate() != nil {
		c.SurfaceVelocity, c.OneWay = held.SurfaceVelocity, held.OneWay
	}
	c.Group = held.Group
	restore(&c.Density, held.Density)
	restore(&c.Friction, held.Material.Friction)
	restore(&c.Restitution, held.Material.Restitution)
	restore(&c.RollingResistance, held.Material.RollingResistance)
	c.Layer, c.Mask, c.Tag, c.Sensor, c.Events = held.Layer, held.Mask, held.Material.Tag, held.Sensor, held.Events
}

func (b *bridge) dropBody(e store.Entity) {
	if handle := linkOf(&b.solids, e).body; handle != 0 {
		mutLink(&b.solids, e).body = 0
		b.destroyBody(handle)
	}
}

// destroyBody also takes the Joint off the entities whose joints go with the body.
func (b *bridge) destroyBody(handle physics.Body) {
	if !b.world.HasBody(handle) {
		return
	}
	for joint := range b.world.Joints(handle) {
		ecs.Remove[Joint](b.ecs.Defer(), ecs.Entity(b.world.JointDef(joint).Tag))
	}
	b.world.DestroyBody(handle)
}

func (b *bridge) destroyCollider(e store.Entity) {
	if link := linkOf(&b.solids, e); link.digest != 0 {
		b.unjoinPart(e)
		b.world.DestroyCollider(link.collider)
		*mutLink(&b.solids, e) = solidLink{body: link.body}
	}
}

func (b *bridge) dropCollider(e store.Entity) {
	if b.destroyCollider(e); b.store.Raw(e, bodyType) == nil {
		b.dropBody(e)
	}
}
