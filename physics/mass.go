package physics

import (
	"math"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/collide"
	"github.com/takt3d/takt/physics/internal/layout"
)

// MassProperties is how a body's mass is laid out, in the body's frame.
type MassProperties struct {
	Mass    float64   // kg; zero unless the body is dynamic
	Center  geom.Vec3 // m
	Inertia geom.Mat3 // kg·m², about Center
}

// Mass returns a body's mass properties.
func (w *World) Mass(b Body) MassProperties {
	id := w.moverOf(b)
	m, mass := w.movers.Items[id], w.masses.Items[id]
	if m.flags&isUnweighed != 0 {
		w.weigh(&m, &mass)
	}
	if w.motions.Items[id].kind != Dynamic {
		return MassProperties{Center: m.centre}
	}
	return MassProperties{float64(m.mass), m.centre, turned(geom.Diagonal(reciprocal(vec64(&mass.InvInertia))), quat64(&mass.Principal))}
}

func reciprocal(v geom.Vec3) geom.Vec3 { return geom.V(1/v.X, 1/v.Y, 1/v.Z) }

// turned is the tensor m of a body that has been turned by q.
func turned(m geom.Mat3, q geom.Quat) geom.Mat3 {
	r := q.Mat3()
	return r.Mul(m).Mul(r.Transpose())
}

func outer(u, v geom.Vec3) geom.Mat3 {
	return geom.Mat3{X: u.Scale(v.X), Y: u.Scale(v.Y), Z: u.Scale(v.Z)}
}

// pointInertia is the inertia of a point mass at an offset.
func pointInertia(mass float64, offset geom.Vec3) geom.Mat3 {
	d := offset.LenSq()
	return geom.Diagonal(geom.V(d, d, d)).Add(outer(offset.Neg(), offset)).Scale(mass)
}

// centreOf returns a body's centre of mass in the world.
func (w *World) centreOf(id int32) geom.Vec3 {
	r := &w.bodies.Items[id]
	m := &w.movers.Items[r.mover]
	if m.flags&isUnweighed != 0 {
		weighed := *m
		w.weigh(&weighed, new(layout.Mass))
		m = &weighed
	}
	if m.flags&isOffCentre != 0 {
		return r.pose.Apply(m.centre)
	}
	return r.pose.Position
}

// A response is a body's inverse mass and inertia in world axes, with its locks applied.
type response struct {
	invMass    geom.Vec3
	invInertia geom.Mat3
}

func (w *World) responseOf(moverID int32) response {
	if w.motions.Items[moverID].kind != Dynamic {
		return response{}
	}
	mass := &w.masses.Items[moverID]
	rotation := w.bodies.Items[w.movers.Items[moverID].body].pose.Rotation.Mul(quat64(&mass.Principal))
	inverse := turned(geom.Diagonal(vec64(&mass.InvInertia)), rotation)
	for i, axis := range [3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		if column := inverse.MulVec(axis); mass.Locked[i] != 0 && column.Dot(axis) > 0 {
			inverse = inverse.Add(outer(column, column.Scale(-1/column.Dot(axis))))
		}
	}
	return response{vec64(&mass.InvMass), inverse}
}

// sumMass adds up a body's solid colliders.
func (w *World) sumMass(bodyID int32) (sum MassProperties) {
	for id := w.bodies.Items[bodyID].collider; id != 0; id = w.colliders.Items[id].next {
		c := &w.colliders.Items[id]
		if c.flags&isSensor != 0 || isSurface(c.kind) {
			continue
		}
		shape := w.shapeOf(c)
		part := shape.Mass(float64(c.density))
		if c.offset != 0 {
			offset := &w.offsets.Items[c.offset]
			part.Centre, part.Inertia = offset.Apply(part.Centre), turned(part.Inertia, offset.Rotation)
		}
		if sum.Mass == 0 {
			sum = MassProperties{part.Mass, part.Centre, part.Inertia}
			continue
		}
		share, apart := part.Mass/(sum.Mass+part.Mass), part.Centre.Sub(sum.Center)
		sum.Inertia = sum.Inertia.Add(part.Inertia).Add(pointInertia(float64(sum.Mass*share), apart))
		sum.Center, sum.Mass = sum.Center.AddScaled(apart, share), sum.Mass+part.Mass
	}
	if !(sum.Mass > 0) {
		return MassProperties{Mass: 1, Inertia: geom.Diagonal(geom.V(0.1, 0.1, 0.1))} // a ball 1 m across
	}
	return sum
}

// updateMass has what the solver needs derived from a body's colliders and definition. That visits every collider, so
// for a body with many it is put off until it is needed: building such a body then costs no more than its size.
func (w *World) updateMass(bodyID int32) {
	id := w.bodies.Items[bodyID].mover
	if id == 0 || w.movers.Items[id].flags&isUnweighed != 0 {
		return
	}
	w.motions.Mut(id).slack = 0
	w.reviewContacts(bodyID)
	if w.hasFewColliders(bodyID) {
		w.weigh(w.movers.Mut(id), w.masses.Mut(id))
		return
	}
	w.movers.Mut(id).flags |= isUnweighed
	w.unweighed = append(w.unweighed, bodyID)
}

