//go:build !takt_release

package devtools

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/record/recording"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

const inspectorWidth = 330

type inspector struct {
	selected ecs.Entity
	picking  bool // the world was clicked
	filter   string
	listed   []store.Entity
	listedAt [2]int // the numbers of entities then
	listIn   float64
}

func (in *inspector) show(w *ecs.World, u *ui.UI, t *Tools) {
	if in.picking {
		picked, _ := systems.Pick(w, input.DevicesOf(w).Cursor())
		in.selected, in.picking = picked.Entity, false
	}
	const controls = 230
	room := max(u.Screen().Height-controls, 90)
	u.Panel("takt inspector", ui.Box{Anchor: ui.TopLeft, Width: inspectorWidth}, func() {
		u.Styled(heading, "Inspector, tick %d", w.Tick())
		if !recording.IsManual(w) {
			timeControls(u, ecs.Resource[ecs.Clock](w))
		}
		u.Columns(2, func() { viewControls(w, u, t) })
		if !w.Alive(in.selected) {
			in.browse(w, u, room)
		} else if u.Button("All entities") {
			in.selected = 0
		} else {
			u.Scroll(strconv.FormatUint(uint64(in.selected), 10), room, func() { in.components(w, u, t) })
		}
	})
	if w.Alive(in.selected) && ecs.Has[systems.Transform](w, in.selected) {
		at := systems.Drawn(w, in.selected)
		systems.DrawList(w).Axes(at.Position, at.Rotation, 1.5)
	}
}

func timeControls(u *ui.UI, clock *ecs.Clock) {
	u.Columns(2, func() {
		label := "Pause"
		if clock.Paused() {
			label = "Resume"
		}
		if u.Button(label) {
			clock.SetPaused(!clock.Paused())
		}
		if u.Button("Step") {
			clock.Step()
		}
	})
	doublings := math.Log2(clock.Scale())
	if u.Slider(fmt.Sprintf("Time scale %.2f", clock.Scale()), &doublings, -4, 2) {
		clock.SetScale(math.Exp2(math.Round(2*doublings) / 2))
	}
}

func viewControls(w *ecs.World, u *ui.UI, t *Tools) {
	if smooth := !t.Stepped; u.Checkbox("Interpolation", &smooth) {
		t.Stepped = !smooth
	}
	lines := ecs.HasResource[systems.PhysicsDebug](w) && ecs.Resource[systems.PhysicsDebug](w).Show != 0
	if u.Checkbox("Physics lines", &lines) {
		var debug systems.PhysicsDebug
		if lines {
			debug.Show = physics.DebugAll
		}
		ecs.SetResource(w, debug)
	}
}

func nameOf(s *store.World, e store.Entity) string {
	if name := s.Raw(e, store.NameType); name != nil {
		return *(*string)(name)
	}
	return e.String()
}

// matches reports whether an entity's name, or that of one of its components, holds some lower-case text.
func matches(s *store.World, e store.Entity, text string) bool {
	name := s.Raw(e, store.NameType)
	found := name != nil && strings.Contains(strings.ToLower(*(*string)(name)), text)
	s.Components(e, func(typ *store.Type, _ unsafe.Pointer) {
		for i := 0; !found && i+len(text) <= len(typ.Name); i++ {
			found = strings.EqualFold(typ.Name[i:i+len(text)], text)
		}
	})
	return found
}

func (in *inspector) browse(w *ecs.World, u *ui.UI, height float64) {
	s := store.Of(w)
	counts := [2]int{s.Len(0), s.Len(1)}
	in.listIn -= w.Dt()
	if u.TextField("Name or component", &in.filter) || in.listIn <= 0 && (counts != in.listedAt || in.listIn < -2) {
		in.listed, in.listedAt, in.listIn = append(s.Entities(0), s.Entities(1)...), counts, refreshSeconds
		if text := strings.ToLower(in.filter); text != "" {
			in.listed = slices.DeleteFunc(in.listed, func(e store.Entity) bool { return !matches(s, e, text) })
		}
	}
	u.List("entities", min(height, float64(len(in.listed))*30), len(in.listed), func(i int) {
		if e := in.listed[i]; u.Item(nameOf(s, e), false) {
			in.selected = ecs.Entity(e)
		}
	})
	u.Styled(faint, "%d entities. Click one here, or in the world.", len(in.listed))
}

func (in *inspector) components(w *ecs.World, u *ui.UI, t *Tools) {
	s, e := store.Of(w), store.Entity(in.selected)
	locked := recording.IsManual(w) || recording.WatchingIn(w).Player != nil
	var edits []edit
	u.Styled(ui.Style{Bold: true, Size: theme.TitleSize}, nameOf(s, e))
	s.Components(e, func(typ *store.Type, ptr unsafe.Pointer) {
		u.Styled(heading, typ.Name)
		leaves(reflect.NewAt(typ.Type, ptr).Elem(), "", func(path string, field reflect.Value) {
			change := edit{in.selected, typ.UniqueName(), path, describe(field)}
			switch before := change.Text; {
			case !editable(field.Type()) || locked && change.simulated():
				line := u.Reserve(rowHeight + 4)
				line.X, line.Width = line.X+theme.Padding/2, line.Width-theme.Padding
				u.TextIn(line, faint, path)
				u.TextIn(line, ui.Style{Align: ui.AlignRight, Color: theme.Faint}, change.Text)
			case field.Kind() == reflect.Bool:
				if on := field.Bool(); u.Checkbox(path, &on) {
					change.Text = strconv.FormatBool(on)
					edits = append(edits, change)
				}
			case u.TextField(path, &change.Text) && change.Text != before:
				edits = append(edits, change)
			}
		})
	})
	for _, change := range edits {
		if err := change.submit(w); err != nil {
			t.Notify(fmt.Sprintf("%s %s: %v", change.Component, change.Field, err))
		}
	}
}

// submit makes an edit of presentation at once. One of the simulation takes a tick, so a paused game steps.
func (e edit) submit(w *ecs.World) error {
	changed, err := e.result(store.Of(w))
	if err != nil {
		return err
	}
	if !e.simulated() {
		store.Of(w).Set(store.Entity(e.Entity), changed)
		return nil
	}
	if clock := ecs.Resource[ecs.Clock](w); clock.Paused() {
		clock.Step()
	}
	return editCommand.Send(w, e)
}
