package delve

import (
	"slices"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/demos/delve/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/netplay"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems"
)

// These systems work out how things look from the state alone, so they are right after a rollback or a load.

// Flicker makes the Light beside it waver, as a fire's does.
type Flicker struct {
	ecs.Presentation
	Intensity float64 `scene:"short"` // on average
}

// liveries are the players' colours, and the parts of the knight's model that each leaves out.
var liveries = [rules.MaxHeroes]struct {
	name, hide string
	color      assets.Color
}{
	{"Blue knight", "livery1, livery2, livery3", assets.Hex(0x5a92ff)}, {"Red knight", "livery0, livery2, livery3", assets.Hex(0xff6152)},
	{"Green knight", "livery0, livery1, livery3", assets.Hex(0x4fd878)}, {"Gold knight", "livery0, livery1, livery2", assets.Hex(0xffc83f)},
}

var (
	flames = ecs.NewQuery2(ecs.Read[Flicker](), ecs.Write[systems.Light]())
	blades = ecs.NewQuery3(ecs.Read[systems.HitBox](), ecs.Read[ecs.Parent](), ecs.Write[systems.Trail]())
	traps  = ecs.NewQuery1(ecs.Read[rules.Trap](), ecs.With[systems.Model]())
)

func nameOf(w *ecs.World, player int) string {
	if name := netplay.SessionOf(w).NameOf(player); name != "" {
		return name
	}
	return liveries[player].name
}

func dressHeroes(w *ecs.World) {
	list := systems.DrawList(w)
	rules.Heroes.Each(w, func(e ecs.Entity, h *rules.Hero, health *rules.Health, _ *systems.Transform) {
		livery, later := liveries[h.Player], w.Defer()
		if model, _ := ecs.Try[systems.Model](w, e); model.Hide != livery.hide {
			ecs.Set(later, e, systems.Model{Path: "hero.glb", Hide: livery.hide})
		}
		// A fallen hero shows through walls, so that friends can find them.
		if down := health.Points <= 0; down && !ecs.Has[systems.Outline](w, e) {
			ecs.Set(later, e, systems.Outline{Color: livery.color, ThroughWalls: true})
		} else if !down && ecs.Has[systems.Outline](w, e) {
			ecs.Remove[systems.Outline](later, e)
		}
		list.Lights = append(list.Lights, lantern(systems.Drawn(w, e).Position))
	})
}

func showHealth(w *ecs.World) {
	rules.Foes.Each(w, func(e ecs.Entity, f *rules.Foe, health *rules.Health, _ *systems.Transform) {
		breed, fraction := rules.Breeds[f.Kind], float64(health.Points)/float64(health.Max)
		if bar, _ := ecs.Try[systems.Bar](w, e); f.Awake && breed.Title == "" && bar.Fraction != fraction {
			ecs.Set(w.Defer(), e, systems.Bar{Fraction: fraction, Color: blood, Width: 20 + 40*breed.Radius, Height: 5,
				Offset: geom.V(0, breed.Height+0.35, 0), Far: 26, Occluded: true})
		}
	})
	rules.Corpses.Each(w, func(e ecs.Entity, c *rules.Corpse) {
		if ecs.Has[systems.Bar](w, e) {
			ecs.Remove[systems.Bar](w.Defer(), e)
		}
		if left := c.Remaining(w); left < 1 {
			ecs.Set(w.Defer(), e, systems.Fade{Amount: 1 - left})
		}
	})
}

// showBlades has each weapon leave a trail while it can hit.
func showBlades(w *ecs.World) {
	blades.Each(w, func(_ ecs.Entity, box *systems.HitBox, owner *ecs.Parent, trail *systems.Trail) {
		controller := ecs.Get[systems.AnimationController](w, owner.Target())
		state, progress := controller.State(0)
		trail.Off = state != box.Clip || ecs.Has[rules.Corpse](w, owner.Target())
		if !trail.Off {
			length, _ := systems.ClipLength(w, controller.Model, state) // It is being played, so it exists.
			trail.Off = progress*length < box.From || progress*length > box.To+0.03
		}
	})
}

func animateDungeon(w *ecs.World) {
	flames.Each(w, func(e ecs.Entity, f *Flicker, light *systems.Light) {
		t := w.Time() + float64(e%97)
		light.Intensity = f.Intensity * (1 + 0.09*geom.Sin(7*t) + 0.06*geom.Sin(17*t))
	})
	// Finding a node makes its entity, which cannot be done inside a query.
	for _, e := range slices.AppendSeq(make([]ecs.Entity, 0, 32), traps.Entities(w)) {
		since := ecs.Get[rules.Trap](w, e).Sprung(w)
		out := geom.Clamp(3*(1-since), 0, 1) + geom.Clamp(since-2.3, 0, 0.22) // The tips show first, as a warning.
		if spikes, ok := systems.FindNode(w, e, "spikes"); ok {
			ecs.Mut[systems.Transform](w, spikes).Position.Y = out - 1.02
		}
	}
}

// lantern keeps a hero out of the dark between torches.
func lantern(feet geom.Vec3) draw.Light {
	light := systems.PointLight(assets.Hex(0xffd9b0), 9).Light
	light.Range = 8
	return draw.Light{Light: light, Position: feet.Add(geom.V(0, 3.2, 0))}
}
