package paged

import (
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/takt3d/takt/internal/core/value"
)

// Page is a copy of one chunk of an array. Every snapshot that was taken while the
// chunk had this version holds the same page.
type Page struct {
	Data    unsafe.Pointer
	Version uint64
	Len     int32

	capacity int32
	hash     atomic.Uint64 // 0 if unknown
	// holders says when the memory can be used again. A snapshot that is dropped
	// never lowers it, which merely leaves the page to the collector.
	holders atomic.Int32
}

// KnownHash returns the hash of the page's items, or 0 if nobody has given it.
func (p *Page) KnownHash() uint64 { return p.hash.Load() }

// SetHash keeps the hash of the page's items for every holder.
func (p *Page) SetHash(hash uint64) { p.hash.Store(hash) }

// Hash returns the hash of the page's items, which are of the plan's type.
func (p *Page) Hash(h *value.Hasher, plan *value.Plan) uint64 {
	if p.KnownHash() == 0 {
		p.SetHash(h.Hash(plan, p.Data, int(p.Len)))
	}
	return p.KnownHash()
}

// Copy is an array as a snapshot holds it: a page for each chunk. The zero value is empty.
type Copy struct {
	Pages   []*Page
	Len     int    // items
	Version uint64 // of the whole
	Hash    uint64 // of the whole; 0 if unknown
}

// VersionOf returns the version of a chunk, or 0 if the copy lacks it.
func (c *Copy) VersionOf(chunk int) uint64 {
	if chunk < len(c.Pages) && c.Pages[chunk] != nil {
		return c.Pages[chunk].Version
	}
	return 0
}

// Pager makes the pages of one live array. It remembers the last page of each
// chunk, to share it, and reuses those that no snapshot holds any more. After
// [Pager.Fit], workers may save or adopt different chunks at the same time.
type Pager struct {
	latest []*Page

	mutex sync.Mutex
	spare []*Page
}

// Fit prepares to save or adopt so many chunks. Unless to is nil, it gets that many places too.
func (p *Pager) Fit(to *Copy, chunks int) {
	p.latest = p.fit(p.latest, chunks)
	if to != nil {
		to.Pages = p.fit(to.Pages, chunks)
	}
}

func (p *Pager) fit(pages []*Page, n int) []*Page {
	for i := n; i < len(pages); i++ {
		p.release(pages[i])
		pages[i] = nil
	}
	return slices.Grow(pages, max(n-len(pages), 0))[:n]
}

// Chunk is part of a live array.
type Chunk struct {
	Index   int
	Version uint64
	Hash    uint64 // 0 if unknown
	Data    unsafe.Pointer
	Len     int
}

// Save gives a copy the page of a chunk, making one only if no snapshot has that version.
func (p *Pager) Save(to *Copy, plan *value.Plan, chunk Chunk) {
	held, page := to.Pages[chunk.Index], p.latest[chunk.Index]
	if page != nil && page.Version == chunk.Version {
		page.holders.Add(1)
		p.release(held)
		to.Pages[chunk.Index] = page
		return
	}
	// The usual case is that the copy is the last to hold its page, which is then written over.
	if held == nil || held.capacity < int32(chunk.Len) || !held.isHeldOnlyBy(page) {
		p.release(held)
		p.release(page)
		held = p.take(plan, chunk.Len)
	} else if held != page {
		p.release(page)
		held.holders.Store(2)
	}
	plan.Copy(held.Data, chunk.Data, chunk.Len)
	held.Version, held.Len = chunk.Version, int32(chunk.Len)
	if held.KnownHash() != chunk.Hash {
		held.SetHash(chunk.Hash)
	}
	to.Pages[chunk.Index], p.latest[chunk.Index] = held, held
}

// isHeldOnlyBy reports whether one copy holds p, and at most a pager whose latest page is given.
func (p *Page) isHeldOnlyBy(latest *Page) bool {
	if p == latest {
		return p.holders.Load() == 2
	}
	return p.holders.Load() == 1
}

// Adopt notes that a chunk has been restored from a page, so that later copies share it.
func (p *Pager) Adopt(chunk int, page *Page) {
	if old := p.latest[chunk]; old != page {
		page.holders.Add(1)
		p.release(old)
		p.latest[chunk] = page
	}
}

func (p *Pager) release(page *Page) {
	if page != nil && page.holders.Add(-1) == 0 {
		p.mutex.Lock()
		p.spare = append(p.spare, page)
		p.mutex.Unlock()
	}
}

// take returns a page with room for n items, held by a copy and by the pager.
func (p *Pager) take(plan *value.Plan, n int) (page *Page) {
	p.mutex.Lock()
	// A spare that is too small stays, or an array that shrinks and grows would need a new one each time.
	for i, last := len(p.spare)-1, len(p.spare)-1; page == nil && i >= 0; i-- {
		if p.spare[i].capacity >= int32(n) {
			page = p.spare[i]
			p.spare[i] = p.spare[last]
			p.spare[last] = nil
			p.spare = p.spare[:last]
		}
	}
	p.mutex.Unlock()
	if page == nil {
		capacity := 1 << bits.Len(uint(n-1)) // whole chunks are powers of two, and a small array gets a small page
		page = &Page{Data: plan.NewArray(capacity), capacity: int32(capacity)}
	}
	page.holders.Store(2)
	return page
}
