package mixer

import (
	"runtime"
	"unsafe"

	"github.com/takt3d/takt/audio/internal/decode"
)

// Remote is the way to a [Mirror] that shares no memory with the game, such as one in a page's worker.
type Remote interface {
	// Send passes on a copy of its arguments, in order.
	Send(c *Change, data []byte)
	// NextEnded returns a voice that the mirror has finished, or 0 if it knows of no more.
	NextEnded() ID
}

// Change is one call on a Mixer. It holds no pointers, so its bytes can be copied.
type Change struct {
	op       op
	voice    ID
	clip     uint64 // 0 for none
	controls Controls
	room     Room
	// These describe the frames of opFrames.
	rate, loopStart, loopEnd int
}

type op uint8

const (
	opPlay op = iota
	opSupply
	opSet
	opStop
	opSetRoom
	opFrames // a short clip comes decoded, since decoding it would hold up the mixing
	opFile   // a long one comes as its file
	opForget
)

// Forward leaves the mixing to a mirror. Call it before any sound is played.
func (m *Mixer) Forward(to Remote) { m.remote = to }

// send tells the mirror of a change, after the clip that it needs.
func (m *Mixer) send(c Change, clip *Clip) {
	if m.remote == nil {
		return
	}
	if clip != nil {
		m.sendClip(clip)
		c.clip = clip.sentAs
	}
	m.change = c
	m.remote.Send(&m.change, nil)
}

func (m *Mixer) sendClip(clip *Clip) {
	if clip.sentTo == m {
		return
	}
	m.clips++
	clip.sentTo, clip.sentAs = m, m.clips
	if clip.streamed {
		m.change = Change{op: opFile, clip: clip.sentAs}
		m.remote.Send(&m.change, clip.data)
	} else {
		m.change = Change{op: opFrames, clip: clip.sentAs, rate: clip.file.Rate, loopStart: clip.file.LoopStart, loopEnd: clip.file.LoopEnd}
		m.remote.Send(&m.change, Bytes(clip.frames))
	}
	runtime.AddCleanup(clip, func(id uint64) {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.send(Change{op: opForget, clip: id}, nil)
	}, clip.sentAs)
}

// Bytes returns the memory of some frames.
func Bytes(frames []Frame) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(frames))), len(frames)*int(unsafe.Sizeof(Frame{})))
}

func (m *Mixer) dropEnded() {
	if m.remote == nil {
		return
	}
	for id := m.remote.NextEnded(); id != 0; id = m.remote.NextEnded() {
		if v := m.find(id); v != nil {
			*v = voice{resampler: v.resampler}
		}
	}
}

// Mirror mixes what a forwarding Mixer is asked to play. It is for one goroutine.
type Mirror struct {
	mixer Mixer
	clips map[uint64]*Clip
}

// Apply repeats a change, and keeps its data.
func (r *Mirror) Apply(c *Change, data []byte) {
	if r.clips == nil {
		r.clips = map[uint64]*Clip{}
	}
	switch c.op {
	case opPlay:
		r.mixer.place(newVoice(c.voice, r.clips[c.clip], c.controls))
	case opSupply:
		r.mixer.Supply(c.voice, r.clips[c.clip], c.controls)
	case opSet:
		r.mixer.Set(c.voice, c.controls)
	case opStop:
		r.mixer.Stop(c.voice)
	case opSetRoom:
		r.mixer.SetRoom(c.room)
	case opFrames:
		frames := make([]Frame, len(data)/int(unsafe.Sizeof(Frame{})))
		copy(Bytes(frames), data)
		r.clips[c.clip] = &Clip{file: &decode.File{Rate: c.rate, LoopStart: c.loopStart, LoopEnd: c.loopEnd}, frames: frames}
	case opFile:
		file, _ := decode.Open(data) // the game has opened the same bytes
		r.clips[c.clip] = &Clip{file: file, streamed: true}
	case opForget:
		delete(r.clips, c.clip)
	}
}

// Mix fills out with the next frames, and passes ended each voice that finishes in them.
func (r *Mirror) Mix(out []Frame, ended func(ID)) {
	var before [MaxVoices]ID
	for i := range before {
		before[i] = r.mixer.voices[i].id
	}
	r.mixer.Mix(out)
	for i, id := range before {
		if id != r.mixer.voices[i].id {
			ended(id)
		}
	}
}
