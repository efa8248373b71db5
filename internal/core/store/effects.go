package store

import (
	"reflect"
	"slices"
	"unsafe"
)

// RememberEffects makes ticks that are run again, up to so many back, give frames
// only the events that are new, and cancel those that no longer happen. Zero
// turns it off. Either way, what was remembered is forgotten.
func (w *World) RememberEffects(ticks int) {
	w.events.history = uint64(ticks)
	for _, c := range w.events.channels {
		c.delivered.remove(0, len(c.delivered.stamps))
	}
}

// CancelEffects takes back what frames were given by the ticks from one on, which will not run again.
func (w *World) CancelEffects(from uint64) {
	for _, c := range w.events.channels {
		old := &c.delivered
		lo := old.search(stamp{pass: from})
		for i := lo; i < len(old.stamps); i++ {
			c.typ.Copy(w.pushToFrames(&c.cancelled), old.Values.At(i), 1)
		}
		old.remove(lo, len(old.stamps))
	}
}

// keyed is an event that stays the same event when its other fields change.
type keyed interface{ EffectKey() uint64 }

func (w *World) effectKey(typ *Type, ptr unsafe.Pointer) uint64 {
	if k, ok := reflect.NewAt(typ.Type, ptr).Interface().(keyed); ok {
		return k.EffectKey()
	}
	return w.hasher.Hash(typ.Plan, ptr, 1)
}

// publishOnce matches this tick's events, from first on, against those that were
// delivered when it last ran.
func (w *World) publishOnce(c *channel, first int) {
	sent, old := &c.ticks.Values, &c.delivered
	old.dropBefore(w.Tick - min(w.events.history, w.Tick))
	lo, hi := old.search(stamp{pass: w.Tick}), old.search(stamp{pass: w.Tick + 1})
	matched := append(w.events.matched[:0], make([]bool, hi-lo)...)
	w.events.matched = matched
	unmatched := 0 // the first that is; events mostly recur in order
	for first < sent.n && c.ticks.stamps[first].published {
		first++
	}
	for i := first; i < sent.n; i++ {
		key, j := w.effectKey(c.typ, sent.At(i)), unmatched
		for j < len(matched) && (matched[j] || w.effectKey(c.typ, old.Values.At(lo+j)) != key) {
			j++
		}
		if j == len(matched) {
			c.typ.Copy(w.pushToFrames(&c.frames), sent.At(i), 1)
			continue
		}
		for matched[j] = true; unmatched < len(matched) && matched[unmatched]; {
			unmatched++
		}
	}
	for j, recurred := range matched {
		if !recurred {
			c.typ.Copy(w.pushToFrames(&c.cancelled), old.Values.At(lo+j), 1)
		}
	}
	old.remove(lo, hi)
	old.insert(lo, sent, first, stamp{pass: w.Tick})
}

// insert puts copies of src's rows from first on at position i.
func (q *Queue) insert(i int, src *Column, first int, s stamp) {
	n, old := src.n-first, q.Values.n
	if n == 0 {
		return
	}
	q.Values.resize(old + n)
	q.stamps = slices.Grow(q.stamps, n)[:old+n]
	for row := old - 1; row >= i; row-- {
		q.Values.move(q.Values.At(row+n), q.Values.At(row))
		q.stamps[row+n] = q.stamps[row]
	}
	q.Values.Type.Copy(q.Values.At(i), src.At(first), n)
	for row := i; row < i+n; row++ {
		q.stamps[row] = s
	}
}

// Unhooked runs ticks that will never be drawn, without the hooks around them.
func (w *World) Unhooked(run func()) {
	before, after := w.BeforeTick, w.AfterTick
	w.BeforeTick, w.AfterTick = nil, nil
	defer func() { w.BeforeTick, w.AfterTick = before, after }()
	run()
}

// Silently runs ticks that are no part of play, as when seeking: neither frames
// nor the hooks around ticks hear of them.
func (w *World) Silently(run func()) {
	muted := w.events.muted
	w.events.muted = true
	defer func() { w.events.muted = muted }()
	w.Unhooked(run)
}

// Rehearse silently runs ticks and undoes them, using s for scratch. Only [World.Reloads] can tell afterwards.
func (w *World) Rehearse(s *Snapshot, run func()) {
	w.Save(s)
	w.Jump(func() {
		w.Silently(run)
		w.Restore(s)
	})
	w.rehearsals++
}
