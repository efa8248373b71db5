package collide

import (
	"math"
	"slices"
	"testing"

	"github.com/takt3d/takt/geom"
)

func TestDegenerateHullsAreRefused(t *testing.T) {
	r := geom.NewRand(1)
	cloud := func(point func(i float64) vec) (points []vec) {
		for i := range 100 {
			points = append(points, point(float64(i)))
		}
		return points
	}
	tilt := r.Rotation()
	for name, points := range map[string][]vec{
		"none": nil, "one": {unitX}, "two": {unitX, unitY}, "three": {unitX, unitY, unitZ},
		"equal":  cloud(func(float64) vec { return unitX }),
		"line":   cloud(splat),
		"square": {{}, unitX, unitZ, {X: 1, Z: 1}},
		"tilted": cloud(func(float64) vec { return tilt.Rotate(geom.V(r.Float64(), 0, r.Float64())) }),
		"tiny":   cloud(func(float64) vec { return r.Direction().Scale(1e-23) }),
		"NaN":    {{}, unitX, unitY, unitZ, {X: math.NaN()}},
		"huge":   {{}, unitX, unitY, {Z: math.Inf(1)}},
	} {
		if _, err := NewHull(points); err == nil {
			t.Errorf("%s points make a hull", name)
		}
	}
}

func TestPointsOnFacesDoNotBecomeVertices(t *testing.T) {
	r := geom.NewRand(2)
	for trial := range 30 {
		cube := box(1, 1, 1)
		corners := new(boxPolytope).of(&cube).vertices
		var points []vec
		for range 1000 {
			p := [3]float64{r.Range(-0.5, 0.5), r.Range(-0.5, 0.5), r.Range(-0.5, 0.5)}
			p[r.IntN(3)], p[r.IntN(3)] = 0.5, -0.5
			points = append(points, geom.V(p[0], p[1], p[2]))
		}
		points = slices.Concat(points, corners, corners)
		if turn := r.Rotation(); trial > 0 {
			for i := range points {
				points[i] = turn.Rotate(points[i])
			}
		}
		hull := must(NewHull(points))
		if p := &hull.Data.hull; len(p.vertices) != 8 || len(p.planes) != 6 {
			t.Fatalf("trial %d: a cube has %d vertices and %d faces", trial, len(p.vertices), len(p.planes))
		}
		near(t, "volume", hull.Mass(1).Mass, 1, 1e-5)
	}
}

func TestHullsAreClosedConvexAndHoldTheirPoints(t *testing.T) {
	r := geom.NewRand(3)
	for trial := range 600 {
		points, stretch := make([]vec, 8+r.IntN(50)), geom.V(1, geom.Pow(10, r.Range(-2.5, 0)), r.Range(0.1, 10))
		turn, noise := r.Rotation(), geom.Pow(10, r.Range(-9, -2))
		for i := range points {
			points[i] = r.Direction()
			if trial%2 == 0 { // A noisy lattice is full of nearly flat faces and nearly straight edges.
				points[i] = along(geom.V(float64(r.IntN(3)), float64(r.IntN(3)), float64(r.IntN(3))), points[i], noise)
			}
			points[i] = turn.Rotate(points[i].Mul(stretch))
		}
		hull := must(NewHull(points))
		p := &hull.Data.hull
		if len(p.vertices)-len(p.edges)+len(p.planes) != 2 || len(p.loops) != 2*len(p.edges) {
			t.Fatalf("trial %d: %d vertices, %d edges and %d faces are not a closed surface", trial, len(p.vertices), len(p.edges), len(p.planes))
		}
		for face := range p.planes {
			for _, point := range points {
				if height := p.planes[face].distance(point); height > hull.Data.bounds.Size().Len()/1000 {
					t.Fatalf("trial %d: a point is %g outside", trial, height)
				}
			}
			for _, vertex := range p.loopOf(face) {
				near(t, "height of a face's own vertex", p.planes[face].distance(p.vertices[vertex]), 0, Slop/2)
			}
		}
	}
}

func TestALargeCloudIsSimplified(t *testing.T) {
	r, points := geom.NewRand(4), make([]vec, 20000)
	for i := range points {
		points[i] = r.Direction()
	}
	hull := must(NewHull(points))
	near(t, "vertices", float64(len(hull.HullVertices())), MaxHullVertices, 0)
	near(t, "share of the ball's volume", hull.Mass(1).Mass/(4*math.Pi/3), 0.93, 0.05)
}

func TestMassAgreesWithSampling(t *testing.T) {
	r, s := geom.NewRand(5), Scratch{}
	apart := must(NewCompound([]Child{
		{randomShape(&r, Box), geom.Pose{Position: geom.V(1, 1, 0), Rotation: r.Rotation()}},
		{randomShape(&r, Capsule), geom.Pose{Position: geom.V(-1, 0, 1), Rotation: r.Rotation()}},
	}))
	for _, shape := range []Shape{ball(0.5), rod(Capsule, 0.3, 0.4), box(1, 2, 3), rod(Cylinder, 0.5, 0.2), randomShape(&r, Hull), apart} {
		const steps = 36
		origin, got := at(0, 0, 0), shape.Mass(3)
		bounds, want := shape.Bounds(origin), Mass{}
		cell := bounds.Size().Scale(1.0 / steps)
		for i := range steps * steps * steps {
			p := geom.PoseAt(bounds.Min.Add(cell.Mul(geom.V(float64(i%steps)+r.Float64(), float64(i/steps%steps)+r.Float64(), float64(i/steps/steps)+r.Float64()))))
			if Overlap(&Shape{Kind: Sphere}, &p, &shape, origin, &s) {
				mass, arm := 3*cell.X*cell.Y*cell.Z, p.Position.Sub(got.Centre)
				want.Mass, want.Centre = want.Mass+mass, along(want.Centre, arm, mass)
				want.Inertia = want.Inertia.Add(geom.Mat3{X: arm.Cross(unitX.Cross(arm)), Y: arm.Cross(unitY.Cross(arm)), Z: arm.Cross(unitZ.Cross(arm))}.Scale(mass))
			}
		}
		name, scale := kindNames[shape.Kind], got.Inertia.X.X+got.Inertia.Y.Y
		near(t, name+" mass ratio", got.Mass/want.Mass, 1, 0.02)
		near(t, name+" centre's error", want.Centre.Len()/want.Mass, 0, 0.02)
		near(t, name+" inertia's error", (got.Inertia.X.Dist(want.Inertia.X)+got.Inertia.Y.Dist(want.Inertia.Y)+got.Inertia.Z.Dist(want.Inertia.Z))/scale, 0, 0.04)
	}
}
