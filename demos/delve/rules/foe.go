package rules

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/nav"
	"github.com/takt3d/takt/systems"
)

// Breed is what all foes of one kind share. Lengths are in metres.
type Breed struct {
	Title          string // only the boss has one
	Health         int
	Radius, Height float64
	Speed          float64 // m/s
	Tempo          float64 // multiplies the speed of its attacks
	Rest           float64 // seconds from the start of one attack to the next
	Steady         bool    // a blow does not interrupt it
	Moves          []Move  // which it makes in turn
}

// Move is one attack. It winds up for most of its clip, as a warning, and then lands.
type Move struct {
	Clip   string
	Range  float64 // within which it starts
	Damage int
	// A Swipe hurts with its blade, a Slam within a circle, and the others with what they send out.
	Blade, Ahead, Radius float64
	Shots, Summons       int
}

// Lands is the time in an attack's clip, which is a second long, at which it lands.
const Lands = 0.6

// Breeds holds every kind of foe, by the name of its model.
var Breeds = map[string]*Breed{
	"goblin": {Health: 30, Radius: 0.38, Height: 1.35, Speed: 4.4, Tempo: 1.25, Rest: 1.7,
		Moves: []Move{{Clip: "Swipe", Range: 1.6, Damage: 7, Blade: 0.9}}},
	"archer": {Health: 20, Radius: 0.38, Height: 1.8, Speed: 3, Tempo: 0.6, Rest: 3,
		Moves: []Move{{Clip: "Shoot", Range: 11, Damage: 10, Shots: 1}}},
	"ogre": {Health: 150, Radius: 0.8, Height: 2.7, Speed: 2.6, Tempo: 0.55, Rest: 2.8, Steady: true,
		Moves: []Move{{Clip: "Slam", Range: 3.2, Damage: 24, Ahead: 2, Radius: 2}}},
	"king": {Title: "The Ember King", Health: 1200, Radius: 1, Height: 3.8, Speed: 3.2, Tempo: 0.6, Rest: 2.2, Steady: true,
		Moves: []Move{
			{Clip: "Swipe", Range: 3.8, Damage: 20, Blade: 2.8},
			{Clip: "Slam", Range: 5, Damage: 30, Ahead: 3, Radius: 3},
			{Clip: "Roar", Range: 20, Damage: 12, Shots: 14},
			{Clip: "Slam", Range: 5, Damage: 30, Ahead: 3, Radius: 3},
			{Clip: "Roar", Range: 20, Summons: 4},
		}},
}

// Foe is an enemy. A floor's file gives only its kind, as "foe": "goblin", and muster fits it out.
type Foe struct {
	Kind         string     `scene:"short"`
	Prey         ecs.Entity `json:"-"` // the hero that it is after
	Awake        bool       `json:"-"`
	sees         bool
	moves        int // made so far
	recoil       geom.Vec3
	glance, rest ecs.Timer
}

// Validate refuses an unknown kind.
func (f *Foe) Validate() error {
	if Breeds[f.Kind] == nil {
		return fmt.Errorf("%q is no kind of foe; there are %q", f.Kind, slices.Sorted(maps.Keys(Breeds)))
	}
	return nil
}

// SetDefaults makes a goblin.
func (f *Foe) SetDefaults() { f.Kind = "goblin" }

// Move returns the attack that it began last.
func (f *Foe) Move() Move { return f.move(f.moves - 1) }

func (f *Foe) move(n int) Move {
	moves := Breeds[f.Kind].Moves
	return moves[(n+len(moves))%len(moves)]
}

// Foes are the enemies that are alive.
var Foes = ecs.NewQuery3(ecs.Read[Foe](), ecs.Read[Health](), ecs.Read[systems.Transform]())

var (
	recruits = ecs.NewQuery1(ecs.Read[Foe](), ecs.Without[Health]())
	hunters  = ecs.NewQuery4(ecs.Write[Foe](), ecs.Write[nav.Agent](), ecs.Write[systems.AnimationController](), ecs.Write[systems.Transform]())
)

// sightRange is the metres within which a foe notices a hero.
const sightRange = 13

// movesOf returns a breed's graph, in which a trigger of a clip's name plays that clip once.
func movesOf(breed *Breed) systems.AnimationGraph {
	g, clips := systems.AnimationGraph{States: []systems.GraphState{gait}}, []string{}
	for _, move := range breed.Moves {
		if !slices.Contains(clips, move.Clip) {
			clips, g.Markers = append(clips, move.Clip), append(g.Markers, systems.Marker{Clip: move.Clip, Time: Lands, Name: "lands"})
		}
	}
	if !breed.Steady {
		clips = append(clips, "Flinch")
	}
	for _, clip := range clips {
		g.States = append(g.States, systems.GraphState{Clip: clip, Once: true, SpeedBy: "tempo"})
		g.Transitions = append(g.Transitions,
			systems.Transition{To: clip, When: systems.Conditions(clip), Fade: 0.08}, systems.Transition{From: clip, To: "move", Exit: 0.95})
	}
	return g
}

// muster gives each new foe its body, with more health against more heroes.
func muster(w *ecs.World) {
	recruits.Each(w, func(e ecs.Entity, f *Foe) {
		breed, model, later := Breeds[f.Kind], f.Kind+".glb", w.Defer()
		points := breed.Health * (2 + max(Heroes.Count(w), 1)) / 3
		shape, agent := systems.Capsule(breed.Radius, breed.Height), nav.NewAgent(nav.Target{})
		shape.Offset, shape.Layer = up.Scale(breed.Height/2), foeLayer
		agent.Speed, agent.Radius, agent.Priority = breed.Speed, breed.Radius, int16(breed.Health)
		controller := systems.AnimationController{Model: model, Graph: systems.NewGraph(movesOf(breed))}
		controller.Set("tempo", breed.Tempo)
		ecs.Set(later, e, Health{Points: points, Max: points})
		ecs.Set(later, e, systems.Model{Path: model})
		ecs.Set(later, e, systems.Kinematic())
		ecs.Set(later, e, shape)
		ecs.Set(later, e, agent)
		ecs.Set(later, e, controller)
	})
}

