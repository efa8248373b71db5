// Package lighting does the renderer's arithmetic for lights: shadow cascades, clusters, and
// integrals of the environment. It uses no OpenGL.
package lighting

import (
	"math"

	"github.com/takt3d/takt/geom"
)

// MaxCascades is the most cascades that a sun has.
const MaxCascades = 4

// Cascade is a cube along the light's axes, and one shadow map.
type Cascade struct {
	Centre geom.Vec3 // along the axes, from the world's origin
	Radius float64   // half the cube's side
}

// Cascades are the nested cubes of one directional light, finest first.
type Cascades struct {
	Right, Up, Forward geom.Vec3 // the light travels along Forward
	Count              int
	Cubes              [MaxCascades]Cascade
}

// FitCascades places count cubes so that the last reaches distance metres ahead of the eye.
//
// Shadows hold still because a cube's size depends on neither the lens nor the heading, and it moves
// by whole texels of its map, which is size texels a side.
func FitCascades(light, eye, forward geom.Vec3, distance float64, count, size int) Cascades {
	const lead = 0.7 // of its radius: how far ahead of the eye a cube's centre is
	c := Cascades{Forward: light, Count: count}
	c.Right = Across(light)
	c.Up = c.Right.Cross(light)
	growth := [MaxCascades + 1]float64{1, 1, 3.2, 3, 2.6}[count]
	radius := distance / (1 + lead)
	for i := count - 1; i >= 0; i-- {
		centre, texel := c.Along(eye.AddScaled(forward, lead*radius)), 2*radius/float64(size)
		snap := func(v float64) float64 { return math.Round(v/texel) * texel }
		c.Cubes[i] = Cascade{geom.V(snap(centre.X), snap(centre.Y), snap(centre.Z)), radius}
		radius /= growth
	}
	return c
}

// Across returns a unit vector at right angles to a unit direction, level where it can be.
func Across(direction geom.Vec3) geom.Vec3 {
	if math.Abs(direction.Y) > 0.9999 {
		return direction.Cross(geom.Vec3{Z: -1}).Normalize()
	}
	return direction.Cross(geom.Vec3{Y: 1}).Normalize()
}

// Along returns a world position's coordinates along the light's axes.
func (c *Cascades) Along(p geom.Vec3) geom.Vec3 {
	return geom.V(p.Dot(c.Right), p.Dot(c.Up), p.Dot(c.Forward))
}

// Origin returns the centre of cube i in the world.
func (c *Cascades) Origin(i int) geom.Vec3 {
	at := c.Cubes[i].Centre
	return c.Right.Scale(at.X).AddScaled(c.Up, at.Y).AddScaled(c.Forward, at.Z)
}
