package main

import "github.com/takt3d/takt/internal/gen/lane"

// A twist is a linear and an angular velocity, or a small displacement.
type twist struct{ linear, angular lane.Vec }

// A pair is the two bodies of a constraint, and their velocities as a kernel changes them.
type pair struct {
	builder
	records  [2]*lane.Record
	velocity [2]twist
}

var sides = [2]string{"A", "B"}

// keepInertia copies both bodies' inverse masses into lanes.
func keepInertia(k builder) {
	for _, side := range sides {
		get := lane.Getter(k.Record("Inertias", side).Get)
		k.store.Vec("mass"+side, get.Vec("Linear"))
		k.store.Sym("inertia"+side, get.Sym("Angular"))
	}
}

func gatherPair(k builder) *pair {
	p := &pair{builder: k}
	for i, side := range sides {
		p.records[i] = k.Record("Bodies", side)
		get := lane.Getter(p.records[i].Get)
		p.velocity[i] = twist{get.Vec("Linear"), get.Vec("Angular")}
	}
	return p
}

// displacements returns how far each body has moved and turned in this step.
func displacements(k builder) (moved [2]twist) {
	for i, side := range sides {
		get := lane.Getter(k.Record("Bodies", side).Get)
		moved[i] = twist{get.Vec("Shift"), get.Vec("Turn")}
	}
	return moved
}

// relative is B's motion less A's, at the points that the lanes armA and armB reach.
func relative(k builder, t [2]twist) twist {
	linear := t[1].linear.Sub(t[0].linear).
		Add(t[1].angular.Cross(k.load.Vec("armB")).Sub(t[0].angular.Cross(k.load.Vec("armA"))))
	return twist{linear, t[1].angular.Sub(t[0].angular)}
}

// push applies an impulse at the arms, and an angular impulse, to B, and the opposite to A.
func (p *pair) push(linear, angular lane.Vec) {
	for i, side := range sides {
		v, combine := &p.velocity[i], [2]func(a, b lane.Vec) lane.Vec{lane.Vec.Sub, lane.Vec.Add}[i]
		v.linear = combine(v.linear, p.load.Vec("mass"+side).Mul(linear))
		v.angular = combine(v.angular, p.load.Sym("inertia"+side).Apply(p.load.Vec("arm"+side).Cross(linear).Add(angular)))
	}
}

func (p *pair) scatter() {
	for i, side := range sides {
		set := lane.Setter(p.records[i].Set)
		set.Vec("Linear", p.velocity[i].linear)
		set.Vec("Angular", p.velocity[i].angular)
		p.records[i].Flush("Write" + side)
	}
}

// response is the speed along one row that a unit impulse along another causes.
func response(k builder, along, impulse twist) lane.F {
	sum := k.load.Vec("massA").Add(k.load.Vec("massB")).Mul(impulse.linear).Dot(along.linear)
	for _, side := range sides {
		arm := k.load.Vec("arm" + side)
		spin := k.load.Sym("inertia" + side).Apply(arm.Cross(impulse.linear).Add(impulse.angular))
		sum = sum.Add(spin.Dot(arm.Cross(along.linear).Add(along.angular)))
	}
	return sum
}

func (t twist) dot(u twist) lane.F { return t.linear.Dot(u.linear).Add(t.angular.Dot(u.angular)) }

func (t twist) addScaled(u twist, s lane.F) twist {
	return twist{t.linear.AddScaled(u.linear, s), t.angular.AddScaled(u.angular, s)}
}

// effectiveMass inverts a row's response to itself; it is zero if the row cannot move.
func effectiveMass(response lane.F) lane.F { return response.InverseAbove(response.Const(1e-25)) }

// invert returns the mass matrix of up to three rows solved as a block, given
// the matrix of responses, and the impulse that would undo the rows' errors in
// one second. It orthogonalises the rows, so that one that is switched off, or
// that locked body axes have made redundant, simply drops out.
func invert(k builder, responses lane.Sym, rows []blockRow) (mass lane.Sym, correction lane.Vec) {
	mass, correction = k.ZeroSym(), k.Zero()
	floor := responses.Trace().Times(1e-6).Plus(1e-25)
	for i, row := range rows {
		moved := responses.Apply(row.axis)
		weight := moved.Dot(row.axis).InverseAbove(floor).Mul(row.on)
		mass = mass.AddOuter(row.axis, weight)
		correction = correction.AddScaled(row.axis, row.position.Mul(weight))
		for j := i + 1; j < len(rows); j++ {
			overlap := moved.Dot(rows[j].axis).Mul(weight)
			rows[j].axis = rows[j].axis.Sub(row.axis.Scale(overlap))
			rows[j].position = rows[j].position.Sub(row.position.Mul(overlap))
		}
	}
	return mass, correction
}

// A blockRow is a direction, the error along it, and 1 if it is in use.
type blockRow struct {
	axis         lane.Vec
	position, on lane.F
}
