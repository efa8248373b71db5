package ecs

import (
	"reflect"
	"unsafe"

	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/core/value"
)

// Prefab is a list of components that can be spawned many times. It may hold
// other prefabs and [Child] entries.
type Prefab []any

// Child is the components of a child to spawn too. Give it to a spawn, or put it in a [Prefab].
type Child []any

// Spawn makes a simulation entity from components, prefabs and children. Of two
// components of one type the later wins, so w.Spawn(crate, At(1, 2, 3)) overrides
// the prefab. It allocates for its arguments; [Spawn1] to [Spawn8] do not.
func (w *World) Spawn(components ...any) Entity { return w.spawn(false, 0, components) }

// SpawnVisual makes an entity that exists only for show, such as a camera or a
// spark. Its id comes from a separate range, fixedUpdate never sees it, and
// snapshots leave it alone.
func (w *World) SpawnVisual(components ...any) Entity { return w.spawn(true, 0, components) }

// SpawnBatch spawns n alike simulation entities. If each is not nil, it is called
// after every spawn, to tell them apart.
func (w *World) SpawnBatch(n int, each func(i int, e Entity), components ...any) {
	start := len(w.parts)
	hasChildren := w.flatten(components)
	parts := w.parts[start:]
	table := w.s.TableFor(false, parts)
	w.s.Reserve(table, n)
	for i := range n {
		e := Entity(w.s.SpawnIn(table, parts))
		if hasChildren {
			w.spawnChildren(e, components)
		}
		if each != nil {
			each(i, e)
		}
	}
	w.release(start)
}

func (w *World) spawn(visual bool, parent Entity, components []any) Entity {
	w.s.Root(visual) // fails before any scratch memory is touched
	start := len(w.parts)
	hasChildren := w.flatten(components)
	if parent != 0 {
		w.flatten([]any{ChildOf(parent)})
	}
	e := Entity(w.s.Spawn(visual, w.parts[start:]))
	w.release(start)
	if hasChildren && w.Alive(e) {
		w.spawnChildren(e, components)
	}
	return e
}

func (w *World) release(start int) {
	clear(w.parts[start:])
	w.parts = w.parts[:start]
}

// flatten appends the components in a list to w.parts.
func (w *World) flatten(components []any) (hasChildren bool) {
	for i, component := range components {
		switch c := component.(type) {
		case nil:
			w.s.Fail("a component given to Spawn is nil; leave it out")
		case Prefab:
			hasChildren = w.flatten(c) || hasChildren
		case []any:
			hasChildren = w.flatten(c) || hasChildren
		case Child:
			hasChildren = true
		default:
			typ := store.TypeFor(reflect.TypeOf(c))
			w.parts = append(w.parts, store.Component{Type: typ, Value: contents(typ, &components[i])})
		}
	}
	return hasChildren
}

// contents returns the address of the value in an interface.
func contents(typ *store.Type, v *any) unsafe.Pointer {
	if typ.Flat || typ.Size != unsafe.Sizeof(uintptr(0)) {
		return (*[2]unsafe.Pointer)(unsafe.Pointer(v))[1]
	}
	// A value that is one pointer sits in the interface itself.
	p := typ.New()
	typ.At(p).Set(reflect.ValueOf(*v))
	return p
}

func (w *World) spawnChildren(parent Entity, components []any) {
	for _, component := range components {
		switch c := component.(type) {
		case Prefab:
			w.spawnChildren(parent, c)
		case []any:
			w.spawnChildren(parent, c)
		case Child:
			w.spawn(parent.IsVisual(), parent, c)
		}
	}
}

// spawner carries a typed spawn through its steps: add each type, begin, put each value, finish.
type spawner struct {
	world    *World
	commands *Commands
	table    *store.Table
	row      int
	entity   Entity
}

func newSpawner(to Writer) spawner {
	if w, ok := to.(*World); ok {
		return spawner{world: w, table: w.s.Root(false)}
	}
	return spawner{commands: to.(*Commands)}
}

func expect[T any](s *spawner, component *T) *store.Type {
	typ := store.TypeOf[T]()
	if typ.Kind == value.Slice && (typ.Type == reflect.TypeFor[Prefab]() || typ.Type == reflect.TypeFor[Child]()) {
		panic("ecs: Spawn1 to Spawn8 take plain components; give prefabs and children to w.Spawn")
	}
	if s.world != nil {
		if typ.Relation {
			checkTarget(s.world, false, 0, typ, *component)
		}
		s.table = s.world.s.With(s.table, typ)
	}
	return typ
}

func (s *spawner) begin() {
	if s.world != nil {
		e, row := s.world.s.Begin(s.table)
		s.entity, s.row = Entity(e), row
	}
}

func put[T any](s *spawner, typ *store.Type, component *T) {
	if s.world != nil {
		*(*T)(s.world.s.SpawnSlot(s.table, s.row, typ)) = *component
	} else {
		record(s.commands, store.OpPart, 0, typ, *component)
	}
}

func (s *spawner) finish() Entity {
	if s.world != nil {
		s.world.s.Finish(s.table, s.row)
	} else {
		s.commands.buffer.Add(store.OpSpawn, 0, nil)
	}
	return s.entity
}
