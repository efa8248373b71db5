// Package browser runs games in Chromium, for tests:
//
//	site := browser.Serve(t, browser.Build(t, "demos/topple/cmd/topple", nil))
//	tab := browser.Start(t).Open(site + "?ticks=60&bot")
//	hash := tab.Report().Hash
//
// Its tests are skipped under -short.
package browser

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync"
	"testing"

	"github.com/takt3d/takt/internal/gen/webpage"
	"github.com/takt3d/takt/internal/test/testenv"
)

var built struct {
	sync.Mutex
	pages map[string]*webpage.Page
}

func chromium(t testing.TB) string {
	t.Helper()
	if testing.Short() {
		t.Skip("a browser is tested without -short")
	}
	return testenv.Tool(t, "chromium")
}

// Build returns the page of the game in a folder, which is absolute or from the repository's root.
// It builds each folder once in a process, with the assets, which may be nil, of the first call.
func Build(t testing.TB, dir string, assets fs.FS) *webpage.Page {
	t.Helper()
	chromium(t)
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(testenv.Root(t), dir)
	}
	built.Lock()
	defer built.Unlock()
	if page := built.pages[dir]; page != nil {
		return page
	}
	game, err := webpage.Find(t.Context(), dir, webpage.Options{Quick: true})
	if err != nil {
		t.Fatal(err)
	}
	page, err := game.Build(t.Context(), assets)
	if err != nil {
		t.Fatal(err)
	}
	if built.pages == nil {
		built.pages = map[string]*webpage.Page{}
	}
	built.pages[dir] = page
	return page
}

// Serve serves a page on loopback until the test ends, under a sub-path and with no special headers.
// It returns the page's address, which ends in a slash.
func Serve(t testing.TB, page http.Handler) string {
	const folder = "/games/a%20game"
	server := httptest.NewServer(http.StripPrefix("/games/a game", page))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL + folder + "/"
}
