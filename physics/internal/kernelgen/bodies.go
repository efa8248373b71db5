package main

import (
	"github.com/takt3d/takt/internal/gen/lane"
	"github.com/takt3d/takt/physics/internal/layout"
)

func bodyFamily() family {
	return family{class: "Bodies", stages: [layout.Stages]func(builder){
		layout.Prepare: prepareBodies, layout.Warm: accelerateBodies, layout.Move: moveBodies,
	}}
}

// prepareBodies turns inertia into world axes, and forces into a change of velocity per substep.
func prepareBodies(k builder) {
	mass := lane.Getter(k.Record("Masses", "Record").Get)
	principal := lane.Getter(k.Record("Places", "A").Get).Quat("Rotation").Mul(mass.Quat("Principal"))
	k.store.Quat("principal", principal)
	k.store.Vec("gyroscopic", mass.Vec("Gyroscopic").Scale(k.uniform("H").Times(0.5)))

	inverse := k.ZeroSym()
	for i, moment := range mass.Vec("InvInertia") {
		inverse = inverse.AddOuter(principal.Axis(i), moment)
	}
	// Locking an axis leaves the Schur complement; what rounding leaves of its row is then cleared.
	locked := mass.Vec("Locked")
	for i := range locked {
		row := inverse.Row(i)
		inverse = inverse.AddOuter(row, row[i].InverseAbove(k.Const(1e-30)).Mul(locked[i]).Neg())
		inverse = lane.SymOf(func(r, c int) lane.F {
			if r != i && c != i {
				return inverse.Row(r)[c]
			}
			return locked[i].Positive().Select(k.Const(0), inverse.Row(r)[c])
		})
	}
	invMass := mass.Vec("InvMass")
	inertia := k.Record("Inertias", "A")
	lane.Setter(inertia.Set).Vec("Linear", invMass)
	lane.Setter(inertia.Set).Sym("Angular", inverse)
	inertia.Flush("A")

	h := k.uniform("H")
	k.store.Vec("angularGain", inverse.Apply(mass.Vec("Torque")).Scale(h))
	gain := mass.Vec("Force").Mul(invMass).AddScaled(k.uniform.Vec("Gravity"), mass("GravityScale")).Scale(h)
	k.store.Vec("linearGain", lane.Each(func(i int) lane.F { return invMass[i].Positive().Select(gain[i], k.Const(0)) }))
	k.store("linearKeep", mass("LinearDamping").Mul(h).Plus(1).Inverse())
	k.store("angularKeep", mass("AngularDamping").Mul(h).Plus(1).Inverse())
	k.store.Vec("freeLinear", k.Zero())
	k.store.Vec("freeAngular", k.Zero())
}

// accelerateBodies applies one substep of forces.
//
// A contact's Jacobian is fixed for the step, so warm starting would change a
// body's velocity by just what the constraints changed it by in the last
// substep. With Carry set that change is added here, in place of a pass over
// every contact.
func accelerateBodies(k builder) {
	body := k.Record("Bodies", "A")
	get, set := lane.Getter(body.Get), lane.Setter(body.Set)
	carry := func(name string, before, free lane.Vec) lane.Vec {
		warmed := free.AddScaled(before.Sub(k.load.Vec(name)), k.uniform("Carry"))
		k.store.Vec(name, free)
		return warmed
	}
	v, w := get.Vec("Linear"), get.Vec("Angular")
	freeV := v.Add(k.load.Vec("linearGain")).Scale(k.load("linearKeep")).ClampLen(k.uniform("MaxSpeed"))
	set.Vec("Linear", carry("freeLinear", v, freeV))

	freeW := w.Add(k.load.Vec("angularGain")).Scale(k.load("angularKeep")).ClampLen(k.uniform("MaxSpin"))
	frame := get.Quat("Rotation").Mul(k.load.Quat("principal"))
	freeW = freeW.Add(frame.Rotate(precession(frame.Inverse().Rotate(freeW), k.load.Vec("gyroscopic"))))
	set.Vec("Angular", carry("freeAngular", w, freeW))
	body.Flush("A")
}

// precession is one substep of Euler's equations in the principal frame, by
// Kahan's linearly implicit midpoint rule, which lets neither energy nor
// momentum drift. g holds the equations' coefficients times half the substep.
func precession(w, g lane.Vec) lane.Vec {
	var rows [3]lane.Vec
	var change lane.Vec
	for i := range rows {
		j, k := (i+1)%3, (i+2)%3
		rows[i][i], rows[i][j], rows[i][k] = g[i].Const(-1), g[i].Mul(w[k]), g[i].Mul(w[j])
		change[i] = rows[i][j].Mul(w[j])
	}
	x, y, z := rows[1].Cross(rows[2]), rows[2].Cross(rows[0]), rows[0].Cross(rows[1])
	return x.Scale(change[0]).AddScaled(y, change[1]).AddScaled(z, change[2]).Scale(g[0].Const(-2).Div(rows[0].Dot(x)))
}

func moveBodies(k builder) {
	body := k.Record("Bodies", "A")
	get, set := lane.Getter(body.Get), lane.Setter(body.Set)
	h := k.uniform("H")
	set.Vec("Shift", get.Vec("Shift").AddScaled(get.Vec("Linear"), h))
	turn := get.Vec("Angular").Scale(h)
	set.Vec("Turn", get.Vec("Turn").Add(turn))
	// tan(θ/2)/θ, to the second term of its series
	step := lane.Quat{V: turn.Scale(turn.Dot(turn).Times(1.0 / 24).Plus(0.5)), W: k.Const(1)}
	set.Quat("Rotation", step.Mul(get.Quat("Rotation")).Normalize())
	body.Flush("A")
}
