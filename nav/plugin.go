package nav

import (
	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
)

// Plugin adds navigation to a game that has physics, and the flag --nav-debug. Its fixedUpdate systems, "nav.bake" and
// then "nav", run after the game's own and before "physics". They cost nothing in a world with no [Surface] and no [Agent].
func Plugin(app *takt.App) {
	debug := app.Flags().Bool("nav-debug", false, "draw navigation meshes, paths and velocities")
	app.Setup(func(w *ecs.World) {
		watchRemovals(w)
		if *debug {
			ecs.SetResource(w, Debug{Show: DebugAll})
		}
	}, ecs.Named("nav"), ecs.Early())
	app.Setup(bake, ecs.Named("nav.bake"), ecs.Late(), ecs.After("physics.sync"))
	app.FixedUpdate(bake, ecs.Named("nav.bake"), ecs.Late(), ecs.Before("nav"))
	app.FixedUpdate(steer, ecs.Named("nav"), ecs.Late(), ecs.Before("physics"))
	app.Render(draw, ecs.Named("nav.debug"))
	app.AddPreview(takt.Preview{Name: "Navigation mesh", Setup: setUpPreview, Changed: bake, Draw: draw})
}

func setUpPreview(w *ecs.World) {
	watchRemovals(w)
	ecs.SetResource(w, Debug{Show: DebugMeshes})
}
