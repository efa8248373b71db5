// Package relay introduces players to each other, and carries their packets where they cannot meet.
// It is not trusted: what it carries is encrypted from end to end, with a secret that it is never told.
package relay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/takt3d/takt/internal/net/service"
)

// Config is what an operator chooses.
type Config struct {
	// Listen is the TCP address of WebSockets, and TURN the UDP address of STUN and TURN: the same unless given.
	Listen, TURN string
	// Metrics, if given, is a TCP address that serves them in place of Listen.
	Metrics string
	// Proxied takes a player's address from the X-Forwarded-For of one proxy.
	Proxied bool
	// MaxRooms bounds the rooms, and MaxPerAddress the connections from one address.
	MaxRooms, MaxPerAddress int
}

// The defaults of a Config.
const (
	DefaultMaxRooms      = 10_000
	DefaultMaxPerAddress = 64
)

// Server is a running relay.
type Server struct {
	config  Config
	address net.Addr
	metrics *metrics
	doorman *doorman
	turn    *turnServer
	stops   []func() error
	ctx     context.Context
	cancel  context.CancelFunc
	serving sync.WaitGroup

	mutex    sync.RWMutex
	rooms    map[string]*room
	public   map[string]map[*room]bool // by game
	draining bool
}

// Start opens a relay's ports.
func Start(config Config) (_ *Server, err error) {
	config.MaxRooms, config.MaxPerAddress = cmp.Or(config.MaxRooms, DefaultMaxRooms), cmp.Or(config.MaxPerAddress, DefaultMaxPerAddress)
	s := &Server{config: config, rooms: map[string]*room{}, public: map[string]map[*room]bool{}, doorman: newDoorman(config.MaxPerAddress)}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.metrics = newMetrics(s)
	defer func() {
		if err != nil {
			err = errors.Join(fmt.Errorf("cannot listen: %w", err), s.Close())
		}
	}()
	listener, err := s.listen()
	if err != nil {
		return nil, err
	}
	s.address = listener.Addr()
	status := service.Handler(s.health, s.metrics.registry)
	if config.Metrics != "" {
		private, err := net.Listen("tcp", config.Metrics)
		if err != nil {
			return nil, errors.Join(err, listener.Close())
		}
		s.stops, status = append(s.stops, service.Serve(private, status)), service.Handler(s.health, nil)
	}
	s.stops = append(s.stops, service.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
			s.accept(w, r)
		} else {
			status.ServeHTTP(w, r)
		}
	})))
	return s, nil
}

// listen opens TCP, and UDP on the same port. If that port is 0, it looks for one that is free for both.
func (s *Server) listen() (net.Listener, error) {
	for tries := 1; ; tries++ {
		listener, err := net.Listen("tcp", s.config.Listen)
		if err != nil {
			return nil, err
		}
		host, wanted, _ := net.SplitHostPort(s.config.Listen) // it has just been listened on
		same := net.JoinHostPort(host, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
		s.turn, err = startTURN(cmp.Or(s.config.TURN, same), s.metrics)
		if err == nil {
			s.stops = append(s.stops, s.turn.close)
			return listener, nil
		}
		err = errors.Join(err, listener.Close())
		if wanted != "0" || tries == 10 {
			return nil, err
		}
	}
}

// Address returns the TCP address, with its port.
func (s *Server) Address() string { return s.address.String() }

var errDraining = errors.New("the relay is shutting down")

func (s *Server) health() error {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	if s.draining {
		return errDraining
	}
	return nil
}

// Rooms returns how many there are.
func (s *Server) Rooms() int {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	return len(s.rooms)
}

// Drain refuses new rooms and fails the health check, and returns once the rooms are empty or ctx ends.
func (s *Server) Drain(ctx context.Context) {
	s.mutex.Lock()
	s.draining = true
	s.mutex.Unlock()
	for s.Rooms() > 0 && ctx.Err() == nil {
		time.Sleep(50 * time.Millisecond)
	}
}

// Close ends every connection.
func (s *Server) Close() (err error) {
	s.cancel()
	for _, stop := range s.stops {
		err = errors.Join(err, stop())
	}
	s.serving.Wait()
	return err
}
