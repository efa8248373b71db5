package studio

import (
	"cmp"
	"math"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/editor/internal/level"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/systems/body"
)

var (
	colliderColor, sensorColor = assets.Hex(0x6fe8a0), assets.Hex(0xffe020)
	lightColor, cameraColor    = assets.Hex(0xffe08a), assets.Hex(0x9fd0ff)
	jointColor                 = assets.Hex(0xff9000)
)

const (
	// maxDetailed is the most selected nodes whose colliders, lights and lenses are drawn.
	maxDetailed = 32
	// maxColliderLines is the most that are drawn of one mesh.
	maxColliderLines = 6000
)

// drawGuides adds what only the editor shows.
func (e *Editor) drawGuides(list *draw.List) {
	c, stage := e.canvas(&list.Overlay), e.level.World
	if e.tools.workLight {
		sun := draw.DefaultSun()
		list.Environment, list.Lights = draw.DefaultEnvironment(), append(list.Lights[:0], sun)
	}
	if e.tools.showGrid {
		e.drawGrid(list)
	}
	if e.tools.showColliders {
		e.drawAllColliders(list)
	}
	for _, p := range e.previews {
		if p.shown && p.Draw != nil {
			p.Draw(stage)
		}
	}
	e.viewport.markers.draw(e, c, list)
	if len(e.selection.nodes) <= maxDetailed {
		for _, n := range e.selection.nodes {
			e.drawDetails(c, list, n)
		}
	}
	e.drawCompass(c)
	switch g := e.viewport.gesture; {
	case g != nil && !isPress(g):
		g.draw(e, c)
	case len(e.selection.nodes) > 0:
		e.drawSelection(c)
	}
}

func isPress(g gesture) bool {
	_, is := g.(*pressGesture)
	return is
}

func (e *Editor) drawSelection(c *canvas) {
	g := e.gizmoAt(c, e.pivot())
	if len(e.selection.nodes) > maxOutlined {
		for from, to := range edges(e.selection.box, geom.Vec3{}.Add) {
			c.segment(from, to, theme.Accent, 1.5)
		}
	}
	h, hovered := e.handleAt(e.devices.cursor)
	g.draw(c, e.tools.mode, pick(hovered && e.overViewport(), &h, nil), false)
}

// drawGrid draws the ground's grid around the camera's target, coarser from further off, and fading out.
func (e *Editor) drawGrid(list *draw.List) {
	const lines, pieces = 32, 8 // to each side of the middle
	step := e.tools.step()
	for step*lines < 1.1*e.camera.distance {
		step *= 2
	}
	centre, reach := geom.V(snapTo(e.camera.target.X, step), 0, snapTo(e.camera.target.Z, step)), step*lines
	for i := range 2 * (2*lines + 1) {
		along, across := worldAxes[2*(i%2)], worldAxes[2-2*(i%2)]
		middle := centre.AddScaled(across, float64(i/2-lines)*step)
		number := geom.ToInt(math.Round(middle.Dot(across) / step))
		color := assets.Hex(0xb8c0cc).WithAlpha(pick[float32](number%4 == 0, 0.5, 0.2))
		if number == 0 {
			color = axisColors[2*(i%2)]
		}
		for k := -pieces; k < pieces; k++ {
			from, to := middle.AddScaled(along, float64(k)*reach/pieces), middle.AddScaled(along, float64(k+1)*reach/pieces)
			if fade := 1 - from.Lerp(to, 0.5).Dist(centre)/reach; fade > 0 {
				list.Line(from, to, color.WithAlpha(color.A*float32(min(2*fade, 1))))
			}
		}
	}
}

func (e *Editor) drawAllColliders(list *draw.List) {
	systems.SyncPhysics(e.level.World)
	eye := e.view().Position
	region := geom.AABB{Min: e.camera.target, Max: e.camera.target}.Expand(geom.Clamp(e.camera.distance, 10, 60))
	body.DebugLines(e.level.World, physics.DebugAll&^physics.DebugJoints, region, func(from, to geom.Vec3, kind physics.DebugKind) {
		liftedLine(list, eye, from, to, pick(kind == physics.DebugSensors, sensorColor, colliderColor.WithAlpha(0.7)))
	})
}

// liftedLine draws a little nearer to the eye, so that it shows over the surface that it outlines.
func liftedLine(list *draw.List, eye, from, to geom.Vec3, color assets.Color) {
	const lift = 0.003
	list.Line(from.Lerp(eye, lift), to.Lerp(eye, lift), color)
}

