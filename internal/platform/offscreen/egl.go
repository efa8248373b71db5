//go:build cgo && linux

package offscreen

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

const (
	eglNone                = 0x3038
	eglOpenGLAPI           = 0x30A2
	eglContextMajorVersion = 0x3098
	eglContextMinorVersion = 0x30FB
	eglContextProfileMask  = 0x30FD
	eglCoreProfileBit      = 1
	eglPlatformDevice      = 0x313F
	eglPlatformSurfaceless = 0x31DD
)

const remedy = "install Mesa (apt: libegl1 libgl1-mesa-dri), or run with --headless"

type library struct {
	getProcAddress     func(name string) unsafe.Pointer
	getPlatformDisplay func(platform uint32, native uintptr, attributes *uintptr) uintptr
	initialize         func(display uintptr, major, minor *int32) uint32
	bindAPI            func(api uint32) uint32
	createContext      func(display, config, share uintptr, attributes *int32) uintptr
	makeCurrent        func(display, draw, read, context uintptr) uint32
	destroyContext     func(display, context uintptr) uint32
	getError           func() int32
}

var load = sync.OnceValues(func() (*library, error) {
	handle, err := purego.Dlopen("libEGL.so.1", purego.RTLD_NOW|purego.RTLD_GLOBAL)
	if err != nil {
		return nil, errors.New("drawing offscreen needs libEGL.so.1: " + remedy)
	}
	egl := &library{}
	for name, function := range map[string]any{
		"eglGetProcAddress": &egl.getProcAddress, "eglGetPlatformDisplay": &egl.getPlatformDisplay,
		"eglInitialize": &egl.initialize, "eglBindAPI": &egl.bindAPI, "eglCreateContext": &egl.createContext,
		"eglMakeCurrent": &egl.makeCurrent, "eglDestroyContext": &egl.destroyContext, "eglGetError": &egl.getError,
	} {
		symbol, err := purego.Dlsym(handle, name)
		if err != nil {
			return nil, fmt.Errorf("drawing offscreen needs EGL 1.5, but %s is missing: %s", name, remedy)
		}
		purego.RegisterFunc(function, symbol)
	}
	return egl, nil
})

// Context is an OpenGL 4.1 core context with no default framebuffer.
type Context struct {
	egl              *library
	display, context uintptr
}

// New makes a context current on the calling goroutine, and locks it to its thread until Close.
func New() (*Context, error) {
	egl, err := load()
	if err != nil {
		return nil, err
	}
	runtime.LockOSThread()
	c := &Context{egl: egl}
	if c.open(egl.getPlatformDisplay(eglPlatformSurfaceless, 0, nil)) {
		return c, nil
	}
	code := egl.getError()
	// Drivers other than Mesa offer devices in place of the surfaceless platform.
	for _, device := range egl.devices() {
		if c.open(egl.getPlatformDisplay(eglPlatformDevice, device, nil)) {
			return c, nil
		}
	}
	runtime.UnlockOSThread()
	return nil, fmt.Errorf("no driver offers OpenGL 4.1 offscreen (EGL error %#x): %s", code, remedy)
}

func (egl *library) devices() []uintptr {
	address := egl.getProcAddress("eglQueryDevicesEXT")
	if address == nil {
		return nil
	}
	var query func(limit int32, devices *uintptr, count *int32) uint32
	purego.RegisterFunc(&query, uintptr(address))
	devices, count := make([]uintptr, 16), int32(0)
	query(int32(len(devices)), &devices[0], &count)
	return devices[:count]
}

func (c *Context) open(display uintptr) bool {
	if display == 0 || c.egl.initialize(display, nil, nil) == 0 || c.egl.bindAPI(eglOpenGLAPI) == 0 {
		return false
	}
	attributes := []int32{eglContextMajorVersion, 4, eglContextMinorVersion, 1, eglContextProfileMask, eglCoreProfileBit, eglNone}
	context := c.egl.createContext(display, 0, 0, &attributes[0])
	if context == 0 {
		return false
	}
	if c.egl.makeCurrent(display, 0, 0, context) == 0 {
		c.egl.destroyContext(display, context)
		return false
	}
	c.display, c.context = display, context
	return true
}

// ProcAddress returns an OpenGL function, for render.New.
func (c *Context) ProcAddress(name string) unsafe.Pointer { return c.egl.getProcAddress(name) }

// Close destroys the context. The display stays open, since other contexts share it.
func (c *Context) Close() {
	if c.context == 0 {
		return
	}
	c.egl.makeCurrent(c.display, 0, 0, 0)
	c.egl.destroyContext(c.display, c.context)
	c.context = 0
	runtime.UnlockOSThread()
}
