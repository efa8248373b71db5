package randomgames

import (
	"math"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/systems"
)

var joints = ecs.NewQuery(ecs.With[systems.Joint]())

func init() {
	join(feature{
		name:   "joints",
		spawns: []func(turn){on(pieces, func(t turn, e ecs.Entity) { t.w.Spawn(piece{}, t.joint(e)) })},
		edits: []func(turn){
			on(pieces, func(t turn, e ecs.Entity) { ecs.Set(t.w, e, t.joint(e)) }),
			change(func(t turn, j *systems.Joint) { j.A = t.any(pieces) }),
			change(func(t turn, j *systems.Joint) { j.Frames[1].Position.X += 0.1 }),
			change(func(t turn, j *systems.Joint) { j.CollideConnected, j.BreakForce = t.oneIn(2), oneOf(t, 0.0, 1e4) }),
			remove[systems.Joint](),
		},
		observe: on(joints, func(t turn, e ecs.Entity) {
			state, _ := systems.JointState(t.w, e)
			t.note(math.Float64bits(state.Force.X))
		}),
	})
}

func (t turn) joint(b ecs.Entity) systems.Joint {
	a, at, axis := oneOf(t, 0, t.any(pieces), t.any(pieces)), systems.WorldTransform(t.w, b).Position, t.Direction()
	return oneOf(t, systems.BallJoint(a, b, at), systems.Weld(a, b, at), systems.Hinge(a, b, at, axis).WithMotor(2, 500),
		systems.Slider(a, b, at, axis).WithLimits(-0.5, 0.5), systems.Rope(a, b, t.point(), at, 4), systems.Spring(a, b, t.point(), at, 2000, 50),
		systems.NoCollision(a, b))
}
