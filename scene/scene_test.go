package scene_test

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

type (
	Guard struct {
		MaxHP  int `was:"Life"`
		Route  []geom.Vec3
		Purse  map[string]int
		Leader ecs.Entity
	}
	Loot  struct{}
	Rules struct{ Par float64 }
)

func (g *Guard) SetDefaults() { g.MaxHP = 100 }

func init() {
	ecs.Register[Guard]()
	ecs.Register[Loot]()
	ecs.Register[Rules]()
}

func readText(text string) (*scene.Scene, error) {
	return scene.Read(fstest.MapFS{"levels/s.json": {Data: []byte(text)}}, "levels/s.json")
}

func spawnText(t *testing.T, text string) *takttest.Game {
	t.Helper()
	s, err := readText(text)
	if err != nil {
		t.Fatal(err)
	}
	app := takt.New()
	app.Setup(func(w *ecs.World) { s.Spawn(w) })
	return takttest.Start(t, app)
}

func fixture(t testing.TB) string {
	data, err := os.ReadFile("testdata/scene-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestVersion1OpensWhole(t *testing.T) {
	game := spawnText(t, fixture(t))
	w := game.World
	guard, _ := w.Find("guard")
	captain, _ := w.Find("captain")
	want := Guard{MaxHP: 100, Route: []geom.Vec3{{X: 1}, {Z: 2}}, Purse: map[string]int{"Gold": 3, "gold": 4}, Leader: captain}
	if got := ecs.Get[Guard](w, guard); !reflect.DeepEqual(got, want) || ecs.Get[Guard](w, captain).MaxHP != 250 {
		t.Errorf("the guard is %+v", got)
	}
	if lamp, ok := w.FindIn(guard, "lämp \"1\""); !ok || !ecs.Has[Loot](w, lamp) {
		t.Error("the guard has no lamp")
	}
	if game.Ticks(30); w.TickRate() != 30 || ecs.Resource[Rules](w).Par != 12.5 || w.Len() != 8+2 {
		t.Errorf("rate %d, rules %v, %d entities", w.TickRate(), ecs.Resource[Rules](w), w.Len())
	}
}

func TestWhatIsSavedReadsBackTheSame(t *testing.T) {
	first, path := spawnText(t, fixture(t)), filepath.Join(t.TempDir(), "s.json")
	if err := scene.Save(first.World, path, ""); err != nil {
		t.Fatal(err)
	}
	saved, _ := os.ReadFile(path)
	second := spawnText(t, string(saved))
	first.Ticks(40)
	second.Ticks(40)
	if diff := takttest.Diff(first.World, second.World); diff != "" {
		t.Errorf("%s\n%s", diff, saved)
	}
}

func inUTF16(text string, order binary.AppendByteOrder) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		out = order.AppendUint16(out, unit)
	}
	return string(out)
}

func TestTypedFilesReadAsTheCleanOneDoes(t *testing.T) {
	clean := fixture(t)
	want := spawnText(t, clean).World.Hash()
	for name, text := range map[string]string{
		"a byte-order mark":  "\ufeff" + clean,
		"UTF-16":             inUTF16("\ufeff"+clean, binary.LittleEndian),
		"UTF-16, big-endian": inUTF16(clean, binary.BigEndian),
		"CRLF":               strings.ReplaceAll(clean, "\n", "\r\n"),
		"comments":           "// level 1\n" + strings.ReplaceAll(clean, ",\n", ", /* \" */ // ]\n"),
		"trailing commas":    strings.NewReplacer("]", ",]", "1}", "1,}").Replace(clean),
		"letter case":        strings.NewReplacer(`"position"`, `"Position"`, `"entities"`, `"ENTITIES"`, `"box"`, `"Box"`, "tickRate", "tickrate").Replace(clean),
		"a former field":     strings.Replace(clean, "maxHP", "life", 1),
	} {
		if got := spawnText(t, text).World.Hash(); got != want {
			t.Errorf("%s changed the scene", name)
		}
	}
}

func TestARoughQuaternionIsNormalised(t *testing.T) {
	for _, rotation := range []string{"[0, 1, 0, 1]", "[0, 0.7, 0, 0.7]", "[0, 2, 0, 2]"} {
		w := spawnText(t, `{"entities": [{"name": "x", "transform": {"rotation": `+rotation+`}}]}`).World
		e, _ := w.Find("x")
		if q := ecs.Get[systems.Transform](w, e).Rotation; q.Y != q.W || q.Y < 0.7071 || q.Y > 0.7072 {
			t.Errorf("%s is read as %v", rotation, q)
		}
	}
}

func TestAFaultNamesTheFileLineEntityAndField(t *testing.T) {
	entity := func(keys string) string { return "{\"entities\": [{},\n{" + keys + `, "name": "x"}]}` }
	for text, want := range map[string]string{
		``:                          "the file is empty",
		`{"news": 1, "version": 2}`: "line 1: version: version 2 needs a newer Takt",
		`{"entites": []}`:           `line 1: unknown key "entites"; the nearest known key is "entities"`,
		`{"tickRate": 0}`:           "line 1: tickRate: expected a whole number from 1 to 1000",
		`{"entities": [{}`:          "but the file ends",
		`{} {}`:                     "expected the end of the file",
		`{"entities": [{"guard": ` + strings.Repeat("[", 1e6): "nested more than 64 deep",
		`{"physics": {"gravty": [0, 0, 0]}}`:                  `physics: unknown key "gravty"; the nearest known key is "gravity"`,
		entity(`"transform": {"posishun": []}`):               `line 2: entity "x": transform: unknown key "posishun"; the nearest known key is "position"`,
		entity(`"transform": {"position": [1, 2]}`):           `line 2: entity "x": transform.position: expected [x, y, z], found 2 numbers`,
		entity(`"transform": {"rotation": [0, 0, 0, 0]}`):     "transform.rotation: a rotation is a quaternion of length 1",
		entity(`"transform": {"rotation": [0, 90, 0, 1]}`):    `entity "x": transform.rotation: a rotation is a quaternion of length 1, not degrees`,
		entity(`"transform": {"scale": [1, 1e999, 1]}`):       "transform.scale[1]: expected a finite number",
		entity(`"guard": {"maxHP": 1.5}`):                     "guard.maxHP: expected a whole number",
		entity(`"guard": {}, "Guard": {}`):                    "Guard: the key is given twice",
		entity(`"guard": {"leader": "y"}`):                    `guard.leader: no entity is named "y"; the nearest is "x"`,
		entity(`"parent": "x"`):                               "or they form a loop",
		entity(`"inLevel": "x"`):                              "inLevel: it has more than 1024 ancestors, or they form a loop",
		entity(`"spawner": {"prefab": "crate"}`):              `"prefabs" has no "crate"`,
		entity(`"model": "../../secret.glb"`):                 `model: "../../secret.glb" is outside the asset root`,
		entity(`"model": "absent.glb"`):                       "model: absent.glb: file does not exist",
	} {
		if _, err := readText(text); err == nil || !strings.HasPrefix(err.Error(), "levels/s.json: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %s", text, err, want)
		}
	}
}

func FuzzAnySceneThatReadsAlsoRuns(f *testing.F) {
	f.Add(fixture(f))
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := readText(text); err == nil {
			game := spawnText(t, text)
			if game.Ticks(2); game.World.Tick() != 2 {
				t.Error("it did not run")
			}
		}
	})
}
