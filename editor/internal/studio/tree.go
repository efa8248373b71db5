package studio

import (
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/editor/internal/level"
	"github.com/takt3d/takt/ui"
)

// tree is the pane that lists the entities.
type tree struct {
	search string
	open   map[*level.Node]bool
	reveal *level.Node // to scroll to
	anchor *level.Node // that Shift selects from

	rows   []row
	listed listing
	folds  uint64
	first  int // of the rows in view, and one past the last
	last   int
}

type row struct {
	node  *level.Node
	depth int
}

// A listing is what the rows were made from.
type listing struct {
	outline, folds uint64
	search         string
}

// draggedNodes is what the tree gives to a drop: the selection, if the node is in it.
type draggedNodes struct{ node *level.Node }

func (t *tree) list(l *level.Level) {
	now := listing{l.Outline + 1, t.folds, t.search}
	if t.search != "" {
		now.outline = l.Version() + 1
	}
	if now == t.listed {
		return
	}
	t.listed, t.rows = now, t.rows[:0]
	for _, n := range l.All() {
		if t.search != "" {
			t.addMatches(l, n)
		} else if l.Parent(n) == nil {
			t.add(l, n, 0)
		}
	}
}

func (t *tree) add(l *level.Level, n *level.Node, depth int) {
	t.rows = append(t.rows, row{n, depth})
	if t.open[n] {
		for _, child := range l.Children(n) {
			t.add(l, child, depth+1)
		}
	}
}

// addMatches searches an entity's whole text, so that it finds names, components, models and prefabs alike.
func (t *tree) addMatches(l *level.Level, n *level.Node) {
	if matches(l.Own(n), t.search) {
		t.rows = append(t.rows, row{node: n})
	}
	for _, child := range n.Owned() {
		if matches(child.Name(), t.search) {
			t.rows = append(t.rows, row{child, 1})
		}
	}
}

func (t *tree) setOpen(n *level.Node, open bool) {
	if t.open == nil {
		t.open = map[*level.Node]bool{}
	}
	if t.open[n] != open {
		t.open[n] = open
		t.folds++
	}
}

func (t *tree) show(e *Editor) {
	u, l := e.ui, e.level
	e.search(&t.search, "Search")
	if l.Has(t.reveal) {
		for up := l.Parent(t.reveal); up != nil; up = l.Parent(up) {
			t.setOpen(up, true)
		}
	}
	t.list(l)
	t.showTop(e)
	u.Theme.Padding = 4
	u.Column(ui.Layout{Gap: -1, Height: max(u.Room(), 1)}, func() {
		if i := t.indexOf(t.reveal); i >= 0 && (i <= t.first || i >= t.last-3) {
			u.ScrollTo("rows", max(float64(i)*u.RowHeight()-u.Room()/2, 0))
		}
		t.reveal, t.first = nil, len(t.rows)
		u.List("rows", u.Room(), len(t.rows), func(i int) {
			t.first, t.last = min(t.first, i), i+1
			t.showRow(e, i)
		})
	})
	u.Theme.Padding = theme.Padding
}

func (t *tree) indexOf(n *level.Node) int {
	if n == nil {
		return -1
	}
	return slices.IndexFunc(t.rows, func(r row) bool { return r.node == n })
}

// showTop is the row of the scene itself, or of a search.
func (t *tree) showTop(e *Editor) {
	u := e.ui
	if t.search != "" {
		if u.Item("Select "+count(len(t.rows), "match", "matches"), false) {
			e.selection.set(t.nodes(0, len(t.rows)-1))
		}
		return
	}
	if u.Item("Scene", len(e.selection.nodes) == 0) {
		e.selectNodes()
	}
	t.takeDrop(e, nil)
}

func (t *tree) nodes(from, to int) (nodes []*level.Node) {
	for _, r := range t.rows[from : to+1] {
		nodes = append(nodes, r.node)
	}
	return nodes
}

func (t *tree) showRow(e *Editor, i int) {
	u, l, n := e.ui, e.level, t.rows[i].node
	open := t.open[n]
	folds := t.search == "" && slices.ContainsFunc(l.World.Children(n.Entity), func(child ecs.Entity) bool { return l.NodeAt(child) != n })
	switch {
	case n.Fault != nil:
		u.Theme.Text = red
	case isHidden(l, n):
		u.Theme.Text = theme.Faint.WithAlpha(0.6)
	case n.IsChild() || l.PrefabOf(n) != "":
		u.Theme.Text = blue
	case n.Name() == "":
		u.Theme.Text = theme.Text.Lerp(theme.Faint, 0.6)
	}
	clicked := u.TreeItem(ui.Node{Label: l.Label(n), Depth: min(t.rows[i].depth, 10), Selected: e.selection.has[n]}, pick(folds, &open, nil))
	u.Theme.Text = theme.Text
	if clicked && u.Last().DoubleClicked {
		e.frameNodes([]*level.Node{n})
	} else if clicked {
		t.click(e, i)
	}
	t.setOpen(n, open)
	ui.Drag(u, draggedNodes{n}, func() { u.Text("%s", l.Label(n)) })
	t.takeDrop(e, n)
	u.ContextMenu(func() {
		if !e.selection.has[n] {
			e.selection.set([]*level.Node{n})
		}
		e.showContextMenu()
	})
}

func (t *tree) click(e *Editor, i int) {
	n, from := t.rows[i].node, t.indexOf(t.anchor)
	switch with := e.devices.clickedWith; {
	case e.inspector.takesEntity(e, n):
	case with&shift != 0 && from >= 0:
		e.selection.set(t.nodes(min(from, i), max(from, i)))
	case with&ctrl != 0:
		e.selection.set(e.selection.toggled(n))
		t.anchor = n
	default:
		e.selection.set([]*level.Node{n})
		t.anchor = n
	}
}

func (t *tree) takeDrop(e *Editor, parent *level.Node) {
	dragged, dropped := ui.Drop[draggedNodes](e.ui)
	if !dropped {
		return
	}
	nodes := pick(e.selection.has[dragged.node], e.selection.nodes, []*level.Node{dragged.node})
	e.editLater("reparent", func() {
		if e.check(e.level.Reparent(nodes, parent)) {
			e.selectNodes(nodes...)
		}
	})
}

func (e *Editor) showContextMenu() {
	u := e.ui
	u.Theme.Padding = theme.Padding
	u.Column(ui.Layout{Width: 240, Gap: -1}, func() {
		for i := range commands {
			if c := &commands[i]; c.menu != "" && c.traits&needsSelection != 0 {
				e.menuItem(c)
			}
		}
	})
	u.Theme.Padding = 4
}
