package loop

import (
	"cmp"
	"errors"
	"fmt"
	"image/png"
	"io"
	"time"
	"unsafe"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/app/devtools"
	"github.com/takt3d/takt/internal/base/atomicfile"
	"github.com/takt3d/takt/internal/platform/offscreen"
	"github.com/takt3d/takt/internal/platform/page"
	"github.com/takt3d/takt/internal/platform/window"
	"github.com/takt3d/takt/render"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems"
)

// defaultRefresh stands in for a display that does not give its rate, as Xvfb does not.
const defaultRefresh = 60

// Display is where a game is drawn: a window, or a picture in memory.
type Display struct {
	Renderer *render.Renderer
	// Period is the time between the display's frames.
	Period time.Duration

	window   *window.Window // nil offscreen
	governor governed
}

func (l *Loop) firstScreen() systems.Screen {
	width, height := cmp.Or(l.Flags.Size.Width, l.Config.Width), cmp.Or(l.Flags.Size.Height, l.Config.Height)
	return systems.Screen{
		Width: float64(width), Height: float64(height), PixelWidth: width, PixelHeight: height,
		Scale: 1, Headless: l.Flags.Headless, Fullscreen: l.Flags.Fullscreen,
	}
}

func (l *Loop) openDisplay() error {
	d, screen := &Display{Period: time.Second / defaultRefresh}, ecs.Resource[systems.Screen](l.World)
	var procAddress func(string) unsafe.Pointer
	var closeContext func()
	if l.Flags.Offscreen && !page.Present {
		context, err := offscreen.New()
		if err != nil {
			return err
		}
		procAddress, closeContext = context.ProcAddress, context.Close
	} else {
		win, err := window.Open(l.Config.Title, screen.PixelWidth, screen.PixelHeight, l.Flags.Size.Width > 0)
		if err != nil {
			return err
		}
		d.window, procAddress, closeContext = win, win.ProcAddress, win.Close
		d.Period = time.Second / time.Duration(cmp.Or(win.RefreshRate(), defaultRefresh))
	}
	renderer, err := render.New(procAddress, render.Options{Profiler: l.Recorder, Report: l.Warn, CheckErrors: l.Flags.CheckGL})
	if err != nil {
		closeContext()
		return err
	}
	d.Renderer, d.governor.on, l.Display = renderer, l.Config.Governor, d
	l.OnStop = append([]func() error{func() error {
		renderer.Close()
		closeContext()
		return nil
	}}, l.OnStop...)
	if d.window != nil && !page.Present {
		screen.Monitors = d.window.Monitors()
		l.addGamepadMappings()
	}
	if l.Flags.Quality.set {
		systems.DrawList(l.World).Quality = l.Flags.Quality.Quality
	}
	if d.window != nil && l.AssetDir() != "" && !page.Present && !devtools.Release {
		if err := systems.Assets(l.World).Watch(); err != nil {
			l.Warn(fmt.Errorf("edited assets will not be reloaded: %w", err))
		}
	}
	return nil
}

// poll gives the window the game's settings, and takes in its events and size.
func (l *Loop) poll() (closed bool) {
	d, w := l.Display, l.World
	if d.window == nil {
		return false
	}
	screen := ecs.Resource[systems.Screen](w)
	d.window.Apply(window.Settings{
		Fullscreen: screen.Fullscreen, Monitor: screen.Monitor, Width: screen.WindowWidth, Height: screen.WindowHeight, NoVSync: screen.NoVSync,
	})
	if l.standIn == nil {
		d.window.Gather()
	} else if err := l.standIn.during(d.window.Gather); err != nil {
		l.Fail(err)
	}
	closed = d.window.Poll(input.DevicesOf(w))
	l.reportUnmappedGamepads()
	screen.Monitors = d.window.Monitors()
	screen.Fullscreen = screen.Fullscreen && !d.window.LeftFullscreen()
	size := d.window.Size()
	screen.Width, screen.Height, screen.Scale = size.Width, size.Height, size.Scale
	screen.PixelWidth, screen.PixelHeight = size.PixelWidth, size.PixelHeight
	screen.Redraw = screen.Redraw || d.window.Damaged()
	return closed
}

func (d *Display) draw(w *ecs.World) error {
	screen, list := ecs.Resource[systems.Screen](w), systems.DrawList(w)
	quality, scale := d.governor.lower(list)
	err := d.Renderer.Draw(list, screen.PixelWidth, screen.PixelHeight)
	list.Quality, list.Scale = quality, scale
	if d.governor.Notch == 0 && quality == (draw.Quality{}) {
		d.governor.automatic = d.Renderer.Stats().Quality
	}
	return err
}

func (d *Display) screenshot(path string) error {
	if d == nil {
		return errors.New("--screenshot needs a picture; use --offscreen in place of --headless")
	}
	picture, err := d.Renderer.Screenshot()
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return atomicfile.Write(path, func(w io.Writer) error { return png.Encode(w, picture) })
}
