package ui_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/test/testenv"
	"github.com/takt3d/takt/ui"
)

// keys plays a script in which each word is a key, perhaps after ^ for Ctrl and + for Shift, or text after a quote.
func (s *screen) keys(script string) {
	named := map[string]input.Source{}
	for key := input.KeyA; key < input.MouseLeft; key++ {
		named[strings.TrimPrefix(key.String(), "Key")] = key
	}
	for word := range strings.FieldsSeq(script) {
		if text, typed := strings.CutPrefix(word, "'"); typed {
			s.typeIn(strings.ReplaceAll(text, "_", " "))
			continue
		}
		key := named[strings.TrimLeft(word, "^+")]
		s.frame(input.Event{Source: input.KeyLeftControl, Value: float64(strings.Count(word, "^"))},
			input.Event{Source: input.KeyLeftShift, Value: float64(strings.Count(word, "+"))},
			input.Press(key), input.Release(key), input.Release(input.KeyLeftControl), input.Release(input.KeyLeftShift))
	}
}

func TestAFieldSelectsCopiesUndoesAndNeverSplitsACluster(t *testing.T) {
	for script, want := range map[string]string{
		"'ok🇧🇷 Left '!":                           "ok!🇧🇷",
		"'ok👍🏽 Left '!":                           "ok!👍🏽",
		"'oke\u0301 Left '!":                      "ok!e\u0301",
		"'a👍🏽🇧🇷 Backspace Home Right Delete":      "a",
		"'one_two ^+Left ^X Home ^V ^V":           "twotwoone ",
		"'one_two_three ^Backspace ^Left +End '2": "one 2",
		"'abc +Left +Left Left '-":                "a-bc",
		"'one_two ^Z":                             "one ",
		"'one_two ^Z ^Z":                          "old",
		"'one_two ^Z ^Z ^+Z ^Y":                   "one two",
		"'ab Backspace ^Z 'c":                     "abc",
		"'[b]%d":                                  "[b]%d",
	} {
		value := "old"
		s := show(menu, func(u *ui.UI) { u.TextField("Name", &value) })
		if s.keys("Enter " + script + " Enter"); value != want {
			t.Errorf("%s gives %q, not %q", script, value, want)
		}
	}
}

func TestAPasteIsCleanedAndCutToTheLimit(t *testing.T) {
	line, lines := "", ""
	s := show(menu, func(u *ui.UI) {
		u.TextField("Line", &line)
		u.TextArea("lines", &lines, 3)
	})
	s.Devices = new(input.Devices)
	s.Devices.SetClipboard("a\r\nb\x00\tc" + strings.Repeat("é", 1<<16))
	s.keys("Enter ^V Tab Enter ^V ^Enter")
	if !strings.HasPrefix(line, "a b cé") || len([]rune(line)) != 1024 || !strings.HasPrefix(lines, "a\nb cé") || len([]rune(lines)) != 4096 {
		t.Errorf("%.9q of %d, and %.9q of %d", line, len([]rune(line)), lines, len([]rune(lines)))
	}
}

func TestAnAreaMovesByLinesAndTheMouseSelects(t *testing.T) {
	value := ""
	s := show(menu, func(u *ui.UI) { u.TextArea("notes", &value, 4) })
	s.keys("Enter '0000 Enter Enter '000000 Left Left Left Up '_ Up Down Down Up Up End '! ^End Home '> ^Enter")
	if value != "0000!\n \n>000000" {
		t.Errorf("by keys: %q", value)
	}
	value = "one two\n0000"
	s.frame()
	area, _ := s.Find(value)
	second := func(x float64) geom.Vec2 { return geom.Vec2{X: area.X + x, Y: area.Y + 35} }
	s.drag(second(10), second(30))
	s.keys("'x")
	s.wait(30)
	word := geom.Vec2{X: area.X + 45, Y: area.Y + 10}
	s.click(word)
	s.frame()
	s.click(word)
	if s.keys("'2 ^Enter"); value != "one 2\n0x0" {
		t.Errorf("by mouse: %q", value)
	}
}

