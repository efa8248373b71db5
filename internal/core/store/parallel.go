package store

import (
	"unsafe"

	"github.com/takt3d/takt/internal/base/pool"
)

// blockLen is how many rows a worker takes at a time.
const blockLen = 512

// blocks is the reusable state of a parallel query.
type blocks struct {
	list    []block
	buffers []*Commands // by worker
	body    Visitor
}

// Visitor is the body of a parallel query.
type Visitor interface{ Visit(*Run, *Commands) }

type block struct {
	Run
	buffer *Commands
	lo, hi int // its operations in buffer
}

// Parallel calls body on blocks of a query's rows, on several workers. Commands
// are applied in row order, so nothing depends on who ran what.
func (w *World) Parallel(q *Query, body Visitor) {
	b := &w.blocks
	var c Cursor
	c.Start(w, q)
	w.Lock()
	b.list, b.body = b.list[:0], body
	for c.Next() {
		for rest := c.Run; len(rest.Entities) > 0; {
			n := min(blockLen, len(rest.Entities))
			b.list = append(b.list, block{Run: rest})
			b.list[len(b.list)-1].Entities, rest.Entities = rest.Entities[:n], rest.Entities[n:]
			for i := range q.yields {
				rest.Data[i] = unsafe.Add(rest.Data[i], uintptr(n)*rest.Stride[i])
			}
		}
	}
	for len(b.buffers) < w.Workers {
		b.buffers = append(b.buffers, &Commands{world: w})
	}
	for _, buffer := range b.buffers {
		buffer.reset()
	}
	w.settleIndexes()
	w.parallel = q
	pool.For(w.Workers, len(b.list), 1, b)
	w.parallel, b.body = nil, nil
	for i := range b.list {
		w.deferred.copyOps(b.list[i].buffer, b.list[i].lo, b.list[i].hi)
	}
	clear(b.list)
	w.Unlock()
}

func (b *blocks) Run(lo, hi, worker int) {
	buffer := b.buffers[worker]
	for i := lo; i < hi; i++ {
		block := &b.list[i]
		block.buffer, block.lo = buffer, len(buffer.ops)
		b.body.Visit(&block.Run, buffer)
		block.hi = len(buffer.ops)
	}
}
