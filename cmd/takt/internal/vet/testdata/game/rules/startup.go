package rules

import (
	"hash/maphash"
	"math"
	"time"

	"github.com/takt3d/takt/ecs"
)

var (
	base  = math.Log(float64(len(order))) // want geom.Log
	curve = func() (t [8]float64) {
		for i := range t {
			t[i] = base*float64(i) + 1 // want fused
		}
		return t
	}()
	seed    = maphash.MakeSeed() // want each process
	started = time.Now()

	byInit, byCall, byReference, onlyDrawn [4]float64

	ranks  = map[string]int{"pawn": 1}
	byRank = map[int]string{}
	names  []string
)

func init() { byInit[1] = math.Exp(byInit[0]) } // want geom.Exp
func init() { onlyDrawn[1] = math.Exp(onlyDrawn[0]) }
func init() { set(math.Sin(1)) } // want geom.Sin
func init() { fill(byReference[:]) }

func init() {
	for name, rank := range ranks {
		byRank[rank] = name
	}
	for name := range ranks { // want random order
		names = append(names, name)
	}
}

// A table's functions are not run by the initialiser that stores them.
var menus = []struct {
	Title string
	Draw  func()
}{{"clock", func() { time.Sleep(0) }}}

func set(x float64)        { byCall[0] = x }
func fill(table []float64) { table[0] = math.Tan(1) } // want geom.Tan

//takt:fixed
func Look(w *ecs.World) (float64, uint64, int) {
	return curve[1] + byInit[1] + byCall[0] + byReference[0],
		maphash.String(seed, byRank[1]+names[0]+menus[0].Title), // want each process
		w.Workers() // want between machines
}
