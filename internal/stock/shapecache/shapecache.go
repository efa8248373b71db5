// Package shapecache shares the scaled copies of a shape among the entities that use it.
package shapecache

import (
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

// Scaled remembers scaled shapes, since mirroring or stretching a mesh builds it anew. Clearing it changes no result.
type Scaled map[key]physics.Shape

type key struct {
	shape uint64
	scale geom.Vec3
}

// Of is shape.Scaled(scale).
func (c *Scaled) Of(shape physics.Shape, scale geom.Vec3) (physics.Shape, error) {
	if shape.Kind() < physics.ShapeHull || scale == geom.V(1, 1, 1) {
		return shape.Scaled(scale) // nothing is built
	}
	k := key{shape.ContentHash(), scale}
	if scaled, ok := (*c)[k]; ok {
		return scaled, nil
	}
	scaled, err := shape.Scaled(scale)
	if err == nil {
		if *c == nil {
			*c = Scaled{}
		}
		(*c)[k] = scaled
	}
	return scaled, err
}
