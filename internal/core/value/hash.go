package value

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// Hasher hashes values. It keeps scratch memory, so each goroutine needs its own.
type Hasher struct{ scratch Encoder }

// Hash returns the hash of n values that lie in a row.
func (h *Hasher) Hash(p *Plan, base unsafe.Pointer, n int) uint64 {
	if p.Size == 0 || n == 0 {
		return 0
	}
	if !p.Flat {
		return xxh3.Hash(h.Encode(p, base, n))
	}
	m, raw := p.words.ready(), p.bytes(base, n)
	suspect := len(m.floats) > 0 && m.mayHoldNaN(raw)
	if !m.padded && !suspect {
		return xxh3.Hash(raw)
	}
	clean := slices.Grow(h.scratch.Bytes[:0], len(raw))[:len(raw)]
	h.scratch.Bytes = clean
	m.copyWithoutPadding(clean, raw)
	for at := uintptr(0); suspect && at < uintptr(len(clean)); at += p.Size {
		for _, f := range m.floats {
			canonicalFloat(clean[at+f.offset : at+f.offset+f.size])
		}
	}
	return xxh3.Hash(clean)
}

// Encode returns values as an [Encoder] writes them, but with content hashes in
// place of immutable values. The bytes are good until the next call.
func (h *Hasher) Encode(p *Plan, base unsafe.Pointer, n int) []byte {
	h.scratch.Bytes, h.scratch.hashing = h.scratch.Bytes[:0], true
	h.scratch.Values(p, base, n)
	return h.scratch.Bytes
}

// Mix folds v into a running hash; the order of calls matters.
func Mix(hash, v uint64) uint64 {
	hash = (bits.RotateLeft64(hash, 27) ^ v) * 0x9e3779b97f4a7c15
	return hash ^ hash>>32 + 0x632be59bd9b4e019
}

// wordMasks lets a flat type be checked eight bytes at a time. The pattern
// covers a whole number of values and of words.
type wordMasks struct {
	plan    *Plan
	once    sync.Once
	pattern []wordMask
	blocks  []blockMask // the same, four words at a time
	floats  []span
	spans   []span // the runs of a value's bytes that are not padding
	padded  bool
}

// wordMask says which bits of a word are data, and where its floats' exponents
// are: adding one to an exponent of all ones carries into the sign.
type wordMask struct{ keep, exponent, one, sign uint64 }

const blockBytes = 32

type blockMask struct{ keep, exponent, one, sign [blockBytes / 8]uint64 }

// span is some bytes of a value.
type span struct{ offset, size uintptr }

func (m *wordMasks) ready() *wordMasks {
	m.once.Do(m.build)
	return m
}

func (m *wordMasks) build() {
	size := m.plan.Size
	keep := make([]byte, size)
	m.visit(m.plan, 0, keep)
	m.padded = slices.Contains(keep, 0)
	for at := range size {
		if keep[at] == 0 {
			continue
		}
		if at == 0 || keep[at-1] == 0 {
			m.spans = append(m.spans, span{offset: at})
		}
		m.spans[len(m.spans)-1].size++
	}
	period := size
	for period%blockBytes != 0 || period < 256 {
		period += size
	}
	m.pattern = make([]wordMask, period/8)
	for at := range period {
		m.pattern[at/8].keep |= uint64(keep[at%size]) << (at % 8 * 8)
	}
	for start := uintptr(0); start < period; start += size {
		for _, f := range m.floats {
			at := start + f.offset
			word, shift := &m.pattern[at/8], at%8*8
			one, sign := uint64(1)<<52, uint64(1)<<63
			if f.size == 4 {
				one, sign = 1<<23<<shift, 1<<31<<shift
			}
			word.exponent, word.one, word.sign = word.exponent|(sign-one), word.one|one, word.sign|sign
		}
	}
	m.blocks = make([]blockMask, period/blockBytes)
	for i, word := range m.pattern {
		b := &m.blocks[i/4]
		b.keep[i%4], b.exponent[i%4], b.one[i%4], b.sign[i%4] = word.keep, word.exponent, word.one, word.sign
	}
}

func (m *wordMasks) visit(p *Plan, offset uintptr, keep []byte) {
	switch p.Kind {
	case Struct:
		for _, f := range p.Fields {
			m.visit(f.Plan, offset+f.Offset, keep)
		}
	case Array:
		for i := range uintptr(p.Len) {
			m.visit(p.Elem, offset+i*p.Elem.Size, keep)
		}
	default:
		for i := range p.Size {
			keep[offset+i] = 0xff
		}
		if p.Kind == Float {
			m.floats = append(m.floats, span{offset, p.Size})
		}
	}
}

// mayHoldNaN is true if any float is a NaN, and also for infinities and ragged ends.
func (m *wordMasks) mayHoldNaN(raw []byte) bool {
	var carried uint64
	if hasVectors && len(raw) > 0 && len(raw)%blockBytes == 0 { // true of every whole chunk
		return scanBlocks(raw, m.blocks)
	}
	for len(raw) >= 8 {
		masks := m.pattern[:min(len(m.pattern), len(raw)/8)]
		base := unsafe.Pointer(unsafe.SliceData(raw))
		for i := range masks {
			word := binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(base, i*8))[:])
			carried |= (word&masks[i].exponent + masks[i].one) & masks[i].sign
		}
		raw = raw[len(masks)*8:]
	}
	return carried != 0 || len(raw) > 0
}

func (m *wordMasks) copyWithoutPadding(dst, src []byte) {
	if hasVectors && len(src) > 0 && len(src)%blockBytes == 0 {
		maskBlocks(dst[:len(src)], src, m.blocks)
		return
	}
	word := 0
	for ; len(src) >= 8; dst, src = dst[8:], src[8:] {
		binary.LittleEndian.PutUint64(dst, binary.LittleEndian.Uint64(src)&m.pattern[word].keep)
		word++
		if word == len(m.pattern) {
			word = 0
		}
	}
	for i, b := range src {
		dst[i] = b & byte(m.pattern[word].keep>>(8*i))
	}
}

// appendPacked appends whole values without their padding, and with one pattern for NaN.
func (m *wordMasks) appendPacked(dst, values []byte) []byte {
	size := m.plan.Size
	suspect := len(m.floats) > 0 && m.mayHoldNaN(values)
	if !m.padded && !suspect {
		return append(dst, values...)
	}
	for ; len(values) > 0; values = values[size:] {
		floats := m.floats
		for _, s := range m.spans {
			start := uintptr(len(dst)) - s.offset // where the value would begin, but for its padding
			dst = append(dst, values[s.offset:s.offset+s.size]...)
			for ; suspect && len(floats) > 0 && floats[0].offset < s.offset+s.size; floats = floats[1:] {
				at := start + floats[0].offset
				canonicalFloat(dst[at : at+floats[0].size])
			}
		}
	}
	return dst
}
