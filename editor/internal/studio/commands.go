package studio

import (
	"errors"
	"path/filepath"
	"strings"

	doc "github.com/takt3d/takt/editor/internal/document"
	"github.com/takt3d/takt/editor/internal/level"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/systems"
)

// A command is an entry of a menu, a shortcut, or both.
type command struct {
	menu, label string // one with no menu is only a shortcut
	with        modifiers
	key         input.Source
	traits      traits
	run         func(*Editor)
}

type traits uint8

const (
	needsSelection traits = 1 << iota
	repeats
)

var commands, playCommands []command

func init() {
	const selected = needsSelection
	commands = []command{
		{"File", "Save", ctrl, input.KeyS, 0, func(e *Editor) { e.save(false) }},
		{"File", "Go back to the saved file", 0, 0, 0, (*Editor).reload},
		{"File", "Quit", ctrl, input.KeyQ, 0, (*Editor).quit},

		{"Edit", "Undo", ctrl, input.KeyZ, repeats, func(e *Editor) { e.travel("Undid", "undo", e.level.Undo) }},
		{"Edit", "Redo", ctrl | shift, input.KeyZ, repeats, (*Editor).redo},
		{"", "Redo", ctrl, input.KeyY, repeats, (*Editor).redo},
		{"Edit", "Cut", ctrl, input.KeyX, selected, func(e *Editor) { e.copy(); e.delete() }},
		{"Edit", "Copy", ctrl, input.KeyC, selected, (*Editor).copy},
		{"Edit", "Paste", ctrl, input.KeyV, 0, (*Editor).paste},
		{"Edit", "Duplicate", ctrl, input.KeyD, selected, func(e *Editor) { e.selectNodes(e.level.Duplicate(e.selection.nodes)...) }},
		{"Edit", "Delete", 0, input.KeyDelete, selected, (*Editor).delete},
		{"", "Delete", 0, input.KeyBackspace, selected, (*Editor).delete},
		{"Edit", "Select all", ctrl, input.KeyA, 0, func(e *Editor) { e.selectNodes(e.level.All()...) }},
		{"Edit", "Select alike", ctrl | shift, input.KeyA, selected, (*Editor).selectAlike},
		{"Edit", "Select parent", 0, input.KeyP, selected, (*Editor).selectParent},

		{"Entity", "Rename", 0, input.KeyF2, selected, func(e *Editor) { e.inspector.renaming = true }},
		{"Entity", "Turn left", 0, input.KeyLeftBracket, selected, func(e *Editor) { e.turn(90 * geom.Degree) }},
		{"Entity", "Turn right", 0, input.KeyRightBracket, selected, func(e *Editor) { e.turn(-90 * geom.Degree) }},
		{"Entity", "Drop with physics", 0, input.KeyEnd, selected, (*Editor).drop},
		{"Entity", "Place more of it", 0, input.KeyB, selected, (*Editor).brushFromSelection},
		{"Entity", "Move to the view", ctrl | shift, input.KeyF, selected, (*Editor).moveToView},
		{"Entity", "Group", ctrl, input.KeyG, selected, func(e *Editor) { e.group() }},
		{"Entity", "Take from its parent", ctrl | shift, input.KeyG, selected, func(e *Editor) { e.check(e.level.Reparent(e.selection.nodes, nil)) }},
		{"Entity", "Make a prefab", ctrl, input.KeyM, selected, (*Editor).askForPrefab},
		{"Entity", "Swap its prefab", ctrl | shift, input.KeyM, selected, (*Editor).askForSwap},

		{"View", "Frame the selection", 0, input.KeyF, 0, (*Editor).frameSelection},
		{"View", "Frame all", 0, input.KeyHome, 0, func(e *Editor) { e.frameNodes(e.level.All()) }},
		{"View", "From above, or back", 0, input.KeyT, 0, func(e *Editor) { e.camera.toggleTop() }},
		{"View", "Hide the selection", 0, input.KeyH, selected, func(e *Editor) { e.selection.hide(e.level) }},
		{"View", "Show what is hidden", shift, input.KeyH, 0, func(e *Editor) { e.selection.unhide(e.level) }},
		{"View", "Keys", 0, input.KeyF1, 0, (*Editor).showHelp},

		{"", "Move", 0, input.KeyW, 0, func(e *Editor) { e.tools.mode = moving }},
		{"", "Turn", 0, input.KeyE, 0, func(e *Editor) { e.tools.mode = turning }},
		{"", "Scale", 0, input.KeyR, 0, func(e *Editor) { e.tools.mode = scaling }},
		{"", "Local", 0, input.KeyL, 0, func(e *Editor) { e.tools.local = !e.tools.local }},
		{"", "Snap", 0, input.KeyG, 0, func(e *Editor) { e.tools.snap = !e.tools.snap }},
		{"", "Finer grid", 0, input.KeyMinus, 0, func(e *Editor) { e.tools.grid = max(e.tools.grid-1, 0) }},
		{"", "Coarser grid", 0, input.KeyEqual, 0, func(e *Editor) { e.tools.grid = min(e.tools.grid+1, len(gridSteps)-1) }},
		{"", "Deselect", 0, input.KeyEscape, 0, func(e *Editor) { e.selectNodes() }},
		{"", "Play", 0, input.KeyF5, 0, (*Editor).startPlay},
	}
	for key, way := range map[input.Source]geom.Vec3{
		input.KeyLeft: {X: -1}, input.KeyRight: {X: 1}, input.KeyUp: {Z: -1}, input.KeyDown: {Z: 1}, input.KeyPageUp: {Y: 1}, input.KeyPageDown: {Y: -1},
	} {
		commands = append(commands, command{"", "Move", 0, key, selected | repeats, func(e *Editor) { e.nudge(way) }})
	}
	playCommands = []command{
		{"", "Stop", 0, input.KeyF5, 0, (*Editor).stopPlay},
		{"", "Pause", 0, input.KeyF8, 0, func(e *Editor) { e.play.setPaused(!e.play.paused) }},
		{"", "Step", 0, input.KeyF9, repeats, func(e *Editor) { e.play.step() }},
		{"", "Step back", shift, input.KeyF9, repeats, func(e *Editor) { e.play.seekBy(-1) }},
		{"", "Save", ctrl, input.KeyS, 0, func(e *Editor) { e.save(false) }},
	}
}

