package prefs_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/takt3d/takt/prefs"
)

type settings struct {
	Volume float64
	Best   int
}

func Example() {
	dir, err := os.MkdirTemp("", "prefs") // A game uses prefs.Dir("my-game").
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "settings.json")

	mine := settings{Volume: 0.8}
	fmt.Println(prefs.Load(path, 1, &mine))
	mine.Best = 1200
	fmt.Println(prefs.Save(path, 1, mine))

	var later settings
	fmt.Println(prefs.Load(path, 1, &later))
	fmt.Println(later)
	// Output:
	// 0 <nil>
	// <nil>
	// 1 <nil>
	// {0.8 1200}
}

func TestAFaultyOrNewerFileIsNamedAndChangesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings.json")
	for _, text := range []string{``, `{}`, `{"version":1,"data":{"Volume":0,"Best":"x"}}`, `{"version":2,"data":{"Best":9}}`} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		mine := settings{Volume: 0.8}
		if _, err := prefs.Load(path, 1, &mine); err == nil || !strings.Contains(err.Error(), path) || mine != (settings{Volume: 0.8}) {
			t.Errorf("%q: got %v and %v", text, mine, err)
		}
	}
}

func TestAGamesFolderStaysInsideTheConfigFolder(t *testing.T) {
	if dir, err := prefs.Dir("../elsewhere"); err == nil {
		t.Errorf("got %s", dir)
	}
}
