package physics

import (
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/broad"
	"github.com/takt3d/takt/physics/internal/collide"
	"github.com/takt3d/takt/physics/internal/layout"
	"github.com/takt3d/takt/physics/internal/store"
)

// tables is all state but the trees and the shapes' geometry. Records are
// joined by slot numbers, of which 0 means none. They are hashed as plain
// memory, so they may hold no padding, bool or NaN.
type tables struct {
	settings store.Table[settingsRecord] // one item

	bodies    store.Slab[body] // slot 0 is the fixed world, to which joints may attach
	colliders store.Slab[collider]
	offsets   store.Slab[geom.Pose] // of colliders that are not at their body's origin
	surfaces  store.Slab[surface]
	geometry  store.Slab[geometryUse]

	// A body that is not static has one slot in each of these three. Slot 0 stands for every static body.
	movers  store.Slab[mover]
	motions store.Table[motion]
	masses  store.Table[layout.Mass]

	contacts  store.Slab[contact]
	patches   store.Slab[patch] // slot for slot with manifolds
	manifolds store.Table[layout.Manifold]

	joints       store.Slab[joint] // slot for slot with jointRecords
	jointRecords store.Table[layout.Joint]
	drives       store.Slab[layout.Drive]

	awake   store.Table[int32]         // movers
	active  store.Table[activeContact] // contacts with a body that is awake, or that need another look
	shifted store.Table[int32]         // colliders whose box in a tree has changed since the last search for pairs
	forced  store.Table[int32]         // movers with a force to clear
	tangled store.Table[tangledBody]   // bodies that were put in one place, and have not yet parted
	targets store.Table[target]
	pending store.Table[Event] // raised between steps
}

const tableCount = 32

func (t *tables) all() [tableCount]store.Any {
	return [...]store.Any{
		&t.settings, &t.bodies.Table, &t.bodies.Free, &t.colliders.Table, &t.colliders.Free, &t.offsets.Table, &t.offsets.Free,
		&t.geometry.Table, &t.geometry.Free, &t.movers.Table, &t.movers.Free, &t.motions, &t.masses,
		&t.contacts.Table, &t.contacts.Free, &t.patches.Table, &t.patches.Free, &t.manifolds,
		&t.joints.Table, &t.joints.Free, &t.jointRecords, &t.drives.Table, &t.drives.Free,
		&t.awake, &t.active, &t.shifted, &t.forced, &t.targets, &t.pending, &t.surfaces.Table, &t.surfaces.Free, &t.tangled,
	}
}

type body struct {
	pose       geom.Pose
	tag        uint64
	generation uint32 // odd while the slot is in use
	mover      int32
	collider   int32 // the first
	joint      edge  // the first
}

// A motion is what changes on every step of a moving body.
type motion struct {
	linear, angular layout.Vec3
	shift           layout.Vec3 // of the centre of mass in the last step
	sweep           float32     // the farthest that turning moved the surface in the last step
	slack           float32     // how far the body may move before a collider can leave its box in the tree
	restTime        float32     // s
	gainTime        float32     // s for which it has gained speed while at rest
	awake           int32       // 1 + its index in tables.awake; 0 if asleep or static
	kind            BodyType
	level           uint8  // it asks for this many doublings of the substeps
	levelVotes      int8   // measurements in a row that call for a higher level, or if negative a lower
	loiter          uint16 // how long it has been awake and going nowhere, in loiterUnits
}

// A mover is what rarely changes about a body that is not static.
type mover struct {
	centre   geom.Vec3 // of mass, in the body's frame
	body     int32
	flags    moverFlags
	inner    float32 // half the least thickness of its solids
	thinnest float32 // the same, with its sensors
	// haunt and hauntTurn are its pose when it began to loiter.
	haunt     layout.Vec3
	hauntTurn layout.Quat
	outer     float32 // from the centre to the farthest point
	reach     float32 // the same, less any rounding, which turning does not move
	mass      float32
	// colours has a bit for each colour of the constraints on a dynamic body.
	colours uint32
	target  int32 // 1 + its index in tables.targets

	gravityScale, linearDamping, angularDamping float32
	massOverride                                float32
	inertiaOverride, centreOverride             layout.Vec3
}

type moverFlags uint32

const (
	lockFlags moverFlags = 1<<6 - 1 // a Locks value
	isBullet  moverFlags = 1 << (iota + 5)
	staysAwake
	overridesCentre
	isOutOfBounds
	isForced
	isBouncy // a collider has restitution
	isOffCentre
	followsCharacter
	hasSensor
	isUnweighed // listed in World.unweighed; never set in a snapshot
)

