package rules

import (
	"math"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/nav"
	"github.com/takt3d/takt/systems"
)

// Health is on all that can be hurt: heroes, foes, and things that break.
type Health struct {
	Points int       `scene:"short"`
	Max    int       `json:"-"`
	Safe   ecs.Timer `json:"-"` // blows miss until it is done
}

// Weapon goes beside a hit box.
type Weapon struct{ Damage int }

// Missile flies straight, until it meets something that is not in the layers that it skips.
type Missile struct {
	Velocity geom.Vec3
	Damage   int
	Skip     uint32
}

// Blow is the event of something being hit. Every kind of harm sends one, and takeBlows alone applies it.
type Blow struct {
	Target ecs.Entity
	Damage int
	From   geom.Vec3
}

// Corpse is a foe that has fallen, and goes when its timer is done.
type Corpse struct{ ecs.Timer }

var missiles = ecs.NewQuery2(ecs.Read[Missile](), ecs.Write[systems.Transform]())

// The looks of missiles.
var (
	thrownAxe = ecs.Prefab{systems.Model{Path: "axe.glb"}, systems.Play("tumble"), systems.Trail{Seconds: 0.2, Color: assets.RGB(0.4, 0.6, 1), Additive: true}}
	arrow     = ecs.Prefab{systems.Model{Path: "arrow.glb"}, systems.Trail{Seconds: 0.25, Width: 0.1, Color: assets.RGB(0.3, 1.6, 1.2), Additive: true}}
	fireball  = ecs.Prefab{systems.Model{Path: "fireball.glb"}, systems.Trail{Seconds: 0.35, Width: 0.55, Color: assets.RGB(3, 0.7, 0.1), Additive: true}}
)

// limbs are the bones that a figure falls by. Fewer are cheaper.
var limbs = []string{"hips", "spine", "head", "upperarm.l", "upperarm.r", "upperleg.l", "upperleg.r", "lowerleg.l", "lowerleg.r"}

// strike turns the hits of blades into blows. Each whetstone in a hero's bag adds a quarter.
func strike(w *ecs.World) {
	for hit := range ecs.Events[systems.Struck](w) {
		weapon, ok := ecs.Try[Weapon](w, hit.HitBox)
		if !ok {
			continue // Its owner has gone since.
		}
		hero, _ := ecs.Try[Hero](w, hit.Attacker)
		ecs.Send(w, Blow{hit.Target.Body, weapon.Damage * (4 + hero.Bag.Count(Whetstone)) / 4, PlaceOf(w, hit.Attacker)})
	}
}

func shoot(w *ecs.World, from ecs.Entity, look ecs.Prefab, m Missile) {
	at := PlaceOf(w, from).AddScaled(up, 0.95)
	w.Defer().Spawn(look, m, systems.AtPoint(at).LookingAt(at.Add(m.Velocity)), systems.Lifetime{Seconds: 3}, onFloor(w))
	cue(w, Shot, from)
}

func flyMissiles(w *ecs.World) {
	missiles.Each(w, func(e ecs.Entity, m *Missile, t *systems.Transform) {
		ray, step := geom.Ray{Origin: t.Position, Direction: m.Velocity.Normalize()}, m.Velocity.Len()*w.Dt()
		hit, ok := systems.RayCast(w, ray, step, systems.Filter{SkipLayers: m.Skip, SkipDynamic: true})
		if !ok {
			t.Position = ray.At(step)
			return
		}
		ecs.Send(w, Blow{hit.Body, m.Damage, ray.At(-2)})
		ecs.Send(w, Cue{Kind: Missed, Who: e, At: hit.Point})
		w.Defer().Despawn(e)
	})
}

