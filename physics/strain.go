package physics

import (
	"cmp"
	"math"

	"github.com/takt3d/takt/physics/internal/layout"
)

// Contacts and joints are springs whose stiffness goes with the masses that they join, so light bodies give under heavy
// loads. An island that is strained so takes more substeps than the rest of the world: each level doubles them, and
// quarters the give. The need is judged from the forces, which do not depend on the level, so it cannot hunt.

const (
	maxLevel = 3
	// levelBudget bounds an island's constraints times its multiple of the substeps, and so what one island can add to a
	// step: about 0.3 ms.
	levelBudget = 1024
	// A contact may sink by this share of the thinner body's half thickness, and a joint may open by this share of the
	// smaller body's radius. A stack then loses under a twentieth of its height, and a chain gains as little.
	maxSink, maxStretch = 0.2, 0.08
	// Strain is measured on one step in so many.
	strainPeriod = 4
	// A body changes level after so many measurements in a row call for it. One impact is too short to raise it, and
	// one swing of a pendulum too short to lower it.
	checksToRaise, checksToLower = 3, 45
)

// levelOf returns the level that an island is solved at.
func (i *island) levelOf(wanted uint8) uint8 {
	for wanted > 0 && int64(i.constraints)<<wanted > levelBudget {
		wanted--
	}
	return wanted
}

// compliance is how far a soft constraint gives, in metres, under a force that would accelerate its ends apart by 1 m/s².
func compliance(cyclesPerSubstep, h float64) float32 {
	period := h / (2 * math.Pi * cyclesPerSubstep)
	return float32(period * period)
}

// watchStrain sets the levels that the awake bodies ask for.
func (w *World) watchStrain() {
	p := &w.plan
	if len(p.groups) == 0 {
		return
	}
	settings := w.settings.Mut(0)
	settings.strainClock = (settings.strainClock + 1) % strainPeriod
	if settings.strainClock != 0 {
		return
	}
	p.strains = resize(p.strains, len(p.islands))
	clear(p.strains)
	w.step.run(strainPhase, len(p.groups), 1)
	for i := range p.islands {
		needed := p.islands[i].levelOf(levelFor(p.strains[i]))
		for _, id := range p.members(int32(i)) {
			if w.motions.Items[id].seekLevel(needed) {
				p.invalidate()
			}
		}
	}
}

func levelFor(strain float32) (level uint8) {
	for ; strain > 1 && level < maxLevel; strain /= 4 {
		level++
	}
	return level
}

// foreseeStrain readies the bodies of a new joint for the heavier to hang from the lighter. By the time that could be
// measured, a chain would have stretched by a fifth.
func (w *World) foreseeStrain(movers [2]int32) {
	if w.motions.Items[movers[0]].kind != Dynamic || w.motions.Items[movers[1]].kind != Dynamic {
		return
	}
	w.weighBodies()
	a, b, settings := &w.movers.Items[movers[0]], &w.movers.Items[movers[1]], &w.settings.Items[0]
	// A load that is let go overshoots by as much again, and the next joint has a light body at both ends.
	const sudden, usualTick = 4, 1.0 / 60
	pull := float32(sudden*settings.gravity.Len()) * max(a.mass/b.mass, b.mass/a.mass)
	give := pull * compliance(jointStiffness, cmp.Or(settings.lastSubstep, usualTick/float64(settings.substeps)))
	level := levelFor(give / (maxStretch * max(min(a.outer, b.outer), contactMargin)))
	if m := &w.motions.Items[movers[1]]; level > m.level {
		w.motions.Mut(movers[1]).level = level
		w.plan.invalidate()
	}
}

// seekLevel counts a measurement, and reports whether the body's level has changed.
func (m *motion) seekLevel(needed uint8) bool {
	switch {
	case needed > m.level:
		m.levelVotes = max(m.levelVotes, 0) + 1
	case needed < m.level:
		m.levelVotes = min(m.levelVotes, 0) - 1
	default:
		m.levelVotes = 0
	}
	if m.levelVotes < checksToRaise && m.levelVotes > -checksToLower {
		return false
	}
	m.level, m.levelVotes = max(needed, max(m.level, 1)-1), 0
	return true
}

// measureStrain finds, for a group's islands, the most that a constraint would give at level 0 over what it may.
func (w *World) measureStrain(g *group) {
	p, h := &w.plan, w.settings.Items[0].lastSubstep
	contact := compliance(contactStiffness, h) / float32(w.step.dt*maxSink)
	joint := compliance(jointStiffness, h) / maxStretch
	if g.shared {
		return // Its one island is over the budget.
	}
	for i := range g.constraints {
		c := &g.constraints[i]
		index := p.parents[c.dynamicEnd()]
		if p.islands[index].levelOf(1) == 0 {
			continue
		}
		invMass, inner, outer := float32(0), float32(layout.Far), float32(layout.Far)
		for _, end := range c.ends {
			if end >= 0 {
				m := &w.movers.Items[p.roster[end]]
				invMass, inner, outer = invMass+1/m.mass, min(inner, m.inner), min(outer, max(m.outer, contactMargin))
			}
		}
		var give float32
		if c.class.IsJoint() {
			give = length32(&w.jointRecords.Items[c.record].Force) * joint / outer
		} else {
			give = w.manifolds.Items[c.record].StepImpulse * contact / inner
			if min(c.ends[0], c.ends[1]) < 0 {
				give /= 4 // Against what cannot yield, a contact is twice as fast.
			}
		}
		if strain := give * invMass; strain > p.strains[index] {
			p.strains[index] = strain
		}
	}
}
