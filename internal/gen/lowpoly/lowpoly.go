// Package lowpoly has the flat-shaded shapes of the project's own games.
package lowpoly

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
)

// Faceted shades a mesh flat, and drops what an untextured model has no use for.
func Faceted(m *assets.Mesh) *assets.Mesh {
	m.Tangents, m.UV0 = nil, nil
	m.FlatNormals()
	return m
}

// Bevelled returns a box whose edges are cut off.
func Bevelled(x, y, z, bevel float64) *assets.Mesh {
	m, half := &assets.Mesh{}, [3]float64{float64(x / 2), float64(y / 2), float64(z / 2)}
	// Each corner of the box becomes three vertices, one on each of its faces.
	vertex := func(corner, face int) geom.Vec3 {
		var p [3]float64
		for axis := range p {
			p[axis] = half[axis]
			if axis != face {
				p[axis] -= bevel
			}
			if corner>>axis&1 == 0 {
				p[axis] = -p[axis]
			}
		}
		return geom.V(p[0], p[1], p[2])
	}
	polygon := func(p ...geom.Vec3) {
		for i := 2; i < len(p); i++ {
			b, c := p[i-1], p[i]
			if b.Sub(p[0]).Cross(c.Sub(p[0])).Dot(p[0]) < 0 {
				b, c = c, b
			}
			m.Positions = append(m.Positions, []mgl32.Vec3{p[0].Mgl(), b.Mgl(), c.Mgl()}...)
		}
	}
	for corner := range 8 {
		polygon(vertex(corner, 0), vertex(corner, 1), vertex(corner, 2))
		for axis := range 3 {
			u, v := (axis+1)%3, (axis+2)%3
			if along := corner | 1<<axis; along != corner {
				polygon(vertex(corner, u), vertex(along, u), vertex(along, v), vertex(corner, v))
			}
			if corner&(1<<u|1<<v) == 0 {
				polygon(vertex(corner, axis), vertex(corner|1<<u, axis), vertex(corner|1<<u|1<<v, axis), vertex(corner|1<<v, axis))
			}
		}
	}
	return Faceted(m)
}
