package recording

import (
	"cmp"
	"encoding/binary"
	"io"
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/record/inputframe"
)

// KeyframeSeconds is the simulated time between stored states.
const KeyframeSeconds = 10

// Writer records a world's ticks. Each simulated second is compressed and written
// as it ends, by a goroutine of its own, so that a crash loses only the last.
type Writer struct {
	world    *ecs.World
	step     uint64
	keyframe uint64 // the step of the last one
	hash     uint64 // of the state that the recording has got to
	block    []byte
	inBlock  int
	err      error

	jobs   chan job
	spare  chan []byte
	result chan error
}

type job struct {
	kind  byte
	step  uint64
	ticks []byte
	state *store.Encoded
}

// recorders are the writers of one world.
type recorders struct {
	list   []*Writer
	hooked bool
	manual bool
}

// Start records a world from its present state, until Close.
func Start(w *ecs.World, to io.Writer) *Writer {
	const queue = 4
	r := &Writer{world: w, jobs: make(chan job, queue), spare: make(chan []byte, queue+2), result: make(chan error, 1)}
	go r.write(to, *Identity(w))
	r.addState(w, chunkJump)

	s := store.Of(w)
	all := store.Local[recorders](s)
	if all.list = append(all.list, r); !all.hooked {
		all.hooked = true
		s.BeforeTick = append(s.BeforeTick, func() {
			if !all.manual {
				NoteState(w, w)
			}
		})
		s.AfterTick = append(s.AfterTick, func() {
			if !all.manual && len(all.list) > 0 {
				NoteTick(w, inputframe.Current(w), w.Hash())
			}
		})
	}
	return r
}

// Manual stops a world's ticks from being recorded as they run, for netplay, which
// calls [NoteState] and [NoteTick] for those that are confirmed.
func Manual(w *ecs.World, manual bool) { store.Local[recorders](store.Of(w)).manual = manual }

// IsManual reports whether [Manual] is on, which is to say that a network match is.
func IsManual(w *ecs.World) bool { return store.Local[recorders](store.Of(w)).manual }

// WantsState reports whether a recorder of w is due a keyframe, or has not got to the state with this hash.
func WantsState(w *ecs.World, hash uint64) bool {
	return slices.ContainsFunc(store.Local[recorders](store.Of(w)).list, func(r *Writer) bool { return r.hash != hash || r.due() })
}

// NoteState tells w's recorders the state, held in any world, that the next tick starts from.
func NoteState(w, state *ecs.World) {
	for _, r := range store.Local[recorders](store.Of(w)).list {
		if state.Hash() != r.hash {
			r.addState(state, chunkJump)
		} else if r.due() {
			r.addState(state, chunkKeyframe)
		}
	}
}

// NoteTick tells w's recorders of a tick, and the hash that it led to.
func NoteTick(w *ecs.World, in *inputframe.Tick, hash uint64) {
	for _, r := range store.Local[recorders](store.Of(w)).list {
		r.block = binary.LittleEndian.AppendUint64(in.Append(r.block), hash)
		if r.step, r.hash, r.inBlock = r.step+1, hash, r.inBlock+1; r.inBlock >= w.TickRate() {
			r.flush()
		}
	}
}

func (r *Writer) due() bool { return r.step-r.keyframe >= uint64(KeyframeSeconds*r.world.TickRate()) }

func (r *Writer) addState(w *ecs.World, kind byte) {
	r.flush()
	state, err := store.Of(w).Encode()
	if r.keyframe, r.hash, r.err = r.step, w.Hash(), cmp.Or(r.err, err); err == nil {
		r.jobs <- job{kind: kind, step: r.step, state: state}
	}
}

func (r *Writer) flush() {
	if r.inBlock == 0 {
		return
	}
	r.jobs <- job{kind: chunkTicks, step: r.step, ticks: r.block}
	if r.block, r.inBlock = nil, 0; len(r.spare) > 0 {
		r.block = <-r.spare
	}
}

func (r *Writer) write(to io.Writer, header Header) {
	out, err := pack([]byte(magic), chunkHeader, 0, &header)
	for j := range r.jobs {
		if err == nil && j.state != nil {
			out, err = pack(out, j.kind, j.step, j.state)
		} else if err == nil {
			out, err = appendChunk(out, j.kind, j.step, j.ticks)
		}
		if err == nil {
			_, err = to.Write(out)
		}
		if out = out[:0]; j.ticks != nil && len(r.spare) < cap(r.spare) {
			r.spare <- j.ticks[:0]
		}
	}
	r.result <- err
}

// Close ends the recording with the final state, and returns the first error that it met.
func (r *Writer) Close() error {
	all := store.Local[recorders](store.Of(r.world))
	if !slices.Contains(all.list, r) {
		return r.err
	}
	all.list = slices.DeleteFunc(all.list, func(other *Writer) bool { return other == r })
	switch hash := r.world.Hash(); {
	case hash == r.hash && r.step > r.keyframe:
		r.addState(r.world, chunkKeyframe)
	case hash != r.hash && !all.manual:
		r.addState(r.world, chunkJump)
	}
	r.flush()
	r.jobs <- job{kind: chunkEnd, step: r.step}
	close(r.jobs)
	r.err = cmp.Or(r.err, <-r.result)
	return r.err
}
