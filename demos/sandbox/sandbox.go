// Package sandbox is a physics playground: 2,000 bodies, a spawner that feeds a
// whirlwind, and a camera that throws balls.
package sandbox

import (
	"embed"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/systems"
)

//go:generate go run ./gen

//go:embed metronome.glb
var files embed.FS

// Throw is where a ball starts and which way it goes. The camera is no part of
// the simulation, so this travels to the tick as a command.
type Throw struct{ From, Direction geom.Vec3 }

var (
	throwKey  = input.NewAction("sandbox.throw", input.KeySpace, input.MouseLeft, input.PadA)
	windKey   = input.NewAction("sandbox.wind", input.KeyG, input.PadX)
	throwBall = input.NewCommand[Throw]("sandbox.ball")

	cameras = ecs.NewQuery1(ecs.Read[systems.Transform](), ecs.With[systems.FlyCamera]())
	fields  = ecs.NewQuery1(ecs.Write[systems.ForceField]())
)

const ballSpeed = 45 // m/s

// New returns the sandbox.
func New() *takt.App {
	app := takt.New(takt.Title("Takt sandbox: WASD flies, right mouse looks, Space throws, G stops the wind, P pauses"), takt.Assets(files))
	bot := app.Flags().Bool("bot", false, "let a script throw the balls")
	app.Setup(build)
	app.FixedUpdate(spawnBalls)
	app.FixedUpdate(toggleWind)
	app.FixedUpdate(colourDebris)
	app.Update(aim)
	app.Update(throwAtRandom, ecs.RunIf(func(*ecs.World) bool { return *bot }))
	app.Update(func(w *ecs.World) {
		controlClock(w)
		if input.DevicesOf(w).Pressed(input.KeyEscape) {
			app.Quit()
		}
	}, ecs.Named("keys"))
	return app
}

func aim(w *ecs.World) {
	if throwKey.Pressed(w) {
		cameras.Each(w, func(_ ecs.Entity, camera *systems.Transform) {
			_ = throwBall.Send(w, Throw{camera.Apply(geom.V(0, -0.5, -1.5)), camera.Forward()}) // fails only after a very long pause
		})
	}
}

func throwAtRandom(w *ecs.World) {
	if r := w.Rand(); r.Float64() < w.Dt() {
		from := geom.V(r.Range(-25, 25), 6, 28)
		_ = throwBall.Send(w, Throw{from, geom.V(r.Range(-15, 15), 7, -5).Sub(from)})
	}
}

func spawnBalls(w *ecs.World) {
	for _, throw := range throwBall.Read(w) {
		if !throw.From.IsFinite() || !throw.Direction.IsFinite() {
			continue
		}
		ball, steel := systems.Sphere(0.6), systems.Paint(assets.Hex(0xd8dde6))
		ball.Density, steel.Metallic, steel.Roughness = 4000, 1, 0.2
		ecs.Spawn6(w, ecs.Name("ball"), systems.AtPoint(throw.From), ball, steel,
			systems.Dynamic().Moving(throw.Direction.Normalize().Scale(ballSpeed)), systems.Lifetime{Seconds: 20})
	}
}

func toggleWind(w *ecs.World) {
	for player := range input.Players(w) {
		if !windKey.Of(player).Pressed(w) {
			continue
		}
		fields.Each(w, func(_ ecs.Entity, field *systems.ForceField) {
			if *field == whirlwind {
				*field = systems.ForceField{Radius: whirlwind.Radius}
			} else {
				*field = whirlwind
			}
		})
	}
}

func colourDebris(w *ecs.World) {
	for spawned := range ecs.Events[systems.Spawned](w) {
		ecs.Set(w, spawned.Entity, systems.Tint{Color: bright[w.Rand().IntN(len(bright))]})
	}
}

// controlClock pauses on P, steps on the full stop, and changes speed on minus and equals.
func controlClock(w *ecs.World) {
	keys, clock := input.DevicesOf(w), ecs.Resource[ecs.Clock](w)
	switch {
	case keys.Pressed(input.KeyP):
		clock.SetPaused(!clock.Paused())
	case keys.Pressed(input.KeyPeriod):
		clock.Step()
	case keys.Pressed(input.KeyMinus):
		clock.SetScale(max(clock.Scale()/2, 1.0/16))
	case keys.Pressed(input.KeyEqual):
		clock.SetScale(min(clock.Scale()*2, 4))
	}
}
