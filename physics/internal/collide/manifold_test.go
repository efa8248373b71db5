package collide

import (
	"math"
	"testing"

	"github.com/takt3d/takt/geom"
)

// checkPoints checks that each contact point has a surface of each shape at either end.
func checkPoints(t *testing.T, manifolds []Manifold, a *Shape, pa *geom.Pose, b *Shape, pb *geom.Pose, tolerance float64) {
	t.Helper()
	var s Scratch
	ids := map[uint32]bool{}
	for _, m := range manifolds {
		near(t, "length of the normal", m.Normal.Len(), 1, 1e-9)
		for _, p := range m.Points[:m.Count] {
			if ids[p.ID] || p.Separation > margin {
				t.Errorf("point %+v repeats an id or is beyond the margin", p)
			}
			ids[p.ID] = true
			for i, shape := range [2]*Shape{a, b} {
				end := geom.PoseAt(along(pa.Position.Add(p.Position), m.Normal, (float64(i)-0.5)*p.Separation))
				n, _ := Distance(&Shape{Kind: Sphere}, &end, shape, [2]*geom.Pose{pa, pb}[i], 10, &s)
				near(t, "distance from a contact to "+kindNames[shape.Kind], max(n.Distance, 0), 0, tolerance)
			}
		}
	}
}

func TestShallowContactsAgreeWithASearchOfAllDirections(t *testing.T) {
	eachConvexPair(t, func(t *testing.T, r *geom.Rand, kindA, kindB Kind) {
		var s Scratch
		for trial := 0; trial < trials && !t.Failed(); trial++ {
			a, b := randomShape(r, kindA), randomShape(r, kindB)
			pa := &geom.Pose{Position: r.Direction().Scale(1e5), Rotation: r.Rotation()}
			pb := poseAtGap(r, &a, pa, &b, r.Range(-0.02, 0.04))
			want := searchSeparation(r, placed(&a, pa), placed(&b, pb))
			if n, _ := Distance(&a, pa, &b, pb, 1, &s); n.Distance < min(want, 1.2*want)-2e-4 || n.Distance > want+Slop {
				t.Errorf("trial %d: distance is %g, but a search found %g", trial, n.Distance, want)
			} else {
				want = max(want, n.Distance)
			}
			if Overlap(&a, pa, &b, pb, &s) != (want < 0) {
				t.Errorf("trial %d: overlap is wrong at distance %g", trial, want)
			}
			var cache Cache
			for range 2 { // The second time uses the cache.
				manifolds := Collide(&a, pa, &b, pb, margin, &cache, &s)
				got := leastSeparation(manifolds)
				switch {
				case len(manifolds) == 0 && (want < Slop || s.Gap > want+1e-4):
					t.Errorf("trial %d: no contact and a gap of %g at distance %g", trial, s.Gap, want)
				case len(manifolds) > 0 && (got < want-Slop || got > want+Slop+max(0, want)):
					t.Errorf("trial %d: separation is %g at distance %g", trial, got, want)
				}
				checkPoints(t, manifolds, &a, pa, &b, pb, Slop+math.Abs(want)/2)
			}
		}
	})
}

const trials = 150

func TestDeepContactsPushTheShapesApart(t *testing.T) {
	eachConvexPair(t, func(t *testing.T, r *geom.Rand, kindA, kindB Kind) {
		var s Scratch
		for trial := 0; trial < trials && !t.Failed(); trial++ {
			a, b := randomShape(r, kindA), randomShape(r, kindB)
			pa, pb := at(0, 0, 0), &geom.Pose{Position: a.centre(), Rotation: geom.Identity()}
			if trial > 0 {
				pb = poseAtGap(r, &a, pa, &b, r.Range(-0.6, 0))
			}
			for step := 0; Overlap(&a, pa, &b, pb, &s); step++ {
				manifolds := Collide(&a, pa, &b, pb, margin, new(Cache), &s)
				if len(manifolds) != 1 || step > 12 {
					t.Fatalf("trial %d: overlapping shapes have %d manifolds after %d pushes", trial, len(manifolds), step)
				}
				pb.Position = along(pb.Position, manifolds[0].Normal, Slop-leastSeparation(manifolds))
			}
		}
	})
}

