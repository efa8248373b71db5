package main

import (
	"fmt"
	"slices"

	"github.com/takt3d/takt/internal/gen/lane"
	"github.com/takt3d/takt/physics/internal/layout"
)

// A contact solves a manifold in its own frame, about the centre of its points.
// The points' rows are all combinations of three: along the normal, and tilting
// about each tangent. So the bodies' velocities are projected once, the points
// and friction are iterated on scalars, and the summed impulse is applied once.
//
// As in Box3D, friction acts once for the whole manifold: two rows slide at its
// centre, and one twists, with a grip of each point's load times its lever.
type contact struct {
	points                 int
	rolling, turning, belt bool
}

func contactFamilies() []family {
	of := func(class string, c contact) family {
		return family{class: class, stages: [layout.Stages]func(builder){
			layout.Prepare: c.prepare, layout.Warm: c.warm, layout.Solve: c.solve, layout.Relax: c.relax, layout.Store: c.finish,
		}}
	}
	return []family{
		of("Contact1", contact{points: 1}), of("Contact2", contact{points: 2}), of("Contact4", contact{points: 4}),
		of("RollingContact", contact{points: 4, rolling: true}),
		of("TurningContact", contact{points: 4, rolling: true, turning: true}),
		of("BeltContact", contact{points: 4, rolling: true, turning: true, belt: true}),
	}
}

// centreFalloff is how much more separated than the deepest point, in metres, a
// point must be to have no say in where friction acts.
const centreFalloff = 0.01

func name2(name string, i, j int) string { return fmt.Sprintf("%s[%d][%d]", name, i, j) }

// normalRows are the rows that the points combine.
func (c contact) normalRows(k builder) []twist {
	rows := []twist{{k.load.Vec("normal"), k.Zero()}, {k.Zero(), k.load.Vec("tangent0")}, {k.Zero(), k.load.Vec("tangent1")}}
	if c.points == 1 {
		return rows[:1]
	}
	return rows
}

// frictionRows are sliding along each tangent, and twisting about the normal.
func (c contact) frictionRows(k builder) []twist {
	rows := []twist{{k.load.Vec("tangent0"), k.Zero()}, {k.load.Vec("tangent1"), k.Zero()}, {k.Zero(), k.load.Vec("normal")}}
	if c.points == 1 {
		return rows[:2]
	}
	return rows
}

// share is how much of normal row r is in the row of point i.
func (c contact) share(k builder, i, r int) lane.F {
	if r == 0 {
		return k.Const(1)
	}
	return k.load(name2("share", i, r))
}

// atPoint combines a value for each normal row into one for point i.
func (c contact) atPoint(k builder, i int, values []lane.F) lane.F {
	sum := k.Const(0)
	for r, v := range values {
		sum = sum.Add(v.Mul(c.share(k, i, r)))
	}
	return sum
}

// fromPoints is the transpose of atPoint: it sums the points' impulses along each normal row.
func (c contact) fromPoints(k builder, impulses []lane.F) []lane.F {
	sums := make([]lane.F, len(c.normalRows(k)))
	for r := range sums {
		sums[r] = k.Const(0)
		for i, impulse := range impulses {
			sums[r] = sums[r].Add(impulse.Mul(c.share(k, i, r)))
		}
	}
	return sums
}

func project(motion twist, rows []twist) (speeds []lane.F) {
	for _, row := range rows {
		speeds = append(speeds, row.dot(motion))
	}
	return speeds
}

func combine(k builder, rows []twist, impulses []lane.F) twist {
	sum := twist{k.Zero(), k.Zero()}
	for i, row := range rows {
		sum = sum.addScaled(row, impulses[i])
	}
	return sum
}

func loadAll(k builder, name string, n int) (values []lane.F) {
	for i := range n {
		values = append(values, k.load(lane.At(name, i)))
	}
	return values
}

