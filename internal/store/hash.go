package store

import (
	"unsafe"

	"github.com/takt3d/takt/internal/value"
)

var corePlan = value.For[Core]()

// Hash returns the hash of all simulation state. It rehashes only what was written.
func (w *World) Hash() uint64 {
	w.MustBeSerial("Hash")
	if w.locks == 0 {
		w.settle()
	}
	mark, h := w.Mark(), &w.hasher
	sum := value.Mix(h.Hash(corePlan, unsafe.Pointer(&w.Core), 1), uint64(w.ranges[0].records.n))
	mix := func(c *Column) {
		c.seal(mark)
		sum = value.Mix(sum, c.hash(h))
	}
	mix(&w.ranges[0].free)
	for _, t := range w.ordered {
		if !t.Visual && t.Len() > 0 {
			mix(&t.entities)
			for i := range t.Columns {
				mix(&t.Columns[i])
			}
		}
	}
	for _, r := range w.stateful {
		if r.present {
			sum = value.Mix(value.Mix(sum, r.typ.nameHash), w.hashResource(r))
		}
	}
	// Logs of changes follow from the rest, and exist only where someone watches.
	for _, c := range w.events.channels {
		if q := &c.ticks; c.topic == Sent && q.Values.n > 0 {
			sum = value.Mix(value.Mix(sum, c.typ.nameHash), h.Hash(c.typ.Plan, q.Values.Data, q.Values.n))
			for _, s := range q.stamps {
				sum = value.Mix(sum, s.pass)
			}
		}
	}
	return sum
}

func (w *World) hashResource(r *resource) uint64 {
	if r.custom != nil {
		return r.custom.HashState()
	}
	return w.hasher.Hash(r.typ.Plan, r.ptr, 1)
}

// Audit finds columns written without a stamp, as through a query's Read term,
// stamps them, and returns one's type. It reads the whole world, and needs a Hash before the write.
func (w *World) Audit() (written *Type) {
	for _, t := range w.ordered {
		for i := 0; !t.Visual && i < len(t.Columns); i++ {
			c := &t.Columns[i]
			for chunk, known := range c.chunks[:min(len(c.chunks), chunkCount(c.n))] {
				if known.hashed && c.stamps[chunk] < c.sealed && known.hash != c.hashChunk(&w.hasher, chunk) {
					c.Touch(chunk*ChunkLen, w.now)
					written = c.Type
				}
			}
		}
	}
	return written
}
