package netplay

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/netplay/internal/match"
	"github.com/takt3d/takt/netplay/internal/transport"
)

type flags struct {
	host, join, secret          string
	relay, page, name           string
	players                     int
	dedicated, spectate, public bool
	faults                      transport.Faults
}

func (f *flags) active() bool { return f.host != "" || f.join != "" }

var modeNames = []string{Rollback: "rollback", Lockstep: "lockstep", Server: "server"}

func (f *flags) define(set *flag.FlagSet, s *Session) {
	set.StringVar(&f.host, "host", "", "host a match on `ADDR`: a relay's room, such as wss://example.com/room, or a UDP port, such as :7477")
	set.StringVar(&f.join, "join", "", "join the match at `ADDR`: a link, a code, a relay's room or a UDP address")
	set.StringVar(&f.relay, "net-relay", "", "use the relay at `URL` for menus, codes and public matches")
	set.StringVar(&f.page, "net-page", "", "make links that open the game's web build at `URL`")
	set.StringVar(&f.name, "net-name", "", "the `name` that other players see")
	set.BoolVar(&f.public, "net-public", false, "put the match in the relay's list, for anyone to join")
	set.BoolVar(&s.Overlay, "net-overlay", false, "show the route, ping, loss and rollbacks")
	set.StringVar(&f.secret, "secret", "", "the match's secret `S`; a host makes one up if it is not given")
	set.IntVar(&f.players, "players", 2, "start the match once `N` players are there")
	set.BoolVar(&f.dedicated, "dedicated", false, "host without playing")
	set.BoolVar(&f.spectate, "spectate", false, "join without playing")
	set.Func("input-delay", "hold this machine's input back by at least `N` ticks", func(text string) (err error) {
		if s.InputDelay, err = strconv.Atoi(text); err != nil || s.InputDelay < 0 || s.InputDelay > maxInputDelay {
			return fmt.Errorf("expected a whole number from 0 to %d", maxInputDelay)
		}
		return nil
	})
	set.Func("net-mode", "host in `MODE`: rollback, lockstep or server", func(text string) error {
		i := slices.Index(modeNames, text)
		s.Mode = Mode(i)
		if i < 0 {
			return errors.New("expected rollback, lockstep or server")
		}
		return nil
	})
	set.Func("net-sim", "add round-trip delay and loss, as `100ms,5%`", f.parseFaults)
}

func (f *flags) parseFaults(text string) (err error) {
	delay, loss, hasLoss := strings.Cut(strings.ReplaceAll(text, " ", ""), ",")
	if f.faults.RoundTrip, err = time.ParseDuration(delay); err == nil && hasLoss {
		f.faults.Loss, err = strconv.ParseFloat(strings.TrimSuffix(loss, "%"), 64)
		f.faults.Loss /= 100
	}
	if err != nil || f.faults.RoundTrip < 0 || f.faults.RoundTrip > 2*time.Second || !(f.faults.Loss >= 0 && f.faults.Loss <= 1) {
		return errors.New("expected a delay of up to 2s and a percentage, as 100ms,5%")
	}
	return nil
}

// warnOfIdleFlags names the flags that nothing will read. A menu's match takes these from its options.
func (s *Session) warnOfIdleFlags() {
	f := &s.flags
	needs := map[string]string{}
	if f.host == "" {
		needs["players"], needs["dedicated"], needs["net-public"] = "--host", "--host", "--host"
	}
	if f.join == "" {
		needs["spectate"] = "--join"
	}
	if !f.active() {
		needs["secret"] = "--host or --join"
	}
	s.loop.Flags.Set.Visit(func(given *flag.Flag) {
		if other := needs[given.Name]; other != "" && given.Value.String() != "false" {
			s.loop.Warn(fmt.Errorf("--%s does nothing without %s", given.Name, other))
		}
	})
}

func tooLate(start uint64, ticks int64) error {
	return loop.Usagef("--ticks %d leaves nothing to play, as it is the match's last tick and this game starts on tick %d", ticks, start)
}

