package physics

import "slices"

// listBodies numbers the awake bodies.
func (w *World) listBodies() {
	p := &w.plan
	for _, id := range p.roster {
		p.ends[id] = groundEnd
	}
	p.bodiesValid, p.roster = true, append(p.roster[:0], w.awake.Items...)
	p.parents, p.slots = resize(p.parents, len(p.roster)), resize(p.slots, len(p.roster))
	w.moved, p.kinematics = resize(w.moved, len(p.roster)), p.kinematics[:0]
	for i, id := range p.roster {
		p.ends[id], w.moved[i] = int32(i), w.movers.Items[id].body
		if w.motions.Items[id].kind == Kinematic {
			p.ends[id], p.kinematics = ^w.moved[i], append(p.kinematics, id)
		}
	}
}

// listManifolds lists the manifolds of some active contacts. It only reads, so workers can share the work.
func (w *World) listManifolds(active []activeContact, out *listing) {
	const blockLen = 256
	ends, patches, list := w.plan.ends, w.patches.Items, resize(out.constraints, min(len(active), w.patches.Live()))[:0]
	out.dutiful, out.drives = out.dutiful[:0], out.drives[:0]
	var touching [blockLen]*activeContact
	for block := range slices.Chunk(active, blockLen) {
		count := 0
		for i := range block { // apart, this loop has no branch to mispredict
			if touching[count%blockLen] = &block[i]; block[i].patch != 0 {
				count++
			}
		}
		for _, entry := range touching[:count] {
			a, b := ends[entry.movers[0]], ends[entry.movers[1]]
			if b < 0 {
				continue
			}
			if a < groundEnd {
				out.drives = append(out.drives, drive{entry.movers[0], entry.movers[1]})
			}
			duties := patchDuties(0)
			for slot := entry.patch; slot != 0; {
				patch := &patches[slot]
				list = append(list, constraint{})
				c := &list[len(list)-1]
				c.record, c.ends[0], c.ends[1], c.colour, c.class = slot, a, b, patch.colour, patch.class
				slot, duties = patch.next, duties|patch.duties
			}
			if duties != 0 {
				out.dutiful = append(out.dutiful, dutiful{entry.contact, duties})
			}
		}
	}
	out.constraints = list
}

// listConstraints finds the manifolds and joints of the awake dynamic bodies, and unites the bodies that they join.
func (w *World) listConstraints() {
	p := &w.plan
	p.listings = slices.Grow(p.listings[:0], p.workers)[:p.workers]
	w.step.run(islandsPhase, p.workers, 1)
	list := resize(p.constraints, w.countListed())[:0]
	p.watched, p.breakable, p.motors, p.drives = p.watched[:0], p.breakable[:0], p.motors[:0], p.drives[:0]
	p.belts, p.deep = p.belts[:0], p.deep[:0]
	for i := range p.listings {
		part := &p.listings[i]
		list, p.drives = append(list, part.constraints...), append(p.drives, part.drives...)
		for _, d := range part.dutiful {
			p.assign(d)
		}
	}
	p.loads = resize(p.loads, len(p.roster))
	clear(p.loads)
	for i := range list {
		c := &list[i]
		p.loads[c.ends[1]] = (p.loads[c.ends[1]] + 1) | hasManifold
		if c.ends[0] >= 0 {
			unite(p.parents, c.ends[0], c.ends[1])
		}
	}
	manifolds := len(list)
	for i := 0; i < len(p.parents) && w.joints.Live() > 0; i++ {
		if p.parents[i] >= 0 {
			list = w.listJoints(int32(i), list)
		}
	}
	p.constraints, p.joints = list, len(list)-manifolds
	slices.Sort(p.watched)
	slices.Sort(p.breakable)
	slices.Sort(p.motors)
}

func (p *plan) assign(d dutiful) {
	if d.duties&isWatched != 0 {
		p.watched = append(p.watched, d.contact)
	}
	if d.duties&isDriven != 0 {
		p.belts = append(p.belts, d.contact)
	}
	if d.duties&isDeep != 0 {
		p.deep = append(p.deep, d.contact)
	}
}

// countListed is at least the number of constraints in the plan.
func (w *World) countListed() int {
	n := w.joints.Live()
	for i := range w.plan.listings {
		n += len(w.plan.listings[i].constraints)
	}
	return n
}

// listJoints appends the joints of an awake dynamic body, leaving those between two such bodies to B.
func (w *World) listJoints(index int32, list []constraint) []constraint {
	p := &w.plan
	for e := w.bodies.Items[w.moved[index]].joint; e != 0; e = w.joints.Items[e.slot()].next[e.side()] {
		j := &w.joints.Items[e.slot()]
		if j.kind == FilterJoint {
			continue
		}
		otherBody := j.bodies[1-e.side()]
		otherMover := w.bodies.Items[otherBody].mover
		c := constraint{record: e.slot(), colour: j.colour, class: j.class}
		c.ends[e.side()], c.ends[1-e.side()] = index, ^otherBody
		if other := &w.motions.Items[otherMover]; other.awake != 0 && other.kind == Kinematic {
			p.drives = append(p.drives, drive{otherMover, w.awake.Items[index]})
		} else if other.awake != 0 {
			if e.side() == 0 {
				continue
			}
			c.ends[0] = other.awake - 1
			unite(p.parents, c.ends[0], index)
		}
		list, p.loads[index] = append(list, c), (p.loads[index]+1)|hasJoint
		if j.breakForce > 0 || j.breakTorque > 0 {
			p.breakable = append(p.breakable, e.slot())
		}
		if j.motorised != 0 {
			p.motors = append(p.motors, e.slot())
		}
	}
	return list
}

// unite joins two sets by Rem's algorithm, which keeps every parent below its child.
func unite(parents []int32, a, b int32) {
	for parents[a] != parents[b] {
		if parents[a] < parents[b] {
			a, b = b, a
		}
		a, parents[a] = parents[a], parents[b]
	}
}

// findIslands replaces each parent by the number of its island, and measures the islands.
func (p *plan) findIslands(motions []motion) {
	p.islands = p.islands[:0]
	for i, parent := range p.parents {
		switch {
		case parent < 0:
			continue
		case int(parent) == i:
			p.parents[i] = int32(len(p.islands))
			p.islands = append(p.islands, island{})
		default:
			p.parents[i] = p.parents[parent]
		}
		island := &p.islands[p.parents[i]]
		island.bodies++
		island.constraints += p.loads[i] &^ (hasJoint | hasManifold)
		island.touches = island.touches || p.loads[i]&hasManifold != 0
		island.jointed = island.jointed || p.loads[i]&hasJoint != 0
		island.level = max(island.level, motions[p.roster[i]].level)
	}
	for i := range p.islands {
		p.islands[i].level = p.islands[i].levelOf(p.islands[i].level)
	}
}
