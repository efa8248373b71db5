package physics

import (
	"fmt"
	"math"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/layout"
)

// JointType is which motions a joint leaves free.
type JointType uint32

// The types of joint, and the fields of [JointDef] that each one uses.
const (
	// BallJoint keeps two anchors together. Cone limits its swing, and Turn drives or limits each rotation.
	BallJoint JointType = iota + 1
	// HingeJoint turns about X: Turn[0].
	HingeJoint
	// SliderJoint slides along X: Slide[0].
	SliderJoint
	// FixedJoint leaves nothing free.
	FixedJoint
	// DistanceJoint governs the length between two anchors: Slide[0]. Equal limits
	// make a rod, a lower limit of zero a rope, and stiffness a spring.
	DistanceJoint
	// SixDOFJoint uses all of Slide, Turn and Cone, and is the one type whose axes may be Locked.
	SixDOFJoint
	// FilterJoint holds nothing. It only keeps two bodies from touching or sensing each other.
	FilterJoint
)

// Axis governs one degree of freedom; the zero value leaves it free. Units are
// metres and newtons along an axis, radians and newton metres about one.
type Axis struct {
	// Locked holds the axis at zero.
	Locked bool
	// Limited keeps it from Lower to Upper. Angles must be within ±π.
	Limited      bool
	Lower, Upper float64
	// A spring pulls towards Target with Stiffness per unit of distance, and resists with Damping per unit of speed.
	Target, Stiffness, Damping float64
	// A motor seeks Speed with at most MaxForce. With no speed it is friction.
	Speed, MaxForce float64
}

// JointDef describes a joint. [World.JointAt] and [World.JointBetween] make one from world positions.
type JointDef struct {
	Type JointType
	// A and B are the bodies. Either may be null, for the fixed world.
	A, B Body
	// FrameA and FrameB place the joint on each body. Axes are measured from FrameA, and are zero when the frames coincide.
	FrameA, FrameB geom.Pose
	// Slide governs motion along X, Y and Z. Turn governs twist about X, and swing about Y and Z.
	Slide, Turn [3]Axis
	// Cone, up to π, limits the angle between the frames' X axes. Zero is no limit.
	Cone float64
	// CollideConnected lets the two bodies collide.
	CollideConnected bool
	// BreakForce, in N, and BreakTorque, in N·m, destroy the joint when exceeded. Zero is never.
	BreakForce, BreakTorque float64
	// Tag is the game's own label, which a [JointBreak] returns.
	Tag uint64
}

// JointAt describes a joint between two bodies as they stand, at a world position,
// with its X axis along a world direction. A zero direction means the world's X.
func (w *World) JointAt(kind JointType, a, b Body, anchor, axis geom.Vec3) JointDef {
	frame := geom.PoseAt(anchor)
	if axis != (geom.Vec3{}) {
		frame.Rotation = geom.RotationBetween(geom.V(1, 0, 0), axis.Normalize())
	}
	return JointDef{Type: kind, A: a, B: b, FrameA: w.inFrameOf(a, frame), FrameB: w.inFrameOf(b, frame)}
}

// JointBetween describes a distance joint that holds two world positions, one on each body, as far apart as they are.
func (w *World) JointBetween(a, b Body, anchorA, anchorB geom.Vec3) JointDef {
	length := anchorA.Dist(anchorB)
	return JointDef{
		Type: DistanceJoint, A: a, B: b, FrameA: w.inFrameOf(a, geom.PoseAt(anchorA)), FrameB: w.inFrameOf(b, geom.PoseAt(anchorB)),
		Slide: [3]Axis{{Limited: true, Lower: length, Upper: length, Target: length}}, CollideConnected: true,
	}
}

func (w *World) inFrameOf(b Body, pose geom.Pose) geom.Pose {
	if b == 0 {
		return pose
	}
	own := w.Pose(b)
	return geom.Pose{Position: own.Unapply(pose.Position), Rotation: own.Rotation.Inverse().Mul(pose.Rotation)}
}

// usedAxes has, for each type, a bit for each axis of a layout.Drive that it may set.
var usedAxes = [...]uint8{BallJoint: 0b1111000, HingeJoint: 0b1000, SliderJoint: 1, DistanceJoint: 1, SixDOFJoint: 0b1111111, FilterJoint: 0}

var jointNames = [...]string{"", "ball", "hinge", "slider", "fixed", "distance", "six-degree-of-freedom", "filter"}

func (d *JointDef) axis(i int) *Axis {
	if i < layout.Twist {
		return &d.Slide[i]
	}
	return &d.Turn[i-layout.Twist]
}

