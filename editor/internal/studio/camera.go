package studio

import (
	"math"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/editor/internal/level"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

const (
	fov          = 50 * geom.Degree
	turnPerPixel = 0.3 * geom.Degree
	zoomPerNotch = 0.85
	// The eye stays between these distances from its target, in metres.
	nearest, furthest = 0.05, 1e5
)

var up = geom.V(0, 1, 0)

// camera orbits a target, or flies and takes the target along.
type camera struct {
	target               geom.Vec3
	yaw, pitch, distance float64
	placed               bool
	top                  bool // it looks straight down, with no perspective
	moved                bool // by hand

	motion motion
	button input.Source // that holds the motion
	last   geom.Vec2
}

type motion uint8

const (
	still motion = iota
	orbiting
	panning
	flying
)

func (c *camera) rotation() geom.Quat {
	if c.top {
		return geom.Euler(snapTo(c.yaw, 90*geom.Degree), -90*geom.Degree, 0)
	}
	return geom.Euler(c.yaw, c.pitch, 0)
}

func (c *camera) eye() geom.Vec3 { return c.target.Add(c.rotation().Rotate(geom.V(0, 0, c.distance))) }

// height is how many metres the view spans at its target.
func (c *camera) height() float64 { return 2 * c.distance * math.Tan(fov/2) }

func (c *camera) view(area ui.Rect, screen systems.Screen) draw.View {
	width, height := max(screen.Width, 1), max(screen.Height, 1)
	v := draw.View{
		Position: c.eye(), Rotation: c.rotation(), Layers: draw.AllLayers, Bloom: 0.04,
		Lens:     assets.Lens{FOV: fov, Near: max(c.distance/200, 0.01), Far: max(2000, 20*c.distance)},
		Viewport: draw.Rect{X: area.X / width, Y: area.Y / height, Width: area.Width / width, Height: area.Height / height},
	}
	if c.top {
		const headroom = 100 // metres, so that zooming in does not cut through walls
		v.Lens.Height, v.Position.Y = c.height(), v.Position.Y+headroom
	}
	return v
}

func (e *Editor) view() draw.View { return e.camera.view(e.layout.viewport, e.screen) }

func (e *Editor) ray(at geom.Vec2) geom.Ray {
	return e.view().Ray(at.X, at.Y, e.screen.Width, e.screen.Height)
}

// show keeps an entity of a world as this camera, over any others.
func (c *camera) show(w *ecs.World, entity *ecs.Entity, area ui.Rect, screen systems.Screen) {
	v := c.view(area, screen)
	if !w.Alive(*entity) {
		*entity = w.SpawnVisual(ecs.Name("editor camera"))
	}
	ecs.Set(w, *entity, systems.Transform{Position: v.Position, Rotation: v.Rotation, Scale: geom.V(1, 1, 1)})
	ecs.Set(w, *entity, systems.Camera{Lens: v.Lens, Viewport: v.Viewport, Layers: v.Layers, Order: math.MaxInt32})
}

// handle reports whether an event was for the camera.
func (c *camera) handle(e *Editor, v event) bool {
	inside := e.layout.viewport.Contains(v.cursor)
	begin := func(m motion) bool {
		c.motion, c.button, c.last, c.moved = pick(c.top, panning, m), v.Source, v.cursor, true
		return true
	}
	switch {
	case c.motion != still && (v.released(c.button) || v.Kind == input.FocusLost):
		c.motion = still
		return v.Kind != input.FocusLost
	case c.motion != still && v.Kind == input.CursorMoved:
		c.drag(v.cursor.Sub(c.last), e.layout.viewport.Height)
		c.last = v.cursor
	case v.Kind == input.Changed && v.Source == input.WheelY && inside:
		c.zoom(e, v)
		return true
	case c.motion != still:
		return v.Source < input.MouseLeft && v.with&ctrl == 0 // the keys fly
	case !inside:
	case v.pressed(input.MouseRight):
		return begin(flying)
	case v.pressed(input.MouseMiddle), v.pressed(input.MouseLeft) && v.with&alt != 0:
		return begin(pick(v.with&shift != 0, panning, orbiting))
	}
	return false
}

func (c *camera) drag(by geom.Vec2, viewHeight float64) {
	if c.motion == panning {
		c.target = c.target.Add(c.rotation().Rotate(geom.V(-by.X, by.Y, 0)).Scale(c.height() / max(viewHeight, 1)))
		return
	}
	eye := c.eye()
	c.yaw, c.pitch = c.yaw-by.X*turnPerPixel, geom.Clamp(c.pitch-by.Y*turnPerPixel, -89*geom.Degree, 89*geom.Degree)
	if c.motion == flying {
		c.target = c.target.Add(eye.Sub(c.eye()))
	}
}

// zoom goes towards what is under the cursor, which stays there, and so brings the target to it.
func (c *camera) zoom(e *Editor, v event) {
	ray, forward := e.ray(v.cursor), c.rotation().Rotate(geom.V(0, 0, -1))
	if hit, ok := e.cast(ray); ok && !c.top && v.Value > 0 {
		eye := c.eye()
		c.distance = geom.Clamp(hit.Point.Sub(eye).Dot(forward), nearest, furthest)
		c.target = eye.AddScaled(forward, c.distance)
	}
	factor := geom.Clamp(c.distance*math.Pow(zoomPerNotch, v.Value), nearest, furthest) / c.distance
	if t, ok := ray.HitPlane(c.target, forward); ok {
		c.target = ray.At(t).Lerp(c.target, factor)
	}
	c.distance, c.moved = c.distance*factor, true
}

func (c *camera) fly(d *devices, dt float64) {
	if c.motion != flying {
		return
	}
	axis := func(less, more input.Source) float64 { return pick(d.down[more], 1.0, 0) - pick(d.down[less], 1.0, 0) }
	way := c.rotation().Rotate(geom.V(axis(input.KeyA, input.KeyD), 0, axis(input.KeyW, input.KeyS))).AddScaled(up, axis(input.KeyQ, input.KeyE))
	speed := max(0.7*c.distance, 3) * pick(d.modifiers()&shift != 0, 3.0, 1)
	c.target = c.target.AddScaled(way, speed*dt)
}

func (c *camera) toggleTop() { c.top = !c.top }

// adopt takes the place of a game's view.
func (c *camera) adopt(v draw.View) {
	const distance = 8
	forward := v.Rotation.Rotate(geom.V(0, 0, -1))
	c.yaw, c.pitch = math.Atan2(-forward.X, -forward.Z), math.Asin(geom.Clamp(forward.Y, -0.999, 0.999))
	c.target, c.distance, c.top = v.Position.AddScaled(forward, distance), distance, false
}

func (e *Editor) frameSelection() {
	if len(e.selection.nodes) == 0 {
		e.frameNodes(e.level.All())
	} else {
		e.frameNodes(e.selection.nodes)
	}
}

// frameNodes has the camera show some nodes, or with none a stretch of the grid.
func (e *Editor) frameNodes(nodes []*level.Node) {
	c, area := &e.camera, e.layout.viewport
	if !c.placed {
		c.yaw, c.pitch, c.placed = 25*geom.Degree, -38*geom.Degree, true
		e.level.AwaitModels()
	}
	box := e.level.Bounds(nodes)
	if box.IsEmpty() || !box.Size().IsFinite() {
		box = geom.AABB{Min: geom.V(-10, 0, -10), Max: geom.V(10, 0, 10)}
	}
	narrowness := min(1, max(area.Width, 1)/max(area.Height, 1))
	c.target, c.distance = box.Center(), geom.Clamp(0.9*max(box.Size().Len()/2, 1.5)/math.Sin(fov/2)/narrowness, nearest, furthest)
}
