// Package transport carries a match over QUIC: inputs as datagrams, and the rest
// on one stream.
package transport

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/takt3d/takt/netplay/internal/match"
)

// Queues between the game's goroutine and the network's, in messages.
const (
	datagramsIn  = 4096
	datagramsOut = 16 // few, as an old datagram is worse than a lost one
	reliableIn   = 16
	reliableOut  = 4096
)

// farewellTimeout is how long a friendly end waits for the peer to hear of it.
const farewellTimeout = time.Second

// link is a match.Link. It can be used before it has connected.
type link struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	done   sync.WaitGroup

	datagramsIn, datagramsOut chan []byte
	reliableIn, reliableOut   chan []byte
	quality                   atomic.Pointer[match.Quality]
}

// closing is the cause of a link that this side closed.
type closing struct{ reason string }

func (c *closing) Error() string { return "the link was closed" }

func newLink(parent context.Context) *link {
	l := &link{
		datagramsIn: make(chan []byte, datagramsIn), datagramsOut: make(chan []byte, datagramsOut),
		reliableIn: make(chan []byte, reliableIn), reliableOut: make(chan []byte, reliableOut),
	}
	l.ctx, l.cancel = context.WithCancelCause(parent)
	l.quality.Store(new(match.Quality))
	return l
}

// serve moves messages until the link ends.
func (l *link) serve(conn *quic.Conn, stream *quic.Stream, maxMessage int) {
	pump := func(move func() error) {
		l.done.Go(func() {
			err := move()
			for ; err == nil; err = move() {
			}
			l.cancel(explain(err))
		})
	}
	pump(func() error {
		datagram, err := conn.ReceiveDatagram(l.ctx)
		if err == nil && len(l.datagramsIn) < cap(l.datagramsIn) {
			l.datagramsIn <- append([]byte{}, datagram...)
		}
		return err
	})
	peerGone := make(chan struct{})
	pump(func() error {
		message, err := readMessage(stream, maxMessage)
		if err == io.EOF {
			err = new(match.Closed)
		}
		if err != nil {
			close(peerGone)
			return err
		}
		select {
		case l.reliableIn <- message:
		case <-l.ctx.Done():
		}
		return nil
	})
	pump(func() error { return l.forward(l.datagramsOut, conn.SendDatagram) })
	pump(func() error {
		err := l.forward(l.reliableOut, func(message []byte) error { return writeMessage(stream, message) })
		if err != nil && l.ctx.Err() != nil && l.reason() == "" {
			// QUIC sends its close only once, but the end of a stream until it arrives.
			_ = stream.Close()
		}
		return err
	})
	<-l.ctx.Done()
	if l.reason() == "" {
		select {
		case <-peerGone:
		case <-time.After(farewellTimeout):
		}
	}
	_ = conn.CloseWithError(0, l.reason()) // it has no failure to report
	l.done.Wait()
}

// measure keeps the link's quality up to date until it ends.
func (l *link) measure(conn *quic.Conn, route func() string) {
	const interval, memory = time.Second / 2, 0.8 // so loss is that of about the last three seconds
	var sent, lost float64
	var before quic.ConnectionStats
	for {
		now := conn.ConnectionStats()
		// The count of lost packets falls when one turns out only to have been late.
		sent, lost = sent*memory+float64(now.PacketsSent-before.PacketsSent), max(lost*memory+float64(now.PacketsLost)-float64(before.PacketsLost), 0)
		before = now
		l.quality.Store(&match.Quality{Ping: now.SmoothedRTT, Loss: min(lost/max(sent, 1), 1), Route: route()})
		select {
		case <-time.After(interval):
		case <-l.ctx.Done():
			return
		}
	}
}

func (l *link) Quality() match.Quality { return *l.quality.Load() }

// reason is what the peer is told of a link that has ended.
func (l *link) reason() string {
	if c, ok := errors.AsType[*closing](context.Cause(l.ctx)); ok {
		return c.reason
	}
	return context.Cause(l.ctx).Error()
}

func (l *link) forward(queue chan []byte, send func([]byte) error) error {
	select {
	case message := <-queue:
		return send(message)
	case <-l.ctx.Done():
		return l.ctx.Err()
	}
}

func writeMessage(w io.Writer, message []byte) error {
	_, err := w.Write(slices.Concat(binary.LittleEndian.AppendUint32(nil, uint32(len(message))), message))
	return err
}

// readMessage allocates only as the bytes arrive.
func readMessage(r io.Reader, limit int) ([]byte, error) {
	var length [4]byte
	if _, err := io.ReadFull(r, length[:]); err != nil {
		return nil, err
	}
	size := int64(binary.LittleEndian.Uint32(length[:]))
	if size > int64(limit) {
		return nil, fmt.Errorf("a message of %d bytes is over the limit of %d", size, limit)
	}
	message, err := io.ReadAll(io.LimitReader(r, size))
	if err == nil && int64(len(message)) < size {
		err = io.ErrUnexpectedEOF
	}
	return message, err
}

func explain(err error) error {
	if app, ok := errors.AsType[*quic.ApplicationError](err); ok && app.Remote {
		return &match.Closed{Reason: app.ErrorMessage}
	}
	if _, ok := errors.AsType[*quic.IdleTimeoutError](err); ok {
		return match.ErrTimedOut
	}
	return err
}

func (l *link) Send(datagram []byte) {
	if len(l.datagramsOut) < cap(l.datagramsOut) {
		l.datagramsOut <- slices.Clone(datagram)
	}
}

func (l *link) SendReliable(message []byte) {
	select {
	case l.reliableOut <- message:
	default:
		l.cancel(errors.New("the peer is not reading"))
	}
}

func (l *link) Receive() (message []byte, reliable bool) {
	switch {
	case len(l.reliableIn) > 0:
		return <-l.reliableIn, true
	case len(l.datagramsIn) > 0:
		return <-l.datagramsIn, false
	}
	return nil, false
}

func (l *link) Err() error {
	if l.ctx.Err() == nil || len(l.reliableIn)+len(l.datagramsIn) > 0 {
		return nil
	}
	return context.Cause(l.ctx)
}

func (l *link) Close(reason string) { l.cancel(&closing{reason}) }

func quicConfig() *quic.Config {
	return &quic.Config{
		EnableDatagrams: true, DisablePathMTUDiscovery: true, InitialPacketSize: 1200,
		HandshakeIdleTimeout: connectTimeout, MaxIdleTimeout: match.Timeout, KeepAlivePeriod: time.Second / 2,
		MaxIncomingStreams: 2, MaxIncomingUniStreams: -1,
	}
}
