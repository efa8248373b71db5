package sandbox

import (
	"math"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
)

var (
	bright = []assets.Color{assets.Hex(0xe4572e), assets.Hex(0xf3a712), assets.Hex(0x29a3a3), assets.Hex(0x3d6fd1), assets.Hex(0xf4efe6)}
	clay   = []assets.Color{assets.Hex(0xc8734a), assets.Hex(0xb65f3c), assets.Hex(0xd68a5c)}
	stone  = []assets.Color{assets.Hex(0xe8e0d0), assets.Hex(0xd9cfba), assets.Hex(0xf1ebdd)}

	whirlwind = systems.ForceField{Radius: 8, Push: geom.V(0, 17, 0), Pull: 22, Swirl: 5}
)

// build lays out 2,000 bodies: 1,008 in the wall, 506 in the pyramid, 336 in the towers and 150 in the wind.
//
//takt:fixed
func build(w *ecs.World) {
	w.Spawn(ecs.Name("ground"), systems.At(0, -1, 0), systems.Box(400, 2, 400), systems.Paint(assets.Hex(0x8c9a78)))
	w.SpawnVisual(systems.At(3, 10, 30).LookingAt(geom.V(0, 5, 0)), systems.Camera{Lens: assets.Lens{FOV: 42 * geom.Degree}}, systems.FlyCamera{Speed: 12})
	metronome(w)
	wall(w)
	pyramid(w, geom.V(-12, 0, 2))
	for _, x := range []float64{-5, 5} {
		tower(w, geom.V(x, 0, -9))
	}
	wind(w, geom.V(12, 0, 3))
}

func pick(w *ecs.World, colors []assets.Color) systems.Material {
	return systems.Paint(colors[w.Rand().IntN(len(colors))])
}

func metronome(w *ecs.World) {
	var corners []geom.Vec3
	for _, side := range [][2]float64{{-1, -1}, {-1, 1}, {1, -1}, {1, 1}} {
		corners = append(corners, geom.V(2.2*side[0], 0, 1.8*side[1]), geom.V(0.5*side[0], 6.8, 0.5*side[1]))
	}
	hull, err := physics.Hull(corners)
	if err != nil {
		panic(err)
	}
	w.Spawn(ecs.Name("metronome"), systems.At(0, 0, 4), systems.Solid(hull), systems.Model{Path: "metronome.glb"}, systems.Play("swing"))
}

// ring lays courses of bricks on an arc, each shifted by half a brick.
func ring(w *ecs.World, centre geom.Vec3, radius, step float64, bricks, courses int, size geom.Vec3, colors []assets.Color) {
	for course := range courses {
		for i := range bricks {
			turn := geom.AxisAngle(geom.V(0, 1, 0), step*(float64(i)+float64(float64(course%2-bricks)/2)))
			at := systems.AtPoint(centre.Add(turn.Rotate(geom.V(0, size.Y*(float64(course)+0.5), -radius))))
			at.Rotation = turn
			w.Spawn(at, systems.Box(size.X, size.Y, size.Z), systems.Dynamic(), pick(w, colors))
		}
	}
}

func wall(w *ecs.World) {
	ring(w, geom.V(0, 0, 4), 24, 0.0535, 72, 14, geom.V(1.2, 0.5, 1), clay)
}

func tower(w *ecs.World, base geom.Vec3) {
	ring(w, base, 1.9, 2*math.Pi/8, 8, 21, geom.V(1.2, 0.6, 0.8), stone)
}

func pyramid(w *ecs.World, base geom.Vec3) {
	const side, size = 11, 0.8
	for level := range side {
		n := side - level
		for i := range n * n {
			offset := geom.V(float64(i%n)-float64(float64(n-1)/2), float64(level)+0.5, float64(i/n)-float64(float64(n-1)/2)).Mul(geom.V(size+0.04, size, size+0.04))
			w.Spawn(systems.AtPoint(base.Add(offset)), systems.Box(size, size, size), systems.Dynamic(), systems.Paint(bright[level%len(bright)]))
		}
	}
}

func wind(w *ecs.World, base geom.Vec3) {
	w.Spawn(ecs.Name("whirlwind"), systems.AtPoint(base.Add(geom.V(0, 3, 0))), whirlwind)
	body := systems.Dynamic()
	body.LinearDamping = 0.7
	shapes := []systems.Collider{systems.Sphere(0.35), systems.Box(0.55, 0.55, 0.55), systems.Capsule(0.22, 0.9)}
	for i := range 150 {
		at := systems.AtPoint(base.Add(geom.Euler(float64(i)*0.5, 0, 0).Rotate(geom.V(3, 1+float64(float64(i)*0.09), 0))))
		w.Spawn(at, shapes[i%len(shapes)], body, pick(w, bright))
	}
	systems.DefinePrefab(w, "debris", shapes[0], body, systems.Paint(assets.White), systems.Lifetime{Seconds: 4})
	w.Spawn(ecs.Name("spawner"), systems.AtPoint(base.Add(geom.V(0, 17, 0))), systems.Spawner{Prefab: "debris", Rate: 12, Spread: geom.V(6, 1, 6)})
}
