package transport

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"path"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/takt3d/takt/netplay/internal/match"
	"github.com/takt3d/takt/netplay/internal/room"
	"github.com/takt3d/takt/netplay/internal/wire"
)

const (
	// DefaultPort is the UDP port of an address that names none.
	DefaultPort = 7477

	connectTimeout = 15 * time.Second
	// maxConnections counts those that have yet to prove the secret.
	maxConnections = 64
)

// Endpoint is a UDP socket or a relay's room, with its links.
type Endpoint struct {
	// Room is nil for a UDP socket.
	Room *room.Room

	ctx      context.Context
	cancel   context.CancelCauseFunc
	socket   *socket
	quic     *quic.Transport
	key      func() []byte
	host     net.Addr // that a UDP socket joins
	listens  bool
	accepted chan match.Link
	running  sync.WaitGroup
}

func withPort(address string) string {
	if _, _, err := net.SplitHostPort(address); err == nil {
		return address
	}
	if _, err := strconv.Atoi(address); err == nil {
		return ":" + address
	}
	return net.JoinHostPort(strings.Trim(address, "[]"), strconv.Itoa(DefaultPort))
}

// keyOf puts off the slow work until a goroutine of the network needs it.
func keyOf(secret string) func() []byte {
	return sync.OnceValue(func() []byte { return stretch(secret) })
}

func newEndpoint(conn net.PacketConn, key func() []byte, faults Faults) *Endpoint {
	e := &Endpoint{socket: newSocket(conn, faults), key: key, accepted: make(chan match.Link, maxConnections)}
	e.quic = &quic.Transport{Conn: e.socket}
	e.ctx, e.cancel = context.WithCancelCause(context.Background())
	return e
}

func open(address, secret string, faults Faults) (*Endpoint, error) {
	if runtime.GOOS == "js" {
		return nil, errors.New("a page can play only through a relay, such as wss://example.com/room")
	}
	conn, err := net.ListenPacket("udp", address)
	if err != nil {
		return nil, err
	}
	return newEndpoint(conn, keyOf(secret), faults), nil
}

// Enter starts to make or join the room at a relay's URL. Host or Join must follow.
func Enter(at *url.URL, secret string, create bool, faults Faults) *Endpoint {
	key := keyOf(secret)
	r := room.Enter(at, func() []byte { return ticket(key(), path.Base(at.Path)) }, create)
	e := newEndpoint(r, key, faults)
	e.Room = r
	// Nothing runs in a page after this, so the others would wait for it until it timed out.
	forget := onPageClose(func() {
		r.KeepToSocket()
		e.cancel(&closing{})
	})
	context.AfterFunc(e.ctx, forget)
	return e
}

