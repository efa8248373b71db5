package assets

import (
	"iter"
	"path"
	"reflect"
	"strings"

	"github.com/takt3d/takt/internal/base/footprint"
)

// Claim makes [Store.Prepare] load the files with some extensions, such as ".wav", as this kind.
func (k *Kind[T]) Claim(s *Store, extensions ...string) {
	if s.claims == nil {
		s.claims = map[string]func(string) entry{}
	}
	for _, extension := range extensions {
		s.claims[strings.ToLower(extension)] = func(file string) entry { return k.Load(s, file) }
	}
}

// Prepare starts loading a file as the kind that has claimed its extension, and reports whether there
// is no more to wait for. That is also so if it has failed, or if no kind has claimed it.
func (s *Store) Prepare(file string) (ready bool) {
	load := s.claims[strings.ToLower(path.Ext(file))]
	return load == nil || !load(file).isLoading()
}

func (h *Handle[T]) isLoading() bool { return h.value == nil && h.inFlight != nil }

// Sizes yields the path of each loaded asset, and an estimate of its bytes in main memory. Of a [Kind]'s
// assets it counts the slices, maps and strings, unless they have a method MemorySize() int64.
func (s *Store) Sizes() iter.Seq2[string, int64] {
	return func(yield func(string, int64) bool) {
		for _, e := range s.entries {
			if size := e.size(); size > 0 && !yield(e.Path(), size) {
				return
			}
		}
	}
}

func (h *Handle[T]) size() int64 {
	if h.bytes != 0 || h.value == nil {
		return h.bytes
	}
	if sized, ok := any(h.value).(interface{ MemorySize() int64 }); ok {
		return sized.MemorySize()
	}
	// Another kind's pointers may lead to what other goroutines write.
	_, isModel := any(h.value).(*Model)
	meter := footprint.Meter{Pointers: isModel}
	h.bytes = int64(reflect.TypeFor[T]().Size()) + meter.Behind(reflect.ValueOf(h.value).Elem())
	return h.bytes
}