func (d *JointDef) check() error {
	var c checker
	if c.within("type", float64(d.Type), float64(BallJoint), float64(FilterJoint)); c.err != nil {
		return c.err
	}
	if d.A == d.B {
		c.fail("a and b are the same body, but a joint needs two")
	}
	if d.Type == FilterJoint && (d.A == 0 || d.B == 0 || d.CollideConnected) {
		c.fail("a filter joint needs both a and b, and cannot have collideConnected")
	}
	d.FrameA, d.FrameB = c.pose("frameA ", d.FrameA), c.pose("frameB ", d.FrameB)
	c.nonNegative("breakForce", d.BreakForce)
	c.nonNegative("breakTorque", d.BreakTorque)
	c.within("cone", d.Cone, 0, maxAngle)
	if d.Cone != 0 && usedAxes[d.Type]>>layout.Cone == 0 {
		c.fail("cone is set, but a %s joint has none", jointNames[d.Type])
	}
	for i := range layout.Cone {
		if *d.axis(i) == (Axis{}) {
			continue
		}
		if err := d.checkAxis(i); err != nil {
			c.fail("%s[%d] %w", [2]string{"slide", "turn"}[i/3], i%3, err)
		}
	}
	return c.err
}

// maxAngle is π, rounded up to single precision so that a stored limit can be set again.
const maxAngle = float64(float32(math.Pi))

func (d *JointDef) checkAxis(i int) error {
	a := d.axis(i)
	if usedAxes[d.Type]>>i&1 == 0 {
		return fmt.Errorf("is set, but a %s joint does not move that way", jointNames[d.Type])
	}
	var c checker
	if a.Locked && d.Type != SixDOFJoint {
		c.fail("is locked, but only a six-degree-of-freedom joint has locks: use equal limits")
	}
	extent := float64(maxCoordinate)
	if i >= layout.Twist {
		extent = maxAngle
	}
	c.within("lower", a.Lower, -extent, extent)
	c.within("upper", a.Upper, a.Lower, extent)
	if !a.Limited && (a.Lower != 0 || a.Upper != 0) {
		c.fail("has lower or upper, but limited is not set")
	}
	c.within("target", a.Target, -extent, extent)
	c.nonNegative("stiffness", a.Stiffness)
	c.nonNegative("damping", a.Damping)
	c.number("speed", a.Speed)
	c.nonNegative("maxForce", a.MaxForce)
	return c.err
}

var jointClasses = [...]layout.Class{
	BallJoint: layout.GeneralJoint, HingeJoint: layout.HingeJoint, SliderJoint: layout.SliderJoint,
	FixedJoint: layout.FixedJoint, DistanceJoint: layout.DistanceJoint, SixDOFJoint: layout.GeneralJoint,
	FilterJoint: layout.PointJoint, // the class that needs no drive; it is never solved
}

func (d *JointDef) class() layout.Class {
	if d.Type == BallJoint && d.Cone == 0 && d.Turn == [3]Axis{} {
		return layout.PointJoint
	}
	if d.Type == BallJoint && d.Turn[1] == (Axis{}) && d.Turn[2] == (Axis{}) {
		return layout.ConeJoint
	}
	return jointClasses[d.Type]
}

// store sets a drive's axes, and keeps the impulses that still apply.
func (d *JointDef) store(drive *layout.Drive) {
	for i := range drive.Axes {
		a := Axis{Limited: d.Cone != 0, Upper: d.Cone}
		if i != layout.Cone {
			a = *d.axis(i)
		}
		out, old := &drive.Axes[i], drive.Axes[i]
		*out = layout.Axis{Lower: -layout.Far, Upper: layout.Far}
		if a.Locked || d.Type == BallJoint && i < layout.Twist {
			out.Locked = 1
			continue
		}
		out.Target, out.Stiffness, out.Damping = float32(a.Target), float32(a.Stiffness), float32(a.Damping)
		out.Speed, out.MaxForce = float32(a.Speed), float32(a.MaxForce)
		if a.Limited {
			out.Lower, out.Upper, out.LowerImpulse, out.UpperImpulse = float32(a.Lower), float32(a.Upper), old.LowerImpulse, old.UpperImpulse
		}
		if a.Stiffness > 0 || a.Damping > 0 {
			out.SpringImpulse = old.SpringImpulse
		}
		if a.MaxForce > 0 {
			out.MotorImpulse = old.MotorImpulse
		}
	}
}

// load is the inverse of store.
func (d *JointDef) load(drive *layout.Drive) {
	for i, in := range drive.Axes {
		if usedAxes[d.Type]>>i&1 == 0 {
			continue
		}
		a := Axis{
			Locked: in.Locked != 0, Target: float64(in.Target), Stiffness: float64(in.Stiffness), Damping: float64(in.Damping),
			Speed: float64(in.Speed), MaxForce: float64(in.MaxForce),
		}
		if in.Upper != layout.Far {
			a.Limited, a.Lower, a.Upper = true, float64(in.Lower), float64(in.Upper)
		}
		if i == layout.Cone {
			d.Cone = a.Upper
		} else {
			*d.axis(i) = a
		}
	}
}
