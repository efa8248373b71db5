package nav

import (
	"cmp"
	"errors"
	"math"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/nav/navmesh"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
)

// A frame is what an entity hands down to its children.
type frame struct {
	world systems.Transform
	// moving is set under a Body that is not static, and unbaked under whatever else keeps colliders out of a mesh.
	moving, unbaked bool
	area            uint8
}

func has(r *record, f facet) bool { return r.has>>f&1 != 0 }

// enter returns an entity's frame from its parent's.
func (l *level) enter(w *ecs.World, r *record, f frame) frame {
	if has(r, transformFacet) {
		f.world = f.world.Mul(ecs.Get[systems.Transform](w, r.entity))
	}
	if has(r, bodyFacet) {
		f.moving = ecs.Get[systems.Body](w, r.entity).Type != systems.StaticBody
	}
	if has(r, areaFacet) && !isVolume(w, r) {
		f.area = ecs.Get[Area](w, r.entity).Kind
	}
	const unbaked = 1<<characterFacet | 1<<agentFacet | 1<<obstacleFacet | 1<<doorFacet | 1<<ignoreFacet
	f.unbaked = f.unbaked || r.has&unbaked != 0
	return f
}

// isVolume reports whether an entity's Area is a box or a sensor.
func isVolume(w *ecs.World, r *record) bool {
	return ecs.Get[Area](w, r.entity).Size != geom.Vec3{} || has(r, colliderFacet) && ecs.Get[systems.Collider](w, r.entity).Sensor
}

func parentOf(w *ecs.World, e ecs.Entity) ecs.Entity {
	parent, _ := ecs.Try[ecs.Parent](w, e)
	return parent.Target()
}

// inherited returns the frame of an entity's parent.
func (l *level) inherited(w *ecs.World, e ecs.Entity) frame {
	parent := parentOf(w, e)
	if parent == 0 {
		return frame{world: systems.At(0, 0, 0)}
	}
	above := l.inherited(w, parent)
	return l.enter(w, l.record(parent), above)
}

// review brings the builders up to date with an entity, and with those below it if they may have changed too.
func (l *level) review(w *ecs.World, e ecs.Entity, above frame) {
	r := l.record(e)
	f := l.enter(w, r, above)
	r.pass, r.moving = l.pass, has(r, bodyFacet) && f.moving
	l.give(w, r, f)
	parent, seen := parentOf(w, e), r.frame
	r.frame = digest(0).transform(f.world).flags(f.moving, f.unbaked).word(uint64(f.area)).word(uint64(parent)).sum()
	changed := r.frame != seen
	for placed := r.placed; placed && parent != 0 && !l.record(parent).placed; parent = parentOf(w, parent) {
		above := l.record(parent)
		above.placed, above.frame = true, 0 // its Transform has not been followed until now
	}
	if changed {
		for _, child := range w.Children(e) {
			if !child.IsVisual() {
				l.review(w, child, f)
			}
		}
	}
}

// An offering is what one entity adds to the level.
type offering struct {
	solid, volume systems.Collider // only for their shapes, and where those are on the entity
	layer         uint32
	carves        bool
	volumeArea    uint8
	link          Link
	hasLink       bool
}

var errNoShape = errors.New("it needs a size, or a collider to take its shape from")

func (l *level) offeringOf(w *ecs.World, r *record, f frame) (o offering) {
	const offers = 1<<colliderFacet | 1<<obstacleFacet | 1<<doorFacet | 1<<areaFacet | 1<<linkFacet
	if r.has&offers == 0 || !has(r, transformFacet) {
		return o
	}
	e := r.entity
	collider, _ := ecs.Try[systems.Collider](w, e)
	if !collider.Sensor && !f.moving && !f.unbaked {
		o.solid, o.layer = collider, collider.Layer
	}
	shape := func(key string, size geom.Vec3, err error) systems.Collider {
		if size == (geom.Vec3{}) && collider.Shape.Kind() == physics.ShapeNone {
			err = errNoShape
		}
		if err != nil {
			ext.Warnf(w, "%s: %s: %v", ext.Label(w, e), key, err)
			return systems.Collider{}
		}
		if size == (geom.Vec3{}) {
			return collider
		}
		return systems.Box(size.X, size.Y, size.Z)
	}
	if obstacle, ok := ecs.Try[Obstacle](w, e); ok {
		o.volume, o.carves = shape("nav.obstacle", obstacle.Size, obstacle.Validate()), true
	} else if door, ok := ecs.Try[Door](w, e); ok && !door.Open {
		o.volume, o.carves = shape("nav.door", door.Size, door.Validate()), true
	} else if area, ok := ecs.Try[Area](w, e); ok && isVolume(w, r) {
		o.volume, o.volumeArea = shape("nav.area", area.Size, area.Validate()), area.Kind
	}
	o.link, o.hasLink = ecs.Try[Link](w, e)
	return o
}

