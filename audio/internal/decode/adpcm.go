package decode

import (
	"io"
	"math"
)

// ADPCM holds a sample in 4 bits, as a step from a prediction. Each block starts afresh from a header.
func adpcmReader(data []byte, gains []Frame, align int, tag uint16) reader {
	var samples []int
	return func(frames []Frame) ([]Frame, error) {
		block := data[:min(align, len(data))]
		data = data[len(block):]
		if len(block) < 8*len(gains) {
			return frames, io.EOF
		}
		start := len(frames)
		for channel, gain := range gains {
			if tag == wavIMAADPCM {
				samples = imaSamples(samples[:0], block, channel, len(gains))
			} else {
				samples = msSamples(samples[:0], block, channel, len(gains))
			}
			frames, _ = extended(frames, start+len(samples)-len(frames))
			for i, sample := range samples {
				add(&frames[start+i], gain, float32(sample)/(1<<15))
			}
		}
		return frames, nil
	}
}

func clamp16(x int) int { return min(max(x, math.MinInt16), math.MaxInt16) }

// imaSteps is the table of the IMA's Recommended Practices, 1992.
var imaSteps = [...]int{
	7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66, 73, 80, 88, 97, 107, 118,
	130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449, 494, 544, 598, 658, 724, 796, 876, 963, 1060,
	1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272, 2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894, 6484, 7132,
	7845, 8630, 9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767,
}

// imaSamples takes one channel from a block, in which the channels take turns of 4 bytes.
func imaSamples(samples []int, block []byte, channel, channels int) []int {
	sample, index := int(int16(little.Uint16(block[4*channel:]))), int(block[4*channel+2])
	samples = append(samples, sample)
	for rest := block[4*channels:]; len(rest) >= 4*channels; rest = rest[4*channels:] {
		for codes, i := little.Uint32(rest[4*channel:]), 0; i < 8; codes, i = codes>>4, i+1 {
			index = min(max(index, 0), len(imaSteps)-1)
			size, sign := int(codes&7), 1-int(codes&8)/4
			step := imaSteps[index] // each part of it is rounded down by itself
			sample = clamp16(sample + sign*(step>>3+size&1*(step>>2)+size>>1&1*(step>>1)+size>>2*step))
			index += max(2*size-6, 0) + size/4 - 1
			samples = append(samples, sample)
		}
	}
	return samples
}

// The tables of Microsoft's ADPCM: the weights of the last two samples, and how a code scales the step, in 256ths.
var (
	msWeights = [...][2]int{{256, 0}, {512, -256}, {0, 0}, {192, 64}, {240, 0}, {460, -208}, {392, -232}}
	msScales  = [...]int{230, 230, 230, 230, 307, 409, 512, 614, 768}
)

// msSamples takes one channel from a block, in which the channels take turns of 4 bits.
func msSamples(samples []int, block []byte, channel, channels int) []int {
	field := func(i int) int { return int(int16(little.Uint16(block[channels+2*(i*channels+channel):]))) }
	weights, step := msWeights[min(int(block[channel]), len(msWeights)-1)], field(0)
	samples = append(samples, field(2), field(1))
	codes := block[7*channels:]
	for i := channel; i < 2*len(codes); i += channels {
		code, n := int(int8(codes[i/2]<<(i%2*4))>>4), len(samples)
		samples = append(samples, clamp16((samples[n-1]*weights[0]+samples[n-2]*weights[1])>>8+code*step))
		step = min(max(step*msScales[max(code, -code)]/256, 16), 1<<20)
	}
	return samples
}
