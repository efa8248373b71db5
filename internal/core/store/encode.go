package store

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/value"
)

// Revision changes whenever the engine's own systems could give another state
// from the same input, or the exact section changes its layout.
const Revision = 2

// Encoded is a simulation in a form that is the same on every CPU. docs/formats.md specifies it.
type Encoded struct {
	Tick uint64 `cbor:"tick"`
	Hash uint64 `cbor:"hash"`
	// Values holds components and resources by name and field, and outlives any change to their types.
	Values []byte `cbor:"values"`
	// Exact holds the rest, such as contact caches, and is dropped by another Revision.
	Revision int    `cbor:"revision"`
	Exact    []byte `cbor:"exact"`
}

// Encode returns the whole simulation, and the presentation that was authored with
// it. Whatever it returns, [World.Load] accepts: a world past a limit is an error
// here. It takes little more memory than the result.
func (w *World) Encode() (*Encoded, error) {
	w.MustBeIdle("saving")
	if typ := w.auditResources(); typ != nil && w.Warn != nil {
		w.Warn(fmt.Errorf("resource %s was written through ReadResource or a pointer kept from an earlier system, so"+
			" snapshots have missed it; call ecs.Resource in each system that writes it", typ.Name))
	}
	out := &Encoded{Tick: w.Tick, Hash: w.Hash(), Revision: Revision}
	values, exact := value.Encoder{Bytes: value.Reserve(nil, w.encodedSize())}, value.Encoder{}
	values.Uint(uint64(w.Rate))
	values.Value(randPlan, unsafe.Pointer(&w.Rand))
	values.Uint(uint64(w.Slots(0)))
	appendEntities(&values, Rows[Entity](&w.ranges[0].free))
	w.encodeTables(&values)
	w.encodeResources(&values, &exact)
	w.encodeSideTables(&values)
	w.encodeEvents(&exact)
	if err := cmp.Or(values.Err, exact.Err); err != nil {
		return nil, err
	}
	values.Justify()
	exact.Justify()
	out.Values, out.Exact = values.Bytes, exact.Bytes
	return out, nil
}

// encodedSize estimates the values section from above, so that it is not copied as it grows.
func (w *World) encodedSize() int {
	size := 4096 + 8*w.Slots(0)
	for _, t := range w.created {
		for i := 0; !t.Visual && i < len(t.Columns); i++ {
			size += t.Len() * int(t.Columns[i].size)
		}
	}
	for _, l := range w.sideTableList {
		size += l.authored.values.n * (8 + int(l.values.size))
	}
	return size + size/4
}

var randPlan = value.For[geom.Rand]()

func appendEntities(e *value.Encoder, list []Entity) {
	e.Uint(uint64(len(list)))
	e.Values(entityType.Plan, unsafe.Pointer(unsafe.SliceData(list)), len(list))
}

// Lists of tables, resources and so on give 1 before each item, and 0 at the end.
const (
	listEnd  = 0
	listItem = 1
)

// warnIfLate tells of a type that a fresh run would not know by name when it loads this.
func (w *World) warnIfLate(typ *Type) {
	if w.Warn != nil && w.foundingTypes > 0 && typ.ID >= w.foundingTypes && !slices.Contains(w.warnedOf, typ) {
		w.warnedOf = append(w.warnedOf, typ)
		w.Warn(fmt.Errorf("%s was first used after setup, so a new run cannot load this state; call ecs.Register[%s]() in setup",
			typ.Name, typ.Type.Name()))
	}
}

func (w *World) appendType(e *value.Encoder, typ *Type) {
	w.warnIfLate(typ)
	e.Text(typ.UniqueName())
	e.Schema(typ.Plan)
}

func (w *World) encodeTables(e *value.Encoder) {
	for _, t := range w.Tables() {
		if t.Visual || t.Len() == 0 {
			continue
		}
		e.Uint(listItem)
		appendEntities(e, t.Entities())
		e.Uint(uint64(len(t.Columns)))
		if len(t.Columns) > maxColumns {
			e.Fail(fmt.Errorf("%s has over %d components; gather them into fewer", w.Label(t.Entities()[0]), maxColumns))
		}
		for i := range t.Columns {
			w.appendType(e, t.Columns[i].Type)
			e.Spend(t.Len(), int(t.Columns[i].size))
		}
		for i := range t.Columns {
			e.Values(t.Columns[i].Type.Plan, t.Columns[i].Data, t.Len())
		}
	}
	e.Uint(listEnd)
}

// encodeResources lists removed resources too, to tell them from ones that the file predates.
func (w *World) encodeResources(values, exact *value.Encoder) {
	for _, r := range w.stateful {
		switch durable, isDurable := r.custom.(Durable); {
		case isDurable && r.present:
			w.encodeDurable(values, r.typ, durable)
		case r.custom != nil && r.present:
			exact.Uint(listItem)
			w.warnIfLate(r.typ)
			exact.Text(r.typ.UniqueName())
			exact.AppendedBlob(r.custom.(Derived).AppendExact)
		case r.custom == nil && (r.present || r.founding):
			values.Uint(listItem)
			w.appendType(values, r.typ)
			if r.present {
				values.Uint(1)
				values.Value(r.typ.Plan, r.ptr)
			} else {
				values.Uint(0)
			}
		}
	}
	values.Uint(listEnd)
	exact.Uint(listEnd)
}

func (w *World) encodeDurable(e *value.Encoder, typ *Type, state Durable) {
	e.Uint(listItem)
	w.warnIfLate(typ)
	e.Text(typ.UniqueName())
	e.Schema(stringPlan)
	e.Uint(1)
	e.AppendedBlob(func(b []byte) []byte {
		whole, err := state.AppendState(b)
		if err != nil {
			e.Fail(fmt.Errorf("%s: %w", typ.Name, err))
			return b
		}
		return whole
	})
}

func (w *World) encodeSideTables(e *value.Encoder) {
	var entities []Entity
	for _, l := range w.sideTableList {
		entities = entities[:0]
		for _, write := range Rows[authoredWrite](&l.authored.writes) {
			if write.entity != 0 {
				entities = append(entities, write.entity)
			}
		}
		if len(entities) == 0 {
			continue
		}
		e.Uint(listItem)
		appendEntities(e, entities)
		w.appendType(e, l.values.Type)
		e.Spend(w.Slots(0)+len(entities), int(l.values.size))
		for _, entity := range entities {
			e.Value(l.values.Type.Plan, l.authored.values.At(entity.Index()))
		}
	}
	e.Uint(listEnd)
}

func (w *World) encodeEvents(e *value.Encoder) {
	for _, c := range w.events.channels {
		q, standIn := &c.ticks, c.typ.standsIn
		if q.Values.n == 0 {
			continue
		}
		e.Uint(listItem)
		e.Text(c.typ.UniqueName())
		e.Uint(uint64(c.topic))
		if standIn != nil {
			e.Bytes = append(e.Bytes, standIn.schemaBytes...)
		} else {
			e.Schema(q.Values.Type.Plan)
		}
		if standIn == nil && (c.topic != Sent || !canStandIn(c.typ.Schema())) {
			w.warnIfLate(c.typ)
		}
		e.Uint(uint64(q.Values.n))
		e.Spend(q.Values.n, int(max(q.Values.size, stringPlan.Size)))
		for i, s := range q.stamps {
			e.Uint(s.pass)
			e.Uint(uint64(s.position))
			if standIn != nil {
				e.Bytes = append(e.Bytes, Rows[string](&q.Values)[i]...)
			} else {
				e.Value(q.Values.Type.Plan, q.Values.At(i))
			}
		}
	}
	e.Uint(listEnd)
}
