package store

import (
	"math"
	"runtime"
	"sync/atomic"
	"unsafe"
	"weak"

	"github.com/zeebo/xxh3"

	"github.com/takt3d/takt/internal/core/paged"
)

// tracking spares a large resource that nobody has touched from being hashed or copied.
//
// A game writes a resource through a pointer. One that a system asks for counts
// as a write during that system's turn. One that setup or a test asks for may be
// kept and written at any time, so that resource is looked at on every hash.
type tracking struct {
	lentAt   atomic.Uint64 // the last turn in which it may have been written; workers set it too
	hashedAt uint64        // the turn in which hash was taken; 0 after any other write
	hash     uint64
	large    bool
	pager    paged.Pager
}

const (
	forever = math.MaxUint64
	// largeResource is the size in bytes from which a resource is tracked. Below
	// it a hash takes a fraction of a microsecond, and a kept pointer always works.
	largeResource = 4096
)

func (w *World) lend(r *resource) {
	until := w.turn
	if w.Phase == Outside {
		until = forever
	}
	if r.lentAt.Load() < until {
		r.lentAt.Store(until)
	}
}

func (t *tracking) isUntouched() bool { return t.large && t.lentAt.Load() < t.hashedAt }

func (w *World) hashResource(r *resource) uint64 {
	if r.custom != nil {
		return r.custom.HashState()
	}
	if !r.isUntouched() {
		w.rehash(r)
	}
	return r.hash
}

func (w *World) rehash(r *resource) {
	r.hashedAt = w.turn
	if r.typ.Flat {
		r.hash, r.large = w.hasher.Hash(r.typ.Plan, r.ptr, 1), r.typ.Size >= largeResource
		return
	}
	encoded := w.hasher.Encode(r.typ.Plan, r.ptr, 1)
	r.hash, r.large = xxh3.Hash(encoded), len(encoded) >= largeResource
}

// auditResources finds resources that were written though nobody had asked to,
// stops trusting them, and returns one's type.
func (w *World) auditResources() (written *Type) {
	for _, r := range w.stateful {
		if known := r.hash; r.present && r.isUntouched() {
			w.rehash(r)
			if r.hash != known {
				r.lentAt.Store(forever)
				written = r.typ
			}
		}
	}
	return written
}

// reclaimResources trusts again the large resources that setup filled through a
// pointer and did not keep it. The collector is the judge: each value is moved,
// and moved back if its old place is still in use.
func (w *World) reclaimResources() {
	places := map[*resource]weak.Pointer[byte]{}
	for _, r := range w.stateful {
		if !r.present || r.custom != nil {
			continue
		}
		w.hashResource(r)
		if r.large && r.lentAt.Load() == forever {
			places[r] = weak.Make((*byte)(r.ptr))
			moved := r.typ.New()
			r.typ.Move(moved, r.ptr, 1)
			r.ptr = moved
		}
	}
	if len(places) > 0 {
		runtime.GC()
	}
	for _, r := range w.stateful {
		place, moved := places[r]
		if old := place.Value(); old != nil {
			r.ptr = unsafe.Pointer(old)
		} else if moved {
			r.lentAt.Store(0)
		}
	}
}

type savedResource struct {
	typ    *Type
	copy   paged.Copy // of one page, whose version is its hash
	custom Saved
}

func (w *World) saveResources(s *Snapshot) {
	n := 0
	for _, r := range w.stateful {
		if !r.present {
			continue
		}
		saved := slot(&s.resources, n)
		n++
		if saved.typ != r.typ {
			*saved = savedResource{typ: r.typ}
		}
		if r.custom != nil {
			saved.custom = r.custom.SaveState(saved.custom)
			continue
		}
		saved.copy.Hash = w.hashResource(r)
		if version := saved.copy.Hash | 1; saved.copy.VersionOf(0) != version {
			r.pager.Fit(&saved.copy, 1)
			r.pager.Save(&saved.copy, r.typ.Plan, paged.Chunk{Version: version, Data: r.ptr, Len: 1})
		}
	}
	s.resources = s.resources[:n]
}

func (w *World) restoreResources(s *Snapshot) {
	for _, r := range w.stateful {
		if !r.present {
			r.hashedAt = 0
		}
		r.present = false
	}
	for i := range s.resources {
		saved := &s.resources[i]
		r := w.resource(saved.typ, false)
		r.present = true
		if r.custom != nil {
			r.custom.LoadState(saved.custom)
			continue
		}
		if page := saved.copy.Pages[0]; !r.isUntouched() || r.hash != saved.copy.Hash {
			r.typ.Copy(r.ptr, page.Data, 1)
			r.hash, r.hashedAt = saved.copy.Hash, w.turn
			r.pager.Fit(nil, 1)
			r.pager.Adopt(0, page)
		}
	}
	for _, r := range w.stateful {
		if !r.present {
			r.typ.Zero(r.ptr, 1)
		}
	}
}
