//go:build cgo

package window

import "github.com/go-gl/glfw/v3.3/glfw"

// Place returns where the window is.
func (w *Window) Place() (p Place) {
	p.X, p.Y = w.glfw.GetPos()
	p.Width, p.Height = w.glfw.GetSize()
	return p
}

// MoveTo puts the window where one was before.
func (w *Window) MoveTo(p Place) {
	w.glfw.SetPos(p.X, p.Y)
	w.glfw.SetSize(p.Width, p.Height)
}

// Monitors returns how many there are.
func (w *Window) Monitors() int { return w.monitors }

// Apply changes what differs from the last settings.
func (w *Window) Apply(s Settings) {
	old := w.settings
	if s == old {
		return
	}
	w.settings = s
	if old.Fullscreen = w.glfw.GetMonitor() != nil; !old.Fullscreen {
		w.windowed = w.Place()
	}
	before, monitor := w.windowed, monitorOf(w.windowed)
	if all := glfw.GetMonitors(); s.Monitor >= 1 && s.Monitor <= len(all) && s.Monitor != old.Monitor && *all[s.Monitor-1] != *monitor {
		monitor = all[s.Monitor-1]
		w.windowed = w.windowed.centredIn(workArea(monitor)).within(workArea(monitor), w.border)
	}
	if s.Width > 0 && s.Height > 0 && (s.Width != old.Width || s.Height != old.Height) {
		units := float64(max(w.extent[0], 1)) / max(w.size.Width, 1) // of the desktop, to a logical pixel
		w.windowed.Width, w.windowed.Height = int(float64(s.Width)*units+0.5), int(float64(s.Height)*units+0.5)
		w.windowed = w.windowed.within(workArea(monitor), w.border)
	}
	switch p := w.windowed; {
	case s.Fullscreen && monitor != nil && (!old.Fullscreen || p != before):
		// The monitor's own mode needs no switch, so other windows stay as they are.
		if mode := monitor.GetVideoMode(); mode != nil {
			w.glfw.SetMonitor(monitor, 0, 0, mode.Width, mode.Height, mode.RefreshRate)
		}
	case !s.Fullscreen && (old.Fullscreen || p != before):
		w.glfw.SetMonitor(nil, p.X, p.Y, p.Width, p.Height, 0)
	}
	// Some drivers forget this when the mode changes.
	if s.NoVSync {
		glfw.SwapInterval(0)
	} else {
		glfw.SwapInterval(1)
	}
}

// fit keeps a new window, with its border, out from under the task bar and off the screen's edge.
func (w *Window) fit() {
	at := w.Place()
	area := workArea(monitorOf(at))
	if at.within(area, w.border) != at {
		w.MoveTo(at.within(area, w.border).centredIn(area).within(area, w.border))
	}
}

// monitorOf returns the monitor under the middle of a window, or else the primary one, which may be nil.
func monitorOf(p Place) *glfw.Monitor {
	for _, monitor := range glfw.GetMonitors() {
		if workArea(monitor).holdsMiddleOf(p) {
			return monitor
		}
	}
	return glfw.GetPrimaryMonitor()
}

func workArea(monitor *glfw.Monitor) (area Place) {
	if monitor != nil {
		area.X, area.Y, area.Width, area.Height = monitor.GetWorkarea()
	}
	return area
}

// RefreshRate returns the frames a second of the fastest monitor, or 0 if none says.
func (w *Window) RefreshRate() int {
	fastest := 0
	for _, monitor := range glfw.GetMonitors() {
		if mode := monitor.GetVideoMode(); mode != nil {
			fastest = max(fastest, mode.RefreshRate)
		}
	}
	return fastest
}
