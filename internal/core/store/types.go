// Package store is the untyped core of package ecs: tables, entities, events,
// snapshots and their encoding. The engine's own packages reach it through [Of]
// for what games do not need, such as write stamps.
package store

import (
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/takt3d/takt/internal/core/value"
)

// Type is a Go type used as a component, resource or event. IDs follow the order
// of first use in the process, so they never decide an order or enter a hash.
type Type struct {
	*value.Plan
	ID     int
	Name   string // package and type, such as "systems.Transform"
	Visual bool   // presentation only

	// Key, if set, files entities under a key taken from the value: see [World.Indexed].
	Key func(unsafe.Pointer) uint64
	// Relation says that Key is a target entity, and Cascade that sources die with it.
	Relation, Cascade bool
	// Mend, if set, repairs a value that skipped its constructor, as it is stored.
	Mend func(unsafe.Pointer)

	// qualified is Name with its package's path, which tells apart types of one name.
	qualified string
	standsIn  *standIn // set if this holds the events of a type that is not known yet
	key       TypeKey
	nameHash  uint64
	custom    bool
	former    []string
	invalid   error // why it cannot be simulation state
}

// Describe fills in what a type's embedded markers say. Package ecs sets it.
var Describe func(*Type)

var registry struct {
	sync.Mutex
	all     []*Type
	byName  map[string][]*Type // by name, former name and qualified name, latest last
	retired []string
	slots   atomic.Pointer[[]typeSlot] // open addressing; replaced whole, so reads take no lock
}

type typeSlot struct {
	key uintptr
	typ *Type
}

// TypeKey identifies a Go type for the cost of one load. It is the type *T.
type TypeKey struct{ pointerType unsafe.Pointer }

// KeyOf returns the key of T.
func KeyOf[T any]() TypeKey {
	boxed := any((*T)(nil))
	return *(*TypeKey)(unsafe.Pointer(&boxed))
}

// byKey is a cache with one place for each key, in front of the registry.
var byKey [1 << 12]atomic.Pointer[Type]

func (k TypeKey) place() *atomic.Pointer[Type] {
	return &byKey[uint64(uintptr(k.pointerType))*0x9e3779b97f4a7c15>>52]
}

// TypeOf returns the Type of T, registering it on first use.
func TypeOf[T any]() *Type { return KeyOf[T]().Type() }

// Type returns the key's Type, registering it on first use.
func (k TypeKey) Type() *Type {
	if cached := k.place().Load(); cached != nil && cached.key == k {
		return cached
	}
	return k.lookUp()
}

func (k TypeKey) lookUp() *Type {
	var boxed any
	*(*TypeKey)(unsafe.Pointer(&boxed)) = k
	typ := TypeFor(reflect.TypeOf(boxed).Elem())
	if k.place().Load() == nil {
		k.place().Store(typ)
	}
	return typ
}

func typeKey(t reflect.Type) uintptr { return (*[2]uintptr)(unsafe.Pointer(&t))[1] }

func firstSlot(key uintptr) int { return int(uint64(key) * 0x9e3779b97f4a7c15 >> 40) }

// TypeFor returns the Type of t, registering it on first use.
func TypeFor(t reflect.Type) *Type {
	if table := registry.slots.Load(); table != nil {
		slots, key := *table, typeKey(t)
		for i := firstSlot(key); ; i++ {
			slot := &slots[i&(len(slots)-1)]
			if slot.key == key {
				return slot.typ
			}
			if slot.key == 0 {
				break
			}
		}
	}
	return register(t)
}

func register(t reflect.Type) *Type {
	registry.Lock()
	defer registry.Unlock()
	if i := slices.IndexFunc(registry.all, func(known *Type) bool { return known.Type == t }); i >= 0 {
		return registry.all[i]
	}
	typ := &Type{Plan: value.Of(t), ID: len(registry.all)}
	typ.setName(savedName(t), savedPackage(t.PkgPath()))
	typ.listAs(typ.Name, typ.qualified)
	pointer := reflect.Zero(reflect.PointerTo(t)).Interface()
	typ.key = *(*TypeKey)(unsafe.Pointer(&pointer))
	typ.custom = reflect.PointerTo(t).Implements(reflect.TypeFor[Custom]())
	if Describe != nil {
		Describe(typ)
	}
	if !typ.custom {
		typ.invalid = typ.Check()
	}
	registry.all = append(registry.all, typ)

	size := 64
	for size < 4*len(registry.all) {
		size *= 2
	}
	slots := make([]typeSlot, size)
	for _, known := range registry.all {
		i := firstSlot(typeKey(known.Type))
		for slots[i&(size-1)].key != 0 {
			i++
		}
		slots[i&(size-1)] = typeSlot{typeKey(known.Type), known}
	}
	registry.slots.Store(&slots)
	return typ
}

// DemosHidden keeps the built-in demos' components out of scene files. The takt
// command, which links them, sets it to play a file that is no demo's.
var DemosHidden atomic.Bool

// Types returns every type used so far.
func Types() []*Type {
	registry.Lock()
	defer registry.Unlock()
	return slices.Clone(registry.all)
}

// Storable reports whether the type can be written to a file field by field.
func (t *Type) Storable() bool { return t.invalid == nil && !t.custom }

// MustBeState panics unless snapshots and hashes can handle the type, or need not.
func (t *Type) MustBeState() {
	if t.invalid != nil && !t.Visual {
		panic("ecs: " + t.invalid.Error() + "; pass and store values, refer to other entities by ecs.Entity," +
			" or embed ecs.Presentation if the simulation never reads it")
	}
}

// at returns s[i], or the zero value past the end.
func at[T any](s []T, i int) (v T) {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return v
}

// slot returns &(*s)[i], growing s to reach it.
func slot[T any](s *[]T, i int) *T {
	if i >= len(*s) {
		*s = append(*s, make([]T, i+1-len(*s))...)
	}
	return &(*s)[i]
}

func (t *Type) isDurable() bool {
	return t.custom && reflect.PointerTo(t.Type).Implements(reflect.TypeFor[Durable]())
}
