package netplay

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/base/atomicfile"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/netplay/internal/match"
)

// Plugin adds netplay to a game, with the mode that it hosts in unless --net-mode says otherwise.
func Plugin(mode Mode) takt.Plugin {
	return func(app *takt.App) {
		l := loop.Of(app)
		s := store.Local[Session](l.Store())
		s.Mode, s.loop, s.local, s.epoch, s.tokens = mode, l, l.Driver, time.Now(), map[string]uint64{}
		s.flags.define(app.Flags(), s)
		l.Driver = (*driver)(s)
		app.Update(s.showOverlay, ecs.Named("network overlay"), ecs.Late())
		l.InMatch = func() bool { return s.Status() == Playing }
		l.OnStart = append(l.OnStart, s.startFromFlags)
		l.BeforeFrame = append(l.BeforeFrame, s.holdClock)
		l.BeforeResults = append(l.BeforeResults, s.Leave)
		l.OnStop = append(l.OnStop, func() error {
			s.Leave()
			s.closing.Wait()
			return nil
		})
	}
}

// holdClock undoes whatever update did to the clock, before that makes ticks due:
// one player cannot pause or slow the others.
func (s *Session) holdClock() error {
	if s.Status() == Playing {
		s.loop.Clock().SetScale(s.speed)
		s.loop.Clock().SetPaused(false)
	}
	return nil
}

// driver is a Session as the main loop sees it.
type driver Session

func (d *driver) Advance(l *loop.Loop, due int) error {
	s := (*Session)(d)
	if s.match != nil {
		now := time.Since(s.epoch)
		if err := s.stay(now); err != nil {
			return err
		}
		pace, err := s.match.Advance(now, due)
		if err != nil {
			return err
		}
		if s.match.Playing() {
			s.speed = pace.Speed
			if pace.Stalled {
				l.Alpha = 1
			}
			return nil
		}
		if s.match.Ended() {
			s.release()
		}
	}
	// A match that flags began starts from the world as setup left it, and is the whole run.
	if s.flags.active() {
		return nil
	}
	return s.local.Advance(l, due)
}

func (d *driver) Ticks(l *loop.Loop) int64 {
	switch {
	case !d.flags.active():
		return d.local.Ticks(l)
	case d.match != nil:
		return 0 // the match keeps to --ticks by itself, and its clock must not stop short
	}
	return int64(l.World.Tick())
}

func (d *driver) Done(l *loop.Loop) bool {
	if d.flags.active() {
		return d.match == nil
	}
	return d.local.Done(l)
}

func (s *Session) notify(e match.Event) {
	switch e.Kind {
	case match.Connected:
		s.connected, s.tokens[s.place.String()] = true, s.match.(*match.Client).Token
	case match.Desynced:
		e.Err = s.writeEvidence(e)
	case match.Ended:
		e.Err = cmp.Or(s.failure, e.Err)
	}
	ecs.Send(s.loop.World, Event{Kind: EventKind(e.Kind), Player: e.Player, Tick: e.Tick, Err: e.Err})
	if s.flags.active() {
		s.narrate(e)
	} else if e.Kind == match.Desynced {
		s.loop.Warn(e.Err)
	}
}

// maxEvidence bounds the desyncs that one run writes files for.
const maxEvidence = 3

func (s *Session) writeEvidence(e match.Event) error {
	s.desyncs++
	if s.desyncs > maxEvidence || e.Ours == nil {
		return e.Err
	}
	hosts, ours := fmt.Sprintf("desync-%d-host.takt", e.Tick), fmt.Sprintf("desync-%d-player%d.takt", e.Tick, e.Player)
	if s.Hosting() {
		return errors.Join(fmt.Errorf("%w; the host's state is in %s", e.Err, hosts), atomicfile.WriteBytes(hosts, e.Ours))
	}
	if e.Theirs == nil {
		return errors.Join(fmt.Errorf("%w; this state is in %s, and the host no longer has its own", e.Err, ours), atomicfile.WriteBytes(ours, e.Ours))
	}
	return errors.Join(fmt.Errorf("%w; see how with: takt replay diff %s %s", e.Err, hosts, ours),
		atomicfile.WriteBytes(hosts, e.Theirs), atomicfile.WriteBytes(ours, e.Ours))
}