// drawDetails shows the extent of a node's collider, light and camera.
func (e *Editor) drawDetails(c *canvas, list *draw.List, n *level.Node) {
	w, at := e.level.World, e.level.WorldPlace(n)
	if collider, ok := ecs.Try[systems.Collider](w, n.Entity); ok && (collider.Sensor || !e.drawsItsShape(n, collider)) {
		drawCollider(list, c.view.Position, collider, at)
	}
	if light, ok := ecs.Try[systems.Light](w, n.Entity); ok {
		drawLight(c, light.Light, at)
	}
	if camera, ok := ecs.Try[systems.Camera](w, n.Entity); ok {
		drawLens(c, camera.Lens, at, 3)
	}
}

// drawsItsShape is true where lines would only repeat the outline.
func (e *Editor) drawsItsShape(n *level.Node, c systems.Collider) bool {
	return !ecs.Has[systems.Model](e.level.World, n.Entity) || c.Shape.Kind() == physics.ShapeMesh
}

func drawCollider(list *draw.List, eye geom.Vec3, c systems.Collider, at systems.Transform) {
	pose, left := geom.Pose{Position: c.Offset, Rotation: c.Rotation.Normalize()}, maxColliderLines
	line := func(from, to geom.Vec3) {
		if left > 0 {
			liftedLine(list, eye, at.Apply(pose.Apply(from)), at.Apply(pose.Apply(to)), pick(c.Sensor, sensorColor, colliderColor))
			left--
		}
	}
	switch box := c.Shape.Bounds(geom.PoseAt(geom.Vec3{})); c.Shape.Kind() {
	case physics.ShapeBox, physics.ShapeHeightField:
		for from, to := range edges(box, geom.Vec3{}.Add) {
			line(from, to)
		}
	case physics.ShapeSphere:
		for _, axis := range worldAxes {
			for from, to := range circle(geom.Vec3{}, axis, c.Shape.Radius()) {
				line(from, to)
			}
		}
	default:
		corners, _ := c.Shape.Triangulate()
		for i := range corners {
			line(corners[i], corners[i-i%3+(i+1)%3])
		}
	}
}

func drawLight(c *canvas, l assets.Light, at systems.Transform) {
	color, ahead := lightColor.WithAlpha(0.7), at.Forward()
	ring := func(centre, normal geom.Vec3, radius float64) {
		for from, to := range circle(centre, normal, radius) {
			c.segment(from, to, color, 1)
		}
	}
	switch reach := cmp.Or(l.Range, 4); {
	case l.Kind == assets.PointLight && l.Range > 0:
		ring(at.Position, up, reach)
		ring(at.Position, c.toEye(at.Position), reach)
	case l.Kind == assets.SpotLight:
		sin, cos := math.Sincos(cmp.Or(l.OuterAngle, math.Pi/4))
		end := at.Position.AddScaled(ahead, reach*cos)
		ring(end, ahead, reach*sin)
		for _, side := range []geom.Vec3{at.Up(), at.Up().Neg(), at.Right(), at.Right().Neg()} {
			c.segment(at.Position, end.AddScaled(side, reach*sin), color, 1)
		}
	}
}

// drawLens draws a camera's view out to a depth.
func drawLens(c *canvas, lens assets.Lens, at systems.Transform, depth float64) {
	const aspect = 16.0 / 9
	half := cmp.Or(lens.Height/2, depth*math.Tan(cmp.Or(lens.FOV, 60*geom.Degree)/2))
	box := geom.AABB{Min: geom.V(-half*aspect, -half, -depth), Max: geom.V(half*aspect, half, 0)}
	taper := func(p geom.Vec3) geom.Vec3 {
		return at.Pose().Apply(p.Scale(pick(p.Z == 0 && lens.Height == 0, 0.0, 1)))
	}
	for from, to := range edges(box, taper) {
		c.segment(from, to, cameraColor.WithAlpha(0.8), 1)
	}
}

// drawCompass shows the world's axes in a corner.
func (e *Editor) drawCompass(c *canvas) {
	const length = 22
	area := e.layout.viewport
	centre := geom.Vec2{X: area.X + area.Width - 2*length, Y: area.Y + 2*length}
	c.shape(assets.Color{A: 0.25}, regular(centre, 1.4*length, 24, 0)...)
	for i, axis := range worldAxes {
		seen := c.view.Rotation.Unrotate(axis).Scale(length)
		tip := centre.Add(geom.Vec2{X: seen.X, Y: -seen.Y})
		c.line(centre, tip, axisColors[i], 2)
		c.shape(axisColors[i], regular(tip, 3.5, 10, 0)...)
	}
}
