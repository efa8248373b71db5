package store

import "unsafe"

// Peek returns a component for reading. If the entity is dead or lacks it, it
// returns nil, or panics if required is set.
func (w *World) Peek(e Entity, key TypeKey, required bool) unsafe.Pointer {
	r, typ := &w.ranges[0], key.place().Load()
	// The common case makes no call. The bit of the visual range puts such an entity out of bounds.
	if i := int(uint32(e)); i < r.records.n && typ != nil && typ.key == key && w.parallel == nil {
		if rec := r.record(i); rec.generation() == e.generation() && rec.table() != 0 {
			if c := w.tables[rec.table()].Column(typ); c != nil {
				return c.At(rec.row())
			}
		}
	}
	typ = key.Type()
	w.mustBeReadable(e, typ)
	p := w.Raw(e, typ)
	if p == nil && required {
		w.FailMissing(e, typ, "Get")
	}
	return p
}

// Raw is [World.Peek] without the checks that keep a tick deterministic.
func (w *World) Raw(e Entity, typ *Type) unsafe.Pointer {
	rec := w.find(e)
	if rec == nil {
		return nil
	}
	if c := w.tables[rec.table()].Column(typ); c != nil {
		return c.At(rec.row())
	}
	if l := at(w.sideTables, typ.ID); l != nil {
		if row := l.row(e); row >= 0 {
			return l.values.At(row)
		}
	}
	return nil
}

func (w *World) mustBeReadable(e Entity, typ *Type) {
	w.MustBeVisible(typ)
	if w.Phase == Tick && e.Visual() {
		w.failEntity(e, "reading "+typ.Name)
	}
	if w.parallel != nil && w.parallel.writes(typ) {
		w.MustBeSerial("reading another entity's " + typ.Name)
	}
}

func (w *World) failLeak(typ *Type) {
	w.Fail("%s is presentation, which fixedUpdate may set but never read;"+
		" keep what the tick needs in a type that does not embed ecs.Presentation", typ.Name)
}

// FailMissing panics because e is dead or lacks typ.
func (w *World) FailMissing(e Entity, typ *Type, action string) {
	w.mustFind(e, action+"["+typ.Name+"]")
	w.Fail("%s: %s has no %s; add it with ecs.Set, or ask with ecs.Try", action, w.Label(e), typ.Name)
}

// Mut returns a component for writing.
func (w *World) Mut(e Entity, typ *Type) unsafe.Pointer {
	if typ.Visual || w.parallel != nil || e.Visual() || typ.Key != nil {
		w.MustBeSerial("Mut")
		w.mustBeReadable(e, typ)
		typ.mustBeWritable()
	}
	if rec := w.find(e); rec != nil {
		c, row := w.tables[rec.table()].Column(typ), rec.row()
		if l := at(w.sideTables, typ.ID); l != nil {
			c, row = &l.values, l.row(e)
		}
		if c != nil && row >= 0 {
			c.Touch(row, w.now)
			return c.At(row)
		}
	}
	w.FailMissing(e, typ, "Mut")
	return nil
}

func (t *Type) mustBeWritable() {
	if t.Key != nil {
		panic("ecs: " + t.Name + " is indexed, so it cannot be written in place; replace it with ecs.Set")
	}
}

// MustBeVisible panics if a tick is about to read presentation.
func (w *World) MustBeVisible(typ *Type) {
	if w.Phase == Tick && typ.Visual {
		w.failLeak(typ)
	}
}
