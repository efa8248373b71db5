package browser

import (
	"strings"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// Key sends one key's going down or up, as the system would. Its code is the DOM's, such as "KeyW" or "ArrowUp".
func (tab *Tab) Key(code string, down bool) {
	tab.t.Helper()
	event := input.DispatchKeyEventParams{Type: "keyUp", Code: code, Key: code}
	if letter, ok := strings.CutPrefix(code, "Key"); ok {
		event.Key, event.WindowsVirtualKeyCode = strings.ToLower(letter), int64(letter[0])
	} else if code == "Space" {
		event.Key = " "
	}
	if down {
		event.Type = "keyDown"
		if len(event.Key) == 1 {
			event.Text = event.Key
		}
	}
	Call(tab, input.DispatchKeyEvent, event)
}

// Press taps each of some keys, with two frames after each.
func (tab *Tab) Press(codes string) {
	tab.t.Helper()
	for code := range strings.FieldsSeq(codes) {
		tab.Key(code, true)
		tab.Key(code, false)
		tab.AwaitFrames(2)
	}
}

// Click moves the mouse to a point, and clicks there, with a frame between each step.
func (tab *Tab) Click(x, y float64) {
	tab.t.Helper()
	for _, event := range clickAt(x, y) {
		Call(tab, input.DispatchMouseEvent, event)
		tab.AwaitFrames(2)
	}
}

func clickAt(x, y float64) []input.DispatchMouseEventParams {
	return []input.DispatchMouseEventParams{
		{Type: "mouseMoved", X: x, Y: y},
		{Type: "mousePressed", X: x, Y: y, Button: "left", Buttons: 1, ClickCount: 1},
		{Type: "mouseReleased", X: x, Y: y, Button: "left", ClickCount: 1},
	}
}

// Hide minimises the tab's window, so that it gets no frames, or brings it back.
func (tab *Tab) Hide(hidden bool) {
	tab.t.Helper()
	window := Call(tab, browser.GetWindowForTarget, browser.GetWindowForTargetParams{}).WindowID
	bounds, condition := &browser.Bounds{WindowState: "normal"}, "!document.hidden"
	if hidden {
		bounds.WindowState, condition = "minimized", "document.hidden"
	}
	_, err := chromedp.CallBrowser(tab.Context, browser.SetWindowBounds, browser.SetWindowBoundsParams{WindowID: window, Bounds: bounds})
	tab.check(err)
	tab.Await(condition)
}
