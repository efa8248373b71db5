package store

import "unsafe"

// Lookup leads from a simulation entity straight to its row of one type.
type Lookup struct {
	records *Column
	columns []*Column // by Table.id; as long as the world's tables
	world   *World
	typ     *Type
}

// Lookup returns the lookup of a type, which stays good for the life of the world.
func (w *World) Lookup(typ *Type) *Lookup {
	w.MustBeSerial("NewLookup")
	if typ.Visual {
		w.Fail("%s is presentation, which a Lookup does not reach; use ecs.Get", typ.Name)
	}
	place := slot(&w.lookups, typ.ID)
	if *place == nil {
		*place = &Lookup{records: &w.ranges[0].records, world: w, typ: typ, columns: make([]*Column, 1)}
		for _, t := range w.created {
			(*place).learn(t)
		}
	}
	return *place
}

func (l *Lookup) learn(t *Table) { *slot(&l.columns, int(t.id)) = t.Column(l.typ) }

// Find returns e's component, or nil. It makes no call, so that a loop of lookups
// keeps its registers and has many cache misses in flight at once.
func (l *Lookup) Find(e Entity, size uintptr) unsafe.Pointer {
	return inline(func() unsafe.Pointer {
		// The bit of the visual range puts such an entity out of bounds.
		if i := uintptr(uint32(e)); i < uintptr(l.records.n) {
			rec := *(*record)(unsafe.Add(l.records.Data, i*unsafe.Sizeof(record(0))))
			// No bounds check: learn gives every table a place.
			c := *(**Column)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(l.columns)), uintptr(rec.table())*unsafe.Sizeof(l.records)))
			if c != nil && uint64(rec)>>40 == uint64(e)>>32 {
				return unsafe.Add(c.Data, uintptr(rec.row())*size)
			}
		}
		return nil
	})
}

// inline calls f: a function literal that is called once has a far larger inlining budget than a method.
func inline[T any](f func() T) T { return f() }

// Missing panics because Find gave nil. It has a result so that callers can panic
// on it, which tells the compiler that the call does not return.
func (l *Lookup) Missing(e Entity) string {
	if e.Visual() {
		l.world.Fail("a Lookup reaches only simulation entities, and was given %v; use ecs.Get", e)
	}
	l.world.FailMissing(e, l.typ, "Get")
	return ""
}