func TestRestingShapesHaveEnoughPointsAndKeepTheirIDs(t *testing.T) {
	onSide := geom.AxisAngle(unitZ, math.Pi/2)
	for _, c := range []struct {
		shape    Shape
		rotation geom.Quat
		height   float64
		points   int
	}{
		{ball(0.5), geom.Identity(), 0.5, 1},
		{box(1, 1, 1), geom.Identity(), 0.5, 4},
		{box(3, 1, 3), geom.AxisAngle(unitY, 0.4), 0.5, 4},
		{frustum(), geom.Identity(), 0.2, 4},
		{rod(Capsule, 0.2, 0.3), onSide, 0.2, 2},
		{rod(Capsule, 0.2, 3), onSide, 0.2, 2},
		{rod(Cylinder, 0.3, 0.4), onSide, 0.3, 2},
		{rod(Cylinder, 0.3, 0.4), geom.Identity(), 0.4, 4},
	} {
		for _, base := range []Shape{box(1, 1, 1), rod(Cylinder, 0.6, 0.5), asMesh(box(1, 1, 1))} {
			r, cache, s := geom.NewRand(1), Cache{}, Scratch{}
			var first map[uint32]bool
			for range 20 {
				pose := geom.Pose{Position: along(vec{Y: 0.5 + c.height - 0.001}, r.Direction(), 1e-5), Rotation: geom.AxisAngle(r.Direction(), 1e-5).Mul(c.rotation)}
				manifolds := Collide(&base, at(0, 0, 0), &c.shape, &pose, margin, &cache, &s)
				if len(manifolds) != 1 || manifolds[0].Count < c.points || manifolds[0].Normal.Y < 0.9999 {
					t.Fatalf("%v on %s: want %d points under it, got %+v", c.shape, kindNames[base.Kind], c.points, manifolds)
				}
				ids := map[uint32]bool{}
				for _, p := range manifolds[0].Points[:c.points] {
					ids[p.ID] = true
					if first != nil && !first[p.ID] && base.Kind == Box {
						t.Fatalf("%v: id %#x is new", c.shape, p.ID)
					}
				}
				first = ids
			}
		}
	}
}

func TestAFlatSurfaceOnlyEverPushesStraightUp(t *testing.T) {
	field := ground(12, func(_, _ float64) float64 { return 0 })
	r, s := geom.NewRand(3), Scratch{}
	for _, surface := range []Shape{field, asMesh(field)} {
		for trial := range 4000 {
			shape := randomShape(&r, convexKinds[trial%5])
			pose := geom.Pose{Position: geom.V(r.Range(-2, 2), 0, r.Range(-2, 2)), Rotation: r.Rotation()}
			if trial%3 == 0 {
				pose = geom.PoseAt(geom.V(float64(r.IntN(8))/4, 0, float64(r.IntN(8))/4))
			}
			gap := r.Range(-0.04, 0.015)
			pose.Position.Y = gap - shape.Bounds(&pose).Min.Y
			manifolds := Collide(&surface, at(0, 0, 0), &shape, &pose, margin, new(Cache), &s)
			if len(manifolds) != 1 || manifolds[0].Normal.Y < 1-1e-12 || math.Abs(leastSeparation(manifolds)-gap) > Slop/2 {
				t.Fatalf("trial %d: %s at gap %g has contacts %+v", trial, kindNames[shape.Kind], gap, manifolds)
			}
		}
	}
}

func TestContactsWithManyPartsAgreeWithDistance(t *testing.T) {
	for _, kind := range []Kind{Mesh, HeightField, Compound, None} { // None stands for a closed mesh.
		for _, solidKind := range append(convexKinds, Compound) {
			t.Run(kindNames[kind]+"-"+kindNames[solidKind], func(t *testing.T) {
				r, s := geom.NewRand(uint64(kind)<<8|uint64(solidKind)), Scratch{}
				for trial := 0; trial < trials && !t.Failed(); trial++ {
					whole, solid := asMesh(randomShape(&r, Hull)), randomShape(&r, solidKind)
					switch rough := ground(8, func(_, _ float64) float64 { return r.Range(-0.4, 0.4) }); kind {
					case Mesh:
						whole = asMesh(rough)
					case HeightField:
						whole = rough
					case Compound:
						whole = randomShape(&r, kind)
					}
					origin, pose := at(0, 0, 0), &geom.Pose{Position: geom.V(r.Range(-0.3, 0.3), 6, r.Range(-0.3, 0.3)), Rotation: r.Rotation()}
					hit, ok := castShape(&solid, pose, vec{Y: -12}, &whole, origin, 1)
					if !ok || hit.Normal.Y < 0.5 {
						continue
					}
					pose.Position.Y += r.Range(-0.015, 0.004) - 12*hit.Fraction
					want, _ := Distance(&solid, pose, &whole, origin, 1, &s)
					manifolds := Collide(&solid, pose, &whole, origin, margin, new(Cache), &s)
					near(t, "separation", leastSeparation(manifolds), want.Distance, 1.5*Slop)
					checkPoints(t, manifolds, &solid, pose, &whole, origin, 3*Slop)
					if t.Failed() {
						t.Logf("trial %d: normal %.3f, contacts %.3v", trial, want.Normal, manifolds)
					}
				}
			})
		}
	}
}

