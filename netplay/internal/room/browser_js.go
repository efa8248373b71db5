package room

// This is the browser's own WebSocket and WebRTC. Calling them directly keeps
// the desktop's libraries, and some megabytes, out of a page.

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"syscall/js"

	"github.com/takt3d/takt/internal/net/relaywire"
)

// attempt turns what JavaScript throws into an error.
func attempt(call func()) (err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("%v", thrown)
		}
	}()
	call()
	return nil
}

// await waits for a promise, and throws its rejection.
func await(promise js.Value) js.Value {
	settled := make(chan js.Value, 1)
	settle := js.FuncOf(func(_ js.Value, args []js.Value) any {
		settled <- args[0].Index(0)
		return nil
	})
	defer settle.Release()
	js.Global().Get("Promise").Call("allSettled", []any{promise}).Call("then", settle)
	outcome := <-settled
	if outcome.Get("status").String() == "rejected" {
		panic(js.Error{Value: outcome.Get("reason")})
	}
	return outcome.Get("value")
}

// handlers are the event handlers that have been set, each with the way to take it off.
type handlers []func()

// set adds a handler, which must not wait.
func (h *handlers) set(target js.Value, name string, handle func(event js.Value)) {
	f := js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0])
		return nil
	})
	target.Set(name, f)
	*h = append(*h, func() {
		target.Set(name, nil)
		f.Release()
	})
}

func (h *handlers) release() {
	for _, release := range *h {
		release()
	}
	*h = nil
}

var uint8Array = js.Global().Get("Uint8Array")

// bytesOf returns a message's data, or nil if that is text or over a limit.
func bytesOf(event js.Value, limit int) []byte {
	buffer := event.Get("data")
	if buffer.Type() != js.TypeObject || buffer.Get("byteLength").Int() > limit {
		return nil
	}
	data := make([]byte, buffer.Get("byteLength").Int())
	js.CopyBytesToGo(data, uint8Array.New(buffer))
	return data
}

// sendOn drops data if too much is waiting already.
func sendOn(target js.Value, data []byte) error {
	if target.Get("bufferedAmount").Int() >= maxBuffered {
		return nil
	}
	array := uint8Array.New(len(data))
	js.CopyBytesToJS(array, data)
	return attempt(func() { target.Call("send", array) })
}

type browserSocket struct {
	socket   js.Value
	handlers handlers
	incoming chan []byte
	closing  sync.Once
}

func dial(ctx context.Context, url string) (socket, error) {
	s := &browserSocket{incoming: make(chan []byte, 4*queued)}
	if err := attempt(func() { s.socket = js.Global().Get("WebSocket").New(url, relaywire.Protocol) }); err != nil {
		return nil, err
	}
	opened := make(chan bool, 2)
	s.socket.Set("binaryType", "arraybuffer")
	s.handlers.set(s.socket, "onopen", func(js.Value) { opened <- true })
	s.handlers.set(s.socket, "onmessage", func(event js.Value) { offer(s.incoming, bytesOf(event, relaywire.MaxFromRelay)) })
	s.handlers.set(s.socket, "onclose", func(js.Value) {
		opened <- false
		s.close()
	})
	if ok, _ := wait(ctx, opened); !ok {
		s.close()
		return nil, errors.New("the browser could not connect")
	}
	return s, nil
}

func (s *browserSocket) read() ([]byte, error) {
	data, open := <-s.incoming
	if !open {
		return nil, net.ErrClosed
	}
	return data, nil
}

func (s *browserSocket) write(frame []byte) error { return sendOn(s.socket, frame) }

func (s *browserSocket) close() {
	s.closing.Do(func() {
		s.handlers.release()
		s.socket.Call("close")
		close(s.incoming)
	})
}

// channel is a WebRTC data channel that is unordered and unreliable, as UDP is.
type channel struct {
	peer, data js.Value
	handlers   handlers
	signal     func(signal)
}

func newChannel(config channelConfig) (*channel, error) {
	c, servers := &channel{signal: config.signal}, []any{}
	if config.server != "" {
		urls := config.urls()
		servers = append(servers, map[string]any{"urls": []any{urls[0], urls[1]}, "username": config.user, "credential": config.password})
	}
	err := attempt(func() {
		c.peer = js.Global().Get("RTCPeerConnection").New(map[string]any{"iceServers": servers})
		c.data = c.peer.Call("createDataChannel", "takt", map[string]any{"ordered": false, "maxRetransmits": 0, "negotiated": true, "id": 0})
	})
	if err != nil {
		return nil, err
	}
	c.data.Set("binaryType", "arraybuffer")
	c.handlers.set(c.data, "onmessage", func(event js.Value) { config.receive(bytesOf(event, relaywire.MaxPacket)) })
	c.handlers.set(c.peer, "onicecandidate", func(event js.Value) {
		if candidate := event.Get("candidate"); candidate.Truthy() && candidate.Get("candidate").Truthy() {
			config.signal(signal{Candidate: candidate.Get("candidate").String()})
		}
	})
	return c, nil
}

// describe signals the answer to an offer, or an offer if there is none.
func (c *channel) describe(offer string) error {
	return attempt(func() {
		create := "createOffer"
		if offer != "" {
			create = "createAnswer"
			await(c.peer.Call("setRemoteDescription", map[string]any{"type": "offer", "sdp": offer}))
		}
		ours := await(c.peer.Call(create))
		c.signal(description(ours.Get("sdp").String(), offer))
		await(c.peer.Call("setLocalDescription", ours))
	})
}

func (c *channel) accept(answer string) error {
	return attempt(func() { await(c.peer.Call("setRemoteDescription", map[string]any{"type": "answer", "sdp": answer})) })
}

func (c *channel) addCandidate(candidate string) error {
	return attempt(func() {
		await(c.peer.Call("addIceCandidate", map[string]any{"candidate": candidate, "sdpMLineIndex": 0}))
	})
}

func (c *channel) send(data []byte) {
	if c.data.Get("readyState").String() == "open" {
		_ = sendOn(c.data, data) // a failure is one more loss
	}
}

func (c *channel) route() string {
	route := routeWebRTC
	_ = attempt(func() { // not every browser has the method
		pair := c.peer.Get("sctp").Get("transport").Get("iceTransport").Call("getSelectedCandidatePair")
		both := pair.Get("local").Get("candidate").String() + pair.Get("remote").Get("candidate").String()
		route = RouteDirect
		if strings.Contains(both, " typ relay") {
			route = RouteTURN
		}
	})
	return route
}

func (c *channel) close() {
	c.handlers.release()
	c.peer.Call("close")
}