func TestOutsideAMenuTabGoesFromFieldToFieldAndNumbersAreTypedOrDragged(t *testing.T) {
	name, x, y := "crate", 1.0/3, 2.0
	s := show(ui.Box{Width: 400}, func(u *ui.UI) {
		u.TextField("Name", &name)
		u.Row(ui.Layout{}, func() {
			u.Number("", &x, 0.5)
			u.Number("", &y, 0.5)
		})
	})
	s.click(s.at("Name"))
	// A quick typist gets all this into one slow frame.
	s.frame(input.Event{Kind: input.Typed, Text: 'b'}, input.Press(input.KeyTab), input.Press(input.KeyTab), input.Event{Kind: input.Typed, Text: '-'})
	s.keys("'1,5e1 +Tab")
	if s.keys("'NaN Enter"); name != "b" || x != 1.0/3 || y != -15 {
		t.Errorf("%q, %v, %v", name, x, y)
	}
	s.frame()
	if s.drag(s.at("-15"), s.at("-15").Add(geom.Vec2{X: 20})); y != -5 || s.Typing() {
		t.Errorf("dragged to %v; typing: %v", y, s.Typing())
	}
}

var dodge = input.NewAction("dodge", input.KeyLeftShift, input.PadRightBumper)

func TestMarkupStylesTheFormatAndNeverTheArguments(t *testing.T) {
	const typed = "[color=#00ff00]%s[icon=coin]"
	icon := assets.NewImage(8, 8, assets.RGBA8)
	s := show(ui.Box{Width: 700}, func(u *ui.UI) {
		u.Skin.Icons = map[string]ui.Picture{"coin": {Image: icon}}
		u.Rich("%[2]s [color=#ff0000]ab[color=#0000ff]c[/color]d[/color] [icon=coin]%[1]d [[b] [odd] [", 7, typed)
		u.Rich("[b]mmm[/b]")
		u.Rich("mmm ")
	})
	colors := map[[4]uint8]int{}
	for quad := range slices.Chunk(s.overlay.Vertices, 4) {
		colors[quad[0].Color]++
	}
	if !s.shows(typed+" abcd \ufffc7 [b] [odd] [") || colors[[4]uint8{255, 0, 0, 255}] != 3 || colors[[4]uint8{0, 0, 255, 255}] != 1 ||
		colors[[4]uint8{0, 255, 0, 255}] != 0 || len(s.overlay.Batches) != 3 || s.overlay.Batches[1].Image != icon {
		t.Errorf("the colours are %v, in %d batches", colors, len(s.overlay.Batches))
	}
	bold, _ := s.Find("mmm")
	if plain := show(menu, func(u *ui.UI) { u.Text("mmm") }); bold.Width <= 2*(plain.at("mmm").X-220) {
		t.Errorf("bold is only %v wide", bold.Width)
	}
}

func TestAPromptShowsWhatIsBound(t *testing.T) {
	s := show(menu, func(u *ui.UI) { u.Rich("[key=dodge]") })
	s.Devices = input.DevicesOf(ecs.NewWorld())
	s.frame()
	before := s.shows("Shift")
	s.Devices.Rebind(dodge, input.MouseRight)
	if s.frame(); !before || !s.shows("Right click") {
		t.Errorf("the key showed: %v, and then the button: %v", before, s.shows("Right click"))
	}
}

func TestEachDigitIsDrawnAsItselfInAFontThatSubstitutesThem(t *testing.T) {
	data, err := os.ReadFile(testenv.Shared(t, "cases", "fonts", "Recursive.ttf"))
	if err != nil {
		t.Fatal(err)
	}
	font, err := ui.ParseFont(data)
	if err != nil {
		t.Fatal(err)
	}
	digit, pictures := 0, map[string]bool{}
	s := showPanels(func(u *ui.UI) { u.TextIn(u.Screen(), ui.Style{Font: font, Size: 32}, "Score %d", digit) })
	for digit = range 10 {
		s.frame()
		last := s.overlay.Vertices[len(s.overlay.Vertices)-1]
		pictures[fmt.Sprint(last.U, last.V)] = true
	}
	if n := testing.AllocsPerRun(9, func() { digit = (digit + 1) % 10; s.frame() }); len(pictures) != 10 || n != 0 {
		t.Errorf("%d pictures, and %v allocations as it changes", len(pictures), n)
	}
}
