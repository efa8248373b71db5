package browser

import (
	"testing"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

func TestDevicesReachTheGame(t *testing.T) {
	site, browser := Serve(t, probe(t)), Start(t)
	run := func(name string, test func(t *testing.T, tab *Tab)) {
		t.Run(name, func(t *testing.T) { test(t, browser.in(t).open(site+"?quality=lowest")) })
	}
	run("keys and text", func(t *testing.T, tab *Tab) {
		tab.Do(`window.kept = []; addEventListener("keydown", (event) => event.defaultPrevented || kept.push(event.code))`)
		tab.Press("ArrowUp Space F12")
		Call(tab, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Code: "KeyD", Key: "d", Modifiers: 2}) // Ctrl
		tab.sees("KeyUp 1", "KeyUp 0", "KeySpace 1", "KeyD 1")
		if kept := Eval[string](tab, "kept.join()"); kept != "F12,KeyD" {
			t.Errorf("the browser was left %s", kept)
		}
		tab.Press("KeyT")
		Call(tab, input.InsertText, input.InsertTextParams{Text: "é語"})
		tab.sees("typed t", "typed é", "typed 語")

		tab.Key("KeyW", true)
		tab.sees("KeyW 1")
		tab.Hide(true)
		tab.Hide(false)
		tab.sees("focus lost, W down: false")
	})
	run("the clipboard", func(t *testing.T, tab *Tab) {
		tab.Show()
		tab.permit("clipboard-read", "denied")
		tab.Press("KeyV")
		tab.sees(`clipboard ""`)
		contains(t, tab.notices(), "did not let the game read the clipboard")

		tab.permit("clipboard-read", "granted")
		tab.Do(`await navigator.clipboard.writeText("from a friend")`)
		tab.Press("KeyV")
		tab.sees(`clipboard "from a friend"`)

		// Plain HTTP has no such call, and another site's frame may not use it.
		tab.Do("navigator.clipboard.writeText = undefined")
		tab.Press("KeyO")
		tab.Await(`navigator.clipboard.readText().then((text) => window.copied = text) && window.copied?.startsWith("<img")`)
	})
	run("mouse, lock and full screen", func(_ *testing.T, tab *Tab) {
		tab.Click(100, 50)
		Call(tab, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: "mouseWheel", X: 100, Y: 50, DeltaX: 100, DeltaY: -200})
		tab.sees("cursor 100 50", "MouseLeft 1", "MouseLeft 0", "WheelY 2", "WheelX 1")
		tab.Press("KeyC")
		tab.Await("document.pointerLockElement")
		tab.Click(100, 50)
		tab.Click(137, 50)
		tab.sees("MouseX 37")
		tab.Press("KeyC KeyF")
		tab.Await("!document.pointerLockElement && document.fullscreenElement")
		tab.Press("KeyF")
		tab.Await("!document.fullscreenElement")
	})
	run("touch and a gamepad", func(_ *testing.T, tab *Tab) {
		Call(tab, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true})
		touch := func(kind input.DispatchTouchEventType, points ...*input.TouchPoint) {
			Call(tab, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: append([]*input.TouchPoint{}, points...)})
			tab.AwaitFrames(2)
		}
		touch("touchStart", &input.TouchPoint{X: 240, Y: 40})
		touch("touchEnd")
		touch("touchStart", &input.TouchPoint{X: 160, Y: Height - 100, ID: new(0.0)}, &input.TouchPoint{X: Width - 114, Y: Height - 50, ID: new(1.0)})
		touch("touchEnd")
		touch("touchStart", &input.TouchPoint{X: Width - 122, Y: 50})
		touch("touchEnd")
		tab.sees("cursor 240 40", "PadLeftX 1", "PadA 1", "PadLeftX 0", "PadA 0", "PadBack 1")

		// DevTools cannot plug one in.
		tab.Do(`const buttons = Array.from({ length: 17 }, (_, i) => ({ pressed: i === 3, value: i === 7 ? 0.75 : 0 }));
			navigator.getGamepads = () => [{ connected: true, mapping: "standard", axes: [0, 0, 0, -1], buttons }];
			dispatchEvent(new Event("gamepadconnected"))`)
		tab.sees("PadY 1", "PadRightTrigger 0.75", "PadRightY 1")
	})
	run("size and pixel ratio", func(_ *testing.T, tab *Tab) {
		tab.sees("screen 480x360 at 1, full false")
		Run(tab, chromedp.EmulateViewport(200, 100, chromedp.EmulateScale(1.5)))
		tab.sees("screen 300x150 at 1.5, full false")
	})
}

func (tab *Tab) permit(name string, setting cdpbrowser.PermissionSetting) {
	tab.t.Helper()
	params := cdpbrowser.SetPermissionParams{Permission: &cdpbrowser.PermissionDescriptor{Name: name}, Setting: setting}
	_, err := chromedp.CallBrowser(tab.Context, cdpbrowser.SetPermission, params)
	tab.check(err)
}
