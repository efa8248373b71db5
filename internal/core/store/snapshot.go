package store

import (
	"slices"
	"unsafe"

	"github.com/takt3d/takt/internal/core/value"
)

// Snapshot is a copy of the simulation. Taking another into the same value
// copies only what differs.
type Snapshot struct {
	Core
	taken     bool
	entities  entityRange
	tables    []*Table    // by Table.id
	tableList []*Table    // in the order of World.ordered
	looks     []*authored // by Type.ID
	resources []savedResource
	queues    []savedQueue
	hasher    value.Hasher
}

type savedResource struct {
	typ    *Type
	ptr    unsafe.Pointer
	custom Saved
}

type savedQueue struct {
	typ   *Type
	topic Topic
	Queue
}

// Taken reports whether s holds anything.
func (s *Snapshot) Taken() bool { return s.taken }

func (w *World) save(dst, src *Column, mark uint64) {
	src.seal(mark)
	dst.copyFrom(src, 0)
	dst.recent = dst.recent[:0]
	if src.latest >= w.tickMark {
		for chunk, stamp := range src.stamps[:len(src.chunks)] {
			if stamp >= w.tickMark {
				dst.recent = append(dst.recent, int32(chunk))
			}
		}
	}
}

// Save copies the simulation into s.
func (w *World) Save(s *Snapshot) {
	w.settle()
	if !s.taken {
		s.taken, s.entities = true, newEntityRange()
	}
	s.Core = w.Core
	mark := w.Mark()
	w.save(&s.entities.records, &w.ranges[0].records, mark)
	w.save(&s.entities.free, &w.ranges[0].free, mark)
	for _, saved := range s.tableList {
		w.table(saved.arch, false) // so that one from another world is emptied below
	}
	for _, t := range w.ordered {
		if t.Visual || t.Len() == 0 && at(s.tables, int(t.id)) == nil {
			continue
		}
		saved := slot(&s.tables, int(t.id))
		if *saved == nil {
			*saved = newTable(t.arch, false)
			i, _ := slices.BinarySearchFunc(s.tableList, t, tableOrder)
			s.tableList = slices.Insert(s.tableList, i, *saved)
		}
		w.save(&(*saved).entities, &t.entities, mark)
		for i := range t.Columns {
			w.save(&(*saved).Columns[i], &t.Columns[i], mark)
		}
	}
	w.saveLooks(s, mark)
	w.saveResources(s)
	w.saveQueues(s)
}

func (w *World) meetLooks(s *Snapshot) {
	for _, saved := range s.looks {
		if saved != nil {
			w.look(saved.values.Type)
		}
	}
}

func (w *World) saveLooks(s *Snapshot, mark uint64) {
	w.meetLooks(s)
	for _, l := range w.lookList {
		saved := slot(&s.looks, l.values.Type.ID)
		if *saved == nil {
			*saved = new(newAuthored(l.values.Type))
		}
		w.save(&(*saved).values, &l.authored.values, mark)
		w.save(&(*saved).writes, &l.authored.writes, mark)
	}
}

func (w *World) saveResources(s *Snapshot) {
	n := 0
	for _, r := range w.stateful {
		if !r.present {
			continue
		}
		saved := slot(&s.resources, n)
		if n++; saved.typ != r.typ {
			*saved = savedResource{typ: r.typ, ptr: r.typ.New()}
		}
		if r.custom != nil {
			saved.custom = r.custom.SaveState(saved.custom)
		} else {
			r.typ.Copy(saved.ptr, r.ptr, 1)
		}
	}
	s.resources = s.resources[:n]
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
