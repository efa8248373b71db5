package notices

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/image/font/gofont/gomono"

	"github.com/takt3d/takt/internal/test/testenv"
)

func TestNoticesFollowWhatIsLinked(t *testing.T) {
	const glfw, fonts, oto = "Camilla Löwy", "Bigelow & Holmes", "ebitengine/oto"
	for _, c := range []struct {
		dir, cgo    string
		has, hasNot []string
	}{
		{"demos/topple/cmd/topple", "1", []string{glfw, fonts, oto, "The Go Authors", "The Takt Authors"}, []string{"chromedp", "kong"}},
		{"examples/hello", "0", []string{fonts, "zstd/internal/xxhash/LICENSE.txt"}, []string{glfw, oto, "quic-go", "gzhttp/LICENSE"}},
	} {
		n, err := Gather(t.Context(), Build{Dir: filepath.Join(testenv.Root(t), c.dir), Env: append(os.Environ(), "CGO_ENABLED="+c.cgo)})
		if err != nil {
			t.Fatal(err)
		}
		if unlicensed := n.Unlicensed(); len(unlicensed) > 0 {
			t.Errorf("%s links %q, with no licence", c.dir, unlicensed)
		}
		for _, text := range slices.Concat(c.has, c.hasNot) {
			if want := slices.Contains(c.has, text); strings.Contains(string(n.Text()), text) != want {
				t.Errorf("%s: that it has %q should be %v", c.dir, text, want)
			}
		}
	}
}

func TestAGamesFontsAreListedAndWhatHasNoLicenceIsNamed(t *testing.T) {
	dir := t.TempDir()
	files := fstest.MapFS{"fonts/mono.ttf": {Data: gomono.TTF}}
	for name, text := range map[string]string{
		"go.mod":        "module game\ngo 1.26\nrequire example.com/bare v1.0.0\nreplace example.com/bare => ./bare\n",
		"main.go":       "package main\nimport _ \"example.com/bare\"\nfunc main() {}\n",
		"LICENSE":       "the game's own",
		"bare/go.mod":   "module example.com/bare\n",
		"bare/bare.go":  "package bare\n",
		"fonts/OFL.txt": "beside the font",
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	n, err := Gather(t.Context(), Build{Dir: dir, Assets: []string{"fonts/mono.ttf"}})
	if err != nil {
		t.Fatal(err)
	}
	if text := string(n.Text()); !strings.Contains(text, "beside the font") || !strings.Contains(text, "Bigelow") || strings.Contains(text, "game's own") {
		t.Error(text)
	}
	if got := n.Unlicensed(); !slices.Equal(got, []string{"example.com/bare v1.0.0"}) {
		t.Errorf("unlicensed: %q", got)
	}
}
