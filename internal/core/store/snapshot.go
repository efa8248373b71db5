package store

import (
	"github.com/takt3d/takt/internal/core/value"
)

// Snapshot is a copy of the simulation. Snapshots share the chunks that are the
// same in them, and taking another into the same value reuses its memory.
type Snapshot struct {
	Core
	taken         bool
	records, free savedColumn
	tables        []*savedTable     // by Table.id
	tableList     []*savedTable     // in the order of World.Tables
	sideTables    []*savedSideTable // by Type.ID
	resources     []savedResource
	queues        []savedQueue
	hasher        value.Hasher
}

type savedTable struct {
	arch     *archetype
	entities savedColumn
	columns  []savedColumn
}

// column returns the ith column of a table that may be nil.
func (t *savedTable) column(i int) *savedColumn {
	if t == nil {
		return &noColumn
	}
	return &t.columns[i]
}

// savedSideTable is a side table's authored values.
type savedSideTable struct{ values, writes savedColumn }

type savedQueue struct {
	typ   *Type
	topic Topic
	Queue
}

// Taken reports whether s holds anything.
func (s *Snapshot) Taken() bool { return s.taken }

// Save copies the simulation into s.
func (w *World) Save(s *Snapshot) {
	w.settle()
	s.taken, s.Core = true, w.Core
	mark := w.Mark()
	w.save(&s.records, &w.ranges[0].records, mark)
	w.save(&s.free, &w.ranges[0].free, mark)
	for _, saved := range s.tableList {
		w.table(saved.arch, false) // so that one from another world is emptied below
	}
	s.tableList = s.tableList[:0]
	for _, t := range w.Tables() {
		if t.Visual || t.Len() == 0 && at(s.tables, int(t.id)) == nil {
			continue
		}
		saved := slot(&s.tables, int(t.id))
		if *saved == nil {
			*saved = &savedTable{arch: t.arch, columns: make([]savedColumn, len(t.Columns))}
		}
		s.tableList = append(s.tableList, *saved)
		w.save(&(*saved).entities, &t.entities, mark)
		for i := range t.Columns {
			w.save(&(*saved).columns[i], &t.Columns[i], mark)
		}
	}
	w.saveSideTables(s, mark)
	w.saveResources(s)
	w.saveQueues(s)
}

func (w *World) meetSideTables(s *Snapshot) {
	for _, saved := range s.sideTables {
		if saved != nil {
			w.sideTable(saved.values.typ)
		}
	}
}

func (w *World) saveSideTables(s *Snapshot, mark uint64) {
	w.meetSideTables(s)
	for _, l := range w.sideTableList {
		saved := slot(&s.sideTables, l.values.Type.ID)
		if *saved == nil {
			*saved = new(savedSideTable)
		}
		w.save(&(*saved).values, &l.authored.values, mark)
		w.save(&(*saved).writes, &l.authored.writes, mark)
	}
}

func (w *World) saveQueues(s *Snapshot) {
	for i, c := range w.events.channels {
		saved := slot(&s.queues, i)
		if saved.typ != c.typ || saved.topic != c.topic {
			*saved = savedQueue{c.typ, c.topic, newQueue(c.typ, c.topic)}
		}
		saved.copyFrom(&c.ticks)
	}
	s.queues = s.queues[:len(w.events.channels)]
}

// SnapshotOf returns the snapshot behind an *ecs.Snapshot. Package ecs sets it.
var SnapshotOf func(snapshot any) *Snapshot
