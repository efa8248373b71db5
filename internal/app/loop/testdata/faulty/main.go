// A game with the fault that --fault names.
package main

import (
	"fmt"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
)

type Score struct{ Points uint64 }

var firstSeen = map[uint64]uint64{}

func main() {
	app := takt.New()
	fault := app.Flags().String("fault", "", "")
	app.Setup(func(w *ecs.World) { ecs.SetResource(w, Score{}) })
	app.FixedUpdate(func(w *ecs.World) {
		switch score, round := ecs.Resource[Score](w), w.Tick()/30; *fault {
		case "cache":
			if firstSeen[round] == 0 {
				firstSeen[round] = w.Tick() + 1
			}
			score.Points += firstSeen[round]
		case "workers":
			score.Points += uint64(w.Workers())
		case "hang":
			spin()
		default:
			score.Points += w.Rand().Uint64()
		}
	})
	app.Main()
}

// The signal may find the loop at an instruction that an inlined copy shares with its caller.
//
//go:noinline
func spin() {
	fmt.Println("spinning")
	for {
	}
}
