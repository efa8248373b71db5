package anim

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems/body"
	"github.com/takt3d/takt/systems/internal/rig"
	"github.com/takt3d/takt/systems/transform"
)

// Bone goes on a child of an entity with a [TickAnimator] or an [AnimationController], and sets its Transform on each tick to
// that of a node. It is a socket for a weapon, a collider or a [HitBox].
type Bone struct {
	Node   string    `scene:"short"`
	Offset geom.Vec3 // in the node's space
}

// HitBox goes beside a [Bone], and sends [Struck] for each thing that it meets, once in a swing. It is swept from
// one tick to the next, so a fast blade misses nothing. It needs no collider, and never hits its own animator's entity.
// It hits nothing while that is a [Ragdoll] that has not begun to recover.
type HitBox struct {
	Shape physics.Shape // a convex one, at the Bone
	// It is live while this clip plays, from From to To seconds. An empty Clip is any, and a zero To is the clip's end.
	Clip     string
	From, To float64
	// SkipLayers leaves out colliders, as in a query's Filter.
	SkipLayers uint32

	last   geom.Pose // in the world; zero before its first tick
	swing  swing
	struck []ecs.Entity
}

// A swing is one pass through a clip.
type swing struct {
	clip  string
	take  int
	loops float64
}

// Validate refuses a hit box that could not hit.
func (h *HitBox) Validate() error {
	switch h.Shape.Kind() {
	case physics.ShapeNone, physics.ShapeMesh, physics.ShapeHeightField:
		return errors.New(`it needs a convex "shape", as in {"capsule": {"radius": 0.1, "height": 1}}`)
	default:
		if !(h.From >= 0 && (h.To == 0 || h.To >= h.From)) {
			return errors.New(`"from" and "to" are seconds into the clip, in that order`)
		}
		return h.Shape.Validate()
	}
}

// Struck is sent in fixedUpdate when a [HitBox] meets something.
type Struck struct {
	// Attacker has the animator, and HitBox the component.
	Attacker, HitBox ecs.Entity
	Target           body.Touch
	// Point is where the hit box's centre was.
	Point geom.Vec3
}

// bonePlace is a Bone of an actor, and where the tick has put it.
type bonePlace struct {
	entity ecs.Entity
	node   int
	offset geom.Vec3
	pose   geom.Pose // in the actor's space
}

func (b *bonePlace) take(nodes []rig.Matrix) {
	at := nodes[b.node].Affine()
	b.pose = geom.Pose{Position: at.Point(b.offset), Rotation: at.Transform().Rotation}
}

const (
	// maxSweepSteps bounds the cost of a thin shape that moves fast.
	maxSweepSteps = 64
	// maxSweep is the metres in a tick beyond which a move is taken for a teleport.
	maxSweep = 10
)

// window returns the swing that a mix is in, and the part of the tick, from 0 to 1, in which the hit box is live.
func (h *HitBox) window(m *mix) (in swing, start, end float64, live bool) {
	for _, l := range slices.Backward(m.layers) {
		for _, t := range m.tracks[l.first:l.end] {
			if l.weight == 0 || !t.newest || t.clip == nil || h.Clip != "" && t.name != h.Clip {
				continue
			}
			loops, to := splitTime(t.clip, t.once, t.time)
			from, last := to-(t.time-t.from), cmp.Or(h.To, t.clip.Duration)
			if from < 0 && to < h.From && !t.once { // the loop has wrapped, so only the end of the last pass can be in the window
				loops, from, to = loops-1, from+t.clip.Duration, to+t.clip.Duration
			}
			switch {
			case max(from, to) < h.From || min(from, to) > last || from == to && t.once && to == t.clip.Duration:
			case from == to:
				return swing{t.name, t.take, loops}, 0, 1, true
			default:
				a, b := geom.Clamp((h.From-from)/(to-from), 0, 1), geom.Clamp((last-from)/(to-from), 0, 1)
				return swing{t.name, t.take, loops}, min(a, b), max(a, b), true
			}
		}
	}
	return swing{}, 0, 0, false
}

// sweep tests the shape at steps of no more than half its thickness. Between ticks the bone
// moves straight and turns steadily, so the far end of a blade follows its arc.
func (s *stage) sweep(w *ecs.World, a *actor, b *bonePlace, h *HitBox) {
	if err := h.Validate(); err != nil {
		ext.Warnf(w, "%s: anim.hitBox: %w", ext.Label(w, b.entity), err)
		return
	}
	place := transform.WorldTransform(w, b.entity)
	from, to := h.last, place.Pose()
	if !to.IsFinite() {
		return
	}
	if from == (geom.Pose{}) || from.Position.Dist(to.Position) > maxSweep {
		from = to
	}
	now, start, end, live := h.window(&a.mix)
	h.last = to
	if now != h.swing {
		h.swing, h.struck = now, h.struck[:0]
	}
	if !live || !body.HasPhysics(w) || isLimp(w, a.entity) {
		return
	}
	size, offset := h.Shape.Size(), b.offset.Mul(place.Scale)
	turn := 2 * geom.Acos(min(math.Abs(from.Rotation.Dot(to.Rotation)), 1))
	travel := from.Position.Dist(to.Position) + float64(turn*size.Len())
	steps := max(geom.ToInt(min(math.Ceil(travel/min(size.X, size.Y, size.Z)*2), maxSweepSteps)), 1)
	pivot, pivotNow := from.Apply(offset.Neg()), to.Apply(offset.Neg())
	for step := range steps + 1 {
		fraction := geom.Lerp(start, end, float64(step)/float64(steps))
		at := geom.Pose{Position: pivot.Lerp(pivotNow, fraction), Rotation: from.Rotation.Slerp(to.Rotation, fraction)}
		at.Position = at.Apply(offset)
		s.touches = body.Overlap(w, h.Shape, at, body.Filter{SkipLayers: h.SkipLayers, Skip: a.entity}, s.touches[:0])
		for _, touch := range s.touches {
			if target := actorOf(w, touch); target != a.entity && !slices.Contains(h.struck, target) {
				h.struck = append(h.struck, target)
				ecs.Send(w, Struck{a.entity, b.entity, touch, at.Position})
			}
		}
	}
}

// actorOf returns what a hit counts against: a collider's body, or the entity whose bone or limb it is.
func actorOf(w *ecs.World, touch body.Touch) ecs.Entity {
	if l, ok := ecs.Try[Limb](w, touch.Entity); ok {
		return l.Owner
	}
	for _, e := range [2]ecs.Entity{touch.Entity, touch.Body} {
		if parent, ok := ecs.Try[ecs.Parent](w, e); ok && ecs.Has[Bone](w, e) {
			return parent.Target()
		}
	}
	return cmp.Or(touch.Body, touch.Entity)
}
