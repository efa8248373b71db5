// Package layout defines the records that the solver's kernels read and write.
//
// Kernels move records 16 bytes at a time, so fields that are used together
// share a line below. No record has a pointer or implicit padding.
package layout

// Vec3 is x, y, z.
type Vec3 = [3]float32

// Quat is x, y, z, w.
type Quat = [4]float32

// Width is the number of items in a batch.
const Width = 8

// A Lane holds one working value for each item of a batch.
type Lane = [Width]float32

// Links names the records of each item of a batch. No two items of a batch
// write the same record, except that a short batch repeats its last item.
type Links struct {
	A, B           [Width]int32 // slots in Bodies, Inertias and Places
	WriteA, WriteB [Width]int32 // the same, or a scrap slot for a body that constraints cannot move
	Record         [Width]int32 // in Masses, Manifolds or Joints
	Drive          [Width]int32 // in Drives
}

// The first slots of a group are special.
const (
	Scrap     = 32    // slots below this take writes that nobody reads
	Ground    = Scrap // every static body: never moves
	FirstSlot = Ground + 1
)

// Body is a body's motion within a step: one cache line.
type Body struct {
	Linear, Angular Vec3 // m/s, rad/s
	Shift, Turn     Vec3 // integrals of the two since the step began
	Rotation        Quat // since the step began
}

// Inertia is a body's inverse mass in world axes, fixed for a step.
type Inertia struct {
	Linear  Vec3       // 1/kg; zero along a locked axis
	Angular [6]float32 // xx, xy, xz, yy, yz, zz
	_       Vec3
}

// Place is a body's pose at the start of a step. High + Low is its centre of
// mass, split so that the difference between two keeps its precision.
type Place struct {
	Rotation               Quat
	High, Low, LocalCentre Vec3
	_                      Vec3
}

// Mass is how a body responds to forces. All zero but Principal, it responds to none.
type Mass struct {
	InvMass        Vec3
	GravityScale   float32
	InvInertia     Vec3 // about the principal axes
	LinearDamping  float32
	Principal      Quat // principal axes to body frame
	Gyroscopic     Vec3 // Euler's equations: dω.x/dt = Gyroscopic.x ω.y ω.z, and so on
	AngularDamping float32
	Force, Torque  Vec3
	Locked         Vec3 // 1 for each world axis about which the body cannot turn
	Added          AddedMass
}

// AddedMass lasts one step, as Force does. No kernel reads it.
type AddedMass struct {
	Level, Upright float32 // kg, along X and Z and along Y
	Turning        float32 // a share of the body's own inertia
}

// Far stands for no limit, and for the separation of an unused contact point.
const Far = 1e15

// Manifold is up to four contact points that share a normal. Vectors are in
// world axes; impulses are those of one substep.
type Manifold struct {
	Normal   Vec3 // from A to B
	Friction float32
	Offset   Vec3    // B's centre of mass from A's
	Rolling  float32 // rolling resistance times radius, m
	Points   [4]struct {
		Anchor Vec3 // from B's centre of mass
		ID     uint32
	}
	States [4]struct{ Separation, Impulse float32 }

	SlideImpulse Vec3
	TwistImpulse float32
	RollImpulse  Vec3
	StepImpulse  float32 // along the normal, over the whole of the last step
}

// Belt is how fast, at a manifold, A's surface slides by itself, less B's.
type Belt struct {
	Velocity Vec3
	_        float32
}

// Joint is the part of a joint that every kind has.
type Joint struct {
	FrameA, FrameB   Quat // in each body's frame
	AnchorA, AnchorB Vec3 // from each body's origin
	_                [2]float32

	LinearImpulse, AngularImpulse Vec3 // of the locked axes, in world axes
	Force, Torque                 Vec3 // on B, at its anchor, over all axes
}

// Axis is the limit, spring and motor of one degree of freedom.
type Axis struct {
	Lower, Upper, Stiffness, Damping float32
	Target, Speed, MaxForce, Locked  float32

	SpringImpulse, MotorImpulse, LowerImpulse, UpperImpulse float32
}

// The axes of a Drive.
const (
	SlideX = iota // also a distance joint's length
	SlideY
	SlideZ
	Twist
	SwingY
	SwingZ
	Cone
	Axes
)

// Drive holds the axes of a joint that has any.
type Drive struct {
	Axes      [Axes]Axis
	LastTwist float32 // after the last step
	_         Vec3
}

// TwistLean is how far, in radians, the turn within which a twist is measured leans from the middle of its limits
// towards LastTwist. The seam where the angle wraps then stays clear of the nearer limit, even if they span a whole turn.
const TwistLean = 0.5

// Softness turns a constraint into a damped spring (Catto, "Soft Constraints", GDC 2011).
type Softness struct {
	Rate  float32 // the speed, per metre of error, at which error is removed
	Scale float32 // the share of the rigid impulse to apply; the rest of the accumulated impulse leaks
}

// Args is what every kernel is given.
type Args struct {
	Bodies    []Body
	Inertias  []Inertia
	Places    []Place
	Masses    []Mass
	Manifolds []Manifold
	Belts     []Belt // slot for slot with Manifolds
	Joints    []Joint
	Drives    []Drive
	Uniforms
}

// Uniforms are the values that are the same for every item.
type Uniforms struct {
	H, InvH           float32 // the substep, s
	Gravity           Vec3
	MaxSpeed, MaxSpin float32
	MaxPush           float32 // the fastest that overlap is undone, m/s
	WarmScale         float32 // this substep over the one that stored the impulses
	StoreScale        float32 // the world's substep, whose impulses records hold, over this one
	Carry             float32 // 1 to warm start from the last substep's change of velocity
	Biased            float32 // 1 in the pass that removes position error, 0 in the relax pass
	Tally             float32 // 1 in the last iteration of a substep, whose impulses count towards StepImpulse

	Contact, StaticContact, Joint Softness
}

// A Class is a set of items that run the same kernels.
type Class uint8

// The classes.
const (
	Bodies Class = iota
	PointJoint
	FixedJoint
	HingeJoint
	SliderJoint
	DistanceJoint
	ConeJoint // a ball joint that governs only its twist and its cone
	GeneralJoint
	Contact1
	Contact2
	Contact4
	RollingContact
	TurningContact // a RollingContact on a body that turns about the normal
	BeltContact    // a TurningContact with a Belt
	Classes
)

// IsJoint reports whether c is one of the joint classes.
func (c Class) IsJoint() bool { return c >= PointJoint && c <= GeneralJoint }

// A Stage is one of a class's kernels.
type Stage uint8

// The stages. A class has only those it needs.
const (
	Prepare Stage = iota // records to lanes
	Warm                 // bodies: apply forces; constraints: apply the accumulated impulses
	Solve                // constraints: one iteration that removes position error
	Move                 // bodies: integrate positions; joints: follow them
	Relax                // constraints: one iteration that removes the speed that Solve added
	Store                // lanes to records
	Stages
)
