package room

import (
	"errors"
	"net"
	"os"
	"time"

	"github.com/takt3d/takt/internal/net/relaywire"
)

// ReadFrom returns the next packet, by whichever route it came.
func (r *Room) ReadFrom(buffer []byte) (int, net.Addr, error) {
	select {
	case p := <-r.incoming:
		return copy(buffer, p.data), p.from, nil
	case <-r.wake:
		return 0, nil, os.ErrDeadlineExceeded
	case <-r.closed:
		return 0, nil, net.ErrClosed
	}
}

// WriteTo sends a packet to a member by the best route. It never waits.
func (r *Room) WriteTo(data []byte, to net.Addr) (int, error) {
	member := to.(relaywire.Member)
	if p := r.working(member); p != nil && !r.socketOnly.Load() {
		p.channel.send(data)
	} else if len(r.outgoing) < queued/2 { // the rest is for heartbeats and claims
		r.send(relaywire.Packet(member, data))
	}
	return len(data), nil
}

// KeepToSocket sends all further packets by the relay. A browser that closes a page flushes its WebSockets, but not its channels.
func (r *Room) KeepToSocket() { r.socketOnly.Store(true) }

// SetReadDeadline serves quic-go's one use of it: a deadline of now, to stop its reader.
func (r *Room) SetReadDeadline(t time.Time) error {
	if !t.IsZero() {
		offer(r.wake, struct{}{})
	}
	return nil
}

// SetDeadline is not needed.
func (*Room) SetDeadline(time.Time) error { return errors.ErrUnsupported }

// SetWriteDeadline is not needed.
func (*Room) SetWriteDeadline(time.Time) error { return errors.ErrUnsupported }

// LocalAddr returns this member.
func (r *Room) LocalAddr() net.Addr { return r.Self() }

// Close leaves the room, after giving the last packets a moment to go out.
func (r *Room) Close() error {
	time.Sleep(linger)
	r.cancel(net.ErrClosed)
	close(r.closed)
	r.running.Wait()
	return nil
}
