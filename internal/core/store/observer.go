package store

import (
	"slices"
	"unsafe"
)

// observer is what must happen when a type is stored or removed.
type observer struct {
	typ             *Type
	onAdd, onRemove []func(Entity)
	index           index
	watch           *watch
}

func (w *World) observer(typ *Type) *observer {
	place := slot(&w.observers, typ.ID)
	if *place == nil {
		*place = &observer{typ: typ, index: index{world: w}}
		for _, t := range w.created {
			t.observed = t.observed || t.Column(typ) != nil
		}
		if typ.Relation {
			w.relations = append(slices.Clip(w.relations), *place)
			slices.SortFunc(w.relations, func(a, b *observer) int { return byName(a.typ, b.typ) })
		}
	}
	return *place
}

// OnAdd registers a hook that runs after typ is added to an entity.
func (w *World) OnAdd(typ *Type, hook func(Entity)) {
	o := w.observer(typ)
	o.onAdd = append(o.onAdd, hook)
}

// OnRemove registers a hook that runs before typ leaves an entity. Hooks of
// presentation types also run when a restore takes their entity away.
func (w *World) OnRemove(typ *Type, hook func(Entity)) {
	o := w.observer(typ)
	o.onRemove = append(o.onRemove, hook)
}

// stored takes ownership of a value that was just written.
func (w *World) stored(e Entity, typ *Type, ptr unsafe.Pointer) {
	typ.Detach(ptr)
	if typ.Mend != nil {
		typ.Mend(ptr)
	}
	if typ.Key != nil {
		w.observers[typ.ID].index.add(typ.Key(ptr), e)
	}
}

func (w *World) unindex(e Entity, typ *Type, ptr unsafe.Pointer) {
	if typ.Key != nil {
		w.observers[typ.ID].index.remove(typ.Key(ptr), e)
	}
}

func (w *World) added(e Entity, typ *Type) {
	if o := at(w.observers, typ.ID); o != nil {
		if o.watch != nil {
			w.see(o, e, sighting{e, w.hasher.Hash(typ.Plan, w.Raw(e, typ), 1)})
			w.logChange(typ, Added, e)
		}
		w.runHooks(o.onAdd, e, typ)
	}
}

func (w *World) removing(e Entity, typ *Type, ptr unsafe.Pointer) {
	if o := at(w.observers, typ.ID); o != nil {
		w.runHooks(o.onRemove, e, typ)
		w.unindex(e, typ, ptr)
		if o.watch != nil {
			w.see(o, e, sighting{})
			w.logChange(typ, Removed, e)
		}
	}
}

// runHooks runs those of presentation as frame code, even when a tick caused them.
func (w *World) runHooks(hooks []func(Entity), e Entity, typ *Type) {
	phase := w.Phase
	if phase == Tick && (typ.Visual || e.Visual()) {
		w.Phase = Frame
	}
	for _, hook := range hooks {
		hook(e)
	}
	w.Phase = phase
}
