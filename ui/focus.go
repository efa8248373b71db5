package ui

import (
	"math"
	"slices"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
)

func (u *UI) find(key id) int {
	return slices.IndexFunc(u.targets, func(t target) bool { return t.id == key })
}

func (u *UI) inMenu(t target) bool { return t.focusable && t.panel == u.menu }

// navigate moves the focus among the targets of the last frame's menu.
func (u *UI) navigate() {
	sameMenu := u.menu == menuOf(u.panels)
	u.menu, u.confirmed, u.adjusted, u.steps, u.focusMoved = menuOf(u.panels), 0, 0, 0, false
	at := u.find(u.focus)
	if at < 0 && sameMenu && u.focus != 0 && u.focusAt < len(u.targets) && u.targets[u.focusAt].visible.Height > 0 {
		at = u.focusAt // its label has changed, or another has taken its place
	}
	if at < 0 || !u.inMenu(u.targets[at]) {
		at = slices.IndexFunc(u.targets, func(t target) bool { return u.inMenu(t) && t.visible.Height > 0 })
	}
	if u.focus = 0; at < 0 {
		return
	}
	for _, e := range u.now.keys {
		if u.editor.id != 0 && e.Source != input.KeyTab && e.Source != input.KeyUp && e.Source != input.KeyDown {
			continue
		}
		from := at
		switch e.Source {
		case input.KeyEnter, input.KeyNumEnter, input.KeySpace:
			u.confirmed = u.targets[at].id
		case input.KeyTab:
			at = u.following(at, 1-2*int(e.Value))
		case input.KeyUp:
			at = u.towards(at, geom.Vec2{Y: -1})
		case input.KeyDown:
			at = u.towards(at, geom.Vec2{Y: 1})
		case input.KeyLeft, input.KeyRight:
			step := 2*int(e.Source-input.KeyLeft) - 1
			if u.targets[at].adjustable {
				u.adjusted, u.steps = u.targets[at].id, u.steps+step
			} else {
				at = u.towards(at, geom.Vec2{X: float64(step)})
			}
		}
		u.focusMoved = u.focusMoved || at != from
	}
	u.focus, u.focusAt = u.targets[at].id, at
}

// following returns the next or previous target of the menu, going round at the ends.
func (u *UI) following(at, step int) int {
	for {
		if at = (at + step + len(u.targets)) % len(u.targets); u.inMenu(u.targets[at]) {
			return at
		}
	}
}

// towards returns the nearest target in a direction. Up and down go by rows in the order
// of adding, so that they pass through all of a scrolling list.
func (u *UI) towards(at int, way geom.Vec2) int {
	from, step := u.targets[at].area, int(way.X+way.Y)
	next := u.following(at, step)
	if way.X != 0 {
		if u.targets[next].area.Y == from.Y && (next-at)*step > 0 {
			return next
		}
		return at
	}
	for next != at && u.targets[next].area.Y == from.Y {
		next = u.following(next, step)
	}
	best, distance := next, func(i int) float64 { return math.Abs(u.targets[i].area.X - from.X) }
	for i := u.following(next, step); i != next && u.targets[i].area.Y == u.targets[next].area.Y; i = u.following(i, step) {
		if distance(i) < distance(best) {
			best = i
		}
	}
	return best
}