func (l *level) give(w *ecs.World, r *record, f frame) {
	o := l.offeringOf(w, r, f)
	hasSolid, hasVolume := o.solid.Shape.Kind() != physics.ShapeNone, o.volume.Shape.Kind() != physics.ShapeNone
	if !hasSolid && !hasVolume && !o.hasLink {
		l.withdraw(r)
		return
	}
	if f.moving {
		f.world = steadied(f.world)
	}
	given := digest(0).transform(f.world).collider(o.solid).collider(o.volume).word(uint64(o.layer)).
		word(uint64(f.area)<<16|uint64(o.volumeArea)<<8|uint64(o.link.Area)).flags(o.carves, o.hasLink, o.link.OneWay).
		point(o.link.To).point(geom.V(o.link.Cost, o.link.Arc, 0)).sum()
	if given == r.given {
		return
	}
	r.given, r.placed = given, true
	id, pose := uint64(r.entity), f.world.Pose()
	o.volume.Shape = filled(o.volume.Shape)
	solid, solidPose, solidErr := placed(o.solid, f.world)
	volume, volumePose, volumeErr := placed(o.volume, f.world)
	warn := func(what string, err error) {
		if err != nil {
			ext.Warnf(w, "%s: %s is left out of the navigation mesh: %v", ext.Label(w, r.entity), what, err)
		}
	}
	warn("the collider", solidErr)
	warn("the obstacle, door or area", volumeErr)
	for _, b := range l.bakers {
		if b.builder == nil {
			continue
		}
		if hasSolid && solidErr == nil && o.layer&cmp.Or(b.mask, math.MaxUint32) != 0 {
			warn("the collider", b.builder.SetSolid(id, navmesh.Solid{Shape: solid, Pose: solidPose, Area: f.area}))
		} else {
			b.builder.RemoveSolid(id)
		}
		if hasVolume && volumeErr == nil {
			warn("the obstacle, door or area", b.builder.SetVolume(id, navmesh.Volume{Shape: volume, Pose: volumePose, Carve: o.carves, Area: o.volumeArea}))
		} else {
			b.builder.RemoveVolume(id)
		}
		if o.hasLink {
			warn("the link", b.builder.SetLink(id, o.link.between(pose.Position, f.world.Apply(o.link.To))))
		} else {
			b.builder.RemoveLink(id)
		}
	}
}

func (l *level) withdraw(r *record) {
	for _, b := range l.bakers {
		if r.given != 0 && b.builder != nil {
			b.builder.RemoveSolid(uint64(r.entity))
			b.builder.RemoveVolume(uint64(r.entity))
			b.builder.RemoveLink(uint64(r.entity))
		}
	}
	r.given = 0
}

func placed(c systems.Collider, at systems.Transform) (physics.Shape, geom.Pose, error) {
	if c.Shape.Kind() == physics.ShapeNone {
		return c.Shape, at.Pose(), nil
	}
	return c.ShapeAt(at)
}

func (d digest) collider(c systems.Collider) digest {
	return d.word(c.Shape.ContentHash()).transform(systems.Transform{Position: c.Offset, Rotation: c.Rotation})
}

// filled returns a shape that has an inside: for a mesh, its box.
func filled(s physics.Shape) physics.Shape {
	if s.Kind() != physics.ShapeMesh && s.Kind() != physics.ShapeHeightField {
		return s
	}
	const thinnest = 0.01 // m, for a flat one
	bounds := s.Bounds(geom.PoseAt(geom.Vec3{})).Expand(thinnest)
	size := bounds.Size()
	box, _ := physics.Compound(physics.Child{Shape: physics.Box(size.X, size.Y, size.Z), Position: bounds.Center(), Rotation: geom.Identity()})
	return box
}

// steadied rounds a moving body's pose to 6 cm and about 2°, so that its trembling bakes nothing.
func steadied(t systems.Transform) systems.Transform {
	round := func(x, steps float64) float64 { return float64(math.Round(x*steps)/steps) + 0 } // adding 0 makes -0 into 0
	p, q := t.Position, t.Rotation
	t.Position = geom.V(round(p.X, 16), round(p.Y, 16), round(p.Z, 16))
	t.Rotation = geom.Quat{X: round(q.X, 64), Y: round(q.Y, 64), Z: round(q.Z, 64), W: round(q.W, 64)}.Normalize()
	return t
}

// A digest tells whether some values have changed.
type digest uint64

func (d digest) word(x uint64) digest {
	d = (d ^ digest(x) + 1) * 0x9e3779b97f4a7c15
	return (d ^ d>>32) * 0xbf58476d1ce4e5b9
}

func (d digest) point(p geom.Vec3) digest {
	return d.word(math.Float64bits(p.X)).word(math.Float64bits(p.Y)).word(math.Float64bits(p.Z))
}

func (d digest) transform(t systems.Transform) digest {
	q := t.Rotation
	return d.point(t.Position).point(t.Scale).point(geom.V(q.X, q.Y, q.Z)).word(math.Float64bits(q.W))
}

func (d digest) flags(flags ...bool) digest {
	for _, flag := range flags {
		if flag {
			d = ^d
		}
		d = d.word(0)
	}
	return d
}

// sum is never 0.
func (d digest) sum() uint64 { return uint64(d) | 1 }
