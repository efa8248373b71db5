package ui_test

import (
	"fmt"
	"testing"

	"golang.org/x/image/font/gofont/gomono"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/ui"
)

// screen runs frames of a UI, with no App.
type screen struct {
	*ui.UI
	overlay draw.Overlay
	scale   float64
	box     ui.Box
	body    func()
	whole   bool // the body makes its own panels
}

func show(box ui.Box, body func(u *ui.UI)) *screen {
	s := &screen{UI: ui.New(), scale: 1, box: box}
	s.body = func() { body(s.UI) }
	s.frame()
	s.frame()
	return s
}

// frame returns how many of its events the UI took.
func (s *screen) frame(events ...input.Event) (taken int) {
	for _, e := range events {
		if s.Take(e) {
			taken++
		}
	}
	s.overlay.Reset()
	s.BeginFrame(ui.Frame{Overlay: &s.overlay, Width: 800, Height: 600, Scale: s.scale, Seconds: 1.0 / 60})
	if s.whole {
		s.body()
	} else {
		s.Panel("test", s.box, s.body)
	}
	s.EndFrame()
	return taken
}

func (s *screen) tap(keys ...input.Source) {
	for _, key := range keys {
		s.frame(input.Press(key), input.Release(key))
	}
}

func moveTo(at geom.Vec2) input.Event { return input.Event{Kind: input.CursorMoved, Cursor: at} }

func (s *screen) at(text string) geom.Vec2 {
	area, _ := s.Find(text)
	return area.Center()
}

func (s *screen) click(at geom.Vec2) int {
	return s.frame(moveTo(at), input.Press(input.MouseLeft), input.Release(input.MouseLeft))
}

func (s *screen) typeIn(text string) {
	for _, r := range text {
		s.frame(input.Event{Kind: input.Typed, Text: r})
	}
}

var menu = ui.Box{Anchor: ui.Center, Width: 400, Menu: true}

func ExampleUI_Panel() {
	u := ui.New() // in a game, systems.UI(w), which also feeds it and begins its frames
	for range 2 {
		u.BeginFrame(ui.Frame{Width: 1280, Height: 720})
		u.Panel("pause", ui.Box{Anchor: ui.Center, Width: 320, Menu: true}, func() {
			u.Title("Paused")
			if u.Button("Resume") {
				fmt.Println("resumed")
			}
		})
		u.Take(input.Press(input.PadA))
	}
	// Output: resumed
}

func TestAButtonNeedsPressAndReleaseOnItAndOnlyItsPanelTakesClicks(t *testing.T) {
	clicks := 0
	s := show(ui.Box{Anchor: ui.BottomRight}, func(u *ui.UI) {
		if u.Button("Go") {
			clicks++
		}
	})
	outside := geom.Vec2{X: 5, Y: 5}
	if s.click(s.at("Go")) == 0 || s.click(outside) != 0 || s.frame(input.Press(input.KeySpace)) != 0 {
		t.Error("the wrong input was taken")
	}
	s.frame(moveTo(s.at("Go")), input.Press(input.MouseLeft))
	s.frame(moveTo(outside), input.Release(input.MouseLeft))
	s.frame(input.Press(input.MouseLeft))
	s.frame(moveTo(s.at("Go")), input.Release(input.MouseLeft))
	if clicks != 1 {
		t.Errorf("%d clicks", clicks)
	}
}

func TestKeysAndAGamepadWorkAMenu(t *testing.T) {
	for _, k := range [][3]input.Source{{input.KeyDown, input.KeyRight, input.KeyEnter}, {input.PadDown, input.PadRight, input.PadA}} {
		down, right, confirm := k[0], k[1], k[2]
		volume, on, level, pressed := 0.5, false, 0, ""
		s := show(menu, func(u *ui.UI) {
			u.Slider("Volume", &volume, 0, 1)
			u.Checkbox("On", &on)
			u.Choice("Level", &level, "a", "b", "c")
			u.Columns(2, func() {
				for _, label := range []string{"Left", "Right"} {
					if u.Button(label) {
						pressed += label
					}
				}
			})
		})
		s.tap(right, down, confirm, down, right, right, down, right, confirm, down, right)
		if fmt.Sprintf("%.2f", volume) != "0.60" || !on || level != 2 || pressed != "Right" {
			t.Errorf("by %v: %v %v %v %q", down, volume, on, level, pressed)
		}
		if s.frame(input.Press(confirm)) != 1 || s.frame(input.Press(input.KeyEscape)) != 0 {
			t.Error("a menu takes its own keys, and no others")
		}
	}
}

func TestAHeldStickScrollsALongListThatDrawsOnlyWhatShows(t *testing.T) {
	chosen, rows := -1, 0
	s := show(menu, func(u *ui.UI) {
		rows = 0
		u.List("list", 200, 1_000_000, func(i int) {
			if rows++; u.Item(fmt.Sprint("row ", i), false) {
				chosen = i
			}
		})
	})
	s.frame(input.Event{Source: input.PadLeftY, Value: -1})
	for range 120 {
		s.frame()
	}
	s.frame(input.Event{Source: input.PadLeftY})
	s.tap(input.PadA)
	if _, shown := s.Find(fmt.Sprint("row ", chosen)); chosen < 15 || chosen > 20 || !shown || rows > 10 {
		t.Errorf("row %d was chosen, of %d drawn; shown: %v", chosen, rows, shown)
	}
	s.frame(moveTo(s.Screen().Center()), input.Event{Source: input.WheelY, Value: 100})
	s.frame()
	if _, shown := s.Find("row 0"); !shown {
		t.Error("the wheel did not scroll back")
	}
}

