package recording

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sort"

	"github.com/takt3d/takt/internal/base/atomicfile"
	"github.com/takt3d/takt/internal/base/diskpath"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/core/value"
)

// File is a save or a recording. It counts in steps: the ticks in the order that
// they were played, which only ever increases, where the world's own count goes
// back with a rewind. It keeps an index of its chunks, and reads each when it is needed.
type File struct {
	Name string
	Header
	Steps uint64
	// Damage, unless nil, says why the file ends early. What comes before that is sound.
	Damage error
	// StateLimit is the size in bytes of the largest state that is read: [MaxStateSize] at first.
	StateLimit int64

	source    io.ReaderAt
	size      int64
	keyframes []chunk
	blocks    []chunk
}

// ErrCutShort is in the error, or the Damage, of a file that only lacks its end, as a crash leaves it.
var ErrCutShort = errors.New("it is cut short")

var errForeign = errors.New("it is not a Takt save or recording")

// smallFile is the size up to which a file is kept in memory, so that a game may
// write over the recording that it is playing, as it would a best lap.
const smallFile = 16 << 20

// Open opens a file on the disk, or a pipe. Unless it is small, it stays open until Close.
func Open(path string) (*File, error) {
	source, size, err := openSource(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, diskpath.Reason(err))
	}
	return index(path, source, size)
}

func openSource(path string) (source io.ReaderAt, size int64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && info.Size() > smallFile {
		return file, info.Size(), nil
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, smallFile+1))
	if err != nil || len(start) <= smallFile || !bytes.HasPrefix(start, []byte(magic)) {
		return bytes.NewReader(start), int64(len(start)), err
	}
	spool, err := atomicfile.NewScratch() // a pipe cannot seek
	if err != nil {
		return nil, 0, err
	}
	size, err = io.Copy(spool, io.MultiReader(bytes.NewReader(start), file))
	if err != nil {
		return nil, 0, errors.Join(err, spool.Close())
	}
	return spool, size, nil
}

// Parse reads a file's bytes, and keeps them.
func Parse(name string, data []byte) (*File, error) {
	return index(name, bytes.NewReader(data), int64(len(data)))
}

func index(name string, source io.ReaderAt, size int64) (*File, error) {
	f := &File{Name: name, StateLimit: MaxStateSize, source: source, size: size}
	if err := f.scan(); err != nil {
		f.Close()
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return f, nil
}

// Close releases the file on the disk. The garbage collector does so too.
func (f *File) Close() {
	if file, ok := f.source.(io.Closer); ok {
		_ = file.Close() // it was only read
	}
}

// scan reads the file once from end to end, to check and index its chunks.
func (f *File) scan() error {
	const buffer = 64 << 10
	in := bufio.NewReaderSize(io.NewSectionReader(f.source, 0, f.size), buffer)
	start, _ := in.Peek(len(magic))
	if !bytes.HasPrefix([]byte(magic), start) {
		return errForeign
	}
	_, _ = in.Discard(len(start)) // it is in the buffer
	c, err := f.checkChunk(in, int64(len(start)))
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("%w in its header", ErrCutShort)
	} else if err != nil || c.kind != chunkHeader {
		return errors.New("its header is damaged")
	}
	if err := f.unpack(c, &f.Header); err != nil {
		return fmt.Errorf("its header is damaged: %w", err)
	}
	if f.Format < 1 || f.Format > Format {
		return fmt.Errorf("format version %d needs a newer Takt; this one reads up to version %d", f.Format, Format)
	}
	for c.kind != chunkEnd && err == nil {
		c, err = f.checkChunk(in, c.end())
		if err == nil {
			err = f.add(c)
		}
	}
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		f.Damage = fmt.Errorf("%w after %d ticks", ErrCutShort, f.Steps)
	case err != nil:
		f.Damage = fmt.Errorf("it is damaged after %d ticks: %w", f.Steps, err)
	case len(f.keyframes) == 0:
		return errors.New("it holds no state")
	}
	return nil
}

func (f *File) add(c chunk) error {
	switch c.kind {
	case chunkJump, chunkKeyframe:
		if c.step != f.Steps {
			return value.ErrMalformed
		}
		f.keyframes = append(f.keyframes, c)
	case chunkTicks, chunkPanic:
		// A block's step is the one after its last, so a file's length is known without unpacking it.
		if len(f.keyframes) == 0 || c.step <= f.Steps || c.step-f.Steps > maxBlockSteps {
			return value.ErrMalformed
		}
		f.blocks, f.Steps = append(f.blocks, c), c.step
	}
	return nil
}

// Panicked reports whether the tick that leads to a step panicked when it was recorded.
func (f *File) Panicked(step uint64) bool {
	i := sort.Search(len(f.blocks), func(i int) bool { return f.blocks[i].step >= step })
	return i < len(f.blocks) && f.blocks[i].step == step && f.blocks[i].kind == chunkPanic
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

// StateStep returns the step of the state that [File.State] gives.
func (f *File) StateStep(step uint64) uint64 { return f.keyframes[f.keyframeBefore(step)].step }

// JumpStep returns the last step, at or before one, whose state does not follow from the ticks before it.
func (f *File) JumpStep(step uint64) uint64 {
	i := f.keyframeBefore(step)
	for i > 0 && f.keyframes[i].kind != chunkJump {
		i--
	}
	return f.keyframes[i].step
}

// State returns the last stored state at or before a step.
func (f *File) State(step uint64) (*store.Encoded, error) {
	i := f.keyframeBefore(step)
	if i < 0 {
		return nil, fmt.Errorf("%s: %w", f.Name, f.Damage)
	}
	state, err := f.readState(f.keyframes[i])
	if err != nil {
		return nil, fmt.Errorf("%s: the state after %d ticks cannot be read: %w", f.Name, f.keyframes[i].step, err)
	}
	return state, nil
}
