package geom

import "math"

// Vec2 is a point on the screen, or the tilt of a stick.
type Vec2 struct{ X, Y float64 }

// Add returns v + u.
func (v Vec2) Add(u Vec2) Vec2 { return Vec2{float64(v.X) + float64(u.X), float64(v.Y) + float64(u.Y)} }

// Sub returns v - u.
func (v Vec2) Sub(u Vec2) Vec2 { return Vec2{float64(v.X) - float64(u.X), float64(v.Y) - float64(u.Y)} }

// Scale returns v times s.
func (v Vec2) Scale(s float64) Vec2 { return Vec2{float64(v.X * s), float64(v.Y * s)} }

// Dot returns the dot product.
func (v Vec2) Dot(u Vec2) float64 { return float64(v.X*u.X) + float64(v.Y*u.Y) }

// Len returns the length.
func (v Vec2) Len() float64 { return math.Sqrt(v.Dot(v)) }
