// Package footprint estimates the memory that a value holds.
package footprint

import (
	"reflect"
	"unsafe"
)

// Meter adds up memory, and counts what values share only once. The zero value is ready.
type Meter struct {
	// Pointers makes it follow pointers and interfaces, as well as slices, maps and strings.
	// No other goroutine may be writing what they lead to.
	Pointers bool

	seen  map[unsafe.Pointer]bool
	plain map[reflect.Type]bool
}

// Behind returns the bytes that v leads to, without those of v itself.
func (m *Meter) Behind(v reflect.Value) (bytes int64) {
	if m.IsPlain(v.Type()) {
		return 0
	}
	switch v.Kind() {
	case reflect.String:
		if m.isNew(unsafe.Pointer(unsafe.StringData(v.String()))) {
			return int64(v.Len())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			bytes += m.Behind(v.Field(i))
		}
	case reflect.Array:
		return m.elements(v)
	case reflect.Slice:
		if m.isNew(v.UnsafePointer()) {
			return int64(v.Cap())*int64(v.Type().Elem().Size()) + m.elements(v)
		}
	case reflect.Map:
		if m.isNew(v.UnsafePointer()) {
			return m.entries(v)
		}
	case reflect.Pointer:
		if m.isNew(v.UnsafePointer()) {
			return int64(v.Type().Elem().Size()) + m.Behind(v.Elem())
		}
	case reflect.Interface:
		if !v.IsNil() {
			return m.Behind(v.Elem())
		}
	}
	return bytes
}

func (m *Meter) elements(v reflect.Value) (bytes int64) {
	if m.IsPlain(v.Type().Elem()) {
		return 0
	}
	for i := range v.Len() {
		bytes += m.Behind(v.Index(i))
	}
	return bytes
}

func (m *Meter) entries(v reflect.Value) int64 {
	key, value := v.Type().Key(), v.Type().Elem()
	bytes := int64(v.Len()) * int64(key.Size()+value.Size()+1) * 3 / 2 // a map is about two thirds full
	for entry := v.MapRange(); (!m.IsPlain(key) || !m.IsPlain(value)) && entry.Next(); {
		bytes += m.Behind(entry.Key()) + m.Behind(entry.Value())
	}
	return bytes
}

func (m *Meter) isNew(p unsafe.Pointer) bool {
	if p == nil || m.seen[p] {
		return false
	}
	if m.seen == nil {
		m.seen = map[unsafe.Pointer]bool{}
	}
	m.seen[p] = true
	return true
}

// IsPlain reports whether values of a type lead to nothing that the meter counts.
func (m *Meter) IsPlain(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.String, reflect.Slice, reflect.Map:
		return false
	case reflect.Pointer, reflect.Interface:
		return !m.Pointers
	case reflect.Array:
		return m.IsPlain(t.Elem())
	case reflect.Struct:
		plain, known := m.plain[t]
		if !known {
			plain = true
			for i := 0; i < t.NumField() && plain; i++ {
				plain = m.IsPlain(t.Field(i).Type)
			}
			if m.plain == nil {
				m.plain = map[reflect.Type]bool{}
			}
			m.plain[t] = plain
		}
		return plain
	}
	return true
}
