package store

import (
	"slices"
	"unsafe"
)

// Table holds the entities of one range that have the same simulation components.
type Table struct {
	byType   []*Column // by Type.ID
	Columns  []Column  // by type name
	entities Column
	edges    []*Table // by Type.ID: this table with that type added or removed
	id       int32
	Visual   bool // holds entities that exist only for show
	observed bool // one of its types has an observer
	arch     *archetype
	// The chunks in which every column was last stamped, at the end and elsewhere.
	// Spawns and despawns come in runs, so this mostly spares a visit to each.
	tail, hole stampedChunk
}

type stampedChunk struct {
	chunk uint
	at    uint64
}

var entityType = TypeOf[Entity]()

func tableID(a *archetype, visual bool) int {
	if visual {
		return a.id*2 + 1
	}
	return a.id * 2
}

func newTable(a *archetype, visual bool) *Table {
	t := &Table{arch: a, id: int32(tableID(a, visual)), Visual: visual, entities: newColumn(entityType)}
	t.Columns = make([]Column, len(a.types))
	for i, typ := range a.types {
		t.Columns[i] = newColumn(typ)
		*slot(&t.byType, typ.ID) = &t.Columns[i]
	}
	return t
}

// Len returns the number of rows.
func (t *Table) Len() int { return t.entities.n }

// Entities returns the entity of each row.
func (t *Table) Entities() []Entity { return Rows[Entity](&t.entities) }

// Column returns the column of a type, or nil.
func (t *Table) Column(typ *Type) *Column { return at(t.byType, typ.ID) }

// Slot returns where a row keeps a type that the table has.
func (t *Table) Slot(typ *Type, row int) unsafe.Pointer { return t.byType[typ.ID].At(row) }

// addRow adds a row to every column. The caller fills in the components.
func (t *Table) addRow(e Entity, now uint64) int {
	return inline(func() int {
		row := t.entities.n
		if row == t.entities.cap {
			t.reserve(row + 1)
		}
		if !t.tail.covers(row, now) {
			t.touchChunk(&t.tail, row, now)
		}
		columns, entity := t.Columns, (*Entity)(unsafe.Add(t.entities.Data, row*8))
		for i := range columns {
			columns[i].n = row + 1
		}
		t.entities.n, *entity = row+1, e
		return row
	})
}

func (s *stampedChunk) covers(row int, now uint64) bool {
	return s.chunk == uint(row)/ChunkLen && s.at == now
}

func (t *Table) touchChunk(last *stampedChunk, row int, now uint64) {
	*last = stampedChunk{uint(row) / ChunkLen, now}
	t.entities.Touch(row, now)
	for i := range t.Columns {
		t.Columns[i].Touch(row, now)
	}
}

// reserve keeps every column at least as roomy as the entities'.
func (t *Table) reserve(rows int) {
	t.entities.reserve(rows)
	for i := range t.Columns {
		t.Columns[i].reserve(t.entities.cap)
	}
}

// tableOrder depends only on type names, so that the order of a query is the
// same whatever the world's history. Visual tables come last.
func tableOrder(a, b *Table) int {
	switch {
	case a.Visual == b.Visual:
		return slices.CompareFunc(a.arch.types, b.arch.types, byName)
	case a.Visual:
		return 1
	}
	return -1
}

func (w *World) table(a *archetype, visual bool) *Table {
	place := slot(&w.tables, tableID(a, visual))
	if *place != nil {
		return *place
	}
	for _, typ := range a.types {
		w.admit(typ)
	}
	t := newTable(a, visual)
	*place = t
	for _, l := range w.lookups {
		if l != nil {
			l.learn(t)
		}
	}
	t.observed = slices.ContainsFunc(a.types, func(typ *Type) bool { return at(w.observers, typ.ID) != nil })
	w.created = append(w.created, t)
	return t
}

// admit checks a type the first time that a world stores it.
func (w *World) admit(typ *Type) {
	typ.MustBeState()
	if other := w.named[typ.qualified]; other != nil && other != typ {
		w.Fail("two types in one package are both called %s; rename one, since files and hashes know types by name", typ.Name)
	}
	w.named[typ.qualified] = typ
	if typ.Key != nil || typ.Mend != nil || typ.Deep {
		w.observer(typ)
	}
}

// toggled returns the table with typ added if t lacks it, or removed if t has it.
func (w *World) toggled(t *Table, typ *Type) *Table {
	if next := at(t.edges, typ.ID); next != nil {
		return next
	}
	types := slices.DeleteFunc(slices.Clone(t.arch.types), func(other *Type) bool { return other == typ })
	if len(types) == len(t.arch.types) {
		types = append(types, typ)
	}
	next := w.table(archetypeOf(types), t.Visual)
	*slot(&t.edges, typ.ID) = next
	return next
}

// Tables returns every table in query order, empty ones included.
func (w *World) Tables() []*Table {
	if len(w.ordered) < len(w.created) {
		w.ordered = withTables(w.ordered, slices.Clone(w.created[len(w.ordered):]))
	}
	return w.ordered
}

// withTables merges more tables into an ordered list. It makes a new slice, so
// that a loop over the old one is not disturbed.
func withTables(ordered, more []*Table) []*Table {
	slices.SortFunc(more, tableOrder)
	merged := make([]*Table, 0, len(ordered)+len(more))
	for _, t := range more {
		before, _ := slices.BinarySearchFunc(ordered, t, tableOrder)
		merged, ordered = append(append(merged, ordered[:before]...), t), ordered[before:]
	}
	return append(merged, ordered...)
}
