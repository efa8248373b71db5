package transport

import (
	"errors"
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// Faults makes a good network bad, for testing.
type Faults struct {
	RoundTrip time.Duration // added, half in each direction
	Loss      float64       // of packets, in each direction
}

// socket applies Faults below QUIC, so that its handshake and stream suffer too.
// Only the plain methods of the socket show, which stops quic-go from going round it.
type socket struct {
	net.PacketConn
	faults Faults
	sent   atomic.Int64

	spared   sync.Map // of addresses whose own sockets apply faults
	incoming chan packet
	outgoing chan packet
	wake     chan struct{} // a read deadline has passed
	closed   chan struct{}
}

type packet struct {
	data []byte
	peer net.Addr
	due  time.Time
}

const (
	headerBytes = 28
	inFlight    = 8192 // packets
)

func newSocket(conn net.PacketConn, faults Faults) *socket {
	s := &socket{PacketConn: conn, faults: faults, closed: make(chan struct{}), wake: make(chan struct{}, 1)}
	if faults != (Faults{}) {
		s.incoming, s.outgoing = make(chan packet, inFlight), make(chan packet, inFlight)
		go s.receive()
		go s.transmit()
	}
	return s
}

// spare leaves a peer's packets alone until the result is called.
func (s *socket) spare(peer net.Addr) (undo func()) {
	s.spared.Store(peer.String(), true)
	return func() { s.spared.Delete(peer.String()) }
}

func (s *socket) impair(queue chan packet, data []byte, peer net.Addr) {
	p := packet{slices.Clone(data), peer, time.Now()}
	if _, spared := s.spared.Load(peer.String()); !spared {
		p.due = p.due.Add(s.faults.RoundTrip / 2)
		if rand.Float64() < s.faults.Loss {
			return
		}
	}
	select {
	case queue <- p:
	default:
	}
}

// read passes over the errors by which a system reports a packet that was lost or too large, as Windows does.
func (s *socket) read(buffer []byte) (int, net.Addr, error) {
	for {
		n, peer, err := s.PacketConn.ReadFrom(buffer)
		if _, ofOnePacket := errors.AsType[syscall.Errno](err); !ofOnePacket {
			return n, peer, err
		}
		time.Sleep(time.Millisecond) // in case it lasts
	}
}

func (s *socket) receive() {
	buffer := make([]byte, 2048)
	for n, peer, err := s.read(buffer); err == nil; n, peer, err = s.read(buffer) {
		s.impair(s.incoming, buffer[:n], peer)
	}
}

func (s *socket) transmit() {
	for {
		select {
		case p := <-s.outgoing:
			time.Sleep(time.Until(p.due))
			_, _ = s.PacketConn.WriteTo(p.data, p.peer) // a failure is one more loss
		case <-s.closed:
			return
		}
	}
}

func (s *socket) ReadFrom(buffer []byte) (int, net.Addr, error) {
	if s.incoming == nil {
		return s.read(buffer)
	}
	select {
	case p := <-s.incoming:
		time.Sleep(time.Until(p.due))
		return copy(buffer, p.data), p.peer, nil
	case <-s.wake:
		return 0, nil, os.ErrDeadlineExceeded
	case <-s.closed:
		return 0, nil, net.ErrClosed
	}
}

func (s *socket) WriteTo(data []byte, peer net.Addr) (int, error) {
	s.sent.Add(int64(len(data) + headerBytes))
	if s.outgoing == nil {
		// A failure, as while a laptop changes networks, is a lost packet. To QUIC it would be the end.
		_, _ = s.PacketConn.WriteTo(data, peer)
	} else {
		s.impair(s.outgoing, data, peer)
	}
	return len(data), nil
}

// SetReadDeadline serves quic-go's one use of it: a deadline of now, to stop its reader.
func (s *socket) SetReadDeadline(t time.Time) error {
	if s.incoming == nil {
		return s.PacketConn.SetReadDeadline(t)
	}
	if !t.IsZero() && len(s.wake) == 0 {
		s.wake <- struct{}{}
	}
	return nil
}

// SetReadBuffer and SetWriteBuffer leave the system's sizes, which are ample for
// inputs. Without them, quic-go prints a warning.
func (s *socket) SetReadBuffer(int) error  { return nil }
func (s *socket) SetWriteBuffer(int) error { return nil }

// drain lets delayed farewells go out.
func (s *socket) drain() {
	if s.outgoing != nil {
		time.Sleep(s.faults.RoundTrip/2 + 20*time.Millisecond)
	}
}

func (s *socket) Close() error {
	close(s.closed)
	return s.PacketConn.Close()
}
