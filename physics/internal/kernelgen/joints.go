package main

import (
	"math"
	"slices"

	"github.com/takt3d/takt/internal/gen/lane"
	"github.com/takt3d/takt/physics/internal/layout"
)

// A joint locks some degrees of freedom, as one linear and one angular block,
// and drives others, each with a spring, a motor and limits.
type joint struct {
	locked, driven []int
	// distance drives the length between the anchors.
	distance bool
	// general decides for each item, by Axis.Locked, which axes are locked.
	general bool
}

func jointFamilies() []family {
	of := func(class string, j joint) family {
		return family{class: class, relaxIsSolve: true, stages: [layout.Stages]func(builder){
			layout.Prepare: j.prepare, layout.Warm: j.warm, layout.Solve: j.solve, layout.Move: j.follow, layout.Store: j.finish,
		}}
	}
	const x, y, z, twist, swingY, swingZ = layout.SlideX, layout.SlideY, layout.SlideZ, layout.Twist, layout.SwingY, layout.SwingZ
	all := []int{x, y, z, twist, swingY, swingZ}
	return []family{
		of("PointJoint", joint{locked: []int{x, y, z}}),
		of("FixedJoint", joint{locked: all}),
		of("HingeJoint", joint{locked: []int{x, y, z, swingY, swingZ}, driven: []int{twist}}),
		of("SliderJoint", joint{locked: all[1:], driven: []int{x}}),
		of("DistanceJoint", joint{driven: []int{x}, distance: true}),
		of("ConeJoint", joint{locked: []int{x, y, z}, driven: []int{twist, layout.Cone}}),
		of("GeneralJoint", joint{locked: all, driven: append(all[:6:6], layout.Cone), general: true}),
	}
}

func isLinear(axis int) bool { return axis < layout.Twist }

func (j joint) locksLinear() bool  { return slices.ContainsFunc(j.locked, isLinear) }
func (j joint) locksAngular() bool { return slices.Contains(j.locked, layout.SwingY) }

// swings reports whether B's X axis may leave A's.
func (j joint) swings() bool { return slices.Contains(j.driven, layout.Cone) }

func (j joint) usesFrames() bool { return j.locksAngular() || j.swings() }

// pinned reports whether the anchors always coincide.
func (j joint) pinned() bool { return slices.Contains(j.locked, layout.SlideX) && !j.general }

// of names a lane, or a field of a Drive, that belongs to an axis.
func of(axis int, name string) string { return lane.At("Axes", axis) + "." + name }

var (
	axisSettings = []string{"Lower", "Upper", "Stiffness", "Damping", "Target", "Speed", "MaxForce"}
	axisImpulses = []string{"SpringImpulse", "MotorImpulse", "LowerImpulse", "UpperImpulse"}
)

func (j joint) prepare(k builder) {
	get := lane.Getter(k.Record("Joints", "Record").Get)
	var high, low [2]lane.Vec
	for i, side := range sides {
		place := lane.Getter(k.Record("Places", side).Get)
		rotation := place.Quat("Rotation")
		high[i], low[i] = place.Vec("High"), place.Vec("Low")
		k.store.Vec("startArm"+side, rotation.Rotate(get.Vec("Anchor"+side).Sub(place.Vec("LocalCentre"))))
		if j.usesFrames() {
			k.store.Quat("startFrame"+side, rotation.Mul(get.Quat("Frame"+side)))
		}
	}
	k.store.Vec("startOffset", high[1].Sub(high[0]).Add(low[1].Sub(low[0])))
	keepInertia(k)
	warm := k.uniform("WarmScale")
	if j.locksLinear() {
		k.store.Vec("linearImpulse", get.Vec("LinearImpulse").Scale(warm))
	}
	if j.locksAngular() {
		k.store.Vec("angularImpulse", get.Vec("AngularImpulse").Scale(warm))
	}
	drive := k.Record("Drives", "Drive")
	for _, axis := range j.driven {
		for _, name := range axisSettings {
			k.store(of(axis, name), drive.Get(of(axis, name)))
		}
		if j.general {
			k.store(of(axis, "Locked"), drive.Get(of(axis, "Locked")))
		}
		for _, name := range axisImpulses {
			k.store(of(axis, name), drive.Get(of(axis, name)).Mul(warm))
		}
		k.store(of(axis, "springError"), k.Const(0))
		if axis == layout.Twist {
			middle := drive.Get(of(axis, "Lower")).Add(drive.Get(of(axis, "Upper"))).Times(0.5)
			k.store("twistCentre", middle.Add(drive.Get("LastTwist").Sub(middle).Clamp(k.Const(layout.TwistLean))))
		}
	}
}

