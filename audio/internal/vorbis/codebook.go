package vorbis

import (
	"bytes"
	"math"
	"sort"
)

// A codebook is a Huffman code, and perhaps a vector for each of its entries.
type codebook struct {
	dimensions, entries int
	// tree[0] leads to the root. A link above 0 is the place of a node's two links, one below 0 is ^entry, and 0 is no code.
	tree    []int32
	vectors []float32
}

// Limits on all of a file's codebooks together. libvorbis at its best quality uses under a tenth of each.
const maxEntries, maxVectorFloats = 1 << 19, 1 << 22

func (p *parser) codebook() (c codebook) {
	const sync = 0x564342
	p.require(p.read(24) == sync)
	c.dimensions, c.entries = p.read(16), p.read(24)
	p.entries += c.entries
	if !p.require(p.entries <= maxEntries) {
		return codebook{}
	}
	p.require(c.build(p.codeLengths(c.entries)))
	kind := p.read(4)
	if kind == 0 {
		return c
	}
	if !p.require(kind <= 2 && c.dimensions > 0 && int64(c.entries)*int64(c.dimensions) <= int64(maxVectorFloats-p.floats)) {
		return codebook{}
	}
	p.floats += c.entries * c.dimensions
	least, delta, width, cumulative := p.float(), p.float(), p.read(4)+1, p.flag()
	values := make([]float32, c.entries*c.dimensions)
	if kind == 1 {
		values = values[:latticeSide(c.entries, c.dimensions)]
	}
	for i := range values {
		values[i] = float32(p.read(width))*delta + least
	}
	c.vectors = make([]float32, 0, c.entries*c.dimensions)
	for entry := range c.entries {
		// In a lattice, the entry's digits choose the values.
		var last float32
		for digits := entry; len(c.vectors) < (entry+1)*c.dimensions; digits /= len(values) {
			index := len(c.vectors)
			if kind == 1 {
				index = digits % len(values)
			}
			c.vectors = append(c.vectors, values[index]+last)
			if cumulative {
				last += values[index]
			}
		}
	}
	return c
}

// latticeSide returns the greatest n whose power of dimensions is at most entries.
func latticeSide(entries, dimensions int) int {
	return sort.Search(entries+1, func(n int) bool { return math.Pow(float64(n+1), float64(dimensions)) > float64(entries) })
}

// codeLengths gives 0 for an entry that is unused.
func (p *parser) codeLengths(entries int) []uint8 {
	lengths := make([]uint8, 0, entries)
	if ordered := p.flag(); ordered {
		for length := p.read(5) + 1; len(lengths) < entries; length++ {
			n := p.read(bitsFor(entries - len(lengths)))
			if !p.require(length <= 32 && n <= entries-len(lengths)) {
				break
			}
			lengths = append(lengths, bytes.Repeat([]byte{uint8(length)}, n)...)
		}
		return lengths
	}
	for sparse := p.flag(); len(lengths) < entries; {
		if sparse && !p.flag() {
			lengths = append(lengths, 0)
		} else {
			lengths = append(lengths, uint8(p.read(5)+1))
		}
	}
	return lengths
}

// build gives each entry in turn the lowest code of its length that is free. That leaves at most one
// free link at each depth, and the deepest is the lowest. It is false if the codes run out.
func (c *codebook) build(lengths []uint8) bool {
	var free [33]int // by depth: the place of the link, plus 1
	c.tree, free[0] = []int32{0}, 1
	used, last := 0, 0
	for entry, length := range lengths {
		if length == 0 {
			continue
		}
		depth := int(length)
		for depth >= 0 && free[depth] == 0 {
			depth--
		}
		if depth < 0 {
			return false
		}
		link := free[depth] - 1
		for free[depth] = 0; depth < int(length); depth++ {
			c.tree[link], link = int32(len(c.tree)), len(c.tree)
			c.tree, free[depth+1] = append(c.tree, 0, 0), link+2
		}
		c.tree[link], used, last = ^int32(entry), used+1, entry
	}
	if used == 1 { // either bit stands for it
		c.tree = []int32{1, ^int32(last), ^int32(last)}
	}
	return true
}

// entry reads one code. If the packet has ended or has no such code, it gives 0 and sets ended.
func (c *codebook) entry(r *bitReader) int {
	link := c.tree[0]
	for link > 0 {
		link = c.tree[int(link)+r.bit()]
	}
	if link == 0 || r.ended {
		r.ended = true
		return 0
	}
	return int(^link)
}
