package ui

// minSweep is how many entries a memory holds before it looks for any to forget.
const minSweep = 256

// memory keeps something for each widget from frame to frame.
type memory[T any] struct {
	entries map[id]*remembered[T]
	kept    int // by the last sweep
}

type remembered[T any] struct {
	value T
	shown uint64 // the frame
}

// get returns a widget's entry, zero at first, and whether it was also used in the previous frame.
func (m *memory[T]) get(u *UI, key id) (value *T, steady bool) {
	e := m.entries[key]
	steady = e != nil && e.shown+1 >= u.number
	if e == nil {
		m.sweep(u)
		e = new(remembered[T])
		m.entries[key] = e
	}
	e.shown = u.number
	return &e.value, steady
}

// recent is get for what starts again whenever its widget has been away.
func (m *memory[T]) recent(u *UI, key id) (value *T, steady bool) {
	value, steady = m.get(u, key)
	if !steady {
		*value = *new(T)
	}
	return value, steady
}

// sweep forgets what is not on screen, once the memory has doubled.
func (m *memory[T]) sweep(u *UI) {
	if m.entries == nil {
		m.entries = map[id]*remembered[T]{}
	}
	if len(m.entries) < max(2*m.kept, minSweep) {
		return
	}
	for key, e := range m.entries {
		if e.shown+1 < u.number {
			delete(m.entries, key)
		}
	}
	m.kept = len(m.entries)
}