// wrap moves an angle by a turn if it is farther than reach from a centre.
func wrap(angle, centre, reach lane.F) lane.F {
	off := angle.Sub(centre)
	return reach.Less(off).Select(angle.Plus(-2*math.Pi), off.Less(reach.Neg()).Select(angle.Plus(2*math.Pi), angle))
}

// follow recomputes the rows and their errors from where the bodies are now.
func (j joint) follow(k builder) {
	var arms, shifts [2]lane.Vec
	var frames [2]lane.Quat
	for i, side := range sides {
		body := lane.Getter(k.Record("Bodies", side).Get)
		shifts[i] = body.Vec("Shift")
		arms[i] = body.Quat("Rotation").Rotate(k.load.Vec("startArm" + side))
		if j.usesFrames() {
			frames[i] = body.Quat("Rotation").Mul(k.load.Quat("startFrame" + side))
		}
	}
	gap := k.load.Vec("startOffset").Add(arms[1].Sub(arms[0])).Add(shifts[1].Sub(shifts[0]))
	if !j.pinned() && !j.distance {
		arms[0] = arms[0].Add(gap) // axes that turn with A act at B's anchor
	}
	k.store.Vec("armA", arms[0])
	k.store.Vec("armB", arms[1])

	var rows [layout.Axes]blockRow
	for i := range 3 {
		axis := k.Axis(i)
		if !j.pinned() && !j.distance {
			axis = frames[0].Axis(i)
		}
		rows[i] = blockRow{axis: axis, position: axis.Dot(gap)}
	}
	if j.distance {
		length := gap.Len()
		rows[0] = blockRow{axis: gap.Scale(length.InverseAbove(k.Const(1e-9))), position: length}
	}
	if j.usesFrames() {
		copy(rows[layout.Twist:], j.angularRows(k, frames))
	}
	for _, axis := range j.driven {
		k.store.Vec(of(axis, "axis"), rows[axis].axis)
		k.store(of(axis, "position"), rows[axis].position)
		self := response(k, j.row(k, axis), j.row(k, axis))
		k.store(of(axis, "response"), self)
		k.store(of(axis, "mass"), effectiveMass(self))
	}
	var linear, angular []blockRow
	for _, axis := range j.locked {
		rows[axis].on = k.Const(1)
		if j.general {
			rows[axis].on = k.load(of(axis, "Locked"))
		}
		if isLinear(axis) {
			linear = append(linear, rows[axis])
		} else {
			angular = append(angular, rows[axis])
		}
	}
	if j.locksLinear() {
		j.keepBlock(k, "linear", linear, lane.SymOf(func(r, c int) lane.F {
			return response(k, twist{k.Axis(r), k.Zero()}, twist{k.Axis(c), k.Zero()})
		}))
	}
	if j.locksAngular() {
		j.keepBlock(k, "angular", angular, k.load.Sym("inertiaA").Add(k.load.Sym("inertiaB")))
	}
}

func (j joint) keepBlock(k builder, name string, rows []blockRow, responses lane.Sym) {
	mass, correction := invert(k, responses, rows)
	k.store.Sym(name+"Mass", mass)
	k.store.Vec(name+"Correction", correction)
	if len(rows) < 3 || j.general { // the accumulated impulse must stay along the rows as they turn
		k.store.Vec(name+"Impulse", mass.Apply(responses.Apply(k.load.Vec(name+"Impulse"))))
	}
}

