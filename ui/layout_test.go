package ui_test

import (
	"fmt"
	"image"
	"math"
	"testing"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/ui"
)

// showPanels is show for a body that makes its own.
func showPanels(body func(u *ui.UI)) *screen {
	s := &screen{UI: ui.New(), scale: 1, whole: true}
	s.body = func() { body(s.UI) }
	s.wait(3)
	return s
}

func (s *screen) wait(frames int) {
	for range frames {
		s.frame()
	}
}

func (s *screen) shows(text string) bool {
	_, ok := s.Find(text)
	return ok
}

func TestRowsAndColumnsGrowWrapAndAlignAtAnySize(t *testing.T) {
	width, got := 0.0, map[string]ui.Rect{}
	s := showPanels(func(u *ui.UI) {
		u.Theme.Padding, u.Theme.Gap = 0, 10
		box := func(name string, l ui.Layout) {
			u.Column(l, func() {})
			got[name] = u.Last().Area
		}
		u.Pane("pane", ui.Rect{Width: width, Height: 500}, func() {
			u.Row(ui.Layout{Height: 40}, func() {
				box("fixed", ui.Layout{Width: 50})
				box("one", ui.Layout{Grow: 1})
				u.Row(ui.Layout{Grow: 3, Anchor: ui.Right}, func() { box("nested", ui.Layout{Width: 20, Height: 10}) })
			})
			box("middle", ui.Layout{Grow: 1})
			u.Row(ui.Layout{Wrap: true, Anchor: ui.Bottom}, func() {
				for i := range 3 {
					box(fmt.Sprint(i), ui.Layout{Width: 100, Height: 20 + 10*float64(i)})
				}
			})
			u.Grid(100, func() {
				for range 4 {
					box("cell", ui.Layout{Height: 30})
				}
			})
		})
	})
	for _, c := range []struct {
		width float64
		want  string
	}{
		{470, "map[0:{75 440 100 20} 1:{185 430 100 30} 2:{295 420 100 40} cell:{360 470 110 30} fixed:{0 0 50 40} middle:{0 50 470 360} nested:{450 15 20 10} one:{60 0 100 40}]"},
		{270, "map[0:{30 350 100 20} 1:{140 340 100 30} 2:{85 380 100 40} cell:{140 470 130 30} fixed:{0 0 50 40} middle:{0 50 270 280} nested:{250 15 20 10} one:{60 0 50 40}]"},
	} {
		width = c.width
		s.wait(3)
		if fmt.Sprint(got) != c.want || s.Busy() {
			t.Errorf("at %v (busy: %v):\n got %v\nwant %v", width, s.Busy(), got, c.want)
		}
	}
}

func TestARowThatMustGuessIsNotDrawnUntilItHasBeenMeasured(t *testing.T) {
	added := false
	s := show(ui.Box{Width: 400, Plain: true}, func(u *ui.UI) {
		if added {
			u.Row(ui.Layout{}, func() {
				u.Spring()
				u.Text("right")
			})
		}
	})
	added = true
	s.frame()
	first, busy := len(s.overlay.Vertices), s.Busy()
	s.frame()
	if area, _ := s.Find("right"); first != 0 || !busy || len(s.overlay.Vertices) == 0 || math.Abs(area.X+area.Width-416) > 0.01 {
		t.Errorf("%d vertices at first, busy: %v; then it is at %v", first, busy, area)
	}
}

func TestADesignHeightScalesDrawingAndTheCursorAlike(t *testing.T) {
	clicks, size := 0, ui.Rect{}
	s := show(ui.Box{Anchor: ui.BottomRight}, func(u *ui.UI) {
		u.DesignHeight, size = 300, u.Screen()
		if u.Button("Go") {
			clicks++
		}
	})
	s.click(s.at("Go"))
	if area, _ := s.Find("Go"); clicks != 1 || size.Width != 400 || area.Height != 48 {
		t.Errorf("%d clicks, on %v, in %v", clicks, area, size)
	}
}

