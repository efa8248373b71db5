package store

import (
	"cmp"
	"unsafe"

	"github.com/takt3d/takt/internal/core/value"
	"github.com/zeebo/xxh3"
)

var corePlan = value.For[Core]()

// A digest sums the parts of a simulation, which a world and a snapshot give it in the same order.
type digest struct {
	*value.Hasher
	sum uint64
}

func newDigest(h *value.Hasher, core *Core, slots int) digest {
	return digest{h, value.Mix(h.Hash(corePlan, unsafe.Pointer(core), 1), uint64(slots))}
}

func (d *digest) column(c *Column, mark uint64) {
	c.seal(mark)
	d.sum = value.Mix(d.sum, c.hash(d.Hasher))
}

func (d *digest) savedColumn(c *savedColumn) { d.sum = value.Mix(d.sum, c.hash(d.Hasher)) }

func (d *digest) named(typ *Type, hash uint64) {
	d.sum = value.Mix(value.Mix(d.sum, typ.nameHash), hash)
}

// queue skips logs of changes, which follow from the rest, and exist only where someone watches.
func (d *digest) queue(typ *Type, topic Topic, q *Queue) {
	if topic == Sent && q.Values.n > 0 {
		d.named(typ, xxh3.Hash(encodedEvents(d.Hasher, typ, q)))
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
	d, mark := newDigest(&w.hasher, &w.Core, w.Slots(0)), w.Mark()
	d.column(&w.ranges[0].free, mark)
	for _, t := range w.Tables() {
		if !t.Visual && t.Len() > 0 {
			d.column(&t.entities, mark)
			for i := range t.Columns {
				d.column(&t.Columns[i], mark)
			}
		}
	}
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

// Hash returns what the world's Hash was when s was taken.
func (s *Snapshot) Hash() uint64 {
	d := newDigest(&s.hasher, &s.Core, s.records.Len)
	if s.taken {
		d.savedColumn(&s.free)
	}
	for _, t := range s.tableList {
		if t.entities.Len > 0 {
			d.savedColumn(&t.entities)
			for i := range t.columns {
				d.savedColumn(&t.columns[i])
			}
		}
	}
	for i := range s.resources {
		r := &s.resources[i]
		if r.custom != nil {
			d.named(r.typ, r.custom.HashState())
		} else {
			d.named(r.typ, r.copy.Hash)
		}
	}
	for i := range s.queues {
		q := &s.queues[i]
		d.queue(q.typ, q.topic, &q.Queue)
	}
	return d.sum
}

// Audit finds columns and resources written without a stamp, as through a query's Read term,
// stamps them, and returns one's type. It reads the whole world, and needs a Hash before the write.
func (w *World) Audit() (written *Type) {
	for _, t := range w.Tables() {
		for i := 0; !t.Visual && i < len(t.Columns); i++ {
			c := &t.Columns[i]
			for chunk, known := range c.chunks[:min(len(c.chunks), chunkCount(c.n))] {
				if known.hash != 0 && c.stamps[chunk] < c.sealed && known.hash != c.hashChunk(&w.hasher, chunk) {
					c.Touch(chunk*ChunkLen, w.now)
					written = c.Type
				}
			}
		}
	}
	return cmp.Or(w.auditResources(), written)
}
