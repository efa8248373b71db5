package value

import (
	"math"
	"testing"
	"unsafe"
)

func TestEveryRowOfAChunkIsHashedWithoutPaddingOrNaNBits(t *testing.T) {
	type row struct {
		Wide   float64
		Flag   bool
		Narrow float32
		Small  uint16
	}
	for _, n := range []int{1, 4, 63, 64} {
		for at := range n {
			var h Hasher
			hash := func(padding byte, wide uint64, narrow uint32) uint64 {
				rows := make([]row, n)
				rows[at].Wide, rows[at].Narrow = math.Float64frombits(wide), math.Float32frombits(narrow)
				*(*byte)(unsafe.Add(unsafe.Pointer(&rows[at]), unsafe.Offsetof(rows[at].Flag)+1)) = padding
				return h.Hash(For[row](), unsafe.Pointer(&rows[0]), n)
			}
			if hash(0, 0, 0) != hash(9, 0, 0) || hash(0, 0x7ff8000000000001, 0) != hash(0, 0xfff8000000000000, 0) ||
				hash(0, 0, 0x7fc00001) != hash(0, 0, 0xffc00000) || hash(0, 0, 0) == hash(0, 0, 1) {
				t.Fatalf("row %d of %d", at, n)
			}
		}
	}
}
