//go:build takt_web

package device

import (
	"errors"
	"os"
	"unsafe"

	"github.com/takt3d/takt/audio/internal/mixer"
	"github.com/takt3d/takt/internal/base/wakeup"
)

// A page's game has one thread, so a slow frame would starve a mixer there. audio.page.js starts
// this same program again in a worker, where it gets no further than this, and mixes.
func init() {
	if os.Getenv("TAKT_ROLE") == "mixer" {
		mixForever()
	}
}

// Open starts playing at the player's first key or click, until stop is called.
func Open(m *mixer.Mixer) (stop func(), err error) {
	if !pageOpen(mixer.Rate) {
		return nil, errors.New("the browser has no AudioWorklet here; it needs HTTPS or localhost")
	}
	m.Forward(worker{})
	return func() { pageClose() }, nil
}

const changeSize = uint32(unsafe.Sizeof(mixer.Change{}))

// worker is the game's end of the way to mixForever.
type worker struct{}

func (worker) Send(c *mixer.Change, data []byte) {
	pageSend(unsafe.Pointer(c), changeSize, unsafe.Pointer(unsafe.SliceData(data)), uint32(len(data)))
}

func (worker) NextEnded() mixer.ID { return mixer.ID(pageNextEnded()) }

// mixForever is woken once for each block that the speakers want.
func mixForever() {
	var (
		mirror mixer.Mirror
		change mixer.Change
		block  [256]mixer.Frame // as in audio.page.js
	)
	for {
		wakeup.Wait()
		for size := pageNextChange(unsafe.Pointer(&change)); size >= 0; size = pageNextChange(unsafe.Pointer(&change)) {
			data := make([]byte, size)
			pageReadData(unsafe.Pointer(unsafe.SliceData(data)))
			mirror.Apply(&change, data)
		}
		mirror.Mix(block[:], func(id mixer.ID) { pageEnded(float64(id)) })
		pageOutput(unsafe.Pointer(&block))
	}
}

//go:wasmimport audio open
func pageOpen(rate int32) bool

//go:wasmimport audio close
func pageClose()

//go:wasmimport audio send
//go:noescape
func pageSend(change unsafe.Pointer, changeSize uint32, data unsafe.Pointer, size uint32)

//go:wasmimport audio nextEnded
func pageNextEnded() float64

// pageNextChange returns the size of the change's data, or -1 if there is no change.
//
//go:wasmimport mixer nextChange
//go:noescape
func pageNextChange(change unsafe.Pointer) int32

//go:wasmimport mixer readData
//go:noescape
func pageReadData(to unsafe.Pointer)

//go:wasmimport mixer ended
func pageEnded(voice float64)

//go:wasmimport mixer output
//go:noescape
func pageOutput(block unsafe.Pointer)
