//go:build cgo || takt_web

package render

import (
	"slices"
	"weak"
)

// cache holds a GPU copy G of each asset A, for as long as the asset is neither collected nor released.
// A copy must not point at its own asset.
type cache[A, G any] struct {
	entries []*cached[A, G]
	byAsset map[weak.Pointer[A]]*cached[A, G]
	// releases counts an asset's Release calls; nil if it has no such method.
	releases func(*A) uint32
	free     func(*G)
}

type cached[A, G any] struct {
	value    G
	asset    weak.Pointer[A]
	releases uint32
	freed    bool
}

// get returns the asset's entry, whose value is zero the first time. It keeps known if that still serves.
func (c *cache[A, G]) get(asset *A, known *cached[A, G]) *cached[A, G] {
	if known != nil && !known.freed && known.asset.Value() == asset {
		return known
	}
	key := weak.Make(asset)
	e := c.byAsset[key]
	if e == nil {
		e = &cached[A, G]{asset: key}
		if c.releases != nil {
			e.releases = c.releases(asset)
		}
		if c.byAsset == nil {
			c.byAsset = map[weak.Pointer[A]]*cached[A, G]{}
		}
		c.byAsset[key], c.entries = e, append(c.entries, e)
	}
	return e
}

// sweep frees the copies that are no longer wanted; with all, every one.
func (c *cache[A, G]) sweep(all bool) {
	c.entries = slices.DeleteFunc(c.entries, func(e *cached[A, G]) bool {
		asset := e.asset.Value()
		if all || asset == nil || c.releases != nil && c.releases(asset) != e.releases {
			c.free(&e.value)
			delete(c.byAsset, e.asset)
			*e = cached[A, G]{freed: true}
		}
		return e.freed
	})
}
