package dev

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/takt3d/takt/cmd/takt/internal/starter"
	"github.com/takt3d/takt/internal/gen/webpage"
)

// defaultPort is kept from run to run, since a browser keeps saves by the address.
const defaultPort = 7480

// site is the newest page that compiled, and why a later one did not.
type site struct {
	mutex   sync.Mutex
	page    *webpage.Page
	problem string
	changed chan struct{} // closed, and replaced, after each build
}

// Serve serves the game in dir on loopback, and builds it again at each save, until ctx ends.
func Serve(ctx context.Context, dir string, port int, flags []string) error {
	if sources, _ := fs.Glob(os.DirFS(dir), "*.go"); len(sources) == 0 { // the pattern is valid
		return fmt.Errorf("%s holds no Go files; name the folder of a game", dir)
	}
	watcher, err := Watch(dir, func(err error) { say("%v", err) })
	if err != nil {
		return err
	}
	defer watcher.Close()
	watcher.mutex.Lock()
	watcher.alsoCode = starter.IsAsset
	watcher.mutex.Unlock()

	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:"+strconv.Itoa(cmp.Or(port, defaultPort)))
	if err != nil && port == 0 {
		listener, err = new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	}
	if err != nil {
		return fmt.Errorf("cannot serve the page: %w; choose another --port", err)
	}
	s := &site{problem: "It is being built.", changed: make(chan struct{})}
	server := &http.Server{Handler: s, ReadHeaderTimeout: time.Minute}
	defer server.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()

	address := sync.OnceFunc(func() { fmt.Printf("Serving http://%s/%s\n", listener.Addr(), query(flags)) })
	for {
		watcher.Refresh(ctx)
		s.build(ctx, dir, watcher)
		address()
		select {
		case <-watcher.Saved:
		case err := <-failed:
			return err
		case <-ctx.Done():
			return nil
		}
	}
}

// query writes flags as a page takes them.
func query(flags []string) string {
	var pairs []string
	secret := ""
	for i := 0; i < len(flags); i++ {
		name, value, joined := strings.Cut(strings.TrimLeft(flags[i], "-"), "=")
		if !joined && i+1 < len(flags) && !strings.HasPrefix(flags[i+1], "-") {
			i++
			value = flags[i]
		}
		switch {
		case name == "secret":
			secret = "#secret=" + strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
		case value == "":
			pairs = append(pairs, url.QueryEscape(name))
		default:
			pairs = append(pairs, url.QueryEscape(name)+"="+url.QueryEscape(value))
		}
	}
	if len(pairs) == 0 {
		return secret
	}
	return "?" + strings.Join(pairs, "&") + secret
}

func (s *site) build(ctx context.Context, dir string, watcher *Watcher) {
	start := time.Now()
	_, page, assets, err := starter.Page(ctx, dir, "", webpage.Options{Quick: true, Live: true})
	if ctx.Err() != nil {
		return
	}
	for _, name := range assets {
		watcher.addIfFolder(filepath.Join(watcher.dir, filepath.Dir(filepath.FromSlash(name))))
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err != nil {
		say("it does not compile; save again once it is mended\n%v", err)
		s.problem = "It does not compile. " + err.Error()
	} else {
		say("built in %.1f s", time.Since(start).Seconds())
		s.page, s.problem = page, ""
	}
	close(s.changed)
	s.changed = make(chan struct{})
}

func (s *site) state() (page *webpage.Page, problem string, changed <-chan struct{}) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.page, s.problem, s.changed
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	page, problem, _ := s.state()
	w.Header().Set("Cache-Control", "no-cache")
	// Another site's name can be made to lead here, and would then be allowed to read the game.
	switch host := (&url.URL{Host: r.Host}).Hostname(); {
	case host != "127.0.0.1" && host != "localhost":
		http.Error(w, "Open this page as 127.0.0.1 or localhost.", http.StatusForbidden)
	case page == nil:
		w.Header().Set("Refresh", "1")
		http.Error(w, problem, http.StatusServiceUnavailable)
	case r.URL.Path == "/builds":
		s.streamBuilds(w, r)
	default:
		page.ServeHTTP(w, r)
	}
}

// streamBuilds sends an event now and after each build.
func (s *site) streamBuilds(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for {
		page, problem, changed := s.state()
		event, _ := json.Marshal(map[string]string{"version": page.Version, "problem": problem}) // strings always can be
		fmt.Fprintf(w, "data: %s\n\n", event)
		if http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		}
	}
}
