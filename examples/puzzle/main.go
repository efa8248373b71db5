// Puzzle is a turn-based game with no physics and no ticks of its own: turn every
// tile dark. A click flips a tile and its neighbours, and Z undoes a move.
package main

import (
	"github.com/takt3d/takt"
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

// Tile is the whole state of the game. Its child shows it.
type Tile struct {
	X, Z int
	Lit  bool
}

var (
	tiles = ecs.NewQuery1(ecs.Write[Tile]())
	undo  = input.NewAction("undo", input.KeyZ)
)

func main() { newGame().Main() }

func newGame() *takt.App {
	app := takt.New(takt.Title("Puzzle"), takt.WithoutPhysics(), takt.RedrawOnDemand())
	app.Setup(deal)
	var history []*ecs.Snapshot
	app.Update(func(w *ecs.World) {
		if last := len(history) - 1; undo.Pressed(w) && last >= 0 {
			w.Restore(history[last])
			history = history[:last]
			show(w)
		} else if tile, ok := clicked(w); ok {
			history = append(history, new(ecs.Snapshot))
			w.Snapshot(history[len(history)-1])
			flip(w, tile)
			show(w)
		}
		systems.UI(w).Panel("hud", ui.Box{Anchor: ui.TopLeft, Plain: true}, func() {
			systems.UI(w).Title("%d lit, %d moves", countLit(w), len(history))
		})
	}, ecs.Named("turn"))
	return app
}

func deal(w *ecs.World) {
	w.SpawnVisual(systems.At(0, 8, 4).LookingAt(geom.Vec3{}), systems.Camera{})
	slab := assets.Box(0.9, 0.2, 0.9)
	for i := range 25 {
		x, z := i%5-2, i/5-2
		tile := w.Spawn(Tile{X: x, Z: z}, systems.At(float64(x), 0, float64(z)))
		w.SpawnVisual(ecs.ChildOf(tile), systems.At(0, 0, 0), systems.Mesh{Asset: slab})
	}
	for _, move := range []Tile{{X: -1, Z: -1}, {X: 1}, {Z: 2}} {
		flip(w, move)
	}
	show(w)
}

func clicked(w *ecs.World) (Tile, bool) {
	if d := input.DevicesOf(w); d.Pressed(input.MouseLeft) {
		if picked, ok := systems.Pick(w, d.Cursor()); ok {
			return ecs.Try[Tile](w, ecs.Get[ecs.Parent](w, picked.Entity).Target())
		}
	}
	return Tile{}, false
}

func flip(w *ecs.World, at Tile) {
	tiles.Each(w, func(_ ecs.Entity, t *Tile) {
		if dx, dz := t.X-at.X, t.Z-at.Z; dx*dx+dz*dz <= 1 {
			t.Lit = !t.Lit
		}
	})
}

func show(w *ecs.World) {
	tiles.Each(w, func(e ecs.Entity, t *Tile) {
		height, color := 0.0, assets.Hex(0x30364a)
		if t.Lit {
			height, color = 0.3, assets.Hex(0xffc933)
		}
		slab := w.Children(e)[0]
		ecs.Set(w.Defer(), slab, systems.Tween{To: systems.At(0, height, 0), Seconds: 0.25, Ease: systems.EaseOvershoot})
		ecs.Set(w.Defer(), slab, systems.Paint(color))
	})
}

func countLit(w *ecs.World) (n int) {
	tiles.Each(w, func(_ ecs.Entity, t *Tile) {
		if t.Lit {
			n++
		}
	})
	return n
}
