package main

import (
	"fmt"
	"math"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems"
)

var suffixes = [2]string{".l", ".r"}

// newFigure makes a skeleton that faces -Z, and is 1.7 m tall at a scale of 1.
func newFigure(scale, shoulders float64, clips ...string) *sculpture {
	s := newSculpture()
	s.scale = scale
	s.part(hips, "root", geom.V(0, 0.72, 0)).part(spine, hips, geom.V(0, 0.1, 0)).part(head, spine, geom.V(0, 0.43, 0))
	for i, side := range suffixes {
		s.part("upperarm"+side, spine, geom.V(sides[i]*shoulders, 0.33, 0)).
			part("lowerarm"+side, "upperarm"+side, geom.V(0, -0.26, 0)).part("hand"+side, "lowerarm"+side, geom.V(0, -0.27, 0)).
			part("upperleg"+side, hips, geom.V(sides[i]*shoulders*0.42, -0.04, 0)).
			part("lowerleg"+side, "upperleg"+side, geom.V(0, -0.3, 0)).part("foot"+side, "lowerleg"+side, geom.V(0, -0.28, 0))
	}
	skin := assets.Skin{Name: "body"}
	for i := range s.Nodes {
		skin.Joints = append(skin.Joints, i)
		skin.InverseBind = append(skin.InverseBind, assets.Transform(systems.AtPoint(s.restOf(i).Neg())).Affine())
	}
	s.Skins = []assets.Skin{skin}
	for _, name := range append([]string{"Idle", "Walk", "Run"}, clips...) {
		seconds, sample := motion(name)
		s.animate(name, seconds, len(skin.Joints), s.FindNode(hips), sample)
	}
	return s.skinned("body")
}

func (s *sculpture) skinned(name string) *sculpture {
	s.part(name, "", geom.Vec3{}).Nodes[s.node].Skin = 0
	return s
}

// on has a bone move the shapes that follow.
func (s *sculpture) on(bone string) *sculpture {
	s.joint = s.FindNode(bone)
	return s
}

// limbs adds both arms and legs, of a thickness.
func (s *sculpture) limbs(arm, leg float64, upper, lower, hand, thigh, boot paint) *sculpture {
	for _, side := range suffixes {
		s.on("upperarm"+side).add(at(0, -0.12, 0), drum(arm*0.45, arm*0.55, 0.32, 6), upper)
		s.on("lowerarm"+side).add(at(0, -0.11, 0), drum(arm*0.6, arm*0.45, 0.25, 6), lower)
		s.on("hand"+side).add(origin, block(arm*1.15, arm*1.15, arm*1.2), hand)
		s.on("upperleg"+side).add(at(0, -0.14, 0), drum(leg*0.45, leg*0.58, 0.36, 6), thigh)
		s.on("lowerleg"+side).add(at(0, -0.15, 0), drum(leg*0.48, leg*0.56, 0.3, 6), boot)
		s.on("foot"+side).add(at(0, -0.04, -0.05), tapered(box(leg*1.1, 0.12, leg*1.1+0.13), 0.85, 0.7), boot)
	}
	return s
}

// weapon starts the node that hit boxes and trails follow: the middle of a blade, which lies along -Z.
func (s *sculpture) weapon(length float64) *sculpture {
	return s.part("weapon", wrist, geom.V(0, 0, -length/2-0.1))
}

// ahead points a shape's top along -Z.
func ahead(x, y, z float64) systems.Transform { return at(x, y, z).Rotated(axisX, -math.Pi/2) }

func (s *sculpture) sword(length, width float64, blade, guard paint) *sculpture {
	return s.weapon(length).add(ahead(0, 0, 0.06).Scaled(0.25, 1, 1), drum(width/2, width*0.55, length-0.12, 4), blade).
		add(ahead(0, 0, -length/2-0.04).Scaled(0.25, 1, 1), spike(width*0.55, 0.2), blade).
		add(at(0, 0, length/2), box(0.07, width*2.2, 0.06), guard).add(at(0, 0, length/2+0.12), box(0.05, 0.05, 0.3), leather)
}

