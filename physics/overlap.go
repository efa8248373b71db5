package physics

import (
	"cmp"
	"slices"

	"github.com/takt3d/takt/physics/internal/layout"
)

// The solver parts each overlapping pair at up to maxPush, and along a row of bodies those speeds add up. So while
// bodies that were put deep in each other are parting, nothing in their island leaves a step faster than that, or than
// the fastest of them entered it.

// deepShare is the overlap that counts as deep, as a share of the thinner body's half thickness.
const deepShare = 0.25

// A speedLimit is in m/s.
type speedLimit struct {
	island int32
	speed  float32
}

// noteSpeeds runs before the solver.
func (w *World) noteSpeeds() {
	p, limits := &w.plan, w.step.speedLimits[:0]
	w.step.speedLimits = limits
	if len(p.deep) == 0 {
		return
	}
	for _, id := range p.deep {
		limits = append(limits, speedLimit{p.parents[p.ends[w.active.Items[w.contacts.Items[id].active-1].movers[1]]], maxPush})
	}
	slices.SortFunc(limits, func(a, b speedLimit) int { return cmp.Compare(a.island, b.island) })
	limits = slices.Compact(limits)
	for i := range limits {
		l := &limits[i]
		for _, id := range p.members(l.island) {
			l.speed = max(l.speed, w.freeSpeed(id))
		}
	}
	for _, d := range p.drives {
		if at, ok := slices.BinarySearchFunc(limits, p.parents[p.ends[d.dynamic]], func(l speedLimit, island int32) int { return cmp.Compare(l.island, island) }); ok {
			limits[at].speed = max(limits[at].speed, w.freeSpeed(d.kinematic))
		}
	}
	w.step.speedLimits = limits
}

func (p *plan) members(island int32) []int32 {
	return p.movers[p.islands[island].first:][:p.islands[island].bodies]
}

// freeSpeed is the speed, of its centre or of its turning surface, that a body would end the step with if left alone.
func (w *World) freeSpeed(id int32) float32 {
	m, mass, dt := &w.motions.Items[id], &w.masses.Items[id], float32(w.step.dt)
	var linear layout.Vec3
	for i := range linear {
		linear[i] = m.linear[i] + float32(dt*(float32(w.step.uniforms.Gravity[i]*mass.GravityScale)+float32(mass.Force[i]*mass.InvMass[i])))
	}
	spin := length32(&m.angular) + float32(dt*length32(&mass.Torque)*max(mass.InvInertia[0], mass.InvInertia[1], mass.InvInertia[2]))
	return max(length32(&linear), float32(spin*w.movers.Items[id].outer))
}

// limitSpeeds runs after the solver. It spares bodies with joints, which may have other reasons to gain speed.
func (w *World) limitSpeeds() {
	for _, l := range w.step.speedLimits {
		for _, id := range w.plan.members(l.island) {
			m, info, limit := &w.motions.Items[id], &w.movers.Items[id], float64(l.speed)
			if w.bodies.Items[info.body].joint == 0 {
				m.linear, m.angular = vec32(vec64(&m.linear).ClampLen(limit)), vec32(vec64(&m.angular).ClampLen(limit/float64(info.outer)))
			}
		}
	}
}
