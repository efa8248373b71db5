package store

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
	w.meetSideTables(s)

	mark := w.Mark()
	for _, o := range w.watched {
		w.unsee(o, s, mark)
	}
	w.restoreTables(s, mark)
	w.Mark()
	w.Core = s.Core
	w.restoreResources(s)
	for _, l := range w.sideTableList {
		saved := at(s.sideTables, l.values.Type.ID)
		if saved == nil {
			saved = new(savedSideTable)
		}
		mark = w.Mark()
		l.authored.values.seal(mark)
		l.authored.writes.seal(mark)
		w.restoreSide(l, saved)
		w.load(&l.authored.values, &saved.values, w.now)
		w.load(&l.authored.writes, &saved.writes, w.now)
		w.Mark()
	}
	w.restoreQueues(s)
	for _, o := range w.watched {
		w.scan(o, false)
	}
	w.restores++
	w.Unlock()
}

// dropDoomedPresentation takes looks and visual children off the entities that
// the restore will remove, while their hooks can still read them.
func (w *World) dropDoomedPresentation(s *Snapshot) {
	if len(w.sideTableList) == 0 && w.Len(1) == 0 {
		return
	}
	live, saved := &w.ranges[0].records, &s.records
	live.seal(w.Mark())
	for chunk := range live.chunks {
		if !live.differs(saved, chunk) {
			continue
		}
		for i, hi := live.chunkRows(chunk); i < hi; i++ {
			now, then := Rows[record](live)[i], savedRow[record](saved, i)
			switch e := Entity(now.generation())<<32 | Entity(i); {
			case now.table() == 0:
			case now.generation() != then.generation():
				w.leave(e)
			case w.jump.loaded && now.table() != then.table():
				w.suspectEntity(e)
			}
		}
	}
}

func (w *World) restoreTables(s *Snapshot, mark uint64) {
	// Every entity leaves the indexes before any returns, as it may change tables.
	w.eachIndexed(func(t *Table, i int) {
		c, saved := &t.Columns[i], at(s.tables, int(t.id)).column(i)
		c.seal(mark)
		if c.whole.version != saved.Version {
			w.reindex(t, c, func(chunk int) bool { return c.differs(saved, chunk) }, false)
			c.replaced = append(c.replaced[:0], c.chunks...)
			c.reloaded = true
		}
	})
	w.load(&w.ranges[0].records, &s.records, mark)
	w.load(&w.ranges[0].free, &s.free, mark)
	for _, t := range w.Tables() {
		saved := at(s.tables, int(t.id))
		if t.Visual || saved == nil && t.Len() == 0 {
			continue
		}
		if saved == nil {
			w.load(&t.entities, &noColumn, mark)
		} else {
			t.reserve(saved.entities.Len)
			w.load(&t.entities, &saved.entities, mark)
		}
		for i := range t.Columns {
			w.load(&t.Columns[i], saved.column(i), mark)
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
	for _, t := range w.Tables() {
		for i := 0; t.observed && !t.Visual && i < len(t.Columns); i++ {
			if t.Columns[i].Type.Key != nil {
				visit(t, i)
			}
		}
	}
}

func (w *World) restoreQueues(s *Snapshot) {
	for _, c := range w.events.channels {
		c.ticks.remove(0, len(c.ticks.stamps))
	}
	w.dropIdleStandIns()
	for i := range s.queues {
		if saved := &s.queues[i]; saved.typ.standsIn == nil {
			w.channel(saved.typ, saved.topic).ticks.copyFrom(&saved.Queue)
		}
	}
	// Last, as their types may be known by now, and their channels listed above as empty.
	for i := range s.queues {
		if saved := &s.queues[i]; saved.typ.standsIn != nil && saved.Values.n > 0 {
			w.restoreStandIn(saved)
		}
	}
}
