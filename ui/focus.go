package ui

import (
	"math"
	"slices"

	"github.com/takt3d/takt/input"
)

// menuState is the focus of one menu. It lasts while the menu shows, even under another.
type menuState struct {
	active    bool // it is the topmost for some player
	focus     id
	focusAt   int // in targets, when it was last seen
	focusArea Rect
	pointed   bool // the mouse moved the focus last, and not a key
	carried   carried

	// What the menu had in the latest frame, and so which further keys it takes.
	hasTabs, closes, canDrag bool

	// What the keys did in this frame.
	moved, back         bool
	confirmed, adjusted id
	grabbed             id
	steps, tabSteps     int
}

// wants reports whether a key is for the menu, which may be nil.
func (m *menuState) wants(key input.Source) bool {
	if m == nil {
		return false
	}
	switch key {
	case input.KeyEnter, input.KeyNumEnter, input.KeySpace, input.KeyTab:
		return true
	case input.KeyEscape:
		return m.closes || m.carried.payload != nil
	case input.KeyX:
		return m.canDrag
	case input.KeyPageUp, input.KeyPageDown:
		return m.hasTabs
	}
	return isArrow(key)
}

// Back reports whether Escape or a gamepad's B was pressed in the current menu. While it is being asked,
// they do not reach the game.
func (u *UI) Back() bool {
	m := u.at.menu
	if m != nil {
		m.closes = true
	}
	return m != nil && m.back
}

func (u *UI) find(key id) int {
	for i := 0; i < len(u.targets) && key != 0; i++ {
		if u.targets[i].id == key {
			return i
		}
	}
	return -1
}

// navigate moves the focus of each of the last frame's menus.
func (u *UI) navigate() {
	for _, p := range u.panels {
		m := p.menu
		if m == nil {
			continue
		}
		if m.carried.dropping {
			m.carried = carried{}
		}
		*m = menuState{active: u.menuFor(p.owner) == m, focus: m.focus, focusAt: m.focusAt, pointed: m.pointed, carried: m.carried}
		if m.active {
			u.navigateMenu(p.id, m)
		}
	}
}

func (u *UI) navigateMenu(panel id, m *menuState) {
	usable := func(t target) bool { return t.focusable && t.panel == panel }
	at := u.find(m.focus)
	if at < 0 && m.focus != 0 && m.focusAt < len(u.targets) && u.targets[m.focusAt].visible.Height > 0 {
		at = m.focusAt // its label has changed, or another has taken its place
	}
	if at < 0 || !usable(u.targets[at]) {
		at = slices.IndexFunc(u.targets, func(t target) bool { return usable(t) && t.visible.Height > 0 })
	}
	for _, k := range u.now.keys {
		if k.menu != m || u.editor.id != 0 && u.editor.menu == m && !u.editor.leavesBy(k.key) {
			continue
		}
		m.pointed = false
		switch {
		case k.key == input.KeyEscape && m.carried.payload != nil:
			m.carried = carried{}
		case k.key == input.KeyEscape:
			m.back = true
		case k.key == input.KeyPageUp || k.key == input.KeyPageDown:
			m.tabSteps += pick(k.key == input.KeyPageUp, -1, 1)
		case at >= 0:
			from := at
			at = u.press(m, at, k)
			m.moved = m.moved || at != from
		}
	}
	m.focus = 0
	if at >= 0 {
		m.focus, m.focusAt, m.focusArea = u.targets[at].id, at, u.targets[at].area
	}
}

// press acts on a key while a target has the focus, and returns the target that has it afterwards.
func (u *UI) press(m *menuState, at int, k keyPress) int {
	t := &u.targets[at]
	switch k.key {
	case input.KeyEnter, input.KeyNumEnter, input.KeySpace, input.KeyX:
		switch {
		case m.carried.payload != nil:
			m.carried.dropping = true
		case k.key == input.KeyX:
			m.grabbed = t.id
		default:
			m.confirmed = t.id
		}
	case input.KeyTab:
		return u.following(at, pick(k.shift, -1, 1), func(t *target) bool { return t.focusable })
	case input.KeyUp, input.KeyDown:
		return u.towards(at, true, pick(k.key == input.KeyUp, -1.0, 1))
	case input.KeyLeft, input.KeyRight:
		step := pick(k.key == input.KeyLeft, -1, 1)
		if !t.adjustable {
			return u.towards(at, false, float64(step))
		}
		m.adjusted, m.steps = t.id, m.steps+step
	}
	return at
}

// following returns the next or previous target of a panel that suits, going round at the ends.
func (u *UI) following(from, step int, suits func(*target) bool) int {
	for i, n := 1, len(u.targets); i < n; i++ {
		at := (from + i*step + n) % n
		if t := &u.targets[at]; t.panel == u.targets[from].panel && suits(t) {
			return at
		}
	}
	return from
}

// towards returns the nearest target in a direction. It goes through all of a scrolling list before it
// leaves it, and goes round at the top and the bottom.
func (u *UI) towards(at int, vertical bool, sign float64) int {
	// turned makes the direction +X.
	turned := func(r Rect) Rect {
		if vertical {
			r = Rect{r.Y, r.X, r.Height, r.Width}
		}
		r.X = pick(sign < 0, -r.X-r.Width, r.X)
		return r
	}
	const (
		slack    = 2   // for neighbours that overlap by rounding
		sideways = 3   // a step aside counts as so many ahead
		detour   = 1e6 // longer than any screen
	)
	origin, best, least := &u.targets[at], at, math.Inf(1)
	from := turned(origin.area)
	for i := range u.targets {
		t := &u.targets[i]
		if i == at || !t.focusable || t.panel != origin.panel {
			continue
		}
		to, together := turned(t.area), t.scroll == origin.scroll
		ahead := to.X - (from.X + from.Width)
		aside := max(to.Y-(from.Y+from.Height), from.Y-(to.Y+to.Height), -slack) + slack
		cost := ahead + sideways*aside + 0.01*math.Abs(to.Y-from.Y)
		switch {
		case t.visible.Height == 0 && (!together || ahead < -slack):
			continue
		case ahead < -slack && vertical && to.X+to.Width <= from.X+slack:
			cost += 2 * detour
		case ahead < -slack || !vertical && aside > ahead:
			continue
		case !together && origin.scroll != 0:
			cost += detour
		}
		if cost < least {
			best, least = i, cost
		}
	}
	return best
}
