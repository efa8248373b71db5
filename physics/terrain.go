package physics

import (
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/broad"
	"github.com/takt3d/takt/physics/internal/collide"
)

// WithHeights returns a height field in which edit has replaced the heights from one corner to another, given as X and Z
// in the shape's frame. The rest is shared, so an edit, and a snapshot that keeps the old shape, cost about what was
// changed. Give the result to [World.SetColliderDef].
func (s Shape) WithHeights(from, to geom.Vec2, edit func(x, z, height float64) float64) (Shape, error) {
	return wrapShape(s.geo.WithHeights(from, to, edit))
}

// HeightAt returns the height of a height field's surface at a place in its frame. It is false off the edge, over a
// hole, and for any other shape.
func (s Shape) HeightAt(x, z float64) (height float64, ok bool) { return s.geo.HeightAt(x, z) }

// editTerrain gives a collider a definition that differs in heights alone, or returns false.
func (w *World) editTerrain(id int32, def *ColliderDef) bool {
	c := &w.colliders.Items[id]
	old := w.shapeOf(c)
	changed, ok := old.HeightsChanged(&def.Shape.geo)
	if !ok || !w.differsInShapeAlone(id, def) {
		return false
	}
	w.releaseGeometry(c.geometry)
	w.colliders.Mut(id).geometry = w.holdGeometry(&def.Shape.geo)
	w.treeOf(id).Move(id, w.restingBox(id))
	w.markShifted(id)
	if w.bodies.Items[c.body].mover != 0 {
		w.updateMass(c.body)
	}
	// A contact's slack may stand for a gap that is no longer there. One that sleeps is looked at when it wakes.
	for e := c.contact; e != 0; e = w.contacts.Items[e.slot()].next[e.side()] {
		if w.contacts.Items[e.slot()].active != 0 || c.flags&isSensor != 0 {
			w.review(e.slot())
		}
	}
	var buffer geom.Pose
	pose := *w.poseOf(c, &buffer)
	for _, other := range w.movingTree.Query(broad.BoxOf(changed.Placed(pose).Expand(contactMargin)), nil) {
		if o := &w.colliders.Items[other]; w.isDynamic(other) && w.mayTouch(c, o) {
			w.wake(w.bodies.Items[o.body].mover)
			if (c.flags|o.flags)&isSensor == 0 {
				w.unbury(o.body, &old, &def.Shape.geo, pose)
			}
		}
	}
	return true
}

func (w *World) differsInShapeAlone(id int32, def *ColliderDef) bool {
	c, m, same := &w.colliders.Items[id], &def.Material, w.ColliderDef(w.colliderHandle(id))
	same.Shape, same.Density, same.Material = def.Shape, def.Density, def.Material
	return same == *def && float32(def.Density) == c.density && m.Tag == c.materialTag &&
		float32(m.Friction) == c.friction && float32(m.Restitution) == c.restitution && float32(m.RollingResistance) == c.rolling
}

// unbury lifts a body with the ground if that has risen over its centre, or nearly: triangles push only from above.
func (w *World) unbury(bodyID int32, before, after *collide.Shape, terrain geom.Pose) {
	r := &w.bodies.Items[bodyID]
	centre := terrain.Unapply(w.centreOf(bodyID))
	was, ok := before.HeightAt(centre.X, centre.Z)
	now, _ := after.HeightAt(centre.X, centre.Z)
	if ok && centre.Y > was && now > was && centre.Y < now+float64(w.movers.Items[r.mover].inner/2) {
		w.setPose(bodyID, geom.Pose{Position: r.pose.Position.Add(terrain.Rotation.Rotate(geom.V(0, now-was, 0))), Rotation: r.pose.Rotation})
	}
}

// unbury lifts the character if the height field that it stood on has risen over its feet.
func (k *walker) unbury() {
	c := &k.world.colliders.Items[k.world.colliderSlot(k.Ground.Collider)]
	if c.kind != collide.HeightField {
		return
	}
	var buffer geom.Pose
	pose, shape := k.world.poseOf(c, &buffer), k.world.shapeOf(c)
	feet := pose.Unapply(k.Position)
	if height, ok := shape.HeightAt(feet.X, feet.Z); ok && height > feet.Y+float64(k.def.Radius/2) {
		k.Position = pose.Apply(geom.V(feet.X, height, feet.Z))
	}
}
