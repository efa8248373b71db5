//go:build cgo

package offscreen

import (
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// GLFW has no locks. On Windows any thread may use it, one at a time.
var turn sync.Mutex

// Context is the OpenGL 4.1 core context of a window that is never shown.
type Context struct{ window *glfw.Window }

// New makes a context current on the calling goroutine, and locks it to its thread until Close.
func New() (*Context, error) {
	turn.Lock()
	defer turn.Unlock()
	runtime.LockOSThread()
	window, err := hiddenWindow()
	if window == nil {
		runtime.UnlockOSThread()
		return nil, fmt.Errorf("no driver offers OpenGL 4.1 (%v); install or update the graphics driver, or run with --headless", err)
	}
	window.MakeContextCurrent()
	return &Context{window}, nil
}

func hiddenWindow() (*glfw.Window, error) {
	if err := glfw.Init(); err != nil {
		return nil, err
	}
	defer glfw.DefaultWindowHints()
	for hint, value := range map[glfw.Hint]int{
		glfw.ContextVersionMajor: 4, glfw.ContextVersionMinor: 1, glfw.OpenGLProfile: glfw.OpenGLCoreProfile,
		glfw.OpenGLForwardCompatible: glfw.True, glfw.Visible: glfw.False,
	} {
		glfw.WindowHint(hint, value)
	}
	return glfw.CreateWindow(1, 1, "", nil, nil)
}

// ProcAddress returns an OpenGL function, for render.New.
func (*Context) ProcAddress(name string) unsafe.Pointer { return glfw.GetProcAddress(name) }

// Close destroys the context. GLFW stays open, since other contexts share it.
func (c *Context) Close() {
	if c.window == nil {
		return
	}
	turn.Lock()
	defer turn.Unlock()
	c.window.Destroy()
	c.window = nil
	runtime.UnlockOSThread()
}
