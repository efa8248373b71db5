package main

import (
	"path/filepath"
	"strings"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/demos/topple/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

var (
	warm    = []uint32{0xff5a4a, 0xff9a3c, 0xffd23f}
	cool    = []uint32{0x2f8cff, 0x38c8e8, 0x8a6cff}
	rainbow = []uint32{0xff5a4a, 0xff9a3c, 0xffd23f, 0x4cd07a, 0x2f8cff, 0x8a6cff}
)

// Every level starts at the origin and runs along -Z, with a way through at X = 0.
func (f folder) writeLevels() {
	for i, build := range [len(rules.Levels)]func(*builder){orchard, quarry, skyway} {
		b, file := &builder{World: ecs.NewWorld(), random: geom.NewRand(uint64(i + 1))}, rules.Levels[i].File
		build(b)
		scenery := strings.TrimSuffix(file, ".json") + ".glb"
		b.Spawn(ecs.Name("scenery"), systems.At(0, 0, 0), systems.Model{Path: scenery})
		f.writeModel(scenery, &b.scenery.Model)
		check(scene.Save(b.World, filepath.Join(string(f), file), ""))
	}
}

func (b *builder) palette(grass, otherGrass, leaves, needles, rock, sea uint32) {
	b.grass, b.leaves = [2]*assets.Material{matte(grass), matte(otherGrass)}, [2]*assets.Material{matte(leaves), matte(needles)}
	b.rock = matte(rock)
	b.horizon(sea)
}

func orchard(b *builder) {
	v := geom.V
	b.palette(0x6cb83e, 0x62ad38, 0xff9ec0, 0x2c8a4a, 0xa87850, 0x1488c8)
	b.island(v(0, 0, -8), 7, 7)
	b.temple(v(-5.5, 0, -12), 3, timber, warm...)
	b.pyramid(v(6.5, 0, -15), 6, timber, rainbow...)
	b.keg(5, 0, -13.6)
	b.coins(v(0, 0, -5), v(0, 0, -2.5), 5)
	b.gate(v(0, 0, -21))
	b.bridge(-22, -28)

	b.island(v(0, 0, -42), 7, 7)
	b.glass(v(-6, 0, -35), 2)
	b.stack(v(-6, 0, -38), 11, timber, cool...)
	b.temple(v(6, 0, -43), 5, timber, rainbow...)
	b.keg(6, 0, -43)
	b.clock(8, 0, -33)
	b.bombs(0, 0, -47)
	b.coins(v(-8, 0, -45), v(0, 0, -2.5), 4)

	b.island(v(0, 0, -68.5), 5, 5)
	b.coins(v(0, 1.2, -56), v(0, 0, -1.3), 3)
	b.stack(b.shuttle(v(0, 0.6, -73), v(3.5, 0, 0), 4, 9), 12, timber, rainbow...)
}

func quarry(b *builder) {
	v := geom.V
	b.palette(0xe0b060, 0xd6a455, 0xe86a2a, 0x8a9a3a, 0xb0603c, 0x12a0a8)
	b.island(v(0, 0, -24), 11, 15)
	b.cart(-2.5, -4)
	b.temple(v(-4, 0, -27), 4, stone, granite...)
	b.coins(v(-3, 0, -10), v(-0.2, 0, -3), 5)
	b.pyramid(v(9, 0, -22), 7, timber, warm...)
	b.stack(v(-13, 0, -38), 10, stone, granite...)
	b.keg(-11, 0, -36.5)
	b.keg(-13, 0, -36)
	b.windmill(v(8, 0, -37), 1.2)
	b.stack(v(8, 0, -41), 12, timber, cool...)
	b.Spawn(systems.At(15, 0.5, -12).Rotated(axisX, 0.22).Scaled(4.5, 0.6, 8), systems.Box(1, 1, 1), blockModel, systems.Tint{Color: assets.Hex(plank)})
	b.clock(15, 2, -17)
	b.bombs(-15, 0, -12)
	b.gate(v(0, 0, -53))
	b.bridge(-54, -62)

	b.island(v(0, 0, -76), 7, 7)
	b.bombs(0, 0, -59)
	b.glass(v(-5, 0, -73), 3)
	b.temple(v(-5, 0, -77), 5, stone, granite...)
	b.keg(-5, 0, -77)
	b.pyramid(v(6, 0, -82), 7, timber, rainbow...)
	b.coins(v(3, 0, -66), v(2, 0, -1), 4)
}

func skyway(b *builder) {
	v := geom.V
	b.palette(0x4fae8c, 0x46a283, 0xc890ff, 0x2a6a78, 0x6a5a8a, 0x2a4a9a)
	b.island(v(0, 0, -4), 5, 5)
	b.stack(v(-5, 0, -10), 9, timber, warm...)
	b.bombs(5, 0, -9)
	b.shuttle(v(0, 0, -22), v(0, 0, 5.9), 4, 8)
	b.coins(v(0, 0, -19), v(0, 0, -3), 3)
	b.island(v(12, 0, -24), 2, 2)
	b.temple(v(12, 0, -24), 4, timber, cool...)

	b.island(v(0, 0, -44), 7, 7)
	b.windmill(v(-6, 0, -39), -1.6)
	b.temple(v(-6, 0, -43), 5, timber, rainbow...)
	b.stack(b.shuttle(v(6.5, 0.6, -46), v(0, 0, 4), 4, 8), 10, timber, cool...)
	b.shuttle(v(-7, 2.2, -52), v(0, -2, 0), 3, 6)
	b.clock(-7, 5, -52)
	b.coins(v(-7, 2, -52), v(0, 1, 0), 2)
	b.island(v(0, 0, -62.5), 1, 1)
	b.island(v(0, 0, -69), 1, 1)
	b.bombs(0, 0, -69)

	b.island(v(0, 0, -87.5), 7, 7)
	b.glass(v(0, 0, -86), 4)
	b.temple(v(0, 0, -91), 7, timber, rainbow...)
	b.pyramid(v(-7, 0, -90), 5, timber, warm...)
	b.pyramid(v(7, 0, -90), 5, timber, cool...)
	for _, x := range []float64{-6, -3, 3, 6} {
		b.keg(x, 0, -88.5)
	}
}
