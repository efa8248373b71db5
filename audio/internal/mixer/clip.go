package mixer

import (
	"errors"
	"math"

	"github.com/takt3d/takt/audio/internal/decode"
)

// Frame is a left and a right sample, from -1 to 1.
type Frame = decode.Frame

const (
	// MaxFileSize bounds a sound's file, in bytes.
	MaxFileSize = 256 << 20
	// streamBeyond is the seconds above which a sound stays compressed, and is decoded as it plays.
	streamBeyond = 10
)

// Clip is a sound, ready to play any number of times at once.
type Clip struct {
	file     *decode.File
	frames   []Frame // if it is short
	streamed bool
	data     []byte // the file
	sentTo   *Mixer // whose Mirror has a copy
	sentAs   uint64
}

// Decode reads a sound file, and keeps its bytes.
func Decode(data []byte) (*Clip, error) {
	file, err := decode.Open(data)
	if err != nil {
		return nil, err
	}
	clip, stream := &Clip{file: file, data: data}, file.Stream()
	for len(clip.frames) <= streamBeyond*file.Rate {
		n := len(clip.frames)
		if clip.frames, err = stream.Read(clip.frames); err != nil {
			return nil, err
		}
		if len(clip.frames) == 0 {
			return nil, errors.New("it holds no sound")
		}
		if len(clip.frames) == n {
			return clip, nil
		}
	}
	return &Clip{file: file, streamed: true, data: data}, nil
}

// MemorySize returns the bytes that it holds.
func (c *Clip) MemorySize() int64 { return int64(len(c.data)) + 8*int64(cap(c.frames)) }

// A pass is a place in a clip.
type pass struct {
	stream       *decode.Stream // nil for a short clip
	left, buffer []Frame
	at           int // the frame that left starts with
}

func (p *pass) restart(c *Clip) {
	p.stream, p.left, p.at = nil, c.frames, 0
	if c.streamed {
		p.stream = c.file.Stream()
	}
}

// take returns up to n frames, and none at the end.
func (p *pass) take(n int) []Frame {
	if len(p.left) == 0 && p.stream != nil {
		p.buffer, _ = p.stream.Read(p.buffer[:0]) // damage ends it
		p.left = p.buffer
	}
	frames := p.left[:min(n, len(p.left))]
	p.left, p.at = p.left[len(frames):], p.at+len(frames)
	return frames
}

func (p *pass) skipTo(frame int) {
	for p.at < frame && len(p.take(frame-p.at)) > 0 {
	}
}

// cursor reads a clip, round its loop. A stream cannot seek, so a second pass works its
// way to the start of the loop while the first plays, and the seam costs no more than any other moment.
// A loop that is too short for that is kept as it first plays.
type cursor struct {
	clip       *Clip
	now, next  pass
	start, end int // of the loop; an end of 0 is the clip's
	kept       []Frame
	inKept     bool // now reads kept, and next waits at the loop's end
}

func newCursor(c *Clip, loopStart, loopEnd float64) cursor {
	frame := func(seconds float64) int { return int(min(seconds*float64(c.file.Rate)+0.5, math.MaxInt32)) }
	cur := cursor{clip: c, start: c.file.LoopStart, end: c.file.LoopEnd}
	if loopStart > 0 || loopEnd > 0 {
		cur.start, cur.end = frame(max(loopStart, 0)), frame(max(loopEnd, 0))
	}
	if cur.end <= cur.start {
		cur.end = 0
	}
	cur.now.restart(c)
	cur.next.restart(c)
	return cur
}

// seekAhead is how many frames the second pass goes for each that is played.
const seekAhead = 8

// maxKept is the seconds of the longest loop that is kept.
const maxKept = 30

// keep takes the frames that were just read, if they carry on from those that it has.
func (c *cursor) keep(frames []Frame) {
	most, from := min(c.start/seekAhead, maxKept*c.clip.file.Rate), c.start+len(c.kept)-(c.now.at-len(frames))
	if c.now.stream != nil && c.end-c.start <= most && len(c.kept) <= most && from >= 0 && from < len(frames) {
		c.kept = append(c.kept, frames[from:]...)
	}
}

// read returns up to n frames, and none at the end.
func (c *cursor) read(n int, loop bool) []Frame {
	if !loop {
		if c.inKept && len(c.now.left) == 0 {
			c.now, c.next, c.inKept = c.next, pass{}, false
			c.next.restart(c.clip)
		}
		return c.now.take(n)
	}
	c.next.skipTo(min(c.start, c.next.at+seekAhead*n))
	for range 3 {
		most := n
		if c.end > 0 {
			most = max(min(n, c.end-c.now.at), 0)
		}
		if frames := c.now.take(most); len(frames) > 0 {
			c.keep(frames)
			return frames
		}
		if len(c.kept) > 0 && c.start+len(c.kept) == c.now.at {
			if !c.inKept {
				c.next, c.inKept = c.now, true
			}
			c.now = pass{left: c.kept, at: c.start}
			continue
		}
		if c.now.at <= c.start { // the loop would start past the end, so all of it repeats
			c.start, c.end = 0, 0
			c.next.restart(c.clip)
		}
		c.next.skipTo(c.start)
		c.now, c.next = c.next, c.now
		c.next.restart(c.clip)
	}
	return nil
}
