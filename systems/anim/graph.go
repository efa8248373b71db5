package anim

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/base/suggest"
)

// AnimationGraph is a state machine of clips, which an [AnimationController] plays. The first state is where it starts.
type AnimationGraph struct {
	States      []GraphState
	Transitions []Transition
	// Layers are further state machines, played over this one in order.
	Layers  []GraphLayer
	Markers []Marker
}

// GraphLayer is a state machine over those before it. A state with no clip lets them through.
type GraphLayer struct {
	States      []GraphState
	Transitions []Transition
	Mask        string // if set, only this node and its descendants are affected
	Additive    bool   // as in [AnimationLayer]
	WeightBy    string // the parameter that is its weight; 1 if empty
}

// GraphState plays a clip, or a blend of several.
type GraphState struct {
	Name string // the clip's, if empty
	Clip string `scene:"short"`
	// Blend, in place of Clip, is a blend space. The parameters named X and Y say where in it the state is; one
	// dimension needs no Y. Its clips are stretched to one length, so that their feet stay in step.
	Blend []BlendClip
	X, Y  string
	// Speed is 1 if zero. SpeedBy names a parameter that multiplies it.
	Speed   float64
	SpeedBy string
	Once    bool // stop on the last pose, rather than loop
}

// BlendClip is a point of a blend space.
type BlendClip struct {
	Clip string
	X, Y float64
	// Offset is the part of its length, from 0 to 1, by which a loop is ahead of the others: 0.5 if it starts on the other foot.
	Offset float64
}

// Transition leads to another state. On each tick the first that applies is taken, even in the middle of a fade.
type Transition struct {
	// From is empty for any state. Such a transition starts its own target again only on a trigger.
	From, To string
	// When lists conditions that must all hold: "speed > 0.1" (or <, >=, <=, ==, !=), "grounded" or "!grounded".
	When Conditions
	// Exit, unless 0, is how far the state must have played, from 0 to 1. In a loop it is a moment of each cycle.
	Exit float64
	Fade float64 // seconds: 0.2 if zero, and a cut if negative
}

// Conditions is a list of tests on parameters, joined by commas: "attack, grounded, speed < 2".
type Conditions string

// Limits of a graph, which bound the cost of a tick.
const (
	maxGraphLayers = 16
	maxStates      = 1024 // and transitions, in a layer
	maxBlendClips  = 32
)

// NewGraph returns a copy of a graph, for any number of controllers to share. It panics if the graph is not valid.
func NewGraph(g AnimationGraph) ext.Shared[AnimationGraph] {
	if _, err := compile(&g); err != nil {
		panic("anim: the graph is not valid: " + err.Error())
	}
	g.States, g.Transitions = cloneStates(g.States), slices.Clone(g.Transitions)
	g.Layers, g.Markers = slices.Clone(g.Layers), slices.Clone(g.Markers)
	for i := range g.Layers {
		l := &g.Layers[i]
		l.States, l.Transitions = cloneStates(l.States), slices.Clone(l.Transitions)
	}
	return ext.Share(&g)
}

func cloneStates(states []GraphState) []GraphState {
	states = slices.Clone(states)
	for i := range states {
		states[i].Blend = slices.Clone(states[i].Blend)
	}
	return states
}

// program is a graph with its names resolved.
type program struct {
	layers []machine
	params map[string]bool // all that it reads
}

type machine struct {
	GraphLayer
	rules []rule
}

type rule struct {
	*Transition
	from, to int // from is -1 for any
	tests    []test
}

type test struct {
	param, op string
	value     float64
}

func (s *GraphState) name() string { return cmp.Or(s.Name, s.Clip) }

func compile(g *AnimationGraph) (*program, error) {
	if len(g.Layers) >= maxGraphLayers {
		return nil, fmt.Errorf("it may have %d layers", maxGraphLayers-1)
	}
	p := &program{params: map[string]bool{}}
	for i, l := range slices.Concat([]GraphLayer{{States: g.States, Transitions: g.Transitions}}, g.Layers) {
		m := machine{GraphLayer: l}
		if err := m.compile(p.params); err != nil && i > 0 {
			return nil, fmt.Errorf("layers[%d]: %w", i-1, err)
		} else if err != nil {
			return nil, err
		}
		p.layers = append(p.layers, m)
	}
	delete(p.params, "")
	return p, nil
}

