// Package cloth is a Takt plugin for ropes and flags. It is a module of its own, so it has only the public API.
package cloth

import (
	"errors"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/scene/form"
	"github.com/takt3d/takt/systems"
)

// Sheet hangs a grid of points from its entity. With one row it is a rope.
type Sheet struct {
	Width, Height float64 // metres, along the entity's +X and -Y
	Columns, Rows int
	Pinned        Edge
}

// Edge is the side of a sheet that its entity holds.
type Edge uint8

// The edges.
const (
	Left Edge = iota
	Top
)

// Wind is the resource that blows on every sheet.
type Wind struct {
	Velocity geom.Vec3 `scene:"short"` // metres a second
}

// maxSide bounds the points along a side, and so the cost of a typing mistake.
const maxSide = 64

// SetDefaults gives what a scene file may leave out.
func (s *Sheet) SetDefaults() { *s = Sheet{Width: 1.5, Height: 1, Columns: 16, Rows: 10} }

// Validate refuses a sheet that cannot be made.
func (s *Sheet) Validate() error {
	if s.Columns < 2 || s.Rows < 1 || s.Columns > maxSide || s.Rows > maxSide || !(s.Width > 0 && s.Height >= 0) {
		return errors.New("a sheet has 2 to 64 columns, 1 to 64 rows, and a width above 0")
	}
	return nil
}

func init() {
	form.Component[Sheet]("cloth.sheet")
	form.Setting[Wind]("cloth.wind")
	form.Enum[Edge]("left", "top")
}

var state = ext.NewState[solver]()

// Plugin adds sheets to a game.
func Plugin(app *takt.App) {
	app.Setup(func(w *ecs.World) {
		state.Add(w)
		ecs.SetResource(w, Wind{})
	}, ecs.Named("cloth"), ecs.Early())
	app.FixedUpdate(step, ecs.Named("cloth"), ecs.After("physics"))
	app.Render(draw, ecs.Named("cloth"), ecs.Before("extract"), ecs.Early())
}

var sheets = ecs.NewQuery1(ecs.Read[Sheet]())

func step(w *ecs.World) {
	s := state.Of(w)
	s.keep(func(g *grid) bool {
		sheet, ok := sheets.Get(w, g.owner)
		return ok && *sheet == g.sheet
	})
	sheets.Each(w, func(e ecs.Entity, sheet *Sheet) {
		place := systems.WorldTransform(w, e)
		if err := sheet.Validate(); err != nil {
			ext.Warnf(w, "%s: cloth.sheet: %w", ext.Label(w, e), err)
		} else if place.IsFinite() {
			s.gridOf(e, *sheet, place).place = place
		}
	})
	s.wind, s.time, s.dt = ecs.ReadResource[Wind](w).Velocity, w.Time(), w.Dt()
	ext.For(w, len(s.grids), 1, s)
}
