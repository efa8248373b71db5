package physics

import (
	"fmt"
	"iter"
	"slices"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/collide"
)

// EventKind is what an event reports.
type EventKind uint64

// The kinds of event. Contact events need [ColliderDef.Events] on either collider.
const (
	// ContactBegin is two colliders coming to touch.
	ContactBegin EventKind = iota + 1
	// ContactEnd follows each ContactBegin exactly once: when the colliders are
	// 2 cm apart, or either is changed or destroyed. Sleep ends nothing.
	ContactEnd
	// ContactHit is an impact faster than [Settings.BounceSpeed].
	ContactHit
	// SensorEnter is collider B coming to overlap sensor A.
	SensorEnter
	// SensorExit follows each SensorEnter exactly once, as ContactEnd does.
	SensorExit
	// JointBreak is a joint giving way. It is already destroyed.
	JointBreak
	// OutOfBounds is body A being stopped at [Settings.Bounds].
	OutOfBounds
)

// String returns the name of the kind's constant.
func (k EventKind) String() string {
	if k < ContactBegin || k > OutOfBounds {
		return fmt.Sprintf("EventKind(%d)", uint64(k))
	}
	return [...]string{"ContactBegin", "ContactEnd", "ContactHit", "SensorEnter", "SensorExit", "JointBreak", "OutOfBounds"}[k-ContactBegin]
}

// A Party is one side of an event or contact. After a destruction its handles
// are stale, but they and the tags are still the original ones.
type Party struct {
	Body     Body
	Collider Collider // null where the event is about bodies
	// BodyTag and Tag are the body's tag and the collider's.
	BodyTag, Tag uint64
	// MaterialTag is the tag of the collider's own material.
	MaterialTag uint64
}

// An Event is something that happened in a step, or since the one before.
type Event struct {
	Kind EventKind
	A, B Party
	// Joint and JointTag are those of a JointBreak.
	Joint    Joint
	JointTag uint64
	// Point and Normal, from A to B, are those of a ContactBegin or ContactHit.
	Point, Normal geom.Vec3
	// Impulse is the push along Normal over the step, in N·s, and Speed is how fast the colliders approached, in m/s.
	Impulse, Speed float64
}

// Events returns the events of the last step, in an order that is the same on
// every run. The slice is valid until the next step; the world may be changed while reading it.
func (w *World) Events() []Event { return w.events }

func (w *World) raise(e Event) {
	if w.step.running {
		w.events = append(w.events, e)
	} else {
		w.pending.Push(e)
	}
}

func (w *World) bodyParty(id int32) Party {
	return Party{Body: w.bodyHandle(id), BodyTag: w.bodies.Items[id].tag}
}

func (w *World) party(colliderID int32) (p Party) {
	w.describeParty(&p, colliderID)
	return p
}

func (w *World) describeParty(p *Party, colliderID int32) {
	c := &w.colliders.Items[colliderID]
	p.Body, p.BodyTag = w.bodyHandle(c.body), w.bodies.Items[c.body].tag
	p.Collider, p.Tag, p.MaterialTag = w.colliderHandle(colliderID), c.tag, uint64(c.materialTag)
}

func (w *World) contactEvent(kind EventKind, c *contact) Event {
	a, b := c.colliders[0], c.colliders[1]
	if w.colliders.Items[b].flags&isSensor != 0 {
		a, b = b, a
	}
	return Event{Kind: kind, A: w.party(a), B: w.party(b)}
}

// endContact raises the event that a contact owes, if any.
func (w *World) endContact(id int32) {
	c := &w.contacts.Items[id]
	if c.flags&hasBegun == 0 {
		return
	}
	w.contacts.Mut(id).flags &^= hasBegun | hitLastStep
	if c.flags&senses != 0 {
		w.raise(w.contactEvent(SensorExit, c))
	} else {
		w.raise(w.contactEvent(ContactEnd, c))
	}
}

