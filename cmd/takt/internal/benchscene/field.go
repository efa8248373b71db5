package benchscene

import (
	"math"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

// The field scenes look like games: many-sided hulls, compounds, cylinders, ragdolls and fine meshes, all in motion.

func turn(angle float64) geom.Quat {
	sin, cos := geom.Sincos(angle / 2)
	return geom.Quat{Z: rounded(sin, 1e7), W: rounded(cos, 1e7)}
}

func (s *Scene) tumbled(random *twister, position geom.Vec3, shape physics.Shape) {
	part := func() float64 { return rounded(0.5*random.normal(), 1e4) }
	s.moving(position, shape).Rotation = geom.Quat{X: part(), Y: part(), Z: part(), W: part()}.Normalize()
}

func (s *Scene) pit(edge, height float64) {
	s.floor(4 * edge)
	s.fixed(geom.V(-edge, height/2, 0), physics.Box(2, height, 2*edge))
	s.fixed(geom.V(edge, height/2, 0), physics.Box(2, height, 2*edge))
	s.fixed(geom.V(0, height/2, -edge), physics.Box(2*edge, height, 2))
	s.fixed(geom.V(0, height/2, edge), physics.Box(2*edge, height, 2))
}

// lattice returns square layers of points, each a little out of line.
func lattice(random *twister, side, layers int, gap, height float64) (points []geom.Vec3) {
	near := func(i int) float64 {
		return rounded(geom.MulAdd(float64(2*i-side+1)/2, gap, float64(random.uniform(-0.05, 0.05)*gap)), 1e3)
	}
	for layer := range layers {
		for i := range side * side {
			points = append(points, geom.V(near(i/side), rounded(geom.MulAdd(gap, float64(layer), height), 1e3), near(i%side)))
		}
	}
	return points
}

func hills(x, z float64) float64 {
	return rounded(geom.MulAdd(0.4*geom.Sin(x/2.5), geom.Cos(z/3.5), geom.V(x, 0, z).LenSq()/1500), 1e4)
}

// ground adds a square mesh of two triangles a cell.
func (s *Scene) ground(cells uint32, cell float64, height func(x, z float64) float64) {
	var mesh physics.MeshDef
	points := cells + 1
	for i := range points * points {
		x, z := (float64(i/points)-float64(cells/2))*cell, (float64(i%points)-float64(cells/2))*cell
		mesh.Vertices = append(mesh.Vertices, geom.V(x, height(x, z), z))
		if i/points < cells && i%points < cells {
			mesh.Triangles = append(mesh.Triangles, [3]uint32{i, i + 1, i + points}, [3]uint32{i + 1, i + points + 1, i + points})
		}
	}
	s.fixed(geom.Vec3{}, must(physics.Mesh(mesh)))
}

// rocks pours 2,000 boulders of 32 corners, of four kinds, into a pit.
func (s *Scene) rocks(random *twister) {
	var kinds [4]physics.Shape
	for i := range kinds {
		points := make([]geom.Vec3, 32)
		for j := range points {
			p := geom.V(random.normal(), random.normal(), random.normal()).Normalize().Scale(0.8)
			points[j] = geom.V(rounded(p.X, 1e4), rounded(p.Y, 1e4), rounded(p.Z, 1e4))
		}
		kinds[i] = must(physics.Hull(points))
	}
	s.pit(13, 40)
	for _, at := range lattice(random, 10, 20, 1.9, 1.5) {
		s.tumbled(random, at, kinds[random.below(4)])
	}
}

// barrels pours 2,000 cylinders into a pit.
func (s *Scene) barrels(random *twister) {
	s.pit(9, 30)
	for _, at := range lattice(random, 10, 20, 1.35, 1) {
		s.tumbled(random, at, physics.Cylinder(0.35, 0.9))
	}
}

// furniture pours 600 tables, each a compound of five boxes, into a pit.
func (s *Scene) furniture(random *twister) {
	parts := []physics.Child{{Shape: physics.Box(1.3, 0.1, 0.8)}}
	for _, x := range []float64{-0.55, 0.55} {
		for _, z := range []float64{-0.3, 0.3} {
			parts = append(parts, physics.Child{Shape: physics.Box(0.12, 0.7, 0.12), Position: geom.V(x, -0.4, z)})
		}
	}
	table := must(physics.Compound(parts...))
	s.pit(12, 20)
	for _, at := range lattice(random, 10, 6, 2.1, 1.5) {
		s.tumbled(random, at, table)
	}
}

// drum tumbles 3,375 small cubes in a kinematic compound of 24 staves, 4 paddles and 2 ends.
func (s *Scene) drum(random *twister) {
	var parts []physics.Child
	ring := func(count int, radius float64, shape physics.Shape) {
		for i := range count {
			angle := float64(2*i) * math.Pi / float64(count)
			sin, cos := geom.Sincos(angle)
			at := geom.V(rounded(radius*cos, 1e4), rounded(radius*sin, 1e4), 0)
			parts = append(parts, physics.Child{Shape: shape, Position: at, Rotation: turn(angle)})
		}
	}
	ring(24, 10, physics.Box(1, 2.9, 12))
	ring(4, 8.6, physics.Box(2, 0.6, 12))
	for _, z := range []float64{-6.5, 6.5} {
		parts = append(parts, physics.Child{Shape: physics.Box(22, 22, 1), Position: geom.V(0, 0, z)})
	}
	drum := s.moving(geom.V(0, 12, 0), must(physics.Compound(parts...)))
	drum.Type, drum.Spin = physics.Kinematic, geom.V(0, 0, 0.5)
	for _, at := range lattice(random, 15, 15, 0.65, 7.4) {
		s.moving(at, physics.Box(0.4, 0.4, 0.4))
	}
}

// logs topples 60 trunks, each a compound of 10 hulls, onto 320,000 triangles of 25 cm.
func (s *Scene) logs(random *twister) {
	s.Ticks = 400
	var sections []physics.Child
	for k, radius := 0, 0.55; k < 10; k, radius = k+1, radius*0.95 {
		var points []geom.Vec3
		for up, r := range []float64{radius, radius * 0.95} {
			for i := range 6 {
				sin, cos := geom.Sincos(float64(i) * math.Pi / 3)
				points = append(points, geom.V(rounded(r*cos, 1e4), 1.6*float64(up), rounded(r*sin, 1e4)))
			}
		}
		sections = append(sections, physics.Child{Shape: must(physics.Hull(points)), Position: geom.V(0, rounded(1.6*float64(k), 1e4), 0)})
	}
	trunk := must(physics.Compound(sections...))
	s.ground(400, 0.25, hills)
	for i := range 60 {
		x, z := float64(40*(i%2)-20), geom.MulAdd(2.6, float64(i/2), -38)
		side := float64(2*random.below(2) - 1)
		s.moving(geom.V(x, rounded(hills(x, z)+0.6, 1e3), z), trunk).Rotation = turn(side * random.uniform(0.15, 0.3)).Normalize()
	}
}

// A bone is a capsule of a ragdoll, in the XY plane.
type bone struct {
	parent         int // -1 for none
	centre, joint  geom.Vec2
	radius, length float64
	across         bool    // it lies along X
	cone           float64 // 0 for a hinge
}

func skeleton() []bone {
	at := func(x, y float64) geom.Vec2 { return geom.Vec2{X: x, Y: y} }
	bones := []bone{
		{-1, at(0, 1), at(0, 0), 0.12, 0.42, true, 0},
		{0, at(0, 1.33), at(0, 1.13), 0.14, 0.38, false, 0.4},
		{1, at(0, 1.68), at(0, 1.54), 0.11, 0.26, false, 0.6},
	}
	for _, side := range []float64{-1, 1} {
		bones = append(bones,
			bone{1, at(0.34*side, 1.44), at(0.18*side, 1.44), 0.06, 0.32, true, 1.2},
			bone{len(bones), at(0.67*side, 1.44), at(0.505*side, 1.44), 0.055, 0.32, true, 0},
			bone{0, at(0.12*side, 0.67), at(0.12*side, 0.89), 0.08, 0.42, false, 0.9},
			bone{len(bones) + 2, at(0.12*side, 0.24), at(0.12*side, 0.455), 0.07, 0.42, false, 0})
	}
	return bones
}

// ragdolls drops 400 figures of 11 capsules, four deep, onto 32,768 triangles.
func (s *Scene) ragdolls(random *twister) {
	s.ground(128, 0.5, hills)
	for _, origin := range lattice(random, 10, 4, 2.4, 2) {
		place := func(p geom.Vec2) geom.Vec3 {
			return geom.V(rounded(origin.X+p.X, 1e4), rounded(origin.Y+p.Y, 1e4), origin.Z)
		}
		push, first := geom.V(rounded(random.uniform(-1, 1), 1e3), 0, rounded(random.uniform(-2, 2), 1e3)), len(s.Bodies)
		for i, b := range skeleton() {
			part, along, bend := s.moving(place(b.centre), physics.Capsule(b.radius, b.length)), geom.V(0, 1, 0), geom.V(1, 0, 0)
			part.Velocity = push
			if b.across {
				part.Rotation, along, bend = turn(math.Pi/2).Normalize(), bend, along
			}
			joint := Joint{Type: physics.BallJoint, A: first + b.parent, B: first + i, Anchor: place(b.joint), Axis: along, Cone: b.cone, Lower: -0.4, Upper: 0.4}
			if b.cone == 0 {
				joint.Type, joint.Axis, joint.Lower, joint.Upper = physics.HingeJoint, bend, -0.05, 2
			}
			if b.parent >= 0 {
				s.Joints = append(s.Joints, joint)
			}
		}
	}
}
