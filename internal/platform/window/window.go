//go:build cgo

package window

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
)

// GLFW must run on the main thread, which only an init function is sure to be on.
func init() { runtime.LockOSThread() }

// Window is the process's one window. Use it from the main goroutine.
type Window struct {
	glfw     *glfw.Window
	devices  *input.Devices
	size     Size
	extent   [2]int // in GLFW's window coordinates
	damaged  bool
	iconic   bool
	captured bool
	cursor   geom.Vec2
	tracking bool          // cursor holds the previous position
	events   []input.Event // since the last Poll
	settings Settings
	windowed Place // where it goes back to from the full screen
	border   border
	monitors int
	pads     *gamepads // an allocation of its own, as C may not be given one that holds Go pointers
}

// Open opens a window of a logical size and makes its context current. Unless the size is exact, it is fitted to the screen.
func Open(title string, width, height int, exact bool) (w *Window, err error) {
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return nil, errors.New("there is no display, as DISPLAY is not set; use --offscreen to draw without one, or --headless")
	}
	// The binding logs a failure to reach the display, returns nil, and panics in the next call.
	logs := log.Writer()
	log.SetOutput(io.Discard)
	defer func() {
		log.SetOutput(logs)
		if recover() != nil {
			w, err = nil, fmt.Errorf("cannot open the display %q; use --offscreen to draw without one, or --headless", os.Getenv("DISPLAY"))
		}
	}()
	if err := glfw.Init(); err != nil {
		return nil, fmt.Errorf("cannot open the display: %w", err)
	}
	for hint, value := range map[glfw.Hint]int{
		glfw.ContextVersionMajor: 4, glfw.ContextVersionMinor: 1, glfw.OpenGLProfile: glfw.OpenGLCoreProfile,
		glfw.OpenGLForwardCompatible: glfw.True, glfw.ScaleToMonitor: glfw.True, glfw.DepthBits: 0, glfw.StencilBits: 0,
		glfw.Visible: glfw.False,
	} {
		glfw.WindowHint(hint, value)
	}
	handle, err := glfw.CreateWindow(width, height, title, nil, nil)
	if err != nil || handle == nil {
		glfw.Terminate()
		return nil, fmt.Errorf("cannot open a window with OpenGL 4.1 (%v); install or update the graphics driver, or use --headless", err)
	}
	handle.MakeContextCurrent()
	glfw.SwapInterval(1)
	w = &Window{glfw: handle, damaged: true, pads: new(gamepads)}
	if glfw.RawMouseMotionSupported() {
		handle.SetInputMode(glfw.RawMouseMotion, glfw.True)
	}
	w.border.left, w.border.top, w.border.right, w.border.bottom = handle.GetFrameSize()
	if !exact {
		w.fit()
	}
	w.listen()
	handle.Show()
	w.resized()
	return w, nil
}

func (w *Window) listen() {
	g := w.glfw
	w.monitors = len(glfw.GetMonitors())
	glfw.SetMonitorCallback(func(*glfw.Monitor, glfw.PeripheralEvent) { w.monitors = len(glfw.GetMonitors()) })
	g.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
		w.button(keySources[key], action)
	})
	g.SetMouseButtonCallback(func(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, _ glfw.ModifierKey) {
		if button <= glfw.MouseButton5 {
			w.button(input.MouseLeft+input.Source(button), action)
		}
	})
	g.SetCharCallback(func(_ *glfw.Window, char rune) { w.feed(input.Event{Kind: input.Typed, Text: char}) })
	g.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) { w.moved(x, y) })
	g.SetCursorEnterCallback(func(*glfw.Window, bool) { w.tracking = w.tracking && w.captured })
	g.SetScrollCallback(func(_ *glfw.Window, x, y float64) { w.movement(input.WheelX, geom.Vec2{X: -x, Y: y}) }) // GLFW counts leftwards
	g.SetFocusCallback(func(_ *glfw.Window, focused bool) {
		if !focused {
			w.feed(input.Event{Kind: input.FocusLost})
		}
	})
	g.SetIconifyCallback(func(_ *glfw.Window, iconic bool) { w.iconic, w.damaged = iconic, true })
	g.SetRefreshCallback(func(*glfw.Window) { w.damaged = true })
	g.SetFramebufferSizeCallback(func(*glfw.Window, int, int) { w.resized() })
	g.SetContentScaleCallback(func(*glfw.Window, float32, float32) { w.resized() })
}

func (w *Window) feed(e input.Event) { w.events, w.damaged = append(w.events, e), true }

func (w *Window) button(source input.Source, action glfw.Action) {
	switch {
	case source == 0:
	case action == glfw.Repeat:
		w.feed(input.Event{Kind: input.Repeated, Source: source})
	case action == glfw.Press:
		w.feed(input.Press(source))
	default:
		w.feed(input.Release(source))
	}
}

// movement feeds a pair of axes, of which horizontal is the first.
func (w *Window) movement(horizontal input.Source, by geom.Vec2) {
	for i, amount := range [2]float64{by.X, by.Y} {
		if amount != 0 {
			w.feed(input.Event{Source: horizontal + input.Source(i), Value: amount})
		}
	}
}

func (w *Window) moved(x, y float64) {
	at := geom.Vec2{X: x, Y: y}
	if !w.captured {
		at = geom.Vec2{X: logical(x, w.extent[0], w.size.Width), Y: logical(y, w.extent[1], w.size.Height)}
		w.feed(input.Event{Kind: input.CursorMoved, Cursor: at})
	}
	if w.tracking {
		w.movement(input.MouseX, at.Sub(w.cursor))
	}
	w.cursor, w.tracking = at, true
}

func (w *Window) resized() {
	width, height := w.glfw.GetFramebufferSize()
	scale, _ := w.glfw.GetContentScale()
	w.extent[0], w.extent[1] = w.glfw.GetSize()
	w.size, w.damaged = measure(width, height, float64(scale)), true
}

// ProcAddress returns an OpenGL function.
func (w *Window) ProcAddress(name string) unsafe.Pointer { return glfw.GetProcAddress(name) }

// Gather reads the system's events, and touches nothing but the window. It may block while the window is dragged.
func (w *Window) Gather() {
	w.damaged = false
	glfw.PollEvents()
}

// Poll feeds what has been gathered to d.
func (w *Window) Poll(d *input.Devices) (closed bool) {
	if w.devices != d {
		d.UseClipboard(glfw.GetClipboardString, glfw.SetClipboardString)
	}
	w.devices = d
	w.pads.poll(w.feed)
	for _, e := range w.events {
		d.Feed(e)
	}
	w.events = w.events[:0]
	if capture := d.CursorLocked(); capture != w.captured {
		mode := glfw.CursorNormal
		if capture {
			mode = glfw.CursorDisabled
		}
		w.glfw.SetInputMode(glfw.CursorMode, mode)
		w.captured, w.tracking = capture, false
		if capture {
			w.moved(w.glfw.GetCursorPos())
		}
	}
	return w.glfw.ShouldClose()
}

// Size returns the window's size, which is zero while it is minimised.
func (w *Window) Size() Size {
	if w.iconic {
		return Size{Scale: w.size.Scale}
	}
	return w.size
}

// Damaged reports whether the latest Poll found input, or a need to draw again.
func (w *Window) Damaged() bool { return w.damaged }

// Swap shows what was drawn, waiting for the display if the driver honours vsync.
func (w *Window) Swap() { w.glfw.SwapBuffers() }

// Close closes the window.
func (w *Window) Close() {
	w.glfw.Destroy()
	glfw.Terminate()
}