func (c contact) prepare(k builder) {
	get := lane.Getter(k.Record("Manifolds", "Record").Get)
	c.prepareGeometry(k, get)
	keepInertia(k)

	massOf := func(side string) lane.F { m := k.load.Vec("mass" + side); return m[0].Add(m[1]).Add(m[2]) }
	bothMove := massOf("A").Min(massOf("B")).Positive()
	k.store("rate", bothMove.Select(k.uniform("Contact.Rate"), k.uniform("StaticContact.Rate")))
	k.store("scale", bothMove.Select(k.uniform("Contact.Scale"), k.uniform("StaticContact.Scale")))

	normals, frictions := c.normalRows(k), c.frictionRows(k)
	for i := range c.points {
		moved := make([]lane.F, len(normals)) // along each normal row, by a unit impulse at point i
		for r := range normals {
			var responses []lane.F
			for s := range normals {
				responses = append(responses, response(k, normals[max(r, s)], normals[min(r, s)]))
			}
			moved[r] = c.atPoint(k, i, responses)
		}
		mass := effectiveMass(c.atPoint(k, i, moved))
		k.store(lane.At("pointMass", i), mass)
		for j := range c.points {
			if j != i { // how much less impulse point i needs for each unit at point j
				k.store(name2("relief", i, j), c.atPoint(k, j, moved).Mul(mass))
			}
		}
	}
	for f, friction := range frictions {
		for r, normal := range normals {
			k.store(name2("drag", f, r), response(k, friction, normal))
		}
	}
	if c.points > 1 {
		k.store("twistMass", effectiveMass(response(k, frictions[2], frictions[2])))
		k.store("twistDrag[0]", response(k, frictions[0], frictions[2]))
		k.store("twistDrag[1]", response(k, frictions[1], frictions[2]))
	}
	// The two tangents are solved as a block. A trace of regularisation keeps it
	// invertible when locked axes leave the bodies one way to slide.
	xx, xy, yy := response(k, frictions[0], frictions[0]), response(k, frictions[1], frictions[0]), response(k, frictions[1], frictions[1])
	size := xx.Add(yy).InverseAbove(k.Const(1e-25))
	xx, xy, yy = xx.Mul(size).Plus(1e-4), xy.Mul(size), yy.Mul(size).Plus(1e-4)
	inverse := size.Div(xx.Mul(yy).Sub(xy.Mul(xy)))
	k.store.Vec("slideMass", lane.Vec{yy.Mul(inverse), xy.Mul(inverse).Neg(), xx.Mul(inverse)})

	if c.rolling {
		on, zero := k.Const(1), k.Const(0)
		mass, _ := invert(k, k.load.Sym("inertiaA").Add(k.load.Sym("inertiaB")),
			[]blockRow{{k.Axis(0), zero, on}, {k.Axis(1), zero, on}, {k.Axis(2), zero, on}})
		k.store.Sym("rollMass", mass)
	}
}

// prepareGeometry finds the manifold's frame, and loads last step's impulses into it.
func (c contact) prepareGeometry(k builder, get lane.Getter) {
	warm := k.uniform("WarmScale")
	normal := get.Vec("Normal")
	t0, t1 := normal.Tangents()
	k.store.Vec("normal", normal)
	k.store.Vec("tangent0", t0)
	k.store.Vec("tangent1", t1)
	k.store("friction", get("Friction"))
	k.store("stepImpulse", k.Const(0))
	slide := get.Vec("SlideImpulse").Scale(warm)
	k.store("frictionImpulse[0]", slide.Dot(t0))
	k.store("frictionImpulse[1]", slide.Dot(t1))

	deepest := get("States[0].Separation")
	for i := range c.points {
		separation := get(lane.At("States", i) + ".Separation")
		k.store(lane.At("startSeparation", i), separation)
		k.store(lane.At("separation", i), separation)
		k.store(lane.At("impulse", i), get(lane.At("States", i)+".Impulse").Mul(warm))
		if i > 0 {
			deepest = deepest.Min(separation)
		}
	}
	anchor := func(i int) lane.Vec { return get.Vec(lane.At("Points", i) + ".Anchor") }
	centre := anchor(0)
	if c.points > 1 {
		k.store("frictionImpulse[2]", get("TwistImpulse").Mul(warm))
		sum, total := k.Zero(), k.Const(0)
		for i := range c.points {
			weight := deepest.Sub(k.load(lane.At("separation", i))).Times(1 / centreFalloff).Plus(1).Max(k.Const(0))
			sum, total = sum.AddScaled(anchor(i), weight), total.Add(weight)
		}
		centre = sum.Scale(total.Inverse())
		for i := range c.points {
			offset := anchor(i).Sub(centre)
			x, y := offset.Dot(t0), offset.Dot(t1)
			k.store(name2("share", i, 1), y) // offset × normal, in the tangents
			k.store(name2("share", i, 2), x.Neg())
			k.store(lane.At("lever", i), x.Mul(x).Add(y.Mul(y)).Sqrt())
		}
	}
	k.store.Vec("armB", centre)
	k.store.Vec("armA", centre.Add(get.Vec("Offset")))
	if c.rolling {
		k.store("rolling", get("Rolling"))
		k.store.Vec("rollImpulse", get.Vec("RollImpulse").Scale(warm))
	}
	if c.turning {
		k.store("turnImpulse", k.Const(0))
	}
	if c.belt {
		k.store.Vec("belt", lane.Getter(k.Record("Belts", "Record").Get).Vec("Velocity"))
	}
}

