package topple

import (
	"errors"
	"path/filepath"

	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/prefs"
)

const profileVersion = 1

// saved is the layout of profile.json.
type saved struct {
	Best    map[string]int `json:"best"` // by the level's name
	Music   float64        `json:"music"`
	Effects float64        `json:"effects"`
}

// playerProfile is the player's scores and settings.
type playerProfile struct {
	saved
	dir    string // empty if nothing is to be written
	err    error  // of the last load or save, for the title to show
	beaten bool   // by the round that has just ended
}

func newProfile() playerProfile {
	return playerProfile{saved: saved{Best: map[string]int{}, Music: 0.5, Effects: 1}}
}

func (p *playerProfile) open(devices *input.Devices) {
	if dir, err := prefs.Dir("topple"); err != nil {
		p.err = err
	} else {
		p.load(dir, devices)
	}
}

func (p *playerProfile) load(dir string, devices *input.Devices) {
	_, err := prefs.Load(filepath.Join(dir, "profile.json"), profileVersion, &p.saved)
	if p.Best == nil {
		p.Best = map[string]int{}
	}
	// Files that cannot be read are left as they are.
	if p.err = errors.Join(err, devices.LoadBindings(filepath.Join(dir, "bindings.json"))); p.err == nil {
		p.dir = dir
	}
}

func (p *playerProfile) save() {
	if p.dir != "" {
		p.err = prefs.Save(filepath.Join(p.dir, "profile.json"), profileVersion, p.saved)
	}
}

func (p *playerProfile) saveBindings(devices *input.Devices) {
	if p.dir != "" {
		p.err = devices.SaveBindings(filepath.Join(p.dir, "bindings.json"))
	}
}

func (p *playerProfile) score(level string, points int) {
	if p.beaten = points > p.Best[level]; p.beaten {
		p.Best[level] = points
		p.save()
	}
}
