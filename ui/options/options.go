// Package options is a stock menu for the picture, the volumes and the controls. It keeps them in the
// player's folder, and puts them into effect from the first frame.
//
//	var menu = options.Menu{Game: "mygame", Volumes: []options.Volume{options.VolumeOf("Music", audio.SetVolume, audio.Music)}}
//
//	app.Update(menu.Update) // and set menu.Open to show it
package options

import (
	"math"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

// Menu is the options of one game. Set its fields before the first call of Update.
type Menu struct {
	// Open shows the menu. Done, Escape and B set it to false.
	Open bool
	// Game names the folder, as for prefs.Dir, that keeps options.json and bindings.json. It is not
	// used headless. Dir, if set, is used in its place. With neither, nothing is kept.
	Game, Dir string
	Volumes   []Volume
	// Controls are the rows that can be rebound. Nil stands for every action, and both ways of every axis.
	Controls []Row
	// Defaults, if set, makes the game's own bindings, before the player's are read and after they are reset.
	Defaults func(*input.Devices)
	// Translate, if set, is given every text that is shown, as locale.Catalog.Text is.
	Translate func(string) string

	settings  settings
	started   bool
	changed   bool   // since it was saved
	dir       string // empty if nothing is to be written
	err       error
	tab       int
	tabs      []string
	monitors  []string
	player    int
	listener  listener
	mouseDown bool
}

// Volume is a slider from 0 to 1.
type Volume struct {
	Name    string  // shown, and its key in the file
	Default float64 // 1 if zero, and silent if negative
	Set     func(w *ecs.World, volume float64)
}

// VolumeOf returns the slider of a group of sounds. Give it audio.SetVolume: a game without sound then links none.
func VolumeOf[G any](name string, set func(*ecs.World, G, float64), group G) Volume {
	return Volume{Name: name, Set: func(w *ecs.World, volume float64) { set(w, group, volume) }}
}

// Err returns why the options could not be read or written, if so. The menu shows it too.
func (m *Menu) Err() error { return m.err }

// Update is an update system. It reads the options on its first call, and shows the menu while it is Open.
func (m *Menu) Update(w *ecs.World) {
	if !m.started {
		m.start(w)
	}
	if m.Open {
		m.show(w)
	} else {
		m.listener = listener{}
	}
	// A slider changes in every frame while it is held.
	if m.changed && (!m.Open || !m.mouseDown) {
		m.save(w)
	}
}

func (m *Menu) text(s string) string {
	if m.Translate == nil {
		return s
	}
	return m.Translate(s)
}

func (m *Menu) show(w *ecs.World) {
	u := systems.UI(w)
	pages := [...]struct {
		name string
		has  bool
	}{{"Picture", true}, {"Sound", len(m.Volumes) > 0}, {"Controls", len(m.Controls) > 0}}
	var shown [len(pages)]string
	m.tabs = m.tabs[:0]
	for _, page := range pages {
		if page.has {
			shown[len(m.tabs)], m.tabs = page.name, append(m.tabs, m.text(page.name))
		}
	}
	size, screen := u.Theme.Size, u.Screen()
	u.Panel("options", ui.Box{Anchor: ui.Center, Width: max(min(38*size, screen.Width-32), 1), Menu: true, Dim: true}, func() {
		u.Title(m.text("Options"))
		u.Tabs(&m.tab, m.tabs...)
		// The pages are equally high, so that the tabs stay where they are.
		const around = 14 // the rest of the menu, in multiples of the text's size
		page := shown[min(m.tab, len(m.tabs)-1)]
		u.Scroll(page, max(min(7*u.RowHeight(), screen.Height-around*size), u.RowHeight()), func() {
			switch page {
			case "Picture":
				m.showPicture(w, u)
			case "Sound":
				m.showSound(w, u)
			default:
				m.showControls(w, u)
			}
		})
		if m.err != nil {
			u.Styled(ui.Style{Color: warning}, "%s %s", m.text("Options are not being saved:"), m.err.Error())
		}
		u.Columns(2, func() {
			if page != "Controls" {
				u.Space(0)
			} else if u.Button(m.text("Reset controls")) {
				m.resetControls(input.DevicesOf(w))
			}
			m.Open = !u.Button(m.text("Done")) && !u.Back()
		})
	})
	m.listen(w, u)
}

var warning = assets.Hex(0xff6161)

func (m *Menu) showSound(w *ecs.World, u *ui.UI) {
	for _, v := range m.Volumes {
		if level := m.settings.Volumes[v.Name]; u.Slider(m.text(v.Name), &level, 0, 1) {
			m.settings.Volumes[v.Name], m.changed = math.Round(100*level)/100, true
			v.Set(w, m.settings.Volumes[v.Name])
		}
	}
}
