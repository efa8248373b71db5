package recording

import (
	"encoding/binary"
	"fmt"
	"io"
	"sort"

	"github.com/takt3d/takt/internal/core/value"
	"github.com/takt3d/takt/internal/record/inputframe"
)

// Tape reads a file's ticks, quickly when in order.
type Tape struct {
	File *File

	decoder   value.Decoder
	next, end uint64 // the steps that are left in the open block
}

// Read gives a step's input, and the hash that the step led to.
func (t *Tape) Read(step uint64, in *inputframe.Tick) (hash uint64, err error) {
	if step < t.next || step >= t.end {
		if err := t.open(step); err != nil {
			return 0, err
		}
	}
	for ; t.next <= step; t.next++ {
		in.Decode(&t.decoder)
		if word := t.decoder.Take(8); word != nil {
			hash = binary.LittleEndian.Uint64(word)
		}
	}
	if t.decoder.Err != nil {
		t.end = 0
		return 0, fmt.Errorf("%s: the input of tick %d is damaged: %w", t.File.Name, step, t.decoder.Err)
	}
	return hash, nil
}

func (t *Tape) open(step uint64) error {
	blocks := t.File.blocks
	i := sort.Search(len(blocks), func(i int) bool { return blocks[i].step > step })
	if i == len(blocks) {
		return io.EOF
	}
	data, err := t.File.read(blocks[i], nil)
	if err != nil {
		return fmt.Errorf("%s: the input of tick %d is damaged: %w", t.File.Name, step, err)
	}
	t.decoder, t.next, t.end = (value.Decoder{Bytes: data}), 0, blocks[i].step
	if i > 0 {
		t.next = blocks[i-1].step
	}
	return nil
}
