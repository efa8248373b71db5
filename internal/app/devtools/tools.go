// Package devtools is what every game has on screen for its author: the profiler's
// overlay on F3, the inspector on F2, and the errors of broken assets.
package devtools

import (
	"errors"
	"fmt"
	"strings"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/app/perf"
	"github.com/takt3d/takt/internal/app/ranking"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

const (
	noteSeconds = 5
	maxErrorLen = 1200
)

var (
	red = assets.Hex(0xff6161)

	theme = func() ui.Theme {
		t := ui.DefaultTheme()
		t.Size, t.TitleSize, t.Padding, t.Gap, t.Radius = 13, 15, 10, 3, 8
		return t
	}()
)

// Tools is the overlay and the inspector of one game.
type Tools struct {
	Monitor *perf.Monitor
	// RenderErr returns what is wrong with the shaders. It is nil when nothing is drawn.
	RenderErr func() error

	// Problem is what takt dev has to show: a headline, and lines of detail.
	Problem string

	ShowOverlay, ShowInspector bool
	// Stepped asks the loop to show ticks as they are, and WantsCapture to write out the last seconds.
	Stepped, WantsCapture bool
	// WantsCosts asks the loop to measure Costs.
	WantsCosts bool
	Costs      []ranking.Table

	panels
	note     string
	noteLeft float64
	// detailHeight is that of the problem's text in the last frame.
	detailHeight float64
	over         *ui.UI // for ShowOver
}

// Install adds the systems and keys. Call it before setup, so that a game's UI sees input first.
func (t *Tools) Install(w *ecs.World, s *ecs.Schedule) {
	s.Add(ecs.FixedUpdate, applyEdits, ecs.Named("inspector edits"), ecs.Early())
	s.Add(ecs.Render, t.show, ecs.Named("overlay"), ecs.Late())
	input.DevicesOf(w).Filter(t.take)
}

// Notify shows a line for some seconds.
func (t *Tools) Notify(note string) { t.note, t.noteLeft = note, noteSeconds }

func (t *Tools) show(w *ecs.World) {
	input.DevicesOf(w).BorrowCursor("inspector", t.ShowInspector)
	err := errors.Join(t.RenderErr(), systems.Assets(w).Err())
	if !t.ShowOverlay && !t.ShowInspector && t.noteLeft <= 0 && err == nil && t.Problem == "" {
		return
	}
	u := systems.UI(w)
	own, skin := u.Theme, u.Skin
	u.Theme, u.Skin = theme, ui.Skin{}
	t.showPanels(w, u)
	switch {
	case t.noteLeft > 0:
		t.noteLeft -= w.Dt()
		u.Panel("takt note", atBottom(u), func() { u.Text(t.note) })
	case t.Problem != "":
		t.showProblem(u, t.Problem)
	case err != nil:
		t.showProblem(u, fmt.Sprintf("An asset is broken\n%.*s", maxErrorLen, err))
	}
	u.Theme, u.Skin = own, skin
	u.EndFrame()
	if t.ShowOverlay || t.ShowInspector || t.noteLeft > 0 {
		ecs.Resource[systems.Screen](w).Redraw = true
	}
}

func atBottom(u *ui.UI) ui.Box {
	return ui.Box{Anchor: ui.Bottom, Width: min(u.Screen().Width-32, 720)}
}

// showProblem scrolls a long detail, whose start says the most, and would otherwise go off the top of the screen.
func (t *Tools) showProblem(u *ui.UI, problem string) {
	headline, detail, _ := strings.Cut(problem, "\n")
	u.Panel("takt error", atBottom(u), func() {
		u.Styled(ui.Style{Bold: true, Color: red}, "%s", headline)
		u.Scroll("detail", min(t.detailHeight, u.Screen().Height/2), func() {
			u.Column(ui.Layout{}, func() { u.Text("%s", detail) })
			t.detailHeight = u.Last().Area.Height
		})
	})
}

// ShowOver draws the Problem over a world that a tool shows in place of the game's.
func (t *Tools) ShowOver(shown *ecs.World, screen systems.Screen) {
	if t.Problem == "" || !(screen.Width > 0) {
		return
	}
	if t.over == nil {
		t.over = ui.New()
		t.over.Theme = theme
	}
	scale := float64(screen.PixelWidth) / screen.Width
	t.over.BeginFrame(ui.Frame{Overlay: &systems.DrawList(shown).Overlay, Width: screen.Width, Height: screen.Height, Scale: scale})
	t.showProblem(t.over, t.Problem)
}
