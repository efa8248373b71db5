package ui

import (
	"cmp"
	"math"
	"slices"

	"github.com/takt3d/takt/geom"
)

const (
	tooltipDelay = 0.4 // seconds
	tooltipWidth = 18  // at most, in multiples of the text's size
	dropdownRows = 8   // that show without scrolling
)

// popupState belongs to the widget that opens a popup.
type popupState struct {
	open  bool
	fresh bool // it has not been shown yet
	at    Rect
}

// Tooltip explains the widget that was added last, once the cursor or the focus has rested on it. It formats as [UI.Text] does.
func (u *UI) Tooltip(format string, args ...any) {
	u.TooltipPanel(func() {
		b := u.measure(Style{}, tooltipWidth*u.Theme.Size, format, args...)
		u.write(u.reserve(b.width, b.height), &b)
	})
}

// TooltipPanel is a [UI.Tooltip] that shows what body adds.
func (u *UI) TooltipPanel(body func()) {
	t, m := u.last, u.at.menu
	resting := u.under(t.area, u.cursor) && !u.down
	if m != nil && m.active && !m.pointed && t.id != 0 {
		resting = t.lit && t.area.intersect(u.at.clip).Height > 0
	}
	if !resting || u.carried.payload != nil || m != nil && m.carried.payload != nil {
		return
	}
	key := pick(t.id != 0, t.id, u.at.panel.numbered(int(t.area.X)).numbered(int(t.area.Y))).named("tooltip")
	rested, _ := u.timers.recent(u, key)
	*rested += u.frame.Seconds
	if *rested < tooltipDelay {
		u.busy = true
		return
	}
	u.panel(key, panelSpec{Box: Box{Within: t.area}, layer: hintLayer, beside: true, padding: u.Theme.Padding / 2, picture: &u.Skin.Popup}, body)
}

// popup shows a menu beside an area while it is open. A choice, a click elsewhere, Escape or B closes it.
func (u *UI) popup(key id, p *popupState, width float64, body func()) {
	if !p.open {
		return
	}
	key, chosen, back := key.named("popup"), u.chosen, false
	spec := panelSpec{Box: Box{Within: p.at, Width: width, Menu: true}, layer: popupLayer, beside: true, padding: u.Theme.Padding / 4, picture: &u.Skin.Popup}
	area := u.panel(key, spec, func() {
		u.at.gap, back = 0, u.Back()
		body()
	})
	outside := func(at geom.Vec2) bool { return !area.Contains(at) }
	away := u.now.pressed && u.pressedIn == key && outside(u.now.press) || u.now.context && u.hovered == key && outside(u.cursor)
	p.open, p.fresh = !back && !away && u.chosen == chosen, false
	if !p.open {
		u.dismiss(key)
	}
}

// dismiss gives the input of the next frame to what lies under a panel that has just closed.
func (u *UI) dismiss(key id) {
	u.panels, u.busy = slices.DeleteFunc(u.panels, func(p panel) bool { return p.id == key }), true
	delete(u.panelStates.entries, key) // it starts afresh, however soon it is opened again
}

// ContextMenu shows what body adds, such as Items, after a right click on the widget, row or column that was added last.
func (u *UI) ContextMenu(body func()) {
	key := u.last.id.named("context")
	if u.last.id == 0 {
		key, _ = u.countedID(u.at.scope.named("context"))
	}
	opens := u.now.context && u.under(u.last.area, u.cursor) && !u.at.disabled
	if !opens && u.popups.entries[key] == nil {
		return // so that a long list keeps nothing for each row
	}
	p, _ := u.popups.recent(u, key)
	if opens {
		*p, u.now.context = popupState{open: true, at: Rect{X: u.cursor.X, Y: u.cursor.Y}}, false
	}
	u.popup(key, p, 0, body)
}

// MenuButton is a button that drops down what body adds, such as Items.
func (u *UI) MenuButton(label string, body func()) {
	chosen := u.chosen
	clicked := u.Button(label)
	u.chosen = chosen // or a menu that holds this one would close
	p, _ := u.popups.recent(u, u.last.id)
	p.open, p.at = p.open || clicked, u.last.area
	u.popup(u.last.id, p, 0, body)
}

// Dropdown shows the chosen one of some options, and lists them all when pressed. It reports whether the choice changed.
func (u *UI) Dropdown(label string, chosen *int, options ...string) bool {
	size, before, counted := u.Theme.Size, *chosen, u.chosen
	key, area, t := u.labelled(label, 10*size, true)
	area = u.fieldBackground(label, area, t.lit && label == "")
	if before >= 0 && before < len(options) {
		b := u.measure(Style{}, 0, options[before])
		u.writeClipped(Rect{area.X + size/2.5, area.Y, area.Width - 2*size, area.Height}, &b)
	}
	u.arrow(Rect{area.X + area.Width - 1.6*size, area.Y, 1.6 * size, area.Height}, true, u.Theme.Faint)
	p, _ := u.popups.recent(u, key)
	if t.clicked && len(options) > 0 {
		p.open, p.fresh = true, true
	}
	p.at = area
	u.popup(key, p, max(area.Width, 1), func() {
		pitch := u.RowHeight()
		rows := min(float64(len(options)), dropdownRows, max(math.Floor(u.frame.Height/pitch)-1, 1))
		if p.fresh {
			u.ScrollTo("options", pitch*min(float64(before)-math.Floor(rows/2), float64(len(options))-rows))
		}
		u.List("options", rows*pitch, len(options), func(i int) {
			if u.Item(options[i], i == before) {
				*chosen = i
			}
			if p.fresh && i == before {
				u.Focus()
			}
		})
	})
	u.chosen = counted
	return *chosen != before
}

// Dialog shows what body adds, over everything else, while open is true. It takes input as a menu does. Escape or
// B sets open to false. It may be called inside a panel or outside any.
func (u *UI) Dialog(title string, open *bool, body func()) {
	if !*open {
		return
	}
	room := pick(u.at.owner == anyone, u.Screen(), cmp.Or(u.at.within, u.Screen())) // one player's stays on their part of the screen
	box := Box{Anchor: Center, Within: room, Width: max(min(24*u.Theme.Size, room.Width-2*margin), 1), Menu: true, Dim: true}
	key := u.at.scope.named("dialog").named(title)
	u.panel(key, panelSpec{Box: box, layer: popupLayer, padding: u.Theme.Padding, picture: &u.Skin.Popup}, func() {
		*open = !u.Back()
		u.Styled(Style{Size: 1.3 * u.Theme.Size, Bold: true}, title)
		body()
	})
	if !*open {
		u.dismiss(key)
	}
}
