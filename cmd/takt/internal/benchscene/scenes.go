package benchscene

import (
	"fmt"
	"math"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

func (s *Scene) fixed(position geom.Vec3, shape physics.Shape) {
	s.Bodies = append(s.Bodies, Body{Position: position, Rotation: geom.Identity(), Shape: shape, Density: 1000})
}

// moving returns the new body, for changing before the next is added.
func (s *Scene) moving(position geom.Vec3, shape physics.Shape) *Body {
	s.Bodies = append(s.Bodies, Body{Position: position, Rotation: geom.Identity(), Shape: shape, Density: 1000, Type: physics.Dynamic})
	return &s.Bodies[len(s.Bodies)-1]
}

func (s *Scene) floor(side float64) { s.fixed(geom.V(0, -1, 0), physics.Box(side, 2, side)) }

func point(x, y, z int) geom.Vec3 { return geom.V(float64(x), float64(y), float64(z)) }

// wall adds a flat pyramid of unit boxes.
func (s *Scene) wall(base int, foot geom.Vec3, top string) {
	for row := range base {
		for column := range base - row {
			s.moving(foot.AddScaled(point(2*column+row-base+1, 2*row+1, 0), 0.5), physics.Box(1, 1, 1)).Density = 100
		}
	}
	s.Bodies[len(s.Bodies)-1].Name = top
}

func (s *Scene) pyramid() {
	s.Ticks = 200
	s.floor(800)
	s.wall(100, geom.Vec3{}, "top")
}

func (s *Scene) pyramids(side int) {
	s.Ticks = 100
	s.floor(float64(12*side + 20))
	top := "top"
	for i := range side {
		for j := range side {
			s.wall(10, point(2*i-side, 0, 2*j-side).Scale(5.5), top)
			top = ""
		}
	}
}

// net is a curtain of balls that do not collide, hung by its top row.
func (s *Scene) net() {
	const side = 100
	s.Ticks = 100
	for x := range side {
		for y := range side {
			ball, index := s.moving(point(x, -y, 0), physics.Sphere(0.4)), x*side+y
			ball.Name, ball.Intangible = fmt.Sprintf("%d/%d", x, y), true
			if y == 0 {
				ball.Type = physics.Static
			} else {
				s.Joints = append(s.Joints, Joint{Type: physics.BallJoint, A: index - 1, B: index, Anchor: ball.Position.Add(geom.V(0, 0.5, 0))})
			}
			if x > 0 && y > 0 {
				s.Joints = append(s.Joints, Joint{Type: physics.BallJoint, A: index - side, B: index, Anchor: ball.Position.Add(geom.V(-0.5, 0, 0))})
			}
		}
	}
}

func (s *Scene) pile(side int) {
	s.pit(geom.MulAdd(float64(side), 0.6, 1.5), 30)
	s.shower(newTwister(1), side, 16, 1.2, 1)
}

func rounded(x, perUnit float64) float64 { return math.RoundToEven(x*perUnit)/perUnit + 0 }

func must(shape physics.Shape, err error) physics.Shape {
	if err != nil {
		panic(err)
	}
	return shape
}

// shower adds layers of spheres, boxes, capsules and hulls, each about 0.8 m across.
func (s *Scene) shower(random *twister, side, layers int, gap, height float64) {
	var points []geom.Vec3
	for _, ring := range [][2]float64{{0.42, -0.2}, {0.28, 0.3}} {
		for i := range 6 {
			sin, cos := geom.Sincos(float64(i) * math.Pi / 3)
			points = append(points, geom.V(rounded(ring[0]*cos, 1e4), ring[1], rounded(ring[0]*sin, 1e4)))
		}
	}
	shapes := [4]physics.Shape{physics.Sphere(0.4), physics.Box(0.7, 0.5, 0.6), physics.Capsule(0.22, 0.9), must(physics.Hull(points))}
	near := func(i int) float64 {
		return rounded(geom.MulAdd(float64(2*i-side+1)/2, gap, geom.MulAdd(0.2, random.float(), -0.1)), 1e3)
	}
	for layer := range layers {
		for i := range side {
			for j := range side {
				position := geom.V(near(i), geom.MulAdd(1.2, float64(layer), height), near(j))
				s.moving(position, shapes[random.below(4)]).Name = fmt.Sprintf("%d/%d/%d", layer, i, j)
			}
		}
	}
}

func bowl(x, z float64) float64 {
	return rounded(geom.MulAdd(geom.Sin(x/3), geom.Cos(z/4), geom.V(x, 0, z).LenSq()/900), 1e4)
}

// terrainHeight is the height of the terrain's triangles.
func terrainHeight(x, z float64) float64 {
	x0, z0 := math.Floor(x), math.Floor(z)
	u, v, corner := x-x0, z-z0, bowl(x0, z0)
	alongX, alongZ := bowl(x0+1, z0), bowl(x0, z0+1)
	if u+v > 1 {
		u, v, corner = 1-v, 1-u, bowl(x0+1, z0+1)
	}
	return geom.MulAdd(u, alongX-corner, geom.MulAdd(v, alongZ-corner, corner))
}

func (s *Scene) terrain() {
	s.ground(128, 1, bowl)
	s.shower(newTwister(2), 32, 2, 2.4, 6)
}

// city is static tiles and resting boxes, with 100 balls rolling between them.
func (s *Scene) city(side, rows int) {
	s.Ticks, s.Sleep = 1200, true
	s.Bodies = make([]Body, 0, side*side+rows*rows+100)
	for i := range side * side {
		s.fixed(point(8*(i/side-side/2), -1, 8*(i%side-side/2)).Scale(0.5), physics.Box(4, 1, 4))
	}
	for i := range rows * rows {
		s.moving(point(16*(i/rows-rows/2), 1, 16*(i%rows-rows/2)).Scale(0.5), physics.Box(1, 1, 1))
	}
	for i := range 100 {
		s.moving(geom.V(-300, 0.5, float64(8*(i-50)+4)), physics.Sphere(0.5)).Velocity = geom.V(8, 0, 0)
	}
}
