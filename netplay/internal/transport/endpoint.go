package transport

import (
	"context"
	"fmt"
	"net"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/takt3d/takt/netplay/internal/match"
	"github.com/takt3d/takt/netplay/internal/wire"
)

const (
	// DefaultPort is the UDP port of an address that names none.
	DefaultPort = 7477

	connectTimeout = 15 * time.Second
	// maxConnections counts those that have yet to prove the secret.
	maxConnections = 64
)

// Endpoint is a UDP socket with its links.
type Endpoint struct {
	ctx      context.Context
	cancel   context.CancelCauseFunc
	socket   *socket
	quic     *quic.Transport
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

func open(address string, faults Faults) (*Endpoint, error) {
	conn, err := net.ListenPacket("udp", address)
	if err != nil {
		return nil, err
	}
	e := &Endpoint{socket: newSocket(conn, faults), accepted: make(chan match.Link, maxConnections)}
	e.quic = &quic.Transport{Conn: e.socket}
	e.ctx, e.cancel = context.WithCancelCause(context.Background())
	return e, nil
}

// Listen hosts on an address.
func Listen(address, secret string, faults Faults) (*Endpoint, error) {
	key, err := stretch(secret)
	if err != nil {
		return nil, err
	}
	config, err := hostTLS()
	if err != nil {
		return nil, err
	}
	e, err := open(withPort(address), faults)
	if err != nil {
		return nil, fmt.Errorf("cannot host: %w", err)
	}
	listener, err := e.quic.Listen(config, quicConfig())
	if err != nil {
		e.Close()
		return nil, fmt.Errorf("cannot host: %w", err)
	}
	e.running.Go(func() {
		slots := make(chan struct{}, maxConnections)
		for conn, err := listener.Accept(e.ctx); err == nil; conn, err = listener.Accept(e.ctx) {
			if len(slots) == cap(slots) {
				_ = conn.CloseWithError(0, "the host is busy")
				continue
			}
			slots <- struct{}{}
			e.running.Go(func() {
				if err := e.admit(conn, key); err != nil {
					_ = conn.CloseWithError(0, err.Error())
				}
				<-slots
			})
		}
	})
	return e, nil
}

func (e *Endpoint) admit(conn *quic.Conn, key []byte) error {
	ctx, cancel := context.WithTimeout(e.ctx, connectTimeout)
	defer cancel()
	stop := context.AfterFunc(ctx, func() { _ = conn.CloseWithError(0, "the secret was not given in time") })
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
	l.serve(conn, stream, wire.MaxFromClient)
	return nil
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
	e, err := open(local, faults)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot join %s: %w", address, err)
	}
	l := newLink(e.ctx)
	e.running.Go(func() { l.cancel(e.connect(l, host, secret)) })
	return e, l, nil
}

func (e *Endpoint) connect(l *link, host *net.UDPAddr, secret string) error {
	key, err := stretch(secret)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(l.ctx, connectTimeout)
	defer cancel()
	conn, err := e.quic.Dial(ctx, host, clientTLS(), quicConfig())
	if err != nil {
		return fmt.Errorf("no host answers at %s; check the address, and that its UDP port is open", host)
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
		return explain(err)
	}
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
