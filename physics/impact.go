package physics

import (
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/collide"
	"github.com/takt3d/takt/physics/internal/layout"
)

// An approach is how a watched contact's bodies were meeting before the solver ran.
type approach struct {
	point, normal  geom.Vec3
	speed, impulse float64
}

// An impact is one manifold of a contact, with its bodies' velocities.
type impact struct {
	manifold        *layout.Manifold
	count           int
	normal, offset  geom.Vec3
	linear, angular [2]geom.Vec3
	responses       [2]response
}

// resolveImpacts bounces bodies before the substeps, where they stand, so that
// the step is free flight and cannot add energy. Impacts are taken one at a time,
// each of which can only lose energy, and a few rounds pass one along a row of bodies.
func (w *World) resolveImpacts() {
	const rounds = 8
	s := &w.step
	s.approaches = resize(s.approaches, len(w.plan.watched))
	for round, bounced := 0, true; bounced && round < rounds; round++ {
		bounced = false
		for i, id := range w.plan.watched {
			if round == 0 {
				s.approaches[i] = approach{speed: -maxMagnitude}
			}
			bounced = w.meet(&w.contacts.Items[id], &s.approaches[i]) || bounced
		}
	}
}

// meet notes how fast a contact is closing, and bounces it if it should.
func (w *World) meet(c *contact, note *approach) (bounced bool) {
	movers := w.active.Items[c.active-1].movers
	var im impact
	for side, id := range movers {
		im.linear[side], im.angular[side] = vec64(&w.motions.Items[id].linear), vec64(&w.motions.Items[id].angular)
	}
	for slot := c.patch; slot != 0; slot = w.patches.Items[slot].next {
		p, m := &w.patches.Items[slot], &w.manifolds.Items[slot]
		im.manifold, im.count, im.normal, im.offset = m, int(p.count), vec64(&m.Normal), vec64(&m.Offset)
		fastest, arrives := -maxMagnitude, false
		var middle geom.Vec3
		for i := range im.count {
			anchor := vec64(&m.Points[i].Anchor)
			speed := -im.velocityAt(anchor).Dot(im.normal)
			fastest, middle = max(fastest, speed), middle.AddScaled(anchor, 1/float64(im.count))
			arrives = arrives || speed > w.settings.Items[0].bounceSpeed && float64(m.States[i].Separation) < float64(speed*w.step.dt)+collide.Slop
		}
		if fastest > note.speed && c.flags&reports != 0 {
			note.speed, note.normal = fastest, im.normal
			note.point = w.centreOf(w.movers.Items[movers[1]].body).Add(middle)
		}
		if !arrives || p.restitution == 0 {
			continue
		}
		im.responses = [2]response{w.responseOf(movers[0]), w.responseOf(movers[1])}
		note.impulse += im.bounce(float64(p.restitution))
		bounced = true
	}
	for side, id := range movers {
		m := &w.motions.Items[id]
		if bounced && m.kind == Dynamic && m.awake != 0 && im.linear[side].Len()+im.angular[side].Len() < maxMagnitude {
			m.linear, m.angular = vec32(im.linear[side]), vec32(im.angular[side])
		}
	}
	return bounced
}

// velocityAt is B's velocity less A's at an anchor.
func (im *impact) velocityAt(anchor geom.Vec3) geom.Vec3 {
	return im.linear[1].Add(im.angular[1].Cross(anchor)).Sub(im.linear[0].Add(im.angular[0].Cross(anchor.Add(im.offset))))
}

func (im *impact) push(anchor, direction geom.Vec3, impulse float64) {
	p, a, b := direction.Scale(impulse), &im.responses[0], &im.responses[1]
	im.linear[0], im.angular[0] = im.linear[0].Sub(p.Mul(a.invMass)), im.angular[0].Sub(a.invInertia.MulVec(anchor.Add(im.offset).Cross(p)))
	im.linear[1], im.angular[1] = im.linear[1].Add(p.Mul(b.invMass)), im.angular[1].Add(b.invInertia.MulVec(anchor.Cross(p)))
}

// massAlong is the impulse that changes the speed of an anchor along a direction by 1 m/s.
func (im *impact) massAlong(anchor, direction geom.Vec3) float64 {
	sum := 0.0
	for side, arm := range [2]geom.Vec3{anchor.Add(im.offset), anchor} {
		r, lever := &im.responses[side], arm.Cross(direction)
		sum += direction.Mul(r.invMass).Dot(direction) + r.invInertia.MulVec(lever).Dot(lever)
	}
	if sum < 1e-25 {
		return 0
	}
	return 1 / sum
}

// bounce finds the impulses that would stop the points, adds restitution times
// as much again (Poisson's rule), then applies friction. It returns the normal impulse.
func (im *impact) bounce(restitution float64) (total float64) {
	var anchors [4]geom.Vec3
	var masses, impulses [4]float64
	for i := range im.count {
		anchors[i] = vec64(&im.manifold.Points[i].Anchor)
		masses[i] = im.massAlong(anchors[i], im.normal)
	}
	for range 1 + 10*(im.count-1) {
		for i := range im.count {
			change := max(float64(-masses[i]*im.velocityAt(anchors[i]).Dot(im.normal)), -impulses[i])
			im.push(anchors[i], im.normal, change)
			impulses[i] += change
		}
	}
	var centre geom.Vec3
	for i := range im.count {
		im.push(anchors[i], im.normal, float64(restitution*impulses[i]))
		total, centre = total+impulses[i], centre.AddScaled(anchors[i], impulses[i])
	}
	if !(total > 0) {
		return 0
	}
	centre, total = centre.Scale(1/total), float64(total*(1+restitution))
	velocity := im.velocityAt(centre)
	slip := velocity.AddScaled(im.normal, -velocity.Dot(im.normal))
	along := slip.Normalize()
	im.push(centre, along, -min(float64(im.massAlong(centre, along)*slip.Len()), float64(float64(im.manifold.Friction)*total)))
	return total
}