type target struct {
	pose  geom.Pose
	mover int32
	fresh uint32 // 1 until a step has moved the body there
}

type collider struct {
	size       geom.Vec3 // collide.Shape.Size
	tag        uint64
	wearer     uint64 // a body's tag
	generation uint32
	body       int32
	next       int32 // on the same body
	contact    edge  // the first
	geometry   int32
	offset     int32
	special    int32 // in tables.surfaces
	group      uint32

	layer, mask                             uint32
	density, friction, restitution, rolling float32
	materialTag                             uint32
	kind                                    collide.Kind
	flags                                   colliderFlags
	teleports                               uint16 // of its body, counted so that riders can tell them from its motion
}

type colliderFlags uint8

const (
	isSensor colliderFlags = 1 << iota
	wantsEvents
	isShifted // listed in tables.shifted
	isMoving  // in the tree of movers
	isBelt
	isOneWay
	isPlaced  // added or teleported since the last search for pairs
	isTangled // its body is in tables.tangled
)

// An edge is one end of a contact or joint: twice its slot, plus 0 for A or 1 for B.
type edge int32

func edgeOf(slot int32, side int) edge { return edge(slot<<1) | edge(side) }
func (e edge) slot() int32             { return int32(e >> 1) }
func (e edge) side() int               { return int(e & 1) }

// A contact is a pair of colliders whose boxes overlap. Unless one is a sensor, B's body is dynamic.
type contact struct {
	colliders  [2]int32
	next, prev [2]edge // in each collider's list
	patch      int32   // the first
	active     int32   // 1 + its index in tables.active
	cache      collide.Cache
	flags      contactFlags
}

type contactFlags uint32

const (
	senses      contactFlags = 1 << iota
	reports                  // a collider wants events
	hasBegun                 // a begin or enter event is owed its end
	hitLastStep              // so that one impact is one event
	isPassing                // through a one-way collider
	hasCrossed               // a sensor, during the last step
	wasPlaced                // a collider was added or teleported, and they have been deep in each other since
)

// lookAgain is the slack of a contact that needs another look even if both its bodies sleep.
const lookAgain = -1

// An activeContact has all that a step reads of a contact that has barely moved.
type activeContact struct {
	contact int32
	movers  [2]int32
	patch   int32   // a copy of the contact's
	slack   float32 // how far the pair may move before it needs another look
}

// A patch is the bookkeeping of one manifold.
type patch struct {
	next        int32 // of the same contact
	restitution float32
	class       layout.Class
	colour      uint8
	count       uint8 // of points
	duties      patchDuties
}

// patchDuties is what a step must do for a manifold besides solving it.
type patchDuties uint8

const (
	isWatched patchDuties = 1 << iota // it can bounce or raise events
	isDriven                          // by a belt
	isDeep                            // its bodies were put deep in each other
)

type joint struct {
	// worldAnchor is the anchor of an end that is on the fixed world, where single precision would not do.
	worldAnchor geom.Vec3
	// motorMark is its motors' travel when they last kept it awake.
	motorMark float64

	tag        uint64
	generation uint32
	kind       JointType
	bodies     [2]int32
	next, prev [2]edge
	drive      int32

	breakForce, breakTorque float32
	class                   layout.Class
	colour                  uint8
	collides                uint8 // 1 if the two bodies still collide
	motorised               uint8 // 1 if a motor seeks a speed
}

// state is everything that affects the next step.
type state struct {
	tables
	staticTree, movingTree broad.Tree
	shapes                 []collide.Shape // slot for slot with geometry
}

func vec32(v geom.Vec3) layout.Vec3 { return layout.Vec3{float32(v.X), float32(v.Y), float32(v.Z)} }

func vec64(v *layout.Vec3) geom.Vec3 { return geom.V(float64(v[0]), float64(v[1]), float64(v[2])) }

func quat32(q geom.Quat) layout.Quat {
	return layout.Quat{float32(q.X), float32(q.Y), float32(q.Z), float32(q.W)}
}

func quat64(q *layout.Quat) geom.Quat {
	return geom.Quat{X: float64(q[0]), Y: float64(q[1]), Z: float64(q[2]), W: float64(q[3])}
}

// flag returns bit if on, and otherwise zero.
func flag[T ~uint8 | ~uint32](on bool, bit T) T {
	if on {
		return bit
	}
	return 0
}
