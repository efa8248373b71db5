package joints

import (
	"github.com/takt3d/takt"
	"github.com/takt3d/takt/demos/internal/props"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/systems"
)

// A pull says where the mouse holds a body. Picking happens in update, and reaches the simulation as a command.
type pull struct {
	Body ecs.Entity // zero to let go
	To   geom.Vec3
}

var pulls = input.NewCommand[pull]("joints.pull")

// cursorHold is what the mouse holds, and how far away.
type cursorHold struct {
	ecs.Presentation
	body     ecs.Entity
	distance float64
}

// hand is the entity whose spring does the pulling.
type hand struct{ Entity ecs.Entity }

func grabbing(app *takt.App) {
	app.Setup(func(w *ecs.World) {
		ecs.SetResource(w, cursorHold{})
		ecs.SetResource(w, hand{w.Spawn()})
	}, ecs.Named("hand"))
	app.Update(followCursor)
	app.FixedUpdate(applyPulls)
	props.Bot(app, func(w *ecs.World, _ *input.Devices) {
		// It lifts what lies on the bridge, and drops it.
		hit, _ := systems.ClosestPoint(w, geom.V(0, 1.5, 4), 5, systems.Filter{SkipStatic: true})
		switch w.Tick() % 300 {
		case 120:
			_ = pulls.Send(w, pull{hit.Body, hit.Point})
			_ = pulls.Send(w, pull{hit.Body, geom.V(0, 5, 2)})
		case 240:
			_ = pulls.Send(w, pull{})
		}
	})
}

func followCursor(w *ecs.World) {
	devices, hold := input.DevicesOf(w), ecs.Resource[cursorHold](w)
	if devices.Pressed(input.MouseLeft) {
		hit, _ := systems.PickCollider(w, devices.Cursor(), systems.Filter{SkipStatic: true})
		hold.body, hold.distance = hit.Body, hit.Distance
	}
	if hold.body == 0 {
		return
	}
	// If the queue is full, the next frame sends its own.
	if ray, ok := systems.ScreenRay(w, devices.Cursor()); ok && devices.Down(input.MouseLeft) {
		_ = pulls.Send(w, pull{hold.body, ray.At(hold.distance)})
	} else if pulls.Send(w, pull{}) == nil {
		hold.body = 0
	}
}

func applyPulls(w *ecs.World) {
	holder := ecs.Resource[hand](w).Entity
	for _, p := range pulls.Read(w) {
		switch spring, held := ecs.Try[systems.Joint](w, holder); {
		case !ecs.Has[systems.Body](w, p.Body):
			ecs.Remove[systems.Joint](w, holder)
		case held && spring.B == p.Body:
			ecs.Mut[systems.Joint](w, holder).Frames[0].Position = p.To
		default:
			mass := systems.MassOf(w, p.Body).Mass
			ecs.Set(w, holder, systems.Spring(0, p.Body, p.To, p.To, 100*mass, 15*mass))
			systems.SyncPhysics(w) // fills in the frames, which the next pull moves
		}
	}
}