func TestANineSliceKeepsItsCorners(t *testing.T) {
	s := showPanels(func(u *ui.UI) {
		u.Draw(ui.Rect{X: 10, Y: 10, Width: 200, Height: 100}, ui.Picture{Image: assets.NewImage(32, 16, assets.RGBA8), Border: 4, Scale: 2, Nearest: true}.Cell(16, 1))
	})
	v := s.overlay.Vertices
	if corner := image.Rect(int(v[32].X), int(v[32].Y), int(v[34].X), int(v[34].Y)); len(v) != 36 || corner != image.Rect(202, 102, 210, 110) || v[0].U != 0.5 || v[32].U != 28.0/32 {
		t.Errorf("%d vertices; the last corner is %v", len(v), corner)
	}
}

func TestATransitionTakesItsTimeAndThenRests(t *testing.T) {
	target, value := 0.0, 0.0
	s := showPanels(func(u *ui.UI) { value = u.Ease("x", target, 0.1) })
	target = 8
	s.wait(3)
	half, busy := value, s.Busy()
	if s.wait(4); math.Abs(half-6) > 1e-9 || !busy || value != 8 || s.Busy() {
		t.Errorf("half way it was %v, and it ends at %v", half, value)
	}
}

func TestTheFocusMovesByDirectionAndSkipsWhatIsDisabled(t *testing.T) {
	pressed := ""
	s := show(menu, func(u *ui.UI) {
		u.Row(ui.Layout{}, func() {
			for _, column := range []string{"abc", "def"} {
				u.Column(ui.Layout{Grow: 1}, func() {
					for _, label := range column {
						u.Disabled(label == 'f', func() {
							if u.Button(string(label)) {
								pressed += string(label)
							}
						})
					}
				})
			}
		})
	})
	for _, way := range []input.Source{input.PadRight, input.PadDown, input.PadRight, input.PadLeft, input.PadDown, input.PadDown, input.PadUp} {
		s.tap(way, input.PadA)
	}
	if s.click(s.at("f")); pressed != "deebcac" {
		t.Errorf("it pressed %q", pressed)
	}
}

func TestEachPlayerHasAFocusOfTheirOwnAndTheOthersPlayOn(t *testing.T) {
	var pressed [2]string
	s := showPanels(func(u *ui.UI) {
		for player := range pressed {
			u.ForPlayer(player, func() {
				u.Panel("shop", ui.Box{Within: ui.Rect{X: 400 * float64(player), Width: 400, Height: 600}, Menu: true}, func() {
					for _, label := range []string{"a", "b", "c"} {
						if u.Button(label) {
							pressed[player] += label
						}
					}
				})
			})
		}
	})
	down := func(pad int, source input.Source) input.Event { return input.Event{Source: source, Pad: pad, Value: 1} }
	s.frame(down(1, input.PadUp), input.Press(input.KeyDown))
	s.frame(down(1, input.PadA), down(0, input.PadA))
	if taken := s.frame(down(2, input.PadA)); pressed != [2]string{"b", "c"} || taken != 0 {
		t.Errorf("they pressed %q, and %d events of a third were taken", pressed, taken)
	}
}

func TestATooltipWaitsStaysOnScreenAndLiesOverLaterPanels(t *testing.T) {
	s := showPanels(func(u *ui.UI) {
		u.Panel("first", ui.Box{Anchor: ui.BottomRight}, func() {
			u.Button("?")
			u.Tooltip("It explains the button at some length")
		})
		u.Panel("second", ui.Box{}, func() { u.Text("later") })
	})
	s.frame(moveTo(s.at("?")))
	early := s.shows("It explains the button at some length")
	s.wait(30)
	area, shown := s.Find("It explains the button at some length")
	last := s.overlay.Vertices[len(s.overlay.Vertices)-1]
	if early || !shown || area.X+area.Width > 800 || area.Y+area.Height > 600 || !area.Contains(geom.Vec2{X: float64(last.X) - 2, Y: float64(last.Y) - 2}) {
		t.Errorf("early: %v, shown: %v, at %v; the last vertex is %v", early, shown, area, last)
	}
}
