package collide

import (
	"testing"

	"github.com/takt3d/takt/geom"
)

func TestEveryBackEndSearchesACloudAlike(t *testing.T) {
	r := geom.NewRand(1)
	for count := 1; count <= MaxHullVertices; count++ {
		// Whole numbers make ties.
		whole := func() vec {
			return vec{X: float64(r.IntN(5) - 2), Y: float64(r.IntN(5) - 2), Z: float64(r.IntN(5) - 2)}
		}
		for _, draw := range []func() vec{r.Direction, whole} {
			c := newCloud(count, func(int) (vec, float64) { return draw(), draw().X })
			for range 50 {
				if d := draw(); c.least(d) != c.leastPortable(d) || c.below(d, 0) != c.belowPortable(d, 0) {
					t.Fatalf("%d entries, along %v", count, d)
				}
			}
		}
	}
}
