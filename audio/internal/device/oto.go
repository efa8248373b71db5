//go:build cgo

package device

import (
	"runtime"
	"sync"
	"time"
	"unsafe"

	"github.com/ebitengine/oto/v3"

	"github.com/takt3d/takt/audio/internal/mixer"
)

const frameBytes = int(unsafe.Sizeof(mixer.Frame{}))

// buffers are the two on the way out, which add up to the latency. Oto fills the device's from the
// player's, and pads with silence what that lacks. So the player's must hold the most that is taken at once.
type buffers struct{ device, player time.Duration }

func buffersFor(system string) buffers {
	switch system {
	case "darwin":
		// Oto's source finds four buffers of 32 ms necessary on some Macs. A late callback takes two.
		return buffers{128 * time.Millisecond, 70 * time.Millisecond}
	case "windows":
		// WASAPI takes all that is free of a buffer that it may round up by its period of 10 ms. WinMM takes one whole.
		return buffers{30 * time.Millisecond, 45 * time.Millisecond}
	}
	// ALSA takes a period, which is half, and after a stall both.
	return buffers{30 * time.Millisecond, 40 * time.Millisecond}
}

func bytesOf(length time.Duration) int { return int(length*mixer.Rate/time.Second) * frameBytes }

// A process may have only one context.
var context = sync.OnceValues(func() (*oto.Context, error) {
	quieten()
	c, ready, err := oto.NewContext(&oto.NewContextOptions{
		SampleRate: mixer.Rate, ChannelCount: 2, Format: oto.FormatFloat32LE, BufferSize: buffersFor(runtime.GOOS).device,
	})
	if err != nil {
		return nil, err
	}
	<-ready
	return c, c.Err()
})

// Open starts playing, until stop is called.
func Open(m *mixer.Mixer) (stop func(), err error) {
	player, err := play(m.Mix)
	if err != nil {
		return nil, err
	}
	return player.Pause, nil
}

func play(mix func([]mixer.Frame)) (*oto.Player, error) {
	c, err := context()
	if err != nil {
		return nil, err
	}
	player := c.NewPlayer(&reader{mix: mix})
	player.SetBufferSize(bytesOf(buffersFor(runtime.GOOS).player))
	player.Play()
	return player, nil
}

type reader struct {
	mix    func([]mixer.Frame)
	frames [512]mixer.Frame
}

func (r *reader) Read(p []byte) (int, error) {
	n := min(len(p)/frameBytes, len(r.frames))
	r.mix(r.frames[:n])
	return copy(p, unsafe.Slice((*byte)(unsafe.Pointer(&r.frames)), n*frameBytes)), nil
}
