// Package benchscene describes the six benchmark scenes as plain data.
package benchscene

import (
	"fmt"
	"math"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

// Names lists the scenes.
var Names = []string{"pyramid", "pyramids", "net", "pile", "terrain", "city"}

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

// A Body has one collider, and starts unrotated.
type Body struct {
	Name               string // often empty
	Position, Velocity geom.Vec3
	Shape              physics.Shape
	Density            float64
	Dynamic            bool
	Intangible         bool // its mask is zero
}

// A Joint is a ball joint between two of the scene's Bodies, at a world position.
type Joint struct {
	A, B   int
	Anchor geom.Vec3
}

// New builds a scene. Scale, from 0.01 to 50, multiplies the number of bodies in pyramids, pile and city.
func New(name string, scale float64) (*Scene, error) {
	if !(scale >= 0.01 && scale <= 50) {
		return nil, fmt.Errorf("scale is %v, but must be from 0.01 to 50", scale)
	}
	s := &Scene{Name: name}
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
		if b.Dynamic {
			moving++
		}
	}
	w.Reserve(len(s.Bodies)-moving, moving, len(s.Joints))
	handles := make([]physics.Body, len(s.Bodies))
	for i, b := range s.Bodies {
		def, collider := physics.DefaultBody(physics.Static, geom.PoseAt(b.Position)), physics.DefaultCollider(b.Shape)
		def.Velocity, collider.Density = b.Velocity, b.Density
		if b.Dynamic {
			def.Type = physics.Dynamic
		}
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
		if _, err = w.AddJoint(w.JointAt(physics.BallJoint, handles[j.A], handles[j.B], j.Anchor, geom.Vec3{})); err != nil {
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

// Quality judges where the Bodies are after Ticks.
func (s *Scene) Quality(position func(body int) geom.Vec3) []Figure {
	var named geom.Vec3
	lowest, sum, count := math.Inf(1), 0.0, 0.0
	for i, b := range s.Bodies {
		if !b.Dynamic {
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
