// Package costs says which things cost: models, materials and lights to draw, bodies in contacts, and
// assets and components in memory. Looking is slow, so it is done only when someone asks.
package costs

import (
	"cmp"
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/internal/app/ranking"
	"github.com/takt3d/takt/render"
	"github.com/takt3d/takt/systems"
)

// maxRows bounds each table.
const maxRows = 50

// The titles of the tables.
const (
	Models     = "models"
	Materials  = "materials"
	Lights     = "lights"
	Bodies     = "bodies"
	Assets     = "assets"
	Components = "components"
	Growth     = "memory growth"
)

// Ledger adds up what has been seen of a world. The zero value is empty.
type Ledger struct {
	models, materials, lights, bodies sums
	frames, looks                     int // that were drawn, and in all
	first, latest                     memory
}

// sums holds up to three figures by name.
type sums map[string][3]float64

func (s *sums) add(name string, values ...float64) {
	if *s == nil {
		*s = sums{}
	}
	sum := (*s)[name]
	for i, v := range values {
		sum[i] += v
	}
	(*s)[name] = sum
}

// table divides each sum by n.
func (s sums) table(title string, n int, columns ...string) ranking.Table {
	t := ranking.Table{Title: title, Columns: columns, Rows: []ranking.Row{}}
	for name, sum := range s {
		row := ranking.Row{Name: name, Values: slices.Clone(sum[:len(columns)])}
		for i := range row.Values {
			row.Values[i] /= float64(n)
		}
		t.Rows = append(t.Rows, row)
	}
	t.Rank()
	t.Rows = t.Rows[:min(len(t.Rows), maxRows)]
	return t
}

// Forget drops all but the first look at memory, which growth is counted from.
func (l *Ledger) Forget() { *l = Ledger{first: l.first} }

// Look takes in the world between frames. Drawn is the survey of the frame, if there was a picture.
func (l *Ledger) Look(w *ecs.World, drawn *render.Costs) {
	if drawn != nil {
		l.frames++
		l.addDrawn(w, drawn)
	}
	l.looks++
	l.addContacts(w)
}

var bodies = ecs.NewQuery(ecs.With[systems.Body]())

// addContacts leaves out static and sleeping bodies. The first are only what others rest on, and the second cost nothing.
func (l *Ledger) addContacts(w *ecs.World) {
	if !systems.HasPhysics(w) {
		return
	}
	type touched struct {
		entity   ecs.Entity
		contacts int
	}
	var all []touched
	for e := range bodies.Entities(w) {
		t := touched{entity: e}
		if !systems.IsAwake(w, e) {
			continue
		}
		for range systems.Contacts(w, e) {
			t.contacts++
		}
		if t.contacts > 0 {
			all = append(all, t)
		}
	}
	slices.SortStableFunc(all, func(a, b touched) int { return cmp.Compare(b.contacts, a.contacts) })
	named := map[string]bool{}
	for _, t := range all[:min(len(all), maxRows)] {
		name := ext.Label(w, t.entity)
		if named[name] { // many crates with one name are not one costly body
			name += ", " + t.entity.String()
		}
		named[name] = true
		l.bodies.add(name, float64(t.contacts))
	}
}

// Tables returns the means of the looks so far, and memory as it last was.
func (l *Ledger) Tables() []ranking.Table {
	return []ranking.Table{
		l.models.table(Models, l.frames, "ms", "triangles", "draw calls"),
		l.materials.table(Materials, l.frames, "ms", "triangles", "draw calls"),
		l.lights.table(Lights, l.frames, "ms", "triangles", "draw calls"),
		l.bodies.table(Bodies, l.looks, "contacts"),
		l.latest.assets.table(Assets, 1, "KiB"),
		l.latest.components.table(Components, 1, "KiB", "count"),
		l.latest.growthSince(&l.first),
	}
}
