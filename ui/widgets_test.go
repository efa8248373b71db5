package ui_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/ui"
)

func (s *screen) drag(from, to geom.Vec2) {
	s.frame(moveTo(from), input.Press(input.MouseLeft))
	s.frame(moveTo(to))
	s.frame(input.Release(input.MouseLeft))
	s.frame()
}

func TestADropdownOpensAtItsChoiceOverOtherPanelsAndGivesTheFocusBack(t *testing.T) {
	var options []string
	for i := range 100 {
		options = append(options, fmt.Sprint("option ", i))
	}
	chosen, hidden, changes := 60, 0, 0
	s := showPanels(func(u *ui.UI) {
		u.Panel("form", ui.Box{Width: 400, Menu: true}, func() {
			if u.Button("Above") {
				hidden++
			}
			if u.Dropdown("Kind", &chosen, options...) {
				changes++
			}
		})
		u.Panel("later", ui.Box{Y: 150, Width: 500}, func() { u.Scroll("filler", 300, func() { u.Button("Under") }) })
	})
	s.tap(input.PadDown, input.PadA, input.PadDown, input.PadA)
	if s.frame(); chosen != 61 || s.shows("option 62") {
		t.Errorf("a gamepad chose %d", chosen)
	}
	s.tap(input.PadA, input.PadUp)
	if s.frame(input.Press(input.PadB)) != 1 || s.frame(input.Press(input.PadB)) != 0 || chosen != 61 {
		t.Error("B should close the list, and then be the game's")
	}
	s.tap(input.PadA)
	s.wait(2)
	s.click(s.at("option 63"))
	s.frame()
	s.click(s.at("option 63"))
	s.frame()
	s.click(s.at("Above")) // only closes it
	if s.frame(); chosen != 63 || changes != 2 || hidden != 0 || s.shows("option 64") {
		t.Errorf("the mouse chose %d, in %d changes, and pressed the button %d times", chosen, changes, hidden)
	}
}

func TestADialogTakesAllInputAndCanHoldADropdown(t *testing.T) {
	open, behind, chosen := true, 0, 0
	s := showPanels(func(u *ui.UI) {
		u.Dialog("Sure?", &open, func() { u.Dropdown("Kind", &chosen, "first", "second") })
		u.Panel("game", ui.Box{Menu: true}, func() {
			if u.Button("Behind") {
				behind++
			}
		})
	})
	s.click(s.at("Behind"))
	s.tap(input.KeyEnter, input.KeyDown, input.KeyEnter, input.KeyEnter, input.KeyEscape)
	if !open || chosen != 1 || behind != 0 {
		t.Errorf("open: %v, chosen: %d, pressed behind: %d", open, chosen, behind)
	}
	s.tap(input.KeyEscape)
	s.frame()
	if s.tap(input.KeyEnter); open || behind != 1 {
		t.Errorf("open: %v, pressed behind: %d", open, behind)
	}
}

func TestAContextMenuAndItsSubmenuCloseOnAChoice(t *testing.T) {
	did := ""
	s := show(ui.Box{Width: 300}, func(u *ui.UI) {
		for _, name := range []string{"crate", "lamp"} {
			u.Item(name, false)
			u.ContextMenu(func() {
				u.MenuButton("Add", func() {
					if u.Item("Light", false) {
						did += name
					}
				})
			})
		}
	})
	s.frame(moveTo(s.at("lamp")), input.Press(input.MouseRight), input.Release(input.MouseRight))
	for _, label := range []string{"Add", "Light"} {
		s.wait(2)
		s.click(s.at(label))
	}
	if s.frame(); did != "lamp" || s.shows("Add") {
		t.Errorf("it did %q; still open: %v", did, s.shows("Add"))
	}
}

func TestTabsAndTreesWorkByMouseAndByGamepad(t *testing.T) {
	tab, open, selected := 0, false, 0
	s := show(menu, func(u *ui.UI) {
		u.Tabs(&tab, "One", "Two", "Three")
		if u.TreeItem(ui.Node{Label: "root"}, &open) {
			selected++
		}
		u.Tree("group", true, func() { u.Text("inside") })
	})
	s.tap(input.PadLeftBumper, input.PadDown, input.PadRight, input.PadDown, input.PadA)
	if tab != 2 || !open || selected != 0 || s.shows("inside") {
		t.Errorf("tab %d, open: %v, selected: %d", tab, open, selected)
	}
	root, _ := s.Find("root")
	s.click(s.at("Two"))
	s.click(s.at("group"))
	s.click(geom.Vec2{X: root.X - 12, Y: root.Center().Y})
	if s.frame(); tab != 1 || open || selected != 0 || !s.shows("inside") {
		t.Errorf("tab %d, open: %v, selected: %d", tab, open, selected)
	}
	s.click(s.at("root"))
	if s.click(s.at("root")); !open || selected != 2 {
		t.Errorf("after a double click, open: %v, selected: %d", open, selected)
	}
}

