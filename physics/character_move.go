package physics

import (
	"errors"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/base/pool"
	"github.com/takt3d/takt/profile"
)

// MoveCharacter advances a character by dt seconds. Call it after each [World.Step], so that the character rides
// platforms with no lag. It does not allocate. After an error nothing has changed.
func (w *World) MoveCharacter(c *Character, def *CharacterDef, in CharacterInput, dt float64) error {
	if err := w.checkMove(c, def, &in, dt); err != nil {
		return err
	}
	w.weighBodies()
	p := borrowProbe()
	defer p.giveBack()
	var e effects
	w.walkCharacter(c, def, &in, dt, p, &e)
	return w.applyEffects(c, def, &e)
}

// A CharacterMove is one character's part in [World.MoveCharacters].
type CharacterMove struct {
	Character *Character
	Def       *CharacterDef
	Input     CharacterInput
	// Err is set to what [World.MoveCharacter] would return.
	Err error

	effects effects
}

// MoveCharacters advances different characters at once, on the world's workers. Each sees the world as it was before
// the call, so the number of workers changes no result.
func (w *World) MoveCharacters(moves []CharacterMove, dt float64) {
	if len(moves) == 0 {
		return
	}
	defer w.recorder.Begin(charactersLabel).End()
	w.weighBodies()
	w.walking = walkJob{w, moves, dt}
	const grain = 16 // some 20 µs
	pool.For(w.workers, len(moves), grain, &w.walking)
	w.walking = walkJob{}
	for i := range moves {
		if m := &moves[i]; m.Err == nil {
			m.Err = w.applyEffects(m.Character, m.Def, &m.effects)
		}
	}
}

var charactersLabel = profile.NewLabel("physics", "characters")

type walkJob struct {
	world *World
	moves []CharacterMove
	dt    float64
}

// Run implements pool.Job.
func (j *walkJob) Run(lo, hi, _ int) {
	p := borrowProbe()
	defer p.giveBack()
	for i := lo; i < hi; i++ {
		m := &j.moves[i]
		m.Err = j.world.checkMove(m.Character, m.Def, &m.Input, j.dt)
		if m.Err == nil {
			j.world.walkCharacter(m.Character, m.Def, &m.Input, j.dt, p, &m.effects)
		}
	}
}

func (w *World) checkMove(c *Character, def *CharacterDef, in *CharacterInput, dt float64) error {
	check := checker{def.Validate()}
	check.pose("", geom.PoseAt(c.Position))
	check.vector("move", in.Move)
	check.vector("momentum", c.Momentum)
	check.within("jump", in.Jump, 0, w.settings.Items[0].maxSpeed)
	check.within("dt", dt, 1e-6, 1)
	if c.Body != 0 && (!w.HasBody(c.Body) || w.BodyType(c.Body) != Kinematic) {
		return errors.New("body of a character must be kinematic and exist: set it to null or add another")
	}
	return check.err
}

// effects is what a character's move does to the world, which is put off so that the move itself only reads.
type effects struct {
	start             geom.Vec3
	teleported, moved bool
	// pushed, if set, is the body that it shoves, with a force at a point.
	pushed       Body
	force, point geom.Vec3
}

// walkCharacter writes only the character, the probe and the effects.
func (w *World) walkCharacter(c *Character, def *CharacterDef, in *CharacterInput, dt float64, p *probe, e *effects) {
	walk := flat(in.Move).ClampLen(w.settings.Items[0].maxSpeed)
	k := walker{Character: c, def: def, world: w, probe: p, dt: dt, stride: float64(walk.Len() * dt)}
	k.prepare()
	start, teleported := c.Position, c.Position != c.left
	if teleported {
		c.Grounded, c.Crushed = false, false
	}
	groundVelocity := k.ride()
	if c.Grounded && w.HasCollider(c.Ground.Collider) {
		k.unbury()
	}
	ridden, stood := c.Position, c.Grounded
	k.crouch(in.Crouch)
	k.escape()
	if c.Crushed {
		k.crawl(walk)
	} else {
		k.jostle()
		k.travel(walk, in.Jump, groundVelocity, teleported)
	}
	c.Velocity, c.left = c.Position.Sub(start).Scale(1/dt), c.Position
	if c.Grounded {
		c.groundPose, c.groundTeleports = w.Pose(c.Ground.Body), w.teleportsOf(c.Ground.Collider)
	} else {
		c.Ground, c.groundPose, c.groundTeleports = Hit{}, geom.Pose{}, 0
	}
	*e = k.effects
	e.start, e.teleported, e.moved = start, teleported, !stood || c.Position.Dist(ridden) > skin
}

func (w *World) applyEffects(c *Character, def *CharacterDef, e *effects) error {
	if e.pushed != 0 {
		_ = w.ApplyForceAt(e.pushed, e.force, e.point) // Both are in range.
	}
	if c.Grounded {
		w.lean(c, def, e.moved)
	}
	if c.Body == 0 {
		return nil
	}
	if err := w.refitCharacter(c, def); err != nil {
		return err
	}
	if e.teleported {
		if err := w.SetPose(c.Body, geom.PoseAt(e.start)); err != nil {
			return err
		}
	}
	if w.Pose(c.Body).Position == c.Position {
		return nil
	}
	return w.MoveTo(c.Body, geom.PoseAt(c.Position))
}

// lean puts a character's weight on its ground. Being carried does not wake that.
func (w *World) lean(c *Character, def *CharacterDef, moved bool) {
	id := w.moverOf(c.Ground.Body)
	if m := &w.motions.Items[id]; m.kind == Dynamic && (moved || m.awake != 0) {
		// A body far lighter than the character would be shot out from under it.
		const heaviest = 10
		mass := min(def.Mass, heaviest*float64(w.movers.Items[id].mass))
		w.press(c.Ground.Body, geom.V(0, w.settings.Items[0].gravity.Y*def.GravityScale*mass, 0), c.Ground.Point)
	}
}

// press applies a steady load at a point, which does not keep a resting body from falling asleep.
func (w *World) press(b Body, force, point geom.Vec3) {
	id := w.moverOf(b)
	before := w.motions.Items[id]
	if w.ApplyForceAt(b, force.ClampLen(maxMagnitude), point) == nil && before.awake != 0 {
		*w.motions.Mut(id) = before
	}
}

// refitCharacter keeps the collider of a character's body like the character.
func (w *World) refitCharacter(c *Character, def *CharacterDef) error {
	id := w.bodies.Items[w.bodySlot(c.Body)].collider
	if id == 0 {
		return nil
	}
	collider := w.colliderHandle(id)
	old := w.ColliderDef(collider)
	fitted := old
	def.fit(&fitted, c.Crouching)
	if fitted.Layer != old.Layer || fitted.Mask != old.Mask || fitted.Shape.Kind() != old.Shape.Kind() || w.colliders.Items[id].offset == 0 {
		return w.SetColliderDef(collider, fitted)
	}
	if fitted.Shape != old.Shape || fitted.Offset != old.Offset {
		w.resizeCollider(id, fitted.Shape.geo.Size, fitted.Offset) // Crouching does not take it out of a sensor.
	}
	return nil
}
