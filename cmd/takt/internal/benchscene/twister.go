package benchscene

import (
	"math"
	"math/bits"

	"github.com/takt3d/takt/geom"
)

// twister is MT19937, seeded and sampled as Python's random module does, so that
// the scenes are the same as the files that other engines are timed on.
type twister struct {
	state [624]uint32
	at    int
	spare float64 // the second of a pair of normal numbers, or 0
}

func newTwister(seed uint32) *twister {
	t := new(twister)
	s := &t.state
	s[0] = 19650218
	spread := func(i int) uint32 { return s[i-1] ^ s[i-1]>>30 }
	for i := 1; i < len(s); i++ {
		s[i] = 1812433253*spread(i) + uint32(i)
	}
	for n, i := 0, 1; n < 2*len(s)-1; n++ {
		if n < len(s) {
			s[i] = s[i] ^ spread(i)*1664525 + seed
		} else {
			s[i] = s[i] ^ spread(i)*1566083941 - uint32(i)
		}
		if i++; i == len(s) {
			s[0], i = s[len(s)-1], 1
		}
	}
	s[0] = 1 << 31
	return t
}

func (t *twister) next() uint32 {
	s, i := &t.state, t.at
	t.at = (i + 1) % len(s)
	y := s[i]&(1<<31) | s[t.at]&(1<<31-1)
	y = s[(i+397)%len(s)] ^ y>>1 ^ y&1*0x9908b0df
	s[i] = y
	y ^= y >> 11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return y ^ y>>18
}

// float is in [0, 1).
func (t *twister) float() float64 {
	return float64(uint64(t.next()>>5)<<26|uint64(t.next()>>6)) / (1 << 53)
}

func (t *twister) uniform(low, high float64) float64 { return geom.MulAdd(high-low, t.float(), low) }

// normal has mean 0 and deviation 1 (Box and Muller, 1958).
func (t *twister) normal() float64 {
	if z := t.spare; z != 0 {
		t.spare = 0
		return z
	}
	sin, cos := geom.Sincos(2 * math.Pi * t.float())
	radius := math.Sqrt(-2 * geom.Log(1-t.float()))
	t.spare = sin * radius
	return cos * radius
}

func (t *twister) below(limit uint32) int {
	for {
		if n := t.next() >> bits.LeadingZeros32(limit); n < limit {
			return int(n)
		}
	}
}
