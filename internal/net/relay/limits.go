package relay

import (
	"maps"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// maxMembers is a match's 8 players and 16 spectators, and some who are on their way in or out.
	maxMembers = 32
	// A member may send byteRate a second, and save up byteBurst. Play takes about 10,000; the rest is for sending a world.
	byteRate, byteBurst = 2 << 20, 1 << 20
	// leastCost makes the limit 4,096 packets a second, and controlCost 10 control messages.
	leastCost, controlCost = 512, byteRate / 10
	// queued is how many packets wait for a member. More are lost, as on any full link.
	queued = 128
	// maxAllocations gives a room's host one for each guest and network card, and each guest a few.
	maxAllocations = 256

	helloTimeout = 5 * time.Second
	// silenceTimeout drops a member. It allows for a hidden tab, whose timers may run only once a minute.
	silenceTimeout = 90 * time.Second
	// hostTimeout is how long a host must be silent before another may claim its room.
	hostTimeout = 3 * time.Second
)

// doorman limits the connections that each address has, and how fast it makes them.
type doorman struct {
	most    int
	mutex   sync.Mutex
	callers map[netip.Prefix]*caller
	swept   time.Time
}

type caller struct {
	open  int
	calls *rate.Limiter
}

func newDoorman(most int) *doorman { return &doorman{most: most, callers: map[netip.Prefix]*caller{}} }

// enter returns nil to refuse. Otherwise call the result when the connection ends.
func (d *doorman) enter(from netip.Prefix) (leave func()) {
	const refill = 4 // seconds in which an address may make all of its connections again
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if time.Since(d.swept) > refill*time.Second {
		d.swept = time.Now()
		maps.DeleteFunc(d.callers, func(_ netip.Prefix, c *caller) bool { return c.open == 0 && int(c.calls.Tokens()) >= d.most })
	}
	c := d.callers[from]
	if c == nil {
		c = &caller{calls: rate.NewLimiter(rate.Limit(d.most)/refill, d.most)}
		d.callers[from] = c
	}
	if c.open >= d.most || !c.calls.Allow() {
		return nil
	}
	c.open++
	return func() {
		d.mutex.Lock()
		defer d.mutex.Unlock()
		c.open--
	}
}

// callerOf counts an IPv6 /64 as one address, since one household has all of it.
func callerOf(r *http.Request, proxied bool) netip.Prefix {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // net/http wrote it
	address := peer.Addr()
	if forwarded := strings.Join(r.Header.Values("X-Forwarded-For"), ","); proxied {
		// The proxy adds the last. Any before it are the caller's own words.
		if last, err := netip.ParseAddr(strings.TrimSpace(forwarded[strings.LastIndexByte(forwarded, ',')+1:])); err == nil {
			address = last
		}
	}
	address = address.Unmap()
	prefix, _ := address.Prefix(min(address.BitLen(), 64)) // the length fits
	return prefix
}
