package store

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/takt3d/takt/internal/core/value"
)

// Difference is one place in which two simulations differ.
type Difference struct {
	Where string // such as `entity "crate": systems.Transform.Position.X`
	A, B  string
}

func (d Difference) String() string { return fmt.Sprintf("%s is %s, against %s", d.Where, d.A, d.B) }

// Diff returns up to limit differences between two worlds, entities first and in
// the order of their slots. It reads everything, so it is for reports.
func Diff(a, b *World, limit int) []Difference {
	d := differ{a: a, b: b, limit: limit}
	d.entities()
	d.resources()
	d.events()
	d.values("the world's", corePlan, unsafe.Pointer(&a.Core), unsafe.Pointer(&b.Core), " ")
	if len(d.found) == 0 && a.Hash() != b.Hash() {
		d.add("the order of entities or of free ids", fmt.Sprintf("%016x", a.Hash()), fmt.Sprintf("%016x", b.Hash()))
	}
	return d.found
}

// DiffSnapshots is [Diff] for snapshots.
func DiffSnapshots(a, b *Snapshot, limit int) []Difference {
	var worlds [2]World
	for i, s := range []*Snapshot{a, b} {
		worlds[i].Init()
		worlds[i].Restore(s)
	}
	return Diff(&worlds[0], &worlds[1], limit)
}

type differ struct {
	a, b  *World
	limit int
	found []Difference
}

func (d *differ) add(where, a, b string) {
	if len(d.found) < d.limit {
		d.found = append(d.found, Difference{where, a, b})
	}
}

func presence(present bool) string {
	if present {
		return "present"
	}
	return "absent"
}

func (d *differ) values(where string, p *value.Plan, a, b unsafe.Pointer, joint string) {
	switch {
	case a == nil && b == nil:
	case a == nil || b == nil:
		d.add(where, presence(a != nil), presence(b != nil))
	default:
		if path, x, y, differs := p.Diff(a, b); differs {
			if path != "" && path[0] == '.' {
				path = joint + path[1:]
			}
			d.add(where+path, x, y)
		}
	}
}

func (d *differ) entities() {
	all := slices.Concat(d.a.Entities(0), d.b.Entities(0))
	slices.SortStableFunc(all, bySlot)
	for _, e := range slices.Compact(all) {
		ta, _ := d.a.Locate(e)
		tb, _ := d.b.Locate(e)
		switch {
		case len(d.found) >= d.limit:
			return
		case ta == nil:
			d.add(d.b.Label(e), "absent", "present")
		case tb == nil:
			d.add(d.a.Label(e), "present", "absent")
		default:
			for _, typ := range union(ta.arch.types, tb.arch.types) {
				d.values(d.a.Label(e)+": "+typ.Name, typ.Plan, d.a.Raw(e, typ), d.b.Raw(e, typ), ".")
			}
		}
	}
}

func union(a, b []*Type) []*Type {
	all := slices.Concat(a, b)
	slices.SortFunc(all, byName)
	return slices.Compact(all)
}

func (d *differ) resources() {
	var types []*Type
	for _, r := range slices.Concat(d.a.stateful, d.b.stateful) {
		types = append(types, r.typ)
	}
	for _, typ := range union(types, nil) {
		a, b := d.a.PeekResource(typ), d.b.PeekResource(typ)
		if !typ.custom || a == nil || b == nil {
			d.values("resource "+typ.Name, typ.Plan, a, b, ".")
		} else if x, y := d.a.hashResource(d.a.resources[typ.ID]), d.b.hashResource(d.b.resources[typ.ID]); x != y && !d.durable(typ) {
			d.add("the hash of resource "+typ.Name, fmt.Sprintf("%016x", x), fmt.Sprintf("%016x", y))
		}
	}
}

// durable reports whether a resource was able to name its own difference.
func (d *differ) durable(typ *Type) bool {
	own, ok := d.a.resources[typ.ID].custom.(Durable)
	if !ok {
		return false
	}
	path, a, b := own.DiffState(d.b.resources[typ.ID].custom.(Durable))
	if a != "" {
		d.add("resource "+typ.Name+path, a, b)
	}
	return a != ""
}

func (d *differ) events() {
	var types []*Type
	for _, c := range slices.Concat(d.a.events.channels, d.b.events.channels) {
		if c.typ.standsIn == nil {
			types = append(types, c.typ)
		}
	}
	for _, typ := range union(types, nil) {
		a, b := &d.a.channel(typ, Sent).ticks.Values, &d.b.channel(typ, Sent).ticks.Values
		if a.n != b.n {
			d.add("the number of "+typ.Name+" events", fmt.Sprint(a.n), fmt.Sprint(b.n))
			continue
		}
		for i := range a.n {
			d.values(fmt.Sprintf("event %d: %s", i, typ.Name), typ.Plan, a.At(i), b.At(i), ".")
		}
	}
}