func TestContactsCarryTheTrianglesMaterial(t *testing.T) {
	field := must(NewHeightField(HeightFieldDef{
		Heights: make([]float64, 8), Columns: 4, CellX: 2, CellZ: 2,
		Materials: []Material{{Tag: 7}, {Tag: 9}}, CellMaterials: []uint8{0, 1, Hole},
	}))
	b, s := ball(0.5), Scratch{}
	for x, want := range []uint32{7, 9, 0} {
		var got uint32
		for _, m := range Collide(&b, at(float64(2*x-2), 0.5, 0), &field, at(0, 0, 0), margin, new(Cache), &s) {
			material, _ := field.Material(m.MaterialB)
			got = material.Tag
		}
		if got != want {
			t.Errorf("cell %d has tag %d, want %d", x, got, want)
		}
	}
}

func TestAnyCacheIsSafeAndNothingAllocates(t *testing.T) {
	r, s := geom.NewRand(5), new(Scratch)
	for kindA := Sphere; kindA <= Compound; kindA++ {
		for kindB := Sphere; kindB <= Compound; kindB++ {
			a, b := randomShape(&r, kindA), randomShape(&r, kindB)
			pa, pb := at(0, 0, 0), &geom.Pose{Position: geom.V(0.1, 0.4, 0), Rotation: r.Rotation()}
			sa := Sweep{C0: geom.V(0, 5, 0), Q0: geom.Identity(), Q1: r.Rotation()}
			if allocs := testing.AllocsPerRun(20, func() {
				cache := Cache{uint8(r.IntN(5)), uint8(r.IntN(256)), uint8(r.IntN(256)), uint8(r.IntN(256))}
				Collide(&a, pa, &b, pb, margin, &cache, s)
				Distance(&a, pa, &b, pb, 1, s)
				Overlap(&a, pa, &b, pb, s)
				castShape(&a, pa, unitY, &b, pb, 1)
				castRay(&b, pb, geom.V(0, 5, 0), vec{Y: -10}, 1)
				TimeOfImpact(&a, &sa, &b, pb, 1, s)
				a.Lines(pa, func(_, _ vec) {})
			}); allocs != 0 {
				t.Errorf("%s with %s allocates %v times", kindNames[kindA], kindNames[kindB], allocs)
			}
		}
	}
}

var debris = []Shape{ball(0.4), rod(Capsule, 0.22, 0.23), box(0.7, 0.5, 0.6), frustum(), rod(Cylinder, 0.3, 0.3)}

func BenchmarkCollide(b *testing.B) {
	terrain := asMesh(ground(128, func(x, z float64) float64 { return geom.Sin(x/3) * geom.Cos(z/4) }))
	for i, first := range append(debris, terrain) {
		for _, second := range debris[:min(i+1, len(debris))] {
			r, origin := geom.NewRand(1), at(0, 0, 0)
			var poses [512]geom.Pose
			for j := range poses {
				poses[j] = *poseAtGap(&r, &first, origin, &second, r.Range(-0.004, 0.002))
				if first.Kind == Mesh {
					poses[j].Position = geom.V(r.Range(-40, 40), 5, r.Range(-40, 40))
					hit, _ := castShape(&second, &poses[j], vec{Y: -10}, &first, origin, 1)
					poses[j].Position.Y -= 10*hit.Fraction + 0.002
				}
			}
			b.Run(kindNames[first.Kind]+"-"+kindNames[second.Kind], func(b *testing.B) {
				s := new(Scratch)
				for j := 0; b.Loop(); j++ {
					var cold Cache
					Collide(&first, origin, &second, &poses[j%len(poses)], margin, &cold, s)
				}
			})
		}
	}
}
