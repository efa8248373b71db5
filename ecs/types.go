package ecs

import (
	"reflect"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/takt3d/takt/internal/core/store"
)

// Presentation is embedded in a component, resource or event to keep it out of the
// simulation. Such a type may hold anything, pointers too. It is not hashed, and
// fixedUpdate may set it on an entity but never read it.
type Presentation struct{}

func (Presentation) presentation() {}

// Register makes T known by name before it is first used, so that scene files,
// saves and other players can hold it, and panics if snapshots cannot copy it.
// Types in a package-level query are known already, and events need no call. After renaming a type, give
// its earlier names, as in "main.HitPoints"; tag a renamed field `was:"Old"`.
func Register[T any](formerNames ...string) {
	t := store.TypeOf[T]()
	t.MustBeState()
	t.Formerly(formerNames...)
}

// Retire lets saves that hold types which the game no longer has, such as
// "main.Mana", open without them. Otherwise an unknown type is an error.
func Retire(names ...string) { store.Retire(names...) }

func init() {
	store.Describe = describe
	store.NameType = store.TypeOf[Name]()
	store.Of = func(world any) *store.World { return &world.(*World).s }
	store.SnapshotOf = func(snapshot any) *store.Snapshot { return &snapshot.(*Snapshot).s }
	Register[Parent]()
}

func describe(t *store.Type) {
	if t.Type.Kind() == reflect.Struct {
		t.Visual = t.Type.Implements(reflect.TypeFor[interface{ presentation() }]())
		t.Relation = t.Type.Implements(reflect.TypeFor[Relater]())
	}
	switch {
	case t.Type == reflect.TypeFor[Name]():
		t.Key = func(p unsafe.Pointer) uint64 { return xxh3.HashString(*(*string)(p)) }
	case t.Relation:
		field, ok := t.Type.FieldByName("Relation")
		if !ok || len(field.Index) != 1 || field.Type != reflect.TypeFor[Relation]() || t.Visual {
			panic("ecs: " + t.Name + " must embed ecs.Relation directly, in a type of its own that is not presentation")
		}
		t.Key = func(p unsafe.Pointer) uint64 { return *(*uint64)(unsafe.Add(p, field.Offset)) }
		t.Cascade = t.Type == reflect.TypeFor[Parent]()
	}
}
