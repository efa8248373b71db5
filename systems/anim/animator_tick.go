package anim

import (
	"errors"
	"fmt"
	"path"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems/display"
	"github.com/takt3d/takt/systems/internal/finite"
	"github.com/takt3d/takt/systems/internal/library"
	"github.com/takt3d/takt/systems/transform"
	"github.com/takt3d/takt/systems/visual"
)

// TickAnimator plays clips in the simulation, where the pose matters to the game: it moves the
// entity's [Bone] children, and can move the entity by root motion. It is deterministic, rolls back,
// and runs headless. The entity's [Model], if it is the same file, shows the pose between ticks.
type TickAnimator struct {
	Model string `scene:"path"`
	Animation
	Markers []Marker
	// RootMotion names a node whose level travel is taken out of the pose and given to the entity.
	RootMotion string
	// InPlace leaves the Transform alone, so that the game can pass Motion to a body or a character.
	InPlace bool

	// Motion is the root's travel in the last tick, in the space of the entity's parent.
	Motion geom.Vec3
	// Current fades in over Previous. Write Current.Time to seek.
	Current, Previous ClipState
}

// Validate refuses an animator with no model.
func (a *TickAnimator) Validate() error {
	if a.Model == "" {
		return errors.New(`it needs a "model"`)
	}
	return nil
}

// Bone goes on a child of an entity with a [TickAnimator], and sets its Transform on each tick to
// that of a node. With a collider it is a hit box.
type Bone struct {
	Node   string    `scene:"short"`
	Offset geom.Vec3 // in the node's space
}

// TickAnimationEvent is sent in fixedUpdate when a [TickAnimator] passes a [Marker], or has [Ended].
type TickAnimationEvent struct {
	Entity       ecs.Entity
	Clip, Marker string
}

var (
	tickAnimatorType = store.TypeOf[TickAnimator]()
	tickAnimators    = ecs.NewQuery2(ecs.Write[TickAnimator](), ecs.Write[transform.Transform]())
)

func init() {
	ecs.Register[Bone]()
	ecs.Register[TickAnimationEvent]()
}

// poser is scratch memory for posing a TickAnimator.
type poser struct {
	local, fading assets.Posture
	nodes         []assets.Affine
}

// endGame stops on bad data that the simulation cannot do without.
func endGame(w *ecs.World, e ecs.Entity, err error) {
	ext.Fail(w, fmt.Errorf("%s: %w", ext.Label(w, e), err))
}

func animateOnTick(w *ecs.World) {
	library.Of(w).ApplyReloads(w, func(w *ecs.World, file string) { ecs.Send(w, visual.ModelReloaded{Path: file}) })
	if tickAnimators.Count(w) == 0 {
		return
	}
	scratch := store.Local[poser](store.Of(w))
	tickAnimators.Each(w, func(e ecs.Entity, a *TickAnimator, t *transform.Transform) {
		m, err := visual.SimulationModel(w, a.Model)
		if err != nil {
			endGame(w, e, fmt.Errorf("tickAnimator.model: %w", err))
			return
		}
		travel := a.advance(w, e, m)
		if a.Motion = t.Rotation.Rotate(travel.Mul(t.Scale)); !a.InPlace {
			t.Position = t.Position.Add(a.Motion)
		}
		scratch.moveBones(w, e, a, m)
	})
}

// advance plays one tick, and returns the root's travel in the model's space.
func (a *TickAnimator) advance(w *ecs.World, e ecs.Entity, m *assets.Model) geom.Vec3 {
	if first := a.Current.Share == 0; first || !a.Current.plays(&a.Animation) {
		a.warnIfUnknown(w, m)
		if a.Previous, a.Current = a.Current, a.start(m); first {
			a.Current.Share = 1
			library.WarnIfNoNode(w, m, a.RootMotion, "root motion")
		}
	}
	a.Current.obey(m, &a.Animation)
	from := a.Current.advance(m, w.Dt())
	a.Current.eachPassed(m, a.Markers, from, func(name string) { ecs.Send(w, TickAnimationEvent{e, a.Current.Clip, name}) })
	root := a.root(m)
	travel := rootTravel(m, root, &a.Current, from)
	if a.Current.Share >= 1 {
		a.Previous = ClipState{}
		return travel
	}
	from = a.Previous.advance(m, w.Dt())
	return rootTravel(m, root, &a.Previous, from).Lerp(travel, a.Current.Share)
}

func (a *TickAnimator) root(m *assets.Model) int {
	if a.RootMotion == "" {
		return -1
	}
	return m.FindNode(a.RootMotion)
}

