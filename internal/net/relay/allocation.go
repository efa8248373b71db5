package relay

import (
	"errors"
	"net"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// portRange is the TURN allocations of one room.
type portRange struct {
	id      string
	metrics *metrics

	mutex     sync.Mutex
	ports     map[int]*allocation // nil once the room has closed
	made      int
	allowance *rate.Limiter // of the whole room, since a member may hold many allocations
}

// allocation is a net.PacketConn that exists only in memory.
type allocation struct {
	room     *portRange
	address  *net.UDPAddr
	incoming chan datagram
}

type datagram struct {
	data []byte
	from *net.UDPAddr
}

func (r *portRange) allocate(ip net.IP) (*allocation, error) {
	const firstPort, ports = 49152, 16384 // the dynamic ones
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.ports == nil || len(r.ports) >= maxAllocations {
		return nil, errors.New("the room has all the allocations that it may")
	}
	if r.allowance == nil {
		r.allowance = rate.NewLimiter(2*byteRate, byteBurst)
	}
	for r.made++; r.ports[firstPort+r.made%ports] != nil; {
		r.made++
	}
	a := &allocation{room: r, address: &net.UDPAddr{IP: ip, Port: firstPort + r.made%ports}, incoming: make(chan datagram, queued)}
	r.ports[a.address.Port] = a
	r.metrics.allocations.Inc()
	return a, nil
}

func (r *portRange) close() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, a := range r.ports {
		r.free(a)
	}
	r.ports = nil
}

func (r *portRange) free(a *allocation) {
	if r.ports[a.address.Port] == a {
		delete(r.ports, a.address.Port)
		close(a.incoming)
		r.metrics.allocations.Dec()
	}
}

func (a *allocation) ReadFrom(buffer []byte) (int, net.Addr, error) {
	d, open := <-a.incoming
	if !open {
		return 0, nil, net.ErrClosed
	}
	return copy(buffer, d.data), d.from, nil
}

func (a *allocation) WriteTo(data []byte, to net.Addr) (int, error) {
	r := a.room
	r.mutex.Lock()
	defer r.mutex.Unlock()
	address, _ := to.(*net.UDPAddr)
	var peer *allocation
	if address != nil {
		peer = r.ports[address.Port]
	}
	if peer == nil || !peer.address.IP.Equal(address.IP) || len(peer.incoming) == queued || !r.allowance.AllowN(time.Now(), max(len(data), leastCost)) {
		r.metrics.dropped.Inc()
		return len(data), nil
	}
	peer.incoming <- datagram{slices.Clone(data), a.address}
	r.metrics.turnBytes.Add(float64(len(data)))
	return len(data), nil
}

func (a *allocation) Close() error {
	a.room.mutex.Lock()
	defer a.room.mutex.Unlock()
	a.room.free(a)
	return nil
}

func (a *allocation) LocalAddr() net.Addr            { return a.address }
func (*allocation) SetDeadline(time.Time) error      { return errors.ErrUnsupported }
func (*allocation) SetReadDeadline(time.Time) error  { return errors.ErrUnsupported }
func (*allocation) SetWriteDeadline(time.Time) error { return errors.ErrUnsupported }
