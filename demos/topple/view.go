package topple

import (
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/demos/topple/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems"
)

// weather is each level's light.
var weather = [len(rules.Levels)]struct {
	zenith, horizon, sun uint32
	sunAt                geom.Vec3
}{
	{0x2f7fe8, 0xbfe4ff, 0xfff2dc, geom.V(-5, 7, 4)},
	{0x3f86d0, 0xffe2b8, 0xffe6c0, geom.V(6, 5, 3)},
	{0x4a4ab8, 0xffb090, 0xffc8a0, geom.V(-7, 3.5, 3)},
}

// view is the cameras: one behind each player at this machine, and one for the title and replays.
type view struct {
	players     [2]ecs.Entity
	cinema, sun ecs.Entity
	focus       geom.Vec3
	filming     bool
	seconds     float64
}

func (v *view) setUp(w *ecs.World) {
	origin, sun := systems.At(0, 0, 0), systems.Sun()
	for i := range v.players {
		v.players[i] = w.SpawnVisual(origin, systems.Camera{Off: true, Order: i}, systems.FollowCamera{Lag: 0.04})
	}
	sun.ShadowDistance, sun.Intensity = 60, 3.6
	v.cinema, v.sun = w.SpawnVisual(origin, systems.Camera{}), w.SpawnVisual(origin, sun)
}

// viewport returns the part of the screen of one of n players.
func viewport(i, n int) draw.Rect {
	return draw.Rect{X: float64(i) / float64(n), Width: 1 / float64(n), Height: 1}
}

// localHeroes returns the heroes of the players at this machine; in a recording, of its first two players.
func (g *game) localHeroes(w *ecs.World) (heroes [2]ecs.Entity, n int) {
	players := input.DevicesOf(w).Players()
	if g.spectating(w) {
		players = []int{0, 1}
	}
	for _, player := range players {
		if hero, ok := rules.HeroOf(w, player); ok && n < len(heroes) {
			heroes[n], n = hero, n+1
		}
	}
	return heroes, n
}

func (g *game) placeCameras(w *ecs.World) {
	v, round := &g.view, roundOf(w)
	heroes, n := g.localHeroes(w)
	if round.Phase == rules.Waiting || g.time.over {
		n = 0
	}
	for i, camera := range v.players {
		lens := ecs.Mut[systems.Camera](w, camera)
		lens.Off = i >= n
		if lens.Off {
			continue
		}
		lens.Viewport = viewport(i, n)
		follow, distance := ecs.Mut[systems.FollowCamera](w, camera), 6.0
		if ecs.Get[rules.Hero](w, heroes[i]).Cart != 0 {
			distance = 8
		}
		follow.Offset = rules.Shoulder(ecs.Get[systems.Look](w, heroes[i]))
		follow.Target, follow.Distance = heroes[i], geom.Lerp(max(follow.Distance, 6), distance, min(4*w.Dt(), 1))
	}
	cinema := systems.Camera{Off: n > 0}
	if g.time.twins != nil {
		cinema.Layers = ghostLayer
	}
	ecs.Set(w, v.cinema, cinema)
	if n == 0 {
		v.film(w, g.time.shown(w), round.Phase == rules.Waiting)
	}
	v.filming = n == 0

	sky, env := weather[round.Level], ecs.Resource[systems.Environment](w)
	env.Sky = draw.Sky{Zenith: assets.Hex(sky.zenith), Horizon: assets.Hex(sky.horizon), Ground: assets.Hex(sky.horizon).Scale(0.6)}
	env.Fog.Density = 0.0025
	ecs.Mut[systems.Light](w, v.sun).Color = assets.Hex(sky.sun)
	ecs.Set(w, v.sun, systems.AtPoint(sky.sunAt).LookingAt(geom.Vec3{}))
}

// film swings about the first island, or about the action: between a hero and the nearest tower.
func (v *view) film(w, shown *ecs.World, title bool) {
	v.seconds += w.Dt()
	focus, angle := geom.V(-3, 2.5, -9), 0.25+0.3*geom.Sin(v.seconds/6)
	if hero, ok := rules.Heroes.First(shown); ok && !title {
		focus, angle = systems.WorldTransform(shown, hero).Position.Add(geom.V(0, 2, 0)), 0.9*geom.Sin(v.seconds/4)
		if gem, ok := nearestGem(shown, focus); ok {
			focus = focus.Add(ecs.Get[systems.Transform](shown, gem).Position.Sub(focus).ClampLen(16).Scale(0.5))
		} else if v.filming {
			focus = v.focus
		}
	}
	if !v.filming {
		v.focus = focus
	}
	v.focus = v.focus.Lerp(focus, min(3*w.Dt(), 1))
	sin, cos := geom.Sincos(angle)
	ecs.Set(w, v.cinema, systems.AtPoint(v.focus.AddScaled(geom.V(sin, 0.2, cos), 18)).LookingAt(v.focus))
}

func nearestGem(w *ecs.World, to geom.Vec3) (nearest ecs.Entity, ok bool) {
	best := 0.0
	rules.Gems.Each(w, func(e ecs.Entity, _ *rules.Gem, t *systems.Transform) {
		if distance := t.Position.Dist(to); !ok || distance < best {
			nearest, best, ok = e, distance, true
		}
	})
	return nearest, ok
}

var heroModels = [...]string{"hero-orange.glb", "hero-blue.glb"}

// animateHeroes chooses clips from the state alone, so they are right after a rewind or a rollback.
func animateHeroes(w *ecs.World) {
	rules.Heroes.Each(w, func(e ecs.Entity, h *rules.Hero, _ *systems.Look, _ *systems.Transform) {
		if !ecs.Has[systems.Animator](w, e) {
			ecs.Set(w.Defer(), e, systems.Model{Path: heroModels[h.Player%len(heroModels)]})
			ecs.Set(w.Defer(), e, systems.Animator{Animation: systems.Animation{Clip: "idle"}, Layers: []systems.AnimationLayer{{Mask: "right arm"}}})
			return
		}
		animator := ecs.Mut[systems.Animator](w, e)
		switch c, walking := ecs.Try[systems.Character](w, e); {
		case !walking:
			animator.Clip = "drive"
		case !c.State.Grounded && h.Footing.Done(w):
			animator.Clip = "jump"
		case c.Input.Move.Len() > 1:
			animator.Clip = "run"
		case roundOf(w).Phase == rules.Won:
			animator.Clip = "cheer"
		default:
			animator.Clip = "idle"
		}
		arm := &animator.Layers[0]
		arm.Animation = systems.Animation{Clip: "throw", Once: true, Fade: -1, Take: h.Throws}
		arm.Weight = min(h.Reload.Remaining(w)*8, 1)
	})
}
