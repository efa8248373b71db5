package scene_test

import (
	"strings"
	"testing"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems"
)

func TestPrefabsNestAndTakeOverrides(t *testing.T) {
	w := spawnText(t, `{"version": 1, "prefabs": {
		"guard": {"guard": {"maxHP": 5}},
		"veteran": {"prefab": "guard", "loot": true},
		"post": {"scene.children": {
			"chief": {"prefab": "veteran", "transform": {"position": [1, 0, 0]}},
			"second": {"prefab": "guard", "guard": {"leader": "chief"}},
			"third": {"prefab": "guard"}}}},
	"entities": [
		{"name": "north", "prefab": "post", "transform": {"position": [0, 0, -9]}, "scene.children": {"chief": {"guard": {"maxHP": 8}}, "third": false}},
		{"name": "scout", "guard": {"leader": "north/second"}}]}`).World
	scout, _ := w.Find("scout")
	second := ecs.Get[Guard](w, scout).Leader
	chief := ecs.Get[Guard](w, second).Leader
	if ecs.Get[Guard](w, second).MaxHP != 5 || ecs.Get[Guard](w, chief).MaxHP != 8 || !ecs.Has[Loot](w, chief) {
		t.Errorf("the chief is %v, and the second %v", ecs.Get[Guard](w, chief), ecs.Get[Guard](w, second))
	}
	if _, has := w.Find("third"); has || systems.WorldTransform(w, chief).Position != geom.V(1, 0, -9) {
		t.Errorf("the third is there: %v; the chief stands at %v", has, systems.WorldTransform(w, chief).Position)
	}
}

func TestAPrefabThatHoldsItselfIsRefused(t *testing.T) {
	for _, prefab := range []string{`{"prefab": "a"}`, `{"scene.children": {"inner": {"prefab": "a"}}}`} {
		_, err := readText(`{"version": 1, "prefabs": {"a": ` + prefab + `}, "entities": []}`)
		if err == nil || !strings.Contains(err.Error(), "itself") {
			t.Errorf("%s gives %v", prefab, err)
		}
	}
}
