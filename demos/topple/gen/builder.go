package main

import (
	"math"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/demos/topple/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/gen/lowpoly"
	"github.com/takt3d/takt/systems"
)

// Densities, in kg/m³. They are a toy's, so that a ball of 26 kg matters.
const (
	timber = 28
	stone  = 190
)

// builder makes a level: a world for what can be touched, and a model for the scenery.
type builder struct {
	*ecs.World
	scenery model
	random  geom.Rand
	// The scenery's colours.
	grass, leaves [2]*assets.Material
	rock          *assets.Material
}

var (
	tile, boulder  = lowpoly.Bevelled(1, 1, 1, 0.02), lowpoly.Faceted(assets.Sphere(1, 9))
	spike, post    = lowpoly.Faceted(assets.Cone(1, 1, 6)), lowpoly.Faceted(assets.Cylinder(1, 1, 5))
	bark, vapour   = matte(0x7a4b2c), glowing(0xffffff, 0.55)
	blockModel     = systems.Model{Path: "block.glb"}
	hidden, spin   = systems.Visibility{Hidden: true}, systems.Play("spin")
	plank, granite = uint32(0xc98f52), []uint32{0x9aa3b5, 0xb7bfcc, 0x848da1}
)

// rough returns a random number with two decimals, which keeps the files short.
func (b *builder) rough(low, high float64) float64 {
	return math.Round(b.random.Range(low, high)*100) / 100
}

// island makes ground of so many tiles of 4 m, with its top at the centre's height and trees along its sides.
func (b *builder) island(centre geom.Vec3, columns, rows int) {
	width, depth := float64(4*columns), float64(4*rows)
	b.Spawn(systems.AtPoint(centre.Add(geom.V(0, -1, 0))), systems.Box(width, 2, depth), hidden)
	for i := range columns * rows {
		column, row := i%columns, i/columns
		at := centre.Add(geom.V(float64(4*column+2-2*columns), 0, float64(4*row+2-2*rows)))
		b.scenery.add(systems.At(at.X, at.Y-0.35, at.Z).Scaled(4.06, 0.7, 4.06), tile, b.grass[(column+row)%2])
		side := column == 0 || column == columns-1
		if side || row == 0 || row == rows-1 {
			b.scenery.add(systems.At(at.X, at.Y-5.6, at.Z).Scaled(b.rough(3, 3.8), 10, b.rough(3, 3.8)), tile, b.rock)
		}
		if side && columns > 3 && b.random.Float64() < 0.7 {
			foot := at.Add(geom.V(math.Copysign(b.rough(0.4, 1.2), at.X-centre.X), 0, b.rough(-1, 1)))
			b.tree(foot, b.rough(0.8, 1.3))
			b.Spawn(systems.AtPoint(foot.Add(geom.V(0, 1.5, 0))), systems.Box(0.5, 3, 0.5), hidden)
		} else if column != columns/2 && b.random.Float64() < 0.4 {
			b.scenery.add(systems.At(at.X+b.rough(-1.5, 1.5), at.Y, at.Z+b.rough(-1.5, 1.5)).Scaled(0.35, 0.25, 0.35), boulder, b.leaves[i%2])
		}
	}
}

func (b *builder) tree(foot geom.Vec3, size float64) {
	at := func(y float64) systems.Transform { return systems.AtPoint(foot.AddScaled(axisY, mul(y, size))) }
	b.scenery.add(at(1).Scaled(mul(0.25, size), mul(2, size), mul(0.25, size)), post, bark)
	if b.random.IntN(2) == 0 {
		b.scenery.add(at(3).Scaled(mul(1.6, size), mul(1.5, size), mul(1.6, size)), boulder, b.leaves[0])
		return
	}
	b.scenery.add(at(2.6).Scaled(mul(1.6, size), mul(2.6, size), mul(1.6, size)), spike, b.leaves[1])
	b.scenery.add(at(4).Scaled(mul(1.1, size), mul(2.2, size), mul(1.1, size)), spike, b.leaves[1])
}

// horizon adds the sea, far islets and clouds.
func (b *builder) horizon(sea uint32) {
	water := matte(sea)
	water.Roughness = 0.45
	b.scenery.add(systems.At(0, rules.SeaLevel, 0), assets.Plane(4000, 4000), water)
	for i := range 22 {
		sin, cos := geom.Sincos(mul(float64(i), 2*math.Pi/22))
		around := func(distance, y float64) geom.Vec3 {
			return geom.V(math.Round(sin*distance), y, math.Round(cos*distance)-35)
		}
		size, islet := b.rough(7, 20), around(b.rough(95, 190), rules.SeaLevel)
		b.scenery.add(systems.AtPoint(islet).Scaled(mul(size, 1.3), size, size), boulder, b.grass[i%2])
		b.tree(islet.AddScaled(axisY, mul(size, 0.9)), 2)
		cloud := around(b.rough(110, 200), b.rough(28, 60))
		for puff := range 3 {
			size := b.rough(6, 11)
			b.scenery.add(systems.AtPoint(cloud.AddScaled(geom.V(cos, 0, -sin), float64(8*puff))).Scaled(size, mul(size, 0.5), size), boulder, vapour)
		}
	}
}

