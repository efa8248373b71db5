// Package meshopt decodes the buffer views of EXT_meshopt_compression, by that extension's specification.
package meshopt

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

var (
	errDamaged = errors.New("the compressed data is damaged")
	little     = binary.LittleEndian
)

// Decode fills out, whose length is a multiple of stride.
func Decode(out, data []byte, stride int, mode, filter string) error {
	isIndex := stride == 2 || stride == 4
	var err error
	switch {
	case mode == "ATTRIBUTES" && stride%4 == 0 && stride > 0 && stride <= 256:
		err = attributes(out, data, stride)
	case mode == "TRIANGLES" && isIndex && len(out)%(3*stride) == 0:
		err = triangles(out, data, stride)
	case mode == "INDICES" && isIndex:
		err = indices(out, data, stride)
	default:
		err = fmt.Errorf("the mode %.20q does not go with %d elements of %d bytes", mode, len(out)/max(stride, 1), stride)
	}
	if err != nil {
		return err
	}
	return unfilter(out, stride, filter)
}

// reader gives zeros past its end, and notes that.
type reader struct {
	data  []byte
	short bool
}

var zeros [64]byte

func (r *reader) take(n int) []byte {
	if n > len(r.data) {
		r.data, r.short = nil, true
		return zeros[:n]
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

func (r *reader) varint() uint32 {
	value, n := binary.Uvarint(r.data)
	if n <= 0 {
		r.short = true
		return 0
	}
	r.data = r.data[n:]
	return uint32(value)
}

func (r *reader) end() error {
	if r.short || len(r.data) > 0 {
		return errDamaged
	}
	return nil
}

// open checks a stream's first byte, and takes off its tail.
func open(data []byte, header byte, tailSize int) (r *reader, tail []byte, err error) {
	switch {
	case len(data) < 1+tailSize || data[0]>>4 != header>>4:
		return nil, nil, errDamaged
	case data[0] != header:
		return nil, nil, fmt.Errorf("it is compressed in version %d of the format; run gltfpack with -ce ext", data[0]&15)
	}
	return &reader{data: data[1 : len(data)-tailSize]}, data[len(data)-tailSize:], nil
}

func unzigzag[T uint8 | uint32](v T) T { return v>>1 ^ -(v & 1) }

// attributes are in blocks. A block has each byte of the element in turn, as differences in groups of 16.
func attributes(out, data []byte, stride int) error {
	const group = 16
	r, tail, err := open(data, 0xa0, max(stride, 32))
	if err != nil {
		return err
	}
	last := slices.Clone(tail[len(tail)-stride:])
	for block := range slices.Chunk(out, stride*min(8192/stride&^(group-1), 256)) {
		count := len(block) / stride
		groups := (count + group - 1) / group
		for place := 0; place < stride && !r.short; place++ {
			widths := r.take((groups + 3) / 4)
			for g := range groups {
				for i, delta := range r.deltas(widths[g/4] >> (g % 4 * 2) & 3) {
					if element := g*group + i; element < count {
						last[place] += unzigzag(delta)
						block[element*stride+place] = last[place]
					}
				}
			}
		}
	}
	return r.end()
}

// deltas reads a group of 0, 2, 4 or 8 bits each. In the middle two, all ones means that a whole byte follows the group.
func (r *reader) deltas(kind byte) (deltas [16]byte) {
	if kind == 0 {
		return deltas
	}
	width := 1 << kind
	packed, ones := r.take(2*width), byte(1<<width-1)
	for i := range deltas {
		deltas[i] = packed[i*width/8] >> (8 - width - i*width%8) & ones
		if width < 8 && deltas[i] == ones {
			deltas[i] = r.take(1)[0]
		}
	}
	return deltas
}

func putIndex(out []byte, i, stride int, index uint32) {
	if stride == 2 {
		little.PutUint16(out[2*i:], uint16(index))
	} else {
		little.PutUint32(out[4*i:], index)
	}
}

// indices are differences from either of two running values.
func indices(out, data []byte, stride int) error {
	r, _, err := open(data, 0xd1, 4)
	if err != nil {
		return err
	}
	var last [2]uint32
	for i := range len(out) / stride {
		code := r.varint()
		last[code&1] += unzigzag(code >> 1)
		putIndex(out, i, stride, last[code&1])
	}
	return r.end()
}
