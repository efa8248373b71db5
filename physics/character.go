package physics

import (
	"math"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/collide"
)

// CharacterDef describes a character: an upright capsule that walks, with +Y up. Start from [DefaultCharacter].
type CharacterDef struct {
	// Radius, Height and CrouchHeight are in metres. The heights include the rounded ends.
	Radius, Height, CrouchHeight float64
	// StepHeight is the highest ledge that it walks up, and SnapDistance the greatest drop that it follows without falling.
	StepHeight, SnapDistance float64
	// MaxSlope is the steepest ground that it stands on, in radians.
	MaxSlope float64
	// GravityScale multiplies the world's gravity along Y.
	GravityScale float64
	// Mass, in kg, weighs on dynamic ground. PushForce, in N, is the most that it shoves dynamic bodies with.
	Mass, PushForce float64
	// Layer and Mask are as for a collider.
	Layer, Mask uint32
}

// DefaultCharacter returns a person of 1.8 m and 80 kg, who climbs steps of 0.3 m and slopes of 45°.
func DefaultCharacter() CharacterDef {
	return CharacterDef{
		Radius: 0.3, Height: 1.8, CrouchHeight: 1.1, StepHeight: 0.3, SnapDistance: 0.35, MaxSlope: math.Pi / 4,
		GravityScale: 1, Mass: 80, PushForce: 600, Layer: 1, Mask: math.MaxUint32,
	}
}

// Validate reports a field that is out of range.
func (d *CharacterDef) Validate() error {
	var c checker
	c.within("radius", d.Radius, 0.01, 100)
	c.within("height", d.Height, 2*d.Radius, 1000)
	c.within("crouchHeight", d.CrouchHeight, 2*d.Radius, 1000)
	c.within("stepHeight", d.StepHeight, 0, d.Height)
	c.within("snapDistance", d.SnapDistance, 0, 1000)
	c.within("maxSlope", d.MaxSlope, 0, 1.55)
	c.within("gravityScale", d.GravityScale, 0, 1e6)
	c.within("mass", d.Mass, 0, 1e9)
	c.within("pushForce", d.PushForce, 0, 1e12)
	return c.err
}

// CharacterInput is what a character tries to do for one tick.
type CharacterInput struct {
	// Move is the velocity to walk at, in m/s over the ground. Y is ignored.
	Move geom.Vec3
	// Jump, if not zero, is an upward speed to leave at, in m/s. It works in the air too: test Grounded first.
	Jump float64
	// Crouch lowers the character. It stands again only where there is room.
	Crouch bool
}

// Character is the state of a character. It is plain data that the caller keeps, and saves beside the world's
// snapshot. Set Position to place or teleport it.
type Character struct {
	// Position is the lowest point of the capsule.
	Position geom.Vec3
	// Velocity is how it moved in the last tick, in m/s, carrying included.
	Velocity geom.Vec3
	// Momentum is the part of its velocity that is not walking: a fall, a jump, or what a platform gave it. Add to it to
	// throw the character. The ground clears it, so a throw from there needs an upward part.
	Momentum geom.Vec3
	// Turn is how far the ground turned it about +Y in the last tick, in radians.
	Turn                float64
	Grounded, Crouching bool
	// Crushed is set while static and kinematic colliders leave it no room. It then stays put, unless it walks out.
	Crushed bool
	// Ground is what it stands on, if Grounded.
	Ground Hit
	// Body, if set, is a kinematic body that follows the character, so that sensors, queries, other characters and
	// dynamic bodies meet it. [World.AddCharacterBody] makes one.
	Body Body

	// groundPose and left are where the ground's body and the character were after the last move.
	groundPose geom.Pose
	left       geom.Vec3
	// groundTeleports is the ground's count of them then.
	groundTeleports uint16
}

func (d *CharacterDef) height(crouching bool) float64 {
	if crouching {
		return min(d.CrouchHeight, d.Height)
	}
	return d.Height
}

// bodyInset is how much thinner than the character its body is, in metres. Being kinematic, the body would otherwise
// knock aside whatever the character walks up to, however heavy.
const bodyInset = contactMargin + collide.Slop

// fit gives a collider the character's shape and layers.
func (d *CharacterDef) fit(collider *ColliderDef, crouching bool) {
	height := d.height(crouching)
	collider.Shape, collider.Offset = Capsule(d.Radius, height), geom.PoseAt(geom.V(0, float64(height/2), 0))
	collider.Shape.geo.Size.X -= min(bodyInset, float64(d.Radius/4))
	collider.Layer, collider.Mask = d.Layer, d.Mask
}

