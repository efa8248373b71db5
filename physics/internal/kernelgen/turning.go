package main

import "github.com/takt3d/takt/internal/gen/lane"

// A contact's arms are fixed for the step, so on a platform that turns, friction
// would hold a body to the tangent, and it would spiral out. A turning contact
// lets friction act where B has got to on A.

// travel is how far B's centre had moved from A's, a number of substeps ago.
func travel(p *pair, substepsAgo float32) lane.Vec {
	moved := displacements(p.builder)
	velocity := p.velocity[1].linear.Sub(p.velocity[0].linear)
	return moved[1].linear.Sub(moved[0].linear).AddScaled(velocity, p.uniform("H").Times(-substepsAgo))
}

// followTurn returns how much faster A's surface moves under B than at the end of its
// arm. That is taken at the middle of the last substep, so that B moves along chords.
// It also gives A the moment that the fixed arm misses, which keeps angular momentum.
func followTurn(p *pair, slideImpulse lane.Vec) lane.Vec {
	normal := p.load.Vec("normal")
	gain := normal.Cross(travel(p, 0.5)).Scale(p.velocity[0].angular.Dot(normal))
	moment := slideImpulse.Cross(travel(p, 1)).Dot(normal)
	twistA(p, moment.Sub(p.load("turnImpulse")))
	p.store("turnImpulse", moment)
	return gain
}

// twistA applies an angular impulse about the normal to A alone.
func twistA(p *pair, impulse lane.F) {
	p.velocity[0].angular = p.velocity[0].angular.AddScaled(p.load.Sym("inertiaA").Apply(p.load.Vec("normal")), impulse)
}