func TestADragCrossesPanelsIsTypedAndIsNoClick(t *testing.T) {
	log := ""
	s := showPanels(func(u *ui.UI) {
		u.Panel("from", ui.Box{}, func() {
			if u.Item("crate", false) {
				log += "click "
			}
			ui.Drag(u, "crate", func() { u.Text("moving") })
		})
		u.Panel("to", ui.Box{Anchor: ui.Right}, func() {
			u.Text("names")
			if name, ok := ui.Drop[string](u); ok {
				log += name + " "
			}
			u.Item("numbers", false)
			if _, ok := ui.Drop[int](u); ok {
				log += "number "
			}
		})
		if _, _, released := ui.Carried[string](u); released && !u.HasCursor() {
			log += "world "
		}
	})
	from := s.at("crate")
	s.drag(from, s.at("names"))
	s.drag(from, s.at("numbers"))
	s.drag(from, from.Add(geom.Vec2{X: 10}))
	s.drag(from, from.Add(geom.Vec2{X: 2}))
	s.drag(from, geom.Vec2{X: 400, Y: 500})
	s.frame(moveTo(from), input.Press(input.MouseLeft), moveTo(s.at("names")), input.Release(input.MouseLeft)) // all in one frame
	s.wait(2)
	s.frame(moveTo(from), input.Press(input.MouseLeft))
	s.frame(moveTo(s.at("names")))
	moving := s.shows("moving")
	s.tap(input.KeyEscape)
	s.frame(input.Release(input.MouseLeft))
	if s.frame(); log != "crate click world crate " || !moving {
		t.Errorf("%q; the preview showed: %v", log, moving)
	}
}

// everything has one of each widget.
type everything struct {
	tab, choice int
	open, on    bool
	name, notes string
	number      float64
}

func (e *everything) show(u *ui.UI, menu bool) {
	u.Skin.Transition = 0.1
	u.Panel("all", ui.Box{Width: 500, Menu: menu}, func() {
		u.Tabs(&e.tab, "One", "Two")
		u.Row(ui.Layout{Anchor: ui.Left}, func() {
			u.Rich("[b]%d[/b] [key=ui.confirm] [color=accent]%s", e.choice, e.name)
			u.Number("", &e.number, 0.1)
			u.MenuButton("File", func() { e.open = u.Item("Open", false) })
		})
		u.Dropdown("Kind", &e.choice, "a", "b", "c")
		u.Tooltip("tip %d", e.tab)
		u.Tree("More", true, func() {
			u.TextField("Name", &e.name)
			u.TextArea("notes", &e.notes, 3)
		})
		u.List("rows", 150, 1000*e.tab+3, func(i int) {
			u.TreeItem(ui.Node{Label: "node", Depth: i % 3}, &e.on)
			ui.Drag(u, i+1000, func() { u.Text("moving") })
			ui.Drop[int](u)
			u.ContextMenu(func() { u.Checkbox("On", &e.on) })
		})
		u.Dialog("Dialog", &e.open, func() { u.TextField("Name", &e.name) })
	})
}

func TestEveryWidgetAllocatesNothingInASteadyFrame(t *testing.T) {
	e := &everything{name: "Ada", notes: "one\ntwo"}
	s := showPanels(func(u *ui.UI) { e.show(u, true) })
	steady := func(what string) {
		s.wait(40)
		if n := testing.AllocsPerRun(1, func() { s.wait(10) }); n != 0 || s.Busy() || len(s.overlay.Batches) != 1 {
			t.Errorf("%s: %v allocations, %d draw calls; busy: %v", what, n, len(s.overlay.Batches), s.Busy())
		}
	}
	s.frame(moveTo(s.at("Kind")))
	steady("with a tooltip")
	s.click(s.at("one\ntwo"))
	steady("while typing")
	s.click(s.at("Kind"))
	steady("with a list open")
}

func TestNoInputBreaksItOrLeavesItHoldingTheKeyboard(t *testing.T) {
	sources := []input.Source{
		input.MouseLeft, input.MouseLeft, input.MouseRight, input.WheelY, input.KeyLeftShift, input.KeyLeftControl, input.KeyTab, input.KeyEnter,
		input.KeyEscape, input.KeyLeft, input.KeyRight, input.KeyUp, input.KeyDown, input.KeyHome, input.KeyEnd, input.KeyBackspace, input.KeyDelete,
		input.KeyA, input.KeyX, input.KeyV, input.KeyZ, input.PadA, input.PadB, input.PadX, input.PadDown, input.PadRightBumper,
	}
	rapid.Check(t, func(t *rapid.T) {
		e, menu := &everything{notes: "אב 12\n\ne\u0301"}, rapid.Bool().Draw(t, "menu")
		s := showPanels(func(u *ui.UI) { e.show(u, menu) })
		for range 150 {
			switch source := rapid.SampledFrom(sources).Draw(t, "source"); rapid.IntRange(0, 5).Draw(t, "kind") {
			case 0:
				s.click(geom.Vec2{X: float64(rapid.IntRange(0, 12).Draw(t, "x") * 45), Y: float64(rapid.IntRange(0, 24).Draw(t, "y") * 25)})
			case 1:
				s.Take(input.Event{Kind: input.Typed, Text: rapid.SampledFrom([]rune("a1 א\u0301\u202e\u2029🇧%[")).Draw(t, "text")})
			case 2:
				s.Take(input.Release(source))
			default:
				s.frame(input.Press(source))
			}
		}
		s.frame(input.Event{Kind: input.FocusLost})
		for range 6 {
			s.tap(input.KeyEscape)
			s.frame()
		}
		if s.Typing() || e.open || s.frame(input.Press(input.KeyEscape)) != 0 {
			t.Errorf("typing: %v, a dialog: %v", s.Typing(), e.open)
		}
	})
}
