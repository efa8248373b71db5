package body

import (
	"errors"
	"unsafe"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems/transform"
)

// Character walks its entity's [Transform], whose position is its feet, over slopes, stairs and platforms. It takes the
// place of a [Body] and a [Collider]. Set Input in fixedUpdate; set the Transform to teleport it. It ignores its
// descendants' colliders, which serve as hit boxes and sensors.
//
// Start from [Walker]. A literal with no radius gets the whole default description.
type Character struct {
	physics.CharacterDef
	// Input holds until it is changed, except that a Jump is used once.
	Input physics.CharacterInput
	// State is the outcome of the last tick. Add to its Momentum to throw the character.
	State physics.Character `json:"-"`
}

// Walker returns a character of 1.8 m and 80 kg, who climbs steps of 0.3 m and slopes of 45°.
func Walker() Character { return Character{CharacterDef: physics.DefaultCharacter()} }

// SetDefaults gives what a scene file's character starts from.
func (c *Character) SetDefaults() { *c = Walker() }

// CurrentHeight returns the height of the capsule now, in metres.
func (c *Character) CurrentHeight() float64 {
	if c.State.Crouching {
		return min(c.CrouchHeight, c.Height)
	}
	return c.Height
}

// Ground returns what the character stands on, and false if it is in the air.
func (c Character) Ground() (Hit, bool) { return hitOf(c.State.Ground, c.State.Grounded) }

// Vehicle puts its entity's dynamic [Body] on wheels. It faces -Z. Set Input in fixedUpdate.
//
// Start from [Car]. A literal with no description gets the default one.
type Vehicle struct {
	physics.VehicleDef
	// Input holds until it is changed.
	Input physics.VehicleInput
	// State is the outcome of the last tick: the speed, and each wheel's load and slip.
	State physics.Vehicle `json:"-"`
}

// Car returns a vehicle with four driven wheels, for a body of about 1,200 kg and 1.8 by 0.6 by 4 m.
func Car() Vehicle { return Vehicle{VehicleDef: physics.DefaultVehicle()} }

// SetDefaults gives what a scene file's vehicle starts from.
func (v *Vehicle) SetDefaults() { *v = Car() }

// Wheel keeps the [Transform] of a [Vehicle]'s child where one of the wheels is, with the axle along X.
type Wheel struct {
	// Index is the wheel's place in the vehicle's Wheels.
	Index int `scene:"short,keep"`
}

// Validate reports an index that is out of range.
func (w *Wheel) Validate() error { return inRange("index", float64(w.Index), 0, physics.MaxWheels-1) }

var (
	characterType = store.TypeOf[Character]()
	vehicleType   = store.TypeOf[Vehicle]()

	characters = ecs.NewQuery1(ecs.Write[Character]())
	vehicles   = ecs.NewQuery1(ecs.Write[Vehicle]())
	wheels     = ecs.NewQuery3(ecs.Read[Wheel](), ecs.Read[ecs.Parent](), ecs.Write[transform.Transform]())
)

func init() {
	characterType.Mend = func(p unsafe.Pointer) {
		if c := (*Character)(p); c.CharacterDef == (physics.CharacterDef{}) {
			c.CharacterDef = physics.DefaultCharacter()
		}
	}
	vehicleType.Mend = func(p unsafe.Pointer) {
		if v := (*Vehicle)(p); v.VehicleDef == (physics.VehicleDef{}) {
			v.VehicleDef = physics.DefaultVehicle()
		}
	}
}

// A walker is a character whose move is under way, and its pose in the world before that.
type walker struct {
	entity    store.Entity
	character *Character
	pose      geom.Pose
}

