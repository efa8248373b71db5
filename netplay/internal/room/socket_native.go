//go:build !js

package room

import (
	"context"
	"errors"
	"net"
	"net/http"

	"github.com/coder/websocket"

	"github.com/takt3d/takt/internal/net/relaywire"
)

type nativeSocket struct{ conn *websocket.Conn }

// client follows no redirect, so that only the relay that was named is contacted.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func dial(ctx context.Context, url string) (socket, error) {
	conn, response, err := websocket.Dial(ctx, url, &websocket.DialOptions{HTTPClient: client, Subprotocols: []string{relaywire.Protocol}})
	if cause, ok := errors.AsType[*net.OpError](err); ok {
		return nil, cause.Err
	}
	switch {
	case err != nil && response != nil && response.StatusCode == http.StatusTooManyRequests:
		return nil, errors.New("it has too many connections from this address")
	case err != nil:
		return nil, err
	}
	conn.SetReadLimit(relaywire.MaxFromRelay)
	return nativeSocket{conn}, nil
}

func (s nativeSocket) read() ([]byte, error) {
	_, data, err := s.conn.Read(context.Background())
	return data, err
}

func (s nativeSocket) write(frame []byte) error {
	return s.conn.Write(context.Background(), websocket.MessageBinary, frame)
}

func (s nativeSocket) close() { _ = s.conn.CloseNow() } // or it is closed already
