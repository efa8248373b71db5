package takttest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unsafe"

	"github.com/takt3d/takt/internal/base/atomicfile"
	"github.com/takt3d/takt/internal/core/store"
)

// UpdateVariable is the environment variable that, set to 1, makes [Game.Golden]
// write its files in place of comparing with them.
const UpdateVariable = "TAKT_UPDATE"

// Mark adds the world as it is now to the trace that [Game.Golden] compares.
func (g *Game) Mark() {
	s := store.Of(g.World)
	add := func(owner string, typ *store.Type, p unsafe.Pointer) {
		typ.Leaves(p, typ.Name, func(path, text string) {
			g.trace = append(g.trace, fmt.Sprintf("tick %d: %s: %s = %s", s.Tick, owner, path, text))
		})
	}
	for _, e := range s.Entities(0) {
		owner := e.String()
		if label := s.Label(e); label != owner {
			owner += strings.TrimPrefix(label, "entity")
		}
		s.Components(e, func(typ *store.Type, p unsafe.Pointer) {
			if !typ.Visual && typ != store.NameType {
				add(owner, typ, p)
			}
		})
	}
	s.Resources(func(typ *store.Type, p unsafe.Pointer) { add("resource", typ, p) })
	g.trace = append(g.trace, fmt.Sprintf("tick %d: hash = %016x", s.Tick, s.Hash()))
}

// Golden compares the trace, which is each [Game.Mark] and then the world as it is
// now, with a text file that has a line for every field. A failure lists the
// fields that differ, earliest first. The trace then starts afresh.
func (g *Game) Golden(path string) {
	g.t.Helper()
	g.Mark()
	got := g.trace
	g.trace = nil
	if os.Getenv(UpdateVariable) == "1" {
		g.must(atomicfile.WriteBytes(path, []byte(strings.Join(got, "\n")+"\n")))
		return
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		g.t.Fatalf("there is no golden trace %s; write it with %s=1 go test", path, UpdateVariable)
	}
	g.must(err)
	want := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	if diff := diffTraces(want, got); len(diff) > 0 {
		more := ""
		if len(diff) > maxDifferences {
			diff, more = diff[:maxDifferences], fmt.Sprintf("\n... and %d more", len(diff)-maxDifferences)
		}
		g.t.Errorf("the game differs from %s (accept it with %s=1 go test):\n%s%s", path, UpdateVariable, strings.Join(diff, "\n"), more)
	}
}

func diffTraces(want, got []string) (diff []string) {
	wanted := map[string][]string{}
	for _, line := range want {
		field, text, _ := strings.Cut(line, " = ")
		wanted[field] = append(wanted[field], text)
	}
	for _, line := range got {
		field, text, _ := strings.Cut(line, " = ")
		if len(wanted[field]) == 0 {
			diff = append(diff, line+", which is new")
			continue
		}
		if wanted[field][0] != text {
			diff = append(diff, line+", want "+wanted[field][0])
		}
		wanted[field] = wanted[field][1:]
	}
	for _, line := range want {
		if field, _, _ := strings.Cut(line, " = "); len(wanted[field]) > 0 {
			diff, wanted[field] = append(diff, line+" is gone"), wanted[field][1:]
		}
	}
	return diff
}
