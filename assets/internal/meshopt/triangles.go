package meshopt

import "cmp"

// recent holds the last 16 things that were pushed.
type recent[T any] struct {
	items [16]T
	count uint8
}

func (q *recent[T]) push(items ...T) {
	for _, item := range items {
		q.items[q.count%16] = item
		q.count++
	}
}

// back returns the latest for 0.
func (q *recent[T]) back(age byte) T { return q.items[(q.count-1-age)%16] }

type triangleReader struct {
	*reader
	next, last uint32 // the lowest index not yet seen, and the latest that was spelled out
	edges      recent[[2]uint32]
	vertices   recent[uint32]
}

// spelled, as a corner's code, says that its index is in the data.
const spelled = 15

// triangles have a byte each. Most name a recent edge, and a new or recent third corner.
func triangles(out, data []byte, stride int) error {
	r, table, err := open(data, 0xe1, 16)
	count := len(out) / stride / 3
	if err != nil || count > len(r.data) {
		return cmp.Or(err, errDamaged)
	}
	t := triangleReader{reader: r}
	for i, code := range r.take(count) {
		var corners [3]uint32
		switch high, low := code>>4, code&15; {
		case high < 15:
			corners = t.onEdge(t.edges.back(high), low)
		case low < 14:
			corners = t.apart([3]byte{0, table[low] >> 4, table[low] & 15})
		default:
			codes := r.take(1)[0]
			if codes == 0 {
				t.next = 0
			}
			corners = t.apart([3]byte{(low - 14) * spelled, codes >> 4, codes & 15})
		}
		t.edges.push([2]uint32{corners[2], corners[1]}, [2]uint32{corners[0], corners[2]})
		for k, index := range corners {
			putIndex(out, 3*i+k, stride, index)
		}
	}
	return r.end()
}

// fresh returns the next index for a code of 0, and otherwise the one that is spelled out.
func (t *triangleReader) fresh(code byte) uint32 {
	if code == 0 {
		t.next++
		return t.next - 1
	}
	t.last += unzigzag(t.varint())
	return t.last
}

func (t *triangleReader) onEdge(edge [2]uint32, code byte) [3]uint32 {
	const oneBelow, oneAbove = 13, 14
	var corner uint32
	switch code {
	case 0, spelled:
		corner = t.fresh(code)
	case oneBelow, oneAbove:
		t.last += 2*uint32(code-oneBelow) - 1
		corner = t.last
	default:
		return [3]uint32{edge[0], edge[1], t.vertices.back(code)}
	}
	t.vertices.push(corner)
	return [3]uint32{edge[0], edge[1], corner}
}

func (t *triangleReader) apart(codes [3]byte) (corners [3]uint32) {
	before := t.vertices
	for i, code := range codes {
		if code == 0 || code == spelled {
			corners[i] = t.fresh(code)
			t.vertices.push(corners[i])
		} else {
			corners[i] = before.back(code - 1)
		}
	}
	t.edges.push([2]uint32{corners[1], corners[0]})
	return corners
}