// reportContacts raises begin and hit events. Having a manifold is not yet touching: it may be 2 cm early.
func (w *World) reportContacts() {
	for i, id := range w.plan.watched {
		c, before := &w.contacts.Items[id], &w.step.approaches[i]
		if c.flags&reports == 0 {
			continue
		}
		impulse, separation := w.pressure(c)
		impulse += before.impulse
		begins := c.flags&hasBegun == 0 && (impulse > 0 || separation < collide.Slop)
		hits := impulse > 0 && before.speed > w.settings.Items[0].bounceSpeed
		if begins || hits {
			e := w.contactEvent(ContactBegin, c)
			e.Point, e.Normal, e.Impulse, e.Speed = before.point, before.normal, impulse, max(before.speed, 0)
			if begins {
				w.raise(e)
			}
			if e.Kind = ContactHit; hits && c.flags&hitLastStep == 0 {
				w.raise(e)
			}
		}
		if flags := c.flags&^hitLastStep | flag(begins, hasBegun) | flag(hits, hitLastStep); flags != c.flags {
			w.contacts.Mut(id).flags = flags
		}
	}
}

// pressure returns a contact's impulse over its last step, and its least separation.
func (w *World) pressure(c *contact) (impulse, separation float64) {
	separation = maxMagnitude
	for slot := c.patch; slot != 0; slot = w.patches.Items[slot].next {
		m := &w.manifolds.Items[slot]
		impulse += float64(m.StepImpulse)
		for _, state := range m.States {
			separation = min(separation, float64(state.Separation))
		}
	}
	return impulse, separation
}

func (w *World) reportEscapes() {
	space := w.spaces[0]
	for _, other := range w.spaces[1:] {
		space.escaped, other.escaped = append(space.escaped, other.escaped...), other.escaped[:0]
	}
	slices.Sort(space.escaped)
	for _, id := range space.escaped {
		w.raise(Event{Kind: OutOfBounds, A: w.bodyParty(id), Point: w.bodies.Items[id].pose.Position})
	}
	space.escaped = space.escaped[:0]
}

// A Contact is a patch where two colliders touch, or are within 2 cm of it.
type Contact struct {
	// A is the body that was asked about.
	A, B Party
	// Normal points from A to B.
	Normal geom.Vec3
	// The first Count of Points are in world space, each with its separation in metres: negative for overlap.
	Points      [4]geom.Vec3
	Separations [4]float64
	Count       int
	// Impulse is the push along Normal over the last step in which it was awake, in N·s, not counting a bounce.
	Impulse float64
}

// Contacts yields a body's contacts. Do not change the world meanwhile.
func (w *World) Contacts(b Body) iter.Seq[Contact] {
	return func(yield func(Contact) bool) {
		more := true
		w.eachContact(w.bodySlot(b), func(id int32, side int) {
			c := &w.contacts.Items[id]
			for slot := c.patch; slot != 0 && more; slot = w.patches.Items[slot].next {
				more = yield(w.describeContact(c, slot, side))
			}
		})
	}
}

func (w *World) describeContact(c *contact, slot int32, side int) Contact {
	m := &w.manifolds.Items[slot]
	out := Contact{
		A: w.party(c.colliders[side]), B: w.party(c.colliders[1-side]),
		Normal: vec64(&m.Normal), Count: int(w.patches.Items[slot].count), Impulse: float64(m.StepImpulse),
	}
	if side == 1 {
		out.Normal = out.Normal.Neg()
	}
	centre := w.centreOf(w.colliders.Items[c.colliders[1]].body)
	for i := range out.Count {
		out.Points[i], out.Separations[i] = centre.Add(vec64(&m.Points[i].Anchor)), float64(m.States[i].Separation)
	}
	return out
}

// Sensed yields the colliders inside a sensor: those that have entered and not
// left. Given a solid collider, it yields the sensors that it is in. Do not change the world meanwhile.
func (w *World) Sensed(sensor Collider) iter.Seq[Party] {
	return func(yield func(Party) bool) {
		for e := w.colliders.Items[w.colliderSlot(sensor)].contact; e != 0; {
			c := &w.contacts.Items[e.slot()]
			if c.flags&(senses|hasBegun) == senses|hasBegun && !yield(w.party(c.colliders[1-e.side()])) {
				return
			}
			e = c.next[e.side()]
		}
	}
}
