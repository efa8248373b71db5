package ecs

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/takt3d/takt/internal/core/store"
)

// Writer is where a change goes: a *[World] makes it now, and a *[Commands] later.
type Writer interface{ writer() }

func (*World) writer()    {}
func (*Commands) writer() {}

// Commands collects changes that would disturb a running query. They are made,
// in order, when the outermost query or hook ends, or else when the system does.
// A change to an entity that has gone by then is dropped.
//
// [Set], [Remove], [Send] and [Spawn1] to [Spawn8] all accept a *Commands.
type Commands struct{ buffer store.Commands }

// Defer returns the world's commands.
func (w *World) Defer() *Commands {
	return commandsOf(w.s.Deferred())
}

// commandsOf and worldOf find the wrapper whose first field is given.
func commandsOf(c *store.Commands) *Commands { return (*Commands)(unsafe.Pointer(c)) }
func worldOf(s *store.World) *World          { return (*World)(unsafe.Pointer(s)) }

// Despawn is a deferred [World.Despawn].
func (c *Commands) Despawn(e Entity) { c.buffer.Add(store.OpDespawn, store.Entity(e), nil) }

// Spawn is a deferred [World.Spawn]. To use the new entity, call Do instead.
func (c *Commands) Spawn(components ...any) {
	copies := detached(components)
	c.Do(func(w *World) { w.Spawn(copies...) })
}

// detached copies the arguments of a spawn, so that the caller may reuse their slices and maps.
func detached(components []any) []any {
	copies := slices.Clone(components)
	for i, component := range components {
		switch c := component.(type) {
		case nil:
		case Prefab:
			copies[i] = detached(c)
		case []any:
			copies[i] = detached(c)
		case Child:
			copies[i] = Child(detached(c))
		default:
			if typ := store.TypeFor(reflect.TypeOf(c)); typ.Deep {
				p := typ.New()
				typ.Copy(p, contents(typ, &components[i]), 1)
				copies[i] = typ.At(p).Interface()
			}
		}
	}
	return copies
}

// Do runs f along with the other changes.
func (c *Commands) Do(f func(w *World)) {
	w := worldOf(c.buffer.World())
	c.buffer.Call(func() { f(w) })
}

func record[T any](c *Commands, op store.Op, e Entity, typ *store.Type, value T) {
	p := c.buffer.AddValue(op, store.Entity(e), typ)
	*(*T)(p) = value
	typ.Detach(p)
}