func (c *command) answers(v event) bool {
	pressed := v.pressed(c.key) || v.Kind == input.Repeated && v.Source == c.key && c.traits&repeats != 0
	return c.key != 0 && pressed && v.with == c.with
}

func findCommand(list []command, v event) *command {
	for i := range list {
		if list[i].answers(v) {
			return &list[i]
		}
	}
	return nil
}

func playCommand(v event) *command { return findCommand(playCommands, v) }

// shortcut returns the command's keys as a menu shows them.
func (c *command) shortcut() string {
	if c.key == 0 {
		return ""
	}
	return pick(c.with&ctrl != 0, "Ctrl+", "") + pick(c.with&shift != 0, "Shift+", "") + c.key.Label()
}

func (e *Editor) canRun(c *command) bool {
	return c.traits&needsSelection == 0 || len(e.selection.nodes) > 0
}

func (e *Editor) runShortcut(v event) {
	if c := findCommand(commands, v); c != nil && e.canRun(c) {
		e.run(c)
	}
}

// run makes a command one step of undo. Whatever was going on in the viewport ends first.
func (e *Editor) run(c *command) {
	e.viewport.settle(e)
	e.edit(strings.ToLower(c.label), func() { c.run(e) })
}

// edit makes what a function does one step of undo.
func (e *Editor) edit(label string, change func()) {
	e.level.Commit(e.label)
	change()
	e.sync()
	e.level.Commit(label)
}

func (e *Editor) redo() { e.travel("Redid", "redo", e.level.Redo) }

// travel undoes or redoes, and selects what that has brought back or changed.
func (e *Editor) travel(done, verb string, step func() (string, bool)) {
	label, ok := step()
	if !ok {
		e.notify("There is nothing to %s.", verb)
		return
	}
	changed := e.level.Sync()
	e.selection.prune(e.level)
	if len(e.selection.nodes) == 0 && len(changed) > 0 && label != "reload" && label != "recovery" {
		e.selectNodes(e.level.Roots(changed)...)
	}
	e.notify("%s: %s", done, label)
}

func (e *Editor) save(overwrite bool) (saved bool) {
	err := e.level.Save(overwrite)
	switch faults := e.level.FaultCount(); {
	case errors.Is(err, doc.ErrChanged):
		e.askAboutConflict()
	case !e.check(err):
	case faults > 0:
		e.notify("Saved %s. A game will refuse it until its %s mended.", filepath.Base(e.file), pick(faults == 1, "fault is", "faults are"))
	default:
		e.notify("Saved %s", filepath.Base(e.file))
	}
	return err == nil
}

