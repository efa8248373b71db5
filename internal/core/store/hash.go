package store

import (
	"unsafe"

	"github.com/takt3d/takt/internal/core/value"
)

var corePlan = value.For[Core]()

// A digest sums the parts of a simulation, which a world and a snapshot give it in the same order.
type digest struct {
	*value.Hasher
	sum  uint64
	mark uint64 // seals a world's columns; 0 for a snapshot's, which are sealed
}

func newDigest(h *value.Hasher, mark uint64, core *Core, entities *entityRange) digest {
	d := digest{h, value.Mix(h.Hash(corePlan, unsafe.Pointer(core), 1), uint64(entities.records.n)), mark}
	d.column(&entities.free)
	return d
}

func (d *digest) column(c *Column) {
	if d.mark != 0 {
		c.seal(d.mark)
	}
	d.sum = value.Mix(d.sum, c.hash(d.Hasher))
}

func (d *digest) tables(ordered []*Table) {
	for _, t := range ordered {
		if !t.Visual && t.Len() > 0 {
			d.column(&t.entities)
			for i := range t.Columns {
				d.column(&t.Columns[i])
			}
		}
	}
}

func (d *digest) named(typ *Type, hash uint64) {
	d.sum = value.Mix(value.Mix(d.sum, typ.nameHash), hash)
}

// queue skips logs of changes, which follow from the rest, and exist only where someone watches.
func (d *digest) queue(typ *Type, topic Topic, q *Queue) {
	if topic == Sent && q.Values.n > 0 {
		d.named(typ, d.Hash(typ.Plan, q.Values.Data, q.Values.n))
		for _, s := range q.stamps {
			d.sum = value.Mix(d.sum, s.pass)
		}
	}
}

// Hash returns the hash of all simulation state. It rehashes only what was written.
func (w *World) Hash() uint64 {
	w.MustBeSerial("Hash")
	if w.locks == 0 {
		w.settle()
	}
	d := newDigest(&w.hasher, w.Mark(), &w.Core, &w.ranges[0])
	d.tables(w.ordered)
	for _, r := range w.stateful {
		if r.present {
			d.named(r.typ, w.hashResource(r))
		}
	}
	for _, c := range w.events.channels {
		d.queue(c.typ, c.topic, &c.ticks)
	}
	return d.sum
}

func (w *World) hashResource(r *resource) uint64 {
	if r.custom != nil {
		return r.custom.HashState()
	}
	return w.hasher.Hash(r.typ.Plan, r.ptr, 1)
}

// Hash returns what the world's Hash was when s was taken.
func (s *Snapshot) Hash() uint64 {
	d := newDigest(&s.hasher, 0, &s.Core, &s.entities)
	d.tables(s.tableList)
	for _, r := range s.resources {
		if r.custom != nil {
			d.named(r.typ, r.custom.HashState())
		} else {
			d.named(r.typ, d.Hash(r.typ.Plan, r.ptr, 1))
		}
	}
	for i := range s.queues {
		q := &s.queues[i]
		d.queue(q.typ, q.topic, &q.Queue)
	}
	return d.sum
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
