package replay_test

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/replay"
)

func ExampleSave() {
	folder, err := os.MkdirTemp("", "saves")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	slot := filepath.Join(folder, "slot1.takt")

	type Purse struct{ Coins int }
	w := ecs.NewWorld()
	hero := w.Spawn(Purse{Coins: 12})
	if err := replay.Save(w, slot); err != nil {
		panic(err)
	}

	ecs.Mut[Purse](w, hero).Coins = 0
	loaded, err := replay.Load(w, slot)
	fmt.Println(ecs.Get[Purse](w, hero).Coins, loaded.Exact, err)
	// Output: 12 true <nil>
}
