// Package room is a player's side of a relay. A Room is a net.PacketConn whose addresses are its
// members. A packet goes by the relay's WebSocket until a WebRTC data channel to that member works,
// and whenever that stops working, so what runs over it never sees a route or an address change.
package room

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/takt3d/takt/internal/net/relaywire"
	"github.com/takt3d/takt/netplay/internal/wire"
)

const (
	dialTimeout = 10 * time.Second
	// hostPatience is how long a guest waits for a room to appear, as it must when both are started together.
	hostPatience = 5 * time.Second
	// slowEntry is how long a first try must have taken to earn a second: a page that compiles its shaders misses the relay's deadline.
	slowEntry = 4 * time.Second
	// missedBeats is how many heartbeats may go unanswered. Counting them, and not time, forgives a freeze.
	missedBeats = 3
	queued      = 512 // packets, in each direction
)

// socket is a WebSocket of binary frames. Closing it ends a read or a write.
type socket interface {
	read() ([]byte, error)
	write(frame []byte) error
	close()
}

// Room is a member's connection to a room, which it makes again whenever it breaks.
type Room struct {
	url     *url.URL
	hello   relaywire.Hello
	ctx     context.Context
	cancel  context.CancelCauseFunc
	running sync.WaitGroup
	entered chan struct{}

	incoming chan packet
	outgoing chan []byte
	wake     chan struct{} // a read deadline has passed
	closed   chan struct{}

	linked, socketOnly atomic.Bool

	mutex   sync.Mutex
	welcome relaywire.Welcome
	listing relaywire.Listing
	paths   map[relaywire.Member]*path
}

type packet struct {
	data []byte
	from relaywire.Member
}

// Enter starts to make or join the room at a URL. Ticket is called in the background, as it is slow.
func Enter(at *url.URL, ticket func() []byte, create bool) *Room {
	r := &Room{
		url: at, hello: relaywire.Hello{Token: rand.Text(), Create: create}, paths: map[relaywire.Member]*path{},
		entered: make(chan struct{}), closed: make(chan struct{}), wake: make(chan struct{}, 1),
		incoming: make(chan packet, queued), outgoing: make(chan []byte, queued),
	}
	r.ctx, r.cancel = context.WithCancelCause(context.Background())
	r.running.Go(func() { r.cancel(r.stay(ticket())) })
	return r
}

// refusal is the relay's own words.
type refusal string

func (r refusal) Error() string { return "the relay refused: " + wire.Printable(string(r)) }

// stay returns only if the room cannot be entered in the first place, or is closed.
func (r *Room) stay(ticket []byte) error {
	const firstPause, longestPause = 200 * time.Millisecond, 2 * time.Second
	hello, start, pause := r.hello, time.Now(), firstPause
	hello.Ticket = ticket
	for first := true; r.ctx.Err() == nil; first = false {
		welcomed, err := r.connect(hello)
		if welcomed {
			pause = firstPause
		}
		if lead := r.Lead(); lead.Term > 0 {
			hello.Create, hello.Lead = false, &lead
		} else if !worthAnotherTry(err, first, time.Since(start)) {
			return err
		}
		select {
		case <-time.After(pause):
		case <-r.ctx.Done():
		}
		pause = min(2*pause, longestPause)
	}
	return nil
}

func worthAnotherTry(err error, first bool, took time.Duration) bool {
	return first && took > slowEntry || errors.Is(err, refusal(relaywire.NoRoom)) && took <= hostPatience
}

// ask opens a socket, sends a first message and returns the answer.
func ask(ctx context.Context, at *url.URL, first relaywire.Control) (socket, *relaywire.Control, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	s, err := dial(ctx, at.String())
	if err != nil {
		return nil, nil, fmt.Errorf("no relay answers at %s://%s: %w", at.Scheme, at.Host, err)
	}
	defer context.AfterFunc(ctx, s.close)()
	var frame relaywire.Frame
	err = s.write(first.Encode())
	if err == nil {
		frame, err = readFrame(s)
	}
	switch {
	case err != nil || frame.Control == nil:
		err = fmt.Errorf("%s does not answer as a Takt relay: %w", at.Host, cmp.Or(err, relaywire.ErrMalformed))
	case frame.Control.Refused != "":
		err = refusal(frame.Control.Refused)
	default:
		return s, frame.Control, nil
	}
	s.close()
	return nil, nil, err
}

