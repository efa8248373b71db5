// Package wavfile writes 16-bit stereo WAV.
package wavfile

import (
	"encoding/binary"
	"math"

	"github.com/takt3d/takt/internal/base/atomicfile"
)

// Encode returns frames of samples from -1 to 1 as a WAV file.
func Encode(rate int, frames [][2]float32) []byte {
	const frameBytes, headerBytes = 4, 36
	le := binary.LittleEndian
	out := le.AppendUint32([]byte("RIFF"), uint32(headerBytes+frameBytes*len(frames)))
	out = append(out, "WAVEfmt \x10\x00\x00\x00\x01\x00\x02\x00"...) // 16 bytes of format: PCM, two channels
	out = le.AppendUint32(le.AppendUint32(out, uint32(rate)), uint32(rate*frameBytes))
	out = le.AppendUint32(append(out, "\x04\x00\x10\x00data"...), uint32(frameBytes*len(frames)))
	for _, frame := range frames {
		for _, sample := range frame {
			out = le.AppendUint16(out, uint16(int16(math.Round(float64(min(max(sample, -1), 1))*math.MaxInt16))))
		}
	}
	return out
}

// Write writes frames to a WAV file.
func Write(path string, rate int, frames [][2]float32) error {
	return atomicfile.WriteBytes(path, Encode(rate, frames))
}
