package main

import (
	"math"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/gen/lowpoly"
	"github.com/takt3d/takt/systems"
)

// loot makes a model hover and turn, in the clip "spin".
func loot(s *sculpture) *sculpture {
	return s.animate("spin", 2.5, 1, 0, func(t float64) pose {
		angle := 2 * math.Pi * t / 2.5
		return pose{"root": {0, angle}, lift: {0, 0.65 + 0.1*geom.Sin(2*angle)}}
	})
}

func fire(s *sculpture, y, z, size float64) *sculpture {
	return s.add(at(0, y+size*0.9, z), spike(size*0.6, size*1.8), flame).add(at(0, y, z).Scaled(1, 0.6, 1), ball(size*0.9), ember)
}

func brazier() *sculpture {
	s := newSculpture().add(at(0, 0.15, 0), drum(0.55, 0.42, 0.3, 8), stone.shaded(0.7)).add(at(0, 0.55, 0), drum(0.28, 0.2, 0.6, 8), iron).
		add(at(0, 1, 0), drum(0.3, 0.62, 0.36, 8), iron)
	for i := range 8 {
		s.add(systems.AtPoint(geom.AxisAngle(axisY, float64(i)*math.Pi/4).Rotate(geom.V(0.56, 1.3, 0))), spike(0.07, 0.3), iron)
	}
	return fire(s.add(at(0, 1.19, 0), drum(0.5, 0.4, 0.06, 8), ember), 1.2, 0, 0.28)
}

func barrel() *sculpture {
	s := newSculpture().add(at(0, 0.27, 0), drum(0.38, 0.48, 0.54, 10), wood).add(at(0, 0.81, 0), drum(0.48, 0.38, 0.54, 10), wood.shaded(1.15)).
		add(at(0, 1.08, 0), drum(0.33, 0.33, 0.02, 10), wood.shaded(0.5))
	return s.add(at(0, 0.25, 0), drum(0.435, 0.455, 0.09, 10), iron).add(at(0, 0.83, 0), drum(0.455, 0.435, 0.09, 10), iron)
}

func chest() *sculpture {
	lid := func(x float64) systems.Transform { return at(x, 0.6, 0).Rotated(axisZ, math.Pi/2) }
	s := newSculpture().add(at(0, 0.3, 0), box(1.3, 0.6, 0.8), wood).add(lid(0), drum(0.4, 0.4, 1.28, 8), wood.shaded(1.2)).
		add(at(0, 0.58, 0.42), block(0.22, 0.28, 0.1), glowing(0xf2b93b, 1))
	for _, x := range sides {
		s.add(at(x*0.48, 0.3, 0), box(0.14, 0.6, 0.86), gold).add(lid(x*0.48), drum(0.43, 0.43, 0.14, 8), gold)
	}
	return s
}

// banner hangs on a wall that faces +Z, as a torch does.
func banner() *sculpture {
	return newSculpture().add(at(0, 3, 0.52), box(1.5, 0.08, 0.08), gold).add(at(0, 2.2, 0.48), box(1.15, 1.6, 0.04), crimson).
		add(at(0, 1.4, 0.48).Rotated(axisZ, math.Pi/4), box(0.81, 0.81, 0.038), crimson).
		add(at(0, 2.15, 0.5).Rotated(axisZ, math.Pi/4), box(0.5, 0.5, 0.03), gold).add(at(0, 2.15, 0.51).Rotated(axisZ, math.Pi/4), box(0.28, 0.28, 0.03), shadow)
}

func litter(bones bool) *sculpture {
	s, random := newSculpture(), geom.NewRand(11)
	for range 7 {
		place := at(random.Range(-0.7, 0.7), 0.04, random.Range(-0.7, 0.7)).Rotated(axisY, random.Range(0, 3))
		if size := random.Range(0.12, 0.4); bones {
			s.add(place, box(0.25+size, 0.06, 0.06), bone.shaded(0.7))
		} else {
			s.add(place, block(1.4*size, 0.7*size, size), stone.shaded(random.Range(0.5, 1)))
		}
	}
	if bones {
		s.add(at(0, 0.13, 0), block(0.28, 0.26, 0.3), bone).add(at(-0.06, 0.15, 0.14), box(0.07, 0.07, 0.04), shadow).add(at(0.06, 0.15, 0.14), box(0.07, 0.07, 0.04), shadow)
	}
	return s
}

