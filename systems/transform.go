package systems

import (
	"unsafe"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
)

// Transform places an entity in its parent's space, or in the world if it has no
// parent. It is the true pose as of the latest tick: what is drawn is blended
// between ticks, without any help from the game.
//
// Start from [At]. A literal with no Rotation is mended when it is stored: it
// gets the identity, and a scale of 1 if it has none.
type Transform struct {
	Position geom.Vec3 `scene:"keep"`
	Rotation geom.Quat `scene:"keep"`
	Scale    geom.Vec3
}

var (
	unitScale = geom.V(1, 1, 1)
	worldUp   = geom.V(0, 1, 0)

	transformType = store.TypeOf[Transform]()
	parentType    = store.TypeOf[ecs.Parent]()
)

func init() {
	transformType.Mend = func(p unsafe.Pointer) { (*Transform)(p).mend() }
	ecs.Register[teleported]()
}

func (t *Transform) mend() {
	if t.Rotation == (geom.Quat{}) {
		if t.Rotation = geom.Identity(); t.Scale == (geom.Vec3{}) {
			t.Scale = unitScale
		}
	}
}

// At returns an unrotated, unscaled transform.
func At(x, y, z float64) Transform { return Transform{geom.V(x, y, z), geom.Identity(), unitScale} }

// SetDefaults gives what a scene file's transform starts from.
func (t *Transform) SetDefaults() { *t = At(0, 0, 0) }

// AtPoint is [At] for a vector.
func AtPoint(p geom.Vec3) Transform { return At(p.X, p.Y, p.Z) }

// Rotated returns t turned further about an axis of its parent's space.
func (t Transform) Rotated(axis geom.Vec3, angle float64) Transform {
	t.Rotation = geom.AxisAngle(axis, angle).Mul(t.Rotation).Normalize()
	return t
}

// Scaled returns t with another scale.
func (t Transform) Scaled(x, y, z float64) Transform {
	t.Scale = geom.V(x, y, z)
	return t
}

// LookingAt returns t turned so that its -Z points at a target.
func (t Transform) LookingAt(target geom.Vec3) Transform {
	t.Rotation = geom.LookRotation(target.Sub(t.Position), worldUp)
	return t
}

// Forward returns the direction of t's -Z.
func (t Transform) Forward() geom.Vec3 { return t.Rotation.Rotate(geom.V(0, 0, -1)) }

// Right returns the direction of t's +X.
func (t Transform) Right() geom.Vec3 { return t.Rotation.Rotate(geom.V(1, 0, 0)) }

// Up returns the direction of t's +Y.
func (t Transform) Up() geom.Vec3 { return t.Rotation.Rotate(worldUp) }

// Pose returns t without its scale.
func (t Transform) Pose() geom.Pose { return geom.Pose{Position: t.Position, Rotation: t.Rotation} }

// Apply takes a point from t's own space to its parent's.
func (t Transform) Apply(local geom.Vec3) geom.Vec3 { return t.Pose().Apply(local.Mul(t.Scale)) }

// Mul places child, given in t's space, in the space of t's parent. A Transform
// cannot shear, so under an uneven scale a turned child keeps its right angles.
func (t Transform) Mul(child Transform) Transform {
	return Transform{t.Apply(child.Position), t.Rotation.Mul(child.Rotation), t.Scale.Mul(child.Scale)}
}

// relativeTo is the inverse of Mul: parent.Mul(t.relativeTo(parent)) is t.
func (t Transform) relativeTo(parent Transform) Transform {
	inverse := geom.V(reciprocal(parent.Scale.X), reciprocal(parent.Scale.Y), reciprocal(parent.Scale.Z))
	return Transform{
		parent.Pose().Unapply(t.Position).Mul(inverse),
		parent.Rotation.Inverse().Mul(t.Rotation),
		t.Scale.Mul(inverse),
	}
}

func reciprocal(x float64) float64 {
	if x == 0 {
		return 0
	}
	return 1 / x
}

func (t Transform) isFinite() bool { return isFinite(t.Pose()) && t.Scale.IsFinite() }

func isFinite(pose geom.Pose) bool { return pose.Position.IsFinite() && pose.Rotation.IsFinite() }

// Lerp returns t at 0 and to at 1, turning by the shortest arc.
func (t Transform) Lerp(to Transform, fraction float64) Transform {
	var out Transform
	blendTransforms(&out, &t, &to, fraction)
	return out
}

// nearlyAligned is the quaternion dot product, 11° of turn, above which a
// straight blend is within 0.002° of the arc.
const nearlyAligned = 0.995

func blendTransforms(out, from, to *Transform, fraction float64) {
	out.Position, out.Scale = from.Position.Lerp(to.Position, fraction), from.Scale.Lerp(to.Scale, fraction)
	switch {
	case from.Rotation == to.Rotation:
		out.Rotation = to.Rotation
	case from.Rotation.Dot(to.Rotation) > nearlyAligned:
		out.Rotation = from.Rotation.Nlerp(to.Rotation, fraction)
	default:
		out.Rotation = from.Rotation.Slerp(to.Rotation, fraction)
	}
}

// WorldTransform returns an entity's true pose in the world, through its
// ancestors. An entity with no Transform is at its parent's origin.
func WorldTransform(w *ecs.World, e ecs.Entity) Transform {
	t, ok := ecs.Try[Transform](w, e)
	if !ok {
		mustBeAlive(w, e, "WorldTransform")
		t = At(0, 0, 0)
	}
	if parent, ok := ecs.Try[ecs.Parent](w, e); ok {
		return WorldTransform(w, parent.Target()).Mul(t)
	}
	return t
}

func mustBeAlive(w *ecs.World, e ecs.Entity, action string) {
	if !w.Alive(e) {
		store.Of(w).FailMissing(store.Entity(e), transformType, action)
	}
}

// Attach makes e a child of parent, leaving it where it is in the world. If a NaN or an infinity
// makes that place unknown, e keeps its Transform, with a warning.
func Attach(w *ecs.World, e, parent ecs.Entity) {
	local := WorldTransform(w, e).relativeTo(WorldTransform(w, parent))
	ecs.Set(w, e, ecs.ChildOf(parent))
	setIfFinite(w, e, local, "Attach")
}

// Detach takes e from its parent, leaving it where it is in the world, as [Attach] does.
func Detach(w *ecs.World, e ecs.Entity) {
	world := WorldTransform(w, e)
	ecs.Remove[ecs.Parent](w, e)
	setIfFinite(w, e, world, "Detach")
}

func setIfFinite(w *ecs.World, e ecs.Entity, t Transform, action string) {
	if t.isFinite() {
		ecs.Set(w, e, t)
	} else {
		warnNotFinite(w, e, action+" leaves its Transform as it is")
	}
}

func warnNotFinite(w *ecs.World, e ecs.Entity, outcome string) {
	warnOnce(w, store.Of(w).Label(store.Entity(e))+": its place in the world holds a NaN or an infinity, so "+outcome)
}

// teleported tells interpolation and physics that a move was a jump.
type teleported struct{ Entity ecs.Entity }

// Teleport sets an entity's Transform as a jump: it and its children are never
// drawn on the way, and a kinematic body sweeps nothing aside.
func Teleport(w *ecs.World, e ecs.Entity, to Transform) {
	ecs.Set(w, e, to)
	ecs.Send(w, teleported{e})
}
