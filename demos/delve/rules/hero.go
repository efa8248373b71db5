package rules

import (
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
)

// MaxHeroes is how many can play at once.
const MaxHeroes = 4

// Hero is a player's knight.
type Hero struct {
	Player  int
	Bag     Bag
	Doing   string  // the state of its graph
	Revival float64 // from 0 to 1, while it is down
}

// Heroes are the players' knights.
var Heroes = ecs.NewQuery3(ecs.Read[Hero](), ecs.Read[Health](), ecs.Read[systems.Transform]())

var controlled = ecs.NewQuery5(ecs.Write[Hero](), ecs.Write[systems.Character](), ecs.Write[systems.AnimationController](),
	ecs.Write[systems.Transform](), ecs.Write[systems.Look]())

// Sizes and speeds, in metres and seconds.
const (
	Reach         = 2.6 // at which a hero can use something
	runSpeed      = 5.5
	rollSpeed     = 11
	reviveSeconds = 2
	heroHealth    = 100
)

// heroMoves makes the combo: a press late in one slash leads to the next, and a roll breaks off any of them.
var heroMoves = systems.NewGraph(systems.AnimationGraph{
	States: []systems.GraphState{
		gait, {Clip: "Kneel"}, {Clip: "Roll", Once: true}, {Clip: "Throw", Once: true},
		{Clip: "Slash", Once: true}, {Clip: "Backhand", Once: true}, {Clip: "Whirl", Once: true},
	},
	Transitions: []systems.Transition{
		{From: "Roll", To: "move", Exit: 1, Fade: 0.1},
		{To: "Roll", When: "dodge", Fade: 0.05},
		{From: "move", To: "Slash", When: "attack", Fade: 0.06},
		{From: "Slash", To: "Backhand", When: "attack", Exit: 0.6, Fade: 0.06},
		{From: "Backhand", To: "Whirl", When: "attack", Exit: 0.6, Fade: 0.06},
		{From: "move", To: "Throw", When: "throw", Fade: 0.04},
		{From: "move", To: "Kneel", When: "kneeling"},
		{From: "Kneel", To: "move", When: "!kneeling"},
		{From: "Slash", To: "move", Exit: 0.95}, {From: "Backhand", To: "move", Exit: 0.95},
		{From: "Whirl", To: "move", Exit: 0.95}, {From: "Throw", To: "move", Exit: 0.9},
	},
})

// gait blends standing, walking and running by a figure's share of its top speed.
var gait = systems.GraphState{Name: "move", X: "pace", Blend: []systems.BlendClip{{Clip: "Idle"}, {Clip: "Walk", X: 0.35}, {Clip: "Run", X: 1}}}

// blade is a child that hurts what it meets between two moments of a clip, and leaves a trail.
func blade(clip string, from, to, length float64, damage int, skip uint32, color assets.Color) ecs.Child {
	return ecs.Child{
		systems.At(0, 0, 0), systems.Bone{Node: "weapon"}, Weapon{damage},
		systems.HitBox{Shape: physics.Box(0.8, 0.8, length+0.5), Clip: clip, From: from, To: to, SkipLayers: skip},
		systems.Trail{Seconds: 0.16, Width: length, EndWidth: length * 0.5, Across: geom.V(0, 0, 1), Color: color, Additive: true, Off: true},
	}
}

func spawnHero(w *ecs.World, player int, at geom.Vec3) {
	body, steel := systems.Walker(), assets.RGB(0.5, 0.7, 1)
	body.Radius, body.Height, body.Layer, body.Mask = 0.38, 1.7, heroLayer, sceneryLayer|Walls|heroLayer
	w.Spawn(systems.AtPoint(at), body, systems.Look{Player: player, Pitch: -0.6},
		Hero{Player: player, Bag: Bag{{Potion, 2}, {Axe, 8}}}, Health{Points: heroHealth, Max: heroHealth},
		systems.AnimationController{Model: "hero.glb", Graph: heroMoves},
		blade("Slash", 0.08, 0.24, 1.2, 12, heroLayer, steel),
		blade("Backhand", 0.08, 0.24, 1.2, 14, heroLayer, steel),
		blade("Whirl", 0.1, 0.45, 1.5, 24, heroLayer, assets.RGB(1.4, 0.9, 0.3)))
}

// HeroOf returns a player's knight, or 0.
func HeroOf(w *ecs.World, player int) (found ecs.Entity) {
	Heroes.Each(w, func(e ecs.Entity, h *Hero, _ *Health, _ *systems.Transform) {
		if h.Player == player {
			found = e
		}
	})
	return found
}

func startingPlace(player int) geom.Vec3 {
	return [MaxHeroes]geom.Vec3{{}, {X: 1.3, Z: 0.5}, {X: -1.3, Z: 0.5}, {Z: 1.3}}[player]
}

// seatPlayers gives a knight to everyone who is there, and takes it from those who have left. A latecomer appears beside a friend.
func seatPlayers(w *ecs.World) {
	var present [input.MaxPlayers]bool
	for player := range input.Players(w) {
		present[player] = true
		if player < MaxHeroes && HeroOf(w, player) == 0 {
			at := startingPlace(player)
			if friend, ok := Heroes.First(w); ok && RunOf(w).Age(w) > 1 {
				at = PlaceOf(w, friend).Add(at.Scale(0.1)) // A little apart, so that the two slide off each other.
			}
			spawnHero(w, player, at)
		}
	}
	Heroes.Each(w, func(e ecs.Entity, h *Hero, _ *Health, _ *systems.Transform) {
		if !present[h.Player] {
			w.Defer().Despawn(e)
		}
	})
}

