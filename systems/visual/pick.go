package visual

import (
	"math"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems/body"
	"github.com/takt3d/takt/systems/camera"
	"github.com/takt3d/takt/systems/display"
)

// Picked is what [Pick] found.
type Picked struct {
	Entity        ecs.Entity
	Node          string // of the entity's Model, if it has one
	Point, Normal geom.Vec3
	Distance      float64
}

// Pick returns the entity that shows at a point of the screen, by the triangles of the last frame
// drawn. It needs no collider. It is for update; an input command takes the result to a tick.
func Pick(w *ecs.World, at geom.Vec2) (Picked, bool) {
	f, screen := renderablesOf(w), ecs.Resource[display.Screen](w)
	v, ok := camera.ViewAt(w, at)
	if !ok || f.instances == nil {
		return Picked{}, false
	}
	hit, ok := f.instances.RayCast(v.Ray(at.X, at.Y, screen.Width, screen.Height), v.Layers)
	if !ok || int(hit.ID) >= len(f.owners) || !f.world.Alive(f.owners[hit.ID]) {
		return Picked{}, false
	}
	e := f.owners[hit.ID]
	for g, i := f.built.At(e), 0; i < g.count; i++ {
		if p := g.piece(i); p.id == hit.ID {
			picked := Picked{Entity: ecs.Entity(e), Point: hit.Point, Normal: hit.Normal, Distance: hit.Distance}
			if p.model != nil {
				picked.Node = p.model.Nodes[p.node].Name
			}
			return picked, true
		}
	}
	return Picked{}, false
}

// PickCollider returns the collider at a point of the screen, such as the cursor. It is for update; an input command
// takes the result to a tick. [Pick] goes by what is drawn instead.
func PickCollider(w *ecs.World, at geom.Vec2, filter body.Filter) (body.Hit, bool) {
	ray, ok := camera.ScreenRay(w, at)
	if !ok {
		return body.Hit{}, false
	}
	return body.RayCast(w, ray, math.Inf(1), filter)
}
