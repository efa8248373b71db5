package input

import (
	"fmt"
	"slices"
)

// localPlayer is someone at this machine.
type localPlayer struct {
	controls []controlState // by declaration.index
	rebound  map[string][]Binding
	commands []byte
}

// SetPlayers sets how many people play at this machine. The keyboard and mouse
// serve the first, unless another's controls are rebound to them. A lone player
// has every gamepad; otherwise they are dealt out as they connect, to the first
// player last.
func (d *Devices) SetPlayers(n int) {
	if n < 1 || n > MaxPlayers {
		panic(fmt.Sprintf("input: %d players is out of range; choose from 1 to %d", n, MaxPlayers))
	}
	if d.players == nil {
		d.players = make([]localPlayer, 0, MaxPlayers)
	}
	d.players = d.players[:n]
	for i := range d.pads {
		d.pads[i].owner = -1
	}
	for i := range d.pads {
		if d.pads[i].connected {
			d.pads[i].owner = d.padlessPlayer()
		}
	}
}

// Players returns the numbers by which ticks know the players at this machine:
// 0 to n-1, or their seats in a network match.
func (d *Devices) Players() []int {
	if d.seated {
		return d.seats
	}
	return firstPlayers[:len(d.players):len(d.players)]
}

var firstPlayers = [MaxPlayers]int{0, 1, 2, 3, 4, 5, 6, 7}

// AssignPad gives a connected gamepad to one of the players at this machine, counted from 0.
func (d *Devices) AssignPad(pad, local int) { d.pads[pad].owner = local }

// PadOwner returns which of the players at this machine has a gamepad, and false if nobody does.
func (d *Devices) PadOwner(pad int) (local int, ok bool) {
	p := &d.pads[pad]
	return p.owner, p.connected && p.owner >= 0
}

func (d *Devices) connect(index int) {
	if !d.pads[index].connected {
		d.pads[index] = pad{connected: true, owner: d.padlessPlayer()}
	}
}

func (d *Devices) padlessPlayer() int {
	n := len(d.players)
	for i := 1; i <= n; i++ {
		if n == 1 || !slices.ContainsFunc(d.pads[:], func(p pad) bool { return p.connected && p.owner == i%n }) {
			return i % n
		}
	}
	return -1
}

// local returns which player at this machine a handle means, or -1.
func (d *Devices) local(h handle) int {
	if h.player == 0 {
		return 0
	}
	if i := slices.Index(d.Players(), h.player-1); i < len(d.players) {
		return i
	}
	return -1
}

func (d *Devices) state(h handle) *controlState {
	if local := d.local(h.control()); local >= 0 {
		return d.players[local].state(h.declaration)
	}
	return nil
}

func (p *localPlayer) state(c *declaration) *controlState {
	if missing := c.index + 1 - len(p.controls); missing > 0 {
		p.controls = append(p.controls, make([]controlState, missing)...)
	}
	return &p.controls[c.index]
}
