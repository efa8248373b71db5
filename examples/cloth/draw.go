package cloth

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems"
)

// shown is the mesh that a sheet is drawn as. It is presentation, so no snapshot holds it.
type shown struct {
	ecs.Presentation
	sheet Sheet
	mesh  *assets.Mesh
}

// draw gives each sheet a mesh, between its last two ticks. The entity's Material colours it.
func draw(w *ecs.World) {
	for _, g := range state.Of(w).grids {
		if !w.Alive(g.owner) {
			continue
		}
		s, ok := ecs.Try[shown](w, g.owner)
		if !ok || s.sheet != g.sheet {
			s = shown{sheet: g.sheet, mesh: newMesh(g.sheet)}
			ecs.Set(w, g.owner, s)
			ecs.Set(w, g.owner, systems.Mesh{Asset: s.mesh})
		}
		place, columns := systems.Drawn(w, g.owner), g.sheet.Columns
		at := func(i int) geom.Vec3 { return systems.AtPoint(g.before[i].Lerp(g.now[i], w.Alpha())).RelativeTo(place).Position }
		for i := range g.now {
			s.mesh.Positions[i] = at(i).Mgl()
			if g.sheet.Rows > 1 {
				corner := min(i/columns, g.sheet.Rows-2)*columns + min(i%columns, columns-2)
				s.mesh.Normals[i] = at(corner + columns).Sub(at(corner)).Cross(at(corner + 1).Sub(at(corner))).Normalize().Mgl()
			}
		}
		s.mesh.Touch()
	}
}

func newMesh(sheet Sheet) *assets.Mesh {
	points, columns := uint32(sheet.Columns*sheet.Rows), uint32(sheet.Columns)
	m := &assets.Mesh{Name: "cloth", Positions: make([]mgl32.Vec3, points)}
	if sheet.Rows == 1 {
		m.Topology = assets.Lines
		for i := range points - 1 {
			m.Indices = append(m.Indices, i, i+1)
		}
		return m
	}
	m.Normals = make([]mgl32.Vec3, points)
	for i := range points - columns {
		if i%columns < columns-1 {
			m.Indices = append(m.Indices, i, i+columns, i+1, i+1, i+columns, i+columns+1)
		}
	}
	return m
}
