package physics

import (
	"fmt"
	"math"

	"github.com/takt3d/takt/geom"
)

// maxMagnitude bounds every number that enters a world, so that products of two fit in a float32.
const maxMagnitude = 1e15

// A checker keeps the first fault found in a definition.
type checker struct{ err error }

func (c *checker) fail(format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
}

func (c *checker) within(field string, v, low, high float64) {
	if !(v >= low && v <= high) {
		c.fail("%s is %v, but must be from %g to %g", field, v, low, high)
	}
}

func (c *checker) number(field string, v float64)      { c.within(field, v, -maxMagnitude, maxMagnitude) }
func (c *checker) nonNegative(field string, v float64) { c.within(field, v, 0, maxMagnitude) }

func (c *checker) vector(field string, v geom.Vec3) {
	if !(math.Abs(v.X) <= maxMagnitude && math.Abs(v.Y) <= maxMagnitude && math.Abs(v.Z) <= maxMagnitude) {
		c.fail("%s is %v, but each part must be finite and at most %g in size", field, v, maxMagnitude)
	}
}

// maxCoordinate bounds positions, in metres.
const maxCoordinate = 1e9

// pose returns p with a unit rotation. A zero rotation means none. The fields are named prefix + "position" and so on.
func (c *checker) pose(prefix string, p geom.Pose) geom.Pose {
	if v := p.Position; !(math.Abs(v.X) <= maxCoordinate && math.Abs(v.Y) <= maxCoordinate && math.Abs(v.Z) <= maxCoordinate) {
		c.fail("%sposition is %v, but each part must be finite and at most %g in size", prefix, v, maxCoordinate)
	}
	switch size := p.Rotation.Dot(p.Rotation); {
	case p.Rotation == geom.Quat{}:
		p.Rotation = geom.Identity()
	case !(size > 1e-12 && size < 1e12):
		c.fail("%srotation is %v, but must be a unit quaternion", prefix, p.Rotation)
	case math.Abs(size-1) > 1e-12: // leave the bits of a unit rotation alone
		p.Rotation = p.Rotation.Normalize()
	}
	return p
}

// Validate reports what [World.AddBody] would refuse.
func (d BodyDef) Validate() error { return d.check() }

// Validate reports what [World.AddCollider] would refuse on a type of body.
func (d ColliderDef) Validate(on BodyType) error { return d.check(on) }

// Validate reports what [World.AddJoint] would refuse.
func (d JointDef) Validate() error { return d.check() }
