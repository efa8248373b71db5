package store

import (
	"fmt"
	"unsafe"
)

// Entity is a generation in the high half and an index in the low half. The top
// bit of the index marks the range of entities that exist only for show.
type Entity uint64

const visualBit = 1 << 31

// Range returns 0 for a simulation entity and 1 for a visual one.
func (e Entity) Range() int { return int(uint32(e) >> 31) }

// Index returns the entity's slot within its range. Slots are dense and reused.
func (e Entity) Index() int { return int(uint32(e) &^ visualBit) }

// Visual reports whether the entity exists only for show.
func (e Entity) Visual() bool { return e&visualBit != 0 }

func (e Entity) generation() uint32 { return uint32(e >> 32) }

func (e Entity) String() string {
	switch {
	case e == 0:
		return "no entity"
	case e.Visual():
		return fmt.Sprintf("visual entity %dv%d", e.Index(), e.generation())
	}
	return fmt.Sprintf("entity %dv%d", e.Index(), e.generation())
}

// Limits that follow from the size of a record.
const (
	// MaxEntities is the most entities in each range.
	MaxEntities   = 1 << 24
	maxTables     = 1 << 16
	maxGeneration = 1<<24 - 1 // after which a slot's generations start again
)

// record says where an entity is: 24 bits of generation, 16 of table and 24 of
// row, so that a lookup reads one word. A free slot is 0.
type record uint64

func newRecord(e Entity, t *Table, row int) record {
	return record(e.generation())<<40 | record(t.id)<<24 | record(row)
}

func (r record) generation() uint32 { return uint32(r >> 40) }
func (r record) table() int         { return int(uint16(r >> 24)) }
func (r record) row() int           { return int(r & (MaxEntities - 1)) }

var recordType = TypeOf[record]()

// entityRange issues ids.
type entityRange struct {
	records Column
	free    Column // the ids to issue next, last first
}

func newEntityRange() entityRange { return entityRange{newColumn(recordType), newColumn(entityType)} }

func (r *entityRange) record(index int) *record {
	return (*record)(unsafe.Add(r.records.Data, uintptr(index)*unsafe.Sizeof(record(0))))
}

// find returns the record of a living entity, or nil.
func (w *World) find(e Entity) *record {
	r := &w.ranges[e.Range()]
	if e.Index() < r.records.n {
		if rec := r.record(e.Index()); rec.generation() == e.generation() && rec.table() != 0 {
			return rec
		}
	}
	return nil
}

func (w *World) mustFind(e Entity, action string) *record {
	rec := w.find(e)
	if rec == nil || e.Visual() && w.Phase == Tick {
		w.failEntity(e, action)
	}
	return rec
}

func (w *World) failEntity(e Entity, action string) {
	switch {
	case e == 0:
		w.Fail("%s was given the zero Entity; store the value that Spawn returns", action)
	case e.Visual() && w.Phase == Tick:
		w.Fail("%s on %v, which the simulation may not see; send an event and act on it in update", action, e)
	}
	w.Fail("%s on %v, which was despawned; check w.Alive(e) before using an entity kept from earlier", action, e)
}

// Alive reports whether e exists.
func (w *World) Alive(e Entity) bool { return w.find(e) != nil }

// Locate returns the table and row of an entity; a nil table if it is dead.
func (w *World) Locate(e Entity) (*Table, int) {
	if rec := w.find(e); rec != nil {
		return w.tables[rec.table()], rec.row()
	}
	return nil, 0
}

// Len returns the number of living entities in a range.
func (w *World) Len(entityRange int) int {
	return w.ranges[entityRange].records.n - w.ranges[entityRange].free.n
}

// Slots returns one more than the highest index issued in a range.
func (w *World) Slots(entityRange int) int { return w.ranges[entityRange].records.n }

// Begin adds an entity in a new row of t. The caller fills each component, through
// [World.SpawnSlot], and then calls [World.Finish].
func (w *World) Begin(t *Table) (e Entity, row int) {
	r := &w.ranges[t.id&1]
	if r.free.n == 0 {
		r.addSlot(t.id&1, w.now)
	}
	n := r.free.n - 1
	e, row = Rows[Entity](&r.free)[n], t.entities.n
	r.free.Touch(n, w.now)
	r.records.Touch(e.Index(), w.now)
	r.free.n, *r.record(e.Index()) = n, newRecord(e, t, row)
	t.addRow(e, w.now)
	return e, row
}

// addSlot makes one more id, as a free one.
func (r *entityRange) addSlot(entityRange int32, now uint64) {
	if r.records.n == MaxEntities {
		panic("ecs: a world holds at most 16,777,216 entities; look for a spawner that never stops")
	}
	e := 1<<32 | Entity(entityRange)<<31 | Entity(r.records.n)
	r.records.push(now)
	*(*Entity)(r.free.push(now)) = e
}

// retire frees an entity's id, and returns what its slot will be issued as.
func (r *entityRange) retire(e Entity, now uint64) Entity {
	return inline(func() Entity {
		n := r.free.n
		if n == r.free.cap {
			r.free.reserve(n + 1)
		}
		r.records.Touch(e.Index(), now)
		r.free.Touch(n, now)
		generation := e.generation() + 1
		if generation > maxGeneration {
			generation = 1
		}
		rec, slot, next := r.record(e.Index()), (*Entity)(unsafe.Add(r.free.Data, n*8)), Entity(generation)<<32|Entity(uint32(e))
		r.free.n, *rec, *slot = n+1, 0, next
		return next
	})
}

// ByIndex is a side table for entities of both ranges. It does not notice
// despawns: keep the entity in T where a stale entry would matter.
type ByIndex[T any] [2][]T

// At returns e's entry, growing the table to reach it.
func (b *ByIndex[T]) At(e Entity) *T { return slot(&b[e.Range()], e.Index()) }

// Peek returns e's entry, or nil if the table does not reach it.
func (b *ByIndex[T]) Peek(e Entity) *T {
	if s := b[e.Range()]; e.Index() < len(s) {
		return &s[e.Index()]
	}
	return nil
}
