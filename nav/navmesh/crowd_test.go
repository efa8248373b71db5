package navmesh

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

func walker(from, to geom.Vec3) Agent {
	return Agent{Position: from, Target: to, Radius: 0.4, Speed: 3.5, Acceleration: 30}
}

// A walk steps agents, and keeps the worst that it sees.
type walk struct {
	Crowd
	mesh    Mesh
	agents  []Agent
	tick    uint64
	overlap float64
	// shakes counts the sharp changes of velocity that undo one on the tick before.
	shakes  int
	changes []geom.Vec3
}

func (w *walk) run(ticks int) {
	w.changes = resized(w.changes, len(w.agents))
	for range ticks {
		before := slices.Clone(w.agents)
		w.Step([]Mesh{w.mesh}, w.agents, w.tick, 1.0/60)
		w.tick++
		for i := range w.agents {
			a := &w.agents[i]
			change := a.Velocity.Sub(before[i].Velocity)
			w.shakes += bit(change.Dot(w.changes[i]) < 0 && min(change.Len(), w.changes[i].Len()) > 0.5)
			w.changes[i] = change
			for k := 0; k < i && w.tick%4 == 0; k++ {
				w.overlap = max(w.overlap, a.Radius+w.agents[k].Radius-a.Position.Dist(w.agents[k].Position))
			}
		}
	}
}

func (w *walk) count(status Status) (n int) {
	for i := range w.agents {
		n += bit(w.agents[i].State.Status() == status)
	}
	return n
}

// finish wants all to arrive within a time, smoothly.
func (w *walk) finish(t *testing.T, ticks uint64) {
	t.Helper()
	for w.tick < ticks && w.count(Arrived) < len(w.agents) {
		w.run(30)
	}
	for i := range w.agents {
		if a := &w.agents[i]; a.State.Status() != Arrived || a.Position.Dist(a.Target) > 1 {
			t.Fatalf("agent %d is %v, %.1f m short", i, a.State.Status(), a.Position.Dist(a.Target))
		}
	}
	if w.overlap > w.agents[0].Radius/2 || w.shakes > len(w.agents) {
		t.Errorf("two overlapped by %.2f m, and there were %d shakes", w.overlap, w.shakes)
	}
}

// ranks returns agents that go from a block on one side to a looser one on the other.
func ranks(r *geom.Rand, n int, from, to float64) (agents []Agent) {
	for i := range n {
		x, z := float64(i/8), float64(i%8)-3.5
		agents = append(agents, walker(geom.V(from+math.Copysign(1.3*x, from), 0, 1.3*z+r.Range(-0.1, 0.1)), geom.V(to+math.Copysign(2*x, to), 0, 2*z)))
		k := r.IntN(i + 1)
		agents[i].Target, agents[k].Target = agents[k].Target, agents[i].Target
	}
	return agents
}

// passage returns two halls that are joined along X.
func passage(t testing.TB, width, length float64) Mesh {
	l := flatLevel(t, length+40, 24)
	l.wall(0, 6+width/2, length, 12)
	l.wall(0, -6-width/2, length, 12)
	return l.mesh()
}

func TestACrowdPassesThroughADoor(t *testing.T) {
	for seed := range uint64(3) {
		r := geom.NewRand(seed)
		w := walk{mesh: passage(t, 1.6, 0.4), agents: ranks(&r, 56, -3, 5)}
		w.finish(t, 1300)
	}
}

func TestTwoCrowdsPassInACorridor(t *testing.T) {
	for seed := range uint64(3) {
		r := geom.NewRand(seed)
		w := walk{mesh: passage(t, 4, 16), agents: append(ranks(&r, 40, -10, 12), ranks(&r, 40, 10, -12)...)}
		w.finish(t, 1300)
	}
}

func TestWhereOnlyOneFitsTheLowerBacksOut(t *testing.T) {
	for _, n := range []int{1, 3} {
		for priority := range int16(2) {
			w := walk{mesh: passage(t, 1.2, 8)}
			for i := range n {
				w.agents = append(w.agents, walker(geom.V(-6-float64(i), 0, 0), geom.V(9, 0, float64(2*i+2))), walker(geom.V(6+float64(i), 0, 0), geom.V(-9, 0, float64(2*i+2))))
				w.agents[2*i+1].Priority = priority
			}
			for w.count(Arrived) == 0 && w.tick < 1200 {
				w.run(1)
			}
			if first := slices.IndexFunc(w.agents, func(a Agent) bool { return a.State.Status() == Arrived }); first%2 != int(priority) {
				t.Errorf("with %d a side and priority %d, agent %d arrived first", n, priority, first)
			}
			w.finish(t, 2400)
		}
	}
}

func TestOneWhoStandsInADoorMakesWay(t *testing.T) {
	w := walk{mesh: passage(t, 1.2, 0.4), agents: []Agent{walker(geom.Vec3{}, geom.Vec3{}), walker(geom.V(-5, 0, 0), geom.V(5, 0, 0))}}
	w.finish(t, 600)
}

