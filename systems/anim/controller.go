package anim

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems/internal/rig"
)

// AnimationController plays an [AnimationGraph]: a game sets parameters, and the graph chooses the clips. Like a
// [TickAnimator], whose place it takes, it runs on the tick, rolls back, and moves the entity's [Bone] children. On a
// visual entity it runs in the frame instead.
type AnimationController struct {
	Model  string                     `scene:"path"`
	Graph  ext.Shared[AnimationGraph] // from [NewGraph]
	Params []AnimationParam

	graph  uint64 // the hash of the graph that layers belong to
	layers []runningLayer
}

// AnimationParam is a number that a graph reads. One that has not been set is 0.
type AnimationParam struct {
	Name  string
	Value float64

	expires float64 // for a trigger: the seconds that it has left
}

// triggerLife is the seconds that a trigger waits for a transition, so that a press just before a combo's window counts.
const triggerLife = 0.25

// Validate refuses a controller with no model or graph.
func (c *AnimationController) Validate() error {
	if c.Model == "" || c.Graph.Get() == nil {
		return errors.New(`it needs a "model" and a "graph"`)
	}
	return nil
}

func (c *AnimationController) param(name string) *AnimationParam {
	for i := range c.Params {
		if c.Params[i].Name == name {
			return &c.Params[i]
		}
	}
	return nil
}

func (c *AnimationController) set(p AnimationParam) {
	if old := c.param(p.Name); old != nil {
		*old = p
	} else {
		c.Params = append(c.Params, p)
	}
}

// Set gives a parameter a value.
func (c *AnimationController) Set(name string, value float64) {
	c.set(AnimationParam{Name: name, Value: value})
}

// SetBool sets a parameter to 1 or 0.
func (c *AnimationController) SetBool(name string, value bool) {
	p := AnimationParam{Name: name}
	if value {
		p.Value = 1
	}
	c.set(p)
}

// Trigger sets a parameter to 1 until a transition uses it, or for a quarter of a second.
func (c *AnimationController) Trigger(name string) { c.set(AnimationParam{name, 1, triggerLife}) }

func (c *AnimationController) value(name string, otherwise float64) float64 {
	if name == "" {
		return otherwise
	}
	if p := c.param(name); p != nil && geom.IsFinite(p.Value) {
		return p.Value
	}
	return 0
}

// State returns the state that is playing or fading in, and how far it has played: 1 is its whole length. Layer 0 is
// the graph itself, and 1 the first of its Layers. The name is empty before the first tick.
func (c *AnimationController) State(layer int) (name string, progress float64) {
	g := c.Graph.Get()
	if g == nil || c.graph != c.Graph.ContentHash() || layer < 0 || layer >= min(len(c.layers), len(g.Layers)+1) {
		return "", 0
	}
	states, stack := g.States, c.layers[layer].stack
	if layer > 0 {
		states = g.Layers[layer-1].States
	}
	if len(stack) == 0 || uint(stack[len(stack)-1].state) >= uint(len(states)) {
		return "", 0
	}
	top := &stack[len(stack)-1]
	return states[top.state].name(), top.now.phase
}

type runningLayer struct {
	stack          []runningState // each fades in over those before it
	weight, before float64
	starts         int
}

type runningState struct {
	state, take int
	rise        float64
	done        bool
	// Frames draw between the two.
	now, before progress
}

type progress struct {
	phase, share float64 // the phase counts cycles
	at           geom.Vec2
}

// easing is the seconds in which a blend space or a layer's weight closes two thirds of a gap, so that a parameter may jump.
const easing = 0.08

// programs holds compiled graphs by their hash.
type programs struct {
	byHash map[uint64]*program
	// scratch
	weights []float64
	tracks  []track
}

// maxPrograms bounds the cache for a game that keeps making graphs.
const maxPrograms = 1024

func (ps *programs) of(c *AnimationController) (*program, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	if p := ps.byHash[c.Graph.ContentHash()]; p != nil {
		return p, nil
	}
	p, err := compile(c.Graph.Get())
	if ps.byHash == nil || len(ps.byHash) >= maxPrograms {
		ps.byHash = map[uint64]*program{}
	}
	ps.byHash[c.Graph.ContentHash()] = p
	return p, err
}

