package broad

import (
	"bytes"
	"slices"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/bvh"
)

func cube(centre geom.Vec3, half float64) Box {
	return BoxOf(geom.AABB{Min: centre, Max: centre}.Expand(half))
}

const ids = 500

// churn makes random changes to a tree and to a plain list of its boxes.
func churn(r *geom.Rand, tree *Tree, boxes *[ids]*Box, changes int) {
	for range changes {
		id, box := int32(r.IntN(ids)), cube(r.Direction().Scale(r.Range(0, 30)), r.Range(0, 2))
		switch choice := r.IntN(10); {
		case boxes[id] == nil:
			tree.Insert(id, box)
		case choice == 0:
			tree.Remove(id)
			boxes[id] = nil
			continue
		case choice < 8:
			box = cube(boxes[id].AABB().Center().Add(r.Direction()), 1)
			fallthrough
		default:
			tree.Move(id, box)
		}
		boxes[id] = &box
		if r.IntN(20) == 0 {
			tree.Commit()
		}
	}
}

func TestQueriesAgreeWithBruteForce(t *testing.T) {
	r := geom.NewRand(1)
	var tree Tree
	var boxes [ids]*Box
	for round := range 400 {
		churn(&r, &tree, &boxes, r.IntN(200))
		for id, box := range boxes {
			if round%100 == 99 && box != nil {
				tree.Remove(int32(id))
				boxes[id] = nil
			}
		}
		query := cube(r.Direction().Scale(15), r.Range(0, 12))
		origin, motion, half := r.Direction().Scale(30), r.Direction().Scale(60), r.Range(0, 3)
		var overlapping, along []int32
		for id, box := range boxes {
			if tree.Has(int32(id)) != (box != nil) || box != nil && tree.Box(int32(id)) != *box {
				t.Fatalf("round %d: box %d is not as it was left", round, id)
			}
			if box != nil && box.Overlaps(query) {
				overlapping = append(overlapping, int32(id))
			}
			if box != nil {
				if at, ok := (geom.Ray{Origin: origin, Direction: motion}).HitAABB(box.AABB().Expand(half)); ok && at <= 1 {
					along = append(along, int32(id))
				}
			}
		}
		if got := slices.Sorted(slices.Values(tree.Query(query, nil))); !slices.Equal(got, overlapping) {
			t.Fatalf("round %d: query found %v, want %v", round, got, overlapping)
		}
		var got []int32
		var ray bvh.Ray
		ray.Set(origin, motion, geom.V(half, half, half))
		tree.Cast(&ray, 1, func(id int32) float64 {
			got = append(got, id)
			return 1
		})
		if slices.Sort(got); !slices.Equal(got, along) {
			t.Fatalf("round %d: cast found %v, want %v", round, got, along)
		}
		if _, err := new(Tree).Decode(tree.Encode(nil), ids); err != nil {
			t.Fatalf("round %d: %v", round, err)
		}
	}
}

func TestRestoredAndDecodedTreesEvolveAlike(t *testing.T) {
	r := geom.NewRand(2)
	var tree, decoded Tree
	var boxes [ids]*Box
	var saved Snapshot
	for range 30 {
		churn(&r, &tree, &boxes, 300)
		tree.Save(&saved)
		if rest, err := decoded.Decode(append(tree.Encode(nil), 9), ids); err != nil || !bytes.Equal(rest, []byte{9}) {
			t.Fatal(rest, err)
		}
		future := func(tree *Tree) uint64 {
			r, boxes := r, boxes
			churn(&r, tree, &boxes, 300)
			return tree.Hash()
		}
		before, want := tree.Hash(), future(&tree)
		tree.Restore(&saved)
		if want == before || tree.Hash() != before || future(&tree) != want || future(&decoded) != want {
			t.Fatal("the copies diverge")
		}
		tree.Restore(&saved)
	}
}

func TestDamagedBytesAreRefusedOrHarmless(t *testing.T) {
	r := geom.NewRand(3)
	var tree Tree
	churn(&r, &tree, new([ids]*Box), 60)
	good := tree.Encode(nil)
	for i := range good {
		if _, err := new(Tree).Decode(good[:i], ids); err == nil {
			t.Fatalf("%d of %d bytes decode", i, len(good))
		}
		bad := slices.Clone(good)
		bad[i] ^= 1 << r.IntN(8)
		var got Tree
		if _, err := got.Decode(bad, ids); err != nil {
			continue
		}
		got.Commit()
		for _, id := range got.Query(cube(geom.Vec3{}, bvh.Limit), nil) {
			got.Move(id, cube(r.Direction(), 1))
			got.Remove(id)
		}
	}
}

func TestLopsidedInputKeepsTheTreeShallow(t *testing.T) {
	for _, position := range []func(i float64) float64{
		func(i float64) float64 { return i },
		func(float64) float64 { return 0 },
		func(i float64) float64 { return geom.Pow(1.02, i) },
	} {
		var tree Tree
		for id := range int32(2000) {
			tree.Insert(id, cube(geom.Vec3{X: position(float64(id))}, 0.5))
			tree.Commit()
		}
		if _, err := tree.Decode(tree.Encode(nil), 2000); err != nil || tree.Len() != 2000 {
			t.Errorf("%d boxes, %v", tree.Len(), err)
		}
	}
}

func crowd(count int) (*Tree, []geom.Vec3) {
	r, tree, centres := geom.NewRand(1), new(Tree), make([]geom.Vec3, count)
	side := geom.Pow(float64(count), 1.0/3)
	for i := range centres {
		centres[i] = geom.V(r.Range(0, side), r.Range(0, side), r.Range(0, side))
		tree.Insert(int32(i), cube(centres[i], 0.5))
	}
	tree.Commit()
	return tree, centres
}

func BenchmarkBuild100000(b *testing.B) {
	for b.Loop() {
		crowd(100000)
	}
}

func BenchmarkMove(b *testing.B) {
	tree, centres := crowd(4096)
	r := geom.NewRand(2)
	velocities := make([]geom.Vec3, len(centres))
	for i := range velocities {
		velocities[i] = r.Direction().Scale(0.1)
	}
	for i := 0; b.Loop(); i++ {
		id := i % len(centres)
		if centres[id] = centres[id].Add(velocities[id]); centres[id].Dist(geom.V(8, 8, 8)) > 14 {
			velocities[id] = velocities[id].Neg()
		}
		tree.Move(int32(id), cube(centres[id], 0.5))
		if id == 0 {
			tree.Commit()
		}
	}
}

func BenchmarkQuery(b *testing.B) {
	tree, centres := crowd(4096)
	var found []int32
	for i := 0; b.Loop(); i++ {
		found = tree.Query(cube(centres[i%len(centres)], 0.5), found[:0])
	}
}
