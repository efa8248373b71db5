package form_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/test/testenv"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/scene/form"
	"github.com/takt3d/takt/systems"
)

type (
	Fuse struct {
		Burns Delay
		Style Style
		Slots map[int]int
	}
	Delay int64
	Style uint8
	// fuse is the game's own, and keeps the bare key.
	fuse struct{ Amps int }
)

func init() {
	form.Component[Fuse]("bombs.fuse")
	form.Enum[Style]("cord", "clock")
	form.As(func(text string) (Delay, error) {
		d, err := time.ParseDuration(text)
		return Delay(d), err
	}, func(d Delay) string { return time.Duration(d).String() })
	form.Check(func(e form.Entity, _ *Fuse) error {
		if form.Get[systems.Lifetime](e) != nil {
			return errors.New("a fuse takes the place of a lifetime")
		}
		return nil
	})
	ecs.Register[fuse]()
}

func read(entity string) (*scene.Scene, error) {
	return scene.Read(fstest.MapFS{"a.json": {Data: []byte(`{"version": 1, "entities": [{"name": "keg", ` + entity + `}]}`)}}, "a.json")
}

func TestAPluginsFormIsReadAndWritten(t *testing.T) {
	const typed = `"bombs.fuse": {"burns": "1.5s", "style": "clock"}`
	s, err := read(typed + `, "fuse": {"amps": 13}`)
	if err != nil {
		t.Fatal(err)
	}
	w := ecs.NewWorld()
	e := s.Spawn(w)[0]
	if got := ecs.Get[Fuse](w, e); got.Burns != 1.5e9 || got.Style != 1 || ecs.Get[fuse](w, e).Amps != 13 {
		t.Errorf("got %+v", got)
	}
	file := filepath.Join(t.TempDir(), "b.json")
	err = scene.Save(w, file, "")
	if saved, _ := os.ReadFile(file); err != nil || !strings.Contains(string(saved), typed) {
		t.Errorf("%v\n%s", err, saved)
	}
}

func TestItsFaultsNameTheEntityAndTheField(t *testing.T) {
	for entity, want := range map[string]string{
		`"bombs.fuse": {"burns": "soon"}`:           `entity "keg": bombs.fuse.burns: time: invalid duration`,
		`"bombs.fuse": {"style": "clok"}`:           `is "clock"`,
		`"bombs.fuse": {}, "lifetime": 1`:           `entity "keg": a fuse takes the place`,
		`"bombs.fuse": {"slots": [[1, 2], [1, 3]]}`: `the key 1 is given twice`,
	} {
		if _, err := read(entity); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", entity, err)
		}
	}
}

func TestAKeyNeedsAPrefixAndOneOwner(t *testing.T) {
	for key, want := range map[string]string{"wick": "prefix", "body": "one key", "bombs.fuse": "one key"} {
		func() {
			defer func() {
				if text := fmt.Sprint(recover()); !strings.Contains(text, want) {
					t.Errorf("%s: %s", key, text)
				}
			}()
			form.Component[Style](key)
		}()
	}
}

func TestLinkingAPackageTakesNoKeyAndMixesNoTypes(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a game")
	}
	cmd := exec.Command("go", "run", "-ldflags=-w", ".")
	cmd.Dir, cmd.Env = testenv.Module(t, "game", os.DirFS("testdata/game")), append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil || string(out) != "2 7 north\n" {
		t.Errorf("%v\n%s", err, out)
	}
}
