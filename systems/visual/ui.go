package visual

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems/display"
	"github.com/takt3d/takt/ui"
)

// screenUI joins a UI to a world's devices and draw list. A game that never asks for it pays nothing.
type screenUI struct {
	ui      *ui.UI
	world   *store.World
	devices *input.Devices
	typing  bool
	redraws int    // frames still to draw: what a widget changes shows in the one after
	ends    uint64 // the count of finished frames, once the frame that it was last used in is over
}

// UI returns the game's HUD and menus, for update and render to add to, and setup to give a theme.
// Input that it takes does not reach the game. While the cursor is captured it gets no mouse input.
func UI(w *ecs.World) *ui.UI {
	s := store.Of(w)
	if s.Phase == store.Tick {
		s.Fail("the UI belongs to frames; draw it in update, and tell the tick with an input.Command")
	}
	h := store.Local[screenUI](s)
	if h.ui == nil {
		*h = screenUI{ui: ui.New(), world: s, devices: input.DevicesOf(w)}
		h.ui.Devices = h.devices
		h.devices.Filter(h.take)
	}
	if s.Phase == store.Frame && h.ends != s.Frames+1 {
		h.beginFrame(w)
	} else if h.ends != 0 && h.ends < s.Frames { // between frames, of which the last showed nothing for a test to find
		screen := ecs.Resource[display.Screen](w)
		h.ui.BeginFrame(ui.Frame{Width: screen.Width, Height: screen.Height})
	}
	return h.ui
}

func (h *screenUI) beginFrame(w *ecs.World) {
	screen := ecs.Resource[display.Screen](w)
	frame := ui.Frame{Width: screen.Width, Height: screen.Height, Seconds: h.world.FrameTime}
	if !screen.Headless && screen.Width > 0 {
		frame.Overlay, frame.Scale = &DrawList(w).Overlay, float64(screen.PixelWidth)/screen.Width
	}
	if h.ends != h.world.Frames { // it was away: forget its panels, and the keys that were held
		h.ui.Take(input.Event{Kind: input.FocusLost})
		h.ui.BeginFrame(frame)
	}
	if h.redraws > 0 {
		h.redraws, screen.Redraw = h.redraws-1, true
	}
	cursor := h.devices.Cursor()
	if h.devices.CursorLocked() {
		cursor = geom.Vec2{X: -1, Y: -1}
	}
	h.ui.Take(input.Event{Kind: input.CursorMoved, Cursor: cursor})
	h.ui.BeginFrame(frame)
	h.ends = h.world.Frames + 1
}

// usedUI returns the UI if this frame has asked for it, and otherwise nil.
func usedUI(s *store.World) *ui.UI {
	if h := store.Local[screenUI](s); h.ends == s.Frames+1 {
		return h.ui
	}
	return nil
}

func uiBusy(s *store.World) bool {
	u := usedUI(s)
	return u != nil && u.Busy()
}

func finishUI(w *ecs.World) {
	s := store.Of(w)
	u := usedUI(s)
	if u != nil {
		u.EndFrame()
	}
	// Only a change is passed on, so that a game's own text fields can use the flag too.
	if h, typing := store.Local[screenUI](s), u != nil && u.Typing(); typing != h.typing {
		h.typing = typing
		h.devices.SetTyping(typing)
	}
}

func (h *screenUI) take(e input.Event) bool {
	mouse := e.Kind == input.CursorMoved || e.Source >= input.MouseLeft && !e.Source.IsPad()
	if h.ends != h.world.Frames || mouse && h.devices.CursorLocked() && (e.Kind != input.Changed || e.Value != 0) {
		return false
	}
	taken := h.ui.Take(e)
	if taken {
		h.redraws = 3
	}
	return taken
}
