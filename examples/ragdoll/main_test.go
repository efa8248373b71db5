package main

import (
	"testing"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

func TestRagdollsHoldTogetherWithinTheirLimitsAndComeToRest(t *testing.T) {
	game := takttest.Start(t, newGame())
	game.Ticks(200)
	game.Tap(blast)
	game.Ticks(900)
	joints := ecs.NewQuery1(ecs.Read[systems.Joint]())
	joints.Each(game.World, func(e ecs.Entity, j *systems.Joint) {
		state, _ := systems.JointState(game.World, e)
		if state.Slide.Len() > 0.01 || j.Type == physics.HingeJoint && (state.Turn.X < j.Lower-0.05 || state.Turn.X > j.Upper+0.05) {
			t.Errorf("%v has come apart or past its limits: %+v", e, state)
		}
		if height := ecs.Get[systems.Transform](game.World, e).Position.Y; height < 0.03 || systems.IsAwake(game.World, e) {
			t.Errorf("%v is at height %g, or awake", e, height)
		}
	})
	if n := joints.Count(game.World); n != 30 {
		t.Errorf("there are %d joints", n)
	}
}