func (s *Session) startFromFlags() (err error) {
	s.warnOfIdleFlags()
	s.Name = cmp.Or(s.flags.name, s.Name)
	start, ticks := s.loop.World.Tick(), s.loop.Flags.Ticks
	joining, wrong := parseDestination(s.flags.join, s.flags.secret, s.relay())
	switch f := &s.flags; {
	case f.host != "" && f.join != "":
		return loop.Usagef("--host and --join do not go together")
	case f.active() && s.loop.Flags.Replay != "":
		return loop.Usagef("--replay does not go with --host or --join")
	case f.players < 1 || f.players > input.MaxPlayers:
		return loop.Usagef("--players is from 1 to %d", input.MaxPlayers)
	case wrong != nil:
		return loop.Usagef("--join: %v", wrong)
	case joining.room != nil && joining.secret == "":
		return loop.Usagef("the link has no secret; use all of it, with what follows its #, or pass --secret")
	case f.join != "" && joining.secret == "":
		return loop.Usagef("--join needs --secret, which the host prints")
	case f.host != "" && start > 0 && ticks >= 0 && int64(start) >= ticks:
		return tooLate(start, ticks)
	case f.join != "":
		err = s.Join(JoinOptions{f.join, f.secret, f.spectate})
	case f.host != "":
		err = s.Host(HostOptions{Address: f.host, Secret: f.secret, Players: f.players, Dedicated: f.dedicated, Public: f.public})
	}
	s.SetReady(true)
	return err
}

// sayHosting tells the terminal how to join a match that --host began.
func (s *Session) sayHosting() {
	if s.flags.host == "" {
		return
	}
	fmt.Fprintf(s.loop.Stderr, "hosting on %s with --secret %s; waiting for %d players\n", s.Address(), s.Secret(), s.flags.players)
	if link := s.Link(); link != "" {
		fmt.Fprintln(s.loop.Stderr, "the link is", link)
	}
}

// narrate tells the terminal of a match that flags began, and ends the run if it went wrong.
func (s *Session) narrate(e match.Event) {
	l := s.loop
	hosting := s.Hosting() && s.failure == nil
	switch {
	case e.Kind == match.Started && l.Flags.Ticks >= 0 && int64(e.Tick) > l.Flags.Ticks:
		l.Fail(tooLate(e.Tick, l.Flags.Ticks))
	case e.Kind == match.PlayerJoined:
		fmt.Fprintf(l.Stderr, "player %d joins on tick %d\n", e.Player, e.Tick)
	case e.Kind == match.PlayerLeft:
		fmt.Fprintf(l.Stderr, "player %d leaves on tick %d\n", e.Player, e.Tick)
	case e.Kind == match.Interrupted:
		fmt.Fprintf(l.Stderr, "interrupted on tick %d: %v\n", e.Tick, e.Err)
	case e.Kind == match.Resumed && s.endpoint.Room != nil && s.endpoint.Room.Lead().Host == s.endpoint.Room.Self():
		fmt.Fprintf(l.Stderr, "taking over as the host on tick %d\n", e.Tick)
	case e.Kind == match.Resumed:
		fmt.Fprintf(l.Stderr, "resuming on tick %d\n", e.Tick)
	case e.Err == nil || e.Kind == match.Ended && l.Flags.Ticks >= 0 && int64(e.Tick) >= l.Flags.Ticks:
	case hosting:
		l.Warn(e.Err)
	case errors.Is(e.Err, ErrHostLeft) && l.Flags.Ticks < 0:
		s.farewell = "The host has left" // a page keeps its last frame, and has no terminal
		l.Warn(e.Err)
	case e.Kind == match.Ended && e.Tick > 0:
		l.Fail(fmt.Errorf("the match ended on tick %d: %w", e.Tick, e.Err))
	default:
		l.Fail(e.Err)
	}
}
