package instances

import (
	"maps"
	"slices"
	"testing"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
)

func TestCullingKeepsWhatIsInsideThroughAnyHistory(t *testing.T) {
	type placed struct {
		key    Key
		at     assets.Affine
		hidden bool
	}
	rand, white := geom.NewRand(7), assets.NewMaterial(assets.White)
	offCentre := assets.Box(1, 2, 3)
	for i := range offCentre.Positions {
		offCentre.Positions[i][0] += 4
	}
	keys := []Key{{Mesh: assets.Box(1, 1, 1), Material: white, Layers: 1}, {Mesh: offCentre, Material: white, Layers: 1}, {Mesh: offCentre, Material: white, Layers: 2}}
	var table Table
	var uploaded []Record
	var revision uint64
	live := map[uint32]*placed{}
	for round := range 60 {
		slots := slices.Sorted(maps.Keys(live))
		for range 60 - round {
			key := keys[rand.IntN(len(keys))]
			slot := table.Add(key)
			if live[slot] != nil {
				t.Fatalf("slot %d was given out twice", slot)
			}
			live[slot] = &placed{key: key, at: assets.IdentityAffine}
		}
		for _, slot := range slots {
			p := live[slot]
			to := assets.Transform{Position: rand.Direction().Scale(rand.Range(0, 40)), Rotation: rand.Rotation(), Scale: rand.Direction().Scale(2)}
			switch rand.IntN(12) {
			case 0:
				table.Remove(slot)
				delete(live, slot)
			case 1:
				p.hidden = !p.hidden
				table.SetHidden(slot, p.hidden)
			case 2, 3:
				p.at = to.Affine()
				table.Place(slot, &to.Position, &to.Rotation, &to.Scale)
			case 4:
				p.at = new(to.Affine()).Mul(new(assets.Transform{Rotation: rand.Rotation(), Scale: geom.V(1, 1, 1)}.Affine()))
				table.PlaceAffine(slot, &p.at)
			}
		}
		if round == 30 {
			offCentre.Positions[0][1] = 9
			offCentre.Touch()
		}
		since := revision
		revision = table.Refresh()
		uploaded = append(uploaded, make([]Record, len(table.Records())-len(uploaded))...)
		for first, end := table.Changed(since, 0); first < end; first, end = table.Changed(since, end) {
			copy(uploaded[first:end], table.Records()[first:end])
		}

		q := Query{PlaneCount: 3, Layers: 1, NearFirst: round%2 == 0}
		for i := range q.PlaneCount {
			q.Planes[i] = NewPlane(rand.Direction(), geom.Vec3{}, 5)
		}
		var v Visible
		table.Cull(&q, &v)
		drawn := map[uint32]Draw{}
		for _, d := range v.Draws {
			for _, slot := range v.Slots[d.First:][:d.Count] {
				drawn[slot] = d
			}
		}
		if len(drawn) != len(v.Slots) || table.Len() != len(live) {
			t.Fatalf("%d slots drawn as %d; %d held of %d", len(drawn), len(v.Slots), table.Len(), len(live))
		}
		for slot, p := range live {
			inside := func(margin float64) bool {
				return slices.ContainsFunc(p.key.Mesh.Indices, func(v uint32) bool {
					point := p.at.Point(p.key.Mesh.Vertex(v))
					return q.Planes[0].Keeps(point, margin) && q.Planes[1].Keeps(point, margin) && q.Planes[2].Keeps(point, margin)
				})
			}
			d, shown := drawn[slot]
			wanted := !p.hidden && p.key.Layers == 1
			if shown && (!wanted || !inside(25) || d.Batch.Key != p.key || d.Mirrored != (p.at.X.Dot(p.at.Y.Cross(p.at.Z)) < 0)) || !shown && wanted && inside(0) {
				t.Fatalf("round %d: slot %d, shown %v: %+v", round, slot, shown, p)
			}
			if uploaded[slot] != table.Records()[slot] {
				t.Fatalf("round %d: a change to slot %d was not reported", round, slot)
			}
			delete(drawn, slot)
		}
		if len(drawn) > 0 {
			t.Fatalf("round %d: removed slots are drawn: %v", round, drawn)
		}
	}
}

func TestExactlyOneLevelOfDetailShows(t *testing.T) {
	white, fine, coarse := assets.NewMaterial(assets.White), assets.Sphere(1, 32), assets.Sphere(1, 16)
	coarse.Simpler, coarse.SimplerBelow = assets.Sphere(1, 8), 0.05 // a radius of √3, so from 34.6 m
	var table Table
	table.Add(Key{Mesh: fine, Material: white, Layers: 1, Far: 10})
	table.Add(Key{Mesh: coarse, Material: white, Layers: 1, Near: 10})
	table.Refresh()
	for distance, want := range map[float64]*assets.Mesh{0: fine, 9.99: fine, 10: coarse, 34: coarse, 35: coarse.Simpler} {
		var v Visible
		if table.Cull(&Query{Layers: 1, Eye: geom.V(distance, 0, 0), Zoom: 1}, &v); len(v.Draws) != 1 || v.Draws[0].Mesh != want {
			t.Errorf("at %v m: %+v", distance, v.Draws)
		}
	}
}
