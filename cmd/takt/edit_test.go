//go:build cgo

package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/takt3d/takt/internal/test/xvfb"
)

func TestALevelIsMadeInTheEditorsRealWindow(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "s.json", "{\"version\": 1, \"entities\": [ // a yard\n]}\n")
	var window *xvfb.Game
	open := func() {
		window = xvfb.Start(t, "s.json", os.Args[0], "edit", filepath.Join(dir, "s.json"), "--size", "900x600", "--quality", "lowest", "--check-gl")
		window.AwaitFrames(3)
	}
	do := func(commands ...string) {
		for _, command := range commands {
			window.Do(strings.Fields(command)...)
			window.AwaitFrames(2)
		}
	}
	at := func(x, y int) string { return "mousemove " + strconv.Itoa(x) + " " + strconv.Itoa(y) }
	drag := func(from, to string) { do(from, "mousedown 1", at(400, 300), to, "mouseup 1") }
	saved := func(after string, boxes int, parts ...string) string {
		t.Helper()
		do(at(400, 100), "key ctrl+s")
		text := readFile(t, dir, "s.json")
		for _, part := range append(parts, "// a yard") {
			if !strings.Contains(text, part) || strings.Count(text, `"box"`) != boxes {
				t.Fatalf("after %s, it should have %d boxes and %s:\n%s", after, boxes, part, text)
			}
		}
		return text
	}
	const viewX, viewY = 391, 233 // the middle of the viewport, which looks at the origin

	open()
	do(at(370, 448), "click 1") // Shapes and lights
	drag(at(245, 500), at(viewX, viewY))
	saved("placing", 1, `"position": [0, 0.5, 0]`)
	do("key Right", "key Right")
	drag(at(viewX+20, viewY-2), at(viewX-60, viewY+60))
	if moved := saved("moving", 1); strings.Contains(moved, "[2, 0.5, 0]") || strings.Contains(moved, "[0, 0.5, 0]") {
		t.Fatalf("it was not dragged:\n%s", moved)
	}
	do(at(750, 113), "click 1", "type 7.5", "key Return") // the position's X
	saved("typing", 1, `"position": [7.5, `)
	do("key ctrl+d")
	before := saved("duplicating", 2)
	do("key F5", "key Delete", "key F5")
	if saved("playing", 2) != before {
		t.Error("playing changed the file")
	}
	window.Do("key", "ctrl+q")
	window.Wait()

	open()
	do(at(450, 300), "key ctrl+a", "key ctrl+d")
	saved("reopening", 4)
	do("key ctrl+z")
	if saved("undoing", 2) != before {
		t.Error("undoing left a trace")
	}
}