// restFrame returns a node's matrix at rest, in the model's space.
func restFrame(m *assets.Model, node int) assets.Affine {
	if node < 0 {
		return assets.IdentityAffine
	}
	parent, local := restFrame(m, m.Nodes[node].Parent), m.Nodes[node].Transform.Affine()
	return parent.Mul(&local)
}

// rootTravel returns how far a clip has carried the root over the ground since it was at from.
func rootTravel(m *assets.Model, root int, c *ClipState, from float64) geom.Vec3 {
	clip := c.clip(m)
	if root < 0 || clip == nil {
		return geom.Vec3{}
	}
	n := &m.Nodes[root]
	at := func(time float64) geom.Vec3 { return clip.SampleNode(root, n.Transform, time).Position }
	loopsBefore, before := c.split(clip, from)
	loops, now := c.split(clip, c.Time)
	travel := at(now).Sub(at(before))
	if loops != loopsBefore {
		travel = travel.AddScaled(at(clip.Duration).Sub(at(0)), loops-loopsBefore)
	}
	frame := restFrame(m, n.Parent)
	return frame.Vector(travel).Mul(geom.V(1, 0, 1))
}

// pose puts into p the pose that a had the given number of seconds ago.
func (a *TickAnimator) pose(m *assets.Model, p, scratch *assets.Posture, ago float64) {
	current, previous := a.Current, a.Previous
	if current.Share == 0 { // before its first tick
		current = a.start(m)
		current.Share = 1
	} else if clip := current.clip(m); ago > 0 {
		if !current.Once || clip != nil && current.Time > 0 && current.Time < clip.Duration {
			current.Time -= float64(current.Speed * ago)
		}
		if previous.Time -= float64(previous.Speed * ago); current.Share < 1 {
			current.Share = max(0, current.Share-float64(current.Rise*ago))
		}
	}
	m.Rest(p)
	if current.sample(m, p, 1, nil); current.Share < 1 {
		m.Rest(scratch)
		previous.sample(m, scratch, 1, nil)
		p.Blend(scratch, 1-current.Share)
	}
	if root := a.root(m); root >= 0 {
		frame := restFrame(m, m.Nodes[root].Parent)
		back, _ := frame.Inverse()
		rest := m.Nodes[root].Transform.Position
		rise := frame.Vector(p.Local[root].Position.Sub(rest)).Y
		p.Local[root].Position = rest.Add(back.Vector(geom.Vec3{Y: rise}))
	}
}

func (p *poser) moveBones(w *ecs.World, e ecs.Entity, a *TickAnimator, m *assets.Model) {
	p.nodes = p.nodes[:0]
	for _, child := range w.Children(e) {
		bone, ok := ecs.Try[Bone](w, child)
		if !ok {
			continue
		}
		node := m.FindNode(bone.Node)
		if node < 0 {
			endGame(w, child, fmt.Errorf("bone.node: %s has no node %q", m.Name, bone.Node))
			return
		}
		if len(p.nodes) == 0 {
			a.pose(m, &p.local, &p.fading, 0)
			p.nodes = m.Compose(p.nodes, &p.local)
		}
		// The scale stays the child's own: a changing one would rebuild its collider on every tick.
		t, pose := ecs.Mut[transform.Transform](w, child), geom.Pose{Position: p.nodes[node].Point(bone.Offset), Rotation: p.nodes[node].Transform().Rotation}
		if pose.IsFinite() {
			t.Position, t.Rotation = pose.Position, pose.Rotation
		} else {
			finite.Warn(w, child, "the bone stays where it was")
		}
	}
}

var shownTickAnimators = ecs.NewQuery1(ecs.Read[TickAnimator]())

// showTickAnimators poses models for the moment being drawn, which is before the latest tick.
func showTickAnimators(w *ecs.World, ps *playbacks, dt float64) {
	s, ago := store.Of(w), (1-w.Alpha())/float64(w.TickRate())
	shownTickAnimators.Each(w, func(e ecs.Entity, a *TickAnimator) {
		m := (*visual.Model)(s.Raw(store.Entity(e), store.TypeOf[visual.Model]()))
		if m == nil || m.Path != a.Model && path.Clean(m.Path) != path.Clean(a.Model) {
			return
		}
		if p := ps.of(w, e); p != nil {
			if p.driven, p.layers = true, p.layers[:0]; dt > 0 && (a.Current.moving() || a.Current.Time != p.shownTime) {
				ecs.Resource[display.Screen](w).Redraw = true
			}
			p.shownTime = a.Current.Time
			a.pose(p.model, p.skeleton.Pose(), &ps.sampled, ago)
			p.noteAnimated(&a.Current, nil)
			p.noteAnimated(&a.Previous, nil)
			p.skeleton.Commit()
		}
	})
}
