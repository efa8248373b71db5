package recording

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
)

// padded is a file with many copies of a filler between its head and its tail.
type padded struct {
	head, filler, tail []byte
	tailAt             int64
}

func (p *padded) ReadAt(into []byte, at int64) (n int, err error) {
	for n < len(into) {
		switch here := at + int64(n); {
		case here < int64(len(p.head)):
			n += copy(into[n:], p.head[here:])
		case here < p.tailAt:
			n += copy(into[n:], p.filler[(here-int64(len(p.head)))%int64(len(p.filler)):])
		default:
			rest, err := bytes.NewReader(p.tail).ReadAt(into[n:], here-p.tailAt)
			return n + rest, err
		}
	}
	return n, nil
}

func TestAStatePast4GiBIsRead(t *testing.T) {
	w, noise := ecs.NewWorld(), make([]byte, 64<<10)
	w.Spawn()
	state, err := store.Of(w).Encode()
	if err != nil {
		t.Fatal(err)
	}
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // it never fails
	var head, tail bytes.Buffer
	out, filler := newChunkWriter(&head, Identity(w)), appendChunk(nil, chunkPiece, 0, noise)
	tailAt := out.offset + (4<<30/int64(len(filler))+1)*int64(len(filler))
	out.to, out.offset = &tail, tailAt
	out.state(chunkJump, 0, state, storeWhole)
	out.chunk(chunkEnd, 0, nil)

	file, err := index("long", &padded{head.Bytes(), filler, tail.Bytes(), tailAt}, out.offset)
	if err != nil || file.Damage != nil {
		t.Fatal(err, file)
	}
	if got, err := file.State(0); err != nil || !bytes.Equal(got.Values, state.Values) {
		t.Errorf("the state is another: %v", err)
	}
}
