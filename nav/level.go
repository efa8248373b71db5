package nav

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/systems"
)

// A level is the cache that keeps each surface's builder in step with the world. Write stamps and hooks say where to
// look; what a builder is given depends on the components alone.
type level struct {
	bakers, spare []*baker

	records []record // by slot
	counts  [facets]int
	mark    ext.Stamp
	pass    uint32
	// suspects may have changed.
	suspects []ecs.Entity
	// recent are the slots that last gained a facet, which are those that a rollback is likeliest to take one from.
	recent []int32
	jumped bool
}

// A record is what was last seen of an entity.
type record struct {
	entity ecs.Entity
	// frame is a digest of what it hands down to its descendants, and given of what the builders have of it, or 0.
	frame, given uint64
	pass         uint32
	has          uint16 // a bit for each facet
	// placed says that the builders have had something from it or from below it, so that its Transform matters.
	placed bool
	moving bool // its Body is not static
}

// A facet is a type of component that baking depends on.
type facet uint8

const (
	transformFacet facet = iota
	parentFacet
	colliderFacet
	bodyFacet
	characterFacet
	agentFacet
	obstacleFacet
	doorFacet
	areaFacet
	linkFacet
	ignoreFacet
	facets
)

// A watcher handles the type of one facet.
type watcher struct {
	query ecs.Query
	has   func(*ecs.World, ecs.Entity) bool
	scan  func(*level, *ecs.World)
	hook  func(*ecs.World)
}

// watch takes a test of whether a component that was there before may have changed in a way that matters.
func watch[T any](f facet, matters func(*record, *T) bool) watcher {
	return watcher{
		query: ecs.NewQuery(ecs.With[T]()), has: ecs.Has[T],
		scan: func(l *level, w *ecs.World) {
			for e, component := range ext.Written[T](w, l.mark) {
				if e.IsVisual() {
					continue
				}
				if r := l.record(e); !has(r, f) {
					r.has |= 1 << f
					l.counts[f]++
					l.noteRecent(e)
					l.suspects = append(l.suspects, e)
				} else if matters(r, component) {
					l.suspects = append(l.suspects, e)
				}
			}
		},
		hook: func(w *ecs.World) {
			ecs.OnRemove[T](w, func(w *ecs.World, e ecs.Entity) {
				if l := ext.Cache[level](w); !e.IsVisual() && ext.Slot(e) < len(l.records) {
					l.lose(l.record(e), f)
				}
			})
		},
	}
}

func always[T any](*record, *T) bool { return true }
func never[T any](*record, *T) bool  { return false }

var watchers = [facets]watcher{
	watch(transformFacet, func(r *record, _ *systems.Transform) bool { return r.placed }),
	watch(parentFacet, always[ecs.Parent]),
	watch(colliderFacet, always[systems.Collider]),
	watch(bodyFacet, func(r *record, b *systems.Body) bool { return r.moving != (b.Type != systems.StaticBody) }),
	watch(characterFacet, never[systems.Character]),
	watch(agentFacet, never[Agent]),
	watch(obstacleFacet, always[Obstacle]),
	watch(doorFacet, always[Door]),
	watch(areaFacet, always[Area]),
	watch(linkFacet, always[Link]),
	watch(ignoreFacet, never[Ignore]),
}

func watchRemovals(w *ecs.World) {
	for _, f := range watchers {
		f.hook(w)
	}
}

// Jumped implements ext.Jumper.
func (l *level) Jumped(*ecs.World) { l.jumped = true }

// record returns an entity's record, which it takes over from any other entity of the same slot.
func (l *level) record(e ecs.Entity) *record {
	slot := ext.Slot(e)
	if slot >= len(l.records) {
		l.records = append(l.records, make([]record, slot+1-len(l.records))...)
	}
	r := &l.records[slot]
	if r.entity != e {
		l.forget(r)
		r.entity = e
	}
	return r
}

func (l *level) forget(r *record) {
	for f := range facets {
		l.counts[f] -= int(r.has >> f & 1)
	}
	l.withdraw(r)
	*r = record{}
}

func (l *level) lose(r *record, f facet) {
	if has(r, f) {
		r.has &^= 1 << f
		l.counts[f]--
		l.suspects = append(l.suspects, r.entity)
	}
}

func (l *level) noteRecent(e ecs.Entity) {
	const kept = 512
	if len(l.recent) == 2*kept {
		l.recent = append(l.recent[:0], l.recent[kept:]...)
	}
	l.recent = append(l.recent, int32(ext.Slot(e)))
}

// follow gives the builders what has changed, or with all set, everything.
func (l *level) follow(w *ecs.World, all bool) {
	for _, f := range watchers {
		f.scan(l, w)
	}
	l.mark = ext.Mark(w)
	if l.jumped {
		l.findLosses(w)
	}
	for i := 0; all && i < len(l.records); i++ {
		if r := &l.records[i]; r.given != 0 {
			r.given = ^r.given | 1
			l.suspects = append(l.suspects, r.entity)
		}
	}
	l.pass++
	for _, e := range l.suspects {
		if r := &l.records[ext.Slot(e)]; r.entity == e && !w.Alive(e) {
			l.forget(r)
		} else if r.entity == e && r.pass != l.pass {
			l.review(w, e, l.inherited(w, e))
		}
	}
	l.suspects, l.jumped = l.suspects[:0], false
}

// findLosses finds the components that a jump through time took away, which no hook or stamp tells of. All that it added
// has been seen, so there are none left when the counts agree.
func (l *level) findLosses(w *ecs.World) {
	for f, watcher := range watchers {
		want := watcher.query.Count(w)
		check := func(r *record) {
			if has(r, facet(f)) && !watcher.has(w, r.entity) {
				l.lose(r, facet(f))
			}
		}
		for i := len(l.recent) - 1; i >= 0 && l.counts[f] > want; i-- {
			check(&l.records[l.recent[i]])
		}
		for i := 0; i < len(l.records) && l.counts[f] > want; i++ {
			check(&l.records[i])
		}
	}
}
