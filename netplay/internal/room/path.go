package room

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/takt3d/takt/internal/net/relaywire"
)

// The routes to a member.
const (
	RouteDirect    = "direct"
	RouteTURN      = "TURN"
	RouteWebSocket = "WebSocket"
	// routeWebRTC is either of the first two, in a browser that does not say which.
	routeWebRTC = "WebRTC"
)

const (
	probeInterval = 250 * time.Millisecond
	// A path is used while it has been heard within freshFor, which outlasts a hidden tab's timers.
	freshFor = 1300 * time.Millisecond
	// A path that has not worked for firstRetry is made again, and each time the wait doubles.
	firstRetry, longestRetry = 8 * time.Second, 2 * time.Minute
	// linger lets a farewell out before its route closes.
	linger = 100 * time.Millisecond
	// maxBuffered is the bytes that may wait in a channel. An old packet is worse than a lost one.
	maxBuffered = 128 << 10

	maxSignal     = 16 << 10 // bytes
	maxCandidates = 64       // for one path
)

// signal is a line of JSON by which two members set up a channel.
type signal struct {
	Attempt   int    `json:"attempt"`
	Offer     string `json:"offer,omitempty"`
	Answer    string `json:"answer,omitempty"`
	Candidate string `json:"candidate,omitempty"`
}

// description returns an offer, or the answer to one.
func description(sdp, offer string) signal {
	if offer == "" {
		return signal{Offer: sdp}
	}
	return signal{Answer: sdp}
}

// channelConfig is what a data channel needs. Its functions may be called from any goroutine, and do not wait.
type channelConfig struct {
	server         string // of STUN and TURN, as host:port; or ""
	user, password string
	// loopback keeps it to this machine, as the relay is.
	loopback bool
	signal   func(signal)
	receive  func(data []byte)
}

func (c *channelConfig) urls() []string {
	return []string{"stun:" + c.server, "turn:" + c.server + "?transport=udp"}
}

// path is one attempt at a channel. A message of one byte is a probe, and is 1 if its sender hears the receiver.
type path struct {
	channel   *channel
	heard     atomic.Int64 // when, from epoch
	hearsThis atomic.Bool
}

var epoch = time.Now().Add(-time.Hour)

func (p *path) fresh() bool { return time.Since(epoch)-time.Duration(p.heard.Load()) < freshFor }
func (p *path) works() bool { return p != nil && p.fresh() && p.hearsThis.Load() }

func (r *Room) working(member relaywire.Member) *path {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if p := r.paths[member]; p.works() {
		return p
	}
	return nil
}

// Route returns the way that packets to a member go now.
func (r *Room) Route(member net.Addr) string {
	if p := r.working(member.(relaywire.Member)); p != nil {
		return p.channel.route()
	}
	return RouteWebSocket
}

func (r *Room) openPath(member relaywire.Member, send func(signal)) (p *path, err error) {
	p = new(path)
	r.mutex.Lock()
	welcome := r.welcome
	r.mutex.Unlock()
	host := r.url.Hostname()
	config := channelConfig{user: welcome.User, password: welcome.Password, signal: send, loopback: host == "localhost" || net.ParseIP(host).IsLoopback()}
	if welcome.Port > 0 {
		config.server = net.JoinHostPort(host, strconv.Itoa(welcome.Port))
	}
	config.receive = func(data []byte) {
		p.heard.Store(int64(time.Since(epoch)))
		if len(data) == 1 {
			p.hearsThis.Store(data[0] == 1)
		} else if len(data) <= relaywire.MaxPacket {
			r.deliver(member, data)
		}
	}
	if p.channel, err = newChannel(config); err != nil {
		return nil, err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.paths[member] = p
	return p, nil
}

func (r *Room) closePath(member relaywire.Member, p *path) {
	if p == nil {
		return
	}
	r.mutex.Lock()
	if r.paths[member] == p {
		delete(r.paths, member)
	}
	r.mutex.Unlock()
	p.channel.close()
}

// Meet keeps trying for a data channel to a member, until ctx ends. The stream must be one that only that member
// can read and write, since addresses and the channel's keys go over it. One of the two makes the offers.
// A failure needs no report: play goes on by the WebSocket, and Route says so.
func (r *Room) Meet(ctx context.Context, peer net.Addr, stream io.ReadWriter, offers bool) {
	m := &meeting{room: r, member: peer.(relaywire.Member), outgoing: make(chan signal, 2*maxCandidates)}
	incoming := make(chan signal)
	go readSignals(ctx, stream, incoming)
	go func() {
		for s, more := wait(ctx, m.outgoing); more; s, more = wait(ctx, m.outgoing) {
			_ = json.NewEncoder(stream).Encode(s) // it fails only as ctx ends
		}
	}()
	probes := time.NewTicker(probeInterval)
	defer probes.Stop()
	retryAt, patience := time.Now(), firstRetry
	for ctx.Err() == nil {
		if m.path.works() {
			retryAt, patience = time.Now().Add(firstRetry/2), firstRetry
		} else if offers && !time.Now().Before(retryAt) {
			retryAt, patience = time.Now().Add(patience), min(2*patience, longestRetry)
			m.begin(signal{Attempt: m.attempt + 1})
		}
		select {
		case s := <-incoming:
			m.take(s, offers)
		case <-probes.C:
			m.probe()
		case <-ctx.Done():
		}
	}
	time.Sleep(linger)
	r.closePath(m.member, m.path)
}

func readSignals(ctx context.Context, from io.Reader, to chan<- signal) {
	lines := bufio.NewScanner(from)
	lines.Buffer(nil, maxSignal)
	for lines.Scan() {
		var s signal
		if json.Unmarshal(lines.Bytes(), &s) != nil {
			return
		}
		select {
		case to <- s:
		case <-ctx.Done():
			return
		}
	}
}

// meeting is the state of Meet.
type meeting struct {
	room     *Room
	member   relaywire.Member
	outgoing chan signal

	path       *path
	attempt    int
	began      time.Time
	candidates int
}

// begin replaces the path. It answers s if that is an offer, and otherwise makes one.
func (m *meeting) begin(s signal) {
	m.room.closePath(m.member, m.path)
	m.attempt, m.began, m.candidates = s.Attempt, time.Now(), 0
	p, err := m.room.openPath(m.member, func(ours signal) {
		ours.Attempt = s.Attempt
		offer(m.outgoing, ours)
	})
	m.path = p
	if err == nil {
		_ = p.channel.describe(s.Offer) // another attempt follows
	}
}

func (m *meeting) take(s signal, offers bool) {
	switch {
	case s.Offer != "" && !offers && time.Since(m.began) > time.Second:
		m.begin(s)
	case m.path == nil || s.Attempt != m.attempt || m.candidates > maxCandidates:
	case s.Answer != "" && offers:
		m.candidates++
		_ = m.path.channel.accept(s.Answer) // another attempt follows
	case s.Candidate != "":
		m.candidates++
		_ = m.path.channel.addCandidate(s.Candidate) // another may serve
	}
}

func (m *meeting) probe() {
	if m.path == nil {
		return
	}
	probe := []byte{0}
	if m.path.fresh() {
		probe[0] = 1
	}
	m.path.channel.send(probe)
}
