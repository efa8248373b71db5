package level

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	doc "github.com/takt3d/takt/editor/internal/document"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/base/textfile"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func openText(t *testing.T, data []byte) *Level {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "s.json"), data, 0o644); err != nil {
		t.Fatal(err)
	}
	store := assets.NewStore(os.DirFS(dir))
	t.Cleanup(func() { _ = store.Close() })
	l, err := Open(filepath.Join(dir, "s.json"), dir, store)
	if err != nil {
		t.Fatalf("%v\n%s", err, data)
	}
	l.Sync()
	return l
}

func everyNode(l *Level) (nodes []*Node) {
	for _, n := range l.All() {
		nodes = append(append(nodes, n), n.Owned()...)
	}
	return nodes
}

// shown describes what the editor's world has of each node.
func shown(l *Level) string {
	var out strings.Builder
	for _, n := range everyNode(l) {
		light, _ := ecs.Try[systems.Light](l.World, n.Entity)
		collider, _ := ecs.Try[systems.Collider](l.World, n.Entity)
		fmt.Fprintf(&out, "%s %.4f %v %v %v %v %v\n", l.Label(n), l.WorldPlace(n), light.Range, collider.Shape.Kind(), collider.Friction,
			ecs.Has[systems.Joint](l.World, n.Entity), n.Fault)
	}
	return out.String()
}

// randomEdit makes one of the edits that the editor offers, which may be refused, and returns its name.
func randomEdit(r *rand.Rand, l *Level) string {
	all := everyNode(l)
	if len(all) == 0 || r.IntN(14) == 0 {
		l.Add(Placed(`{"collider": {"sphere": 0.5}}`, systems.At(r.Float64(), 2, 0)))
		return "add"
	}
	n, other := oneOf(r, all...), oneOf(r, all...)
	some := slices.Compact([]*Node{n, other})
	name := oneOf(r, "set", "reset", "move", "remove", "rename", "reparent", "group", "duplicate", "paste", "prefab", "apply", "revert", "unpack", "setting")
	switch name {
	case "set":
		_ = l.Try(func() { l.SetOwn(n, doc.Set(l.Own(n), Number(r.Float64()*9, 2), doc.Key("light"), doc.Key("range"))) })
	case "reset":
		_ = l.Try(func() { l.SetOwn(n, doc.Remove(l.Own(n), doc.Key(oneOf(r, "light", "transform", "material", "body")))) })
	case "move":
		move := l.Hold(some)
		move.To(func(_ *Node, at systems.Transform) systems.Transform {
			at.Position.X += r.Float64()
			return at.Rotated(geom.V(0, 1, 0), r.Float64())
		})
		move.Finish()
	case "remove":
		l.Remove([]*Node{n})
	case "rename":
		_ = l.Rename(n, oneOf(r, "", "crate", "left", `a "b"`, fmt.Sprint("n", r.IntN(99))))
	case "reparent":
		_ = l.Reparent([]*Node{n}, oneOf(r, other, other, nil))
	case "group":
		_, _ = l.Group(some, systems.At(1, 0, 1))
	case "duplicate":
		l.Duplicate(some)
	case "paste":
		_, _ = l.Paste(l.Copy(some))
	case "prefab":
		_ = l.MakePrefab(n, fmt.Sprint("p", r.IntN(99)))
	case "apply":
		_ = l.Apply(n)
	case "revert":
		l.Revert(n)
	case "unpack":
		_ = l.Unpack(n)
	case "setting":
		l.SetHeader(doc.Set(l.Header(), fmt.Sprint(1+r.IntN(8)), doc.Key("physics"), doc.Key("substeps")))
	}
	return name + " " + n.Name()
}

