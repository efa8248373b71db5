package store

import (
	"cmp"
	"slices"
	"sync"
	"unsafe"
)

// Topic tells a type's events from the logs of its changes.
type Topic uint8

// The topics. All but Sent carry entities.
const (
	Sent Topic = iota
	Added
	Changed
	Removed
	topics
)

// maxUnseenTicks bounds what piles up for frames when only ticks are run.
const maxUnseenTicks = 4096

// Readers keep no cursors. An event is stamped with its tick or frame and the
// position of its sender, and a reader sees those from its previous turn up to
// this one: each exactly once, whichever of the two runs first.
type stamp struct {
	pass      uint64
	position  int32
	published bool // frames have it already
}

func (s stamp) compare(other stamp) int {
	return cmp.Or(cmp.Compare(s.pass, other.pass), cmp.Compare(s.position, other.position))
}

// Queue holds events in the order they were sent.
type Queue struct {
	Values Column
	stamps []stamp
}

func (q *Queue) push(s stamp) unsafe.Pointer {
	q.stamps = append(q.stamps, s)
	return q.Values.push(0)
}

func (q *Queue) search(s stamp) int {
	i, _ := slices.BinarySearchFunc(q.stamps, s, stamp.compare)
	return i
}

// remove drops events lo to hi-1.
func (q *Queue) remove(lo, hi int) {
	if lo < hi {
		q.Values.Type.Move(q.Values.At(lo), q.Values.At(hi), q.Values.n-hi)
		q.stamps = slices.Delete(q.stamps, lo, hi)
		q.Values.resize(len(q.stamps))
	}
}

func (q *Queue) dropBefore(pass uint64) { q.remove(0, q.search(stamp{pass: pass})) }

func (q *Queue) copyFrom(src *Queue) {
	q.stamps = append(q.stamps[:0], src.stamps...)
	q.Values.resize(src.Values.n)
	q.Values.Type.Copy(q.Values.Data, src.Values.Data, src.Values.n)
}

// channel carries one topic of one type.
type channel struct {
	typ       *Type
	topic     Topic
	ticks     Queue // simulation state
	frames    Queue
	cancelled Queue
	delivered Queue // to frames, by tick, while a rollback may yet undo them
}

type events struct {
	byKey       []*channel // by Type.ID and topic
	channels    []*channel // by type name and topic
	waiting     []*channel // those of stand-in types
	claiming    sync.Mutex // as workers may be the first to read a type
	unseenTicks int
	history     uint64 // ticks for which deliveries are remembered
	muted       bool
	matched     []bool
}

func channelKey(typ *Type, topic Topic) int { return typ.ID*int(topics) + int(topic) }

func newQueue(typ *Type, topic Topic) Queue {
	if topic != Sent {
		typ = entityType
	}
	return Queue{Values: newColumn(typ)}
}

func (w *World) channel(typ *Type, topic Topic) *channel {
	key := channelKey(typ, topic)
	if at(w.events.byKey, key) == nil {
		w.admit(typ)
		*slot(&w.events.byKey, key) = w.addChannel(typ, topic)
		if topic == Sent {
			w.claimWaiting(typ)
		}
	}
	return w.events.byKey[key]
}

func (w *World) addChannel(typ *Type, topic Topic) *channel {
	q := newQueue(typ, topic)
	c := &channel{typ, topic, q, q, q, q}
	w.events.channels = append(slices.Clip(w.events.channels), c)
	slices.SortFunc(w.events.channels, func(a, b *channel) int {
		return cmp.Or(byName(a.typ, b.typ), cmp.Compare(a.topic, b.topic))
	})
	return c
}

// existingChannel returns nil if nothing has been sent, or loaded, on a topic.
func (w *World) existingChannel(typ *Type, topic Topic) *channel {
	if w.parallel != nil {
		w.events.claiming.Lock()
		defer w.events.claiming.Unlock()
	}
	key := channelKey(typ, topic)
	if len(w.events.waiting) > 0 && topic == Sent && at(w.events.byKey, key) == nil {
		w.claimWaiting(typ)
	}
	return at(w.events.byKey, key)
}

// frameStamp is now as frames see it: ticks come before the frame's first system.
func (w *World) frameStamp() stamp {
	if w.Phase == Frame && w.Position >= firstFramePosition {
		return stamp{pass: w.Frames, position: int32(w.Position)}
	}
	return stamp{pass: w.Frames}
}

