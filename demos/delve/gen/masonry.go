package main

import (
	"math"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems"
)

// The kit's sizes, in metres. A wall stands on the edge between two cells.
const cell, wallHeight, wallThickness = 4.0, 3.5, 0.8

// lay covers a rectangle with courses of stones, which face +Y before they are placed. Shade darkens them by their place.
func (s *sculpture) lay(place systems.Transform, width, depth float64, courses int, p paint, seed uint64, shade func(z float64) float64) *sculpture {
	const joint = 0.03
	random, high := geom.NewRand(seed), depth/float64(courses)
	for course := range courses {
		z := high*(float64(course)+0.5) - depth/2
		for x := -width / 2; x < width/2-0.01; {
			long := high * random.Range(0.9, 1.9)
			if width/2-x-long < 0.6*high {
				long = width/2 - x
			}
			rise := random.Range(0.05, 0.09)
			middle := place
			middle.Position = place.Position.Add(place.Rotation.Rotate(geom.V(x+long/2, rise/2-0.07, z)))
			tone := p.shaded(random.Range(0.7, 1.15) * shade(z))
			tone.color.R *= float32(random.Range(0.94, 1.08))
			s.add(middle, tapered(box(long-joint, rise, high-joint), 1-0.1/long, 1-0.1/high), tone)
			x += long
		}
	}
	return s
}

func even(float64) float64 { return 1 }

func floor() *sculpture {
	return newSculpture().add(at(0, -0.31, 0), box(cell, 0.5, cell), mortar).lay(origin, cell, cell, 5, flag, 1, even)
}

// face lays bricks on an upright side, so far out from the middle. They are darker near the ground, as damp ones are.
func (s *sculpture) face(turn, out, height float64, seed uint64) *sculpture {
	around := geom.AxisAngle(axisY, turn)
	place := systems.AtPoint(around.Rotate(geom.V(0, height/2, out)))
	place.Rotation = around.Mul(geom.AxisAngle(axisX, math.Pi/2))
	return s.lay(place, cell, height, int(height/0.6), stone, seed, func(z float64) float64 { return 0.85 - 0.5*z/height })
}

func wall(seed uint64) *sculpture {
	s := newSculpture().add(at(0, 1.35, 0), box(cell, 3.7, wallThickness-0.12), mortar)
	s.face(0, wallThickness/2, 3.2, seed).face(math.Pi, wallThickness/2, 3.2, seed+1)
	for i, tone := range []float64{0.5, 0.58, 0.46} {
		s.add(at(float64(i-1)*cell/3, wallHeight-0.16, 0), block(cell/3, 0.32, 1), stone.shaded(tone))
	}
	return s
}

func pillar() *sculpture {
	s := newSculpture().add(at(0, 0.1, 0), tapered(box(1.5, 0.9, 1.5), 0.85, 0.85), stone.shaded(0.6))
	for i, tone := range []float64{0.8, 1, 0.85, 1.05} {
		s.add(at(0, 0.9+0.75*float64(i), 0), drum(0.66, 0.63, 0.72, 8), stone.shaded(tone))
	}
	return s.add(at(0, 3.6, 0), tapered(box(1.1, 0.3, 1.1), 1.3, 1.3), stone).add(at(0, 3.87, 0), block(1.45, 0.26, 1.45), stone.shaded(0.6))
}

// stairs rise 2 m towards -Z.
func stairs() *sculpture {
	const steps = 8
	s, random := newSculpture(), geom.NewRand(5)
	for i := range steps {
		top, z := 2*float64(i+1)/steps-0.1, cell/2-cell*(float64(i)+0.5)/steps
		s.add(at(0, top/2-0.3, z), box(cell-0.05, top+0.2, cell/steps), stone.shaded(0.4))
		for k := range 3 {
			s.add(at(float64(k-1)*cell/3, top-0.12, z+0.03), block(cell/3, 0.24, cell/steps+0.06), flag.shaded(random.Range(0.85, 1.25)))
		}
	}
	return s
}

func dais() *sculpture {
	s := newSculpture().lay(at(0, 2, 0), cell, cell, 5, flag, 9, even).add(at(0, 0.72, 0), box(cell-0.12, 2.44, cell-0.12), mortar).
		add(at(0, 1.92, 0), box(cell, 0.03, cell), mortar)
	for side := range 4 {
		s.face(float64(side)*math.Pi/2, cell/2, 1.92, uint64(20+side))
	}
	return s
}

