// Package match is the logic of a network game, over any transport and on a clock
// that is passed in.
//
// Every mode is one mechanism. Clients send their own input to the host, which
// joins them into confirmed ticks and sends those to all. The modes differ in
// whether the host waits for a late input, and whether peers run ahead of what is
// confirmed.
package match

import (
	"fmt"
	"time"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/record/inputframe"
	"github.com/takt3d/takt/netplay/internal/wire"
)

// Mode is how a match copes with delay. The numbers go over the wire.
type Mode int

// The modes.
const (
	Rollback Mode = iota
	Lockstep
	Server
)

// Link is a connection to one peer. No method blocks.
type Link interface {
	// Send sends a datagram, which may be lost or overtaken. It does not keep the bytes.
	Send(datagram []byte)
	// SendReliable sends a message that arrives in order with other such. It keeps the bytes.
	SendReliable(message []byte)
	// Receive returns the next message of either kind, or nil.
	Receive() (message []byte, reliable bool)
	// Err returns why the link has ended, once nothing is left to receive.
	Err() error
	// Close ends the link, telling the peer why: "" for a friendly end.
	Close(reason string)
	// Quality returns the latest figures.
	Quality() Quality
}

// Quality is how good a link is.
type Quality struct {
	Ping  time.Duration // a round trip, without the waits for a frame
	Loss  float64       // of the packets sent lately
	Route string
}

// Closed is the error of a link that the peer closed.
type Closed struct{ Reason string }

func (c *Closed) Error() string {
	if c.Reason == "" {
		return "the peer left"
	}
	return wire.Printable(c.Reason)
}

// Game is what a match drives.
type Game struct {
	World *ecs.World
	Build wire.Build
	// Tick runs one tick.
	Tick func(*inputframe.Tick) error
	// Notify is told what happens.
	Notify func(Event)
	// InputDelay is the least number of ticks by which this machine's input is held back.
	InputDelay int
	// LastTick, unless negative, is the confirmed tick to stop on.
	LastTick int64
	// Name is this machine's player's.
	Name string
	// Resumes leaves a client that loses its host adrift, for the caller to find it one. Otherwise its match ends.
	Resumes bool
}

// EventKind says what an [Event] reports.
type EventKind uint8

// The kinds. Package netplay documents them.
const (
	Connected EventKind = iota + 1
	RosterChanged
	Started
	PlayerJoined
	PlayerLeft
	Desynced
	Ended
	Interrupted
	Resumed
)

// Event is something that happened in a match.
type Event struct {
	Kind   EventKind
	Player int
	Tick   uint64
	Err    error
	// Ours and Theirs are saves of the tick that Desynced, as far as they could be had.
	Ours, Theirs []byte
}

// Match is a [Host] or a [Client].
type Match interface {
	// Advance does a frame's work: it receives, runs ticks and sends. Due is the
	// number of ticks that the clock has made due.
	Advance(now time.Duration, due int) (Pace, error)
	SetReady(ready bool)
	Roster() []wire.Peer
	Seat() int
	// Playing reports whether the match has taken over the world, and not yet ended.
	Playing() bool
	Ended() bool
	// Verified returns the number of ticks that have been run with confirmed input.
	Verified() uint64
	Stats() Stats
	// Leave ends the match here, with the world on its last confirmed tick.
	Leave()
}

// Pace is what the frame loop should do about time.
type Pace struct {
	// Speed is the rate at which the clock should run, near 1.
	Speed float64
	// Stalled says that fewer ticks ran than were due.
	Stalled bool
}

// Stats describes how a match is going.
type Stats struct {
	RoundTrip        time.Duration
	Predicted, Delay int // ticks
	Rollbacks        int
	RollbackDepth    int     // ticks, of the latest
	Link             Quality // to the host; on the host, to the farthest peer
}

const (
	// Timeout is how long a peer may be silent, or hold the others up.
	Timeout = 5 * time.Second
	// loadTimeout is how long a peer may take over the world's state.
	loadTimeout  = 60 * time.Second
	sendInterval = time.Second / 30
	// history is how many ticks of input are kept, and so how far behind a peer may fall.
	history = 4096
)

// ring holds the input of recent ticks.
type ring struct {
	ticks [history]inputframe.Tick
	tags  [history]uint64 // tick + 1
}

func (r *ring) get(tick uint64) *inputframe.Tick {
	if r.tags[tick%history] != tick+1 {
		return nil
	}
	return &r.ticks[tick%history]
}

// put returns the emptied slot of a tick.
func (r *ring) put(tick uint64) *inputframe.Tick {
	r.tags[tick%history] = tick + 1
	r.ticks[tick%history].Reset()
	return &r.ticks[tick%history]
}

// take stores the ticks of a packet that are new, and returns the first that is still missing.
func (r *ring) take(p *wire.Packet, next uint64) uint64 {
	for i := range p.Ticks {
		if tick := p.First + uint64(i); tick >= next && tick < next+history/2 && r.get(tick) == nil {
			r.put(tick).CopyFrom(&p.Ticks[i])
		}
	}
	for r.get(next) != nil {
		next++
	}
	return next
}

func desyncError(tick uint64) error {
	return fmt.Errorf("the simulation differs from the host's after tick %d", tick)
}