// AddCharacterBody makes and sets the character's Body, with one collider. Both get the tag. Destroy it as any other.
func (w *World) AddCharacterBody(c *Character, def *CharacterDef, tag uint64) error {
	if err := def.Validate(); err != nil {
		return err
	}
	bodyDef, colliderDef := DefaultBody(Kinematic, geom.PoseAt(c.Position)), DefaultCollider(Shape{})
	bodyDef.Tag, colliderDef.Tag, colliderDef.Material.Friction = tag, tag, 0
	def.fit(&colliderDef, c.Crouching)
	b, err := w.AddBody(bodyDef)
	if err != nil {
		return err
	}
	if _, err := w.AddCollider(b, colliderDef); err != nil {
		w.DestroyBody(b)
		return err
	}
	w.movers.Mut(w.moverOf(b)).flags |= followsCharacter
	c.Body = b
	return nil
}

// travel walks, jumps or falls.
func (k *walker) travel(walk geom.Vec3, jump float64, groundVelocity geom.Vec3, teleported bool) {
	c := k.Character
	if c.Momentum.Y += jump; jump > 0 {
		c.Momentum.Y = max(c.Momentum.Y, jump)
	}
	wasGrounded := c.Grounded
	if c.Momentum.Y > 0 {
		c.Grounded = false
	} else if teleported {
		k.settle(groundMargin)
	}
	if c.Grounded {
		k.walk(walk.Add(flat(c.Momentum)).ClampLen(k.world.settings.Items[0].maxSpeed))
		c.Momentum = geom.Vec3{}
	} else {
		// A platform's speed goes with a jump, except that a sinking one does not shorten it.
		if wasGrounded {
			c.Momentum, wasGrounded = c.Momentum.Add(flat(groundVelocity)), false
			c.Momentum.Y += max(groundVelocity.Y, 0)
		}
		k.fly(walk)
	}
	if wasGrounded && !c.Grounded {
		c.Momentum = groundVelocity
	}
}

func flat(v geom.Vec3) geom.Vec3 { return geom.Vec3{X: v.X, Z: v.Z} }

// ride moves the character as its ground has moved since the last tick, and returns the velocity of that.
func (k *walker) ride() geom.Vec3 {
	c := k.Character
	if c.Turn = 0; !c.Grounded || c.Crushed || !k.world.HasCollider(c.Ground.Collider) {
		return geom.Vec3{}
	}
	if k.world.teleportsOf(c.Ground.Collider) != c.groundTeleports {
		return k.rideBelt()
	}
	now, belt := k.world.Pose(c.Ground.Body), k.world.surfaceVelocityAt(k.world.colliderSlot(c.Ground.Collider), c.Ground.Normal)
	if now == c.groundPose && belt == (geom.Vec3{}) {
		return geom.Vec3{}
	}
	turn := now.Rotation.Mul(c.groundPose.Rotation.Inverse())
	c.Turn = geom.WrapAngle(float64(2 * geom.Atan2(turn.Y, turn.W)))
	return k.carry(now.Apply(c.groundPose.Unapply(c.Position)).Sub(c.Position).AddScaled(belt, k.dt)).Add(belt)
}

// rideBelt is ride for ground that has been teleported. If it is still underfoot, as a conveyor that is put back each
// tick is, its velocity alone carries the character.
func (k *walker) rideBelt() geom.Vec3 {
	if hit, ok := k.cast(k.Position, geom.Vec3{Y: -k.def.SnapDistance - groundMargin}); !ok || hit.Body != k.Ground.Body {
		return geom.Vec3{}
	}
	return k.carry(flat(k.world.VelocityAt(k.Ground.Body, k.Ground.Point)).Scale(k.dt))
}

func (w *World) teleportsOf(c Collider) uint16 { return w.colliders.Items[w.colliderSlot(c)].teleports }

func (k *walker) carry(shift geom.Vec3) geom.Vec3 {
	c := k.Character
	k.carrier = k.world.bodySlot(c.Ground.Body)
	c.Position, _ = k.slide(c.Position, shift, freely)
	c.Ground.Point, k.carrier = c.Ground.Point.Add(shift), 0
	return k.world.VelocityAt(c.Ground.Body, c.Ground.Point)
}

func (k *walker) crouch(wanted bool) {
	if k.Crouching && !wanted {
		if _, blocked := k.cast(k.Position, geom.V(0, k.def.Height-k.def.height(true), 0)); blocked {
			return
		}
	}
	k.Crouching = wanted
	k.resize()
}
