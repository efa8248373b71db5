// Package decode reads sound files as streams of stereo frames.
package decode

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Frame is a left and a right sample, from -1 to 1.
type Frame = [2]float32

// File is a sound whose headers have been read.
type File struct {
	Rate int
	// LoopStart and LoopEnd are the frames that the file asks to repeat between. An end of 0 is the file's.
	LoopStart, LoopEnd int

	start func() (reader, error)
}

// A reader appends the next block of frames, which may be empty. At the end it returns io.EOF.
type reader func(frames []Frame) ([]Frame, error)

// maxChannels is that of 7.1 surround.
const maxChannels = 8

// Open tells the format by the contents. The file's bytes are kept.
func Open(data []byte) (f *File, err error) {
	defer guard(&err)
	switch data = withoutID3(data); {
	case hasPrefix(data, "RIFF"), hasPrefix(data, "RF64"):
		f, err = openWAV(data)
	case hasPrefix(data, "fLaC"):
		f, err = openFLAC(data)
	case hasPrefix(data, "OggS"):
		f, err = openOgg(data)
	case hasPrefix(data, "version https://git-lfs"):
		err = errors.New("it is a Git LFS pointer, not the sound: run git lfs pull")
	default:
		f, err = openMP3(data)
	}
	if err == nil && (f.Rate < 1000 || f.Rate > 384_000) {
		err = fmt.Errorf("a sample rate of %d is outside 1,000 to 384,000", f.Rate)
	}
	return f, err
}

func hasPrefix(data []byte, prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }

// withoutID3 skips the tags that taggers put in front of any format.
func withoutID3(data []byte) []byte {
	const header, hasFooter = 10, 0x10
	for len(data) >= header && hasPrefix(data, "ID3") {
		size := 0
		for _, b := range data[6:header] {
			size = size<<7 | int(b&0x7f)
		}
		if data[5]&hasFooter != 0 {
			size += header
		}
		data = bytes.TrimLeft(data[min(header+size, len(data)):], "\x00")
	}
	return data
}

// guard turns a library's panic on a damaged file into an error.
func guard(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("the sound is damaged: %v", r)
	}
}

// Stream is one pass through a file.
type Stream struct {
	file  *File
	read  reader
	ended bool
}

// Stream starts a pass. Any number may run at once.
func (f *File) Stream() *Stream { return &Stream{file: f} }

// Read appends the next few frames, and none at the end. A file that is cut short gives what it has.
func (s *Stream) Read(frames []Frame) (more []Frame, err error) {
	if s.ended {
		return frames, nil
	}
	more, s.ended = frames, true // until it has got through without a panic
	defer guard(&err)
	if s.read == nil {
		s.read, err = s.file.start()
	}
	for err == nil && len(more) == len(frames) {
		more, err = s.read(more)
	}
	s.ended = err != nil
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return more, err
}

// trimmed drops so many frames from the start, and ends after length more, unless that is negative.
func trimmed(read reader, skip, length int) reader {
	return func(frames []Frame) ([]Frame, error) {
		start := len(frames)
		frames, err := read(frames)
		dropped := min(skip, len(frames)-start)
		frames, skip = slices.Delete(frames, start, start+dropped), skip-dropped
		if length < 0 {
			return frames, err
		}
		kept := min(length, len(frames)-start)
		length -= kept
		if length == 0 {
			err = io.EOF
		}
		return frames[:start+kept], err
	}
}

// The speakers of each count of channels: left, right, centre, or e for the bass effects, which are left out.
var (
	waveSpeakers   = [...]string{1: "m", "lr", "lrc", "lrlr", "lrclr", "lrcelr", "lrceclr", "lrcelrlr"}
	vorbisSpeakers = [...]string{1: "m", "lr", "lcr", "lrlr", "lcrlr", "lcrlre", "lcrlrce", "lcrlrlre"}
)

// gainsOf returns each channel's share of the left and the right. Those of a side add up to 1, so a downmix cannot clip.
func gainsOf(speakers string) (gains [maxChannels]Frame) {
	var total Frame
	for i, speaker := range speakers {
		gains[i] = map[rune]Frame{'m': {1, 1}, 'l': {1, 0}, 'r': {0, 1}, 'c': {math.Sqrt2 / 2, math.Sqrt2 / 2}}[speaker]
		total = Frame{total[0] + gains[i][0], total[1] + gains[i][1]}
	}
	for i := range gains {
		gains[i] = Frame{gains[i][0] / total[0], gains[i][1] / total[1]}
	}
	return gains
}

// extended appends n silent frames, and also returns those.
func extended(frames []Frame, n int) (all, added []Frame) {
	all = append(frames, make([]Frame, n)...)
	return all, all[len(frames):]
}

// add mixes one channel's sample into a frame. It leaves out a NaN or a wild value, which would drown the whole mix.
func add(f *Frame, gain Frame, sample float32) {
	const loudest = 16
	if sample >= -loudest && sample <= loudest {
		f[0] += gain[0] * sample
		f[1] += gain[1] * sample
	}
}

func checkChannels(n int) error {
	if n < 1 || n > maxChannels {
		return fmt.Errorf("it has %d channels, and may have 1 to %d", n, maxChannels)
	}
	return nil
}

// takeLoopTags reads the comments that RPG Maker made usual: LOOPSTART, and LOOPLENGTH or LOOPEND, in frames.
func (f *File) takeLoopTags(tags [][2]string) {
	values := map[string]int{}
	for _, tag := range tags {
		if n, err := strconv.ParseUint(strings.TrimSpace(tag[1]), 10, 30); err == nil {
			values[strings.ToUpper(strings.ReplaceAll(tag[0], "_", ""))] = int(n)
		}
	}
	f.LoopStart, f.LoopEnd = values["LOOPSTART"], values["LOOPEND"]
	if length := values["LOOPLENGTH"]; length > 0 {
		f.LoopEnd = f.LoopStart + length
	}
}
