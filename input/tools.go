package input

import "slices"

// tools is the hold that inspectors and editors have on the devices. A game needs no code to live with them.
type tools struct {
	filters   []func(Event) bool
	borrowers []string // of the cursor
}

func (t *tools) take(e Event) (taken bool) {
	for _, filter := range t.filters {
		taken = filter(e) || taken
	}
	return taken
}

// Intercept is [Devices.Filter] for a tool that lies over the game: it sees each event before every filter does.
func (d *Devices) Intercept(take func(Event) bool) { d.tools.filters = append(d.tools.filters, take) }

// BorrowCursor frees the cursor for a tool, or gives it back. The game is not told: it has the cursor as it last
// asked once no tool holds it, and gets no mouse motion meanwhile.
func (d *Devices) BorrowCursor(tool string, borrow bool) {
	switch i := slices.Index(d.tools.borrowers, tool); {
	case borrow && i < 0:
		d.tools.borrowers = append(d.tools.borrowers, tool)
	case !borrow && i >= 0:
		d.tools.borrowers = slices.Delete(d.tools.borrowers, i, i+1)
	}
}

// CursorLocked reports whether the cursor is hidden now: the game has captured it, and no tool has borrowed it.
// It is for a window or a UI to ask.
func (d *Devices) CursorLocked() bool { return d.captured && len(d.tools.borrowers) == 0 }
