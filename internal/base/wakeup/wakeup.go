//go:build takt_web

package wakeup

import "unsafe"

var woken = make(chan struct{}, 1)

// Wait returns to JavaScript, until that calls the export taktWake.
func Wait() { <-woken }

// wake must not block: the page resumes the scheduler after it. A callback of syscall/js would make garbage.
//
//go:wasmexport taktWake
func wake() {
	waking, linked = true, newEvent
	select {
	case woken <- struct{}{}:
	default:
	}
}

// event has the size and pointers of the record that Go's runtime allocates each time a browser calls it.
type event struct {
	goroutine unsafe.Pointer
	returned  bool
}

var (
	waking     bool // the runtime's next event is the one that follows wake
	frameEvent event
	linked     func(*abiType) unsafe.Pointer // so that the linker keeps newEvent
)

// abiType is the start of the runtime's description of a type.
type abiType struct{ size, pointerBytes uintptr }

//go:linkname allocate reflect.unsafe_New
func allocate(*abiType) unsafe.Pointer

// newEvent takes the place of that allocation: package tune has the runtime call it. Frames never nest, so one record serves them all.
func newEvent(t *abiType) unsafe.Pointer {
	if !waking || t.size != unsafe.Sizeof(frameEvent) || t.pointerBytes != unsafe.Sizeof(frameEvent.goroutine) {
		return allocate(t)
	}
	waking, frameEvent = false, event{}
	return unsafe.Pointer(&frameEvent)
}
