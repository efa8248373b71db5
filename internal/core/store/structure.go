package store

import (
	"slices"
	"unsafe"
)

// Component is a value on its way into the world.
type Component struct {
	Type  *Type
	Value unsafe.Pointer
}

// Root returns the table of entities with no components, from which a spawn starts.
func (w *World) Root(visual bool) *Table {
	if w.locks > 0 {
		w.mustBeUnlocked("spawning")
	}
	if !visual {
		return w.roots[0]
	}
	if w.Phase == Tick {
		w.Fail("fixedUpdate may not spawn visual entities, as a rollback would repeat them;" +
			" send an event and spawn from update")
	}
	return w.roots[1]
}

// With returns the table that has typ as well.
func (w *World) With(t *Table, typ *Type) *Table {
	if typ.Visual || t.Column(typ) != nil {
		return t
	}
	return w.toggled(t, typ)
}

// SpawnSlot returns where a new entity keeps a component.
func (w *World) SpawnSlot(t *Table, row int, typ *Type) unsafe.Pointer {
	if !typ.Visual {
		return t.Slot(typ, row)
	}
	l, e := w.sideTable(typ), t.Entities()[row]
	if l.row(e) < 0 {
		l.add(e, w.now)
		w.newSideTables = append(w.newSideTables, l)
	}
	return l.values.At(l.row(e))
}

// Finish completes a spawn: it mends and indexes the values, then runs hooks.
func (w *World) Finish(t *Table, row int) {
	if t.observed || len(w.newSideTables) > 0 {
		w.finishObserved(t, row)
	}
}

func (w *World) finishObserved(t *Table, row int) {
	e, looks := t.Entities()[row], w.newSideTables
	w.newSideTables = looks[:0]
	for i := range t.Columns {
		w.stored(e, t.Columns[i].Type, t.Columns[i].At(row))
	}
	for _, l := range looks {
		w.stored(e, l.values.Type, l.values.At(l.row(e)))
		w.author(l, e)
	}
	w.Lock()
	for i := range t.Columns {
		w.added(e, t.Columns[i].Type)
	}
	for _, l := range looks {
		w.added(e, l.values.Type)
	}
	w.Unlock()
}

// Spawn makes an entity. Of two components of one type, the later wins.
func (w *World) Spawn(visual bool, components []Component) Entity {
	return w.SpawnIn(w.TableFor(visual, components), components)
}

// TableFor returns the table that an entity with these components belongs in.
func (w *World) TableFor(visual bool, components []Component) *Table {
	t := w.Root(visual)
	for _, c := range components {
		t = w.With(t, c.Type)
	}
	return t
}

// SpawnIn is [World.Spawn] with the table already found.
func (w *World) SpawnIn(t *Table, components []Component) Entity {
	for _, c := range components {
		w.CheckTarget(t.Visual, 0, c)
	}
	e, row := w.Begin(t)
	for _, c := range components {
		c.Type.Move(w.SpawnSlot(t, row, c.Type), c.Value, 1)
	}
	w.Finish(t, row)
	return e
}

// Fill gives components, all at once, to an entity that has none. Spawning first
// and filling afterwards lets entities refer to each other.
func (w *World) Fill(e Entity, components []Component) {
	t := w.TableFor(e.Visual(), components)
	for _, c := range components {
		w.CheckTarget(t.Visual, e, c)
	}
	rec := w.mustFind(e, "Fill")
	w.relocate(e, rec, t)
	for _, c := range components {
		c.Type.Move(w.SpawnSlot(t, rec.row(), c.Type), c.Value, 1)
	}
	w.Finish(t, rec.row())
}

// Reserve makes room in a table for n more entities.
func (w *World) Reserve(t *Table, n int) {
	r := &w.ranges[t.id&1]
	r.records.reserve(r.records.n + n - r.free.n)
	t.reserve(t.entities.n + n)
}

// ReserveRows makes room in a table for n more entities that already exist.
func (t *Table) ReserveRows(n int) { t.reserve(t.entities.n + n) }

// Slot returns where e keeps typ, adding it if need be. The caller fills it, and
// then calls [World.Commit] if commit is true.
func (w *World) Slot(e Entity, typ *Type) (ptr unsafe.Pointer, added, commit bool) {
	rec := w.mustFind(e, "Set")
	if w.parallel != nil {
		w.MustBeSerial("Set")
	}
	if typ.Visual {
		ptr, added = w.sideSlot(e, typ)
		return ptr, added, true
	}
	t := w.tables[rec.table()]
	if c := t.Column(typ); c != nil {
		c.Touch(rec.row(), w.now)
		ptr = c.At(rec.row())
		w.unindex(e, typ, ptr)
		return ptr, false, t.observed
	}
	if w.locks > 0 {
		w.mustBeUnlocked("adding " + typ.Name)
	}
	t = w.toggled(t, typ)
	w.relocate(e, rec, t)
	return t.Slot(typ, rec.row()), true, t.observed
}

// Commit completes a write through [World.Slot].
func (w *World) Commit(e Entity, typ *Type, ptr unsafe.Pointer, added bool) {
	w.stored(e, typ, ptr)
	if typ.Visual && w.Phase != Frame {
		w.author(w.sideTables[typ.ID], e)
	}
	if added {
		w.Lock()
		w.added(e, typ)
		w.Unlock()
	}
}

// Set adds or replaces a component.
func (w *World) Set(e Entity, c Component) {
	w.CheckTarget(e.Visual(), e, c)
	ptr, added, commit := w.Slot(e, c.Type)
	c.Type.Move(ptr, c.Value, 1)
	if commit {
		w.Commit(e, c.Type, ptr, added)
	}
}