// box spawns a bevelled box, which is static unless it is given a body.
func (b *builder) box(at, size geom.Vec3, rgb uint32, more ...any) ecs.Entity {
	return b.Spawn(systems.AtPoint(at).Scaled(size.X, size.Y, size.Z), systems.Box(1, 1, 1), blockModel, systems.Tint{Color: assets.Hex(rgb)}, ecs.Prefab(more))
}

// loose returns a collider that reports its hits.
func loose(shape systems.Collider, density float64) ecs.Prefab {
	shape.Density, shape.Events = density, true
	return ecs.Prefab{shape, systems.Dynamic()}
}

func (b *builder) block(at, size geom.Vec3, rgb uint32, density float64) {
	b.box(at, size, rgb, loose(systems.Box(1, 1, 1), density), rules.Block{Height: at.Y})
}

// gem crowns a tower that stands on foot and is so high.
func (b *builder) gem(foot geom.Vec3, height float64) {
	b.Spawn(systems.AtPoint(foot.Add(geom.V(0, height+0.3, 0))), loose(systems.Box(0.7, 0.6, 0.7), timber), systems.Model{Path: "gem.glb"}, spin,
		rules.Gem{Below: foot.Y + mul(height, 0.45), Height: height})
}

// temple is storeys of four pillars under a slab.
func (b *builder) temple(foot geom.Vec3, storeys int, density float64, colours ...uint32) {
	for i := range storeys {
		y, reach := mul(float64(i), 1.75), 1-mul(float64(i), 0.1)
		for _, corner := range []geom.Vec3{{X: -1, Z: -1}, {X: 1, Z: -1}, {X: -1, Z: 1}, {X: 1, Z: 1}} {
			b.block(foot.AddScaled(corner, reach).Add(geom.V(0, y+0.7, 0)), geom.V(0.6, 1.4, 0.6), 0xf6efe0, density)
		}
		b.block(foot.Add(geom.V(0, y+1.575, 0)), geom.V(mul(2, reach)+0.9, 0.35, mul(2, reach)+0.9), colours[i%len(colours)], mul(density, 0.6))
	}
	b.gem(foot, mul(float64(storeys), 1.75))
}

// stack is pairs of beams, laid crosswise.
func (b *builder) stack(foot geom.Vec3, layers int, density float64, colours ...uint32) {
	for i := range layers {
		across, size := axisZ, geom.V(2.1, 0.6, 0.6)
		if i%2 == 1 {
			across, size = axisX, geom.V(0.6, 0.6, 2.1)
		}
		for _, side := range []float64{-0.7, 0.7} {
			b.block(foot.AddScaled(across, side).Add(geom.V(0, mul(float64(i), 0.6)+0.3, 0)), size, colours[i%len(colours)], density)
		}
	}
	height := mul(float64(layers), 0.6)
	b.block(foot.Add(geom.V(0, height+0.125, 0)), geom.V(2.1, 0.25, 2.1), 0xf6efe0, timber)
	b.gem(foot, height+0.25)
}

// pyramid is a wall of cubes that narrows to one.
func (b *builder) pyramid(foot geom.Vec3, rows int, density float64, colours ...uint32) {
	for row := range rows {
		for i := range rows - row {
			x := mul(float64(2*i+1-rows+row), 0.48)
			b.block(foot.Add(geom.V(x, mul(float64(row), 0.9)+0.45, 0)), geom.V(0.9, 0.9, 0.9), colours[row%len(colours)], density)
		}
	}
	b.gem(foot, mul(float64(rows), 0.9))
}

func (b *builder) keg(x, y, z float64) {
	b.Spawn(systems.At(x, y+0.5, z), loose(systems.Cylinder(0.5, 1), 60), systems.Model{Path: "keg.glb"}, rules.Fragile{Keg: true})
}

// glass is a row of panes, two high, that shields what is behind it.
func (b *builder) glass(foot geom.Vec3, panes int) {
	pane, clear := systems.Box(rules.PaneSize.X, rules.PaneSize.Y, rules.PaneSize.Z), systems.Material{Color: assets.Hex(0x9fe6ff).WithAlpha(0.4), Roughness: 0.1}
	pane.Events = true
	for i := range 2 * panes {
		b.Spawn(systems.AtPoint(foot.Add(geom.V(float64(i/2*2+1-panes), float64(i%2*2+1), 0))), pane, clear, rules.Fragile{})
	}
	for _, side := range []float64{-1, 1} {
		b.box(foot.Add(geom.V(mul(side, float64(panes)+0.12), 2.1, 0)), geom.V(0.3, 4.2, 0.3), 0xf6efe0)
	}
}