func TestATextFieldStoresOnEnterOrLeavingAndDropsOnEscape(t *testing.T) {
	first, second := "old", "other"
	s := show(menu, func(u *ui.UI) {
		u.TextField("First", &first)
		u.TextField("Second", &second)
	})
	s.click(s.at("Second"))
	s.typeIn("añb")
	s.tap(input.KeyLeft, input.KeyBackspace, input.KeySpace)
	s.typeIn("Ω")
	if s.frame(input.Press(input.KeyW)) != 1 || second != "other" {
		t.Error("a key reached the game, or the edit was stored early")
	}
	s.click(s.at("First"))
	s.frame()
	s.typeIn("new")
	s.tap(input.KeyEnter, input.KeyEnter)
	s.typeIn("dropped")
	if s.tap(input.KeyEscape); first != "new" || second != "aΩb" || s.frame(input.Press(input.KeyW)) != 0 {
		t.Errorf("%q %q", first, second)
	}
}

func TestAnchoredTextIsInPlaceFromItsFirstFrameAndSharpAtAnyScale(t *testing.T) {
	var heights [2]float32
	for i, scale := range []float64{1, 2} {
		s := &screen{UI: ui.New(), scale: scale, box: ui.Box{Anchor: ui.BottomRight, Plain: true}}
		s.body = func() { s.Title("H") }
		s.frame()
		if area, _ := s.Find("H"); area.X+area.Width < 783.9 || area.X+area.Width > 784.1 || area.Y+area.Height != 584 {
			t.Errorf("at %vx the text is at %v", scale, area)
		}
		top, bottom, atlas := s.overlay.Vertices[0], s.overlay.Vertices[2], s.overlay.Batches[0].Image
		if heights[i] = bottom.Y - top.Y; heights[i] != (bottom.V-top.V)*float32(atlas.Height) {
			t.Errorf("at %vx the glyph is stretched", scale)
		}
	}
	if heights[1] < 1.9*heights[0] {
		t.Errorf("the glyphs are %v high", heights)
	}
}

func TestAFontOfOnesOwnIsUsedAndABadOneRefused(t *testing.T) {
	mono, err := ui.ParseFont(gomono.TTF)
	if _, bad := ui.ParseFont(gomono.TTF[:100]); err != nil || bad == nil {
		t.Fatal(err, bad)
	}
	s := show(menu, func(u *ui.UI) {
		u.Theme.Font = mono
		u.Text("iiii")
		u.Text("WWWW")
		u.Text("\xff\x00\r\n\n漢字 😀 שלום 12")
	})
	narrow, _ := s.Find("iiii")
	if wide, _ := s.Find("WWWW"); narrow.Width != wide.Width || wide.Width == 0 {
		t.Errorf("the widths are %v and %v", narrow.Width, wide.Width)
	}
}

func TestASteadyFrameIsOneDrawCallAndAllocatesNothingThoughItsNumbersChange(t *testing.T) {
	score, volume, name := 10000, 0.5, "A name that is longer than any small buffer on the stack"
	s := show(menu, func(u *ui.UI) {
		score += 7
		u.Title("%d points", score)
		u.Text("%s has %.2f", name, float64(score)/1e4)
		u.Bar(volume, assets.Color{})
		u.Slider("Volume", &volume, 0, 1)
		u.TextField("Name", &name)
		u.List("list", 100, 50, func(int) { u.Button("Row") })
	})
	if n := testing.AllocsPerRun(1, func() {
		for range 200 {
			s.frame()
		}
	}); n != 0 || len(s.overlay.Batches) != 1 {
		t.Errorf("%v allocations, %d draw calls", n, len(s.overlay.Batches))
	}
}

func TestTheFocusAndAnEditStayWithTheirWidgetWhenAnotherAppears(t *testing.T) {
	more, name, clan, pressed, quit := false, "", "", "", "Quit"
	s := show(menu, func(u *ui.UI) {
		if more {
			u.TextField("Clan", &clan)
		}
		u.TextField("Name", &name)
		for _, label := range []string{"Delete", quit} {
			if u.Button(label) {
				pressed += label
			}
		}
	})
	s.tap(input.KeyEnter)
	s.typeIn("Ada")
	more = true
	s.tap(input.KeyEnter, input.KeyDown, input.KeyDown)
	more = false
	s.frame()
	s.tap(input.KeyEnter)
	quit = "Sure?"
	s.frame()
	if s.tap(input.KeyEnter); name != "Ada" || clan != "" || pressed != "QuitSure?" {
		t.Errorf("name %q, clan %q, pressed %q", name, clan, pressed)
	}
}

func TestAQuickClickOnAButtonAboveAFieldSeesTheEdit(t *testing.T) {
	name, saved := "", "nothing"
	s := show(menu, func(u *ui.UI) {
		if u.Button("Save") {
			saved = name
		}
		u.TextField("Name", &name)
	})
	s.click(s.at("Name"))
	s.typeIn("Ada")
	s.click(s.at("Save"))
	if s.frame(); saved != "Ada" {
		t.Errorf("it saved %q", saved)
	}
}