func takeBlows(w *ecs.World) {
	for blow := range ecs.Events[Blow](w) {
		e := blow.Target
		health, ok := ecs.Try[Health](w, e)
		if !ok || health.Points <= 0 || !health.Safe.Done(w) {
			continue
		}
		at := PlaceOf(w, e)
		away := geom.V(at.X-blow.From.X, 0, at.Z-blow.From.Z).Normalize()
		health.Points = max(health.Points-blow.Damage, 0)
		ecs.Set(w, e, health)
		switch {
		case ecs.Has[Hero](w, e):
			woundHero(w, e, away)
		case ecs.Has[Foe](w, e):
			woundFoe(w, e, away)
		default:
			smash(w, e, away)
			continue
		}
		ecs.Send(w, Cue{Wounded, e, at, blow.Damage})
	}
}

func fall(w *ecs.World, e ecs.Entity, away geom.Vec3) {
	ecs.Set(w, e, systems.Ragdoll{Bones: limbs, Push: away.Scale(4.5).AddScaled(up, 2.5)})
	cue(w, Fell, e)
}

func woundHero(w *ecs.World, e ecs.Entity, away geom.Vec3) {
	health := ecs.Mut[Health](w, e)
	health.Safe = ecs.NewTimer(w, 0.3) // A crowd cannot fell a hero in one moment.
	if health.Points == 0 {
		fall(w, e, away.Scale(0.4))
	}
}

func woundFoe(w *ecs.World, e ecs.Entity, away geom.Vec3) {
	f := ecs.Mut[Foe](w, e)
	breed := Breeds[f.Kind]
	f.Awake = true
	if ecs.Get[Health](w, e).Points > 0 {
		if !breed.Steady {
			f.recoil = away.Scale(4)
			ecs.Mut[systems.AnimationController](w, e).Trigger("Flinch")
		}
		return
	}
	RunOf(w).Slain++
	if breed.Title != "" {
		finish(w, Won, Triumphed)
	}
	spill(w, e)
	fall(w, e, away)
	ecs.Remove[Foe](w, e)
	ecs.Remove[nav.Agent](w, e)
	ecs.Remove[systems.Collider](w, e)
	ecs.Remove[systems.Body](w, e)
	clearCorpses(w)
	ecs.Set(w, e, Corpse{ecs.NewTimer(w, 3.5)})
	ecs.Set(w, e, systems.Lifetime{Seconds: 3.5})
}

// maxCorpses bounds the cost of a massacre, since a ragdoll is nine bodies.
const maxCorpses = 5

// Corpses are the foes that have fallen.
var Corpses = ecs.NewQuery1(ecs.Read[Corpse]())

// clearCorpses makes room for one more, by taking the oldest.
func clearCorpses(w *ecs.World) {
	oldest, least := ecs.Entity(0), math.Inf(1)
	Corpses.Each(w, func(e ecs.Entity, c *Corpse) {
		if c.Remaining(w) < least {
			oldest, least = e, c.Remaining(w)
		}
	})
	if Corpses.Count(w) >= maxCorpses {
		w.Despawn(oldest)
	}
}

// smash breaks a barrel or the like into pieces, once its health has gone.
func smash(w *ecs.World, e ecs.Entity, away geom.Vec3) {
	if ecs.Get[Health](w, e).Points > 0 {
		return
	}
	cue(w, Broke, e)
	spill(w, e)
	shape, random := systems.Box(0.14, 0.05, 0.5), w.Rand()
	shape.Layer, shape.Mask = debrisLayer, sceneryLayer|Walls
	for range 6 {
		offset := random.Direction().Scale(0.3)
		at := systems.AtPoint(PlaceOf(w, e).Add(offset).AddScaled(up, 0.6))
		at.Rotation = random.Rotation()
		velocity := offset.Scale(8).AddScaled(away, 2).AddScaled(up, 3)
		w.Spawn(at, shape, systems.Dynamic().Moving(velocity), systems.Paint(assets.Hex(0x8a5a34)), systems.Lifetime{Seconds: random.Range(2, 3)}, onFloor(w))
	}
	w.Despawn(e)
}
