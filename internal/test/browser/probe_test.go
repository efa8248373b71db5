package browser

import (
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/takt3d/takt/internal/base/wavfile"
	"github.com/takt3d/takt/internal/gen/webpage"
)

// small keeps a frame cheap in software.
const small = "?quality=lowest&size=64x48"

// probe builds testdata/probe.
func probe(t *testing.T) *webpage.Page {
	t.Helper()
	tone := make([][2]float32, 12000)
	for i := range tone {
		tone[i][0] = float32(math.Sin(float64(i)*2*math.Pi/100)) / 2
	}
	return Build(t, "internal/test/browser/testdata/probe", fstest.MapFS{
		"tone.wav": {Data: wavfile.Encode(48000, tone)}, "levels/two.txt": {Data: []byte("second")},
	})
}

// open opens an address, and waits for the game to run.
func (b *Browser) open(address string) *Tab {
	b.t.Helper()
	tab := b.Open(address)
	tab.AwaitFrames(2)
	return tab
}

// in returns the same browser for a subtest, which closes its tabs.
func (b *Browser) in(t *testing.T) *Browser { return &Browser{t, b.ctx} }

// sees waits for each of some lines to be printed.
func (tab *Tab) sees(lines ...string) {
	tab.t.Helper()
	for _, line := range lines {
		tab.AwaitLog(line + "\n")
	}
}

func (tab *Tab) notices() string {
	tab.t.Helper()
	return Eval[string](tab, `document.getElementById("notices").textContent`)
}

func contains(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("%q is not in %q", want, text)
	}
}
