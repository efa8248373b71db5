package scene_test

import (
	"testing"
	"testing/fstest"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/scene"
)

type (
	Trolley struct{ Load int }
	trolley struct{ Load int }
)

func TestAPrivateTypeDoesNotTakeTheKeyOfAnExportedOne(t *testing.T) {
	ecs.Register[Trolley]()
	ecs.Register[trolley]()
	s, err := scene.Read(fstest.MapFS{"a.json": {Data: []byte(`{"version": 1, "entities": [{"trolley": {"load": 3}}]}`)}}, "a.json")
	if err != nil {
		t.Fatal(err)
	}
	w := ecs.NewWorld()
	if got, _ := ecs.Try[Trolley](w, s.Spawn(w)[0]); got.Load != 3 {
		t.Errorf("got %+v", got)
	}
}