func knight() *sculpture {
	mail := metal(0x6c7488)
	s := newFigure(1, 0.3, "Kneel", "Roll", "Throw", "Slash", "Backhand", "Whirl").limbs(0.15, 0.19, mail, steel, leather, mail, steel)
	s.on(hips).add(at(0, 0.06, 0), box(0.42, 0.08, 0.3), leather).add(at(0, 0.06, -0.15), box(0.1, 0.09, 0.03), gold)
	s.on(spine).add(at(0, 0.22, 0), tapered(block(0.38, 0.44, 0.27), 1.3, 1.2), steel)
	s.on(head).add(at(0, 0.17, 0), drum(0.25, 0.235, 0.34, 8), steel).add(at(0, 0.4, 0), drum(0.235, 0.11, 0.12, 8), steel).
		add(at(0, 0.22, -0.16), box(0.32, 0.055, 0.17), shadow).add(at(0, 0.19, -0.24), box(0.05, 0.3, 0.04), gold).
		add(at(0, 0.31, 0), drum(0.25, 0.248, 0.04, 8), gold)
	for i, side := range suffixes {
		s.on("upperarm"+side).add(at(sides[i]*0.04, 0.04, 0).Rotated(axisZ, -sides[i]*0.35), tapered(block(0.25, 0.17, 0.28), 0.8, 0.8), steel)
	}
	shield := at(-0.12, -0.14, 0).Rotated(axisZ, math.Pi/2)
	s.on(elbowL).add(shield, drum(0.3, 0.3, 0.05, 8), steel).add(at(-0.17, -0.14, 0), ball(0.08), gold)
	for i, rgb := range []uint32{0x2f6fe8, 0xe8392f, 0x2fb858, 0xf2b21f} {
		cloth := matte(rgb)
		s.skinned(fmt.Sprint("livery", i))
		s.on(elbowL).add(shield, drum(0.25, 0.25, 0.08, 8), cloth)
		s.on(hips).add(at(0, -0.08, 0), tapered(box(0.48, 0.26, 0.34), 0.82, 0.82), cloth)
		s.on(spine).add(at(0, 0.2, -0.03), tapered(box(0.24, 0.38, 0.25), 1.2, 1.2), cloth).add(at(0, 0.42, 0.02), drum(0.27, 0.2, 0.1, 8), cloth).
			add(at(0, 0.02, 0.26).Rotated(axisX, -0.22), tapered(box(0.62, 0.82, 0.04), 0.62, 1), cloth)
		for k := range 3 {
			along := float64(k)
			s.on(head).add(at(0, 0.55-0.035*along*along, 0.13*along).Rotated(axisX, 0.45*along), block(0.09, 0.2, 0.2), cloth)
		}
	}
	return s.sword(1, 0.15, metal(0xf0f6ff), gold)
}

func goblin() *sculpture {
	skin := matte(0x74b83c)
	s := newFigure(0.8, 0.26, "Flinch", "Swipe").limbs(0.12, 0.14, skin, leather, skin, skin, leather)
	s.on(hips).add(at(0, -0.04, 0), tapered(box(0.4, 0.26, 0.3), 0.8, 0.8), crimson)
	s.on(spine).add(at(0, 0.2, 0), tapered(block(0.33, 0.42, 0.27), 1.2, 1.1), skin).add(at(0, 0.2, 0).Rotated(axisZ, 0.7), box(0.08, 0.52, 0.32), leather)
	s.on(head).add(at(0, 0.17, -0.06), tapered(block(0.52, 0.4, 0.44), 0.9, 0.9), skin).add(ahead(0, 0.14, -0.36), spike(0.07, 0.22), skin.shaded(0.8)).
		add(at(0, 0.04, -0.26), box(0.3, 0.05, 0.05), shadow).add(at(0, 0.44, 0).Rotated(axisX, 0.4), spike(0.2, 0.26), crimson)
	for _, x := range sides {
		s.add(at(x*0.43, 0.27, 0).Rotated(axisZ, -x*1.2).Scaled(1, 1, 0.35), spike(0.14, 0.48), skin).
			add(at(x*0.12, 0.23, -0.26).Rotated(axisZ, x*0.35), box(0.12, 0.06, 0.04), flame).add(at(x*0.1, 0.06, -0.29), spike(0.03, 0.09), bone)
	}
	return s.sword(0.75, 0.2, metal(0xa89a8c), iron)
}

func archer() *sculpture {
	robe := matte(0x5b3a9c)
	s := newFigure(1.05, 0.25, "Flinch", "Shoot").limbs(0.08, 0.1, bone, bone, bone, bone, bone)
	s.on(hips).add(at(0, -0.1, 0), drum(0.25, 0.15, 0.32, 6), robe)
	s.on(spine).add(at(0, 0.15, 0.03), box(0.07, 0.46, 0.07), bone).add(at(0, 0.37, 0.02), drum(0.33, 0.16, 0.17, 6), robe).
		add(at(0.08, 0.25, 0.2).Rotated(axisZ, -0.4), drum(0.07, 0.09, 0.55, 6), leather).add(at(0.22, 0.58, 0.2).Rotated(axisZ, -0.4), box(0.12, 0.14, 0.1), spirit)
	for rib := range 3 {
		s.add(at(0, 0.08+0.09*float64(rib), 0), drum(0.14+0.02*float64(rib), 0.15+0.02*float64(rib), 0.045, 6), bone)
	}
	s.on(head).add(at(0, 0.2, -0.04), block(0.32, 0.28, 0.32), bone).add(at(0, 0.04, -0.08), box(0.2, 0.1, 0.2), bone).
		add(at(0, 0.2, 0.07), block(0.42, 0.42, 0.34), robe).add(at(0, 0.5, 0.13).Rotated(axisX, 0.5), spike(0.22, 0.34), robe)
	for _, x := range sides {
		s.on(head).add(at(x*0.075, 0.2, -0.19), box(0.1, 0.1, 0.03), shadow).add(at(x*0.075, 0.2, -0.205), box(0.05, 0.05, 0.02), spirit)
		s.on("hand.l").add(at(0, 0, x*0.16).Rotated(axisX, -x*0.15), box(0.05, 0.06, 0.34), wood).add(at(0, 0.11, x*0.46).Rotated(axisX, -x*0.6), box(0.04, 0.05, 0.34), wood)
	}
	return s.add(at(0, 0.2, 0), box(0.012, 0.012, 1.18), spirit)
}

