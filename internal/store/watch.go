package store

// watch finds which values really changed, by keeping the hash of each and
// checking the chunks that were stamped.
type watch struct {
	seen   ByIndex[uint64]
	mark   uint64
	listed ByIndex[uint64] // the last call of Changes that listed the entity
	calls  uint64
}

// Watch starts logging additions, changes and removals of a type.
func (w *World) Watch(typ *Type) {
	if w.Phase == Tick {
		w.Fail("Watch must not depend on what a tick does; call it in setup")
	}
	if o := w.observer(typ); o.watch == nil {
		o.watch = new(watch)
		w.watched = append(w.watched, o)
		w.scan(o, false)
	}
}

func (w *World) scan(o *observer, log bool) {
	since := o.watch.mark
	o.watch.mark = w.Mark()
	if l := at(w.looks, o.typ.ID); l != nil {
		w.scanColumn(o, &l.values, l.entities, since, log)
	}
	for _, t := range w.ordered {
		w.scanColumn(o, t.Column(o.typ), t.Entities(), since, log)
	}
}

func (w *World) scanColumn(o *observer, c *Column, entities []Entity, since uint64, log bool) {
	if !c.WrittenSince(since) {
		return
	}
	for chunk := range chunkCount(c.n) {
		if c.stamps[chunk] < since {
			continue
		}
		for row, hi := c.chunkRows(chunk); row < hi; row++ {
			hash, seen := w.hasher.Hash(o.typ.Plan, c.At(row), 1), o.watch.seen.At(entities[row])
			if hash != *seen && log {
				w.logChange(o.typ, Changed, entities[row])
			}
			*seen = hash
		}
	}
}

func (w *World) logChange(typ *Type, topic Topic, e Entity) {
	c, simulated := w.channel(typ, topic), !typ.Visual && !e.Visual()
	s := w.tickStamp()
	if s.published = w.Phase != Tick || !simulated; s.published {
		*(*Entity)(w.pushToFrames(&c.frames)) = e
	}
	if simulated {
		*(*Entity)(c.ticks.push(s)) = e
	}
}

// Changes yields, once each, the entities in a log that the running system has
// not seen. Added and Changed leave out those that no longer have the type.
func (w *World) Changes(typ *Type, topic Topic, yield func(Entity) bool) {
	w.MustBeSerial("reading changes")
	o := at(w.observers, typ.ID)
	if o == nil || o.watch == nil {
		w.Fail("changes to %s are not being logged; call ecs.Watch[%s](w) in setup", typ.Name, typ.Type.Name())
	}
	if w.Phase == Outside && w.locks == 0 {
		w.settle()
	}
	o.watch.calls++
	call := o.watch.calls
	for q, i, end := w.Unread(typ, topic); i < end; i++ {
		e := *(*Entity)(q.Values.At(i))
		if topic != Removed {
			if w.Raw(e, typ) == nil || *o.watch.listed.At(e) == call {
				continue
			}
			*o.watch.listed.At(e) = call
		}
		if !yield(e) {
			return
		}
	}
}
