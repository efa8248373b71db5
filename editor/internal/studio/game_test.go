package studio_test

import (
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/editor/internal/studio"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/scene/form"
)

// The tests' game is in a package of its own, since the engine's own types get no scene keys by their names.
type (
	Purse struct{ Reward, Coins int }
	Mood  uint8
	Guard struct {
		Health int
		Mood   Mood
		Leader ecs.Entity
		Route  []geom.Vec3
		Banner assets.Color
		Speech string `scene:"path"`
	}
)

func init() {
	ecs.Register[Guard]()
	form.Enum[Mood]("calm", "angry")
	studio.Earn = func(w *ecs.World) {
		purses.Each(w, func(_ ecs.Entity, p *Purse) { p.Coins += earn.Presses(w) * p.Reward })
	}
	studio.Coins = func(w *ecs.World) int {
		e, _ := purses.First(w)
		return ecs.Get[Purse](w, e).Coins
	}
}

var (
	earn   = input.NewAction("earn", input.KeySpace)
	purses = ecs.NewQuery1(ecs.Write[Purse]())
)