// angularRows returns the rows Twist to Cone. B's frame is A's, twisted about X
// and then swung about an axis in A's YZ plane.
func (j joint) angularRows(k builder, frames [2]lane.Quat) []blockRow {
	q := frames[0].Inverse().Mul(frames[1])
	rows := make([]blockRow, 4)
	for i := range 3 {
		// Twice q's vector part, and its exact derivative: zero when the axis is in line.
		rows[i] = blockRow{axis: frames[0].Rotate(k.Axis(i).Scale(q.W).Add(q.V.Cross(k.Axis(i)))), position: q.V[i].Times(2)}
	}
	if !slices.Contains(j.driven, layout.Twist) {
		return rows
	}
	sign := q.W.Less(k.Const(0)).Select(k.Const(-1), k.Const(1))
	q = lane.Quat{V: q.V.Scale(sign), W: q.W.Mul(sign)}
	xA := frames[0].Axis(0)
	rows[0] = blockRow{axis: xA, position: wrap(lane.Atan2(q.V[0], q.W).Times(2), k.load("twistCentre"), k.Const(math.Pi))}
	if !j.swings() {
		return rows
	}
	xB := frames[1].Axis(0)
	rows[0].axis = xA.Add(xB).Scale(xA.Dot(xB).Plus(1).Max(k.Const(0.01)).Inverse())
	cosine := q.W.Mul(q.W).Add(q.V[0].Mul(q.V[0])).Sqrt()
	swing := lane.Vec{k.Const(0), q.W.Mul(q.V[1]).Sub(q.V[0].Mul(q.V[2])), q.W.Mul(q.V[2]).Add(q.V[0].Mul(q.V[1]))}.
		Scale(cosine.Max(k.Const(1e-6)).Inverse())
	for i := 1; i < 3; i++ {
		rest := k.Const(1).Sub(swing[i].Mul(swing[i])).Max(k.Const(1e-4)).Sqrt()
		slope := frames[0].Rotate(k.Axis(i).Scale(cosine).Add(swing.Cross(k.Axis(i))))
		rows[i] = blockRow{
			axis:     slope.Sub(rows[0].axis.Scale(slope.Dot(xB))).Scale(rest.Inverse()),
			position: lane.Atan2(swing[i], rest).Times(2),
		}
	}
	hinge := xA.Cross(xB)
	rows[3] = blockRow{axis: hinge.Scale(hinge.Len().InverseAbove(k.Const(1e-5))), position: lane.Atan2(hinge.Len(), xA.Dot(xB))}
	return rows
}

func (joint) row(k builder, axis int) twist {
	if isLinear(axis) {
		return twist{k.load.Vec(of(axis, "axis")), k.Zero()}
	}
	return twist{k.Zero(), k.load.Vec(of(axis, "axis"))}
}

// axisImpulse is the sum of an axis's accumulated impulses.
func axisImpulse(k builder, axis int) lane.F {
	return k.load(of(axis, "SpringImpulse")).Add(k.load(of(axis, "MotorImpulse"))).
		Add(k.load(of(axis, "LowerImpulse")).Sub(k.load(of(axis, "UpperImpulse"))))
}

// accumulated is the whole impulse on B.
func (j joint) accumulated(k builder) twist {
	total := twist{k.Zero(), k.Zero()}
	if j.locksLinear() {
		total.linear = k.load.Vec("linearImpulse")
	}
	if j.locksAngular() {
		total.angular = k.load.Vec("angularImpulse")
	}
	for _, axis := range j.driven {
		total = total.addScaled(j.row(k, axis), axisImpulse(k, axis))
	}
	return total
}

func (j joint) warm(k builder) {
	total := j.accumulated(k)
	p := gatherPair(k)
	p.push(total.linear, total.angular)
	p.scatter()
}

func (j joint) solve(k builder) {
	p := gatherPair(k)
	for _, axis := range j.driven {
		row := j.row(k, axis)
		before := axisImpulse(k, axis)
		solveAxis(k, axis, row.dot(relative(k, p.velocity)))
		change := twist{k.Zero(), k.Zero()}.addScaled(row, axisImpulse(k, axis).Sub(before))
		p.push(change.linear, change.angular)
	}
	block := func(name string, speed lane.Vec) lane.Vec {
		before := k.load.Vec(name + "Impulse")
		rigid := k.load.Sym(name+"Mass").Apply(speed).AddScaled(k.load.Vec(name+"Correction"), k.uniform("Joint.Rate"))
		after := before.Sub(rigid).Scale(k.uniform("Joint.Scale"))
		k.store.Vec(name+"Impulse", after)
		return after.Sub(before)
	}
	if j.locksAngular() {
		p.push(k.Zero(), block("angular", relative(k, p.velocity).angular))
	}
	if j.locksLinear() {
		p.push(block("linear", relative(k, p.velocity).linear), k.Zero())
	}
	p.scatter()
}

