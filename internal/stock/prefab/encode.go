package prefab

import (
	"errors"
	"reflect"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/core/value"
)

// definitions is a [value.Immutable], so snapshots share it. It is saved with its presentation, and hashed without.
type definitions struct {
	list []definition // oldest first
	hash uint64
}

func newDefinitions(list []definition) definitions {
	var hash uint64
	for _, d := range list {
		hash = value.Mix(value.Mix(hash, xxh3.HashString(d.name)), value.Mix(uint64(d.level), hashOf(d.components)))
		if d.left {
			hash = value.Mix(hash, 1)
		}
	}
	return definitions{list, hash}
}

// copyOf returns a component's type, and a copy of it that shares nothing mutable.
func copyOf(component any) (*store.Type, unsafe.Pointer) {
	typ := store.TypeFor(reflect.TypeOf(component))
	ptr := typ.New()
	typ.At(ptr).Set(reflect.ValueOf(component))
	typ.Detach(ptr)
	return typ, ptr
}

// clone returns a copy in which the only lists are children.
func clone(w *ecs.World, components []any) ecs.Prefab {
	return appendClone(w, ecs.Prefab{}, components, 1)
}

func appendClone(w *ecs.World, flat ecs.Prefab, components []any, depth int) ecs.Prefab {
	if depth > value.MaxDepth {
		store.Of(w).Fail("a prefab's children nest more than %d deep", value.MaxDepth)
	}
	for _, component := range components {
		switch c := component.(type) {
		case nil:
			store.Of(w).Fail("a component of a prefab is nil; leave it out")
		case ecs.Prefab:
			flat = appendClone(w, flat, c, depth)
		case []any:
			flat = appendClone(w, flat, c, depth)
		case ecs.Child:
			flat = append(flat, ecs.Child(appendClone(w, nil, c, depth+1)))
		default:
			typ, ptr := copyOf(c)
			typ.MustBeState()
			flat = append(flat, typ.At(ptr).Interface())
		}
	}
	return flat
}

// hashOf takes a list in which the only lists are children.
func hashOf(components []any) (hash uint64) {
	var hasher value.Hasher
	for _, component := range components {
		if child, ok := component.(ecs.Child); ok {
			hash = value.Mix(value.Mix(hash, 1), hashOf(child))
		} else if typ, ptr := copyOf(component); !typ.Visual {
			hash = value.Mix(value.Mix(hash, xxh3.HashString(typ.Name)), hasher.Hash(typ.Plan, ptr, 1))
		}
	}
	return hash
}

// ContentHash implements value.Immutable.
func (d definitions) ContentHash() uint64 { return d.hash }

// MarshalBinary implements value.Immutable. docs/formats.md gives the layout.
func (d definitions) MarshalBinary() ([]byte, error) {
	var e value.Encoder
	e.Uint(uint64(len(d.list)))
	for _, one := range d.list {
		e.Text(one.name)
		e.Uint(uint64(one.level))
		e.Value(boolPlan, unsafe.Pointer(&one.left))
		encodeComponents(&e, one.components)
	}
	return e.Bytes, e.Err
}

var boolPlan = value.For[bool]()

// encodeComponents writes a child under the empty name, which no type has.
func encodeComponents(e *value.Encoder, components []any) {
	e.Uint(uint64(len(components)))
	for _, component := range components {
		if child, ok := component.(ecs.Child); ok {
			e.Text("")
			encodeComponents(e, child)
			continue
		}
		typ, ptr := copyOf(component)
		e.Text(typ.Name)
		e.Schema(typ.Plan)
		e.Value(typ.Plan, ptr)
	}
}

// UnmarshalBinary implements value.Immutable. Types and fields are matched by name, as those of entities are.
func (d *definitions) UnmarshalBinary(data []byte) error {
	in := value.Decoder{Bytes: data}
	var list []definition
	for n := in.Count(4); n > 0 && in.Err == nil; n-- {
		one := definition{name: in.Text(), level: ecs.Entity(in.Uint())}
		in.Value(boolPlan, unsafe.Pointer(&one.left))
		one.components = one.decodeComponents(&in, 1)
		list = append(list, one)
	}
	if in.Err == nil {
		*d = newDefinitions(list)
	}
	return in.Err
}

func (d *definition) decodeComponents(in *value.Decoder, depth int) []any {
	if depth > value.MaxDepth {
		in.Fail(errors.New("a prefab's children nest too deep"))
	}
	components := []any{}
	for n := in.Count(2); n > 0 && in.Err == nil; n-- {
		name := in.Text()
		if name == "" {
			components = append(components, ecs.Child(d.decodeComponents(in, depth+1)))
			continue
		}
		schema, typ := in.Schema(), store.Named(name)
		if typ == nil || !typ.Visual && !typ.Storable() {
			in.Walk(schema, "", nil)
			d.lost = append(d.lost, name)
			continue
		}
		in.Spend(1, int(typ.Size))
		ptr := typ.New()
		if schema.Describes(typ.Plan) {
			in.Value(typ.Plan, ptr)
		} else {
			typ.SetDefaults(ptr)
			in.Convert(schema, typ.Plan, ptr, name, func(path string) { d.lost = append(d.lost, path) })
		}
		components = append(components, typ.At(ptr).Interface())
	}
	return components
}
