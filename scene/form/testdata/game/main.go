// A game whose packages share names.
package main

import (
	"fmt"
	"testing/fstest"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/replay"
	"github.com/takt3d/takt/scene"

	air "game/air/nav"
	land "game/land/nav"
)

type Terrain struct{ Height float64 }

const level = `{"version": 1, "entities": [
	{"terrain": {"height": 2}, "nav.Terrain": {}, "nav.Agent (game/air/nav)": {"speed": 7}, "nav.Agent (game/land/nav)": {"road": "north"}}]}`

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func main() {
	ecs.Register[Terrain]()
	ecs.Register[air.Terrain]()
	ecs.Register[air.Agent]()
	ecs.Register[land.Agent]()
	w, loaded := ecs.NewWorld(), ecs.NewWorld()
	e := must(scene.Read(fstest.MapFS{"a.json": {Data: []byte(level)}}, "a.json")).Spawn(w)[0]
	must(0, replay.Save(w, "slot.takt"))
	must(replay.Load(loaded, "slot.takt"))
	fmt.Println(ecs.Get[Terrain](loaded, e).Height, ecs.Get[air.Agent](loaded, e).Speed, ecs.Get[land.Agent](loaded, e).Road)
}
