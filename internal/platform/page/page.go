//go:build takt_web

package page

import (
	"time"
	"unsafe"

	"github.com/takt3d/takt/internal/base/wakeup"
)

// Present reports whether the program runs in a page.
const Present = true

// AwaitFrame returns to the browser until it wants a frame. A hidden tab wants none: there the game
// waits to be shown, unless it gives a pulse, which is then the time between its frames.
func AwaitFrame(pulse time.Duration) {
	requestFrame(pulse.Seconds())
	wakeup.Wait()
}

// yieldEvery keeps a page answering, at a cost that no benchmark shows.
const yieldEvery = 100 * time.Millisecond

var lastYield time.Time

// Yield lets the browser catch up now and then, for a game that runs as fast as it can.
func Yield() {
	if time.Since(lastYield) > yieldEvery {
		requestTurn()
		wakeup.Wait()
		lastYield = time.Now()
	}
}

// Offer gives the player a button that downloads a file, as it is when the button is pressed.
func Offer(path string) { offer(path) }

// Report sets window.taktReport from JSON, once the program has ended.
func Report(json []byte) { report(unsafe.String(unsafe.SliceData(json), len(json))) }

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