func ogre() *sculpture {
	skin := matte(0xd0926c)
	s := newFigure(1.65, 0.42, "Slam").limbs(0.25, 0.26, skin, leather, skin, skin, leather)
	s.on(hips).add(at(0, -0.05, 0), drum(0.4, 0.36, 0.26, 8), matte(0x3f5560)).add(at(0, 0.06, -0.37), block(0.16, 0.16, 0.08), bone)
	s.on(spine).add(at(0, 0.1, -0.04), ball(0.37), skin.shaded(1.1)).add(at(0, 0.33, 0.05), block(0.76, 0.36, 0.5), skin)
	s.on(head).add(at(0, 0.12, -0.14), block(0.3, 0.28, 0.3), skin).add(at(0, 0.02, -0.2), block(0.36, 0.14, 0.3), skin.shaded(0.8)).
		add(at(0, 0.25, -0.13), drum(0.2, 0.12, 0.12, 6), iron)
	for i, x := range sides {
		s.on(head).add(at(x*0.12, 0.15, -0.33), spike(0.035, 0.17), bone).add(at(x*0.06, 0.17, -0.29), box(0.06, 0.035, 0.03), ember).
			add(at(x*0.23, 0.33, -0.13).Rotated(axisZ, -x*0.7), spike(0.06, 0.26), bone)
		s.on("upperarm"+suffixes[i]).add(at(x*0.05, 0.07, 0).Rotated(axisZ, -x*0.4), block(0.32, 0.17, 0.34), iron).
			add(at(x*0.12, 0.22, 0).Rotated(axisZ, -x*0.4), spike(0.06, 0.2), bone)
	}
	s.weapon(0.9).add(ahead(0, 0, 0.1), drum(0.05, 0.17, 1.15, 6), wood).add(ahead(0, 0, -0.3), drum(0.18, 0.2, 0.14, 6), iron)
	for i := range 6 {
		around := float64(i) * math.Pi / 3
		s.add(systems.AtPoint(geom.AxisAngle(axisZ, around).Rotate(geom.V(0, 0.24, -0.3))).Rotated(axisZ, around), spike(0.05, 0.16), steel)
	}
	return s
}

func king() *sculpture {
	black := metal(0x565064)
	s := newFigure(2.1, 0.36, "Swipe", "Slam", "Roar").limbs(0.17, 0.2, iron, black, black, iron, black)
	s.on(hips).add(at(0, -0.1, 0), drum(0.36, 0.24, 0.36, 6), black).add(at(0, 0.08, 0), drum(0.26, 0.26, 0.06, 6), gold)
	s.on(spine).add(at(0, 0.22, 0), tapered(block(0.38, 0.46, 0.28), 1.6, 1.35), black).add(at(0, 0.26, -0.17), ball(0.08), flame).
		add(at(0, -0.12, 0.32).Rotated(axisX, -0.22), tapered(box(0.9, 1.15, 0.04), 0.6, 1), crimson)
	s.on(head).add(at(0, 0.14, 0), drum(0.14, 0.18, 0.3, 6), black).add(at(0, 0.3, 0), drum(0.19, 0.21, 0.07, 8), gold).add(at(0, 0.36, 0), spike(0.13, 0.3), ember)
	for i := range 8 {
		s.add(systems.AtPoint(geom.AxisAngle(axisY, float64(i)*math.Pi/4).Rotate(geom.V(0, 0.41, 0.19))), spike(0.04, 0.18), gold)
	}
	for i, x := range sides {
		s.on(head).add(at(x*0.06, 0.18, -0.14).Rotated(axisZ, x*0.3), box(0.09, 0.035, 0.06), flame)
		s.on(spine).add(at(x*0.12, 0.3, -0.18).Rotated(axisZ, x*0.6), box(0.2, 0.025, 0.03), ember)
		s.on("lowerleg"+suffixes[i]).add(at(0, 0, -0.09), ball(0.055), ember)
		s.on("upperarm"+suffixes[i]).add(at(x*0.06, 0.06, 0).Rotated(axisZ, -x*0.3), block(0.32, 0.18, 0.34), black).
			add(at(x*0.04, -0.01, 0).Rotated(axisZ, -x*0.3), box(0.34, 0.03, 0.35), gold).add(at(x*0.17, 0.26, 0).Rotated(axisZ, -x*0.5), spike(0.07, 0.34), ember)
	}
	return s.sword(1.25, 0.17, ember, gold)
}

func figures() map[string]*sculpture {
	return map[string]*sculpture{"hero": knight(), "goblin": goblin(), "archer": archer(), "ogre": ogre(), "king": king()}
}
