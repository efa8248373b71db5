package pack

import (
	"compress/flate"
	"slices"
)

// blockSize is the bytes that share a layout.
const blockSize = 32 << 10

// A layout takes a block for rows of a width in bytes, and writes it column by column. With differences, each
// byte is less that of the row before.
type layout struct{ width, differences byte }

// layouts suit Go's tables of 32-bit offsets, of pointers, and of functions' rising numbers and addresses.
var layouts = []layout{{1, 0}, {4, 0}, {8, 0}, {2, 1}, {4, 1}, {8, 1}}

func (l layout) apply(out, block []byte) []byte {
	for column := range int(l.width) {
		var above byte
		for i := column; i < len(block); i += int(l.width) {
			out = append(out, block[i]-above)
			above = block[i] * l.differences
		}
	}
	return out
}

// columns gives each block of data the layout that compresses best. It returns the layouts, and the blocks.
func columns(data []byte) [][]byte {
	var chosen, out, trial []byte
	var size counter
	w, _ := flate.NewWriter(&size, flate.DefaultCompression) // the level is valid
	for block := range slices.Chunk(data, blockSize) {
		best, least := layouts[0], counter(2*blockSize)
		for _, l := range layouts {
			size, trial = 0, l.apply(trial[:0], block)
			w.Reset(&size)
			_, _ = w.Write(trial) // a counter takes it all
			_ = w.Close()
			// A change must be a clear gain, since it hides repeats from the neighbouring blocks.
			if size < least-least/32 {
				best, least = l, size
			}
		}
		chosen, out = append(chosen, best.width, best.differences), best.apply(out, block)
	}
	return [][]byte{chosen, out}
}

type counter int

func (c *counter) Write(p []byte) (int, error) {
	*c += counter(len(p))
	return len(p), nil
}
