package store

import "slices"

// jump is a move through time, by restores and ticks with no frame between them.
type jump struct {
	depth int
	// Entities that a restore took away, and that a later tick may bring back.
	absent []absentee
	// mispredicted says that an id may come back as another entity.
	mispredicted bool
}

type absentee struct {
	entity Entity
	table  *Table
}

// Jump runs restores and ticks, and shows frames only the difference that they make together:
// the change logs get each net change once, and an entity that is there both
// before and after keeps what frames gave it.
func (w *World) Jump(travel func()) {
	w.jump.depth++
	defer func() { w.jump.depth-- }()
	if travel(); w.jump.depth == 1 {
		w.land()
	}
}

// Correct runs a rollback: a restore, and ticks up to the one that the world is on.
func (w *World) Correct(rollback func()) {
	w.jump.mispredicted = true
	w.Jump(func() {
		if w.Corrector == nil {
			rollback()
		} else {
			w.Corrector(rollback)
		}
	})
}

// leave takes the presentation off an entity that a restore is about to remove.
// Within a longer jump it is put by instead.
func (w *World) leave(e Entity) {
	mayReturn := w.jump.depth > 1
	if table, _ := w.Locate(e); mayReturn {
		w.jump.absent = append(w.jump.absent, absentee{e, table})
	} else {
		w.cutRelations(e, true)
	}
	for _, l := range w.lookList {
		// What a tick authored, it will author again.
		if row := l.row(e); mayReturn && row >= 0 && at(Rows[authoredWrite](&l.authored.writes), e.Index()).entity != e {
			l.values.Type.Copy(l.putBy.push(0), l.values.At(row), 1)
			l.owners = append(l.owners, len(w.jump.absent)-1)
		}
		w.dropLook(l, e)
	}
}

func (w *World) land() {
	j := &w.jump
	w.Lock()
	for i, a := range j.absent {
		if table, _ := w.Locate(a.entity); table == nil || j.mispredicted && !covers(table, a.table) && !covers(a.table, table) {
			w.cutRelations(a.entity, true)
			j.absent[i].entity = 0
		}
	}
	for _, l := range w.lookList {
		for i, owner := range l.owners {
			if e := j.absent[owner].entity; e != 0 && l.row(e) < 0 {
				w.reviveLook(l, e, l.putBy.At(i))
			}
		}
		l.putBy.resize(0)
		l.owners = l.owners[:0]
	}
	j.absent, j.mispredicted = j.absent[:0], false
	w.Unlock()
	for _, o := range w.watched {
		w.logJump(o)
	}
}

// covers reports whether a has every type that b has.
func covers(a, b *Table) bool {
	return !slices.ContainsFunc(b.arch.types, func(typ *Type) bool { return a.Column(typ) == nil })
}
