package topple

import (
	"path/filepath"

	"github.com/takt3d/takt/prefs"
)

const profileVersion = 1

// saved is the layout of profile.json.
type saved struct {
	Best map[string]int `json:"best"` // by the level's name
	// The volumes until the options menu has saved its own.
	Music   float64 `json:"music"`
	Effects float64 `json:"effects"`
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

func (p *playerProfile) open() {
	if dir, err := prefs.Dir("topple"); err != nil {
		p.err = err
	} else {
		p.load(dir)
	}
}

func (p *playerProfile) load(dir string) {
	_, p.err = prefs.Load(filepath.Join(dir, "profile.json"), profileVersion, &p.saved)
	if p.Best == nil {
		p.Best = map[string]int{}
	}
	// A file that cannot be read is left as it is.
	if p.err == nil {
		p.dir = dir
	}
}

func (p *playerProfile) save() {
	if p.dir != "" {
		p.err = prefs.Save(filepath.Join(p.dir, "profile.json"), profileVersion, p.saved)
	}
}

func (p *playerProfile) score(level string, points int) {
	p.beaten = points > p.Best[level]
	if p.beaten {
		p.Best[level] = points
		p.save()
	}
}
