package transform

import (
	"unsafe"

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
)

func init() {
	transformType.Mend = func(p unsafe.Pointer) { (*Transform)(p).mend() }
	store.TypeOf[Teleported]().Pin("systems.Teleported")
}

func (t *Transform) mend() {
	if t.Rotation == (geom.Quat{}) {
		t.Rotation = geom.Identity()
		if t.Scale == (geom.Vec3{}) {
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

// Rotated returns t Turned further about an axis of its parent's space.
func (t Transform) Rotated(axis geom.Vec3, angle float64) Transform {
	t.Rotation = geom.AxisAngle(axis, angle).Mul(t.Rotation).Normalize()
	return t
}

// Scaled returns t with another scale.
func (t Transform) Scaled(x, y, z float64) Transform {
	t.Scale = geom.V(x, y, z)
	return t
}

// LookingAt returns t Turned so that its -Z points at a target.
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
// cannot shear, so under an uneven scale a Turned child keeps its right angles.
func (t Transform) Mul(child Transform) Transform {
	return Transform{t.Apply(child.Position), t.Rotation.Mul(child.Rotation), t.Scale.Mul(child.Scale)}
}

// RelativeTo is the inverse of Mul: parent.Mul(t.RelativeTo(parent)) is t.
func (t Transform) RelativeTo(parent Transform) Transform {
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

// IsFinite reports whether t holds no NaN and no infinity.
func (t Transform) IsFinite() bool { return t.Pose().IsFinite() && t.Scale.IsFinite() }

// Lerp returns t at 0 and to at 1, turning by the shortest arc.
func (t Transform) Lerp(to Transform, fraction float64) Transform {
	t.Position, t.Scale = t.Position.Lerp(to.Position, fraction), t.Scale.Lerp(to.Scale, fraction)
	switch {
	case t.Rotation == to.Rotation:
		t.Rotation = to.Rotation // which may differ in the sign of a zero
	case t.Rotation.Dot(to.Rotation) > nearlyAligned:
		t.Rotation = t.Rotation.Nlerp(to.Rotation, fraction)
	default:
		t.Rotation = t.Rotation.Slerp(to.Rotation, fraction)
	}
	return t
}

// nearlyAligned is the quaternion dot product, 11° of turn, above which a
// straight blend is within 0.002° of the arc.
const nearlyAligned = 0.995
