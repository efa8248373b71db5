package display

import (
	"unsafe"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/core/value"
)

// Interpolate keeps a history of a game's own component, for [Blended]. Call it
// in setup, with a function that returns from at 0 and to at 1.
func Interpolate[T any](w *ecs.World, blend func(from, to T, fraction float64) T) {
	s := store.Of(w)
	h := store.Local[valueHistory[T]](s)
	if h.blend == nil {
		h.world, h.typ, h.step = s, store.TypeOf[T](), 1
		s.BeforeTick = append(s.BeforeTick, func() { h.capture(false) })
		s.AfterTick = append(s.AfterTick, func() { h.capture(true) })
	}
	h.blend = blend
}

// Blended returns an entity's component as it is at the moment being drawn.
func Blended[T any](w *ecs.World, e ecs.Entity) T {
	s := store.Of(w)
	h := store.Local[valueHistory[T]](s)
	if h.blend == nil || s.Phase == store.Tick {
		s.Fail("Blended is for update, after systems.Interpolate has been called in setup; a tick uses ecs.Get")
	}
	h.current = ecs.Get[T](w, e)
	if n := h.nodes.Peek(store.Entity(e)); n != nil && n.entity == e && n.changedIn == h.step && h.same(&n.to, &h.current) {
		return h.blend(n.from, n.to, s.Alpha)
	}
	return h.current
}

type valueHistory[T any] struct {
	world      *store.World
	typ        *store.Type
	blend      func(from, to T, fraction float64) T
	nodes      store.ByIndex[valueNode[T]]
	step, mark uint64
	current    T
	hasher     value.Hasher
}

type valueNode[T any] struct {
	entity    ecs.Entity
	changedIn uint64
	from, to  T
}

func (h *valueHistory[T]) same(a, b *T) bool {
	return h.hasher.Hash(h.typ.Plan, unsafe.Pointer(a), 1) == h.hasher.Hash(h.typ.Plan, unsafe.Pointer(b), 1)
}

func (h *valueHistory[T]) capture(ticked bool) {
	since := h.mark
	h.mark, h.step = h.world.Mark(), h.step+1
	for _, table := range h.world.Tables() {
		column := table.Column(h.typ)
		if !column.WrittenSince(since) {
			continue
		}
		entities, values := table.Entities(), store.Rows[T](column)
		for lo := 0; lo < len(values); lo += store.ChunkLen {
			for row := lo; row < min(lo+store.ChunkLen, len(values)) && column.ChunkWrittenSince(lo, since); row++ {
				n, e := h.nodes.At(entities[row]), ecs.Entity(entities[row])
				if n.entity == e && ticked {
					n.from, n.changedIn = n.to, h.step
				}
				n.entity, n.to = e, values[row]
				h.typ.Detach(unsafe.Pointer(&n.to))
			}
		}
	}
}
