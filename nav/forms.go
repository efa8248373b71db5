package nav

import (
	"errors"
	"fmt"
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/nav/navmesh"
	"github.com/takt3d/takt/scene/form"
	"github.com/takt3d/takt/systems"
)

func init() {
	form.As(parseTarget, func(t Target) form.Place { return form.Place{Point: t.Point, Entity: t.Entity} })
	form.As(parseFilter, spellFilter)
	form.Component[Surface]("nav.surface")
	form.Component[Agent]("nav.agent")
	form.Component[Obstacle]("nav.obstacle")
	form.Component[Door]("nav.door")
	form.Component[Area]("nav.area")
	form.Component[Link]("nav.link")
	form.Component[Ignore]("nav.ignore")
	form.Check(func(e form.Entity, o *Obstacle) error { return checkShape(e, "nav.obstacle", o.Size) })
	form.Check(func(e form.Entity, d *Door) error { return checkShape(e, "nav.door", d.Size) })
	ecs.Register[crowd]()
	ecs.Register[Arrived]()
	ecs.Register[Stuck]()
	ecs.Register[LinkEntered]()
}

func parseTarget(p form.Place) (Target, error) {
	if p.Entity != 0 {
		return Chase(p.Entity), nil
	}
	return To(p.Point), nil
}

func checkShape(e form.Entity, key string, size geom.Vec3) error {
	if size == (geom.Vec3{}) && form.Get[systems.Collider](e) == nil {
		return errors.New(key + ": " + errNoShape.Error())
	}
	return nil
}

// filterForm has a cost for each of the first few areas, and a list of those that are excluded.
type filterForm struct {
	Costs   []float32
	Exclude []uint8
}

func parseFilter(spelled filterForm) (f navmesh.Filter, err error) {
	if len(spelled.Costs) > navmesh.Areas {
		return f, fmt.Errorf("there are %d costs, but only %d areas", len(spelled.Costs), navmesh.Areas)
	}
	copy(f.Costs[:], spelled.Costs)
	for _, area := range spelled.Exclude {
		if area >= navmesh.Areas {
			return f, fmt.Errorf("exclude has %d, but areas are from 0 to %d", area, navmesh.Areas-1)
		}
		f.Exclude |= 1 << area
	}
	return f, f.Validate()
}

func spellFilter(f navmesh.Filter) (spelled filterForm) {
	for area := range uint8(navmesh.Areas) {
		if f.Costs[area] != 0 {
			spelled.Costs = slices.Clone(f.Costs[:area+1])
		}
		if f.Exclude>>area&1 != 0 {
			spelled.Exclude = append(spelled.Exclude, area)
		}
	}
	return spelled
}