// solveAxis updates the impulses of an axis's spring, motor and limits, in rising order of authority.
func solveAxis(k builder, axis int, speed lane.F) {
	get := func(name string) lane.F { return k.load(of(axis, name)) }
	h, position := k.uniform("H"), get("position")
	update := func(name string, after lane.F, direction func(a, b lane.F) lane.F) {
		speed = direction(speed, after.Sub(get(name)).Mul(get("response")))
		k.store(of(axis, name), after)
	}
	// bias is the speed at which an axis with some room before a limit may close on it; if negative, must back off.
	bias := func(room lane.F) lane.F {
		return room.Mul(room.Positive().Select(k.uniform("InvH"), k.uniform("Joint.Rate")))
	}
	below, above, driving := position.Sub(get("Lower")), get("Upper").Sub(position), k.Const(0)
	if axis != layout.Cone {
		// Implicit Euler. The relax pass keeps the error of the biased pass, or the spring would act twice.
		stretch := position.Sub(get("Target"))
		if axis == layout.Twist { // The short way round, unless limits bar it.
			stretch = wrap(stretch, k.Const(0), get("Upper").Less(k.Const(layout.Far)).Select(k.Const(layout.Far), k.Const(math.Pi)))
		}
		k.store(of(axis, "springError"), k.uniform("Biased").Positive().Select(stretch, get("springError")))
		pull := get("Stiffness").Mul(h)
		drag := get("Damping").Add(pull).Mul(h)
		excess := drag.Mul(speed).Add(pull.Mul(get("springError"))).Add(get("SpringImpulse"))
		update("SpringImpulse", get("SpringImpulse").Sub(excess.Div(drag.Mul(get("response")).Plus(1))), lane.F.Add)

		// A motor seeks no speed that would take it past a limit, so the two never wind each other up.
		sought := get("Speed").Max(bias(below).Neg()).Min(bias(above))
		motor := get("MotorImpulse").Sub(get("mass").Mul(speed.Sub(sought)))
		update("MotorImpulse", motor.Clamp(get("MaxForce").Mul(h)), lane.F.Add)
		driving = get("SpringImpulse")
	}
	// A limit is soft, but does not give to the joint's own spring, however stiff that is.
	limit := func(name string, room, opening, pressed lane.F) lane.F {
		rigid, held := get(name).Sub(get("mass").Mul(opening.Add(bias(room)))), k.Const(0)
		if axis != layout.Cone {
			held = pressed.Max(held)
		}
		return room.Positive().Select(rigid, rigid.Sub(held).Mul(k.uniform("Joint.Scale")).Add(held)).Max(k.Const(0))
	}
	if axis != layout.Cone {
		update("LowerImpulse", limit("LowerImpulse", below, speed, driving.Neg()), lane.F.Add)
	}
	update("UpperImpulse", limit("UpperImpulse", above, speed.Neg(), driving), lane.F.Sub)
}

func (j joint) finish(k builder) {
	record := k.Record("Joints", "Record")
	set, scale := lane.Setter(record.Set), k.uniform("StoreScale")
	set.Vec("LinearImpulse", k.Zero())
	set.Vec("AngularImpulse", k.Zero())
	if j.locksLinear() {
		set.Vec("LinearImpulse", k.load.Vec("linearImpulse").Scale(scale).Tidy())
	}
	if j.locksAngular() {
		set.Vec("AngularImpulse", k.load.Vec("angularImpulse").Scale(scale).Tidy())
	}
	total := j.accumulated(k)
	set.Vec("Force", total.linear.Scale(k.uniform("InvH")).Tidy())
	set.Vec("Torque", total.angular.Scale(k.uniform("InvH")).Tidy())
	record.Flush("Record")
	drive := k.Record("Drives", "Drive")
	for _, axis := range j.driven {
		for _, name := range axisImpulses {
			drive.Set(of(axis, name), k.load(of(axis, name)).Mul(scale).Tidy())
		}
		if axis == layout.Twist {
			drive.Set("LastTwist", k.load(of(axis, "position")).Tidy())
		}
		drive.Flush("Drive")
	}
}
