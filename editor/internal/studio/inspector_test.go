package studio

import (
	"strings"
	"testing"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs/ext"
	doc "github.com/takt3d/takt/editor/internal/document"
	"github.com/takt3d/takt/input"
	_ "github.com/takt3d/takt/nav" // for its components
)

// These are pixels from the window's right edge to a row's control, and to its last small button.
const control, lastButton = 110, 20

func TestTheInspectorEditsEveryKindOfFieldOfAGamesOwnComponent(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "halt.txt", "Halt!")
	d := sit(t, takt.New(), write(t, dir, "s.json", sceneOf(`{"name": "ann", "quest": 7 /* kept */}`, `{"name": "bob", "guard": {"health": 3}}`)))
	d.click("ann")
	d.click("Add a component…")
	d.enter("guard")
	d.clickField("Health", control)
	d.enter("40")
	d.click("calm")
	d.click("angry")
	d.clickField("Leader", control)
	d.enter("bob")
	d.clickField("Route", lastButton)
	d.clickField("Banner", control)
	d.enter("ff8000")
	for len(d.browser.files) == 0 {
		d.game.Ticks(1)
	}
	d.clickField("Speech", lastButton)
	d.enter("halt")
	d.expect("ann", `"quest": 7`, `/* kept */`,
		`{"health": 40, "mood": "angry", "leader": "bob", "route": [[0, 0, 0]], "banner": "#ff8000", "speech": "halt.txt"}`)

	d.keys(input.KeyLeftControl, input.KeyA)
	d.clickField("Health", control)
	d.enter("9")
	d.expect("ann", `"health": 9`)
	d.expect("bob", `"guard": {"health": 9}`)

	d.click("bob")
	d.keys(input.KeyF2)
	d.enter("captain")
	d.expect("ann", `"leader": "captain"`)
	d.clickField("guard", lastButton)
	d.expect("captain", `{"name": "captain"}`)
}

func TestAValueOutOfRangeIsRefusedWithItsReason(t *testing.T) {
	d := sitAt(t, `{"name": "ball", "collider": {"sphere": 0.5}}`)
	d.click("ball")
	d.clickField("Sphere", control)
	d.enter("-1")
	if d.level.Modified() || !d.noteBad || !strings.Contains(d.note, "sphere") {
		t.Errorf("the note is %q, and the file\n%s", d.note, d.level.Bytes())
	}
}

func TestEveryComponentCanBeAddedAndShown(t *testing.T) {
	d := sitAt(t, `{"name": "thing", "collider": {"sphere": 0.5}}`)
	d.click("thing")
	n := d.node("thing")
	plain := d.level.Own(n)
	for i := range d.level.Entity.Members {
		m := &d.level.Entity.Members[i]
		if isStructural(m.Key) {
			continue
		}
		d.level.SetOwn(n, doc.Set(plain, starter(m, plain), doc.Key(m.Key)))
		d.game.Ticks(2)
		d.find(m.Key)
		// A fault says what is still to be filled in, by its key.
		if !d.level.World.Alive(n.Entity) || n.Fault != nil && !strings.Contains(strings.ToLower(n.Fault.Error()), strings.ToLower(m.Key)) {
			t.Errorf("%s gives %s the fault %v", m.Key, ext.Label(d.level.World, n.Entity), n.Fault)
		}
	}
}

func TestInstancesSwapTheirPrefabAndKeepTheirOverrides(t *testing.T) {
	const file = `{"version": 1, "prefabs": {"wall": {"collider": {"box": [4, 3, 1]}}, "lit wall": {"prefab": "wall", "light": {}}}, "entities": [
  {"name": "a", "prefab": "wall", "transform": {"position": [4, 0, 0]}, "tint": "#ff0000"},
  {"name": "b", "prefab": "wall"},
  {"name": "c"}
]}`
	d := sit(t, takt.New(), write(t, t.TempDir(), "s.json", file))
	swap := func() {
		d.keys(input.KeyLeftControl, input.KeyLeftShift, input.KeyM)
		d.enter("lit")
	}
	d.click("c")
	if swap(); !d.noteBad || d.level.Modified() {
		t.Errorf("for what is no instance, the note is %q", d.note)
	}
	d.keys(input.KeyLeftControl, input.KeyA)
	swap()
	want := strings.NewReplacer(`"a", "prefab": "wall"`, `"a", "prefab": "lit wall"`, `"b", "prefab": "wall"`, `"b", "prefab": "lit wall"`).Replace(file)
	if got := string(d.level.Bytes()); got != want {
		t.Errorf("it is\n%s", got)
	}
}