func hunt(w *ecs.World) {
	hunters.Each(w, func(e ecs.Entity, f *Foe, agent *nav.Agent, a *systems.AnimationController, t *systems.Transform) {
		breed, next := Breeds[f.Kind], f.move(f.moves)
		if f.glance.Done(w) { // Looking costs a ray, so it is done a few times a second.
			f.glance = ecs.NewTimer(w, w.Rand().Range(0.2, 0.3))
			f.look(w, t.Position)
		}
		f.giveGround(w, t)
		a.Set("pace", agent.Velocity.Len()/breed.Speed)
		agent.Target = nav.Target{}
		if state, _ := a.State(0); state != "move" || !w.Alive(f.Prey) {
			agent.TurnRate = 0 // An attack keeps to its line, so that it can be dodged.
			return
		}
		to := PlaceOf(w, f.Prey).Sub(t.Position)
		if f.sees && f.rest.Done(w) && to.Len() < next.Range {
			turn(t, to, 1)
			a.Trigger(next.Clip)
			f.moves, f.rest, agent.TurnRate = f.moves+1, ecs.NewTimer(w, breed.Rest*w.Rand().Range(1, 1.3)), 0
			cue(w, Warned, e)
			if next.Blade > 0 { // It has a hit box only while it swings, since a tick poses no figure that has none.
				weapon := blade(next.Clip, Lands-0.04, Lands+0.14, next.Blade, next.Damage, ^uint32(heroLayer), assets.RGB(1.2, 0.25, 0.1))
				w.Defer().Spawn(ecs.Prefab(weapon), ecs.ChildOf(e), systems.Lifetime{Seconds: 1 / breed.Tempo})
			}
			return
		}
		agent.Target, agent.StopDistance, agent.TurnRate = nav.Chase(f.Prey), 0, 10
		if f.sees {
			agent.StopDistance = next.Range * 0.75
		}
	})
}

// look picks the nearest hero who is standing. A foe sleeps until it sees one.
func (f *Foe) look(w *ecs.World, from geom.Vec3) {
	nearest, prey := math.Inf(1), ecs.Entity(0)
	Heroes.Each(w, func(e ecs.Entity, _ *Hero, health *Health, t *systems.Transform) {
		if distance := t.Position.Dist(from); health.Points > 0 && distance < nearest {
			nearest, prey = distance, e
		}
	})
	f.sees = prey != 0 && (f.Awake || nearest < sightRange) && Sees(w, from, PlaceOf(w, prey))
	f.Awake = f.Awake || f.sees
	if f.Awake {
		f.Prey = prey
	}
}

// giveGround slides a foe back from a blow, as far as the ground allows.
func (f *Foe) giveGround(w *ecs.World, t *systems.Transform) {
	if f.recoil == (geom.Vec3{}) {
		return
	}
	if hit, err := nav.Query(w, 0).RayCast(t.Position, t.Position.AddScaled(f.recoil, w.Dt())); err == nil {
		t.Position = hit.Position
	}
	f.recoil = f.recoil.Sub(f.recoil.ClampLen(25 * w.Dt()))
}

// landAttacks does what an attack does at its marker. A blade needs nothing here, since its hit box sends Struck.
func landAttacks(w *ecs.World) {
	for event := range ecs.Events[systems.TickAnimationEvent](w) {
		f, _, place, alive := Foes.Get(w, event.Entity)
		if !alive || event.Marker != "lands" || event.Clip != f.Move().Clip {
			continue
		}
		e, move, t := event.Entity, f.Move(), *place
		switch move.Clip {
		case "Swipe":
			cue(w, Swung, e)
		case "Shoot":
			direction := t.Forward()
			if w.Alive(f.Prey) { // It keeps to its line, but allows for height.
				direction.Y = PlaceOf(w, f.Prey).Sub(t.Position).Normalize().Y
			}
			shoot(w, e, arrow, Missile{Velocity: direction.Scale(17), Damage: move.Damage, Skip: foeLayer})
		case "Slam":
			centre := t.Position.AddScaled(t.Forward(), move.Ahead)
			ecs.Send(w, Cue{Kind: Slammed, Who: e, At: centre})
			Heroes.Each(w, func(hero ecs.Entity, _ *Hero, _ *Health, at *systems.Transform) {
				if at.Position.Dist(centre) < move.Radius {
					ecs.Send(w, Blow{hero, move.Damage, centre})
				}
			})
		case "Roar":
			cue(w, Roared, e)
			for i := range move.Shots {
				shoot(w, e, fireball, Missile{Velocity: spoke(t, i, move.Shots).Scale(8), Damage: move.Damage, Skip: foeLayer})
			}
			for i := range move.Summons {
				w.Spawn(systems.AtPoint(t.Position.AddScaled(spoke(t, i, move.Summons), 1.5)), Foe{Kind: "goblin", Awake: true}, onFloor(w))
			}
		}
	}
}

// spoke returns one of n level directions, evenly spread from straight ahead.
func spoke(t systems.Transform, i, n int) geom.Vec3 {
	return geom.AxisAngle(up, 2*math.Pi*float64(i)/float64(n)).Rotate(t.Forward())
}