func (b *bridge) moveCharacters() {
	refuse := func(e store.Entity, c *Character, err error) {
		b.refuse(e, "character", err)
		c.Input = physics.CharacterInput{}
	}
	characters.Each(b.ecs, func(e ecs.Entity, c *Character) {
		b.beginPass() // for place: the last character may have moved this one's ancestors
		pose, err := b.readyCharacter(store.Entity(e), c)
		if err != nil {
			refuse(store.Entity(e), c, err)
			return
		}
		b.walkers = append(b.walkers, walker{store.Entity(e), c, pose})
		b.moves = append(b.moves, physics.CharacterMove{Character: &c.State, Def: &c.CharacterDef, Input: c.Input})
		c.Input.Jump = 0
	})
	b.world.MoveCharacters(b.moves, b.ecs.Dt())
	for i, k := range b.walkers {
		if err := b.moves[i].Err; err != nil {
			refuse(k.entity, k.character, err)
		} else {
			b.placeCharacter(k.entity, &k.character.State, k.pose)
		}
	}
	clear(b.walkers)
	clear(b.moves)
	b.walkers, b.moves = b.walkers[:0], b.moves[:0]
}

// readyCharacter gives a character its body and its entity's place, and returns that pose.
func (b *bridge) readyCharacter(e store.Entity, c *Character) (pose geom.Pose, err error) {
	if b.store.Raw(e, transformType) == nil {
		return pose, errNoTransform
	}
	if b.store.Raw(e, colliderType) != nil || b.store.Raw(e, bodyType) != nil {
		return pose, errors.New("the entity has a body or collider too, which would stand in its way: remove it")
	}
	pose, state := transform.WorldTransform(b.ecs, ecs.Entity(e)).Pose(), &c.State
	if err := physics.DefaultBody(physics.Kinematic, pose).Validate(); err != nil {
		if state.Position.IsFinite() {
			b.place(e, geom.PoseAt(state.Position))
		}
		return pose, err
	}
	if pose.Position.Dist(state.Position) > 1e-9 {
		state.Position = pose.Position
	}
	if state.Body = linkOf(&b.extras, e).character; !b.world.HasBody(state.Body) {
		state.Grounded = false // After a rebuild the old ground's handle means nothing.
		if err := b.world.AddCharacterBody(state, &c.CharacterDef, uint64(e)); err != nil {
			return pose, err
		}
		mutLink(&b.extras, e).character = state.Body
	}
	return pose, nil
}

func (b *bridge) placeCharacter(e store.Entity, state *physics.Character, pose geom.Pose) {
	if state.Turn != 0 {
		pose.Rotation = geom.AxisAngle(worldUp, state.Turn).Mul(pose.Rotation).Normalize()
		if ecs.Has[transform.Look](b.ecs, ecs.Entity(e)) {
			look := ecs.Mut[transform.Look](b.ecs, ecs.Entity(e))
			*look = look.Turned(state.Turn, 0)
		}
	}
	if state.Position != pose.Position || state.Turn != 0 {
		b.beginPass()
		b.place(e, geom.Pose{Position: state.Position, Rotation: pose.Rotation})
	}
}

func (b *bridge) dropCharacter(e store.Entity) {
	if body := linkOf(&b.extras, e).character; body != 0 {
		b.destroyBody(body)
		mutLink(&b.extras, e).character = 0
	}
}

func (b *bridge) driveVehicles() {
	vehicles.Each(b.ecs, func(entity ecs.Entity, v *Vehicle) {
		e, err := store.Entity(entity), errNoChassis
		if body := linkOf(&b.solids, e).body; b.world.HasBody(body) {
			err = b.world.DriveVehicle(body, &v.State, &v.VehicleDef, v.Input, b.ecs.Dt())
		}
		if err != nil {
			b.refuse(e, "vehicle", err)
			v.Input = physics.VehicleInput{}
		}
	})
}

var errNoChassis = errors.New("the entity needs a dynamic Body too")

func (b *bridge) placeWheels() {
	wheels.Each(b.ecs, func(_ ecs.Entity, wheel *Wheel, parent *ecs.Parent, t *transform.Transform) {
		v := peek[Vehicle](b, store.Entity(parent.Target()), vehicleType)
		if v == nil || wheel.Validate() != nil {
			return
		}
		if pose := v.State.Wheels[wheel.Index].Pose; pose != (geom.Pose{}) && pose.IsFinite() {
			t.Position, t.Rotation = pose.Position, pose.Rotation
		}
	})
}
