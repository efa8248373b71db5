package benchscene

// twister is MT19937, seeded and sampled as Python's random module does, so that
// the scenes are the same as the files that other engines are timed on.
type twister struct {
	state [624]uint32
	at    int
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

func (t *twister) belowFour() uint32 {
	for {
		if n := t.next() >> 29; n < 4 {
			return n
		}
	}
}
