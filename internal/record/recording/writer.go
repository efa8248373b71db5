package recording

import (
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
	world       *ecs.World
	step        uint64
	keyframe    uint64 // the step of the last one
	hash        uint64 // of the state that the recording has got to
	block       []byte
	inBlock     int
	wanted      bool // a keyframe has been asked for
	keepsRecent bool
	running     bool // a tick has begun, and not ended
	panicked    bool // so the world is halfway through a tick
	err         error

	encoded chan struct{} // holds a token while a state waits to be written, so that there is one at most
	jobs    chan job
	spare   chan []byte
	result  chan error
}

type job struct {
	kind  byte
	step  uint64
	ticks []byte
	state *store.Encoded
	err   error         // of encoding the state
	done  chan struct{} // if not nil, closed once the job is written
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
	r.encoded = make(chan struct{}, 1)
	go r.write(to, *Identity(w))
	r.addState(w, chunkJump)

	s := store.Of(w)
	all := store.Local[recorders](s)
	all.list = append(all.list, r)
	if !all.hooked {
		all.hooked = true
		s.BeforeTick = append(s.BeforeTick, func() { BeginTick(w) })
		s.AfterTick = append(s.AfterTick, func() {
			if !all.manual && len(all.list) > 0 {
				NoteTick(w, inputframe.Current(w), w.Hash())
			}
		})
	}
	return r
}

// BeginTick tells w's recorders that a tick is about to run, unless they are [Manual].
func BeginTick(w *ecs.World) {
	all := store.Local[recorders](store.Of(w))
	if all.manual {
		return
	}
	NoteState(w, w)
	for _, r := range all.list {
		r.running = true
	}
}

// Manual stops a world's ticks from being recorded as they run, for netplay, which
// calls [NoteState] and [NoteTick] for those that are confirmed.
func Manual(w *ecs.World, manual bool) { store.Local[recorders](store.Of(w)).manual = manual }

// IsManual reports whether [Manual] is on, which is to say that a network match is.
func IsManual(w *ecs.World) bool { return store.Local[recorders](store.Of(w)).manual }

// WantsState reports whether a recorder of w is due a keyframe, or has not got to the state with this hash.
func WantsState(w *ecs.World, hash uint64) bool {
	return slices.ContainsFunc(store.Local[recorders](store.Of(w)).list, func(r *Writer) bool { return r.panicked || r.hash != hash || r.due() })
}

// NoteState tells w's recorders the state, held in any world, that the next tick starts from.
func NoteState(w, state *ecs.World) {
	for _, r := range store.Local[recorders](store.Of(w)).list {
		if r.wanted && r.keepsRecent && state == w {
			keepRecent(w)
		}
		if r.panicked || state.Hash() != r.hash {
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
		r.step, r.hash, r.inBlock, r.running = r.step+1, hash, r.inBlock+1, false
		if r.inBlock >= min(w.TickRate(), maxBlockSteps) {
			r.flush()
		}
	}
}

// NotePanic tells w's recorders of a tick that panicked, and returns once its input is
// written. Unless they are [Manual], it is for those that [BeginTick] has told.
func NotePanic(w *ecs.World, in *inputframe.Tick) {
	all := store.Local[recorders](store.Of(w))
	for _, r := range all.list {
		if r.running || all.manual {
			r.addPanic(in)
		}
	}
}

func (r *Writer) addPanic(in *inputframe.Tick) {
	r.flush()
	r.step, r.running, r.panicked = r.step+1, false, true
	done := make(chan struct{})
	r.jobs <- job{kind: chunkPanic, step: r.step, ticks: binary.LittleEndian.AppendUint64(in.Append(nil), 0), done: done}
	<-done
}

// Steps returns the number of ticks recorded.
func (r *Writer) Steps() uint64 { return r.step }

// WantKeyframe has the state stored before the next tick.
func (r *Writer) WantKeyframe() { r.wanted = true }

// WantRecentKeyframe is WantKeyframe for a state that the game may soon play from, which is kept in memory too.
func (r *Writer) WantRecentKeyframe() { r.wanted, r.keepsRecent = true, true }

func (r *Writer) due() bool {
	return r.wanted || r.step-r.keyframe >= uint64(KeyframeSeconds*r.world.TickRate())
}

func (r *Writer) addState(w *ecs.World, kind byte) {
	r.flush()
	r.encoded <- struct{}{}
	state, err := store.Of(w).Encode()
	r.keyframe, r.hash, r.wanted, r.panicked = r.step, w.Hash(), false, false
	r.jobs <- job{kind: kind, step: r.step, state: state, err: err}
}

func (r *Writer) flush() {
	if r.inBlock == 0 {
		return
	}
	r.jobs <- job{kind: chunkTicks, step: r.step, ticks: r.block}
	r.block, r.inBlock = nil, 0
	if len(r.spare) > 0 {
		r.block = <-r.spare
	}
}

// write stops at the first error, which leaves a file that is cut short and not one with a gap.
func (r *Writer) write(to io.Writer, header Header) {
	out := newChunkWriter(to, &header)
	pieces := newPieceIndex()
	for j := range r.jobs {
		out.fail(j.err)
		if j.kind == chunkJump || j.kind == chunkKeyframe {
			out.state(j.kind, j.step, j.state, pieces.store)
			<-r.encoded
		} else {
			out.chunk(j.kind, j.step, j.ticks)
		}
		if j.ticks != nil && len(r.spare) < cap(r.spare) {
			r.spare <- j.ticks[:0]
		}
		if j.done != nil {
			close(j.done)
		}
	}
	r.result <- out.err
}

// Close ends the recording with the final state, and returns the first error that it met.
func (r *Writer) Close() error {
	all := store.Local[recorders](store.Of(r.world))
	if !slices.Contains(all.list, r) {
		return r.err
	}
	all.list = slices.DeleteFunc(all.list, func(other *Writer) bool { return other == r })
	switch {
	case r.running && store.Of(r.world).Phase != store.Tick:
		r.addPanic(inputframe.Current(r.world))
	case r.panicked || r.running:
	case r.world.Hash() == r.hash && r.step > r.keyframe:
		r.addState(r.world, chunkKeyframe)
	case r.world.Hash() != r.hash && !all.manual:
		r.addState(r.world, chunkJump)
	}
	r.flush()
	r.jobs <- job{kind: chunkEnd, step: r.step}
	close(r.jobs)
	r.err = <-r.result
	return r.err
}
