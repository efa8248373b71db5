package bvh

import (
	"slices"
	"testing"

	"github.com/takt3d/takt/geom"
)

func TestEveryBackEndFindsTheSameLeavesInTheSameOrder(t *testing.T) {
	r := geom.NewRand(1)
	random := func(size float64) Box {
		corner := r.Direction().Scale(r.Range(0, 20))
		return BoxOf(geom.AABB{Min: corner, Max: corner}.Expand(r.Range(0, size)))
	}
	for _, count := range []int{0, 1, 4, 5, 1000} {
		items := make([]Item, count)
		for i := range items {
			items[i] = Item{random(2), int32(i)}
		}
		nodes := Build(items, nil, 0)
		for range 200 {
			box := random(15)
			if got, want := Query(nodes, &box, []int32{-1}), queryPortable(nodes, &box, []int32{-1}); !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	}
}

func TestBoxesAreRoundedOutwards(t *testing.T) {
	r := geom.NewRand(2)
	for range 10000 {
		p := r.Direction().Scale(geom.Pow(10, r.Range(-50, 17)))
		if box := BoxOf(geom.AABB{Min: p, Max: p}); !box.AABB().Contains(p) || !box.Valid() {
			t.Fatalf("%v is outside %v", p, box)
		}
	}
}
