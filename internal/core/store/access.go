package store

import "unsafe"

// recentLookup is a place in a cache of lookups, by the hash of their type's key.
type recentLookup struct {
	key     TypeKey
	columns *[]*Column
}

func (w *World) recent(key TypeKey) *recentLookup {
	return &w.recentLookups[uint64(uintptr(key.pointerType))*0x9e3779b97f4a7c15>>56]
}

// Quick returns a simulation entity's component of a type that was asked for lately. On nil, ask [World.Peek].
// It makes no call, so that it can be inlined into a game's loop.
func (w *World) Quick(e Entity, key TypeKey, size uintptr) unsafe.Pointer {
	return inline(func() unsafe.Pointer {
		recent, records := w.recent(key), &w.ranges[0].records
		// The bit of the visual range puts such an entity out of bounds.
		if i := uintptr(uint32(e)); i < uintptr(records.n) && recent.key == key && w.parallel == nil {
			rec := *(*record)(unsafe.Add(records.Data, i*unsafe.Sizeof(record(0))))
			// No bounds check: a lookup gives every table a place.
			c := *(**Column)(unsafe.Add(*(*unsafe.Pointer)(unsafe.Pointer(recent.columns)), uintptr(rec.table())*unsafe.Sizeof(records)))
			if c != nil && uint64(rec)>>40 == uint64(e)>>32 {
				return unsafe.Add(c.Data, uintptr(rec.row())*size)
			}
		}
		return nil
	})
}

// Peek returns a component for reading. If the entity is dead or lacks it, it
// returns nil, or panics if required is set.
func (w *World) Peek(e Entity, key TypeKey, required bool) unsafe.Pointer {
	r, typ := &w.ranges[0], key.place().Load()
	// A component that is there takes no further call.
	if i := int(uint32(e)); !required && i < r.records.n && typ != nil && typ.key == key && w.parallel == nil {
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
	if required && !typ.Visual && w.parallel == nil {
		*w.recent(key) = recentLookup{key, &w.Lookup(typ).columns}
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
