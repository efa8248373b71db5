// Package fleet runs a game as a dedicated server among many: it has a health check and
// Prometheus metrics, drains on SIGTERM, and can be managed by Agones.
//
//	app.Use(netplay.Plugin(netplay.Server), fleet.Plugin)
//
// That adds --metrics, --agones and --drain. It is a package of its own so that only servers
// need link it. docs/servers.md is the guide.
package fleet

import (
	"errors"
	"fmt"
	"net"
	"sync/atomic"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/net/service"
	"github.com/takt3d/takt/netplay"
)

// stuckAfter is how long a frame may take before the server counts as unhealthy.
const stuckAfter = 5 * time.Second

type server struct {
	loop    *loop.Loop
	session *netplay.Session
	metrics *metrics
	agones  *agones // nil without --agones

	address   string
	useAgones bool
	drain     time.Duration
	idle      time.Duration

	emptySince time.Time // zero while there are players, or none is expected
	drainEnds  time.Time

	// For other goroutines.
	status atomic.Pointer[status]
}

// status is the server as of its last frame.
type status struct {
	at       time.Time
	players  int
	draining bool
}

// Plugin adds what a dedicated server needs. Use it after netplay.Plugin.
func Plugin(app *takt.App) {
	s := &server{loop: loop.Of(app), session: netplay.SessionOf(app.World())}
	flags := app.Flags()
	flags.StringVar(&s.address, "metrics", "", "serve /metrics and /healthz on `ADDR`, such as :9090")
	flags.BoolVar(&s.useAgones, "agones", false, "report to the Agones sidecar")
	flags.DurationVar(&s.drain, "drain", 25*time.Second, "how long a dedicated host's players may go on after SIGTERM")
	flags.DurationVar(&s.idle, "idle", time.Minute, "with --agones, how long an allocated server may be empty before it shuts down")
	app.OnStart(func() error { return s.start(app) })
}

func (s *server) start(app *takt.App) error {
	dedicated := s.session.Hosting() && s.session.Player() == netplay.Spectator
	if s.useAgones && !dedicated {
		return loop.Usagef("--agones needs --host and --dedicated")
	}
	if !dedicated && s.address == "" {
		return nil
	}
	s.status.Store(&status{at: time.Now()})
	app.AfterFrame(s.afterFrame)
	if dedicated {
		s.loop.Drained = s.drained
	}
	if s.address != "" {
		listener, err := net.Listen("tcp", s.address)
		if err != nil {
			return fmt.Errorf("cannot serve --metrics: %w", err)
		}
		s.metrics = newMetrics()
		app.OnStop(service.Serve(listener, service.Handler(s.health, s.metrics.registry)))
		fmt.Fprintf(s.loop.Stderr, "metrics on http://%s/metrics\n", listener.Addr())
	}
	if s.useAgones {
		s.agones = startAgones(&s.status, s.session.Secret(), s.loop.Warn)
		app.OnStop(s.agones.shutDown)
	}
	return nil
}

func (s *server) health() error {
	switch now := s.status.Load(); {
	case now.draining:
		return errors.New("draining")
	case time.Since(now.at) > stuckAfter:
		return errors.New("no frame has ended lately")
	}
	return nil
}

func (s *server) afterFrame() error {
	now := &status{at: time.Now(), draining: !s.drainEnds.IsZero()}
	for _, p := range s.session.Peers() {
		if p.Player != netplay.Spectator {
			now.players++
		}
	}
	before := s.status.Swap(now)
	if s.metrics != nil {
		s.metrics.note(s.loop, s.session.Stats(), now, before)
	}
	switch {
	case s.agones == nil || !s.agones.allocated.Load() || now.players > 0:
		s.emptySince = time.Time{}
	case s.emptySince.IsZero():
		s.emptySince = now.at
	case now.at.Sub(s.emptySince) > s.idle:
		fmt.Fprintf(s.loop.Stderr, "empty for %v, so shutting down\n", s.idle)
		s.loop.Quit()
	}
	return nil
}

// drained is asked before each frame once SIGTERM has come.
func (s *server) drained() bool {
	players := s.status.Load().players
	if s.drainEnds.IsZero() {
		s.drainEnds, s.session.Locked = time.Now().Add(s.drain), true
		fmt.Fprintf(s.loop.Stderr, "draining %d players, for up to %v\n", players, s.drain)
	}
	return players == 0 || time.Now().After(s.drainEnds)
}
