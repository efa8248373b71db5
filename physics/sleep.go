package physics

// IsAwake reports whether steps move a body.
func (w *World) IsAwake(b Body) bool { return w.motions.Items[w.moverOf(b)].awake != 0 }

// Wake wakes a body and all that it rests on, carries or is joined to.
func (w *World) Wake(b Body) { w.wake(w.moverOf(b)) }

func (w *World) wakeDynamic(id int32) {
	if m := &w.motions.Items[id]; m.kind == Dynamic && m.awake == 0 {
		w.wake(id)
	}
}

// wake restarts a mover's rest, and wakes its island. Sleeping islands are not
// stored: an island is whatever contacts and joints lead to.
func (w *World) wake(id int32) {
	if id == 0 {
		return
	}
	m := w.motions.Mut(id)
	m.restTime = 0
	m.unsettle()
	if m.awake != 0 {
		return
	}
	w.plan.invalidateBodies()
	first := w.awake.Push(id)
	m.awake = first + 1
	spread := m.kind == Dynamic
	reach := func(other int32) {
		if m := &w.motions.Items[other]; spread && m.awake == 0 && m.kind == Dynamic {
			w.motions.Mut(other).awake = 1 + w.awake.Push(other)
		}
	}
	for i := int(first); i < w.awake.Len(); i++ {
		bodyID := w.movers.Items[w.awake.Items[i]].body
		w.eachContact(bodyID, func(contactID int32, side int) {
			w.activate(contactID)
			if entry := &w.active.Items[w.contacts.Items[contactID].active-1]; entry.patch != 0 {
				reach(entry.movers[1-side])
			}
		})
		for e := w.bodies.Items[bodyID].joint; e != 0; e = w.joints.Items[e.slot()].next[e.side()] {
			if w.joints.Items[e.slot()].kind != FilterJoint {
				reach(w.jointMovers(e.slot())[1-e.side()])
			}
		}
	}
}

// wakeNeighbours wakes the dynamic bodies that touch a body or are joined to it.
func (w *World) wakeNeighbours(bodyID int32) {
	rouse := func(id int32) {
		if w.motions.Items[id].kind == Dynamic {
			w.wake(id)
		}
	}
	w.eachContact(bodyID, func(id int32, side int) {
		if c := &w.contacts.Items[id]; c.patch != 0 {
			rouse(w.contactMovers(c)[1-side])
		}
	})
	for e := w.bodies.Items[bodyID].joint; e != 0; e = w.joints.Items[e.slot()].next[e.side()] {
		rouse(w.jointMovers(e.slot())[1-e.side()])
	}
}

// sleepIslands puts to sleep the islands that have rested long enough, and the kinematic bodies that have stopped.
func (w *World) sleepIslands() {
	p, motions := &w.plan, w.motions.Items
	anySlept := false
	sleep := func(id int32) {
		*w.motions.Mut(id) = motion{kind: motions[id].kind, slack: motions[id].slack, level: motions[id].level, loiter: motions[id].loiter}
		anySlept = true
	}
	for _, id := range p.kinematics {
		if m := &motions[id]; m.isStill() && m.restTime > 0 {
			sleep(id)
		}
	}
	if w.settings.Items[0].sleep != 0 {
		for _, drive := range p.drives {
			if !motions[drive.kinematic].isStill() {
				motions[drive.dynamic].restTime = 0
			}
		}
		w.watchMotors()
	islands:
		for _, island := range p.islands {
			members := p.movers[island.first:][:island.bodies]
			for _, id := range members {
				if !motions[id].isReadyToSleep() {
					if island.jointed && island.touches {
						w.dampLimbs(members)
					}
					continue islands
				}
			}
			for _, id := range members {
				sleep(id)
			}
		}
	}
	if !anySlept {
		return
	}
	kept := int32(0)
	for _, id := range w.awake.Items {
		if motions[id].awake != 0 {
			w.awake.Items[kept] = id
			kept++
			w.motions.Mut(id).awake = kept
		}
	}
	w.awake.Truncate(int(kept))
	w.awake.TouchAll()
	p.invalidateBodies()
}
