package recording

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"
)

const (
	magic = "\x89Takt\r\n\x1a"
	// A chunk starts with its kind, its step, its length and the checksum of those and its body.
	chunkHeadSize = checksumAt + 8
	checksumAt    = 1 + 8 + 4
)

// The kinds of chunk.
const (
	chunkHeader   = 'H'
	chunkPiece    = 'P' // some bytes of one or more states
	chunkKeyframe = 'K' // the state that the ticks so far have led to
	chunkJump     = 'J' // a state that something else led to: the start, a rewind, a load
	chunkTicks    = 'T'
	chunkPanic    = 'X' // one tick, which never ended
	chunkEnd      = 'E'
)

// The options are valid, so there are no errors.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
			zstd.WithEncoderCRC(false), zstd.WithWindowSize(maxPieceSize))
		return e
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(MaxChunkSize), zstd.WithDecoderConcurrency(1))
		return d
	})
	// A title or a path is written as it is, even if it is not UTF-8.
	cborReader, _ = cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid}.DecMode()
)

// chunk is a chunk's head, and where in the file that is.
type chunk struct {
	offset   int64
	step     uint64
	checksum uint64
	length   uint32 // of the compressed body
	kind     byte
}

func parseHead(head []byte, offset int64) chunk {
	order := binary.LittleEndian
	return chunk{offset, order.Uint64(head[1:]), order.Uint64(head[checksumAt:]), order.Uint32(head[9:]), head[0]}
}

func (c chunk) end() int64 { return c.offset + chunkHeadSize + int64(c.length) }

func checksumSeed(head []byte) uint64 { return xxh3.Hash(head[:checksumAt]) }

func appendChunk(dst []byte, kind byte, step uint64, data []byte) []byte {
	start := len(dst)
	dst = slices.Grow(dst, chunkHeadSize+compressor().MaxEncodedSize(len(data)))
	dst = compressor().EncodeAll(data, append(dst, make([]byte, chunkHeadSize)...))
	head, body := dst[start:start+chunkHeadSize], dst[start+chunkHeadSize:]
	head[0] = kind
	binary.LittleEndian.PutUint64(head[1:], step)
	binary.LittleEndian.PutUint32(head[9:], uint32(len(body)))
	binary.LittleEndian.PutUint64(head[checksumAt:], xxh3.HashSeed(body, checksumSeed(head)))
	return dst
}

// chunkWriter writes a file. After an error it writes nothing more.
type chunkWriter struct {
	to     io.Writer
	offset int64
	buffer []byte
	err    error
}

func newChunkWriter(to io.Writer, header *Header) *chunkWriter {
	w := &chunkWriter{to: to}
	w.write([]byte(magic))
	w.pack(chunkHeader, 0, header)
	return w
}

func (w *chunkWriter) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

func (w *chunkWriter) write(data []byte) {
	if w.err == nil {
		_, w.err = w.to.Write(data)
		w.offset += int64(len(data))
	}
}

// chunk writes a chunk, and returns its offset.
func (w *chunkWriter) chunk(kind byte, step uint64, data []byte) int64 {
	offset := w.offset
	if len(data) > MaxChunkSize {
		w.fail(fmt.Errorf("a chunk takes over %d MiB, which is the limit", MaxChunkSize>>20))
	}
	if w.err == nil {
		w.buffer = appendChunk(w.buffer[:0], kind, step, data)
		w.write(w.buffer)
	}
	return offset
}

func (w *chunkWriter) pack(kind byte, step uint64, v any) {
	data, err := cbor.Marshal(v)
	w.fail(err)
	w.chunk(kind, step, data)
}

var (
	errChecksum = errors.New("its checksum is wrong")
	errLength   = errors.New("a chunk's length is wrong")
	errChanged  = errors.New("the file has changed since it was opened")
)

// checkChunk reads past the chunk at an offset, where in is. It returns io.ErrUnexpectedEOF for one that is cut short.
func (f *File) checkChunk(in *bufio.Reader, offset int64) (c chunk, err error) {
	head, err := in.Peek(chunkHeadSize)
	if err != nil && err != io.EOF {
		return c, err
	}
	if err != nil || parseHead(head, offset).end() > f.size {
		if f.hasEnd(offset) {
			return c, errLength
		}
		return c, io.ErrUnexpectedEOF
	}
	c = parseHead(head, offset)
	hash := xxh3.NewSeed(checksumSeed(head))
	_, _ = in.Discard(chunkHeadSize) // it is in the buffer
	for left := int(c.length); left > 0; {
		part, err := in.Peek(min(left, in.Size()))
		if err != nil {
			return c, err
		}
		_, _ = hash.Write(part)
		_, _ = in.Discard(len(part))
		left -= len(part)
	}
	if hash.Sum64() != c.checksum {
		return c, errChecksum
	}
	return c, nil
}

// hasEnd reports whether the file closes, past an offset, with an end chunk, whatever that gives as its length.
func (f *File) hasEnd(offset int64) bool {
	end := appendChunk(nil, chunkEnd, 0, nil)
	last, at := make([]byte, len(end)), f.size-int64(len(end))
	if _, err := f.source.ReadAt(last, max(at, offset)); err != nil {
		return false
	}
	copy(end[1:9], last[1:])
	return xxh3.HashSeed(end[chunkHeadSize:], checksumSeed(end)) == parseHead(last, 0).checksum
}

// chunkAt reads the head at an offset.
func (f *File) chunkAt(offset int64) (chunk, error) {
	var head [chunkHeadSize]byte
	_, err := f.source.ReadAt(head[:], offset)
	return parseHead(head[:], offset), err
}

// read returns a chunk's body, decompressed into the memory of buffer if that has room.
func (f *File) read(c chunk, buffer []byte) ([]byte, error) {
	packed := make([]byte, c.end()-c.offset)
	if _, err := f.source.ReadAt(packed, c.offset); err == io.EOF {
		return nil, errChanged
	} else if err != nil {
		return nil, err
	}
	if xxh3.HashSeed(packed[chunkHeadSize:], checksumSeed(packed)) != c.checksum {
		return nil, errChanged
	}
	return decompressor().DecodeAll(packed[chunkHeadSize:], buffer[:0])
}

func (f *File) unpack(c chunk, v any) error {
	data, err := f.read(c, nil)
	if err != nil {
		return err
	}
	return cborReader.Unmarshal(data, v)
}
