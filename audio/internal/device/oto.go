//go:build cgo

package device

import (
	"sync"
	"time"
	"unsafe"

	"github.com/ebitengine/oto/v3"

	"github.com/takt3d/takt/audio/internal/mixer"
)

const (
	frameBytes = int(unsafe.Sizeof(mixer.Frame{}))
	// Each of the two buffers on the way out holds this much, which is the latency.
	buffer = 25 * time.Millisecond
)

// A process may have only one context.
var context = sync.OnceValues(func() (*oto.Context, error) {
	quieten()
	c, ready, err := oto.NewContext(&oto.NewContextOptions{
		SampleRate: mixer.Rate, ChannelCount: 2, Format: oto.FormatFloat32LE, BufferSize: buffer,
	})
	if err != nil {
		return nil, err
	}
	<-ready
	return c, c.Err()
})

// Open starts playing, until stop is called.
func Open(m *mixer.Mixer) (stop func(), err error) {
	c, err := context()
	if err != nil {
		return nil, err
	}
	player := c.NewPlayer(&reader{mixer: m})
	player.SetBufferSize(int(buffer*mixer.Rate/time.Second) * frameBytes)
	player.Play()
	return player.Pause, nil
}

type reader struct {
	mixer  *mixer.Mixer
	frames [512]mixer.Frame
}

func (r *reader) Read(p []byte) (int, error) {
	n := min(len(p)/frameBytes, len(r.frames))
	r.mixer.Mix(r.frames[:n])
	return copy(p, unsafe.Slice((*byte)(unsafe.Pointer(&r.frames)), n*frameBytes)), nil
}
