package offscreen

import (
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// From CGLTypes.h. The core profile is named for 3.2, and gives the newest version that there is.
const (
	cglOpenGLProfile         = 99
	cglAllowOfflineRenderers = 96
	cglCoreProfile           = 0x3200
)

type library struct {
	handle             uintptr
	choosePixelFormat  func(attributes *int32, format *uintptr, count *int32) int32
	destroyPixelFormat func(format uintptr) int32
	createContext      func(format, share uintptr, context *uintptr) int32
	setCurrentContext  func(context uintptr) int32
	destroyContext     func(context uintptr) int32
	dlsym              func(handle uintptr, name string) unsafe.Pointer
}

var load = sync.OnceValues(func() (*library, error) {
	handle, err := purego.Dlopen("/System/Library/Frameworks/OpenGL.framework/OpenGL", purego.RTLD_NOW|purego.RTLD_GLOBAL)
	if err != nil {
		return nil, fmt.Errorf("cannot load OpenGL (%w); run with --headless", err)
	}
	cgl := &library{handle: handle}
	purego.RegisterLibFunc(&cgl.choosePixelFormat, handle, "CGLChoosePixelFormat")
	purego.RegisterLibFunc(&cgl.destroyPixelFormat, handle, "CGLDestroyPixelFormat")
	purego.RegisterLibFunc(&cgl.createContext, handle, "CGLCreateContext")
	purego.RegisterLibFunc(&cgl.setCurrentContext, handle, "CGLSetCurrentContext")
	purego.RegisterLibFunc(&cgl.destroyContext, handle, "CGLDestroyContext")
	purego.RegisterLibFunc(&cgl.dlsym, purego.RTLD_DEFAULT, "dlsym")
	return cgl, nil
})

// Context is an OpenGL 4.1 core context with no default framebuffer. It comes from CGL, since a
// window, even a hidden one, needs the main thread, which a test does not have.
type Context struct {
	cgl     *library
	context uintptr
}

// New makes a context current on the calling goroutine, and locks it to its thread until Close.
func New() (*Context, error) {
	cgl, err := load()
	if err != nil {
		return nil, err
	}
	c, attributes := &Context{cgl: cgl}, []int32{cglOpenGLProfile, cglCoreProfile, cglAllowOfflineRenderers, 0}
	var format uintptr
	code := cgl.choosePixelFormat(&attributes[0], &format, new(int32))
	if format != 0 {
		code = cgl.createContext(format, 0, &c.context)
		cgl.destroyPixelFormat(format)
	}
	if c.context == 0 {
		return nil, fmt.Errorf("no driver offers OpenGL 4.1 (CGL error %d); run with --headless", code)
	}
	runtime.LockOSThread()
	cgl.setCurrentContext(c.context)
	return c, nil
}

// ProcAddress returns an OpenGL function, for render.New.
func (c *Context) ProcAddress(name string) unsafe.Pointer { return c.cgl.dlsym(c.cgl.handle, name) }

// Close destroys the context.
func (c *Context) Close() {
	if c.context == 0 {
		return
	}
	c.cgl.setCurrentContext(0)
	c.cgl.destroyContext(c.context)
	c.context = 0
	runtime.UnlockOSThread()
}
