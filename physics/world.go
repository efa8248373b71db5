package physics

import (
	"fmt"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/base/pool"
	"github.com/takt3d/takt/physics/internal/collide"
	"github.com/takt3d/takt/physics/internal/layout"
	"github.com/takt3d/takt/profile"
)

// Settings are a world's laws. Start from [DefaultSettings].
type Settings struct {
	// Gravity is in m/s².
	Gravity geom.Vec3
	// Substeps divides each step, from 1 to 64. More make stacks and joints stiffer, at a proportional cost.
	Substeps int
	// Iterations is the number of solver iterations in a substep, from 1 to 64. Raise Substeps first.
	Iterations int
	// Sleep lets islands of bodies that have rested for half a second stop costing anything.
	Sleep bool
	// Bounds is where bodies may go. One that would leave is stopped, with an [OutOfBounds] event.
	Bounds geom.AABB
	// MaxSpeed limits dynamic bodies, in m/s.
	MaxSpeed float64
	// BounceSpeed is the least approach speed, in m/s, that bounces or raises a [ContactHit].
	BounceSpeed float64
}

// DefaultSettings returns Earth's gravity, 4 substeps of 1 iteration, sleep, and
// bounds 1,000 km from the origin.
func DefaultSettings() Settings {
	return Settings{
		Gravity: geom.V(0, -9.81, 0), Substeps: 4, Iterations: 1, Sleep: true,
		Bounds: geom.AABB{}.Expand(1e6), MaxSpeed: 1000, BounceSpeed: 1,
	}
}

func (s *Settings) check() error {
	var c checker
	c.vector("gravity", s.Gravity)
	c.within("substeps", float64(s.Substeps), 1, 64)
	c.within("iterations", float64(s.Iterations), 1, 64)
	c.pose("bounds' least ", geom.PoseAt(s.Bounds.Min))
	c.pose("bounds' greatest ", geom.PoseAt(s.Bounds.Max))
	if size := s.Bounds.Size(); !(min(size.X, size.Y, size.Z) > 0) {
		c.fail("bounds are %v, but must have a volume: start from DefaultSettings", s.Bounds)
	}
	c.within("maxSpeed", s.MaxSpeed, 1e-3, 1e6)
	c.nonNegative("bounceSpeed", s.BounceSpeed)
	return c.err
}

type settingsRecord struct {
	gravity               geom.Vec3
	bounds                geom.AABB
	maxSpeed, bounceSpeed float64
	lastSubstep           float64 // s: what the stored impulses were accumulated over
	substeps, iterations  int32
	sleep, strainClock    uint16
	sensors               int32 // how many colliders are
}

// A World holds bodies and moves them. It is not safe for use by several
// goroutines at once, except that any number may read and query between changes.
//
// A method given a handle whose object is gone panics, unless it destroys.
type World struct {
	state
	geometrySlots map[*collide.Data]int32

	workers  int
	recorder *profile.Recorder

	// The rest is working memory, or the results of the last step.
	step    stepper
	plan    plan
	spaces  []*workspace
	events  []Event
	moved   []int32 // bodies
	copying copyJob
	walking walkJob

	unweighed []int32 // bodies whose mass is due to be derived
	previous  []int32 // by collider: a guess at the one before it on its body
}

// NewWorld returns an empty world with one worker.
func NewWorld(settings Settings) (*World, error) {
	w := &World{workers: 1, geometrySlots: map[*collide.Data]int32{}}
	w.settings.Push(settingsRecord{})
	w.bodies.Push(body{pose: geom.PoseAt(geom.Vec3{})})
	w.colliders.Take()
	w.offsets.Take()
	w.surfaces.Take()
	w.geometry.Take()
	w.shapes = make([]collide.Shape, 1)
	w.movers.Take()
	w.motions.Push(motion{})
	w.masses.Push(layout.Mass{})
	w.contacts.Take()
	w.patches.Take()
	w.manifolds.Push(layout.Manifold{})
	w.joints.Take()
	w.jointRecords.Push(layout.Joint{})
	w.drives.Take()
	if err := w.SetSettings(settings); err != nil {
		return nil, err
	}
	return w, nil
}

