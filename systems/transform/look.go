package transform

import (
	"math"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
)

// The controls that turn a [Look] and a [FlyCamera], in radians: the captured
// mouse and the right stick. Rebind them to change the sensitivity or invert one.
var (
	LookYaw   = input.NewMotion("look.yaw", input.MouseX.Times(-0.1*geom.Degree), input.PadRightX.Times(-3))
	LookPitch = input.NewMotion("look.pitch", input.MouseY.Times(-0.1*geom.Degree), input.PadRightY.Times(2))
)

// maxPitch stops just short of straight up, where yaw has no meaning.
const maxPitch = math.Pi/2 - 0.01

// Look is a component that holds where a player is looking. Each tick turns it by
// that player's [LookYaw] and [LookPitch], so aiming is part of the simulation.
type Look struct {
	Player     int
	Yaw, Pitch float64
}

// Rotation returns the rotation of the view.
func (l Look) Rotation() geom.Quat { return geom.Euler(l.Yaw, l.Pitch, 0) }

// Direction returns the unit vector along the view.
func (l Look) Direction() geom.Vec3 { return l.Rotation().Rotate(geom.V(0, 0, -1)) }

// Walk turns the levels of two axes into a level direction, no longer than 1.
func (l Look) Walk(right, forward float64) geom.Vec3 {
	return geom.AxisAngle(worldUp, l.Yaw).Rotate(geom.V(right, 0, -forward).ClampLen(1))
}

// Turned returns l Turned by two angles, with the pitch kept short of straight up and down.
func (l Look) Turned(yaw, pitch float64) Look {
	return Look{l.Player, geom.WrapAngle(l.Yaw + yaw), geom.Clamp(l.Pitch+pitch, -maxPitch, maxPitch)}
}

func (l Look) hasPlayer() bool { return l.Player >= 0 && l.Player < input.MaxPlayers }

var looks = ecs.NewQuery1(ecs.Write[Look]())

func turnLooks(w *ecs.World) {
	looks.Each(w, func(_ ecs.Entity, l *Look) {
		if l.hasPlayer() {
			*l = l.Turned(LookYaw.Of(l.Player).Delta(w), LookPitch.Of(l.Player).Delta(w))
		}
	})
}

// Live returns l with the movement of the mouse that no tick has seen yet. It is for frames.
func (l Look) Live(w *ecs.World) Look {
	if !l.hasPlayer() {
		return l
	}
	return l.Turned(LookYaw.Of(l.Player).Pending(w), LookPitch.Of(l.Player).Pending(w))
}
