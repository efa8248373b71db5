// Package livepage serves a page that follows a running game, to this machine alone.
package livepage

import (
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"github.com/takt3d/takt/internal/app/ranking"
)

//go:embed page
var files embed.FS

// patience is how long a request waits for the game's frame to end.
const patience = 5 * time.Second

// State is what the page shows.
type State struct {
	Title    string  `json:"title"`
	Frame    int     `json:"frame"`
	Tick     uint64  `json:"tick"`
	BudgetMs float64 `json:"budget_ms"`
	// Frames has the milliseconds of the last frames, of their ticks and of the GPU.
	Frames   [][3]float64    `json:"frames"`
	Overruns []string        `json:"overruns"`
	Tables   []ranking.Table `json:"tables"`
	Costs    []ranking.Table `json:"costs"`
}

// request is for a State that shares nothing with the game.
type request struct {
	measure bool
	reply   chan State
}

// Server serves the page. The game's goroutine gives it each State, so that no other reads the game.
type Server struct {
	// URL is the page's address.
	URL string

	http     http.Server
	requests chan request
}

// ParseAddress takes a port, or a loopback address with one.
func ParseAddress(text string) (netip.AddrPort, error) {
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		host, port = "", text
	}
	if host == "" || strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	number, errPort := strconv.ParseUint(port, 10, 16)
	if errPort != nil {
		return netip.AddrPort{}, errors.New("expected a port, such as 7479, or 0 for any that is free")
	}
	address, err := netip.ParseAddr(host)
	if err != nil || !address.IsLoopback() {
		return netip.AddrPort{}, errors.New("the page is for this machine alone, so give a port; from another, reach it with ssh -L")
	}
	return netip.AddrPortFrom(address, uint16(number)), nil
}

// Listen starts serving at an address from ParseAddress.
func Listen(address netip.AddrPort) (*Server, error) {
	listener, err := net.Listen("tcp", address.String())
	if err != nil {
		return nil, err
	}
	const waiting = 4 // requests, beyond which more are refused
	s := &Server{URL: "http://" + listener.Addr().String() + "/", requests: make(chan request, waiting)}
	page, _ := fs.Sub(files, "page") // the name is valid
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServerFS(page))
	routes.HandleFunc("GET /state", s.serveState)
	routes.HandleFunc("POST /measure", s.serveState)
	s.http = http.Server{Handler: guard(http.NewCrossOriginProtection().Handler(routes)), ReadHeaderTimeout: patience, MaxHeaderBytes: 64 << 10}
	go func() { _ = s.http.Serve(listener) }() // it ends with Close
	return s, nil
}

// guard refuses other names for this machine, by which a web site could read the page as its own.
func guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host, _, err := net.SplitHostPort(r.Host)
		if err != nil {
			host = strings.Trim(r.Host, "[]")
		}
		if address, _ := netip.ParseAddr(host); !address.IsLoopback() && !strings.EqualFold(host, "localhost") {
			http.Error(w, "open this page as localhost", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

func (s *Server) serveState(w http.ResponseWriter, r *http.Request) {
	asked := request{r.Method == http.MethodPost, make(chan State, 1)}
	select {
	case s.requests <- asked:
	default:
		http.Error(w, "too many pages are following this game", http.StatusTooManyRequests)
		return
	}
	wait := patience
	if asked.measure {
		wait = time.Minute // it draws several frames, slowly
	}
	select {
	case state := <-asked.reply:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(state) // the page may have gone
	case <-time.After(wait):
		http.Error(w, "the game is in a long frame", http.StatusServiceUnavailable)
	case <-r.Context().Done():
	}
}

// Answer serves one waiting request, if there is any. Call it between frames.
func (s *Server) Answer(state func(measure bool) State) {
	select {
	case asked := <-s.requests:
		asked.reply <- state(asked.measure)
	default:
	}
}

// Close stops serving.
func (s *Server) Close() error { return s.http.Close() }
