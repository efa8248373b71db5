package rules

import (
	"slices"
	"sort"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
)

type Glow struct{ ecs.Presentation }

type tuning struct{ Laps int }

var (
	config = &tuning{}
	tracks = []*tuning{config}
	order  = []int{3, 1}
	listed = []func(*ecs.World){inVariable}
)

func Register(app *takt.App, w *ecs.World) {
	ecs.OnAdd[Ship](w, func(*ecs.World, ecs.Entity) { time.Sleep(0) })    // want wall clock
	ecs.OnRemove[Ship](w, func(*ecs.World, ecs.Entity) { time.Sleep(0) }) // want wall clock
	ecs.OnAdd[Glow](w, func(*ecs.World, ecs.Entity) { time.Sleep(0) })
	app.Schedule().ConfigureSet(ecs.FixedUpdate, "set", ecs.RunIf(func(*ecs.World) bool {
		return time.Now().IsZero() // want wall clock
	}))
	app.Schedule().ConfigureSet(ecs.Update, "set", ecs.RunIf(func(*ecs.World) bool { return time.Now().IsZero() }))
	for _, system := range []func(*ecs.World){inLiteral, writes, reads} {
		app.FixedUpdate(system)
	}
	listed = append(listed, appended)
	for _, system := range listed {
		app.FixedUpdate(system)
	}
	for _, system := range []func(*ecs.World){onFrames} {
		app.Update(system)
	}
	add := app.FixedUpdate
	add(byMethodValue)
	add = app.Update
	add(onFrames)
}

func inLiteral(*ecs.World)     { time.Sleep(0) } // want wall clock
func inVariable(*ecs.World)    { time.Sleep(0) } // want wall clock
func appended(*ecs.World)      { time.Sleep(0) } // want wall clock
func byMethodValue(*ecs.World) { time.Sleep(0) } // want wall clock
func onFrames(*ecs.World)      { time.Sleep(0) }

func writes(*ecs.World) {
	p := config
	p.Laps++ // want variable config
	laps := &p.Laps
	*laps = 1 // want variable config
	for _, track := range tracks {
		track.Laps = 0 // want variable tracks
	}
	sort.Ints(order)                              // want variable order
	sort.Sort(sort.Reverse(sort.IntSlice(order))) // want variable order
	rest := order[1:]
	slices.Reverse(rest) // want variable order
}

func reads(*ecs.World) {
	own := *config
	own.Laps++
	p := config
	own.Laps += p.Laps
	p = &own
	p.Laps++
	sorted := order
	sorted = slices.Clone(sorted)
	slices.Sort(sorted)
	for _, place := range order {
		place++
	}
}

//takt:fixed
func Turn(z, by complex128) complex128 {
	z /= by // want complex
	z = (z*3 + by*1i) / 7
	return z * by // want complex
}