func readFrame(s socket) (relaywire.Frame, error) {
	data, err := s.read()
	if err != nil {
		return relaywire.Frame{}, err
	}
	return relaywire.Decode(data)
}

// connect is the life of one WebSocket.
func (r *Room) connect(hello relaywire.Hello) (welcomed bool, err error) {
	s, answer, err := ask(r.ctx, r.url, relaywire.Control{Hello: &hello})
	if err != nil {
		return false, err
	}
	ctx, cancel := context.WithCancel(r.ctx)
	defer cancel()
	context.AfterFunc(ctx, s.close)
	if answer.Welcome == nil || answer.Welcome.Lead.Term < 1 {
		return false, relaywire.ErrMalformed
	}
	r.linked.Store(true)
	defer r.linked.Store(false)
	r.mutex.Lock()
	if r.welcome.Lead.Term == 0 {
		close(r.entered)
	}
	r.welcome = *answer.Welcome
	if r.listing.Secret != "" {
		r.send(relaywire.Control{Listing: &r.listing}.Encode())
	}
	r.mutex.Unlock()

	var unanswered atomic.Int32
	r.running.Go(func() {
		defer cancel()
		beat := time.NewTicker(relaywire.Heartbeat)
		defer beat.Stop()
		for ; ctx.Err() == nil && unanswered.Add(1) <= missedBeats+1; wait(ctx, beat.C) {
			r.send(nil)
		}
	})
	r.running.Go(func() {
		defer cancel()
		for {
			frame, more := wait(ctx, r.outgoing)
			if !more || s.write(frame) != nil {
				return
			}
		}
	})
	for {
		frame, err := readFrame(s)
		if err != nil {
			return true, err
		}
		unanswered.Store(0)
		if frame.Packet != nil {
			r.deliver(frame.Peer, frame.Packet)
		} else if c := frame.Control; c != nil && c.Lead != nil && c.Lead.Term > 0 {
			r.mutex.Lock()
			r.welcome.Lead = *c.Lead
			r.mutex.Unlock()
		}
	}
}

// wait receives from a channel, unless ctx ends first.
func wait[T any](ctx context.Context, from <-chan T) (value T, ok bool) {
	select {
	case value, ok = <-from:
	case <-ctx.Done():
	}
	return value, ok
}

// offer sends to a channel unless it is full.
func offer[T any](to chan<- T, value T) {
	select {
	case to <- value:
	default:
	}
}

func (r *Room) send(frame []byte) { offer(r.outgoing, frame) }

func (r *Room) deliver(from relaywire.Member, data []byte) { offer(r.incoming, packet{data, from}) }

// Self returns this member.
func (r *Room) Self() relaywire.Member { return relaywire.MemberOf(r.hello.Token) }

// Lead returns who hosts, as last heard. Its Term is 0 until the room has been entered.
func (r *Room) Lead() relaywire.Lead {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.welcome.Lead
}

// AwaitEntry returns once the room has been entered, or cannot be.
func (r *Room) AwaitEntry(ctx context.Context) error {
	select {
	case <-r.entered:
		return nil
	case <-r.ctx.Done():
		return context.Cause(r.ctx)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Linked reports whether the relay is connected now.
func (r *Room) Linked() bool { return r.linked.Load() }

// Err returns why the room could not be entered.
func (r *Room) Err() error { return context.Cause(r.ctx) }

// Claim asks to be the next host. Lead shows whether it worked.
func (r *Room) Claim() { r.send(relaywire.Control{Claim: new(r.Lead().Term + 1)}.Encode()) }

// Publish keeps the room in the relay's list, or out of it if the listing has no secret.
func (r *Room) Publish(listing relaywire.Listing) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if listing != r.listing {
		r.listing = listing
		r.send(relaywire.Control{Listing: &listing}.Encode())
	}
}

// List asks a relay for the public rooms of a game.
func List(ctx context.Context, relay *url.URL, game string) ([]relaywire.Listing, error) {
	s, answer, err := ask(ctx, relay, relaywire.Control{List: &game})
	if err != nil {
		return nil, err
	}
	s.close()
	if answer.Rooms == nil {
		return nil, relaywire.ErrMalformed
	}
	return *answer.Rooms, nil
}
