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
			box := Region{Box: random(15)}
			for range r.IntN(MaxPlanes + 1) {
				box.Cut(r.Direction(), r.Range(0, 20))
			}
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

func TestEveryBackEndCastsToTheSameLeavesInTheSameOrder(t *testing.T) {
	r := geom.NewRand(3)
	items := make([]Item, 1000)
	for i := range items {
		corner := r.Direction().Scale(r.Range(0, 20))
		items[i] = Item{BoxOf(geom.AABB{Min: corner, Max: corner}.Expand(r.Range(0, 2))), int32(i)}
	}
	nodes := Build(items, nil, 0)
	for trial := range 2000 {
		var ray Ray
		axes := geom.V(float64(trial%2), float64(trial/2%2), 1)
		ray.Set(r.Direction().Scale(20), r.Direction().Mul(axes).Scale(30), geom.V(1, 1, 1).Scale(float64(trial%3)))
		a, b := castStack{top: 1}, castStack{top: 1}
		for leaf, limit := int32(1), float32(1); leaf != 0; limit *= 0.98 {
			leaf = nextLeafPortable(nodes, &ray, &a, limit)
			if got := nextLeaf(nodes, &ray, &b, limit); got != leaf {
				t.Fatalf("trial %d: got %d, want %d", trial, got, leaf)
			}
		}
	}
}
