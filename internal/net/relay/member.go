package relay

import (
	"context"
	"net/http"
	"path"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"

	"github.com/takt3d/takt/internal/net/relaywire"
)

// member is one WebSocket.
type member struct {
	id       relaywire.Member
	socket   *websocket.Conn
	outgoing chan []byte
	cancel   context.CancelFunc
}

func (m *member) send(frame []byte) bool {
	select {
	case m.outgoing <- frame:
		return true
	default:
		return false
	}
}

func (s *Server) accept(w http.ResponseWriter, r *http.Request) {
	leave := s.doorman.enter(callerOf(r, s.config.Proxied))
	if leave == nil {
		s.metrics.refusals.WithLabelValues("address").Inc()
		http.Error(w, "too many connections from this address", http.StatusTooManyRequests)
		return
	}
	// A page on any site may call: the relay has no cookies or other standing for it to borrow.
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{relaywire.Protocol}, InsecureSkipVerify: true})
	if err != nil {
		leave() // Accept has answered
		return
	}
	socket.SetReadLimit(relaywire.MaxToRelay)
	name := path.Base(r.URL.Path)
	// Returning lets go of the request and its buffers.
	s.serving.Go(func() {
		defer leave()
		defer func() { _ = socket.CloseNow() }() // it may be closed already
		s.serve(socket, name)
	})
}

func (s *Server) serve(socket *websocket.Conn, name string) {
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	silence := time.AfterFunc(helloTimeout, cancel)
	defer silence.Stop()
	m := &member{socket: socket, outgoing: make(chan []byte, 2*queued), cancel: cancel}
	answer := func(c relaywire.Control) {
		if socket.Write(ctx, websocket.MessageBinary, c.Encode()) == nil {
			_ = socket.Close(websocket.StatusNormalClosure, "") // there is nothing more to say either way
		}
	}
	frame, err := m.read(ctx)
	first, refused := frame.Control, &refusal{"malformed", "this relay speaks " + relaywire.Protocol + ", in rooms named by up to 64 letters and digits"}
	var r *room
	switch {
	case err != nil || first == nil || socket.Subprotocol() != relaywire.Protocol:
	case first.List != nil:
		answer(relaywire.Control{Rooms: new(s.listed(*first.List))})
		return
	case first.Hello != nil && relaywire.RoomName.MatchString(name):
		m.id = relaywire.MemberOf(first.Hello.Token)
		r, refused = s.enter(name, first.Hello, m)
	}
	if refused != nil {
		s.metrics.refusals.WithLabelValues(refused.label).Inc()
		answer(relaywire.Control{Refused: refused.words})
		return
	}
	defer s.leave(r, m)
	s.serving.Go(func() { m.write(ctx) })
	allowance := rate.NewLimiter(byteRate, byteBurst)
	for {
		silence.Reset(silenceTimeout)
		frame, err := m.read(ctx)
		if err != nil {
			return
		}
		// Waiting slows a sender down by TCP itself, at no cost to anyone else.
		if allowance.WaitN(ctx, s.handle(r, m, frame)) != nil {
			return
		}
	}
}

// handle acts on a frame, and returns what it costs its sender.
func (s *Server) handle(r *room, m *member, frame relaywire.Frame) (cost int) {
	switch passed, c := r.pass(m, frame), frame.Control; {
	case passed:
		s.metrics.socketBytes.Add(float64(len(frame.Packet)))
	case frame.Packet != nil:
		s.metrics.dropped.Inc()
	case c == nil:
		if len(m.outgoing) < queued {
			m.send(nil)
		}
	case c.Claim != nil:
		s.claim(r, m, *c.Claim)
	case c.Listing != nil:
		s.list(r, m, *c.Listing)
	}
	if frame.Control != nil {
		return controlCost
	}
	return max(len(frame.Packet), leastCost)
}

func (m *member) read(ctx context.Context) (relaywire.Frame, error) {
	_, data, err := m.socket.Read(ctx)
	if err != nil {
		return relaywire.Frame{}, err
	}
	return relaywire.Decode(data)
}

func (m *member) write(ctx context.Context) {
	defer m.cancel()
	for {
		select {
		case frame := <-m.outgoing:
			// Ending ctx closes the socket under the reader, which ends a write too.
			if m.socket.Write(context.Background(), websocket.MessageBinary, frame) != nil {
				return
			}
		case <-ctx.Done():
			return
		}
	}
}
