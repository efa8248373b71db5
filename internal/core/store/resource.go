package store

import (
	"reflect"
	"slices"
	"unsafe"
)

// Custom is a resource that keeps its own state. Its zero value must be usable. It is also [Derived] or [Durable].
type Custom interface {
	// SaveState returns a copy of the state. It may reuse an earlier result, or is given nil.
	SaveState(reuse Saved) Saved
	// LoadState returns to a result of SaveState, from this or another instance.
	LoadState(saved Saved)
	HashState() uint64
}

// Derived is a [Custom] such as the physics world, whose zero value stands for "rebuild me from the
// components". Files hold it in their exact section, which another [Revision] drops.
type Derived interface {
	// AppendExact and DecodeExact write and read the state in a CPU-independent form.
	AppendExact([]byte) []byte
	DecodeExact([]byte) error
}

// Durable is a [Custom] that files hold among their values, as a string, and so keep for good.
type Durable interface {
	AppendState([]byte) ([]byte, error)
	DecodeState([]byte) error
	// DiffState names the first difference from another of its type; a is empty if it can name none.
	DiffState(other Durable) (path, a, b string)
}

// Saved is a copy of a [Custom]'s state.
type Saved interface {
	// HashState returns what the original's did.
	HashState() uint64
}

type resource struct {
	typ      *Type
	ptr      unsafe.Pointer
	custom   Custom
	visual   bool
	present  bool
	founding bool // was there when setup ended
	tracking
}

func (w *World) resource(typ *Type, visual bool) *resource {
	place := slot(&w.resources, typ.ID)
	if *place != nil {
		return *place
	}
	r := &resource{typ: typ, ptr: typ.New(), visual: visual || typ.Visual}
	if typ.custom {
		r.custom = reflect.NewAt(typ.Type, r.ptr).Interface().(Custom)
	}
	if !r.visual {
		w.admit(typ)
		w.stateful = append(w.stateful, r)
		slices.SortFunc(w.stateful, func(a, b *resource) int { return byName(a.typ, b.typ) })
	}
	*place = r
	return r
}

// AddResource returns the place of a resource, for the caller to fill at once, and
// marks it present. With visual, a type that is new to this world is kept out of the simulation.
func (w *World) AddResource(typ *Type, visual bool) unsafe.Pointer {
	w.MustBeSerial("SetResource")
	r := w.resource(typ, visual)
	r.present, r.hashedAt = true, 0
	return r.ptr
}

// RemoveResource removes a resource, if it is there.
func (w *World) RemoveResource(typ *Type) {
	w.MustBeSerial("RemoveResource")
	if r := at(w.resources, typ.ID); r != nil {
		r.present = false
		typ.Zero(r.ptr, 1)
	}
}

// IsPresentation reports whether a resource is no part of the simulation.
func (w *World) IsPresentation(typ *Type) bool {
	r := at(w.resources, typ.ID)
	return typ.Visual || r != nil && r.visual
}

// Resource returns a resource for reading and writing, or nil.
func (w *World) Resource(typ *Type) unsafe.Pointer {
	ptr := w.PeekResource(typ)
	if ptr != nil {
		w.lend(w.resources[typ.ID])
	}
	return ptr
}

// PeekResource returns a resource for reading, or nil.
func (w *World) PeekResource(typ *Type) unsafe.Pointer {
	if w.Phase == Tick && w.IsPresentation(typ) {
		w.failLeak(typ)
	}
	if r := at(w.resources, typ.ID); r != nil && r.present {
		return r.ptr
	}
	return nil
}

// Local returns the engine's own per-world value of type T, zero at first. It is
// no part of the state, yet a tick may use it: for marks, scratch memory and input.
func Local[T any](w *World) *T {
	typ := TypeOf[T]()
	if r := at(w.resources, typ.ID); r != nil {
		return (*T)(r.ptr)
	}
	return (*T)(w.resource(typ, true).ptr)
}

// Resources calls visit with each simulation resource that is not [Custom], by name.
func (w *World) Resources(visit func(*Type, unsafe.Pointer)) {
	for _, r := range w.stateful {
		if r.present && r.custom == nil {
			visit(r.typ, r.ptr)
		}
	}
}

// EndSetup notes which resources setup made, since loading a file that predates one
// keeps it, and which types a run of the program knows before it loads anything.
func (w *World) EndSetup() {
	w.foundingTypes, w.foundingSlots = len(Types()), w.Slots(0)
	for _, r := range w.stateful {
		r.founding = r.present
	}
	w.reclaimResources()
}
