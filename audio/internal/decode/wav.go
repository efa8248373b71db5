package decode

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

// The format tags of WAV.
const (
	wavPCM, wavMSADPCM, wavFloat, wavALaw, wavMuLaw = 1, 2, 3, 6, 7
	wavIMAADPCM, wavMP3, wavExtensible              = 0x11, 0x55, 0xfffe
)

// blockFrames is how many frames a reader gives at a time, where the format leaves that open.
const blockFrames = 1024

var little = binary.LittleEndian

// wavChunks returns the first of each chunk. Programs that write to a pipe cannot go back to fill
// in the length of the data, and leave 0 or a huge one.
func wavChunks(file []byte) (map[string][]byte, error) {
	if len(file) < 12 || string(file[8:12]) != "WAVE" {
		return nil, errors.New("it is a RIFF file, but not WAV")
	}
	chunks, sized := map[string][]byte{}, int64(little.Uint32(file[4:]))+8 == int64(len(file))
	for rest := file[12:]; len(rest) >= 8; {
		id, size := string(rest[:4]), int(min(int64(little.Uint32(rest[4:])), int64(len(rest)-8)))
		if id == "data" && size == 0 && !sized {
			size = len(rest) - 8
		}
		if _, seen := chunks[id]; !seen && slices.Contains([]string{"fmt ", "data", "fact", "smpl"}, id) {
			chunks[id] = rest[8 : 8+size]
		}
		rest = rest[min(8+size+size&1, len(rest)):]
	}
	if len(chunks["fmt "]) < 16 || chunks["data"] == nil {
		return nil, errors.New("the WAV file is cut short")
	}
	return chunks, nil
}

func openWAV(file []byte) (*File, error) {
	chunks, err := wavChunks(file)
	if err != nil {
		return nil, err
	}
	format, data := chunks["fmt "], chunks["data"]
	tag, channels, align := little.Uint16(format), int(little.Uint16(format[2:])), int(little.Uint16(format[12:]))
	if tag == wavExtensible && len(format) >= 26 {
		tag = little.Uint16(format[24:])
	}
	if err := checkChannels(channels); err != nil {
		return nil, err
	}
	f := &File{Rate: int(min(little.Uint32(format[4:]), math.MaxInt32))}
	if smpl := chunks["smpl"]; len(smpl) >= 60 && little.Uint32(smpl[28:]) > 0 {
		f.LoopStart, f.LoopEnd = int(little.Uint32(smpl[44:])%(1<<30)), int(little.Uint32(smpl[48:])%(1<<30))+1 // its end is the last frame
	}
	gains, width := gainsOf(waveSpeakers[channels]), (int(little.Uint16(format[14:]))+7)/8
	if tag == wavPCM && align == 4*channels && width == 3 {
		width = 4 // 24 bits at the top of 32
	}
	switch sample := sampleReader(tag, width); {
	case tag == wavMP3:
		return openMP3(withoutID3(data))
	case sample != nil:
		f.start = func() (reader, error) { return interleavedReader(data, gains[:channels], width, sample), nil }
	case (tag == wavIMAADPCM || tag == wavMSADPCM) && channels <= 2 && align >= 8*channels && little.Uint16(format[14:]) == 4:
		length := -1
		if fact := chunks["fact"]; len(fact) >= 4 && little.Uint32(fact) > 0 {
			length = int(min(little.Uint32(fact), math.MaxInt32))
		}
		f.start = func() (reader, error) {
			return trimmed(adpcmReader(data, gains[:channels], align, tag), 0, length), nil
		}
	default:
		return nil, fmt.Errorf("it is a WAV file in format %#x with %d bits; save it as PCM", tag, little.Uint16(format[14:]))
	}
	return f, nil
}

// sampleReader returns nil for a format that is not one sample after another.
func sampleReader(tag uint16, width int) func([]byte) float32 {
	switch {
	case tag == wavPCM && width == 1:
		return func(b []byte) float32 { return (float32(b[0]) - 128) / 128 }
	case tag == wavPCM && width >= 2 && width <= 4:
		return func(b []byte) float32 {
			var word [4]byte
			copy(word[4-width:], b)
			return float32(int32(little.Uint32(word[:]))) / (1 << 31)
		}
	case tag == wavFloat && width == 4:
		return func(b []byte) float32 { return math.Float32frombits(little.Uint32(b)) }
	case tag == wavFloat && width == 8:
		return func(b []byte) float32 { return float32(math.Float64frombits(little.Uint64(b))) }
	case tag == wavALaw && width == 1:
		return func(b []byte) float32 { return aLaw(b[0]) / (1 << 15) }
	case tag == wavMuLaw && width == 1:
		return func(b []byte) float32 { return muLaw(b[0]) / (1 << 15) }
	}
	return nil
}

// aLaw and muLaw expand G.711's sign, exponent and mantissa to 16 bits.
func aLaw(code byte) float32 {
	code ^= 0x55
	size := int(code&15)<<4 + 8
	if exponent := code >> 4 & 7; exponent > 0 {
		size = (size + 0x100) << (exponent - 1)
	}
	return float32(size * (int(code>>7)*2 - 1))
}

func muLaw(code byte) float32 {
	const bias = 0x84
	code = ^code
	return float32(((int(code&15)<<3+bias)<<(code>>4&7) - bias) * (1 - int(code>>7)*2))
}

func interleavedReader(data []byte, gains []Frame, width int, sample func([]byte) float32) reader {
	return func(frames []Frame) ([]Frame, error) {
		frames, added := extended(frames, min(len(data)/(width*len(gains)), blockFrames))
		if len(added) == 0 {
			return frames, io.EOF
		}
		for i := range added {
			for _, gain := range gains {
				add(&added[i], gain, sample(data[:width]))
				data = data[width:]
			}
		}
		return frames, nil
	}
}
