package visual

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems/camera"
	"github.com/takt3d/takt/systems/display"
	"github.com/takt3d/takt/systems/transform"
)

const (
	framingFOV  = 45 * geom.Degree
	framingEase = 5 // the share of the way that the camera goes in a second
)

// framingDirections lead from the scene to the supplied camera. Later ones see behind and over walls.
var framingDirections = [...]geom.Vec3{{X: 0.45, Y: 0.42, Z: 1}, {X: -0.45, Y: 0.42, Z: -1}, {X: 0.45, Y: 1.3, Z: 1}, {X: 0.1, Y: 3, Z: 0.3}, {Y: 40, Z: 1}}

// framing runs the camera that is supplied while a world has none. It orbits, and until someone
// moves it, it keeps all that moves in view.
type framing struct {
	camera  ecs.Entity
	written transform.Transform
	framedBox
	found       bool // there is something to show
	direction   geom.Vec3
	eye, centre geom.Vec3 // where it is heading
}

// frameScene returns how far shadows must reach for the supplied camera, or 0 if there is none.
func frameScene(w *ecs.World, f *renderables) (shadowDistance float64) {
	fr := store.Local[framing](f.world)
	column, entities := f.world.Presented(cameraType)
	for i, c := range store.Rows[camera.Camera](column) {
		if !c.Off && !c.Stacked && c.Target == nil && ecs.Entity(entities[i]) != fr.camera {
			if w.Alive(fr.camera) {
				w.Despawn(fr.camera)
			}
			*fr = framing{}
			return 0
		}
	}
	if !w.Alive(fr.camera) {
		*fr = framing{written: transform.At(0, 0, 0)}
		fr.camera = w.SpawnVisual(ecs.Name("default camera"), fr.written, camera.Camera{}, camera.OrbitCamera{})
	}
	if !fr.movedByHand(ecs.Get[transform.Transform](w, fr.camera)) {
		fr.follow(w, f)
	}
	// This goes in steps, so that shadows hold still while the camera eases or zooms.
	reach := ecs.Get[transform.Transform](w, fr.camera).Position.Dist(fr.shown.Center()) + fr.shown.Size().Len()
	for shadowDistance = 1e-3; shadowDistance < reach; {
		shadowDistance *= 1.25
	}
	if c := ecs.Get[camera.Camera](w, fr.camera); c.Near != shadowDistance/400 {
		c.FOV, c.Near, c.Far = framingFOV, shadowDistance/400, max(5000, 20*shadowDistance)
		ecs.Set(w, fr.camera, c)
	}
	return shadowDistance
}

// movedByHand allows for rounding: the orbit rig works the pose out afresh on every frame.
func (fr *framing) movedByHand(now transform.Transform) bool {
	const slack = 1e-6
	return now.Position.Dist(fr.written.Position) > slack*fr.eye.Dist(fr.centre) || now.Forward().Dist(fr.written.Forward()) > slack
}

func (fr *framing) follow(w *ecs.World, f *renderables) {
	jump := !fr.found
	if !fr.found {
		fr.found = fr.begin(f)
		fr.direction = f.clearestDirection(fr.shown)
	}
	if fr.found {
		fr.track(w, f)
	}
	screen := ecs.Resource[display.Screen](w)
	if screen.Width > 0 && screen.Height > 0 || jump {
		fr.centre = fr.shown.Center()
		fr.eye = fr.centre.AddScaled(fr.direction, fitDistance(fr.shown, fr.direction, max(screen.Width, 1)/max(screen.Height, 1)))
	}
	eye, centre := fr.eye, fr.centre
	if !jump && fr.written.Position.Dist(eye) > 1e-3*eye.Dist(centre) {
		ease := min(1, framingEase*w.Dt())
		eye, centre = fr.written.Position.Lerp(eye, ease), ecs.Get[camera.OrbitCamera](w, fr.camera).Center.Lerp(centre, ease)
		screen.Redraw = true
	}
	if t := transform.AtPoint(eye).LookingAt(centre); t != fr.written {
		fr.written = t
		ecs.Set(w, fr.camera, t)
		ecs.Set(w, fr.camera, camera.OrbitCamera{Center: centre})
	}
}

// fitDistance returns how far from a box's centre the supplied camera sees all of its corners.
func fitDistance(box geom.AABB, direction geom.Vec3, aspect float64) (distance float64) {
	const margin = 1.12
	view, half := geom.LookRotation(direction.Neg(), worldUp), box.Size().Scale(0.5)
	tan := geom.Tan(framingFOV/2) / margin
	for i := range 8 {
		corner := view.Unrotate(half.Mul(geom.V(float64(i&1*2-1), float64(i&2-1), float64(i&4/2-1))))
		side := corner.Abs()
		distance = max(distance, corner.Z+side.Y/tan, corner.Z+side.X/(tan*aspect))
	}
	return max(distance, 1e-3)
}

// clearestDirection returns the first direction from which what stands still hides little of what
// moves; or else the one from which it hides least.
func (f *renderables) clearestDirection(box geom.AABB) geom.Vec3 {
	const samples = 16
	var movers []geom.Vec3
	f.eachMover(func(e store.Entity, _ geom.Vec3) { movers = append(movers, f.history.DrawnAffine(e).Position) })
	best, fewest := framingDirections[0].Normalize(), samples+1
	for _, direction := range framingDirections {
		direction = direction.Normalize()
		eye, hidden, rand := box.Center().AddScaled(direction, fitDistance(box, direction, 1)), 0, geom.NewRand(1)
		for range min(samples, samples*len(movers)) {
			to := movers[rand.IntN(len(movers))].Sub(eye)
			hit, ok := f.instances.RayCast(geom.Ray{Origin: eye, Direction: to}, 0)
			if ok && hit.Distance < to.Len() && int(hit.ID) < len(f.owners) && f.movingBody(f.owners[hit.ID]) == 0 {
				hidden++
			}
		}
		if hidden < fewest {
			best, fewest = direction, hidden
		}
		if hidden <= samples/8 {
			break
		}
	}
	return best
}
