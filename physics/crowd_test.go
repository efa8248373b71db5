package physics_test

import (
	"math"
	"slices"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

// A troop is characters with bodies, who move together.
type troop struct {
	*rig
	moves []physics.CharacterMove
}

func (c *troop) enlist(at, move geom.Vec3) *physics.Character {
	character, def := &physics.Character{Position: at}, physics.DefaultCharacter()
	c.ok(c.AddCharacterBody(character, &def, 0))
	c.moves = append(c.moves, physics.CharacterMove{Character: character, Def: &def, Input: physics.CharacterInput{Move: move}})
	return character
}

func (c *troop) march(ticks int) {
	for range ticks {
		c.run(1)
		c.MoveCharacters(c.moves, tickLength)
		for i := range c.moves {
			c.ok(c.moves[i].Err)
			c.moves[i].Input.Jump = 0
		}
	}
}

func TestCharactersOnOneSpotStepApartAndStand(t *testing.T) {
	for _, count := range []int{2, 3, 20, 300} {
		c := troop{rig: newRig(t)}
		c.floor()
		for range count {
			c.enlist(geom.Vec3{}, geom.Vec3{})
		}
		for range 60 + 2*count {
			c.march(1)
			for _, m := range c.moves {
				if v := m.Character.Velocity; v.Len() > 3.01 || math.Abs(m.Character.Position.Y) > 0.01 {
					t.Fatalf("%d: one moves at %v, to %v", count, v, m.Character.Position)
				}
			}
		}
		for i, m := range c.moves {
			c.near("its speed", m.Character.Velocity.Len(), 0, 0.05)
			c.near("its distance from the spot", m.Character.Position.Len(), 0, 0.45*math.Sqrt(float64(count)))
			for _, other := range c.moves[:i] {
				if gap := m.Character.Position.Dist(other.Character.Position); gap < 0.5 {
					t.Fatalf("%d: two are %v m apart", count, gap)
				}
			}
		}
	}
}

func TestCharactersThatMeetHoldASteadyGap(t *testing.T) {
	for _, speed := range []float64{0.5, 2, 5, 12} {
		c := troop{rig: newRig(t)}
		c.floor()
		a, b := c.enlist(geom.Vec3{}, geom.V(speed, 0, 0)), c.enlist(geom.V(2.03, 0, 0), geom.V(-speed, 0, 0))
		c.march(120)
		for range 10 {
			c.march(1)
			c.near("the gap", b.Position.X-a.Position.X, 0.575, 0.001)
		}
	}
}

func TestCharactersMoveAlikeOnAnyNumberOfWorkers(t *testing.T) {
	play := func(workers int) (places []geom.Vec3, hash uint64) {
		c, random := troop{rig: newRig(t)}, geom.NewRand(1)
		c.SetWorkers(workers)
		c.add(physics.Static, flatMesh(40), geom.Vec3{})
		for range 200 {
			c.enlist(geom.V(random.Range(-8, 8), 0, random.Range(-8, 8)), random.Direction().Scale(4))
			c.dynamic(physics.Box(0.4, 0.4, 0.4), geom.V(random.Range(-8, 8), 0.2, random.Range(-8, 8)), withMass(5))
		}
		c.march(40)
		for _, m := range c.moves {
			places = append(places, m.Character.Position)
		}
		return places, c.Hash()
	}
	want, wantHash := play(1)
	if got, hash := play(4); !slices.Equal(got, want) || hash != wantHash {
		t.Error("four workers give another result")
	}
}

func TestBodiesOnOneSpotSpreadOutCalmly(t *testing.T) {
	crate, board := physics.Box(0.5, 0.5, 0.5), physics.Box(1.2, 0.04, 0.8)
	for _, test := range []struct {
		shape  physics.Shape
		count  int
		walled bool
		top    float64
	}{{crate, 2, false, 1.2}, {crate, 5, false, 3}, {crate, 30, false, 3}, {crate, 1000, false, 9}, {physics.Sphere(0.25), 200, true, 12}, {board, 100, false, 4}} {
		r := newRig(t)
		r.floor()
		for _, side := range []geom.Vec3{{X: 2}, {X: -2}, {Z: 2}, {Z: -2}} {
			if test.walled {
				r.add(physics.Static, physics.Box(6-2.5*math.Abs(side.X), 40, 6-2.5*math.Abs(side.Z)), side)
			}
		}
		var bodies []physics.Body
		for range test.count {
			bodies = append(bodies, r.dynamic(test.shape, geom.V(0, 0.5, 0)))
		}
		top, rising, pairs := 0.0, 0.0, 0
		for range 240 + min(test.count, 360) {
			r.run(1)
			pairs = max(pairs, r.Counts().Pairs)
			for _, b := range bodies {
				top, rising = max(top, r.at(b).Y), max(rising, r.velocity(b).Y)
			}
		}
		t.Logf("%d: top %.1f, rising %.1f, pairs %d", test.count, top, rising, pairs)
		if top > test.top || rising > 5 || pairs > 30*test.count {
			t.Errorf("%d bodies reach %v m, rise at %v m/s and make %d pairs", test.count, top, rising, pairs)
		}
		for _, b := range bodies {
			if hit, ok := r.ClosestToShape(test.shape, r.Pose(b), 0, physics.Filter{SkipBody: b}); ok && hit.Distance < -0.1 || r.at(b).Y < 0 {
				t.Fatalf("%d: the body at %v is still %v m inside another", test.count, r.at(b), -hit.Distance)
			}
		}
	}
}

func TestFragmentsOnOneSpotKeepTheirVelocities(t *testing.T) {
	r, random := newRig(t, weightless), geom.NewRand(1)
	var bodies []physics.Body
	var velocities []geom.Vec3
	for range 20 {
		v := random.Direction().Scale(20)
		bodies, velocities = append(bodies, r.dynamic(physics.Sphere(0.2), geom.Vec3{}, withVelocity(v))), append(velocities, v)
	}
	r.run(30)
	for i, b := range bodies {
		r.nearVec("the velocity", r.velocity(b), velocities[i], 0.01)
	}
}

func TestASpawnerOnOneSpotMakesNoFountain(t *testing.T) {
	r := newRig(t)
	r.floor()
	var bodies []physics.Body
	for tick := range 300 {
		if tick < 100 {
			bodies = append(bodies, r.dynamic(physics.Box(0.5, 0.5, 0.5), geom.V(0, 0.5, 0)))
		}
		r.run(1)
		for _, b := range bodies {
			if r.at(b).Y > 20 || r.velocity(b).Y > 12 {
				t.Fatalf("tick %d: a crate at %v flies at %v", tick, r.at(b), r.velocity(b))
			}
		}
	}
}
