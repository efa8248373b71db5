// Package recording reads and writes saves and recordings. Both are one kind of
// file, a header and then chunks, which docs/formats.md specifies.
package recording

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/physics"
)

const (
	// Format is the newest version of the file that this build reads, and the one that it writes.
	Format = 1
	// EngineRevision changes whenever the engine could give another state from the same input.
	EngineRevision = store.Revision*1000 + physics.Revision

	// MaxFileSize bounds a file, in bytes.
	MaxFileSize = 2 << 30
	// MaxChunkSize bounds one chunk once it is decompressed.
	MaxChunkSize = 512 << 20

	magic = "\x89Takt\r\n\x1a"
	// A chunk starts with its kind, its first step, its length and the checksum of those and its body.
	chunkHeadSize = 1 + 8 + 4 + 8
)

// The kinds of chunk.
const (
	chunkHeader   = 'H'
	chunkKeyframe = 'K' // the state that the ticks so far have led to
	chunkJump     = 'J' // a state that something else led to: the start, a rewind, a load
	chunkTicks    = 'T'
	chunkEnd      = 'E'
)

// Header says what wrote a file.
type Header struct {
	Format         int    `cbor:"format"`
	Game           string `cbor:"game"`
	EngineRevision int    `cbor:"engineRevision"`
	GameRevision   int    `cbor:"gameRevision"`
	TickRate       int    `cbor:"tickRate"`
	// Command, if the takt command wrote the file, is the arguments that start the same game.
	Command []string `cbor:"command,omitempty"`
	// Program is the import path of the main package, which outlasts a new title or file name.
	Program string `cbor:"program,omitempty"`
}

// SameGame reports whether two headers may be of one game, in any version. All scene files count as one game.
func (h *Header) SameGame(other *Header) bool {
	if a, b := h.Command, other.Command; len(a) > 0 && len(b) > 0 {
		return a[0] == b[0] && (a[0] != "demo" || slices.Equal(a, b))
	}
	return h.Game == other.Game || h.Program != "" && h.Program == other.Program
}

// Identity returns the header that files of a world get. The main loop fills it in.
func Identity(w *ecs.World) *Header {
	h := store.Local[Header](store.Of(w))
	h.Format, h.EngineRevision, h.TickRate = Format, EngineRevision, w.TickRate()
	return h
}

var (
	// The options are valid, so there are no errors.
	compressor = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false))
		return e
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(MaxChunkSize), zstd.WithDecoderConcurrency(1))
		return d
	})
)

// Compress appends data to dst as one Zstandard frame.
func Compress(dst, data []byte) []byte { return compressor().EncodeAll(data, dst) }

// Decompress undoes Compress, up to [MaxChunkSize].
func Decompress(packed []byte) ([]byte, error) { return decompressor().DecodeAll(packed, nil) }

type chunk struct {
	kind byte
	step uint64
	body []byte // compressed
}

func appendChunk(dst []byte, kind byte, step uint64, data []byte) ([]byte, error) {
	if len(data) > MaxChunkSize {
		return dst, fmt.Errorf("the world takes over %d MiB, which is the limit", MaxChunkSize>>20)
	}
	start := len(dst)
	dst = Compress(append(dst, make([]byte, chunkHeadSize)...), data)
	head, body := dst[start:start+chunkHeadSize], dst[start+chunkHeadSize:]
	head[0] = kind
	binary.LittleEndian.PutUint64(head[1:], step)
	binary.LittleEndian.PutUint32(head[9:], uint32(len(body)))
	binary.LittleEndian.PutUint64(head[13:], checksum(head, body))
	return dst, nil
}

func checksum(head, body []byte) uint64 { return xxh3.HashSeed(body, xxh3.Hash(head[:13])) }

var (
	errChecksum = errors.New("its checksum is wrong")
	errLength   = errors.New("a chunk's length is wrong")
)

// hasEnd reports whether data closes with an end chunk, whatever that gives as its length.
func hasEnd(data []byte) bool {
	end, _ := appendChunk(nil, chunkEnd, 0, nil)
	if len(data) < len(end) {
		return false
	}
	last := data[len(data)-len(end):]
	copy(end[1:9], last[1:])
	return checksum(end, end[chunkHeadSize:]) == binary.LittleEndian.Uint64(last[13:])
}

// splitChunk returns io.ErrUnexpectedEOF for a chunk that is cut short.
func splitChunk(data []byte) (c chunk, rest []byte, err error) {
	if len(data) < chunkHeadSize || int(binary.LittleEndian.Uint32(data[9:])) > len(data)-chunkHeadSize {
		if hasEnd(data) {
			return c, nil, errLength
		}
		return c, nil, io.ErrUnexpectedEOF
	}
	end := chunkHeadSize + int(binary.LittleEndian.Uint32(data[9:]))
	c = chunk{data[0], binary.LittleEndian.Uint64(data[1:]), data[chunkHeadSize:end]}
	if checksum(data, c.body) != binary.LittleEndian.Uint64(data[13:]) {
		return c, nil, errChecksum
	}
	return c, data[end:], nil
}

func unpack[T any](c chunk) (*T, error) {
	data, err := Decompress(c.body)
	if err != nil {
		return nil, err
	}
	v := new(T)
	return v, cbor.Unmarshal(data, v)
}

func pack[T any](dst []byte, kind byte, step uint64, v *T) ([]byte, error) {
	data, err := cbor.Marshal(v)
	if err != nil {
		return dst, err
	}
	return appendChunk(dst, kind, step, data)
}

// Marshal returns a world as a save: a recording of no ticks.
func Marshal(w *ecs.World) ([]byte, error) {
	state, err := store.Of(w).Encode()
	if err != nil {
		return nil, err
	}
	out, err := pack([]byte(magic), chunkHeader, 0, Identity(w))
	if err == nil {
		out, err = pack(out, chunkJump, 0, state)
	}
	if err != nil {
		return nil, err
	}
	return appendChunk(out, chunkEnd, 0, nil)
}
