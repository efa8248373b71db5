//go:build takt_web

package window

import (
	"strings"
	"unsafe"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/base/wakeup"
	_ "github.com/takt3d/takt/internal/platform/page" // whose script this one's needs
)

// Window is the page's canvas.
type Window struct {
	devices *input.Devices
	state   pageState
}

// pageState is what window.page.js writes at each poll.
type pageState struct {
	width, height, scale float64 // in pixels; zero while the page is hidden
	damaged              float64 // 1 or 0
	leftFullscreen       float64 // 1 if the player has done so since the last poll
	shown                float64 // 0 if the browser has not asked for this frame
}

// pageEvent is an input.Event as window.page.js queues it.
type pageEvent struct{ kind, source, pad, x, y float64 }

// Open takes over the canvas, which fills the page whatever size is asked for.
func Open(title string, _, _ int, _ bool) (*Window, error) {
	var names []string
	for s := input.Source(0); s <= input.PadRightTrigger; s++ {
		names = append(names, s.String())
	}
	pageOpen(title, strings.Join(names, " "))
	return new(Window), nil
}

// ProcAddress returns nil: WebGL has no functions to load.
func (*Window) ProcAddress(string) unsafe.Pointer { return nil }

// Poll feeds what has happened to d. A page is closed with no warning.
func (w *Window) Poll(d *input.Devices) (closed bool) {
	if w.devices != d {
		d.UseClipboard(clipboard, pageCopy)
	}
	w.devices = d
	pagePoll(d.CursorLocked(), d.Typing(), unsafe.Pointer(&w.state))
	for e := (pageEvent{}); pageNextEvent(unsafe.Pointer(&e)); {
		event := input.Event{Kind: input.EventKind(e.kind), Source: input.Source(e.source), Pad: int(e.pad)}
		switch event.Kind {
		case input.CursorMoved:
			event.Cursor = geom.Vec2{X: e.x, Y: e.y}
		case input.Typed:
			event.Text = rune(e.x)
		default:
			event.Value = e.x
		}
		d.Feed(event)
	}
	return false
}

func clipboard() string {
	const most = 1 << 20 // bytes
	if pageAskClipboard() {
		wakeup.Wait()
	}
	text := make([]byte, most)
	return string(text[:pagePasted(unsafe.Pointer(&text[0]), most)])
}

// Size returns the canvas's size, which is zero while the page is hidden. A frame that a match runs
// while the picture is late has no pixels, but keeps its logical size, since clicks still reach its menus.
func (w *Window) Size() Size {
	size := measure(int(w.state.width), int(w.state.height), w.state.scale)
	if w.state.shown == 0 {
		size.PixelWidth, size.PixelHeight = 0, 0
	}
	return size
}

// Damaged reports whether the latest Poll found input, or a need to draw again.
func (w *Window) Damaged() bool { return w.state.damaged != 0 }

// Apply covers the screen, at the next key or click if the browser wants one, or goes back. The rest is the browser's to decide.
func (*Window) Apply(s Settings) { pageSetFullscreen(s.Fullscreen) }

// LeftFullscreen reports whether the latest Poll found that the player had left the full screen, by the browser's own key.
func (w *Window) LeftFullscreen() bool { return w.state.leftFullscreen != 0 }

// RefreshRate returns 0: a browser does not say.
func (*Window) RefreshRate() int { return 0 }

// Swap does nothing: the browser shows the canvas when the game returns to it.
func (*Window) Swap() {}

// Close leaves the last frame on the canvas.
func (*Window) Close() {}

//go:wasmimport window open
//go:noescape
func pageOpen(title, sourceNames string)

//go:wasmimport window poll
//go:noescape
func pagePoll(captured, typing bool, state unsafe.Pointer)

//go:wasmimport window nextEvent
//go:noescape
func pageNextEvent(event unsafe.Pointer) bool

//go:wasmimport window setFullscreen
func pageSetFullscreen(full bool)

//go:wasmimport window copy
//go:noescape
func pageCopy(text string)

//go:wasmimport window askClipboard
func pageAskClipboard() bool

//go:wasmimport window pasted
//go:noescape
func pagePasted(to unsafe.Pointer, room int32) int32
