package vorbis

import (
	"math"
	"math/bits"
)

// bitReader takes a packet's bits, the lowest first. Past the end it gives zeros, and sets ended.
type bitReader struct {
	data  []byte
	at    int
	ended bool
}

func (r *bitReader) bit() int {
	if r.at>>3 >= len(r.data) {
		r.ended = true
		return 0
	}
	r.at++
	return int(r.data[(r.at-1)>>3] >> ((r.at - 1) & 7) & 1)
}

func (r *bitReader) flag() bool { return r.bit() == 1 }

// read takes up to 31 bits.
func (r *bitReader) read(n int) (value int) {
	for i := range n {
		value |= r.bit() << i
	}
	return value
}

func (r *bitReader) float() float32 {
	mantissa, exponent := float64(r.read(21)), r.read(10)
	if r.flag() {
		mantissa = -mantissa
	}
	return float32(math.Ldexp(mantissa, exponent-788))
}

// bitsFor is the specification's ilog.
func bitsFor(n int) int { return bits.Len(uint(max(n, 0))) }
