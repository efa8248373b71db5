package delve

import (
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/demos/delve/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/replay"
	"github.com/takt3d/takt/systems"
)

// view is the cameras: one behind each hero that is played at this machine, and one for the title.
type view struct {
	cameras [rules.MaxHeroes]ecs.Entity
	title   ecs.Entity
	heroes  []ecs.Entity // that the cameras follow
}

func (v *view) setUp(w *ecs.World) {
	origin, lens := systems.At(0, 0, 0), systems.Camera{Lens: assets.Lens{FOV: 50 * geom.Degree, Far: 70}, Bloom: 0.09}
	for i := range v.cameras {
		lens.Order = i
		v.cameras[i] = w.SpawnVisual(origin, lens,
			systems.FollowCamera{Offset: geom.V(0, 1.4, 0), Distance: 9, Lag: 0.08, SkipLayers: rules.Actors | rules.Walls, FadeHiders: true})
	}
	v.title = w.SpawnVisual(origin, lens)
}

// viewport returns the part of the screen of one of n players.
func viewport(i, n int) draw.Rect {
	columns, rows := min(n, 2), (n+1)/2
	return draw.Rect{X: float64(i%2) / float64(columns), Y: float64(i/2) / float64(rows), Width: 1 / float64(columns), Height: 1 / float64(rows)}
}

// findHeroes lists those of the players at this machine. A spectator, or a recording, follows the first that there is.
func (v *view) findHeroes(w *ecs.World) {
	v.heroes = v.heroes[:0]
	if rules.RunOf(w).Phase == rules.Waiting {
		return
	}
	for _, player := range input.DevicesOf(w).Players() {
		if hero := rules.HeroOf(w, player); hero != 0 && !replay.Watching(w) {
			v.heroes = append(v.heroes, hero)
		}
	}
	if first, ok := rules.Heroes.First(w); ok && len(v.heroes) == 0 {
		v.heroes = append(v.heroes, first)
	}
}

func (g *game) placeCameras(w *ecs.World) {
	v := &g.view
	v.findHeroes(w)
	for i, camera := range v.cameras {
		lens := ecs.Mut[systems.Camera](w, camera)
		lens.Off = i >= len(v.heroes)
		if !lens.Off {
			lens.Viewport, ecs.Mut[systems.FollowCamera](w, camera).Target = viewport(i, len(v.heroes)), v.heroes[i]
		}
	}
	ecs.Mut[systems.Camera](w, v.title).Off = len(v.heroes) > 0
	ecs.Set(w, v.title, systems.At(2+0.5*geom.Sin(w.Time()/5), 1.7, -3.6).LookingAt(geom.V(1.1, 1.15, 0.6)))
}

// shake jolts the cameras of the heroes near a point.
func (v *view) shake(w *ecs.World, at geom.Vec3, strength, reach float64) {
	for i, hero := range v.heroes {
		follow := ecs.Mut[systems.FollowCamera](w, v.cameras[i])
		follow.Shake = min(follow.Shake+strength*max(1-rules.PlaceOf(w, hero).Dist(at)/reach, 0), 1)
	}
}