// fits is false before the first tick, after another graph is set, and for a damaged save.
func (c *AnimationController) fits(p *program) bool {
	if c.graph != c.Graph.ContentHash() || len(c.layers) != len(p.layers) {
		return false
	}
	for i, l := range c.layers {
		if len(l.stack) == 0 || slices.ContainsFunc(l.stack, func(s runningState) bool { return uint(s.state) >= uint(len(p.layers[i].States)) }) {
			return false
		}
	}
	return true
}

func (c *AnimationController) placeIn(s *GraphState) geom.Vec2 {
	return geom.Vec2{X: c.value(s.X, 0), Y: c.value(s.Y, 0)}
}

func (c *AnimationController) restart(p *program) {
	c.graph, c.layers = c.Graph.ContentHash(), make([]runningLayer, len(p.layers))
	for i := range c.layers {
		start, weight := progress{share: 1, at: c.placeIn(&p.layers[i].States[0])}, geom.Clamp(c.value(p.layers[i].WeightBy, 1), 0, 1)
		c.layers[i] = runningLayer{stack: []runningState{{now: start, before: start}}, weight: weight, before: weight}
	}
}

// advance takes transitions, and moves on by dt. Passed is given each marker and its clip.
func (ps *programs) advance(c *AnimationController, p *program, clips *clipSet, dt float64, passed func(clip, marker string)) {
	if !c.fits(p) {
		c.restart(p)
		for _, marker := range c.Graph.Get().Markers {
			clips.findOrWarn(marker.Clip)
		}
	}
	eased, used := 1-geom.Exp(-dt/easing), uint64(0)
	for i := range c.layers {
		l, m := &c.layers[i], &p.layers[i]
		first := firstShown(len(l.stack), func(i int) float64 { return l.stack[i].now.share })
		l.stack = slices.Delete(l.stack, 0, first)
		used |= c.takeTransition(l, m)
		l.before, l.weight = l.weight, approach(l.weight, geom.Clamp(c.value(m.WeightBy, 1), 0, 1), eased)
		for k := range l.stack {
			s := &l.stack[k]
			def, wanted := &m.States[s.state], c.placeIn(&m.States[s.state])
			s.before = s.now
			s.now.share = min(1, s.now.share+float64(s.rise*dt))
			s.now.at = geom.Vec2{X: approach(s.now.at.X, wanted.X, eased), Y: approach(s.now.at.Y, wanted.Y, eased)}
			s.now.phase += cycles(ps.tracksOf(def, s, s.now, clips), float64(cmp.Or(def.Speed, 1)*c.value(def.SpeedBy, 1)*dt))
			if def.Once {
				s.now.phase = geom.Clamp(s.now.phase, 0, 1)
			}
		}
		top := &l.stack[len(l.stack)-1]
		ps.sendMarkers(&m.States[top.state], top, clips, c.Graph.Get().Markers, passed)
	}
	for i := range c.Params {
		param := &c.Params[i]
		if !p.params[param.Name] {
			ext.Warnf(clips.world, "the animation graph for %s reads no parameter %q; it reads %q", c.Model, param.Name, slices.Sorted(maps.Keys(p.params)))
		}
		if param.expires > 0 {
			param.expires -= dt
			if param.expires <= 0 || used>>(i%64)&1 == 1 {
				param.Value, param.expires = 0, 0
			}
		}
	}
}

// approach arrives, so that a clip whose weight has faded out stops costing anything.
func approach(x, wanted, fraction float64) float64 {
	const arrived = 1e-4
	if !(math.Abs(wanted-x) > arrived) {
		return wanted
	}
	return geom.Lerp(x, wanted, fraction)
}

// cycles returns how many times a blend plays in some seconds. One of no length is over at once.
func cycles(tracks []track, seconds float64) float64 {
	length := 0.0
	for _, t := range tracks {
		if t.clip != nil {
			length += float64(t.weight * t.clip.Duration)
		}
	}
	if played := seconds / length; geom.IsFinite(played) {
		return played
	}
	return 1
}

