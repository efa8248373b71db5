package body

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/base/pool"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/core/value"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/profile"
	"github.com/takt3d/takt/systems/transform"
)

var writeBackLabel = profile.NewLabel("physics", "write back")

// poseWriter copies the bodies that a step moved into their components. Workers write the values, and note the chunks
// for the caller to stamp.
type poseWriter struct {
	*bridge
	notes []writerNotes // by worker
}

type writerNotes struct {
	chunks []tableRow
	// kin are the bodies with a parent, or with a body or collider below them.
	kin []relative
	_   [80]byte // keeps workers off each other's cache lines
}

type tableRow struct {
	table *store.Table
	row   int
}

type relative struct {
	entity store.Entity
	pose   geom.Pose
	depth  int
}

// Run implements pool.Job.
func (p *poseWriter) Run(lo, hi, worker int) {
	var (
		notes      = &p.notes[worker]
		last       tableRow
		m          physics.Motion
		transforms []transform.Transform
		bodies     []Body
		nested     bool
		walks      bool
	)
	for i := lo; i < hi; i++ {
		p.world.Moved(i, &m)
		e := store.Entity(m.Tag)
		table, row := p.store.Locate(e)
		if table == nil {
			continue
		}
		if table != last.table {
			transforms, bodies = store.Rows[transform.Transform](table.Column(transformType)), store.Rows[Body](table.Column(bodyType))
			nested, last = table.Column(parentType) != nil, tableRow{table, -1}
			walks = table.Column(characterType) != nil
		}
		if bodies == nil || transforms == nil || walks && m.Body != linkOf(&p.solids, e).body {
			continue // a character's body
		}
		if chunk := row &^ (store.ChunkLen - 1); chunk != last.row {
			last.row = chunk
			notes.chunks = append(notes.chunks, last)
		}
		bodies[row].Velocity, bodies[row].AngularVelocity = m.Velocity, m.AngularVelocity
		if !nested {
			transforms[row].Position, transforms[row].Rotation = m.Pose.Position, m.Pose.Rotation
		}
		if nested || p.isWatched(e) {
			notes.kin = append(notes.kin, relative{entity: e, pose: m.Pose})
		}
	}
}

// writeBack gives the components what the step did.
func (b *bridge) writeBack() {
	defer b.ecs.Profiler().Begin(writeBackLabel).End()
	const bodiesPerWorker = 1024
	p, moved := &b.writer, b.world.MovedCount()
	workers := max(1, min(b.ecs.Workers(), pool.MaxWorkers, moved/bodiesPerWorker)) //takt:allow any number gives the same result
	if p.bridge = b; len(p.notes) < workers {
		p.notes = make([]writerNotes, workers)
	}
	pool.For(workers, moved, bodiesPerWorker/2, p)

	now, kin := b.store.Now(), p.notes[0].kin[:0]
	for i := range p.notes {
		notes := &p.notes[i]
		for _, chunk := range notes.chunks {
			chunk.table.Column(transformType).Touch(chunk.row, now)
			chunk.table.Column(bodyType).Touch(chunk.row, now)
		}
		kin, notes.chunks, notes.kin = append(kin, notes.kin...), notes.chunks[:0], notes.kin[:0]
	}
	p.notes[0].kin = kin[:0]

	// These writes are physics' own, so they need no look. Those to relatives come after the mark, since they carry along
	// whatever hangs below.
	b.stepMark = b.store.Mark()
	b.syncMark = b.stepMark
	b.beginPass()
	for i := range kin {
		if parent := b.parentOf(kin[i].entity); parent != 0 {
			kin[i].depth = 1 + b.ancestor(parent).depth
		}
	}
	slices.SortFunc(kin, func(a, b relative) int { return cmp.Compare(a.depth, b.depth) })
	for i := range kin {
		b.place(kin[i].entity, kin[i].pose)
	}
}

// A PhysicsEvent is a contact beginning, ending or hitting hard, a collider entering or leaving a sensor, a joint
// breaking, or a body reaching the world's bounds. Read them with [ecs.Events]: they come in the same order on every
// run. Contacts need [Collider.Events] on either side. Every begin or enter gets exactly one end or exit, even if an
// entity is despawned, so the entities may be gone.
type PhysicsEvent struct {
	Kind physics.EventKind
	// A and B are the two sides. A is the sensor, or the body that is out of bounds.
	A, B Touch
	// Joint is the entity whose [Joint] broke, and has been taken off it.
	Joint ecs.Entity
	// Point and Normal, from A to B, are those of a begin or a hit.
	Point, Normal geom.Vec3
	// Impulse is the push along Normal, in N·s, and Speed how fast the two approached, in m/s.
	Impulse, Speed float64
}

// A Touch names a collider in an event or a query's result.
type Touch struct {
	// Entity has the [Collider] or [Character], and Body is the entity that moves it: the same one, or an ancestor.
	Entity, Body ecs.Entity
	// Tag is [Collider.Tag], or in a query the tag of the triangle's material if it has one.
	Tag uint32
}

func touchOf(p physics.Party) Touch {
	return Touch{ecs.Entity(cmp.Or(p.Tag, p.BodyTag)), ecs.Entity(p.BodyTag), uint32(p.MaterialTag)}
}

// Other returns the side of the event that is not e's, and whether e is on either, as a collider or as a body.
func (p PhysicsEvent) Other(e ecs.Entity) (Touch, bool) {
	if p.A.Entity == e || p.A.Body == e {
		return p.B, true
	}
	return p.A, p.B.Entity == e || p.B.Body == e
}

// EffectKey makes an impact that a rollback only shifts a little count as the same one.
func (p PhysicsEvent) EffectKey() uint64 {
	return value.Mix(value.Mix(uint64(p.Kind), uint64(p.Joint)), value.Mix(uint64(p.A.Entity), uint64(p.B.Entity)))
}

func init() { ecs.Register[PhysicsEvent]() }

func (b *bridge) sendEvents() {
	for _, e := range b.world.Events() {
		ecs.Send(b.ecs, PhysicsEvent{e.Kind, touchOf(e.A), touchOf(e.B), ecs.Entity(e.JointTag), e.Point, e.Normal, e.Impulse, e.Speed})
		if e.Kind == physics.JointBreak {
			ecs.Remove[Joint](b.ecs.Defer(), ecs.Entity(e.JointTag))
		}
		if e.Kind == physics.OutOfBounds {
			b.checkPlacing(store.Entity(e.A.BodyTag), e.Point)
		}
	}
}

// checkPlacing reports a stopped body that was put outside the bounds. One that got there by moving is still inside.
func (b *bridge) checkPlacing(e store.Entity, position geom.Vec3) {
	if bounds := b.world.Settings().Bounds; !bounds.Contains(position) {
		b.refuse(e, "transform", fmt.Errorf("position is %v, outside the physics bounds of %v to %v, so the body cannot move", position, bounds.Min, bounds.Max))
	}
}
