package store

// nothing stands for a column that a snapshot lacks.
var nothing Column

// Restore returns the simulation to a snapshot, which may come from another world.
func (w *World) Restore(s *Snapshot) {
	w.MustBeIdle("Restore")
	if !s.taken {
		w.Fail("the snapshot is empty; fill it with w.Snapshot first")
	}
	w.settle()
	w.Jump(func() { w.restore(s) })
}

func (w *World) restore(s *Snapshot) {
	w.Lock()
	w.dropDoomedPresentation(s)
	for _, saved := range s.tableList {
		w.table(saved.arch, false)
	}
	w.meetLooks(s)

	mark := w.Mark()
	for _, o := range w.watched {
		w.unsee(o, s, mark)
	}
	w.restoreTables(s, mark)
	w.Mark()
	w.Core = s.Core
	w.restoreResources(s)
	for _, l := range w.lookList {
		saved := at(s.looks, l.values.Type.ID)
		if saved == nil {
			saved = new(authored)
		}
		mark = w.Mark()
		l.authored.values.seal(mark)
		l.authored.writes.seal(mark)
		w.restoreLook(l, saved)
		w.load(&l.authored.values, &saved.values, w.now)
		w.load(&l.authored.writes, &saved.writes, w.now)
		w.Mark()
	}
	for _, c := range w.events.channels {
		c.ticks.remove(0, len(c.ticks.stamps))
	}
	for i := range s.queues {
		saved := &s.queues[i]
		w.channel(saved.typ, saved.topic).ticks.copyFrom(&saved.Queue)
	}
	for _, o := range w.watched {
		w.scan(o, false)
	}
	w.restores++
	w.Unlock()
}

// dropDoomedPresentation takes looks and visual children off the entities that
// the restore will remove, while their hooks can still read them.
func (w *World) dropDoomedPresentation(s *Snapshot) {
	if len(w.lookList) == 0 && w.Len(1) == 0 {
		return
	}
	live, saved := &w.ranges[0].records, &s.entities.records
	live.seal(w.Mark())
	for chunk := range live.chunks {
		if !live.differs(saved, chunk) {
			continue
		}
		for i, hi := live.chunkRows(chunk); i < hi; i++ {
			now, then := Rows[record](live)[i], at(Rows[record](saved), i)
			switch e := Entity(now.generation())<<32 | Entity(i); {
			case now.table() == 0:
			case now.generation() != then.generation():
				w.leave(e)
			case w.jump.loaded && now.table() != then.table():
				w.doubt(e)
			}
		}
	}
}

// load copies a saved column back. The caller takes a mark before the next write.
func (w *World) load(dst, saved *Column, mark uint64) {
	dst.seal(mark)
	dst.copyFrom(saved, mark)
	for _, chunk := range saved.recent {
		dst.stamps[chunk], dst.latest = mark, mark
	}
	dst.sealed = mark + 1
}

func savedColumn(t *Table, i int) *Column {
	if t == nil {
		return &nothing
	}
	return &t.Columns[i]
}

func (w *World) restoreTables(s *Snapshot, mark uint64) {
	// Every entity leaves the indexes before any returns, as it may change tables.
	w.eachIndexed(func(t *Table, i int) {
		c, saved := &t.Columns[i], savedColumn(at(s.tables, int(t.id)), i)
		if c.seal(mark); c.whole.version != saved.whole.version {
			w.reindex(t, c, func(chunk int) bool { return c.differs(saved, chunk) }, false)
			c.replaced = append(c.replaced[:0], c.chunks...)
			c.reloaded = true
		}
	})
	w.load(&w.ranges[0].records, &s.entities.records, mark)
	w.load(&w.ranges[0].free, &s.entities.free, mark)
	for _, t := range w.ordered {
		saved := at(s.tables, int(t.id))
		if t.Visual || saved == nil && t.Len() == 0 {
			continue
		}
		if saved == nil {
			w.load(&t.entities, &nothing, mark)
		} else {
			t.reserve(saved.Len())
			w.load(&t.entities, &saved.entities, mark)
		}
		for i := range t.Columns {
			w.load(&t.Columns[i], savedColumn(saved, i), mark)
		}
	}
	w.eachIndexed(func(t *Table, i int) {
		if c := &t.Columns[i]; c.reloaded {
			w.reindex(t, c, func(chunk int) bool { return at(c.replaced, chunk).version != c.chunks[chunk].version }, true)
			c.reloaded = false
		}
	})
}

func (w *World) eachIndexed(visit func(t *Table, column int)) {
	for _, t := range w.ordered {
		for i := 0; t.observed && !t.Visual && i < len(t.Columns); i++ {
			if t.Columns[i].Type.Key != nil {
				visit(t, i)
			}
		}
	}
}

func (w *World) restoreResources(s *Snapshot) {
	for _, r := range w.stateful {
		r.present = false
	}
	for _, saved := range s.resources {
		r := w.resource(saved.typ, false)
		if r.present = true; r.custom != nil {
			r.custom.LoadState(saved.custom)
		} else {
			r.typ.Copy(r.ptr, saved.ptr, 1)
		}
	}
	for _, r := range w.stateful {
		if !r.present {
			r.typ.Zero(r.ptr, 1)
		}
	}
}
