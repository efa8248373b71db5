package rules

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"example.com/game/util"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
)

type Ship struct {
	X, Speed float64
	Heat     float32
	Cargo    map[string]int
}

var (
	ships  = ecs.NewQuery1(ecs.Write[Ship]())
	total  int
	shared = geom.NewRand(1)
)

func Add(s *ecs.Schedule, brain Brain) {
	s.Add(ecs.FixedUpdate, move, ecs.RunIf(func(*ecs.World) bool {
		return time.Now().Unix() > 0 // want wall clock
	}))
	s.Add(ecs.FixedUpdate, safe)
	s.Add(ecs.FixedUpdate, makeSystem())
	local := func(*ecs.World) {
		brain.Think()
		total++ // want package-level variable total
	}
	s.Add(ecs.FixedUpdate, local)
	s.Add(ecs.Update, func(*ecs.World) { total += int(math.Sin(rand.Float64()*3 + 1)) })
}

func move(w *ecs.World) {
	ships.Each(w, func(_ ecs.Entity, s *Ship) {
		s.X += s.Speed * w.Dt()   // want fused
		s.Heat = 1 - (s.Heat * 3) // want float32(...)
		step := s.Speed * 3
		s.X = step + s.X // want fused
		s.Speed *= 1 - w.Dt()
		s.Speed += util.Square(s.X) // want fused
		s.X = util.Plus(s.X*s.X, 1) // want fused
		v := geom.Vec3{Y: s.X * s.Speed}
		s.X = math.Cos(v.Y + 1)     // want geom.Cos // want fused
		for name := range s.Cargo { // want random order
			s.Cargo[name] = rand.IntN(3) // want not seeded
		}
		_ = shared.Float64() // want package-level variable shared
	})
}

func safe(w *ecs.World) {
	ships.Each(w, func(_ ecs.Entity, s *Ship) {
		area := s.Speed * s.Speed
		if s.X += float64(s.Speed*w.Dt()) + math.FMA(s.X, s.X, 1); area > s.X*3 {
			s.X = geom.V(s.X*3, 0, 0).Add(geom.Vec3{}).Len() + math.Sqrt(area) + w.Rand().Float64()
		}
		for _, name := range slices.Sorted(maps.Keys(s.Cargo)) {
			s.Cargo[name] += s.Cargo[name]*3 + 1
		}
		total++ //takt:allow it only counts for a log
		//takt:allow likewise
		total++
	})
}

func makeSystem() func(*ecs.World) {
	total = int(time.Now().Unix())
	return func(*ecs.World) {
		go func() {}() // want goroutines
	}
}

type Brain interface{ Think() }

type Moody struct{}

func (Moody) Think() { time.Sleep(0) } // want wall clock

//takt:fixed
func Marked(x float64) float64 {
	return math.Hypot(x, x) // want differs between CPUs
}

func NeverOnATick(x float64) float64 { return math.Exp(x)*x + 1 }
