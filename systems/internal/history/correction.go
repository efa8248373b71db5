package history

import (
	"slices"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
)

const (
	// correctionTime is the seconds in which a rollback's error on screen falls to a third.
	correctionTime = 0.08
	// An error beyond maxCorrection metres is a respawn, and shown at once; one below minCorrection is over.
	maxCorrection, minCorrection = 5, 1e-3
)

// corrections hides what a rollback changes: an entity goes on being drawn where
// it was, and slides to its true pose.
type corrections struct {
	list   []correction
	place  []int32 // by entity index: in list, plus 1
	before []poseBefore
	noted  []uint64 // by entity index: the rollback in which it was added to before
	count  uint64
	open   bool
}

type correction struct {
	entity   store.Entity
	position geom.Vec3
	rotation geom.Quat
}

type poseBefore struct {
	entity, parent store.Entity
	pose           geom.Pose
}

// note remembers a node that a rollback is about to change, the first time.
func (c *corrections) note(n *poseNode) {
	i := n.entity.Index()
	if missing := i + 1 - len(c.noted); missing > 0 {
		c.noted, c.place = append(c.noted, make([]uint64, missing)...), append(c.place, make([]int32, missing)...)
	}
	if c.noted[i] != c.count {
		c.noted[i], c.before = c.count, append(c.before, poseBefore{n.entity, n.parent, n.to.Pose()})
	}
}

func (c *corrections) of(e store.Entity) *correction {
	if i := e.Index(); !e.Visual() && i < len(c.place) && c.place[i] > 0 && c.list[c.place[i]-1].entity == e {
		return &c.list[c.place[i]-1]
	}
	return nil
}

// correct runs a rollback, which ends on the tick that it began on.
func (h *Poses) correct(rollback func()) {
	c := &h.corrections
	c.open, c.count, c.before = h.active, c.count+1, c.before[:0]
	rollback()
	c.open = false
	for _, old := range c.before {
		n := h.node(old.entity)
		if n == nil || n.parent != old.parent || n.to.Pose() == old.pose {
			continue
		}
		fix := c.of(old.entity)
		if fix == nil {
			c.list = append(c.list, correction{entity: old.entity, rotation: geom.Identity()})
			c.place[old.entity.Index()], fix = int32(len(c.list)), &c.list[len(c.list)-1]
		}
		fix.position = fix.position.Add(old.pose.Position.Sub(n.to.Position))
		fix.rotation = fix.rotation.Mul(old.pose.Rotation).Mul(n.to.Rotation.Inverse()).Normalize()
		if fix.position.Len() > maxCorrection {
			fix.position, fix.rotation = geom.Vec3{}, geom.Identity()
		}
	}
}

// FadeCorrections stamps each entity that it moves, so that it is drawn anew though it is at rest.
func (h *Poses) FadeCorrections(dt float64) {
	c, left := &h.corrections, geom.Exp(-dt/correctionTime)
	c.list = slices.DeleteFunc(c.list, func(fix correction) bool {
		c.place[fix.entity.Index()] = 0
		table, row := h.world.Locate(fix.entity)
		if table == nil || table.Column(transformType) == nil {
			return true
		}
		table.Column(transformType).Touch(row, h.world.Now())
		return fix.position.Len() < minCorrection && float64(fix.rotation.W*fix.rotation.W) > 1-minCorrection*minCorrection
	})
	for i := range c.list {
		fix := &c.list[i]
		fix.position, fix.rotation = fix.position.Scale(left), geom.Identity().Nlerp(fix.rotation, left)
		c.place[fix.entity.Index()] = int32(i + 1)
	}
}