func (e *Editor) reload() {
	if e.check(e.level.Reload()) {
		e.sync()
		e.notify("This is the file as the disk has it. Ctrl+Z brings your version back.")
	}
}

func (e *Editor) quit() {
	if !e.level.Modified() {
		e.app.Quit()
		return
	}
	e.ask("Save before quitting?", "There are edits that "+filepath.Base(e.file)+" does not have.",
		answer{"Save", func() {
			if e.save(false) {
				e.app.Quit()
			}
		}},
		answer{"Discard", func() {
			if e.check(e.level.Abandon()) {
				e.app.Quit()
			}
		}})
}

func (e *Editor) askAboutConflict() {
	e.ask("The file has changed", "Another program has written "+filepath.Base(e.file)+" since it was read here. Reading it again can be undone; overwriting it cannot.",
		answer{"Read it again", e.reload}, answer{"Overwrite it", func() { e.save(true) }})
}

func (e *Editor) copy() {
	e.ui.Devices.SetClipboard(e.level.Copy(e.selection.nodes))
	e.notify("Copied %s", count(len(e.selection.nodes), "entity", "entities"))
}

func (e *Editor) paste() {
	if nodes, err := e.level.Paste(e.ui.Devices.Clipboard()); e.check(err) {
		e.selectNodes(nodes...)
	}
}

func (e *Editor) delete() { e.level.Remove(e.selection.nodes) }

func (e *Editor) selectAlike() {
	kinds := map[string]bool{}
	for _, n := range e.selection.nodes {
		kinds[e.level.Kind(n)] = true
	}
	var alike []*level.Node
	for _, n := range e.level.All() {
		if kinds[e.level.Kind(n)] {
			alike = append(alike, n)
		}
	}
	e.selectNodes(alike...)
}

func (e *Editor) selectParent() {
	if parent := e.level.Parent(e.selection.primary()); parent != nil {
		e.selectNodes(parent)
	}
}

// moveSelection takes each selected node from its place in the world to another.
func (e *Editor) moveSelection(place func(start systems.Transform) systems.Transform) {
	move := e.level.Hold(e.selection.nodes)
	move.To(func(_ *level.Node, start systems.Transform) systems.Transform { return place(start) })
	move.Finish()
}

// nudge moves by a step of the grid, along the world's axis that is nearest to a direction of the view.
func (e *Editor) nudge(way geom.Vec3) {
	way = geom.Euler(snapTo(e.camera.yaw, 90*geom.Degree), 0, 0).Rotate(way).Scale(e.tools.step())
	e.moveSelection(func(t systems.Transform) systems.Transform { return shifted(t, way) })
}

func (e *Editor) turn(angle float64) {
	pivot := e.pivot()
	e.moveSelection(func(t systems.Transform) systems.Transform { return turned(t, pivot, geom.AxisAngle(up, angle)) })
}

func (e *Editor) moveToView() {
	view := e.view()
	e.moveSelection(func(t systems.Transform) systems.Transform {
		t.Position, t.Rotation = view.Position, view.Rotation
		return t
	})
}

// group returns the new parent, which stands on the grid under the middle of the selection.
func (e *Editor) group() *level.Node {
	at := e.pivot()
	at.Y = e.level.Origin(e.selection.primary()).Y
	for _, n := range e.selection.nodes {
		at.Y = min(at.Y, e.level.Origin(n).Y)
	}
	group, err := e.level.Group(e.selection.nodes, systems.AtPoint(at))
	if !e.check(err) {
		return nil
	}
	e.selectNodes(group)
	return group
}

func (e *Editor) askForPrefab() {
	e.askForText("Make a prefab", "Name", e.level.Label(e.selection.primary()), func(name string) {
		e.edit("make a prefab", func() {
			roots := e.level.Roots(e.selection.nodes)
			root := roots[0]
			if len(roots) > 1 {
				root = e.group()
			}
			if root == nil || !e.check(e.level.MakePrefab(root, name)) {
				e.level.Rollback(0)
				return
			}
			if len(roots) > 1 {
				e.check(e.level.Rename(root, name))
			}
			e.selectNodes(root)
			e.browser.tab = prefabsTab
			e.notify("%q is now a prefab, and is in the browser below.", name)
		})
	})
}

func (e *Editor) askForSwap() {
	e.chooseFrom("Swap for", e.level.Prefabs(), func(name string) {
		e.edit("swap for "+name, func() { e.check(e.level.SwapPrefab(e.selection.nodes, name)) })
	})
}
