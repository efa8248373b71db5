package recording

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/restic/chunker"
	"github.com/zeebo/xxh3"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/core/value"
)

// storedState is a state in a file of version 2. Its two parts are lists of pieces.
type storedState struct {
	Tick     uint64    `cbor:"tick"`
	Hash     uint64    `cbor:"hash"`
	Values   pieceList `cbor:"values"`
	Revision int       `cbor:"revision"`
	Exact    pieceList `cbor:"exact"`
}

// pieceList has two varints for each piece: the offset of its chunk, and its size once decompressed.
type pieceList []byte

func (l pieceList) add(offset int64, size int) pieceList {
	return binary.AppendUvarint(binary.AppendUvarint(l, uint64(offset)), uint64(size))
}

const (
	maxPieceSize = 1 << 20
	// A recording's pieces average 16 KiB. Smaller ones compress worse, and with larger
	// ones a changed byte has more of its unchanged neighbours stored again.
	minCutSize, cutBits, maxCutSize = 8 << 10, 13, 64 << 10
	// cutPolynomial is irreducible, as a Rabin fingerprint needs. Readers do not depend on it.
	cutPolynomial = chunker.Pol(0x3DA3358B4DC173)
)

// pieceIndex stores each piece of a recording once. It cuts states where their content says,
// so what has not changed gives the same pieces even when it has moved.
type pieceIndex struct {
	cutter  *chunker.Chunker
	buffer  []byte
	offsets map[xxh3.Uint128]int64
}

func newPieceIndex() *pieceIndex {
	return &pieceIndex{cutter: chunker.New(nil, cutPolynomial), buffer: make([]byte, maxCutSize), offsets: map[xxh3.Uint128]int64{}}
}

func (p *pieceIndex) store(w *chunkWriter, step uint64, data []byte) (list pieceList) {
	p.cutter.ResetWithBoundaries(bytes.NewReader(data), cutPolynomial, minCutSize, maxCutSize)
	p.cutter.SetAverageBits(cutBits)
	defer p.cutter.Reset(nil, cutPolynomial) // lets go of data
	for {
		piece, err := p.cutter.Next(p.buffer)
		if err != nil { // memory has no error but its end
			return list
		}
		key := xxh3.Hash128(piece.Data)
		if _, stored := p.offsets[key]; !stored {
			p.offsets[key] = w.chunk(chunkPiece, step, piece.Data)
		}
		list = list.add(p.offsets[key], len(piece.Data))
	}
}

// storeWhole is for a file's only state, which has no other to share with.
func storeWhole(w *chunkWriter, step uint64, data []byte) (list pieceList) {
	for piece := range slices.Chunk(data, maxPieceSize) {
		list = list.add(w.chunk(chunkPiece, step, piece), len(piece))
	}
	return list
}

func checkStateSize(size, limit int64) error {
	if size > limit {
		return fmt.Errorf("the world takes over %d MiB, which is the limit", limit>>20)
	}
	return nil
}

func sizeOf(state *store.Encoded) int64 { return int64(len(state.Values)) + int64(len(state.Exact)) }

// state writes a state's pieces by put, and then the chunk that lists them.
func (w *chunkWriter) state(kind byte, step uint64, state *store.Encoded, put func(*chunkWriter, uint64, []byte) pieceList) {
	if w.err == nil {
		w.fail(checkStateSize(sizeOf(state), MaxStateSize))
	}
	if w.err == nil {
		w.pack(kind, step, &storedState{state.Tick, state.Hash, put(w, step, state.Values), state.Revision, put(w, step, state.Exact)})
	}
}

// Save writes a world as a save: a recording of no ticks.
func Save(w *ecs.World, to io.Writer) error { return save(w, to, MaxStateSize) }

// Marshal returns a save to send to another machine.
func Marshal(w *ecs.World) ([]byte, error) {
	var out bytes.Buffer
	if err := save(w, &out, MaxSentStateSize); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

func save(w *ecs.World, to io.Writer, limit int64) error {
	state, err := store.Of(w).Encode()
	if err != nil {
		return err
	}
	if err := checkStateSize(sizeOf(state), limit); err != nil {
		return err
	}
	out := newChunkWriter(to, Identity(w))
	out.state(chunkJump, 0, state, storeWhole)
	out.chunk(chunkEnd, 0, nil)
	return out.err
}

func (f *File) readState(c chunk) (*store.Encoded, error) {
	var stored storedState
	if err := f.unpack(c, &stored); err != nil {
		return nil, err
	}
	state := &store.Encoded{Tick: stored.Tick, Hash: stored.Hash, Values: stored.Values, Revision: stored.Revision, Exact: stored.Exact}
	if f.Format == 1 { // the parts are the bytes themselves
		return state, nil
	}
	values, valuesSize, err := f.findPieces(stored.Values, c)
	if err != nil {
		return nil, err
	}
	exact, exactSize, err := f.findPieces(stored.Exact, c)
	if err != nil {
		return nil, err
	}
	if err := checkStateSize(valuesSize+exactSize, f.StateLimit); err != nil {
		return nil, err
	}
	if state.Values, err = f.join(values, valuesSize); err != nil {
		return nil, err
	}
	state.Exact, err = f.join(exact, exactSize)
	return state, err
}

type piece struct {
	chunk
	size int
}

// findPieces reads the heads of the pieces that a state's chunk lists, and adds up their sizes.
func (f *File) findPieces(list pieceList, state chunk) (pieces []piece, total int64, err error) {
	for d := (value.Decoder{Bytes: list}); len(d.Bytes) > 0; {
		offset, size := d.Uint(), d.Uint()
		// Only the last piece is short, so that the list cannot be far larger than the state.
		if d.Err != nil || offset >= uint64(state.offset) || size > maxPieceSize || size < minCutSize && len(d.Bytes) > 0 {
			return nil, 0, value.ErrMalformed
		}
		c, err := f.chunkAt(int64(offset))
		if err != nil {
			return nil, 0, err
		}
		if c.kind != chunkPiece || c.end() > state.offset {
			return nil, 0, value.ErrMalformed
		}
		pieces, total = append(pieces, piece{c, int(size)}), total+int64(size)
		if err := checkStateSize(total, f.StateLimit); err != nil {
			return nil, 0, err
		}
	}
	return pieces, total, nil
}

func (f *File) join(pieces []piece, total int64) (whole []byte, err error) {
	whole = make([]byte, 0, total)
	var data []byte
	for _, p := range pieces {
		if data, err = f.read(p.chunk, data); err != nil {
			return nil, err
		}
		if len(data) != p.size {
			return nil, value.ErrMalformed
		}
		whole = append(whole, data...)
	}
	return whole, nil
}
