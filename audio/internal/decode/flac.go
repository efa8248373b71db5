package decode

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"math"

	"github.com/mewkiz/flac"
)

// flacBlocks returns a file's tags, and its frames behind only the first block of metadata. The library
// would allocate whatever a picture claims to hold.
func flacBlocks(data []byte) (tags [][2]string, head, frames []byte, err error) {
	const isLast, comments, infoEnd = 0x80, 4, 42
	for rest := data[4:]; len(rest) >= 4 && len(data) >= infoEnd; {
		kind, size := rest[0], int(binary.BigEndian.Uint32(rest)&(1<<24-1))
		if size > len(rest)-4 {
			break
		}
		if kind&^isLast == comments {
			tags = readComments(rest[4 : 4+size])
		}
		rest = rest[4+size:]
		if kind&isLast != 0 {
			return tags, append([]byte("fLaC\x80\x00\x00\x22"), data[8:infoEnd]...), rest, nil
		}
	}
	return nil, nil, nil, errors.New("the FLAC file is cut short")
}

func openFLAC(data []byte) (*File, error) {
	tags, head, body, err := flacBlocks(data)
	if err != nil {
		return nil, err
	}
	open := func() (*flac.Stream, error) {
		return flac.New(io.MultiReader(bytes.NewReader(head), bytes.NewReader(body)))
	}
	first, err := open()
	if err != nil {
		return nil, err
	}
	info := first.Info
	f, gains, scale := &File{Rate: int(info.SampleRate)}, gainsOf(waveSpeakers[info.NChannels]), float32(math.Ldexp(1, 1-int(info.BitsPerSample)))
	f.takeLoopTags(tags)
	f.start = func() (reader, error) {
		stream, err := open()
		// Knowing the length, it stops before any tag at the end.
		return trimmed(func(frames []Frame) ([]Frame, error) {
			frame, err := stream.ParseNext()
			if err != nil {
				return frames, err
			}
			frames, added := extended(frames, int(frame.BlockSize))
			for channel, part := range frame.Subframes {
				for i, sample := range part.Samples {
					add(&added[i], gains[channel], float32(sample)*scale)
				}
			}
			return frames, nil
		}, 0, cmp.Or(int(min(info.NSamples, math.MaxInt32)), -1)), err
	}
	return f, nil
}
