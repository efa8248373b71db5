//go:build takt_web

package page

import (
	"time"
	"unsafe"
)

// Present reports whether the program runs in a page.
const Present = true

var woken = make(chan struct{}, 1)

// AwaitFrame returns to the browser until it wants a frame. A hidden tab wants none: there the game
// waits to be shown, unless it gives a pulse, which is then the time between its frames.
func AwaitFrame(pulse time.Duration) {
	requestFrame(pulse.Seconds())
	<-woken
}

// yieldEvery keeps a page answering, at a cost that no benchmark shows.
const yieldEvery = 100 * time.Millisecond

var lastYield time.Time

// Yield lets the browser catch up now and then, for a game that runs as fast as it can.
func Yield() {
	if time.Since(lastYield) > yieldEvery {
		requestTurn()
		<-woken
		lastYield = time.Now()
	}
}

// Offer gives the player a button that downloads a file, as it is when the button is pressed.
func Offer(path string) { offer(path) }

// Report sets window.taktReport from JSON, once the program has ended.
func Report(json []byte) { report(unsafe.String(unsafe.SliceData(json), len(json))) }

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

//go:wasmimport page requestFrame
func requestFrame(pulseSeconds float64)

//go:wasmimport page requestTurn
func requestTurn()

//go:wasmimport page offer
//go:noescape
func offer(path string)

//go:wasmimport page report
//go:noescape
func report(json string)
