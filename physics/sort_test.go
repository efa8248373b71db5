package physics

import (
	"slices"
	"testing"

	"github.com/takt3d/takt/geom"
)

func TestTheRadixSortAgreesWithComparing(t *testing.T) {
	var s sorter
	random := geom.NewRand(1)
	for round := range 200 {
		keys := make([]sortKey, random.IntN(600))
		for i := range keys {
			keys[i] = sortKey(random.IntN(1<<(round%31)))<<32 | sortKey(random.IntN(1<<30))
		}
		want := slices.Sorted(slices.Values(keys))
		if s.sort(keys); !slices.Equal(keys, want) {
			t.Fatalf("round %d: got %x, want %x", round, keys, want)
		}
	}
}
