package store

import (
	"slices"
	"unsafe"
)

// sideTable stores one presentation type beside the tables, so that adding one moves
// no row of the simulation.
//
// What a spawn, a tick or setup gave a simulation entity is also kept as its
// authored value. Snapshots carry those, unhashed, so that an entity which a
// rollback revives looks as it did, while what frames wrote is left alone.
type sideTable struct {
	values   Column
	entities []Entity
	rows     ByIndex[int32] // row + 1
	authored authored

	// What frames gave to entities that are absent for part of a jump.
	stash  Column
	owners []Entity
}

// authored is indexed by entity slot.
type authored struct{ values, writes Column }

type authoredWrite struct {
	entity Entity // 0 if there is no value
	serial uint64
}

var authoredWriteType = TypeOf[authoredWrite]()

func newAuthored(typ *Type) authored { return authored{newColumn(typ), newColumn(authoredWriteType)} }

func (w *World) sideTable(typ *Type) *sideTable {
	place := slot(&w.sideTables, typ.ID)
	if *place == nil {
		w.admit(typ)
		*place = &sideTable{values: newColumn(typ), authored: newAuthored(typ), stash: newColumn(typ)}
		w.sideTableList = append(slices.Clip(w.sideTableList), *place)
		slices.SortFunc(w.sideTableList, func(a, b *sideTable) int { return byName(a.values.Type, b.values.Type) })
	}
	return *place
}

// Presented returns every value of a presentation type, and the entity of each row.
func (w *World) Presented(typ *Type) (*Column, []Entity) {
	l := w.sideTable(typ)
	return &l.values, l.entities
}

// row returns where a living entity's value is, or -1.
func (l *sideTable) row(e Entity) int { return int(at(l.rows[e.Range()], e.Index())) - 1 }

// isFromFrames reports whether a living entity has a value that no snapshot holds.
func (l *sideTable) isFromFrames(e Entity) bool {
	return l.row(e) >= 0 && at(Rows[authoredWrite](&l.authored.writes), e.Index()).entity != e
}

func (l *sideTable) add(e Entity, now uint64) {
	l.values.push(now)
	l.entities = append(l.entities, e)
	*l.rows.At(e) = int32(len(l.entities))
}

func (w *World) sideSlot(e Entity, typ *Type) (ptr unsafe.Pointer, added bool) {
	l := w.sideTable(typ)
	// Whether it is there is presentation, so a tick must not be able to tell by a panic.
	added = l.row(e) < 0
	if added && w.locks > 0 && w.Phase != Tick {
		w.mustBeUnlocked("adding " + typ.Name)
	}
	if added {
		l.add(e, w.now)
	}
	l.values.Touch(l.row(e), w.now)
	return l.values.At(l.row(e)), added
}

func (w *World) dropSide(l *sideTable, e Entity) {
	row := l.row(e)
	if row < 0 {
		return
	}
	w.removing(e, l.values.Type, l.values.At(row))
	last := len(l.entities) - 1
	l.values.swapRemove(row, w.now)
	l.entities[row] = l.entities[last]
	*l.rows.At(l.entities[row]) = int32(row + 1)
	*l.rows.At(e), l.entities = 0, l.entities[:last]
}

// author keeps e's present value for snapshots.
func (w *World) author(l *sideTable, e Entity) {
	if e.Visual() {
		return
	}
	a, i := &l.authored, e.Index()
	a.values.extend(i+1, w.now)
	a.writes.extend(i+1, w.now)
	w.serial++
	Rows[authoredWrite](&a.writes)[i] = authoredWrite{e, w.serial}
	a.values.Type.Copy(a.values.At(i), l.values.At(l.row(e)), 1)
	a.values.Touch(i, w.now)
	a.writes.Touch(i, w.now)
}

func (l *sideTable) forget(e Entity, now uint64) {
	a, i := &l.authored, e.Index()
	if writes := Rows[authoredWrite](&a.writes); at(writes, i).entity == e {
		writes[i] = authoredWrite{}
		a.values.Type.Zero(a.values.At(i), 1)
		a.values.Touch(i, now)
		a.writes.Touch(i, now)
	}
}

// restoreSide applies the authored values that differ from the present ones. The
// tables have been restored already.
func (w *World) restoreSide(l *sideTable, saved *savedSideTable) {
	live := &l.authored
	now := Rows[authoredWrite](&live.writes)
	for chunk := range chunkCount(max(len(now), saved.writes.Len)) {
		if !live.writes.differs(&saved.writes, chunk) {
			continue
		}
		for i := chunk * ChunkLen; i < (chunk+1)*ChunkLen; i++ {
			switch old, wanted := at(now, i), savedRow[authoredWrite](&saved.writes, i); {
			case old == wanted:
			case wanted.entity != 0:
				w.reviveSide(l, wanted.entity, saved.values.at(i))
			case w.Alive(old.entity):
				w.dropSide(l, old.entity)
			}
		}
	}
}

func (w *World) reviveSide(l *sideTable, e Entity, value unsafe.Pointer) {
	added := l.row(e) < 0
	if added {
		l.add(e, w.now)
	}
	l.values.Type.Copy(l.values.At(l.row(e)), value, 1)
	l.values.Touch(l.row(e), w.now)
	if added {
		w.added(e, l.values.Type)
	}
}