func (m *machine) compile(params map[string]bool) error {
	if len(m.States) == 0 || len(m.States) > maxStates || len(m.Transitions) > maxStates {
		return fmt.Errorf("it needs from 1 to %d states, and may have as many transitions", maxStates)
	}
	params[m.WeightBy] = true
	var names []string
	for i := range m.States {
		s := &m.States[i]
		if slices.Contains(names, s.name()) {
			return fmt.Errorf("two states are called %q", s.name())
		}
		if err := s.validate(); err != nil {
			return fmt.Errorf("state %q: %w", s.name(), err)
		}
		names, params[s.X], params[s.Y], params[s.SpeedBy] = append(names, s.name()), true, true, true
	}
	for i := range m.Transitions {
		r, err := compileRule(&m.Transitions[i], names)
		if err != nil {
			return fmt.Errorf("transitions[%d]: %w", i, err)
		}
		for _, t := range r.tests {
			params[t.param] = true
		}
		m.rules = append(m.rules, r)
	}
	return nil
}

func (s *GraphState) validate() error {
	switch {
	case s.name() == "":
		return errors.New("it needs a name or a clip")
	case len(s.Blend) > 0 && (s.Clip != "" || s.X == ""):
		return errors.New(`a blend takes the place of "clip", and needs "x" to name a parameter`)
	case len(s.Blend) > maxBlendClips:
		return fmt.Errorf("a blend may have %d clips", maxBlendClips)
	case !(s.Speed >= 0 && geom.IsFinite(s.Speed)):
		return errors.New("its speed cannot be negative; use speedBy to play a loop backwards")
	}
	for i, point := range s.Blend {
		if !geom.V(point.X, point.Y, point.Offset).IsFinite() || slices.ContainsFunc(s.Blend[:i], func(b BlendClip) bool { return b.X == point.X && b.Y == point.Y }) {
			return fmt.Errorf("the clip %q needs a place of its own in the blend", point.Clip)
		}
	}
	return nil
}

var condition = regexp.MustCompile(`^\s*(?:(!?)\s*([\pL\pN_.]+)|([\pL\pN_.]+)\s*(<=|>=|==|!=|<|>)\s*(\S+))\s*$`)

func compileRule(t *Transition, states []string) (rule, error) {
	r := rule{Transition: t, from: slices.Index(states, t.From), to: slices.Index(states, t.To)}
	for _, name := range []string{t.To, cmp.Or(t.From, t.To)} {
		if !slices.Contains(states, name) {
			return r, fmt.Errorf("there is no state %q; the nearest is %q", name, suggest.Nearest(name, states))
		}
	}
	if !(t.Exit >= 0 && t.Exit <= 1) || !geom.IsFinite(t.Fade) {
		return r, errors.New(`"exit" is a part of the state's length, from 0 to 1, and "fade" is in seconds`)
	}
	if t.When == "" {
		if t.Exit == 0 {
			return r, errors.New(`it needs "when" or "exit", or it would be taken at once`)
		}
		return r, nil
	}
	for text := range strings.SplitSeq(string(t.When), ",") {
		parts := condition.FindStringSubmatch(text)
		if parts != nil && parts[2] != "" {
			r.tests = append(r.tests, test{parts[2], map[string]string{"": "!=", "!": "=="}[parts[1]], 0})
			continue
		}
		if parts != nil {
			if value, err := strconv.ParseFloat(parts[5], 64); err == nil {
				r.tests = append(r.tests, test{parts[3], parts[4], value})
				continue
			}
		}
		return r, fmt.Errorf(`%q is no condition; they are like "speed > 0.1" or "!grounded", joined by commas`, strings.TrimSpace(text))
	}
	return r, nil
}

func (t test) holds(x float64) bool {
	switch t.op {
	case "<":
		return x < t.value
	case ">":
		return x > t.value
	case "<=":
		return x <= t.value
	case ">=":
		return x >= t.value
	case "==":
		return x == t.value
	}
	return x != t.value
}

// blendWeights gives each clip's weight at a point by gradient bands (Johansen, "Automated Semi-Procedural Animation
// for Character Locomotion", 2009). They are continuous, 1 at a clip's own place, and linear along one dimension.
func blendWeights(weights []float64, clips []BlendClip, at geom.Vec2) []float64 {
	weights, total := weights[:0], 0.0
	for i, clip := range clips {
		own, weight := geom.Vec2{X: clip.X, Y: clip.Y}, 1.0
		for k, other := range clips {
			if towards := (geom.Vec2{X: other.X, Y: other.Y}).Sub(own); k != i {
				weight = min(weight, 1-at.Sub(own).Dot(towards)/towards.Dot(towards))
			}
		}
		if !(weight > 0) {
			weight = 0
		}
		weights, total = append(weights, weight), total+weight
	}
	if total == 0 {
		weights[0], total = 1, 1
	}
	for i := range weights {
		weights[i] /= total
	}
	return weights
}
