//go:build cgo

package device

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/takt3d/takt/audio/internal/mixer"
)

func TestThePlayerHoldsMoreThanAnyBackEndTakesAtOnce(t *testing.T) {
	for system, atOnce := range map[string]func(device time.Duration) time.Duration{
		"linux":   func(device time.Duration) time.Duration { return device },                       // both periods
		"windows": func(device time.Duration) time.Duration { return device + 10*time.Millisecond }, // rounded up by a period
		"darwin":  func(device time.Duration) time.Duration { return device / 2 },                   // two of four buffers
	} {
		if b := buffersFor(system); b.player <= atOnce(b.device) {
			t.Errorf("%s: %+v", system, b)
		}
	}
}

// ALSA's null device takes sound as fast as it comes, so the test sets the pace, by reading a pipe that it copies to.
func TestOtoPlaysWithNoGapWhenTheDeviceTakesAPeriodAtOnce(t *testing.T) {
	dir := t.TempDir()
	pipe, config := filepath.Join(dir, "pipe"), filepath.Join(dir, "alsa.conf")
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	must(unix.Mkfifo(pipe, 0o600))
	out, err := os.OpenFile(pipe, os.O_RDWR, 0) // never closed: oto's thread writes until the process ends
	must(err)
	_, err = unix.FcntlInt(out.Fd(), unix.F_SETPIPE_SZ, 4096)
	must(err)
	must(os.WriteFile(config, fmt.Appendf(nil, `pcm.default { type file; slave.pcm { type null } file %q; format raw }`, pipe), 0o600))
	t.Setenv("ALSA_CONFIG_PATH", config)

	player, err := play(func(frames []mixer.Frame) {
		for i := range frames {
			frames[i] = mixer.Frame{0.5, 0.5}
		}
	})
	must(err)
	defer player.Pause()
	b := buffersFor("linux")
	period := make([]mixer.Frame, bytesOf(b.device/2)/frameBytes)
	const settling, periods = 20, 200
	for n := range settling + periods {
		must(binary.Read(out, binary.LittleEndian, period))
		time.Sleep(time.Millisecond)
		for waited := 0; player.BufferedSize() < bytesOf(b.player) && waited < 200; waited++ {
			time.Sleep(time.Millisecond)
		}
		for i, frame := range period {
			if n >= settling && frame != (mixer.Frame{0.5, 0.5}) {
				t.Fatalf("frame %d of period %d is %v", i, n, frame)
			}
		}
	}
}
