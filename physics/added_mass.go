package physics

import "github.com/takt3d/takt/physics/internal/layout"

// AddedMass is inertia with no weight, such as that of the water around a boat.
type AddedMass struct {
	// Level, along X and Z, and Upright, along Y, are in kg.
	Level, Upright float64
	// Turning is a share of the body's own moments of inertia.
	Turning float64
}

// ApplyAddedMass makes a dynamic body harder to accelerate for the next step, and wakes it. This steadies a force that
// is too stiff for the tick, without changing where the body comes to rest: for a spring k and a damper c, apply the
// force at the present velocity, less k·dt times that velocity, and add a mass of (c + k·dt)·dt. That is implicit Euler.
func (w *World) ApplyAddedMass(b Body, added AddedMass) error {
	id := w.moverOf(b)
	var c checker
	c.nonNegative("level", added.Level)
	c.nonNegative("upright", added.Upright)
	c.nonNegative("turning", added.Turning)
	if c.err != nil || w.motions.Items[id].kind != Dynamic || added == (AddedMass{}) {
		return c.err
	}
	sum := &w.masses.Mut(id).Added
	sum.Level = min(sum.Level+float32(added.Level), maxMagnitude)
	sum.Upright = min(sum.Upright+float32(added.Upright), maxMagnitude)
	sum.Turning = min(sum.Turning+float32(added.Turning), maxMagnitude)
	w.markForced(id)
	return nil
}

// An ownMass is what a body goes back to after a step with added mass.
type ownMass struct {
	mover               int32
	invMass, invInertia layout.Vec3
}

// addMasses folds added masses into the records that the solver reads.
func (w *World) addMasses() {
	for _, id := range w.forced.Items {
		added := w.masses.Items[id].Added
		if added == (layout.AddedMass{}) {
			continue
		}
		m := w.masses.Mut(id)
		w.step.ownMasses = append(w.step.ownMasses, ownMass{id, m.InvMass, m.InvInertia})
		for i, mass := range [3]float32{added.Level, added.Upright, added.Level} {
			// The solver takes gravity as an acceleration, which would give the added mass weight.
			m.Force[i] -= float32(mass * w.step.uniforms.Gravity[i] * m.GravityScale)
			m.InvMass[i] /= 1 + float32(mass*m.InvMass[i])
			m.InvInertia[i] /= 1 + added.Turning
		}
		m.Added = layout.AddedMass{}
	}
}

func (w *World) restoreMasses() {
	for _, own := range w.step.ownMasses {
		m := w.masses.Mut(own.mover)
		m.InvMass, m.InvInertia = own.invMass, own.invInertia
	}
	w.step.ownMasses = w.step.ownMasses[:0]
}