func TestRandomEditsUndoToTheSameBytes(t *testing.T) {
	sources := []string{readText(t, "testdata/hall.json"), readText(t, "../../../examples/scene/mill.json")}
	// The mill has a component of its own game, which is unknown here.
	for seed := range uint64(150) {
		r, unknown := rand.New(rand.NewPCG(seed, 0)), seed%3 == 0
		typed := retype(r, sources[pick(seed%10 == 9, 1, 0)], unknown)
		l := openText(t, typed)
		if l.FaultCount() > 0 || !bytes.Equal(l.Bytes(), typed) {
			t.Fatalf("seed %d: it opens with faults, or as another text:\n%s\n%s", seed, shown(l), l.Bytes())
		}
		versions, first := [][]byte{typed}, shown(l)
		for range 15 {
			before := l.Mark()
			edit := randomEdit(r, l)
			l.Sync()
			if l.Mark() == before {
				continue
			}
			l.Commit(edit)
			versions = append(versions, l.Bytes())
			if err := readsAsShown(l, unknown || seed%10 == 9); err != nil {
				t.Fatalf("seed %d, after %s: %v\n%s\nwhich was\n%s", seed, edit, err, textfile.ToUTF8(l.Bytes()), textfile.ToUTF8(versions[len(versions)-2]))
			}
		}
		last := shown(l)
		if again := shown(openText(t, l.Bytes())); again != last {
			t.Fatalf("seed %d: the world is\n%s\nbut the file opens as\n%s", seed, last, again)
		}
		for _, want := range slices.Backward(versions[:len(versions)-1]) {
			edit, _ := l.Undo()
			l.Sync()
			if !bytes.Equal(l.Bytes(), want) {
				t.Fatalf("seed %d: undoing %s gives\n%s\nand not\n%s", seed, edit, l.Bytes(), want)
			}
		}
		if l.Modified() || shown(l) != first {
			t.Fatalf("seed %d: with all undone the world is\n%s\nand not\n%s", seed, shown(l), first)
		}
		for range versions[1:] {
			l.Redo()
		}
		l.Sync()
		if !bytes.Equal(l.Bytes(), versions[len(versions)-1]) || shown(l) != last {
			t.Fatalf("seed %d: redoing all gives another level:\n%s\nand not\n%s", seed, shown(l), last)
		}
	}
}

// readsAsShown checks that the text is well formed, and that a game takes it unless the editor shows a fault.
func readsAsShown(l *Level, unknownKeys bool) error {
	_, err := doc.Parse(l.Bytes())
	if err == nil && !unknownKeys && l.FaultCount() == 0 && l.HeaderFault == nil {
		_, err = scene.Read(fstest.MapFS{"s.json": {Data: l.Bytes()}}, "s.json")
	}
	return err
}

func TestEditingOneFieldChangesOneLineAndKeepsEveryComment(t *testing.T) {
	source, notes := readText(t, "testdata/hall.json"), regexp.MustCompile(`note \d+|"quest"`)
	lines := func(l *Level) []string { return strings.Split(string(textfile.ToUTF8(l.Bytes())), "\n") }
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 1))
		l := openText(t, retype(r, source, true))
		before, n := lines(l), l.All()[r.IntN(3)]
		path := oneOf(r, []doc.Step{transformKey, doc.Key("position"), doc.Index(1)}, []doc.Step{doc.Key("collider"), doc.Key("friction")})
		l.SetOwn(n, doc.Set(l.Own(n), "0.25", path...))
		after := lines(l)
		if !slices.Equal(notes.FindAllString(strings.Join(before, ""), -1), notes.FindAllString(strings.Join(after, ""), -1)) {
			t.Fatalf("seed %d: a comment or an unknown key is lost", seed)
		}
		for len(before) > 0 && before[0] == after[0] {
			before, after = before[1:], after[1:]
		}
		for len(before) > 0 && before[len(before)-1] == after[len(after)-1] {
			before, after = before[:len(before)-1], after[:len(after)-1]
		}
		if len(before) > 1 || len(after) != 1 {
			t.Fatalf("seed %d: %q became %q", seed, before, after)
		}
	}
}
