package document

import "slices"

// An edit is made by calling it with true, and taken back with false.
type edit func(forward bool)

// A step is what one undo takes back.
type step struct {
	label string
	edits []edit
}

type history struct {
	pending      []edit
	done, undone []*step
	saved        *step // the last step done when the file was saved
	version      uint64
}

func (h *history) do(e edit) {
	e(true)
	h.pending = append(h.pending, e)
	h.version++
}

// Version changes whenever the text may have.
func (h *history) Version() uint64 { return h.version }

// Commit makes the edits since the last call one step of undo.
func (h *history) Commit(label string) {
	if len(h.pending) > 0 {
		h.done, h.pending, h.undone = append(h.done, &step{label, h.pending}), nil, nil
	}
}

// Mark returns a moment since the last commit, for Rollback.
func (h *history) Mark() int { return len(h.pending) }

// Rollback takes back the edits since a mark, for good.
func (h *history) Rollback(mark int) {
	h.takeBack(h.pending[mark:])
	h.pending = h.pending[:mark]
}

func (h *history) takeBack(edits []edit) {
	for _, e := range slices.Backward(edits) {
		e(false)
		h.version++
	}
}

// Undo takes back a step, and returns its label; false if there is none.
func (h *history) Undo() (label string, ok bool) {
	h.Commit("edit")
	s := h.last()
	if s == nil {
		return "", false
	}
	h.takeBack(s.edits)
	h.done, h.undone = h.done[:len(h.done)-1], append(h.undone, s)
	return s.label, true
}

// Redo makes the step that was last undone again.
func (h *history) Redo() (label string, ok bool) {
	h.Commit("edit")
	if len(h.undone) == 0 {
		return "", false
	}
	s := h.undone[len(h.undone)-1]
	for _, e := range s.edits {
		e(true)
	}
	h.done, h.undone = append(h.done, s), h.undone[:len(h.undone)-1]
	h.version++
	return s.label, true
}

func (h *history) last() *step {
	if len(h.done) == 0 {
		return nil
	}
	return h.done[len(h.done)-1]
}

// Modified reports whether there are edits since the document was read, or since SetSaved.
func (h *history) Modified() bool { return len(h.pending) > 0 || h.last() != h.saved }

// SetSaved notes that the file on the disk is the document as it stands.
func (h *history) SetSaved() {
	h.Commit("edit")
	h.saved = h.last()
}
