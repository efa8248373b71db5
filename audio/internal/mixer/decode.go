package mixer

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/gopxl/beep/v2"
	"github.com/gopxl/beep/v2/flac"
	"github.com/gopxl/beep/v2/mp3"
	"github.com/gopxl/beep/v2/wav"
)

// Frame is a left and a right sample, from -1 to 1.
type Frame = [2]float32

const (
	// MaxFileSize bounds a sound's file, in bytes.
	MaxFileSize = 256 << 20
	// streamBeyond is the seconds above which a sound stays compressed, and is decoded as it plays.
	streamBeyond = 10
	blockFrames  = 1024
)

// Clip is a sound, ready to play any number of times at once.
type Clip struct {
	rate   int
	frames []Frame // if it is short
	file   []byte  // if it is not
}

// Decode reads a WAV, MP3 or FLAC file, and keeps its bytes.
func Decode(file []byte) (*Clip, error) {
	stream, rate, err := open(file)
	if err != nil {
		return nil, err
	}
	clip, block := &Clip{rate: rate}, new([blockFrames][2]float64)
	for len(clip.frames) <= streamBeyond*rate {
		n := len(clip.frames)
		if clip.frames, err = read(stream, block, clip.frames); err != nil || len(clip.frames) == n {
			return clip, err
		}
	}
	return &Clip{rate: rate, file: file}, nil
}

// guard turns a decoder's panic on a damaged file into an error.
func guard(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("the sound is damaged: %v", r)
	}
}

func open(file []byte) (stream beep.Streamer, rate int, err error) {
	defer guard(&err)
	var format beep.Format
	switch r := bytes.NewReader(file); {
	case bytes.HasPrefix(file, []byte("RIFF")):
		if err = checkChunks(file); err == nil {
			stream, format, err = wav.Decode(r)
		}
	case bytes.HasPrefix(file, []byte("fLaC")):
		stream, format, err = flac.Decode(r)
	case bytes.HasPrefix(file, []byte("ID3")), len(file) > 1 && file[0] == 0xff && file[1] >= 0xe0:
		stream, format, err = mp3.Decode(io.NopCloser(r))
	default:
		err = errors.New("it is not WAV, MP3 or FLAC")
	}
	if err == nil && (format.SampleRate < 1000 || format.SampleRate > 384_000) {
		err = fmt.Errorf("a sample rate of %d is outside 1,000 to 384,000", format.SampleRate)
	}
	return stream, int(format.SampleRate), err
}

// checkChunks stops the WAV decoder from allocating what a chunk merely claims to hold.
func checkChunks(file []byte) error {
	for rest := file[min(12, len(file)):]; len(rest) >= 8 && string(rest[:4]) != "data"; {
		size := int(binary.LittleEndian.Uint32(rest[4:]))
		if size+size&1 > len(rest)-8 {
			return errors.New("the WAV file is cut short")
		}
		rest = rest[8+size+size&1:]
	}
	return nil
}

// read appends the next block of a stream; nothing at its end.
func read(stream beep.Streamer, block *[blockFrames][2]float64, frames []Frame) (_ []Frame, err error) {
	defer guard(&err)
	n, _ := stream.Stream(block[:])
	for _, s := range block[:n] {
		frames = append(frames, Frame{float32(s[0]), float32(s[1])})
	}
	if err = stream.Err(); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil // a file that is cut short plays what it has
	}
	return frames, err
}

// cursor reads a clip frame by frame.
type cursor struct {
	clip   *Clip
	left   []Frame
	stream beep.Streamer
	buffer []Frame
	block  *[blockFrames][2]float64
}

func (c *cursor) rewind() {
	if c.left = c.clip.frames; c.clip.file != nil {
		c.stream, _, _ = open(c.clip.file) // it has opened before
		if c.block == nil {
			c.block = new([blockFrames][2]float64)
		}
	}
}

func (c *cursor) refill() bool {
	if len(c.left) == 0 && c.stream != nil {
		c.buffer, _ = read(c.stream, c.block, c.buffer[:0]) // damage ends it
		c.left = c.buffer
	}
	return len(c.left) > 0
}

func (c *cursor) next(loop bool) (f Frame, ok bool) {
	if len(c.left) == 0 && !c.refill() {
		if !loop {
			return f, false
		}
		if c.rewind(); !c.refill() {
			return f, false
		}
	}
	f, c.left = c.left[0], c.left[1:]
	return f, true
}
