package input

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/takt3d/takt/internal/base/atomicfile"
	"github.com/takt3d/takt/internal/base/jsonc"
	"github.com/takt3d/takt/internal/base/suggest"
)

const (
	bindingsVersion = 1
	maxBindingsFile = 1 << 20
	maxDeadZone     = 0.95
)

// slot is the player at this machine whose bindings a control means. Unlike a
// seat in a match, it exists before that player joins.
func (d *Devices) slot(c Control) *localPlayer {
	return &d.players[:MaxPlayers][max(c.control().player-1, 0)]
}

// Bindings returns what a control is bound to. Here and in Rebind, Of counts the
// players at this machine from 0.
func (d *Devices) Bindings(c Control) []Binding {
	if list, own := d.slot(c).rebound[c.Name()]; own {
		return slices.Clone(list)
	}
	return slices.DeleteFunc(slices.Clone(c.control().defaults), func(b Binding) bool {
		return c.control().player > 1 && !b.Source.IsPad()
	})
}

// Rebind replaces a control's bindings.
func (d *Devices) Rebind(c Control, to ...Bindable) {
	p := d.slot(c)
	if p.rebound == nil {
		p.rebound = map[string][]Binding{}
	}
	p.rebound[c.Name()] = bindings(to)
}

// ResetBindings returns every control to its defaults.
func (d *Devices) ResetBindings() {
	for i := range MaxPlayers {
		d.players[:MaxPlayers][i].rebound = nil
	}
}

// SaveBindings writes the dead zone and every rebound control to a JSON file.
func (d *Devices) SaveBindings(path string) error {
	players := make([]map[string][]any, MaxPlayers)
	used := 0
	for i, p := range d.players[:MaxPlayers] {
		players[i] = map[string][]any{}
		for name, list := range p.rebound {
			entries := []any{}
			for _, b := range list {
				if b.Scale == 1 {
					entries = append(entries, b.Source.String())
				} else {
					entries = append(entries, map[string]any{"source": b.Source.String(), "scale": b.Scale})
				}
			}
			players[i][name], used = entries, i+1
		}
	}
	data, err := json.MarshalIndent(struct {
		Version  int                `json:"version"`
		DeadZone float64            `json:"deadZone"`
		Players  []map[string][]any `json:"players"`
	}{bindingsVersion, d.DeadZone, players[:used]}, "", "  ")
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return atomicfile.WriteBytes(path, append(data, '\n'))
}

// LoadBindings reads what SaveBindings wrote. A missing file is no error, and a
// faulty one changes nothing. Bindings of controls that this program does not
// declare are kept, and saved again.
func (d *Devices) LoadBindings(path string) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxBindingsFile+1))
	if err != nil {
		return err
	}
	if len(data) > maxBindingsFile {
		return fmt.Errorf("%s: a bindings file may be at most 1 MiB", path)
	}
	r := jsonc.NewReader(data)
	deadZone, players := readBindings(r)
	r.End()
	if r.Err != nil {
		return fmt.Errorf("%s: %w", path, r.Err)
	}
	d.DeadZone = deadZone
	for i, rebound := range players {
		d.players[:MaxPlayers][i].rebound = rebound
	}
	return nil
}

func readBindings(r *jsonc.Reader) (deadZone float64, players [MaxPlayers]map[string][]Binding) {
	deadZone = defaultDeadZone
	for key := range r.Object() {
		switch {
		case jsonc.Is(key, "version"):
			if version := r.Int(1, 1<<31); version > bindingsVersion {
				r.Failf("version %d needs a newer build of the game, which reads version %d", version, bindingsVersion)
			}
		case jsonc.Is(key, "deadZone"):
			deadZone = r.Number()
			if deadZone < 0 || deadZone > maxDeadZone {
				r.Failf("must be from 0 to %v", maxDeadZone)
			}
		case jsonc.Is(key, "players"):
			for i := range r.Array() {
				if i == MaxPlayers {
					r.Failf("there are at most %d players", MaxPlayers)
					break
				}
				players[i] = readPlayer(r)
			}
		default:
			r.UnknownKey(key, "version", "deadZone", "players")
		}
	}
	return deadZone, players
}

func readPlayer(r *jsonc.Reader) map[string][]Binding {
	rebound, known := map[string][]Binding{}, declarations()
	for name := range r.Map() {
		if !slices.ContainsFunc(known, func(c *declaration) bool { return c.name == name }) {
			if i := slices.IndexFunc(known, func(c *declaration) bool { return jsonc.Is(c.name, name) }); i >= 0 {
				name = known[i].name
			}
		}
		list := []Binding{}
		for range r.Array() {
			list = append(list, readBinding(r))
		}
		rebound[name] = list
	}
	return rebound
}

func readBinding(r *jsonc.Reader) Binding {
	b := Binding{Scale: 1}
	if r.Peek() != '{' {
		return Binding{readSource(r), 1}
	}
	for key := range r.Object() {
		switch {
		case jsonc.Is(key, "source"):
			b.Source = readSource(r)
		case jsonc.Is(key, "scale"):
			b.Scale = r.Number()
		default:
			r.UnknownKey(key, "source", "scale")
		}
	}
	if b.Source == 0 {
		r.Failf(`a binding needs a "source"`)
	}
	return b
}

func readSource(r *jsonc.Reader) Source {
	name := r.Text()
	i := slices.IndexFunc(sourceNames[1:], func(known string) bool { return jsonc.Is(name, known) })
	if i < 0 {
		r.Failf("unknown source %.60q; the nearest known one is %q", name, suggest.Nearest(name, sourceNames[1:]))
	}
	return Source(i + 1)
}
