package nav

import (
	"cmp"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/nav/navmesh"
	"github.com/takt3d/takt/systems"
)

// Debug is a resource that draws navigation as lines, as of the last tick. The flag --nav-debug sets it to show all.
//
// A mesh is cyan, with other colours for areas, and its links are magenta. An agent's circle is green on its way, white
// at rest and red in trouble; its path is yellow, and its velocity orange.
type Debug struct {
	ecs.Presentation
	Show DebugKind
	// Range is how far from the camera things are drawn, in metres; 100 if zero.
	Range float64
}

// DebugKind is a set of the things that [Debug] draws.
type DebugKind uint8

// The things to draw.
const (
	DebugMeshes DebugKind = 1 << iota
	DebugPaths
	// DebugAgents is each agent's circle and velocity.
	DebugAgents

	DebugAll = DebugMeshes | DebugPaths | DebugAgents
)

var (
	areaColors   = [...]uint32{0x20e0ff, 0x80ff40, 0xc08040, 0x6060ff, 0xff70b0, 0xffffa0, 0x00b080, 0xb060ff}
	statusColors = [...]uint32{0xffffff, 0x20ff40, 0xffffff, 0xff2020, 0xff2020, 0xff30ff, 0xff2020, 0xff2020}
)

func draw(w *ecs.World) {
	if !ecs.HasResource[Debug](w) || ecs.Resource[Debug](w).Show == 0 {
		return
	}
	debug, screen, list := ecs.Resource[Debug](w), ecs.Resource[systems.Screen](w), systems.DrawList(w)
	view, _ := systems.ScreenRay(w, geom.Vec2{X: screen.Width, Y: screen.Height}.Scale(0.5))
	region := geom.AABB{Min: view.Origin, Max: view.Origin}.Expand(cmp.Or(debug.Range, 100))
	line := func(from, to geom.Vec3, color assets.Color) {
		// Drawn a little above the ground and nearer to the eye, a line shows over it.
		lifted := func(p geom.Vec3) geom.Vec3 { return p.Add(geom.V(0, 0.05, 0)).Lerp(view.Origin, 0.003) }
		list.Line(lifted(from), lifted(to), color)
	}
	var meshes [MaxSurfaces]navmesh.Mesh
	count := 0
	surfaces.Each(w, func(e ecs.Entity, s *Surface) {
		if !e.IsVisual() && count < len(meshes) {
			meshes[count] = s.mesh
			count++
		}
	})
	for i := 0; i < count && debug.Show&DebugMeshes != 0; i++ {
		meshes[i].Lines(region, func(l navmesh.Line) { line(l.From, l.To, colorOf(l)) })
	}
	if !ecs.HasResource[crowd](w) {
		return
	}
	members := ecs.Resource[crowd](w).members
	for i := range members {
		m := &members[i]
		if !region.Contains(m.Position) {
			continue
		}
		if debug.Show&DebugAgents != 0 {
			drawAgent(m, line)
		}
		if from := m.Position; debug.Show&DebugPaths != 0 && int(m.Mesh) < count && !m.Halt {
			m.State.Ahead(meshes[m.Mesh], func(to geom.Vec3) {
				line(from, to, assets.Hex(0xffe020))
				from = to
			})
		}
	}
}

func colorOf(l navmesh.Line) assets.Color {
	color := areaColors[int(l.Area)%len(areaColors)]
	switch l.Kind {
	case navmesh.LineLink:
		color = 0xff30ff
	case navmesh.LineInner:
		color = color >> 1 & 0x7f7f7f
	}
	return assets.Hex(color)
}

func drawAgent(m *navmesh.Agent, line func(from, to geom.Vec3, color assets.Color)) {
	const sides, velocitySeconds = 16, 0.4
	rim := func(i int) geom.Vec3 {
		sin, cos := geom.Sincos(float64(i) * 360 / sides * geom.Degree)
		return m.Position.AddScaled(geom.V(cos, 0, sin), m.Radius)
	}
	for i := range sides {
		line(rim(i), rim(i+1), assets.Hex(statusColors[m.State.Status()%Status(len(statusColors))]))
	}
	line(m.Position, m.Position.AddScaled(m.Velocity, velocitySeconds), assets.Hex(0xff8000))
}
