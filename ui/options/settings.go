package options

import (
	"cmp"
	"errors"
	"path/filepath"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/prefs"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems"
)

const (
	settingsVersion            = 1
	settingsFile, bindingsFile = "options.json", "bindings.json"
)

// settings is the layout of options.json.
type settings struct {
	Fullscreen bool               `json:"fullscreen"`
	Quality    string             `json:"quality"`
	Zoom       float64            `json:"zoom"`
	Volumes    map[string]float64 `json:"volumes"`
	Scale      float64            `json:"scale,omitzero"`
	NoVSync    bool               `json:"noVsync,omitzero"`
	FrameCap   int                `json:"frameCap,omitzero"`
	Window     [2]int             `json:"window,omitzero"`
	Monitor    int                `json:"monitor,omitzero"`
}

// quality is the automatic one for a name that this build does not know.
func (s *settings) quality() draw.Quality {
	q, _ := draw.ParseQuality(s.Quality)
	return q
}

func (m *Menu) start(w *ecs.World) {
	d, screen, s := input.DevicesOf(w), ecs.Resource[systems.Screen](w), &m.settings
	m.started, *s = true, settings{Quality: "auto", Zoom: 1}
	if m.Controls == nil {
		m.Controls = everyControl()
	}
	if m.Defaults != nil {
		m.Defaults(d)
	}
	dir := m.Dir
	if dir == "" && m.Game != "" && !screen.Headless {
		dir, m.err = prefs.Dir(m.Game)
	}
	if dir != "" && m.err == nil {
		_, err := prefs.Load(filepath.Join(dir, settingsFile), settingsVersion, s)
		m.err = errors.Join(err, d.LoadBindings(filepath.Join(dir, bindingsFile)))
	}
	if m.err == nil { // files that cannot be read are left as they are
		m.dir = dir
	}

	// A flag, or the game's own choice, comes first.
	screen.Fullscreen = screen.Fullscreen || s.Fullscreen
	screen.NoVSync = screen.NoVSync || s.NoVSync
	list := systems.DrawList(w)
	list.Quality = cmp.Or(list.Quality, s.quality())
	list.Scale = cmp.Or(s.Scale, list.Scale)
	screen.FrameCap, screen.Monitor = cmp.Or(s.FrameCap, screen.FrameCap), cmp.Or(s.Monitor, screen.Monitor)
	if s.Window != [2]int{} {
		screen.WindowWidth, screen.WindowHeight = s.Window[0], s.Window[1]
	}
	s.Zoom = geom.Clamp(s.Zoom, zooms[0], zooms[len(zooms)-1])
	u := systems.UI(w)
	if s.Zoom != 1 {
		u.Zoom = s.Zoom
	}
	if s.Volumes == nil {
		s.Volumes = map[string]float64{}
	}
	for _, v := range m.Volumes {
		level, saved := s.Volumes[v.Name]
		if !saved {
			level = cmp.Or(v.Default, 1)
		}
		s.Volumes[v.Name] = geom.Clamp(level, 0, 1)
		v.Set(w, s.Volumes[v.Name])
	}
	d.Filter(m.take) // after the UI's, and so asked before it
}

func (m *Menu) save(w *ecs.World) {
	m.changed = false
	if m.dir != "" {
		m.err = errors.Join(
			prefs.Save(filepath.Join(m.dir, settingsFile), settingsVersion, m.settings),
			input.DevicesOf(w).SaveBindings(filepath.Join(m.dir, bindingsFile)))
	}
}
