package vorbis

import (
	"math"
	"math/bits"
	"math/cmplx"
)

// transform is the inverse MDCT of one block size. It unfolds a DCT-IV, which is a complex FFT of a quarter of the
// size between two rotations.
type transform struct {
	size                 int
	before, after, roots []complex128
	slope                []float32 // the rising half of the window
}

func newTransform(size int) *transform {
	t, half := &transform{size: size}, float64(size/2)
	for k := range size / 4 {
		t.before = append(t.before, cmplx.Rect(1, -math.Pi*(float64(k)+0.25)/half))
		t.after = append(t.after, cmplx.Rect(1, -math.Pi*float64(k)/half))
		t.roots = append(t.roots, cmplx.Rect(1, -4*math.Pi*float64(k)/half))
	}
	for i := range size / 2 {
		rise := math.Sin((float64(i) + 0.5) / half * math.Pi / 2)
		t.slope = append(t.slope, float32(math.Sin(math.Pi/2*rise*rise)))
	}
	return t
}

// run turns a spectrum of half the size, which it spoils, into samples.
func (t *transform) run(samples, spectrum []float32, work []complex128) {
	half, quarter := t.size/2, t.size/4
	work, shift := work[:quarter], 32-bitsFor(quarter-1)
	for k := range work {
		work[bits.Reverse32(uint32(k))>>shift] = complex(float64(spectrum[2*k]), float64(spectrum[half-1-2*k])) * t.before[k]
	}
	for span := 1; span < quarter; span *= 2 {
		stride := quarter / (2 * span)
		for start := 0; start < quarter; start += 2 * span {
			low, high := work[start:][:span], work[start+span:][:span]
			for k := range low {
				turned := high[k] * t.roots[k*stride]
				low[k], high[k] = low[k]+turned, low[k]-turned
			}
		}
	}
	for k, c := range work {
		c *= t.after[k]
		spectrum[2*k], spectrum[half-1-2*k] = float32(real(c)), float32(-imag(c))
	}
	for i := range quarter {
		samples[i], samples[half-1-i] = spectrum[quarter+i], -spectrum[quarter+i]
		samples[half+i], samples[t.size-1-i] = -spectrum[quarter-1-i], -spectrum[quarter-1-i]
	}
}