func (c contact) warm(k builder) {
	normals, frictions := c.normalRows(k), c.frictionRows(k)
	impulses := append(c.fromPoints(k, loadAll(k, "impulse", c.points)), loadAll(k, "frictionImpulse", len(frictions))...)
	total := combine(k, append(normals, frictions...), impulses)
	if c.rolling {
		total.angular = total.angular.Add(k.load.Vec("rollImpulse"))
	}
	p := gatherPair(k)
	p.push(total.linear, total.angular)
	if c.turning {
		twistA(p, k.load("turnImpulse"))
	}
	p.scatter()
}

// solvePoints runs Gauss-Seidel over the points and returns the change of
// impulse along each normal row. A separated point may close its gap in one
// substep and no more. Only the biased pass pushes overlap apart.
func (c contact) solvePoints(k builder, motion twist, biased bool) []lane.F {
	rowSpeeds := project(motion, c.normalRows(k))
	before := loadAll(k, "impulse", c.points)
	impulses := slices.Clone(before)
	var wanted, scales []lane.F // the impulse that would satisfy each point, given the others
	for i := range impulses {
		separation := k.load(lane.At("separation", i))
		bias, scale := separation.Max(k.Const(0)).Mul(k.uniform("InvH")), k.Const(1)
		if biased {
			apart := separation.Positive()
			bias = apart.Select(bias, separation.Mul(k.load("rate")).Max(k.uniform("MaxPush").Neg()))
			scale = apart.Select(scale, k.load("scale"))
		}
		rigid := impulses[i].Sub(k.load(lane.At("pointMass", i)).Mul(c.atPoint(k, i, rowSpeeds).Add(bias)))
		wanted, scales = append(wanted, rigid.Mul(scale)), append(scales, scale)
	}
	for visit := range c.sweeps() * c.points {
		i := visit % c.points
		next := wanted[i].Max(k.Const(0))
		for step := 1; step < c.points; step++ {
			j := (i + step) % c.points
			wanted[j] = wanted[j].Sub(k.load(name2("relief", j, i)).Mul(scales[j]).Mul(next.Sub(impulses[i])))
		}
		impulses[i] = next
	}
	changes := make([]lane.F, c.points)
	for i := range changes {
		changes[i] = impulses[i].Sub(before[i])
		k.store(lane.At("impulse", i), impulses[i])
	}
	return c.fromPoints(k, changes)
}

// sweeps is how often the points are visited. Sweeps are cheap, being on scalars, and
// what one leaves unbalanced is a false torque: it makes a box that lands flat hop sideways, and tall stacks lean.
func (c contact) sweeps() int { return map[int]int{1: 1, 2: 2, 4: 3}[c.points] }

func (c contact) solve(k builder) {
	p := gatherPair(k)
	total := combine(k, c.normalRows(k), c.solvePoints(k, relative(k, p.velocity), true))
	p.push(total.linear, total.angular)
	p.scatter()
}