func (w *World) hasFewColliders(bodyID int32) bool {
	const few = 8
	id := w.bodies.Items[bodyID].collider
	for i := 0; i < few && id != 0; i++ {
		id = w.colliders.Items[id].next
	}
	return id == 0
}

// weighBodies does what updateMass has put off. Whatever reads a mass calls it first, unless it may not write.
func (w *World) weighBodies() {
	for _, bodyID := range w.unweighed {
		if id := w.bodies.Items[bodyID].mover; w.movers.Items[id].flags&isUnweighed != 0 {
			w.weigh(w.movers.Mut(id), w.masses.Mut(id))
		}
	}
	w.unweighed = w.unweighed[:0]
}

// weigh fills in a mover's centre, extents and mass. It writes nothing else, so a reader can give it copies.
func (w *World) weigh(m *mover, record *layout.Mass) {
	dynamic := w.motions.Items[w.bodies.Items[m.body].mover].kind == Dynamic
	var sum MassProperties
	if dynamic {
		sum = w.sumMass(m.body)
	}
	if m.flags&overridesCentre != 0 {
		sum.Center = vec64(&m.centreOverride)
	}
	m.centre = sum.Center
	m.flags = m.flags&^(isOffCentre|isUnweighed) | flag(m.centre != geom.Vec3{}, isOffCentre)
	w.updateExtents(m.body, m)
	if !dynamic {
		m.mass, *record = 0, layout.Mass{}
		return
	}

	mass := sum.Mass
	if m.massOverride != 0 {
		mass = float64(m.massOverride)
	}
	mass = geom.Clamp(mass, minMass, maxMass)
	moments, axes := principalAxes(sum.Inertia.Scale(mass / sum.Mass))
	if m.inertiaOverride != (layout.Vec3{}) {
		moments, axes = vec64(&m.inertiaOverride), geom.Identity()
	}
	least := max(float64(1e-7*max(moments.X, moments.Y, moments.Z)), 1/maxMagnitude)
	moments = moments.Max(geom.V(least, least, least)).Min(geom.V(1e30, 1e30, 1e30))
	m.mass = float32(mass)
	*record = layout.Mass{
		InvInertia: vec32(reciprocal(moments)), Principal: quat32(axes), Force: record.Force, Torque: record.Torque, Added: record.Added,
		GravityScale: m.gravityScale, LinearDamping: m.linearDamping, AngularDamping: m.angularDamping,
	}
	moment := [3]float64{moments.X, moments.Y, moments.Z}
	for i := range 3 {
		if m.flags>>i&1 == 0 {
			record.InvMass[i] = float32(1 / mass)
		}
		record.Locked[i] = float32(m.flags >> (3 + i) & 1)
		if Locks(m.flags)&(LockTurnX|LockTurnY|LockTurnZ) == 0 {
			record.Gyroscopic[i] = float32(geom.Clamp((moment[(i+1)%3]-moment[(i+2)%3])/moment[i], -1, 1))
		}
	}
}

func (w *World) updateExtents(bodyID int32, m *mover) {
	m.inner, m.thinnest, m.outer, m.reach = collide.MaxSize, collide.MaxSize, 0, 0
	m.flags &^= isBouncy | hasSensor
	for id := w.bodies.Items[bodyID].collider; id != 0; id = w.colliders.Items[id].next {
		c := &w.colliders.Items[id]
		shape, centre := w.shapeOf(c), m.centre
		if c.offset != 0 {
			centre = w.offsets.Items[c.offset].Unapply(centre)
		}
		inner, outer := shape.Extent(centre)
		m.thinnest, m.outer = min(m.thinnest, float32(inner)), max(m.outer, float32(outer))
		if c.kind == collide.Sphere || c.kind == collide.Capsule {
			outer -= c.size.X
		}
		m.reach = max(m.reach, float32(outer))
		m.flags |= flag(c.flags&isSensor != 0, hasSensor)
		if c.flags&isSensor == 0 {
			m.inner = min(m.inner, float32(inner))
			m.flags |= flag(c.restitution > 0, isBouncy)
		}
	}
}

// principalAxes diagonalises a symmetric tensor by Jacobi rotations, so that
// m is turned(Diagonal(moments), axes).
func principalAxes(m geom.Mat3) (moments geom.Vec3, axes geom.Quat) {
	axes = geom.Identity()
	for d, turns := m, 0; ; turns++ {
		// The largest off-diagonal term, the axis that clears it, and the difference of its two diagonal terms.
		off, axis, spread := d.Y.Z, geom.V(1, 0, 0), d.Y.Y-d.Z.Z
		if math.Abs(d.Z.X) > math.Abs(off) {
			off, axis, spread = d.Z.X, geom.V(0, 1, 0), d.Z.Z-d.X.X
		}
		if math.Abs(d.X.Y) > math.Abs(off) {
			off, axis, spread = d.X.Y, geom.V(0, 0, 1), d.X.X-d.Y.Y
		}
		if turns == 32 || !(math.Abs(off) > 1e-9*(d.X.X+d.Y.Y+d.Z.Z)) {
			return geom.V(d.X.X, d.Y.Y, d.Z.Z), axes
		}
		axes = axes.Mul(geom.AxisAngle(axis, geom.Atan((off+off)/spread)/2)).Normalize()
		d = turned(m, axes.Inverse())
	}
}
