package decode

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"

	mp3 "github.com/hajimehoshi/go-mp3"
)

// mp3Frame starts with its header. See ISO/IEC 11172-3 and 13818-3.
type mp3Frame []byte

// The versions of MPEG, as a header has them.
const mpeg25, mpeg2, mpeg1 = 0, 2, 3

func (f mp3Frame) version() byte { return f[1] >> 3 & 3 }

func (f mp3Frame) channels() int { return 2 - int(f[3]>>6)/3 }

func (f mp3Frame) rate() int {
	return [4]int{44100, 48000, 32000}[f[2]>>2&3] / [4]int{mpeg25: 4, 1: 1, mpeg2: 2, mpeg1: 1}[f.version()]
}

func (f mp3Frame) samples() int {
	if f.version() == mpeg1 {
		return 1152
	}
	return 576
}

// size is in bytes, or 0 if f does not start with a header of layer III.
func (f mp3Frame) size() int {
	if len(f) < 4 || f[0] != 0xff || f[1]&0xe6 != 0xe2 || f.version() == 1 || f.rate() == 0 {
		return 0
	}
	kilobits := [16]int{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}[f[2]>>4]
	if f.version() == mpeg1 {
		kilobits = [16]int{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}[f[2]>>4]
	}
	if kilobits == 0 {
		return 0
	}
	return f.samples()*125*kilobits/f.rate() + int(f[2]>>1&1)
}

// parts returns the side information, and the space for main data after it.
func (f mp3Frame) parts() (side, main []byte) {
	start, size := 6-2*int(f[1]&1), 1+8*f.channels() // a checksum may come first
	if f.version() == mpeg1 {
		size = 2 + 15*f.channels()
	}
	return f[start : start+size], f[start+size:]
}

// mp3Frames leaves out tags, pictures and damage. Where it has lost its place, it trusts only a header that leads to another.
func mp3Frames(data []byte) (frames []mp3Frame) {
	const maxLead = 64 << 10 // bytes before the first frame; with more it is some other format
	for at, inStep := 0, false; at < len(data) && (len(frames) > 0 || at < maxLead); {
		f := mp3Frame(data[at:])
		size := f.size()
		inStep = size > 0 && size <= len(f) && (inStep || size == len(f) || f[size:].size() > 0 && f[size:].rate() == f.rate()) &&
			(len(frames) == 0 || f.rate() == frames[0].rate())
		if inStep {
			frames, at = append(frames, f[:size]), at+size
		} else {
			at++
		}
	}
	return frames
}

// gapless reads the frame in which LAME and FFmpeg say how much silence they added at each end.
func (f mp3Frame) gapless() (delay, padding int, isInfo bool) {
	_, tag := f.parts()
	if f[1]&1 == 0 { // encoders place it as though there were no checksum
		tag = f[len(f)-len(tag)-2:]
	}
	if len(tag) < 8 || !hasPrefix(tag, "Xing") && !hasPrefix(tag, "Info") {
		return 0, 0, false
	}
	at := 8
	for bit, size := range [...]int{4, 4, 100, 4} {
		at += size * int(tag[7]>>bit&1)
	}
	if len(tag) < at+24 || tag[at] == 0 {
		return 0, 0, true
	}
	b := tag[at+21:]
	return int(b[0])<<4 | int(b[1]>>4), int(b[1]&15)<<8 | int(b[2]), true
}

// decoderDelay is the frames by which every MP3 decoder's filter bank lags.
const decoderDelay = 529

func openMP3(data []byte) (*File, error) {
	frames := mp3Frames(data)
	if len(frames) == 0 {
		return nil, errors.New("it is not WAV, MP3, FLAC, Ogg Vorbis or Ogg Opus")
	}
	first, skip, length := frames[0], 0, -1
	if first.rate() == 8000 {
		return nil, errors.New("it is an MP3 at 8 kHz; save it at 11 kHz or more")
	}
	if delay, padding, isInfo := first.gapless(); isInfo {
		frames = frames[1:]
		if delay+padding > 0 {
			skip, length = delay+decoderDelay, max(len(frames)*first.samples()-delay-padding, 0)
		}
	}
	return &File{Rate: first.rate(), start: func() (reader, error) {
		decoder, err := mp3.NewDecoder(&mp3Feed{frames: frames})
		block := make([]byte, 4*first.samples())
		return trimmed(func(frames []Frame) ([]Frame, error) {
			n, err := io.ReadFull(decoder, block)
			for b := block[:n]; len(b) >= 4; b = b[4:] {
				frames = append(frames, Frame{float32(int16(little.Uint16(b))) / (1 << 15), float32(int16(little.Uint16(b[2:]))) / (1 << 15)})
			}
			return frames, err
		}, skip, length), err
	}}, nil
}

// mp3Feed gives the library its frames. Below 32 kHz that gets the size of a padded frame wrong, and it refuses MPEG 2.5.
// So those frames are rewritten at the top bit rate of MPEG 2, unpadded, where their data fits with room to spare.
type mp3Feed struct {
	frames    []mp3Frame
	left, out []byte
	reservoir []byte // the main data of the frames so far
	rewritten int    // bytes of the next frame's data that are in the last
}

func (m *mp3Feed) Read(b []byte) (int, error) {
	if len(m.left) == 0 {
		if len(m.frames) == 0 {
			return 0, io.EOF
		}
		m.left = m.frames[0]
		if m.frames[0].version() != mpeg1 {
			m.left = m.rewrite()
		}
		m.frames = m.frames[1:]
	}
	n := copy(b, m.left)
	m.left = m.left[n:]
	return n, nil
}

// maxReservoir is how many bytes before its own frame the data of MPEG 2 may begin.
const maxReservoir = 255

func (m *mp3Feed) rewrite() []byte {
	f := m.frames[0]
	const topRate, at16kHz = 14 << 4, 2 << 2
	m.out = append(m.out[:0], 0xff, 0xf3, topRate|f[2]&0x0c, f[3])
	if f.version() == mpeg25 {
		m.out[2] = topRate | at16kHz // whose bands those of 11 and 12 kHz share
	}
	side, main := f.parts()
	m.out = append(m.out, side...)
	m.out[4] = byte(m.rewritten)
	if missing := maxReservoir - len(m.reservoir); missing > 0 {
		m.reservoir = append(make([]byte, missing), m.reservoir...)
	}
	m.reservoir = append(slices.Delete(m.reservoir, 0, len(m.reservoir)-maxReservoir), main...)
	data := m.reservoir[maxReservoir-int(side[0]):]
	data = data[:min(mainDataSize(side, f.channels()), len(data))]
	room, ahead := mp3Frame(m.out).size()-len(m.out), 0
	data = data[min(m.rewritten, len(data)):]
	data = data[:min(len(data), room)]
	if len(m.frames) > 1 {
		next, _ := m.frames[1].parts()
		ahead = int(next[0])
	}
	// As much of the next frame's data as was here stays here, at the end.
	m.rewritten = min(ahead, room-len(data))
	m.out = append(append(m.out, data...), make([]byte, room-len(data)-m.rewritten)...)
	m.out = append(m.out, m.reservoir[len(m.reservoir)-ahead:][:m.rewritten]...)
	return m.out
}

// mainDataSize returns the bytes that a frame of MPEG 2 uses. Each channel's 63 bits of side information start with its count of bits.
func mainDataSize(side []byte, channels int) int {
	bits := 0
	for channel := range channels {
		at := 8 + channels + 63*channel
		bits += int(binary.BigEndian.Uint32(side[at/8:]) << (at % 8) >> 20)
	}
	return (bits + 7) / 8
}