func (c contact) relax(k builder) {
	normals, frictions := c.normalRows(k), c.frictionRows(k)
	// Separation is linear in the bodies' motion, which is exact for rolling.
	opened := project(relative(k, displacements(k)), normals)
	for i := range c.points {
		k.store(lane.At("separation", i), k.load(lane.At("startSeparation", i)).Add(c.atPoint(k, i, opened)))
	}
	p := gatherPair(k)
	surface := k.Zero()
	if c.turning {
		surface = followTurn(p, combine(k, frictions[:2], loadAll(k, "frictionImpulse", 2)).linear)
	}
	if c.belt {
		surface = surface.Add(k.load.Vec("belt"))
	}
	motion := relative(k, p.velocity)
	speeds := project(twist{motion.linear.Sub(surface), motion.angular}, frictions)
	pushes := c.solvePoints(k, motion, false)
	for f := range speeds {
		for r, push := range pushes {
			speeds[f] = speeds[f].Add(k.load(name2("drag", f, r)).Mul(push))
		}
	}
	load := c.fromPoints(k, loadAll(k, "impulse", c.points))[0]
	k.store("stepImpulse", k.load("stepImpulse").Add(load.Mul(k.uniform("Tally"))))
	total := combine(k, append(normals, frictions...), append(pushes, c.solveFriction(k, speeds, load)...))
	p.push(total.linear, total.angular)
	if c.rolling {
		before := k.load.Vec("rollImpulse")
		after := before.Sub(k.load.Sym("rollMass").Apply(relative(k, p.velocity).angular)).ClampLen(load.Mul(k.load("rolling")))
		k.store.Vec("rollImpulse", after)
		p.push(k.Zero(), after.Sub(before))
	}
	p.scatter()
}

// solveFriction returns the change of impulse along each friction row.
func (c contact) solveFriction(k builder, speeds []lane.F, load lane.F) []lane.F {
	before := loadAll(k, "frictionImpulse", len(speeds))
	after := make([]lane.F, len(speeds))
	if c.points > 1 {
		grip := k.Const(0)
		for i := range c.points {
			grip = grip.Add(k.load(lane.At("impulse", i)).Mul(k.load(lane.At("lever", i))))
		}
		after[2] = before[2].Sub(k.load("twistMass").Mul(speeds[2])).Clamp(grip.Mul(k.load("friction")))
		for f := range 2 {
			speeds[f] = speeds[f].Add(k.load(lane.At("twistDrag", f)).Mul(after[2].Sub(before[2])))
		}
	}
	m := k.load.Vec("slideMass")
	slide := lane.Vec{
		before[0].Sub(m[0].Mul(speeds[0]).Add(m[1].Mul(speeds[1]))),
		before[1].Sub(m[1].Mul(speeds[0]).Add(m[2].Mul(speeds[1]))),
		k.Const(0),
	}.ClampLen(load.Mul(k.load("friction")))
	after[0], after[1] = slide[0], slide[1]
	changes := make([]lane.F, len(speeds))
	for f := range changes {
		changes[f] = after[f].Sub(before[f])
		k.store(lane.At("frictionImpulse", f), after[f])
	}
	return changes
}

// finish stores the impulses, and the separations, which lets the next step reuse the manifold.
func (c contact) finish(k builder) {
	manifold := k.Record("Manifolds", "Record")
	set, scale := lane.Setter(manifold.Set), k.uniform("StoreScale")
	for i := range c.points {
		set(lane.At("States", i)+".Separation", k.load(lane.At("separation", i)).Tidy())
		set(lane.At("States", i)+".Impulse", k.load(lane.At("impulse", i)).Mul(scale).Tidy())
	}
	manifold.Flush("Record")
	frictions := c.frictionRows(k)
	impulses := append(loadAll(k, "frictionImpulse", len(frictions)), k.Const(0))
	set.Vec("SlideImpulse", combine(k, frictions, impulses).linear.Scale(scale).Tidy())
	set("TwistImpulse", k.Const(0))
	if c.points > 1 {
		set("TwistImpulse", impulses[2].Mul(scale).Tidy())
	}
	manifold.Flush("Record")
	set.Vec("RollImpulse", k.Zero())
	if c.rolling {
		set.Vec("RollImpulse", k.load.Vec("rollImpulse").Scale(scale).Tidy())
	}
	set("StepImpulse", k.load("stepImpulse").Tidy())
	manifold.Flush("Record")
}