// gate is two sprung doors, which a hard enough blow tears off.
func (b *builder) gate(foot geom.Vec3) {
	for _, side := range []float64{-1, 1} {
		b.box(foot.Add(geom.V(mul(side, 2.2), 1.4, 0)), geom.V(0.5, 2.8, 0.5), 0xf6efe0)
		door := b.box(foot.Add(geom.V(mul(side, 0.93), 1.1, 0)), geom.V(1.75, 1.6, 0.16), plank, loose(systems.Box(1, 1, 1), 50))
		hinge := systems.Hinge(0, door, foot.Add(geom.V(mul(side, 1.8), 1.1, 0)), axisY).WithLimits(-1.7, 1.7)
		hinge.Stiffness, hinge.Damping, hinge.BreakForce = 60, 25, 30000
		ecs.Set(b.World, door, hinge)
	}
}

// windmill turns its sails on a motor, in the way of throws.
func (b *builder) windmill(foot geom.Vec3, speed float64) {
	hub := foot.Add(geom.V(0, 3.2, 0))
	b.box(foot.Add(geom.V(0, 1.7, -0.5)), geom.V(0.35, 3.4, 0.35), plank)
	sails := b.Spawn(systems.AtPoint(hub), systems.Dynamic())
	b.box(geom.Vec3{}, geom.V(5.6, 0.9, 0.12), 0xfff6e6, ecs.ChildOf(sails))
	b.box(geom.V(0, 0, 0.12), geom.V(0.9, 5.6, 0.12), 0xff5a4a, ecs.ChildOf(sails))
	ecs.Set(b.World, sails, systems.Hinge(0, sails, hub, axisZ).WithMotor(speed, 20000))
}

// shuttle spawns a platform whose top swings about middle, and returns where the top starts.
func (b *builder) shuttle(middle, reach geom.Vec3, size, seconds float64) geom.Vec3 {
	centre := middle.Add(geom.V(0, -0.25, 0))
	b.box(centre.Add(reach), geom.V(size, 0.5, size), 0xffc233, systems.Kinematic(), rules.Shuttle{Middle: centre, Reach: reach, Seconds: seconds})
	return middle.Add(reach)
}

func (b *builder) bridge(from, to float64) {
	b.Spawn(systems.At(0, -0.25, mul(from+to, 0.5)), systems.Box(4.4, 0.5, from-to), hidden)
	wood := matte(plank)
	for z := from - 0.5; z > to; z-- {
		b.scenery.add(systems.At(0, -0.15, z).Scaled(4.4, 0.3, 0.9), tile, wood)
	}
}

func (b *builder) cart(x, z float64) {
	at, spec, body := geom.V(x, 0.75, z), systems.Car(), systems.Dynamic()
	spec.DriveTorque, spec.TopSpeed, spec.Frequency, spec.MaxSteer, spec.BrakeTorque, body.Mass = 4200, 22, 2, 0.7, 6000, 700
	for i := range 4 {
		spec.Wheels[i].Position, spec.Wheels[i].Radius = geom.V(float64(i%2*2-1), -0.05, float64(i/2*2-1)), 0.45
	}
	cart := b.Spawn(systems.AtPoint(at), loose(systems.Box(2.1, 0.7, 3.4), 100), body, spec, systems.Balance{CenterOfMass: geom.V(0, -0.45, 0)},
		systems.Model{Path: "cart.glb"}, rules.Cart{Home: at})
	for i := range 4 {
		b.Spawn(systems.AtPoint(spec.Wheels[i].Position), ecs.ChildOf(cart), systems.Wheel{Index: i}, systems.Model{Path: "wheel.glb"})
	}
}

func (b *builder) pickup(at geom.Vec3, name string, gives rules.Pickup) {
	b.Spawn(systems.AtPoint(at.Add(axisY)), systems.Model{Path: name + ".glb"}, spin, gives)
}

func (b *builder) clock(x, y, z float64) {
	b.pickup(geom.V(x, y, z), "clock", rules.Pickup{Seconds: 10})
}
func (b *builder) bombs(x, y, z float64) { b.pickup(geom.V(x, y, z), "bombs", rules.Pickup{Bombs: 3}) }

func (b *builder) coins(from, step geom.Vec3, n int) {
	for i := range n {
		b.pickup(from.AddScaled(step, float64(i)), "coin", rules.Pickup{Coins: 1})
	}
}