// basin fills a cell with something that glows, inside a kerb.
func basin(liquid, crust paint) *sculpture {
	s, random := newSculpture().add(at(0, 0.15, 0), box(cell-0.3, 0.6, cell-0.3), liquid), geom.NewRand(3)
	for i := range 12 {
		around := geom.AxisAngle(axisY, float64(i/3)*math.Pi/2)
		place := systems.AtPoint(around.Rotate(geom.V(float64(i%3-1)*1.18+0.22, 0.3, cell/2-0.23)))
		place.Rotation = around
		s.add(place, block(1.18, 0.8, 0.46), stone.shaded(random.Range(0.6, 0.95)))
		radius := random.Range(0.12, 0.4)
		s.add(at(random.Range(-1.2, 1.2), 0.45+0.002*float64(i), random.Range(-1.2, 1.2)), drum(radius, radius*0.8, 0.05, 5), crust)
	}
	return s
}

func arch() *sculpture {
	const stones, radius = 9, 1.95
	s := newSculpture()
	for i := range stones {
		angle := (float64(i)/(stones-1) - 0.5) * 2.3
		sin, cos := geom.Sincos(angle)
		s.add(at(-sin*radius, 1.7+cos*radius, 0).Rotated(axisZ, angle), tapered(block(0.5, 0.62+0.2*float64(1-i%2), 0.9), 1.25, 1), stone.shaded(1.1-0.25*float64(i%2)))
	}
	return s
}

func gate(locked bool) *sculpture {
	s := newSculpture()
	for i := range 7 {
		x := float64(i-3) * 0.45
		s.add(at(x, 1.45, 0), box(0.1, 2.9, 0.1), iron).add(at(x, 3.02, 0), spike(0.1, 0.3), steel)
	}
	for _, y := range []float64{0.5, 1.5, 2.5} {
		s.add(at(0, y, 0), box(3.3, 0.14, 0.16), iron)
	}
	if locked {
		s.add(at(0, 1.5, 0), block(0.6, 0.7, 0.34), glowing(0xf2b93b, 0.8)).add(at(0, 1.56, 0), box(0.16, 0.16, 0.36), shadow).add(at(0, 1.42, 0), box(0.07, 0.24, 0.36), shadow)
	}
	return s
}

// trap has its spikes out. The game sinks them.
func trap() *sculpture {
	s := newSculpture().add(at(0, -0.25, 0), box(cell, 0.48, cell), matte(0x5a2a26)).add(origin, tapered(box(3.6, 0.04, 3.6), 0.98, 0.98), iron)
	place := func(i int, y float64) systems.Transform { return at(float64(i%5-2)*0.68, y, float64(i/5-2)*0.68) }
	for i := range 25 {
		s.add(place(i, 0.02), drum(0.17, 0.17, 0.02, 4), shadow)
	}
	s.part("spikes", "root", geom.Vec3{})
	for i := range 25 {
		s.add(place(i, 0.5), spike(0.13, 1), steel)
	}
	return s
}

func exit() *sculpture {
	s := newSculpture().add(at(0, 0.04, 0), drum(1.7, 1.6, 0.1, 12), stone).add(at(0, 0.08, 0), drum(1.3, 1.3, 0.06, 12), spirit).
		add(at(0, 0.09, 0), drum(1.15, 1.15, 0.06, 12), matte(0x062028))
	for i := range 6 {
		around := geom.AxisAngle(axisY, float64(i)*math.Pi/3)
		s.add(systems.AtPoint(around.Rotate(geom.V(1.55, 0.4, 0))), tapered(box(0.3, 0.8, 0.3), 0.6, 0.6), stone).
			add(systems.AtPoint(around.Rotate(geom.V(1.55, 1, 0))), spike(0.12, 0.34), spirit)
	}
	return s
}

func masonry() map[string]*sculpture {
	return map[string]*sculpture{
		"floor": floor(), "wall": wall(2), "pillar": pillar(), "stairs": stairs(), "dais": dais(), "arch": arch(),
		"gate": gate(false), "locked-gate": gate(true), "trap": trap(), "exit": exit(),
		"water": basin(glowing(0x12a8b0, 0.55), matte(0x2c7a4c)), "lava": basin(glowing(0xff5a0a, 1.3), matte(0x241416)),
	}
}
