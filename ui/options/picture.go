package options

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

var (
	qualities = [...]string{"auto", "lowest", "low", "medium", "high"}
	zooms     = [...]float64{0.75, 1, 1.25, 1.5, 2}
	scales    = [...]float64{0.5, 0.67, 0.75, 0.85, 1}
	frameCaps = [...]int{0, 30, 60, 120, 144, 240}
	sizes     = [...][2]int{{}, {960, 540}, {1280, 720}, {1600, 900}, {1920, 1080}, {2560, 1440}}
)

func (m *Menu) showPicture(w *ecs.World, u *ui.UI) {
	s, screen := &m.settings, ecs.Resource[systems.Screen](w)
	if u.Checkbox(m.text("Full screen"), &screen.Fullscreen) {
		s.Fullscreen, m.changed = screen.Fullscreen, true
	}
	quality := max(slices.Index(qualities[:], s.Quality), 0)
	if u.Dropdown(m.text("Quality"), &quality, m.text("Automatic"), m.text("Lowest"), m.text("Low"), m.text("Medium"), m.text("High")) {
		s.Quality, m.changed = qualities[quality], true
		systems.DrawList(w).Quality = s.quality()
	}
	zoom := slices.Index(zooms[:], s.Zoom)
	if u.Dropdown(m.text("Size of menus"), &zoom, "75%", "100%", "125%", "150%", "200%") {
		s.Zoom, u.Zoom, m.changed = zooms[zoom], zooms[zoom], true
	}
	scale := slices.Index(scales[:], cmp.Or(systems.DrawList(w).Scale, 1))
	if u.Dropdown(m.text("Render scale"), &scale, "50%", "67%", "75%", "85%", "100%") {
		s.Scale, systems.DrawList(w).Scale, m.changed = scales[scale], scales[scale], true
	}
	if screen.Monitors > 0 {
		m.showWindow(screen, u)
	}
}

// showWindow has the rows that only a desktop can honour.
func (m *Menu) showWindow(screen *systems.Screen, u *ui.UI) {
	s := &m.settings
	if vsync := !screen.NoVSync; u.Checkbox(m.text("Vsync"), &vsync) {
		s.NoVSync, screen.NoVSync, m.changed = !vsync, !vsync, true
	}
	frameCap := slices.Index(frameCaps[:], screen.FrameCap)
	if u.Dropdown(m.text("Frame cap"), &frameCap, m.text("None"), "30", "60", "120", "144", "240") {
		s.FrameCap, screen.FrameCap, m.changed = frameCaps[frameCap], frameCaps[frameCap], true
	}
	size := slices.Index(sizes[:], [2]int{screen.WindowWidth, screen.WindowHeight})
	if u.Dropdown(m.text("Window size"), &size, m.text("Automatic"), "960 × 540", "1280 × 720", "1600 × 900", "1920 × 1080", "2560 × 1440") {
		s.Window, m.changed = sizes[size], true
		screen.WindowWidth, screen.WindowHeight = s.Window[0], s.Window[1]
	}
	for len(m.monitors) < screen.Monitors {
		m.monitors = append(m.monitors, strconv.Itoa(len(m.monitors)+1))
	}
	if monitor := screen.Monitor - 1; screen.Monitors > 1 && u.Dropdown(m.text("Monitor"), &monitor, m.monitors[:screen.Monitors]...) {
		s.Monitor, screen.Monitor, m.changed = monitor+1, monitor+1, true
	}
}
