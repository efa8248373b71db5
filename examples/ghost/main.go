// Ghost races you against your previous lap. Roll the ball with WASD; each lap lasts five seconds.
package main

import (
	"bytes"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/replay"
	"github.com/takt3d/takt/systems"
)

const lapTicks = 300

var (
	right = input.NewAxis("right", input.KeyD, input.KeyA.Times(-1))
	back  = input.NewAxis("back", input.KeyS, input.KeyW.Times(-1))
)

func main() {
	app := takt.New(takt.Title("Ghost"))
	app.Setup(func(w *ecs.World) {
		w.Spawn(systems.At(0, -0.5, 0), systems.Box(40, 1, 40))
		w.Spawn(ecs.Name("ball"), systems.At(0, 2, 0), systems.Sphere(0.5), systems.Dynamic(), systems.Paint(assets.Hex(0xe4572e)))
		w.SpawnVisual(ecs.Name("ghost"), systems.At(0, -9, 0), systems.Mesh{Asset: assets.Sphere(0.5, 24)}, systems.Paint(assets.White.WithAlpha(0.4)))
		w.SpawnVisual(systems.At(0, 14, 16).LookingAt(geom.Vec3{}), systems.Camera{})
	})
	app.FixedUpdate(func(w *ecs.World) {
		ball, _ := w.Find("ball")
		systems.ApplyForce(w, ball, geom.V(right.Value(w), 0, back.Value(w)).Scale(4000))
		if w.Tick()%lapTicks == 0 {
			systems.Teleport(w, ball, systems.At(0, 2, 0))
			ecs.Set(w, ball, systems.Dynamic())
		}
	})
	race := &race{app: app}
	app.Update(race.update)
	app.Main()
}

type race struct {
	app      *takt.App
	lap      *bytes.Buffer
	recorder *replay.Recorder
	started  uint64
	ghost    *replay.Player
}

func (r *race) update(w *ecs.World) {
	if r.recorder == nil || w.Tick()/lapTicks != r.started/lapTicks {
		r.app.Fail(r.nextLap(w))
	}
	if r.ghost != nil {
		r.app.Fail(r.ghost.Seek(int(w.Tick() - r.started)))
		ball, _ := r.ghost.World().Find("ball")
		shown, _ := w.Find("ghost")
		ecs.Set(w, shown, systems.Drawn(r.ghost.World(), ball))
	}
}

func (r *race) nextLap(w *ecs.World) error {
	if r.recorder != nil {
		if err := r.recorder.Close(); err != nil {
			return err
		}
		lap, err := replay.Parse(r.lap.Bytes())
		if err != nil {
			return err
		}
		if r.ghost, err = lap.Ghost(w, r.app.Schedule()); err != nil {
			return err
		}
	}
	r.lap, r.started = new(bytes.Buffer), w.Tick()
	r.recorder = replay.Record(w, r.lap)
	return nil
}