func crystals() *sculpture {
	s, random := newSculpture(), geom.NewRand(4)
	for range 6 {
		height, lean := random.Range(0.5, 1.4), geom.AxisAngle(axisY, random.Range(0, 6)).Mul(geom.AxisAngle(axisX, random.Range(0.1, 0.7)))
		place := systems.AtPoint(lean.Rotate(geom.V(0, height/2, 0.1)))
		place.Rotation = lean
		s.add(place, spike(0.18, height), spirit)
	}
	return s
}

func props() map[string]*sculpture {
	upright, bright, polished := origin.Rotated(axisX, math.Pi/2), glowing(0xffc233, 0.9), glowing(0xbcd4ff, 0.6)
	axe := loot(newSculpture().add(origin, box(0.06, 0.75, 0.06), wood.shaded(1.5)).add(ahead(0, 0.24, -0.14), tapered(box(0.07, 0.34, 0.14), 0.2, 2.8), polished))
	axe.animate("tumble", 0.25, 1, 0, func(t float64) pose { return pose{"root": {-2 * math.Pi * t / 0.25}} })
	return map[string]*sculpture{
		"brazier": brazier(), "barrel": barrel(), "chest": chest(), "banner": banner(), "bones": litter(true), "rubble": litter(false), "crystals": crystals(),
		"torch": fire(newSculpture().add(at(0, 1.9, 0.43), block(0.24, 0.5, 0.1), iron).add(at(0, 2.05, 0.6).Rotated(axisX, 0.4), drum(0.04, 0.07, 0.7, 6), wood).
			add(at(0, 2.36, 0.73), drum(0.09, 0.17, 0.18, 6), iron), 2.47, 0.73, 0.14),
		"urn": newSculpture().add(at(0, 0.27, 0), drum(0.2, 0.4, 0.54, 8), clay).add(at(0, 0.6, 0), drum(0.4, 0.4, 0.12, 8), matte(0x2c5a66)).
			add(at(0, 0.76, 0), drum(0.4, 0.17, 0.2, 8), clay).add(at(0, 0.92, 0), drum(0.17, 0.25, 0.12, 8), clay).add(at(0, 0.98, 0), drum(0.18, 0.18, 0.01, 8), shadow),

		"axe":  axe,
		"gold": loot(newSculpture().add(upright, drum(0.22, 0.22, 0.06, 10), bright).add(upright, drum(0.14, 0.14, 0.09, 10), gold)),
		"potion": loot(newSculpture().add(origin, ball(0.22), glowing(0xff2a4a, 1.6)).add(at(0, 0.25, 0), drum(0.07, 0.08, 0.16, 6), polished).
			add(at(0, 0.36, 0), drum(0.06, 0.07, 0.08, 6), wood)),
		"whetstone": loot(newSculpture().add(origin.Rotated(axisZ, 0.6), block(0.5, 0.16, 0.2), glowing(0x6aa8ff, 1.5))),
		"key": loot(newSculpture().add(at(0, 0.3, 0).Rotated(axisX, math.Pi/2), lowpoly.Faceted(assets.Torus(0.16, 0.05, 8)), flame).
			add(at(0, -0.12, 0), box(0.08, 0.6, 0.08), flame).add(at(0.11, -0.36, 0), box(0.16, 0.08, 0.07), flame).add(at(0.09, -0.2, 0), box(0.12, 0.07, 0.07), flame)),
		"arrow":    newSculpture().add(origin, box(0.04, 0.04, 0.9), bone).add(ahead(0, 0, -0.5), spike(0.09, 0.26), spirit),
		"fireball": newSculpture().add(origin, ball(0.3), flame),
	}
}
