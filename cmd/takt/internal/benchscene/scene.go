// Package benchscene describes the benchmark scenes as plain data.
package benchscene

import (
	"fmt"
	"math"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

// Names lists the scenes: six that are mostly stacks, and six field scenes, which look more like games.
var Names = []string{"pyramid", "pyramids", "net", "pile", "terrain", "city", "rocks", "barrels", "furniture", "drum", "logs", "ragdolls"}

// Gravity is the same in every scene.
var Gravity = geom.V(0, -10, 0)

// A Scene is a benchmark. It runs at 60 ticks a second, with default settings but for Gravity and Sleep.
type Scene struct {
	Name   string
	Ticks  int
	Sleep  bool
	Bodies []Body
	Joints []Joint
}

// A Body has one collider.
type Body struct {
	Name                     string // often empty
	Type                     physics.BodyType
	Position, Velocity, Spin geom.Vec3
	Rotation                 geom.Quat
	Shape                    physics.Shape
	Density                  float64
	Intangible               bool // its mask is zero
}

// A Joint is between two of the scene's Bodies. Its anchor and axis are in the world.
type Joint struct {
	Type               physics.JointType
	A, B               int
	Anchor, Axis       geom.Vec3
	Cone, Lower, Upper float64 // rad; zeros for no limit
}

// New builds a scene. Scale, from 0.01 to 50, multiplies the number of bodies in pyramids, pile and city. The seed
// changes the field scenes' random shapes and offsets, but not the kind or amount of work.
func New(name string, scale float64, seed uint32) (*Scene, error) {
	if !(scale >= 0.01 && scale <= 50) {
		return nil, fmt.Errorf("scale is %v, but must be from 0.01 to 50", scale)
	}
	s := &Scene{Name: name, Ticks: 300}
	scaled := func(side float64) int { return int(math.RoundToEven(side * math.Sqrt(scale))) }
	switch name {
	case "pyramid":
		s.pyramid()
	case "pyramids":
		s.pyramids(scaled(14))
	case "net":
		s.net()
	case "pile":
		s.pile(scaled(16))
	case "terrain":
		s.terrain()
	case "city":
		s.city(scaled(316), scaled(100))
	case "rocks":
		s.rocks(newTwister(seed))
	case "barrels":
		s.barrels(newTwister(seed))
	case "furniture":
		s.furniture(newTwister(seed))
	case "drum":
		s.drum(newTwister(seed))
	case "logs":
		s.logs(newTwister(seed))
	case "ragdolls":
		s.ragdolls(newTwister(seed))
	default:
		return nil, fmt.Errorf("there is no scene %q; the scenes are %v", name, Names)
	}
	return s, nil
}

// World builds the scene in a physics world of its own, and returns the handles of its Bodies.
func (s *Scene) World() (*physics.World, []physics.Body, error) {
	settings := physics.DefaultSettings()
	settings.Gravity, settings.Sleep = Gravity, s.Sleep
	w, err := physics.NewWorld(settings)
	if err != nil {
		return nil, nil, err
	}
	moving := 0
	for _, b := range s.Bodies {
		if b.Type != physics.Static {
			moving++
		}
	}
	w.Reserve(len(s.Bodies)-moving, moving, len(s.Joints))
	handles := make([]physics.Body, len(s.Bodies))
	for i, b := range s.Bodies {
		def, collider := physics.DefaultBody(b.Type, geom.Pose{Position: b.Position, Rotation: b.Rotation}), physics.DefaultCollider(b.Shape)
		def.Velocity, def.AngularVelocity, collider.Density = b.Velocity, b.Spin, b.Density
		if b.Intangible {
			collider.Mask = 0
		}
		if handles[i], err = w.AddBody(def); err != nil {
			return nil, nil, err
		}
		if _, err = w.AddCollider(handles[i], collider); err != nil {
			return nil, nil, err
		}
	}
	for _, j := range s.Joints {
		def := w.JointAt(j.Type, handles[j.A], handles[j.B], j.Anchor, j.Axis)
		def.Cone, def.Turn[0] = j.Cone, physics.Axis{Limited: j.Lower != j.Upper, Lower: j.Lower, Upper: j.Upper}
		if _, err = w.AddJoint(def); err != nil {
			return nil, nil, err
		}
	}
	w.Optimize()
	return w, handles, nil
}

// A Figure is a measure of quality, with the range that it must be in.
type Figure struct {
	Name             string
	Value, Low, High float64
}

// OK reports whether the figure is in its range.
func (f Figure) OK() bool { return f.Value >= f.Low && f.Value <= f.High }

// fieldHeights is where the bodies of the field scenes end, in metres, and the share by which sound engines differ.
var fieldHeights = map[string]struct{ mean, tolerance float64 }{
	"rocks": {5.18, 0.06}, "barrels": {2.66, 0.06}, "furniture": {0.88, 0.06}, "drum": {11.13, 0.06}, "logs": {1.30, 0.15}, "ragdolls": {0.21, 0.15},
}

// Quality judges where the Bodies are after Ticks.
func (s *Scene) Quality(position func(body int) geom.Vec3) []Figure {
	var named geom.Vec3
	lowest, sum, count := math.Inf(1), 0.0, 0.0
	for i, b := range s.Bodies {
		if b.Type != physics.Dynamic {
			continue
		}
		p := position(i)
		if b.Name == "top" || s.Name == "net" && b.Name == "50/99" {
			named = p
		}
		if s.Name == "terrain" {
			p.Y -= terrainHeight(p.X, p.Z)
		}
		lowest, sum, count = min(lowest, p.Y), sum+p.Y, count+1
	}
	if h, ok := fieldHeights[s.Name]; ok {
		return []Figure{{"mean height", sum / count, h.mean * (1 - h.tolerance), h.mean * (1 + h.tolerance)}}
	}
	inf := math.Inf(1)
	switch s.Name {
	case "pyramid":
		return []Figure{{"height of the top", named.Y, 98.7, inf}, {"its sideways drift", geom.V(named.X, 0, named.Z).Len(), 0, 0.05}}
	case "pyramids":
		return []Figure{{"height of a top", named.Y, 9.45, inf}}
	case "net":
		return []Figure{{"height of the hem", named.Y, -99.3, inf}}
	case "pile":
		return []Figure{{"mean height", sum / count, 1.72, 1.92}, {"lowest centre", lowest, 0.17, inf}}
	case "terrain":
		return []Figure{{"lowest centre above the surface", lowest, 0.15, inf}}
	}
	return []Figure{{"lowest centre", lowest, 0.48, inf}}
}
