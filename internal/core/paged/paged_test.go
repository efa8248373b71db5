package paged_test

import (
	"slices"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/paged"
)

// Each slice has a plain twin, and they are saved to and restored from the same few snapshots.
func TestCopiesHashesAndEncodingsFollowEveryKindOfWrite(t *testing.T) {
	var all [3]paged.Slice[uint64]
	var twins [3][]uint64
	var saved [5]paged.Saved[uint64]
	var savedTwins [5][]uint64
	var savedHashes [5]uint64
	random := geom.NewRand(1)
	for step := range 20_000 {
		k := random.IntN(len(all))
		s, twin, item := &all[k], twins[k], random.Uint64()
		switch op := random.IntN(7); {
		case op == 0 || len(twin) == 0:
			s.Append(item)
			twin = append(twin, item)
		case op == 1:
			s.Pop()
			twin = twin[:len(twin)-1]
		case op == 2:
			n := max(random.IntN(5)*paged.ChunkLen+random.IntN(3)-1, 0) // at the edges of chunks
			s.Resize(n)
			twin = append(twin, make([]uint64, n)...)[:n]
		case op == 3:
			i := random.IntN(len(twin))
			*s.Mut(i), twin[i] = item, item
		case op == 4:
			lo := random.IntN(len(twin))
			hi := lo + 1 + random.IntN(len(twin)-lo)
			for i := lo; i < hi; i++ {
				s.Items[i], twin[i] = item, item
			}
			s.TouchRange(lo, hi)
		case op == 5:
			to := random.IntN(len(saved))
			s.Save(&saved[to])
			savedTwins[to], savedHashes[to] = slices.Clone(twin), s.Hash()
		default:
			from := random.IntN(len(saved))
			if saved[from].Hash() != savedHashes[from] {
				t.Fatalf("step %d: a snapshot's hash is not what the slice's was", step)
			}
			s.Restore(&saved[from])
			twin = slices.Clone(savedTwins[from])
		}
		if twins[k] = twin; !slices.Equal(s.Items, twin) {
			t.Fatalf("step %d: the items are wrong", step)
		}
		if random.IntN(3) > 0 {
			continue // writes pile up between hashes
		}
		var fresh paged.Slice[uint64]
		if rest, err := fresh.Decode(s.AppendTo(nil)); err != nil || len(rest) > 0 || !slices.Equal(fresh.Items, twin) {
			t.Fatalf("step %d: the encoding does not read back: %v", step, err)
		}
		if s.Hash() != fresh.Hash() {
			t.Fatalf("step %d: the hash is stale", step)
		}
	}
}

func TestACutEncodingIsRefused(t *testing.T) {
	var s, decoded paged.Slice[uint64]
	for i := range uint64(100) {
		s.Append(i << 40)
	}
	data := s.AppendTo(nil)
	for n := range data {
		if _, err := decoded.Decode(data[:n]); err == nil {
			t.Fatalf("%d of %d bytes were accepted", n, len(data))
		}
	}
}
