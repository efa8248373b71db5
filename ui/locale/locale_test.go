package locale_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/takt3d/takt/ui/locale"
)

func TestPluralsFollowEachLanguageAndWhatIsMissingFallsBack(t *testing.T) {
	c, err := locale.Load(fstest.MapFS{
		"text/en.json": {Data: []byte(`{"coins": {"one": "a coin", "other": "%d coins"}, "quit": "Quit {{now}}"}`)},
		"text/pl.json": {Data: []byte("\ufeff{ // typed by hand\r\n" + `"coins": {"one": "%d moneta", "few": "%d monety", "many": "%d monet", "other": "%d monety",},}`)},
	}, "text", "en")
	if err != nil {
		t.Fatal(err)
	}
	all := func() string {
		return strings.Join([]string{c.Plural("coins", 1), c.Plural("coins", 22), c.Plural("coins", 12), c.Text("quit"), c.Text("Play")}, "|")
	}
	if got := all(); got != "a coin|%d coins|%d coins|Quit {{now}}|Play" {
		t.Error(got)
	}
	c.SetLanguage("pl-PL")
	if got := all(); got != "%d moneta|%d monety|%d monet|Quit {{now}}|Play" {
		t.Error(got)
	}
	if n := testing.AllocsPerRun(5, func() { c.Plural("coins", 22) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestAFaultyFileIsNamedWithItsCause(t *testing.T) {
	for name, c := range map[string][2]string{
		"de.json":     {`{"coins": {"onw": "x", "other": "y"}}`, `"one"`},
		"fr.json":     {`{"coins": {"one": "x"}}`, `"other"`},
		"german.json": {`{}`, "name the file by its language"},
	} {
		_, err := locale.Load(fstest.MapFS{name: {Data: []byte(c[0])}}, ".", "en")
		if err == nil || !strings.Contains(err.Error(), name) || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