func TestAgentsOnOneSpotPart(t *testing.T) {
	w := walk{mesh: flatLevel(t, 30, 30).mesh(), agents: slices.Repeat([]Agent{walker(geom.Vec3{}, geom.Vec3{})}, 30)}
	for i := range w.agents {
		w.agents[i].Halt = true
	}
	w.run(300)
	w.overlap = 0
	w.run(4)
	if w.overlap > 0.05 || slices.ContainsFunc(w.agents, func(a Agent) bool { return a.Position.Len() > 8 }) {
		t.Errorf("they overlap by %.2f m, or have scattered", w.overlap)
	}
}

func TestTwentySurroundTheirQuarry(t *testing.T) {
	r := geom.NewRand(1)
	w := walk{mesh: flatLevel(t, 60, 60).mesh(), agents: append(ranks(&r, 20, -15, 0), Agent{Radius: 0.4, Mode: Passive})}
	quarry := &w.agents[20]
	for tick := range 900 {
		quarry.Velocity = geom.V(0, 0, 2).Scale(float64(bit(tick < 240)))
		quarry.Position = quarry.Position.AddScaled(quarry.Velocity, 1.0/60)
		for i := range 20 {
			w.agents[i].Target, w.agents[i].StopDistance = quarry.Position, 1
		}
		w.run(1)
	}
	var sides [6]int
	for _, a := range w.agents[:20] {
		off := a.Position.Sub(quarry.Position)
		sides[int(geom.Atan2(off.Z, off.X)/math.Pi*3+6)%6]++
		if a.State.Status() != Arrived || a.Velocity.Len() > 0.01 || off.Len() < 0.8 || off.Len() > 3.2 {
			t.Errorf("one is %v at %.1f m, doing %.2f m/s", a.State.Status(), off.Len(), a.Velocity.Len())
		}
	}
	if slices.Min(sides[:]) < 2 {
		t.Errorf("the six sides have %v", sides)
	}
}

func TestAHordeSharesOneSearchAndComesToRest(t *testing.T) {
	mesh, agents := plaza(t, 300)
	for i := range agents {
		agents[i].Target = agents[0].Position
	}
	w := walk{mesh: mesh, agents: agents}
	w.run(1)
	if len(w.groups) != 1 || w.groups[0].work > mesh.Polygons() || w.count(Idle) > 0 {
		t.Errorf("there were %d searches, and %d agents have no path", len(w.groups), w.count(Idle))
	}
	w.run(2100)
	moving := 0
	for _, a := range agents {
		moving += bit(a.Velocity.Len() > 0.2)
	}
	if w.count(Arrived) < 300 || moving > 0 {
		t.Errorf("%d have arrived, and %d still move", w.count(Arrived), moving)
	}
}

func TestAnAgentPlansAgainWhenTheMeshChanges(t *testing.T) {
	l := flatLevel(t, 40, 40)
	l.wall(0, 10.5, 0.4, 19)
	l.wall(0, -10.5, 0.4, 19)
	w := walk{mesh: l.mesh(), agents: []Agent{walker(geom.V(-9, 0, 5), geom.V(9, 0, 5))}}
	open := w.mesh
	w.run(30)
	must(t, l.SetVolume(1, Volume{Shape: physics.Box(0.2, 2, 2), Pose: geom.PoseAt(geom.V(0, 1, 0)), Carve: true}))
	w.mesh = l.mesh()
	w.run(300)
	if a := &w.agents[0]; a.State.Status() != Unreachable || a.Position.Dist(geom.V(-0.6, 0, 5)) > 0.3 {
		t.Errorf("it is %v at %v", a.State.Status(), a.Position)
	}
	w.mesh = open
	w.finish(t, 800)
}

func TestALinkIsCrossed(t *testing.T) {
	l := flatLevel(t, 20, 20)
	l.box(geom.V(6, 1.5, 0), 6, 3, 6)
	must(t, l.SetLink(5, Link{From: geom.V(2, 0, 0), To: geom.V(4, 3, 0), Arc: 1}))
	for _, mode := range []Mode{Walk, Advise} {
		w, crossings := walk{mesh: l.mesh(), agents: []Agent{walker(geom.V(-5, 0, 3), geom.V(7, 3, 1))}}, 0
		a := &w.agents[0]
		a.Mode = mode
		for range 400 {
			before := a.Position
			w.run(1)
			if mode == Advise {
				a.Position = a.Position.AddScaled(a.Velocity, 1.0/60)
			}
			id, _, _ := a.State.Link()
			crossings += bit(a.Events&StatusChanged != 0 && a.State.Status() == OnLink && id == 5)
			if a.Position.Dist(before) > 0.15 {
				t.Fatalf("it jumped from %v to %v", before, a.Position)
			}
		}
		if a.State.Status() != Arrived || crossings != 1 || a.Position.Dist(a.Target) > 0.5 {
			t.Errorf("mode %d: it is %v at %v, after %d crossings", mode, a.State.Status(), a.Position, crossings)
		}
	}
}

