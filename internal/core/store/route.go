package store

import "slices"

// Route is where a list of plain types is spawned.
type Route struct {
	Table   *Table
	Columns [MaxTerms]*Column
	keys    [MaxTerms]TypeKey
	count   int
}

// PlainRoute returns the route for some types if a spawn of them needs only
// [World.Begin] and its columns filled, and otherwise nil.
func (w *World) PlainRoute(keys ...TypeKey) *Route {
	return inline(func() *Route {
		hash := uintptr(len(keys))
		for _, key := range keys {
			hash = hash*3 + uintptr(key.pointerType)>>5
		}
		route := &w.routes[hash%uintptr(len(w.routes))]
		known := w.locks == 0 && route.count == len(keys)
		for i := 0; known && i < len(keys); i++ {
			known = route.keys[i] == keys[i]
		}
		if !known {
			w.findRoute(route, keys)
		}
		if route.Table == nil || route.Table.observed {
			return nil
		}
		return route
	})
}

func (w *World) findRoute(route *Route, keys []TypeKey) {
	found, t := Route{count: len(keys)}, w.Root(false)
	copy(found.keys[:], keys)
	if !slices.ContainsFunc(keys, func(key TypeKey) bool { return key.Type().Visual || key.Type().Deep }) {
		for _, key := range keys {
			t = w.With(t, key.Type())
		}
		for i, key := range keys {
			found.Table, found.Columns[i] = t, t.Column(key.Type())
		}
	}
	*route = found
}
