package pack

import "encoding/binary"

const (
	// leastRepeat is in bytes. Gzip codes a shorter one in fewer bits than its distance takes here.
	leastRepeat = 14
	// candidates is how many earlier places are compared.
	candidates = 128
	hashBits   = 22
)

// A finder keeps a chain of the places that start with the same bytes, as LZ77 compressors do. Place 0 ends a chain.
type finder struct {
	data          []byte
	latest, older []int32
	known         int // places before this are in the chains
}

func (f *finder) hash(at int) uint64 {
	low, high := binary.LittleEndian.Uint64(f.data[at:]), binary.LittleEndian.Uint64(f.data[at+leastRepeat-8:])
	return (low*0x9E3779B185EBCA87 ^ high*0xC2B2AE3D27D4EB4F) >> (64 - hashBits)
}

func (f *finder) longest(at int) (length, distance int) {
	for ; f.known < at; f.known++ {
		chain := &f.latest[f.hash(f.known)]
		f.older[f.known], *chain = *chain, int32(f.known)
	}
	rest := f.data[at:]
	from := int(f.latest[f.hash(at)])
	for tried := 0; from > 0 && tried < candidates && length < len(rest); tried++ {
		if f.data[from+length] == rest[length] {
			same := 0
			for same < len(rest) && f.data[from+same] == rest[same] {
				same++
			}
			if same > length+1 { // one more byte does not pay for a longer distance
				length, distance = same, at-from
			}
		}
		from = int(f.older[from])
	}
	return length, distance
}

// removeRepeats returns the bytes that are new, the count of them before each repeat, its length, and its distance in three
// lists: the low byte, the next, and the rest. The list of counts starts with the length of the whole.
func removeRepeats(data []byte) [][]byte {
	f := finder{data: data, latest: make([]int32, 1<<hashBits), older: make([]int32, len(data))}
	var literals, lengths, low, middle, high []byte
	gaps, done := binary.AppendUvarint(nil, uint64(len(data))), 0
	for at := 0; at+leastRepeat < len(data); at++ {
		length, distance := f.longest(at)
		if length < leastRepeat {
			continue
		}
		if next, _ := f.longest(at + 1); next > length+1 {
			continue
		}
		literals = append(literals, data[done:at]...)
		gaps = binary.AppendUvarint(gaps, uint64(at-done))
		lengths = binary.AppendUvarint(lengths, uint64(length))
		low, middle, high = append(low, byte(distance)), append(middle, byte(distance>>8)), binary.AppendUvarint(high, uint64(distance>>16))
		done = at + length
		at = done - 1
	}
	return [][]byte{append(literals, data[done:]...), gaps, lengths, low, middle, high}
}