// Remove takes a component off an entity, if it has it.
func (w *World) Remove(e Entity, typ *Type) {
	rec := w.mustFind(e, "Remove")
	if w.locks > 0 {
		w.mustBeUnlocked("removing " + typ.Name)
	}
	w.Lock()
	if t := w.tables[rec.table()]; t.Column(typ) != nil {
		if t.observed {
			w.removing(e, typ, t.Slot(typ, rec.row()))
		}
		w.relocate(e, rec, w.toggled(t, typ))
	} else if l := at(w.sideTables, typ.ID); l != nil {
		w.dropSide(l, e)
		if w.Phase != Frame {
			l.forget(e, w.now)
		}
	}
	w.Unlock()
}

// relocate moves an entity to another table, with the components that both have.
func (w *World) relocate(e Entity, rec *record, to *Table) {
	from, row := w.tables[rec.table()], rec.row()
	newRow := to.addRow(e, w.now)
	for i := range to.Columns {
		c := &to.Columns[i]
		if src := from.Column(c.Type); src != nil && c.flat {
			copyBytes(c.At(newRow), src.At(row), c.size)
		} else if src != nil {
			c.Type.Move(c.At(newRow), src.At(row), 1)
		}
	}
	w.removeRow(from, row)
	*rec = newRecord(e, to, newRow)
	w.ranges[e.Range()].records.Touch(e.Index(), w.now)
}

// removeRow fills a row with the last one.
func (w *World) removeRow(t *Table, row int) {
	last, columns := t.entities.n-1, t.Columns
	if !t.hole.covers(row, w.now) {
		t.touchChunk(&t.hole, row, w.now)
	}
	if !t.tail.covers(last, w.now) {
		t.touchChunk(&t.tail, last, w.now)
	}
	r, moved := &w.ranges[t.id&1], t.Entities()[last]
	r.records.Touch(moved.Index(), w.now)
	entity, rec := &t.Entities()[row], r.record(moved.Index())
	for i := range columns {
		c := &columns[i]
		dst, src := c.At(row), c.At(last)
		c.n = last
		if c.flat {
			copyBytes(dst, src, c.size)
		} else {
			c.Type.Move(dst, src, 1)
			c.Type.Zero(src, 1)
		}
	}
	// Last, as the loads above would otherwise wait for these scattered stores.
	t.entities.n, *entity, *rec = last, moved, newRecord(moved, t, row)
}

// Despawn removes an entity and its descendants, and cuts relations to them.
func (w *World) Despawn(e Entity) {
	rec := w.find(e)
	if rec == nil || e.Visual() || w.locks > 0 {
		w.mustFind(e, "Despawn")
		w.mustBeUnlocked("despawning")
	}
	if t := w.tables[rec.table()]; !t.observed && len(w.relations)+len(w.sideTableList) == 0 {
		w.removeRow(t, rec.row())
		w.ranges[e.Range()].retire(e, w.now)
		return
	}
	w.Lock()
	w.despawn(e)
	w.Unlock()
}

func (w *World) despawn(e Entity) {
	if len(w.relations) > 0 {
		w.cutRelations(e, false)
	}
	rec := w.find(e)
	t := w.tables[rec.table()]
	for _, l := range w.sideTableList {
		w.dropSide(l, e)
		l.forget(e, w.now)
	}
	if t.observed {
		for i := range t.Columns {
			w.removing(e, t.Columns[i].Type, t.Columns[i].At(rec.row()))
		}
	}
	w.removeRow(t, rec.row())
	w.ranges[e.Range()].retire(e, w.now)
}

// cutRelations despawns e's children and removes other relations to it.
func (w *World) cutRelations(e Entity, visualOnly bool) {
	for _, o := range w.relations {
		for {
			sources := o.index.get(uint64(e))
			if len(sources) == 0 {
				break
			}
			source := sources[len(sources)-1]
			if visualOnly && !source.Visual() {
				break
			}
			if o.typ.Cascade {
				w.despawn(source)
				continue
			}
			rec := w.find(source)
			t := w.tables[rec.table()]
			w.removing(source, o.typ, t.Slot(o.typ, rec.row()))
			w.relocate(source, rec, w.toggled(t, o.typ))
		}
	}
}

// CheckTarget panics if c is a relation that source, which is 0 while it is being
// spawned, may not have.
func (w *World) CheckTarget(visual bool, source Entity, c Component) {
	if !c.Type.Relation {
		return
	}
	target := Entity(c.Type.Key(c.Value))
	w.mustFind(target, "a relation")
	if target.Visual() && !visual {
		w.Fail("%s of a simulation entity cannot point at %v; spawn the source with SpawnVisual too", c.Type.Name, target)
	}
	// An entity with no children is an ancestor of nothing, which spares a long chain the walk.
	if o := at(w.observers, c.Type.ID); target != source && (o == nil || o.index.lists[uint64(source)] == nil) {
		return
	}
	for up := target; c.Type.Cascade && source != 0; {
		if up == source {
			w.Fail("%s would be its own ancestor; remove %s from %s first", w.Label(source), c.Type.Name, w.Label(target))
		}
		next := w.Raw(up, c.Type)
		if next == nil {
			return
		}
		up = Entity(c.Type.Key(next))
	}
}

// Entities returns the living entities of a range, in the order of their slots.
func (w *World) Entities(entityRange int) []Entity {
	list := slices.Grow([]Entity(nil), w.Len(entityRange))
	for i, rec := range Rows[record](&w.ranges[entityRange].records) {
		if rec.table() != 0 {
			list = append(list, Entity(rec.generation())<<32|Entity(entityRange)<<31|Entity(i))
		}
	}
	return list
}
