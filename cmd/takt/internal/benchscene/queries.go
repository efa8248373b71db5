package benchscene

import (
	"fmt"
	"slices"
	"time"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

// QueryNames lists the scenes that queries are timed in.
var QueryNames = []string{"terrain", "pile", "city"}

// A Query is a kind of call to time.
type Query struct {
	Name  string
	Calls int
	// Call makes call i, and returns its share of a total by which engines can be compared: hits, or metres walked.
	Call func(i int) float64
}

// Time makes every call.
func (q Query) Time() (nanosecondsEach, total float64) {
	start := time.Now()
	for i := range q.Calls {
		total += q.Call(i)
	}
	return float64(time.Since(start)) / float64(q.Calls), total
}

// scatter is a linear congruential generator (Knuth's MMIX), which another engine's runner can repeat in a line.
type scatter uint64

// point returns one at height y, within reach of the Y axis along X and Z.
func (s *scatter) point(reach, y float64) geom.Vec3 {
	next := func() float64 {
		*s = *s*6364136223846793005 + 1442695040888963407
		return (float64(*s>>40)/(1<<23) - 1) * reach
	}
	return geom.V(next(), y, next())
}

func one(_ physics.Hit, hit bool) float64 {
	if hit {
		return 1
	}
	return 0
}

// Queries lets the scene's bodies fall, and returns rays, capsule casts, sphere overlaps and characters' steps in it.
func (s *Scene) Queries() ([]Query, error) {
	if !slices.Contains(QueryNames, s.Name) {
		return nil, fmt.Errorf("queries are timed in %v, not in %q", QueryNames, s.Name)
	}
	w, _, err := s.World()
	if err != nil {
		return nil, err
	}
	ticks, reach := 300, map[string]float64{"terrain": 40, "pile": 9, "city": 400}[s.Name]
	if s.Name == "city" {
		ticks = 60
	}
	for range ticks {
		w.Step(1.0 / 60)
	}
	random, capsule, ball := scatter(1), physics.Capsule(0.3, 1.8), physics.Sphere(1.5)
	var found []physics.Party
	walkers, def, walks := make([]physics.Character, 500), physics.DefaultCharacter(), make([]physics.CharacterInput, 500)
	return []Query{
		{"ray", 200_000, func(int) float64 {
			from, along := random.point(reach, 15), random.point(10, -30)
			return one(w.RayCast(geom.Ray{Origin: from, Direction: along}, along.Len(), physics.Filter{}))
		}},
		{"cast", 20_000, func(int) float64 {
			from := random.point(reach, 15)
			return one(w.ShapeCast(capsule, geom.PoseAt(from), random.point(10, -30), physics.Filter{}))
		}},
		{"overlap", 20_000, func(int) float64 {
			found = w.Overlap(ball, geom.PoseAt(random.point(reach, 1.5)), physics.Filter{}, found[:0])
			return float64(len(found))
		}},
		{"character", 120 * len(walkers), func(call int) float64 {
			i := call % len(walkers)
			if call == i {
				ground, _ := w.RayCast(geom.Ray{Origin: random.point(0.6*reach, 15), Direction: geom.V(0, -1, 0)}, 30, physics.Filter{})
				sin, cos := geom.Sincos(float64(i))
				walkers[i], walks[i].Move = physics.Character{Position: ground.Point.Add(geom.V(0, 0.3, 0))}, geom.V(4*cos, 0, 4*sin)
			}
			before := walkers[i].Position
			if err := w.MoveCharacter(&walkers[i], &def, walks[i], 1.0/60); err != nil {
				panic(err) // The description and the input are constants.
			}
			return walkers[i].Position.Dist(before) / float64(len(walkers))
		}},
	}, nil
}
