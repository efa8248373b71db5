package recording

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sort"

	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/core/value"
	"github.com/takt3d/takt/internal/record/inputframe"
)

// File is a save or a recording. It counts in steps: the ticks in the order that
// they were played, which only ever increases, where the world's own count goes
// back with a rewind.
type File struct {
	Name string
	Header
	Steps uint64
	// Damage, unless nil, says why the file ends early. What comes before that is sound.
	Damage error

	keyframes []chunk
	blocks    []chunk
}

// ErrCutShort is in the error, or the Damage, of a file that only lacks its end, as a crash leaves it.
var ErrCutShort = errors.New("it is cut short")

// Open reads a file from the disk.
func Open(path string) (*File, error) {
	file, err := os.Open(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("%s: %w", path, pathErr.Err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > MaxFileSize {
		return nil, fmt.Errorf("%s: a save or recording may be at most 2 GiB", path)
	}
	data := bytes.NewBuffer(nil)
	// The first bytes tell a wrong file before all of it is read.
	if _, err = io.CopyN(data, file, int64(len(magic))); err == nil && data.String() == magic {
		_, err = data.ReadFrom(io.LimitReader(file, MaxFileSize))
	}
	if err != nil && err != io.EOF {
		return nil, err
	}
	return Parse(path, data.Bytes())
}

// Parse reads a file's bytes, and keeps them.
func Parse(name string, data []byte) (*File, error) {
	f := &File{Name: name}
	if err := f.parse(data); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return f, nil
}

func (f *File) parse(data []byte) error {
	data, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok && !bytes.HasPrefix([]byte(magic), data) {
		return errors.New("it is not a Takt save or recording")
	}
	first, data, err := splitChunk(data)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("%w in its header", ErrCutShort)
	} else if err != nil || first.kind != chunkHeader {
		return errors.New("its header is damaged")
	}
	header, err := unpack[Header](first)
	if err != nil {
		return fmt.Errorf("its header is damaged: %w", err)
	}
	if f.Header = *header; f.Format < 1 || f.Format > Format {
		return fmt.Errorf("format version %d needs a newer Takt; this one reads up to version %d", f.Format, Format)
	}
	for ended := false; !ended && f.Damage == nil; {
		var c chunk
		if c, data, err = splitChunk(data); err == nil {
			ended, err = c.kind == chunkEnd, f.add(c)
		}
		if errors.Is(err, io.ErrUnexpectedEOF) {
			f.Damage = fmt.Errorf("%w after %d ticks", ErrCutShort, f.Steps)
		} else if err != nil {
			f.Damage = fmt.Errorf("it is damaged after %d ticks: %w", f.Steps, err)
		}
	}
	if len(f.keyframes) == 0 && f.Damage == nil {
		return errors.New("it holds no state")
	}
	return nil
}

// maxBlockSteps is a second at the highest tick rate.
const maxBlockSteps = 1000

func (f *File) add(c chunk) error {
	switch c.kind {
	case chunkJump, chunkKeyframe:
		if c.step != f.Steps {
			return value.ErrMalformed
		}
		f.keyframes = append(f.keyframes, c)
	case chunkTicks:
		// A block's step is the one after its last, so a file's length is known without unpacking it.
		if len(f.keyframes) == 0 || c.step <= f.Steps || c.step-f.Steps > maxBlockSteps {
			return value.ErrMalformed
		}
		f.blocks, f.Steps = append(f.blocks, c), c.step
	}
	return nil
}

// Keyframes returns the step of each stored state.
func (f *File) Keyframes() []uint64 {
	steps := make([]uint64, len(f.keyframes))
	for i, c := range f.keyframes {
		steps[i] = c.step
	}
	return steps
}

// keyframeBefore returns the index of the last keyframe at or before a step, or -1.
func (f *File) keyframeBefore(step uint64) int {
	return sort.Search(len(f.keyframes), func(i int) bool { return f.keyframes[i].step > step }) - 1
}

// State returns the last stored state at or before a step.
func (f *File) State(step uint64) (*store.Encoded, error) {
	i := f.keyframeBefore(step)
	if i < 0 {
		return nil, fmt.Errorf("%s: %w", f.Name, f.Damage)
	}
	state, err := unpack[store.Encoded](f.keyframes[i])
	if err != nil {
		return nil, fmt.Errorf("%s: the state after %d ticks is damaged: %w", f.Name, f.keyframes[i].step, err)
	}
	return state, nil
}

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
	data, err := Decompress(blocks[i].body)
	if err != nil {
		return fmt.Errorf("%s: the input of tick %d is damaged: %w", t.File.Name, step, err)
	}
	if t.decoder, t.next, t.end = (value.Decoder{Bytes: data}), 0, blocks[i].step; i > 0 {
		t.next = blocks[i-1].step
	}
	return nil
}
