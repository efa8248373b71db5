package nav

import (
	"cmp"
	"fmt"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/nav/navmesh"
)

// Agent takes its entity to a target, round walls and other agents. The entity's position is its feet.
//
// It moves the entity's Transform; or sets the Input of its Character, or the velocity of its dynamic Body, if it has
// one. Agents also avoid every Character that is no agent.
//
// Start from [NewAgent]. A literal with no Acceleration gets the defaults for the numbers that it leaves out.
type Agent struct {
	Target Target
	// Speed is in m/s, and Acceleration in m/s². It may brake or swerve harder, to avoid another.
	Speed, Acceleration float64
	// TurnRate is how quickly it comes to face the way it walks, per second. Zero leaves its rotation alone.
	TurnRate float64
	// Radius is the room that it keeps from other agents. Zero means that of its Character, or else of its surface.
	Radius float64
	// StopDistance is how far from the target's position it stops. It never walks into an agent or a Character that it chases.
	StopDistance float64
	// Priority makes agents with a lower one give way.
	Priority int16
	// Filter says which areas it may enter, and what they cost.
	Filter navmesh.Filter
	// Surface is the entity of its [Surface]. Zero means the one for the smallest agents that it fits, or else the largest.
	Surface ecs.Entity
	// Manual leaves moving the entity to the game, as for root motion. Velocity is then the one that it wants.
	Manual bool

	// Status and Velocity are the outcome of the last tick.
	Status   Status    `json:"-"`
	Velocity geom.Vec3 `json:"-"`
}

// NewAgent returns an agent that runs to a target at 3.5 m/s.
func NewAgent(target Target) Agent {
	return Agent{Target: target, Speed: 3.5, Acceleration: 30, TurnRate: 10}
}

// SetDefaults gives what a scene file's agent starts from.
func (a *Agent) SetDefaults() { *a = NewAgent(Target{}) }

// mend fills in a literal.
func (a *Agent) mend() {
	if a.Acceleration == 0 {
		usual := NewAgent(Target{})
		a.Speed, a.Acceleration, a.TurnRate = cmp.Or(a.Speed, usual.Speed), usual.Acceleration, cmp.Or(a.TurnRate, usual.TurnRate)
	}
}

// Validate reports a field that is out of range.
func (a *Agent) Validate() error {
	if !(a.TurnRate >= 0) {
		return fmt.Errorf("turnRate is %v, but must be 0 or more", a.TurnRate)
	}
	member := navmesh.Agent{
		Target: a.Target.Point, Radius: cmp.Or(a.Radius, 1), Speed: a.Speed, Acceleration: a.Acceleration, StopDistance: a.StopDistance, Filter: a.Filter,
	}
	return member.Validate()
}

// A Target is where an agent is going: see [To] and [Chase]. The zero value is none, and the agent stands still.
type Target struct {
	Point  geom.Vec3
	Entity ecs.Entity
	// HasPoint is set if Point is the target.
	HasPoint bool
}

// To is a point to go to.
func To(point geom.Vec3) Target { return Target{Point: point, HasPoint: true} }

// Chase is an entity to follow wherever it goes. The agent stands still once it is gone.
func Chase(e ecs.Entity) Target { return Target{Entity: e} }

// Status says what an agent is doing.
type Status = navmesh.Status

// The statuses, as in [navmesh.Status].
const (
	StatusIdle        = navmesh.Idle
	StatusMoving      = navmesh.Moving
	StatusArrived     = navmesh.Arrived
	StatusUnreachable = navmesh.Unreachable
	StatusStuck       = navmesh.Stuck
	StatusOnLink      = navmesh.OnLink
	StatusOffMesh     = navmesh.OffMesh
	StatusInvalid     = navmesh.Invalid
)

// Arrived is the event of an agent coming to the end of its path.
type Arrived struct {
	Agent ecs.Entity
	// Reached is false if there is no way to the target, and the agent is as near as it can get.
	Reached bool
}

// Stuck is the event of an agent having got nowhere for two seconds. It goes on trying.
type Stuck struct{ Agent ecs.Entity }

// LinkEntered is the event of an agent starting to cross a [Link]. One that is Manual is the game's to bring to To.
type LinkEntered struct {
	Agent, Link ecs.Entity
	From, To    geom.Vec3
}