// Listen hosts on a UDP address.
func Listen(address, secret string, faults Faults) (*Endpoint, error) {
	e, err := open(withPort(address), secret, faults)
	if err != nil {
		return nil, fmt.Errorf("cannot host: %w", err)
	}
	if err := e.Host(); err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

// Host starts taking in peers for Accept, unless it has already.
func (e *Endpoint) Host() error {
	if e.listens {
		return nil
	}
	config, err := hostTLS()
	if err != nil {
		return err
	}
	listener, err := e.quic.Listen(config, quicConfig())
	if err != nil {
		return fmt.Errorf("cannot host: %w", err)
	}
	e.listens = true
	e.running.Go(func() {
		slots := make(chan struct{}, maxConnections)
		for conn, err := listener.Accept(e.ctx); err == nil; conn, err = listener.Accept(e.ctx) {
			if len(slots) == cap(slots) {
				_ = conn.CloseWithError(0, "the host is busy")
				continue
			}
			slots <- struct{}{}
			e.running.Go(func() {
				if err := e.admit(conn); err != nil {
					_ = conn.CloseWithError(0, err.Error())
				}
				<-slots
			})
		}
	})
	return nil
}

func (e *Endpoint) admit(conn *quic.Conn) error {
	key := e.key()
	ctx, cancel := context.WithTimeout(e.ctx, connectTimeout)
	defer cancel()
	stop := context.AfterFunc(ctx, func() { _ = conn.CloseWithError(0, match.ErrTimedOut.Error()) })
	stream, err := conn.AcceptStream(ctx)
	if err == nil {
		err = verify(conn, stream, key, "client")
	}
	var simulates []byte
	if err == nil {
		simulates, err = readMessage(stream, 1)
	}
	if err == nil {
		err = prove(conn, stream, key, "host")
	}
	stop()
	if err != nil {
		return err
	}
	if len(simulates) > 0 {
		defer e.socket.spare(conn.RemoteAddr())()
	}
	l := newLink(e.ctx)
	select {
	case e.accepted <- l:
	case <-e.ctx.Done():
	}
	e.attend(l, conn, false)
	l.serve(conn, stream, wire.MaxFromClient)
	return nil
}

// attend starts what runs beside a link whose peer has proved the secret: its figures, and the search for a better route.
func (e *Endpoint) attend(l *link, conn *quic.Conn, guest bool) {
	if e.Room == nil {
		e.running.Go(func() { l.measure(conn, func() string { return room.RouteDirect }) })
		return
	}
	e.running.Go(func() { l.measure(conn, func() string { return e.Room.Route(conn.RemoteAddr()) }) })
	e.running.Go(func() {
		open := conn.AcceptStream
		if guest {
			open = conn.OpenStreamSync
		}
		if signals, err := open(l.ctx); err == nil {
			e.Room.Meet(conn.Context(), conn.RemoteAddr(), signals, guest)
		}
	})
}

// Accept returns a peer who has proved the secret, or nil.
func (e *Endpoint) Accept() match.Link {
	if len(e.accepted) == 0 {
		return nil
	}
	return <-e.accepted
}

// Dial starts joining a host. A failure to connect shows in the link's Err.
func Dial(address, secret string, faults Faults) (*Endpoint, match.Link, error) {
	host, err := net.ResolveUDPAddr("udp", withPort(address))
	if err != nil {
		return nil, nil, fmt.Errorf("cannot join %s: %w", address, err)
	}
	local := ":0"
	if host.IP == nil || host.IP.IsUnspecified() {
		host.IP = net.IPv4(127, 0, 0, 1)
	}
	if host.IP.IsLoopback() {
		local = net.JoinHostPort(host.IP.String(), "0")
	}
	e, err := open(local, secret, faults)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot join %s: %w", address, err)
	}
	e.host = host
	return e, e.Join(), nil
}

// Join starts a new link to the host: the one that was dialled, or whoever leads the room.
func (e *Endpoint) Join() match.Link {
	l := newLink(e.ctx)
	e.running.Go(func() { l.cancel(e.connect(l)) })
	return l
}

func (e *Endpoint) connect(l *link) error {
	key, host := e.key(), e.host
	silent := fmt.Errorf("no host answers at %s; check the address, and that its UDP port is open", host)
	if e.Room != nil {
		if err := e.Room.AwaitEntry(l.ctx); err != nil {
			return err
		}
		host, silent = e.Room.Lead().Host, match.ErrNoAnswer
	}
	ctx, cancel := context.WithTimeout(l.ctx, connectTimeout)
	defer cancel()
	conn, err := e.quic.Dial(ctx, host, clientTLS(), quicConfig())
	if err != nil {
		return silent
	}
	stop := context.AfterFunc(ctx, func() { _ = conn.CloseWithError(0, "") })
	stream, err := conn.OpenStreamSync(ctx)
	if err == nil {
		err = prove(conn, stream, key, "client")
	}
	if simulates := []byte{1}; err == nil {
		if e.socket.faults == (Faults{}) {
			simulates = nil
		}
		err = writeMessage(stream, simulates)
	}
	if err == nil {
		err = verify(conn, stream, key, "host")
	}
	stop()
	if err != nil {
		_ = conn.CloseWithError(0, "")
		if ctx.Err() != nil {
			return match.ErrTimedOut
		}
		return explain(err)
	}
	e.attend(l, conn, true)
	l.serve(conn, stream, wire.MaxFromHost)
	return nil
}

// Address returns the socket's own address.
func (e *Endpoint) Address() string { return e.socket.LocalAddr().String() }

// BytesSent returns what has gone out, with UDP's and IPv4's headers.
func (e *Endpoint) BytesSent() int64 { return e.socket.sent.Load() }

// Close ends every link in good order, and frees the socket.
func (e *Endpoint) Close() {
	e.cancel(&closing{})
	e.running.Wait()
	e.socket.drain()
	_ = e.quic.Close()
	_ = e.socket.Close()
}
