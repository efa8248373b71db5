package netplay

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/netplay/internal/match"
)

// EventKind says what an [Event] reports.
type EventKind uint8

// The kinds of event.
const (
	// Connected: the host has let this machine in, as Player.
	Connected = EventKind(match.Connected)
	// RosterChanged: see [Session.Peers]. On the host, Err says why a peer was refused or dropped.
	RosterChanged = EventKind(match.RosterChanged)
	// Started: the world is now the host's, from Tick on.
	Started = EventKind(match.Started)
	// PlayerJoined and PlayerLeft: Player is in the game from Tick on, or no longer. Tick is the same for everyone.
	PlayerJoined = EventKind(match.PlayerJoined)
	PlayerLeft   = EventKind(match.PlayerLeft)
	// Desynced: Player's simulation differed from the host's after Tick, and has been
	// replaced by it. Err names the files that hold both states.
	Desynced = EventKind(match.Desynced)
	// Ended: the match is over here, and the world is this machine's own again. Err is nil after Leave.
	Ended = EventKind(match.Ended)
	// Interrupted: this machine has lost the host, as Err says, and stands on Tick while it looks for one. Resumed or Ended follows.
	Interrupted = EventKind(match.Interrupted)
	// Resumed: the match goes on from Tick, under the same host or another, which may be this machine.
	Resumed = EventKind(match.Resumed)
)

// Event is what update systems receive, through ecs.Events, as a match goes on.
type Event struct {
	ecs.Presentation
	Kind   EventKind
	Player int
	Tick   uint64
	Err    error
}

// ErrHostLeft is the Err of Ended when the host left in good order.
var ErrHostLeft = match.ErrHostLeft
