package physics

import (
	"math/bits"
	"slices"
)

// A sortKey puts workers' results in an order that does not depend on who found them.
type sortKey uint64

func workKey(order int32, worker, index int) sortKey {
	return sortKey(order)<<32 | sortKey(worker)<<26 | sortKey(index)
}

func (k sortKey) source() (worker, index int) { return int(k >> 26 & 63), int(k & (1<<26 - 1)) }

// A sorter is a radix sort's memory. Sorting is serial, so every worker waits for it.
type sorter struct{ spare []sortKey }

// sort orders keys that seldom share their upper half.
func (s *sorter) sort(keys []sortKey) {
	const least, most = 48, 1 << 14 // more come only when a level loads, and are not worth the memory
	if len(keys) < least || len(keys) > most {
		slices.Sort(keys)
		return
	}
	var used sortKey
	for _, k := range keys {
		used |= k
	}
	s.spare = resize(s.spare, len(keys))
	from, to := keys, s.spare
	for shift := 32; shift < bits.Len64(uint64(used)); shift += 8 {
		var next [256]int32
		for _, k := range from {
			next[uint8(k>>shift)]++
		}
		at := int32(0)
		for digit, count := range &next {
			next[digit], at = at, at+count
		}
		for _, k := range from {
			place := &next[uint8(k>>shift)]
			to[*place] = k
			*place++
		}
		from, to = to, from
	}
	copy(keys, from)
	for len(keys) > 1 {
		n := 1
		for n < len(keys) && keys[n]>>32 == keys[0]>>32 {
			n++
		}
		if n > 1 {
			slices.Sort(keys[:n])
		}
		keys = keys[n:]
	}
}
