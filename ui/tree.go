package ui

// Node is a row of a tree.
type Node struct {
	Label    string
	Icon     Picture
	Depth    int // how far it is indented
	Selected bool
}

// TreeItem shows one row of a tree that the caller walks, and reports whether it was pressed. Open says
// whether its children show, and is nil if it has none. Its arrow, a double click, or Left and Right in a menu
// change that. A large tree puts its rows in a [UI.List].
func (u *UI) TreeItem(n Node, open *bool) bool {
	step, b := u.Theme.Size, u.measure(Style{}, 0, n.Label)
	indent := float64(max(n.Depth, 0)) * step
	lead := indent + 1.4*step + pick(n.Icon.Image != nil, 1.4*step, 0)
	area := u.reserve(lead+b.width+step/2, u.controlHeight())
	t := u.touch(u.nextID(n.Label), area, true)
	b.Color = u.rowBackground(area, t, n.Selected)
	u.writeClipped(Rect{area.X + lead, area.Y, area.Width - lead, area.Height}, &b)
	u.Draw(Rect{area.X + indent + 1.4*step, area.Center().Y - step/2, step, step}, n.Icon)
	if open == nil {
		return t.clicked
	}
	u.lastTarget().adjustable = true
	arrow := Rect{area.X + indent, area.Y, 1.4 * step, area.Height}
	onArrow := t.clicked && t.held && arrow.Contains(u.now.press)
	if t.steps != 0 {
		*open = t.steps > 0
	} else if onArrow || u.Last().DoubleClicked {
		*open = !*open
	}
	u.arrow(arrow, *open, u.Theme.Faint)
	return t.clicked && !onArrow
}

// Tree is a heading that folds away what body adds, which it indents. It starts open or not, and keeps its own state.
func (u *UI) Tree(label string, startOpen bool, body func()) {
	key, _ := u.countedID(u.at.scope.named("tree").named(label))
	open := startOpen != u.toggled[key]
	was := open
	if u.TreeItem(Node{Label: label}, &open) {
		open = !was
	}
	if open == startOpen {
		delete(u.toggled, key)
	} else {
		u.toggled[key] = true
	}
	if !open {
		return
	}
	outer, indent := u.at, u.Theme.Size
	u.at.scope, u.at.x, u.at.width, u.at.widest = key, outer.x+indent, max(outer.width-indent, 0), 0
	body()
	u.at.scope, u.at.x, u.at.width, u.at.widest = outer.scope, outer.x, outer.width, max(outer.widest, u.at.widest+indent)
}

// Tabs shows a row of pages to choose from, and reports whether the choice changed. In a menu, the
// bumpers or Page Up and Page Down step through them from anywhere.
func (u *UI) Tabs(chosen *int, labels ...string) bool {
	before, n := *chosen, len(labels)
	stepped := false
	if m := u.at.menu; m != nil && n > 0 && !u.at.disabled {
		stepped = m.tabSteps != 0
		*chosen, m.tabSteps, m.hasTabs = ((*chosen+m.tabSteps)%n+n)%n, 0, true
	}
	u.Row(Layout{Wrap: true, Gap: u.Theme.Gap / 2}, func() {
		for i, label := range labels {
			b := u.measure(Style{Bold: true, Align: AlignCenter}, 0, label)
			area := u.reserve(b.width+1.5*u.Theme.Padding, u.controlHeight())
			t := u.touch(u.nextID(label), area, true)
			if t.clicked {
				*chosen = i
			}
			if stepped && i == *chosen {
				u.Focus()
			}
			if u.Skin.Button.Image != nil {
				u.litSurface(area, t, u.glow(t)/2, u.Skin.Button, u.Skin.ButtonLit, u.Theme.Control, u.Theme.Accent)
			} else {
				u.highlight(area, t)
			}
			b.Color = pick(i == *chosen, u.Theme.Accent, u.Theme.Faint)
			if i == *chosen {
				u.Fill(Rect{area.X + 4, area.Y + area.Height - 3, area.Width - 8, 3}, u.Theme.Accent, 1)
			}
			u.write(area, &b)
		}
	})
	return *chosen != before
}
