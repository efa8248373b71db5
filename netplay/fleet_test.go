//go:build linux

package netplay_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// sidecar is a mock of Agones', written from its published REST API.
type sidecar struct {
	mutex          sync.Mutex
	state, secret  string
	states         []string
	health, misses int
}

func (s *sidecar) start(t *testing.T) (port int) {
	mux := http.NewServeMux()
	for path, state := range map[string]string{"/ready": "Ready", "/allocate": "Allocated", "/shutdown": "Shutdown"} {
		mux.HandleFunc("POST "+path, func(http.ResponseWriter, *http.Request) { s.state, s.states = state, append(s.states, state) })
	}
	mux.HandleFunc("POST /health", func(http.ResponseWriter, *http.Request) { s.health++ })
	mux.HandleFunc("GET /gameserver", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"object_meta": {"name": "local"}, "status": {"state": %q, "ports": [{"name": "default", "port": 7777}]}}`, s.state)
	})
	mux.HandleFunc("PUT /metadata/annotation", func(_ http.ResponseWriter, r *http.Request) {
		var annotation map[string]string
		if json.NewDecoder(r.Body).Decode(&annotation) == nil && annotation["key"] == "secret" {
			s.secret = annotation["value"]
		}
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if s.misses++; s.misses == 1 { // it may start after the game
			http.Error(w, "not yet", http.StatusServiceUnavailable)
			return
		}
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().(*net.TCPAddr).Port
}

// await returns with the lock held.
func (s *sidecar) await(t *testing.T, state string) (unlock func()) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		s.mutex.Lock()
		if s.state == state {
			return s.mutex.Unlock
		}
		s.mutex.Unlock()
	}
	t.Fatalf("the server never became %s", state)
	return nil
}

func fetch(t *testing.T, url string) string {
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return fmt.Sprint(response.StatusCode, " ", string(body))
}

func TestADedicatedServerInAFleet(t *testing.T) {
	game := build(t)
	serve := func(t *testing.T, s *sidecar, flags ...string) (*process, []string) {
		command := fmt.Sprintf("env AGONES_SDK_HTTP_PORT=%d %s", s.start(t), game)
		return hostOn(t, command, "127.0.0.1:0", append(flags, "--dedicated", "--players", "1", "--agones", "--metrics", "127.0.0.1:0")...)
	}
	together(t, map[string]func(t *testing.T){
		"it is allocated by its players, and drains": func(t *testing.T) {
			var s sidecar
			server, join := serve(t, &s, "--drain", "5m")
			status := server.must(`metrics on (\S+)/metrics`)[1]
			s.await(t, "Ready")()
			player := start(t, game, "--join", join[1], "--secret", s.secret)
			s.await(t, "Allocated")()
			if health, metrics := fetch(t, status+"/healthz"), fetch(t, status+"/metrics"); health != "200 ok\n" || !strings.Contains(metrics, "takt_players 1\n") {
				t.Error(health, metrics)
			}
			server.signal(syscall.SIGTERM)
			server.must("draining 1 players")
			if late := start(t, game, join...); late.await("takes no more players") == nil || fetch(t, status+"/healthz") != "503 draining\n" {
				t.Errorf("while it drained, a newcomer printed:\n%s", &late.output)
			}
			player.playsOn(1)
			player.signal(syscall.SIGINT)
			exit := server.exit()
			defer s.await(t, "Shutdown")()
			if exit != 0 || !slices.Equal(s.states, []string{"Ready", "Allocated", "Shutdown"}) || s.health < 2 {
				t.Errorf("exit %d, after %v and %d signs of health:\n%s", exit, s.states, s.health, &server.output)
			}
		},
		"it shuts down if nobody comes": func(t *testing.T) {
			var s sidecar
			server, _ := serve(t, &s, "--idle", "100ms")
			unlock := s.await(t, "Ready")
			s.state = "Allocated"
			unlock()
			s.await(t, "Shutdown")()
			if server.exit() != 0 {
				t.Error(server.output.String())
			}
		},
	})
}