// firstFramePosition is above every position in a tick, so that a presentation
// hook which a tick caused is stamped as that tick.
const firstFramePosition = 1 << 20

// FramePosition returns the Position of a frame's nth system, from 0.
func FramePosition(n int) int { return firstFramePosition + n }

func (w *World) tickStamp() stamp {
	if w.Phase == Tick {
		return stamp{pass: w.Tick, position: int32(w.Position)}
	}
	return stamp{pass: w.Tick}
}

// pushToFrames keeps the queue sorted when a frame system itself runs ticks.
func (w *World) pushToFrames(q *Queue) unsafe.Pointer {
	s := w.frameStamp()
	if n := len(q.stamps); n > 0 && q.stamps[n-1].compare(s) > 0 {
		s = q.stamps[n-1]
	}
	return q.push(s)
}

// SendSlot sends an event and returns the slot for its value.
func (w *World) SendSlot(typ *Type) unsafe.Pointer {
	w.MustBeSerial("Send")
	c := w.channel(typ, Sent)
	if w.Phase == Tick && typ.Visual {
		w.Fail("%s is presentation, so a tick cannot send it; frames receive plain events from ticks too", typ.Name)
	}
	if w.Phase == Frame || typ.Visual {
		return w.pushToFrames(&c.frames)
	}
	return c.ticks.push(w.tickStamp())
}

// Unread returns the queue and the range in it that the running system has not seen.
func (w *World) Unread(typ *Type, topic Topic) (q *Queue, lo, hi int) {
	if w.Phase == Tick && typ.Visual {
		w.failLeak(typ)
	}
	c := w.existingChannel(typ, topic)
	switch {
	case c == nil:
		return nil, 0, 0
	case w.Phase == Frame || typ.Visual:
		return c.frames.since(w.frameStamp(), 1)
	}
	return c.ticks.since(w.tickStamp(), uint64(w.Period))
}

// Canceled is [World.Unread] for events that frames were given and a rollback took back.
func (w *World) Canceled(typ *Type) (q *Queue, lo, hi int) {
	if w.Phase == Tick {
		w.Fail("fixedUpdate cannot know of rollbacks; read cancelled events in update")
	}
	return w.channel(typ, Sent).cancelled.since(w.frameStamp(), 1)
}

func (q *Queue) since(now stamp, passes uint64) (_ *Queue, lo, hi int) {
	if now.pass >= passes {
		lo = q.search(stamp{pass: now.pass - passes, position: now.position})
	}
	return q, lo, q.search(now)
}

func (w *World) publishEvents() {
	ev := &w.events
	ev.unseenTicks++
	for _, c := range ev.channels {
		if ev.unseenTicks > maxUnseenTicks {
			c.frames.dropBefore(w.Frames + 1)
			c.cancelled.dropBefore(w.Frames + 1)
		}
		first := c.ticks.search(stamp{pass: w.Tick})
		switch {
		case ev.muted:
		case ev.history > 0 && c.topic == Sent:
			w.publishOnce(c, first)
		default:
			w.publish(c, first)
		}
		c.ticks.dropBefore(w.Tick + 1 - min(uint64(w.MaxPeriod), w.Tick+1))
	}
	if ev.unseenTicks > maxUnseenTicks {
		ev.unseenTicks = 0
	}
}

func (w *World) publish(c *channel, first int) {
	for i := first; i < len(c.ticks.stamps); i++ {
		if s := &c.ticks.stamps[i]; !s.published {
			s.published = true
			c.ticks.Values.Type.Copy(w.pushToFrames(&c.frames), c.ticks.Values.At(i), 1)
		}
	}
}

// publishEarly gives the first frame what setup sent, as a paused game has no tick to do so.
func (w *World) publishEarly() {
	for i := 0; w.Frames == 0 && i < len(w.events.channels); i++ {
		c := w.events.channels[i]
		w.publish(c, c.ticks.search(stamp{pass: w.Tick}))
	}
}

func (w *World) expireFrameEvents() {
	w.events.unseenTicks = 0
	for _, c := range w.events.channels {
		c.frames.dropBefore(w.Frames)
		c.cancelled.dropBefore(w.Frames)
	}
	w.dropIdleStandIns()
}

// Backlog returns how many events of a type are held for frames.
func (w *World) Backlog(typ *Type) int { return w.channel(typ, Sent).frames.Values.n }
