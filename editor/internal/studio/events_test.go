package studio

import (
	"slices"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
)

func dragEvents(from, to geom.Vec2) []input.Event {
	return []input.Event{cursorAt(from), input.Press(input.MouseLeft), cursorAt(from.Add(to).Scale(0.5)), cursorAt(to), input.Release(input.MouseLeft)}
}

func keyEvents(key input.Source) []input.Event {
	return []input.Event{input.Press(key), input.Release(key)}
}

func TestHowEventsFallIntoFramesChangesNothing(t *testing.T) {
	edit := func(perFrame int) string {
		d := sitAt(t, floor, table, crate)
		d.click("crate")
		x := geom.Vec2{X: d.screen.Width - 150, Y: d.find("Position").Y}
		d.keys(input.KeyEscape)
		d.click("Shapes and lights ")
		events := slices.Concat(
			dragEvents(d.find("box"), d.onScreen(geom.V(4, 0, -4))),
			dragEvents(d.find("sphere"), d.onScreen(geom.V(-4, 0, 6))),
			keyEvents(input.KeyF2), []input.Event{{Kind: input.Typed, Text: 'b'}}, keyEvents(input.KeyEnter),
			dragEvents(d.onScreen(geom.V(2, 0.5, 2)), d.onScreen(geom.V(2, 0.5, 2))),
			dragEvents(x, x), keyEvents(input.KeyBackspace), []input.Event{{Kind: input.Typed, Text: '7'}}, keyEvents(input.KeyEnter),
			dragEvents(d.find("table"), d.find("floor")),
			keyEvents(input.KeyF5), keyEvents(input.KeyDelete), keyEvents(input.KeyF5),
		)
		for frame := range slices.Chunk(events, perFrame) {
			for _, e := range frame {
				d.game.Input.Feed(e)
			}
			d.game.Ticks(1)
		}
		d.game.Ticks(3)
		d.expect("b", `"sphere"`, `[-4, 0.5, 6]`)
		d.expect("crate", `[7, 0.5, 2]`)
		d.expect("table", `"parent": "floor"`)
		if d.level.Len() != 5 || d.play.on {
			t.Fatalf("with %d events in a frame, playing is %v, and the file is\n%s", perFrame, d.play.on, d.level.Bytes())
		}
		return string(d.level.Bytes())
	}
	slowly := edit(1)
	for _, perFrame := range []int{2, 3, 4, 5, 7, 11, 1000} {
		if got := edit(perFrame); got != slowly {
			t.Errorf("with %d events in a frame it is\n%s\nand not\n%s", perFrame, got, slowly)
		}
	}
}
