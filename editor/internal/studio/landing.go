package studio

import (
	"math"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems"
)

// kitSlack, in metres, is how far a kit's pieces reach past the level that they are made to stand on, as the stones
// of a floor tile do. Within it, snapping goes by origins and not by surfaces, so that pieces meet.
const kitSlack = 0.15

// steepest is the Y of the normal below which a surface is a wall.
const steepest = 0.5

// footOf returns how far above its origin something starts, which is negative if it reaches below.
func footOf(box geom.AABB) float64 { return pick(box.IsEmpty(), 0, box.Min.Y) }

// rootShare is the most of its height that something reaches below its origin, if that part is meant to be in the ground.
const rootShare = 0.2

// standingBox returns the box that an entity is placed by, about its position. That leaves out the roots of a tree or
// the buried part of a rock, but no part of a body, which would be pushed out of the ground.
func (e *Editor) standingBox(entity ecs.Entity, pose systems.Transform) geom.AABB {
	pose.Position = geom.Vec3{}
	box := e.level.Box(entity, pose)
	if below := -footOf(box); below > 0 && below < rootShare*box.Size().Y && !ecs.Has[systems.Body](e.level.World, entity) {
		box.Min.Y = 0
	}
	return box
}

// hangs reports whether something is made to go on a wall, as a torch is: it starts at its origin and reaches along +Z.
func hangs(box geom.AABB) bool {
	return !box.IsEmpty() && math.Abs(box.Min.Z) < 0.05*box.Size().Z && box.Min.X < -0.25*box.Size().X
}

// landing returns where something goes that is put at a point of the screen: on the surface there, or else on the level
// of the grid. The box is about its position. If mount is set, what hangs is turned to face out of a wall.
func (e *Editor) landing(at geom.Vec2, box geom.AABB, gridLevel float64, snap, mount bool) (place systems.Transform, ok bool) {
	ray, step := e.ray(at), e.tools.step()
	hit, onSurface := e.cast(ray)
	if onSurface && hit.Normal.Y < steepest {
		if mount && hangs(box) || box.IsEmpty() {
			return onWall(hit.Point, hit.Normal, box, pick(snap, min(step, 0.5), 0)), true
		}
		beside := hit.Point.AddScaled(hit.Normal, 0.01)
		hit, onSurface = e.cast(geom.Ray{Origin: beside, Direction: up.Neg()})
		if !onSurface {
			hit.Point, onSurface = geom.V(beside.X, gridLevel+footOf(box), beside.Z), true
		}
	}
	point := hit.Point.AddScaled(up, -footOf(box))
	if !onSurface {
		t, ok := ray.HitPlane(geom.V(0, gridLevel+pick(footOf(box) < -kitSlack, footOf(box), 0), 0), up)
		if !ok || t > e.view().Lens.Far {
			return place, false
		}
		point = ray.At(t)
		point.Y = gridLevel
	}
	if !snap {
		return systems.AtPoint(point), true
	}
	point.X, point.Z = snapTo(point.X, step), snapTo(point.Z, step)
	if storey := snapTo(hit.Point.Y, max(step, 0.5)); onSurface && math.Abs(footOf(box)) < kitSlack && math.Abs(hit.Point.Y-storey) < kitSlack {
		point.Y = storey
	}
	return systems.AtPoint(point), true
}

// onWall faces out of a wall, and with a step above 0 is on the grid along it.
func onWall(point, normal geom.Vec3, box geom.AABB, step float64) systems.Transform {
	yaw := math.Atan2(normal.X, normal.Z)
	if step > 0 {
		yaw = snapTo(yaw, 90*geom.Degree) // a rough wall's faces point every way
		local := geom.Euler(yaw, 0, 0).Unrotate(point)
		point = geom.Euler(yaw, 0, 0).Rotate(geom.V(snapTo(local.X, step), snapTo(local.Y, step), local.Z))
	}
	if box.IsEmpty() {
		const clearance = 0.5 // metres, so that a light is not in the wall
		return systems.AtPoint(point.Add(geom.Euler(yaw, 0, 0).Rotate(geom.V(0, 0, clearance))))
	}
	return systems.AtPoint(point).Rotated(up, yaw)
}