// takeTransition returns a bit for each trigger that it used, by its place in Params.
func (c *AnimationController) takeTransition(l *runningLayer, m *machine) (used uint64) {
	top := l.stack[len(l.stack)-1]
	for _, r := range m.rules {
		if r.from >= 0 && r.from != top.state || !top.isAt(r.Exit, m.States[top.state].Once) {
			continue
		}
		holds, triggers := true, uint64(0)
		for _, t := range r.tests {
			holds = holds && t.holds(c.value(t.param, 0))
			if i := slices.IndexFunc(c.Params, func(p AnimationParam) bool { return p.expires > 0 && p.Name == t.param }); i >= 0 {
				triggers |= 1 << (i % 64)
			}
		}
		if !holds || r.from < 0 && r.to == top.state && triggers == 0 {
			continue
		}
		if len(l.stack) > 1 && top.now.share < negligible {
			l.stack = l.stack[:len(l.stack)-1]
		}
		l.starts++
		next := runningState{state: r.to, take: l.starts, now: progress{at: c.placeIn(&m.States[r.to])}}
		next.now.share, next.rise = fadeIn(r.Fade)
		l.stack = append(l.stack, next)
		return triggers
	}
	return 0
}

// isAt reports whether a state has come to an exit time.
func (s *runningState) isAt(exit float64, once bool) bool {
	if exit == 0 || once {
		return s.now.phase >= exit || exit == 0
	}
	return math.Floor(s.now.phase-exit) != math.Floor(s.before.phase-exit) && s.now.phase >= exit
}

// tracksOf returns the clips of a state at a moment. They are good until the next call.
func (ps *programs) tracksOf(def *GraphState, s *runningState, at progress, clips *clipSet) []track {
	ps.tracks = ps.tracks[:0]
	add := func(name string, offset, weight float64) {
		t := track{clip: clips.findOrWarn(name), name: name, take: s.take, once: def.Once, weight: weight}
		if t.clip != nil {
			t.from, t.time = float64((s.before.phase+offset)*t.clip.Duration), float64((at.phase+offset)*t.clip.Duration)
		}
		ps.tracks = append(ps.tracks, t)
	}
	if len(def.Blend) == 0 {
		add(def.Clip, 0, 1)
		return ps.tracks
	}
	ps.weights = blendWeights(ps.weights, def.Blend, at.at)
	for i, weight := range ps.weights {
		if weight > 0 {
			add(def.Blend[i].Clip, def.Blend[i].Offset, weight)
		}
	}
	return ps.tracks
}

// sendMarkers goes by the heaviest clip of a blend, so that a footstep sounds once.
func (ps *programs) sendMarkers(def *GraphState, s *runningState, clips *clipSet, markers []Marker, passed func(clip, marker string)) {
	if len(markers) == 0 && !def.Once {
		return
	}
	t := slices.MaxFunc(ps.tracksOf(def, s, s.now, clips), func(a, b track) int { return cmp.Compare(a.weight, b.weight) })
	c := ClipState{Clip: t.name, Once: def.Once, Done: s.done, Time: t.time, Speed: cmp.Or(s.now.phase-s.before.phase, 1)}
	c.eachPassed(t.clip, markers, t.from, func(marker string) { passed(t.name, marker) })
	s.done = c.Done
}

// show gives the mix at a fraction of the way through the latest step.
func (ps *programs) show(c *AnimationController, p *program, clips *clipSet, m *mix, fraction float64) {
	if !c.fits(p) {
		fresh := *c
		fresh.restart(p)
		c = &fresh
	}
	between := func(before, now float64) float64 { return now - float64((now-before)*(1-fraction)) }
	for i := range c.layers {
		l, def := &c.layers[i], &p.layers[i]
		var mask []rig.Weight
		if def.Mask != "" {
			mask = clips.mask(def.Mask)
		}
		m.open(between(l.before, l.weight), mask, def.Additive)
		for k := range l.stack {
			s := &l.stack[k]
			at := progress{phase: between(s.before.phase, s.now.phase), at: geom.Vec2{X: between(s.before.at.X, s.now.at.X), Y: between(s.before.at.Y, s.now.at.Y)}}
			m.fadeIn(between(s.before.share, s.now.share), ps.tracksOf(&def.States[s.state], s, at, clips)...)
		}
	}
}