func controlHeroes(w *ecs.World) {
	controlled.Each(w, func(e ecs.Entity, h *Hero, c *systems.Character, a *systems.AnimationController, t *systems.Transform, look *systems.Look) {
		look.Pitch = geom.Clamp(look.Pitch, -1.2, -0.4)
		if ecs.Get[Health](w, e).Points <= 0 {
			c.Input.Move = geom.Vec3{}
			return
		}
		wanted := look.Walk(Strafe.Of(h.Player).Value(w), Advance.Of(h.Player).Value(w))
		state, progress := a.State(0)
		if state != h.Doing {
			h.Doing = state
			h.begin(w, e, t, wanted, *look)
		}
		switch state {
		case "move":
			c.Input.Move = c.Input.Move.Add(wanted.Scale(runSpeed).Sub(c.Input.Move).ClampLen(45 * w.Dt()))
			turn(t, wanted, min(16*w.Dt(), 1))
		case "Roll":
			c.Input.Move = t.Forward().Scale(geom.Lerp(rollSpeed, runSpeed, min(progress, 1)))
		case "Slash", "Backhand", "Whirl": // each starts with a step forward
			c.Input.Move = t.Forward().Scale(6 * max(0.5-progress, 0))
		default:
			c.Input.Move = geom.Vec3{}
		}
		a.Set("pace", c.Input.Move.Len()/runSpeed)
		a.SetBool("kneeling", Use.Of(h.Player).Down(w) && FallenFriend(w, e) != 0)
		switch {
		case Dodge.Of(h.Player).Pressed(w) && state != "Roll":
			a.Trigger("dodge")
		case Attack.Of(h.Player).Down(w):
			a.Trigger("attack")
		case Throw.Of(h.Player).Down(w) && state == "move" && h.Bag.Count(Axe) > 0:
			a.Trigger("throw")
		}
	})
}

// begin does what happens once, as a move starts. A blow turns to a foe that is near its aim, since a stick is not precise.
func (h *Hero) begin(w *ecs.World, e ecs.Entity, t *systems.Transform, wanted geom.Vec3, look systems.Look) {
	switch h.Doing {
	case "Roll":
		turn(t, wanted, 1)
		ecs.Mut[Health](w, e).Safe = ecs.NewTimer(w, 0.45)
		cue(w, Rolled, e)
	case "Slash", "Backhand", "Whirl":
		turn(t, wanted, 1)
		turn(t, aim(w, t.Position, t.Forward(), 3.5, -1), 1)
		cue(w, Swung, e)
	case "Throw":
		direction := aim(w, t.Position, look.Walk(0, 1), 18, 0.8)
		turn(t, direction, 1)
		if h.Bag.take(Axe) {
			shoot(w, e, thrownAxe, Missile{Velocity: direction.Scale(22), Damage: 20, Skip: heroLayer})
		}
	}
}

// aim returns the direction of the best foe in sight, within a distance and a cone of that cosine; or else ahead.
func aim(w *ecs.World, from, ahead geom.Vec3, distance, cosine float64) geom.Vec3 {
	direction, best := ahead, 0.0
	Foes.Each(w, func(_ ecs.Entity, _ *Foe, _ *Health, t *systems.Transform) {
		to := t.Position.Sub(from)
		facing := to.Normalize().Dot(ahead)
		score := (facing + 2) / (to.Len() + 1)
		if to.Len() < distance && facing >= cosine && score > best && Sees(w, from, t.Position) {
			direction, best = to.Normalize(), score
		}
	})
	return direction
}

// FallenFriend returns a hero who is down within reach of this one, or 0.
func FallenFriend(w *ecs.World, hero ecs.Entity) (found ecs.Entity) {
	Heroes.Each(w, func(e ecs.Entity, _ *Hero, health *Health, t *systems.Transform) {
		if e != hero && health.Points <= 0 && t.Position.Dist(PlaceOf(w, hero)) < Reach {
			found = e
		}
	})
	return found
}

func revive(w *ecs.World) {
	Heroes.Each(w, func(e ecs.Entity, h *Hero, health *Health, _ *systems.Transform) {
		if friend := FallenFriend(w, e); friend != 0 && h.Doing == "Kneel" && health.Points > 0 {
			fallen := ecs.Mut[Hero](w, friend)
			fallen.Revival += float64(w.Dt() / reviveSeconds)
			if fallen.Revival >= 1 {
				heal(w, friend, heroHealth/2)
			}
		}
	})
}

// heal also gets a hero who is down back up.
func heal(w *ecs.World, hero ecs.Entity, points int) {
	health := ecs.Mut[Health](w, hero)
	if health.Points <= 0 {
		ecs.Mut[systems.Ragdoll](w, hero).Recover = 0.5
		ecs.Mut[Hero](w, hero).Revival, health.Safe = 0, ecs.NewTimer(w, 2)
	}
	points = min(points, health.Max-health.Points)
	health.Points += points
	ecs.Send(w, Cue{Healed, hero, PlaceOf(w, hero), points})
}