// Settings returns the world's settings.
func (w *World) Settings() Settings {
	r := &w.settings.Items[0]
	return Settings{
		Gravity: r.gravity, Substeps: int(r.substeps), Iterations: int(r.iterations), Sleep: r.sleep != 0,
		Bounds: r.bounds, MaxSpeed: r.maxSpeed, BounceSpeed: r.bounceSpeed,
	}
}

// SetSettings changes the settings. Changing gravity or the bounds, or turning sleep off, wakes every body.
func (w *World) SetSettings(s Settings) error {
	if err := s.check(); err != nil {
		return err
	}
	old := w.Settings()
	if s == old {
		return nil
	}
	r := w.settings.Mut(0)
	*r = settingsRecord{
		gravity: s.Gravity, bounds: s.Bounds, maxSpeed: s.MaxSpeed, bounceSpeed: s.BounceSpeed, lastSubstep: r.lastSubstep,
		substeps: int32(s.Substeps), iterations: int32(s.Iterations), sleep: uint16(flag(s.Sleep, uint8(1))),
		strainClock: r.strainClock, sensors: r.sensors,
	}
	if s.Gravity != old.Gravity || s.Bounds != old.Bounds || old.Sleep && !s.Sleep {
		for id := range w.motions.Items {
			if w.motions.Items[id].kind == Dynamic {
				w.wake(int32(id))
			}
		}
	}
	return nil
}

// SetWorkers sets how many threads a step may use, the caller's included. It never changes a result.
func (w *World) SetWorkers(n int) { w.workers = max(1, min(n, pool.MaxWorkers)) }

// SetProfiler makes the world time each phase of a step, and each worker's share. Nil turns that off.
func (w *World) SetProfiler(r *profile.Recorder) { w.recorder = r }

// Reserve makes room for more static bodies and moving bodies, of one collider each,
// and joints. It saves time and memory when making thousands at once, and changes no result.
func (w *World) Reserve(static, moving, joints int) {
	static, moving, joints = max(0, min(static, maxObjects)), max(0, min(moving, maxObjects)), max(0, min(joints, maxObjects))
	w.bodies.Reserve(static + moving)
	w.colliders.Reserve(static + moving)
	w.shifted.Reserve(static + moving)
	w.movers.Reserve(moving)
	w.motions.Reserve(moving)
	w.masses.Reserve(moving)
	w.awake.Reserve(moving)
	w.joints.Reserve(joints)
	w.jointRecords.Reserve(joints)
}

// Optimize indexes the colliders added since the last step, as the next step would.
// Call it after loading a level: queries before the first step are then fast, and that
// step is shorter. It changes the hash, so every peer must call it alike.
func (w *World) Optimize() {
	w.staticTree.Commit()
	w.movingTree.Commit()
}

// Counts is how much a world holds.
type Counts struct {
	Bodies, Awake, Colliders, Joints int
	// Pairs are colliders whose boxes overlap; Manifolds are the patches where they touch.
	Pairs, Manifolds int
}

// Counts returns how much the world holds.
func (w *World) Counts() Counts {
	return Counts{w.bodies.Live(), w.awake.Len(), w.colliders.Live(), w.joints.Live(), w.contacts.Live(), w.patches.Live()}
}

// maxObjects bounds each kind of object, so that a record's offset in its table fits in 32 bits.
const maxObjects = 1 << 23

// A handle is a slot in its low half and the slot's generation in its high half.
func handle(slot int32, generation uint32) uint64 { return uint64(generation)<<32 | uint64(slot) }

func splitHandle(h uint64) (slot int32, generation uint32) {
	return int32(h & (1<<31 - 1)), uint32(h >> 32)
}

func staleHandle(kind string, h uint64) string {
	return fmt.Sprintf("physics: %s %#x is null, destroyed or from another world; check it with World.Has%s", kind, h, kind)
}
