package nav

import (
	"fmt"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/nav/navmesh"
	"github.com/takt3d/takt/physics"
)

// Obstacle carves a hole in every mesh, wherever its entity goes. Each move bakes the tiles around it again, so it is for
// what mostly stands still, such as a crate with a dynamic Body. A static collider needs none.
type Obstacle struct {
	// Size is that of a box around the entity's position. Zero means the shape of its Collider.
	Size geom.Vec3
}

// Door is an [Obstacle] while it is shut. The colliders of its entity, and of those below it, are never baked.
type Door struct {
	// Size is that of a box around the entity's position. Zero means the shape of its Collider.
	Size geom.Vec3
	Open bool
}

// Area gives ground a kind, which an agent's Filter can make dear or forbid. It is the ground in a box; or with no Size,
// that in the entity's sensor, or else that on its colliders and those below it.
type Area struct {
	// Kind is from 0, the usual ground, to 15. Where boxes overlap, the highest wins.
	Kind uint8 `scene:"short,keep"`
	Size geom.Vec3
}

// Link is a way that is not walked, such as a jump or a ladder, from its entity's position to another point.
type Link struct {
	// To is in the entity's own space.
	To geom.Vec3 `scene:"keep"`
	// OneWay forbids coming back.
	OneWay bool
	// Area is its kind, as for ground.
	Area uint8
	// Cost is added to its length, in metres, when routes are compared.
	Cost float64
	// Arc is how far an agent rises above the straight line, in metres, at the middle.
	Arc float64
}

// Ignore keeps the colliders of its entity, and of those below it, out of every mesh.
type Ignore struct{}

func checkSize(size geom.Vec3) error {
	if size != (geom.Vec3{}) && physics.Box(size.X, size.Y, size.Z).Validate() != nil {
		return fmt.Errorf("size is %v, but must be above 0 along each axis, in metres", size)
	}
	return nil
}

// Validate reports a field that is out of range.
func (o *Obstacle) Validate() error { return checkSize(o.Size) }

// Validate reports a field that is out of range.
func (d *Door) Validate() error { return checkSize(d.Size) }

// Validate reports a field that is out of range.
func (a *Area) Validate() error {
	if a.Kind >= navmesh.Areas {
		return fmt.Errorf("kind is %d, but must be from 0 to %d", a.Kind, navmesh.Areas-1)
	}
	return checkSize(a.Size)
}

// Validate reports a field that is out of range.
func (l *Link) Validate() error { return l.between(geom.Vec3{}, l.To).Validate() }

func (l *Link) between(from, to geom.Vec3) navmesh.Link {
	return navmesh.Link{From: from, To: to, OneWay: l.OneWay, Area: l.Area, Cost: l.Cost, Arc: l.Arc}
}
