package input

import (
	"iter"
	"math"

	"github.com/takt3d/takt/internal/record/inputframe"
)

// controlState is one control of one local player.
type controlState struct {
	frame inputframe.Control // as this frame sees it

	// What no tick has seen yet.
	presses, releases int
	owed              float64

	// What a script asks for.
	scriptHeld              bool
	scriptLevel, scriptMove float64
	scriptFrame             inputframe.Control // edges for the next frame
}

// Hold holds or releases an action from a script, as a bot or a touch button
// would. The next tick and the next frame both see it.
func (d *Devices) Hold(a Action, held bool) {
	if s := d.state(a.handle); s != nil && s.scriptHeld != held {
		s.scriptHeld = held
		before := s.frame
		s.setHeld(held || d.bindingsHold(d.local(a.handle), a.declaration))
		s.scriptFrame.Presses += s.frame.Presses - before.Presses
		s.scriptFrame.Releases += s.frame.Releases - before.Releases
		s.frame.Presses, s.frame.Releases = before.Presses, before.Releases
	}
}

// Tilt adds a level to an axis from a script, until it is called again.
func (d *Devices) Tilt(a Axis, level float64) {
	if s := d.state(a.handle); s != nil {
		s.scriptLevel = finite(level)
		s.frame.Value = d.axisLevel(d.local(a.handle), a.declaration, s)
	}
}

// Move adds an amount to a motion from a script.
func (d *Devices) Move(m Motion, amount float64) {
	if s := d.state(m.handle); s != nil {
		s.scriptMove, s.owed = s.scriptMove+finite(amount), s.owed+amount
	}
}

func finite(x float64) float64 {
	if math.IsNaN(x) || math.Abs(x) > math.MaxFloat32 {
		panic("input: a script gave a control NaN or infinity; check for a division by zero")
	}
	return x
}

func (s *controlState) setHeld(held bool) {
	switch {
	case held == s.frame.Held:
	case held:
		s.presses, s.frame.Presses = s.presses+1, min(s.frame.Presses, 254)+1
	default:
		s.releases, s.frame.Releases = s.releases+1, min(s.frame.Releases, 254)+1
	}
	s.frame.Held = held
}

// active yields a local player's bindings for a control.
func (d *Devices) active(local int, c *declaration) iter.Seq[Binding] {
	return func(yield func(Binding) bool) {
		list, own := d.players[local].rebound[c.name]
		if !own {
			list = c.defaults
		}
		for _, b := range list {
			if (own || local == 0 || b.Source.IsPad()) && !yield(b) {
				return
			}
		}
	}
}

func (d *Devices) eachControl(visit func(local int, c *declaration, s *controlState)) {
	for local := range d.players {
		for _, c := range declarations() {
			if c.kind != command {
				visit(local, c, d.players[local].state(c))
			}
		}
	}
}

func (d *Devices) beginControls() {
	d.eachControl(func(_ int, _ *declaration, s *controlState) {
		s.frame.Presses, s.frame.Releases = s.scriptFrame.Presses, s.scriptFrame.Releases
		s.scriptFrame = inputframe.Control{}
	})
}

func (d *Devices) bindingsHold(local int, c *declaration) bool {
	for b := range d.active(local, c) {
		if !b.Source.isMovement() && d.level(b.Source, local)*b.Scale > threshold {
			return true
		}
	}
	return false
}

func (d *Devices) updateActions() {
	d.eachControl(func(local int, c *declaration, s *controlState) {
		if c.kind == action {
			s.setHeld(s.scriptHeld || d.bindingsHold(local, c))
		}
	})
}

func (d *Devices) tapActions(source Source, moved float64) {
	if source != WheelX && source != WheelY {
		return
	}
	d.eachControl(func(local int, c *declaration, s *controlState) {
		for b := range d.active(local, c) {
			if c.kind == action && b.Source == source && moved*b.Scale > 0 && !s.frame.Held {
				s.setHeld(true)
				s.setHeld(false)
			}
		}
	})
}

func (d *Devices) axisLevel(local int, c *declaration, s *controlState) float32 {
	level := s.scriptLevel
	for b := range d.active(local, c) {
		level += float64(d.level(b.Source, local) * b.Scale)
	}
	return float32(min(max(level, -1), 1))
}

func (d *Devices) endControls(dt float64) {
	d.updateActions() // bindings or owners may have changed
	d.eachControl(func(local int, c *declaration, s *controlState) {
		switch c.kind {
		case axis:
			s.frame.Value = d.axisLevel(local, c, s)
		case motion:
			amount := 0.0
			for b := range d.active(local, c) {
				v := float64(d.level(b.Source, local) * b.Scale)
				if !b.Source.isMovement() {
					amount += float64(v * dt)
				} else if d.CursorLocked() || b.Source >= WheelX {
					amount += v
				}
			}
			s.frame.Value, s.scriptMove, s.owed = float32(amount+s.scriptMove), 0, s.owed+amount
		}
	})
}

// minMotion is below any real movement; it keeps rounding leftovers from being sent for ever.
const minMotion = 1e-7

func (d *Devices) gather(t *inputframe.Tick) {
	t.Reset()
	d.eachControl(func(local int, c *declaration, s *controlState) {
		out := inputframe.Control{Held: s.frame.Held, Presses: uint8(min(s.presses, 255)), Releases: uint8(min(s.releases, 255))}
		s.presses, s.releases = s.presses-int(out.Presses), s.releases-int(out.Releases)
		if c.kind == axis && s.frame.Value != 0 {
			out.Value = s.frame.Value
		}
		if math.Abs(s.owed) > minMotion {
			out.Value, out.Relative = float32(s.owed), true
			s.owed -= float64(out.Value)
		}
		if f := &t.Players[local]; out != (inputframe.Control{}) && len(f.Controls) < inputframe.MaxControls {
			out.ID = c.id
			f.Controls = append(f.Controls, out)
		}
	})
	for local := range d.players {
		t.Present |= 1 << local
		t.Players[local].Commands = d.players[local].takeCommands(t.Players[local].Commands)
	}
}

// takeCommands moves as many whole commands as a tick may carry onto out.
func (p *localPlayer) takeCommands(out []byte) []byte {
	size := 0
	for {
		_, _, rest, ok := inputframe.SplitCommand(p.commands[size:])
		if !ok || len(p.commands)-len(rest) > inputframe.MaxCommandBytes {
			break
		}
		size = len(p.commands) - len(rest)
	}
	out = append(out, p.commands[:size]...)
	p.commands = p.commands[:copy(p.commands, p.commands[size:])]
	return out
}
