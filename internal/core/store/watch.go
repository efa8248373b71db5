package store

import "slices"

// watch finds which values really changed, by keeping the hash of each and
// checking the chunks that were stamped.
type watch struct {
	seen   ByIndex[sighting]
	mark   uint64
	listed ByIndex[uint64] // the last call of Changes that listed the entity
	calls  uint64

	// What frames last knew of the slots that the present jump has touched.
	before []earlier
	noted  ByIndex[bool]
}

// A sighting is the entity that has the type in some slot, or 0, and its value's hash.
type sighting struct {
	entity Entity
	hash   uint64
}

type earlier struct {
	slot Entity // any entity of it
	sighting
}

func (w *World) see(o *observer, slot Entity, now sighting) {
	seen := o.watch.seen.At(slot)
	if w.jump.depth > 0 && !*o.watch.noted.At(slot) {
		*o.watch.noted.At(slot) = true
		o.watch.before = append(o.watch.before, earlier{slot, *seen})
	}
	*seen = now
}

// unsee forgets the rows that a restore will replace. A scan then finds those that are still there.
func (w *World) unsee(o *observer, s *Snapshot, mark uint64) {
	for _, t := range w.Tables() {
		c := t.Column(o.typ)
		if c == nil || t.Visual {
			continue
		}
		saved := at(s.tables, int(t.id)).column(slices.Index(t.arch.types, o.typ))
		c.seal(mark)
		if c.whole.version == saved.Version {
			continue
		}
		for chunk := range chunkCount(c.n) {
			for row, hi := c.chunkRows(chunk); row < hi && c.differs(saved, chunk); row++ {
				w.see(o, t.Entities()[row], sighting{})
			}
		}
	}
}

// logJump tells frames what a jump has changed in all.
func (w *World) logJump(o *observer) {
	log := func(topic Topic, e Entity) {
		if e != 0 {
			*(*Entity)(w.pushToFrames(&w.channel(o.typ, topic).frames)) = e
		}
	}
	for _, then := range o.watch.before {
		*o.watch.noted.At(then.slot) = false
		now := *o.watch.seen.At(then.slot)
		if t := w.jump.suspect(now.entity); now.entity != then.entity || t != nil && t.lost {
			log(Removed, then.entity)
			log(Added, now.entity)
		} else if now.hash != then.hash {
			log(Changed, now.entity)
		}
	}
	o.watch.before = o.watch.before[:0]
}

// Watch starts logging additions, changes and removals of a type. The entities
// that have it already are logged as added.
func (w *World) Watch(typ *Type) {
	if w.Phase == Tick {
		w.Fail("Watch must not depend on what a tick does; call it in setup")
	}
	if o := w.observer(typ); o.watch == nil {
		o.watch = new(watch)
		w.watched = append(w.watched, o)
		w.scan(o, false)
		for _, seen := range slices.Concat(o.watch.seen[:]...) {
			if seen.entity != 0 {
				w.logChange(typ, Added, seen.entity)
			}
		}
	}
}

func (w *World) scan(o *observer, log bool) {
	since := o.watch.mark
	o.watch.mark = w.Mark()
	if l := at(w.sideTables, o.typ.ID); l != nil {
		w.scanColumn(o, &l.values, l.entities, since, log)
	}
	for _, t := range w.Tables() {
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
			e := entities[row]
			if now := (sighting{e, w.hasher.Hash(o.typ.Plan, c.At(row), 1)}); now != *o.watch.seen.At(e) {
				w.see(o, e, now)
				if log {
					w.logChange(o.typ, Changed, e)
				}
			}
		}
	}
}

func (w *World) logChange(typ *Type, topic Topic, e Entity) {
	c, simulated := w.channel(typ, topic), !typ.Visual && !e.Visual()
	s := w.tickStamp()
	jumping := w.jump.depth > 0
	s.published = jumping || w.Phase != Tick || !simulated
	if s.published && !jumping {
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