func TestStatusesSayWhatIsWrong(t *testing.T) {
	w := walk{mesh: passage(t, 1.2, 4), agents: []Agent{
		walker(geom.V(0, 20, 0), geom.Vec3{}), walker(geom.V(9, 0, 9), geom.V(math.NaN(), 0, 0)), walker(geom.V(-5, 0, 0), geom.V(5, 0, 0)), {Radius: 0.5, Mode: Passive},
	}}
	w.run(450)
	for i, want := range []Status{OffMesh, Invalid, Stuck} {
		if got := w.agents[i].State.Status(); got != want {
			t.Errorf("agent %d is %v, want %v", i, got, want)
		}
	}
	w.agents = w.agents[:3]
	w.agents[0].Position, w.agents[0].Target, w.agents[1].Target = geom.V(-9, 0, 9), geom.V(-9, 0, 0), geom.V(9, 0, 0)
	w.finish(t, 900)
}

// plaza returns agents with random targets among pillars, with 22.5 m² for each.
func plaza(t testing.TB, n int) (Mesh, []Agent) {
	r, side := geom.NewRand(1), math.Sqrt(22.5*float64(n))
	l := newLevel(t, Settings{Radius: 0.6, Height: 2, StepHeight: 0.9, MaxSlope: 0.8, CellSize: 0.3, CellHeight: 0.2})
	l.box(geom.V(side/2, -0.5, side/2), side+4, 1, side+4)
	var places []geom.Vec3
	for x := 0; x < int(side); x += 3 {
		for z := 0; z < int(side); z += 3 {
			if p := geom.V(float64(x)+r.Range(0, 0.5), 0, float64(z)+r.Range(0, 0.5)); x%12 == 6 && z%12 == 6 {
				l.solid(physics.Cylinder(r.Range(0.5, 1.2), 10), geom.PoseAt(p))
			} else {
				places = append(places, p)
			}
		}
	}
	agents := make([]Agent, n)
	for i := range 2 * n {
		k := i + r.IntN(len(places)-i)
		places[i], places[k] = places[k], places[i]
		if i >= n {
			agents[i-n] = walker(places[i-n], places[i])
			agents[i-n].Radius = 0.6
		}
	}
	return l.mesh(), agents
}

// An agent keeps only the first polygons of a long path, and others push it off that.
func TestALongWalkIsNeverMuchLongerThanItsPath(t *testing.T) {
	mesh, agents := plaza(t, 1500)
	agents = agents[:400]
	q, crowd, meshes := Query{Mesh: mesh}, new(Crowd), []Mesh{mesh}
	var due []uint64
	for _, a := range agents {
		due = append(due, uint64(60*(1.25*pathOn(t, &q, a.Position, a.Target).Length()/a.Speed+4)))
	}
	for tick := range slices.Max(due) + 1 {
		crowd.Step(meshes, agents, tick, 1.0/60)
		for i := range agents {
			s := &agents[i].State
			if tick == due[i] && s.Status() != Arrived {
				t.Errorf("agent %d is %v at tick %d", i, s.Status(), tick)
			}
			if last := mesh.m.outline(s.polys()[s.length-1]); agents[i].Events&Planned != 0 && s.need == noNeed && !holds(last, plan(s.end)) {
				t.Fatalf("agent %d heads for a point outside its corridor", i)
			}
		}
	}
}

func TestStepsDependOnlyOnTheAgents(t *testing.T) {
	mesh, start := plaza(t, 600)
	for i := range 40 {
		start[i].Target = start[0].Position
	}
	one, other, crowd := slices.Clone(start), slices.Clone(start), new(Crowd)
	for tick := range uint64(200) {
		crowd.Step([]Mesh{mesh}, one, tick, 1.0/60)
		(&Crowd{Workers: 4}).Step([]Mesh{mesh}, other, tick, 1.0/60)
	}
	if !slices.Equal(one, other) {
		t.Error("a fresh crowd with more workers gave another result")
	}
	meshes := []Mesh{mesh}
	again := func() {
		copy(one, start)
		for tick := range uint64(30) {
			crowd.Step(meshes, one, tick, 1.0/60)
		}
	}
	if n := testing.AllocsPerRun(2, again); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// BenchmarkPlaza walks for 10 s, from the first search. Ten times the agents should cost about ten times as much.
func BenchmarkPlaza(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			mesh, start := plaza(b, n)
			var crowd Crowd
			const ticks = 600
			for b.Loop() {
				agents := slices.Clone(start)
				for tick := range uint64(ticks) {
					crowd.Step([]Mesh{mesh}, agents, tick, 1.0/60)
				}
			}
			b.ReportMetric(b.Elapsed().Seconds()*1e3/float64(b.N)/ticks, "ms/tick")
		})
	}
}
