package browser

import (
	"path/filepath"
	"testing"

	"github.com/takt3d/takt/internal/gen/webpage"
	"github.com/takt3d/takt/internal/test/testenv"
)

func TestAReleaseOfHelloIsWithinFourMegabytesAndRuns(t *testing.T) {
	browser := Start(t)
	game, err := webpage.Find(t.Context(), filepath.Join(testenv.Root(t), "examples", "hello"), webpage.Options{Release: true})
	if err != nil {
		t.Fatal(err)
	}
	page, err := game.Build(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	size := 0
	for _, file := range page.Files {
		size += len(file)
	}
	t.Logf("the page is %d bytes", size)
	if size > 4_000_000 {
		t.Error("that is too many")
	}
	if failure := browser.open(Serve(t, page)).Failure(); failure != "" {
		t.Error(failure)
	}
}
