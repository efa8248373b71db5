package fleet

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"sync/atomic"
	"time"
)

// agonesInterval is well within the 5 seconds in which Agones, by default, wants a sign of health.
const agonesInterval = time.Second

// agones talks to the sidecar through its REST API: https://agones.dev/site/docs/guides/client-sdks/rest/.
type agones struct {
	base      string
	client    http.Client
	status    *atomic.Pointer[status]
	secret    string
	ready     bool
	allocated atomic.Bool
	stop      context.CancelFunc
	stopped   chan struct{}
}

func startAgones(status *atomic.Pointer[status], secret string, warn func(error)) *agones {
	a := &agones{
		base:   "http://" + net.JoinHostPort("localhost", cmp.Or(os.Getenv("AGONES_SDK_HTTP_PORT"), "9358")),
		client: http.Client{Timeout: 3 * time.Second}, status: status, secret: secret, stopped: make(chan struct{}),
	}
	var ctx context.Context
	ctx, a.stop = context.WithCancel(context.Background())
	go func() {
		defer close(a.stopped)
		// The sidecar may start after the game, so a failure is tried again, and told of only once in a row.
		for failing := false; ctx.Err() == nil; {
			err := a.report(ctx)
			if err != nil && !failing && ctx.Err() == nil {
				warn(fmt.Errorf("%w; trying again", err))
			}
			failing = err != nil
			select {
			case <-time.After(agonesInterval):
			case <-ctx.Done():
			}
		}
	}()
	return a
}

func (a *agones) report(ctx context.Context) error {
	now := a.status.Load()
	if time.Since(now.at) > stuckAfter {
		return nil // without signs of health, Agones replaces the server
	}
	if err := a.call(ctx, "POST", "/health", nil, nil); err != nil || a.allocated.Load() {
		return err
	}
	if !a.ready {
		// An allocation's answer holds the annotations, and so gives a matchmaker the secret.
		err := a.call(ctx, "PUT", "/metadata/annotation", map[string]string{"key": "secret", "value": a.secret}, nil)
		if err == nil {
			err = a.call(ctx, "POST", "/ready", nil, nil)
		}
		a.ready = err == nil
		return err
	}
	var gameServer struct{ Status struct{ State string } }
	err := a.call(ctx, "GET", "/gameserver", nil, &gameServer)
	allocated := gameServer.Status.State == "Allocated"
	if err == nil && !allocated && now.players > 0 {
		// They have come without a matchmaker, and must not lose their server when the fleet shrinks.
		err = a.call(ctx, "POST", "/allocate", nil, nil)
		allocated = err == nil
	}
	a.allocated.Store(allocated)
	return err
}

func (a *agones) shutDown() error {
	a.stop()
	<-a.stopped
	return a.call(context.Background(), "POST", "/shutdown", nil, nil)
}

func (a *agones) call(ctx context.Context, method, path string, fields map[string]string, answer any) error {
	var body []byte
	if fields != nil {
		body, _ = json.Marshal(fields) // strings always marshal
	} else if method != "GET" {
		body = []byte("{}")
	}
	request, err := http.NewRequestWithContext(ctx, method, a.base+path, bytes.NewReader(body))
	if err != nil {
		return fmt.Errorf("AGONES_SDK_HTTP_PORT is no port: %w", err)
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := a.client.Do(request)
	if err != nil {
		return fmt.Errorf("the Agones sidecar does not answer: %w", err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	switch {
	case err == nil && response.StatusCode != http.StatusOK:
		return fmt.Errorf("the Agones sidecar refuses %s: %s: %.200q", path, response.Status, text)
	case err == nil && answer != nil:
		return json.Unmarshal(text, answer)
	}
	return err
}
