// Package studio is the editor as a designer meets it: the viewport, the panes and the keys, over package level.
package studio

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/editor/internal/level"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/base/diskpath"
	"github.com/takt3d/takt/profile"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

// These are in seconds.
const (
	noteSeconds = 6
	// diskPeriod is how often the file is looked at for changes, and unsaved work is copied.
	diskPeriod = 0.25
	// previewDelay lets a run of edits end before a preview, which may be slow, is made again.
	previewDelay = 0.4
)

// settlingPasses is how often the panes are shown before an action has had all its effects: a key asks for a dialog,
// that opens, and its field takes the keyboard.
const settlingPasses = 3

var frameLabel = profile.NewLabel("editor", "editor")

// Editor is one game's editor.
type Editor struct {
	app      *takt.App
	file     string
	assetDir string
	level    *level.Level

	ui      *ui.UI
	overlay draw.Overlay // the panes, which go over all else
	screen  systems.Screen
	layout  layout
	devices devices

	selection selection
	camera    camera
	viewport  viewport
	tools     tools
	tree      tree
	inspector inspector
	browser   browser
	chooser   chooser
	dialog    dialog
	play      play
	previews  []preview

	later    []func() // what the panes have asked for, which waits until they have all been shown
	label    string   // of the edit that is being made, for undo
	note     string
	noteBad  bool
	noteLeft float64
	diskIn   float64
}

type preview struct {
	takt.Preview
	shown   bool
	version uint64  // of the document, plus 1, that it was made for
	waited  float64 // seconds
}

// Install adds --edit to a game.
func Install(app *takt.App) *Editor {
	e := &Editor{app: app}
	app.Flags().StringVar(&e.file, "edit", "", "open the scene file `F.json` in the editor")
	editing := ecs.RunIf(func(w *ecs.World) bool { return e.file != "" && w == app.World() })
	app.Setup(func(w *ecs.World) { app.Fail(e.open(w)) }, ecs.Named("editor"), ecs.Early(), ecs.Before("level files"), editing)
	app.Setup(e.chooseLevel, ecs.Named("editor level"), ecs.Late(), ecs.Before("levels"), editing)
	app.Render(e.drawOverGame, ecs.Named("editor"), ecs.Late(), ecs.After("ui"), editing)
	app.OnStart(e.start)
	return e
}

func (e *Editor) open(w *ecs.World) (err error) {
	if mode := e.app.Mode(); mode.Replay || mode.Match {
		return errors.New("--edit does not go with a replay or a match")
	}
	if kind := strings.ToLower(filepath.Ext(e.file)); kind == ".glb" || kind == ".gltf" {
		return fmt.Errorf("%s is a model, and the editor opens scene files; name a new one beside it, and drag the model in", e.file)
	}
	e.assetDir = e.app.AssetDir()
	if e.assetDir == "" {
		// The game's assets are built in, so it would see neither new files nor edits.
		e.assetDir = sourceOf(systems.Assets(w).FS(), e.file)
		store, err := assets.OpenStore(e.assetDir)
		if err != nil {
			return err
		}
		store.Report = systems.Assets(w).Report
		systems.SetAssets(w, store)
		e.app.OnStop(store.Close)
	}
	e.level, err = level.Open(e.file, e.assetDir, systems.Assets(w))
	return err
}

// sourceOf returns the folder that built-in assets were made from: the one above a file from which they have that
// file, or else its folder.
func sourceOf(builtIn fs.FS, file string) string {
	full := diskpath.InRealDir(file)
	for _, wanted := range []string{full, filepath.Dir(full)} {
		for dir := filepath.Dir(wanted); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			rel, _ := filepath.Rel(dir, wanted) // one lies in the other
			if _, err := fs.Stat(builtIn, filepath.ToSlash(rel)); err == nil {
				return dir
			}
		}
	}
	return filepath.Dir(full)
}

func (e *Editor) start() error {
	if e.level == nil {
		return nil
	}
	game, stage := e.app.World(), e.level.World
	e.ui = ui.New()
	e.ui.Theme, e.ui.Devices = theme, input.DevicesOf(game)
	e.layout, e.tools = defaultLayout, defaultTools
	for _, p := range e.app.Previews() {
		e.previews = append(e.previews, preview{Preview: p, shown: true})
		if p.Setup != nil {
			p.Setup(stage)
		}
	}
	e.level.Sync()
	e.browser.open(e)
	e.play.prepare(e)
	input.DevicesOf(game).Intercept(e.take)
	e.app.BeforeFrame(e.play.beforeFrame)
	e.app.Cover(e.frame)
	e.app.OnStop(e.close)
	if e.level.Recovered {
		e.notify("Work that was never saved has been restored. Ctrl+Z goes back to the file.")
	}
	return nil
}

// close says what became of unsaved work, since closing the window asks nothing.
func (e *Editor) close() error {
	err := e.level.Close()
	if err == nil && e.level.Modified() {
		ext.Warnf(e.app.World(), "%s has edits that were not saved; they come back when it is next opened in the editor", e.file)
	}
	return err
}

// frame returns the world to show, or nil for the game.
func (e *Editor) frame(dt float64) *ecs.World {
	game := e.app.World()
	defer game.Profiler().Begin(frameLabel).End()
	ecs.Resource[systems.Screen](game).Redraw = true
	e.screen = *ecs.Resource[systems.Screen](game)
	e.noteLeft -= dt
	e.followDisk(dt)
	if e.play.on {
		e.playFrame(dt)
		return nil
	}
	// A slow frame may hold several actions. Each is done before the next is looked at, and Play starts between frames.
	for len(e.play.due) == 0 && e.routeAction() {
		for range settlingPasses {
			e.respond(0)
		}
		e.extract()
	}
	e.respond(dt)
	e.updatePreviews(dt)
	e.drawStage(dt)
	return e.level.World
}

// respond shows the panes, and acts on the events that have been routed.
func (e *Editor) respond(dt float64) {
	e.beginUI(dt)
	e.showPanes()
	e.ui.EndFrame()
	e.runLater()
	e.handleEvents(dt)
	e.sync()
	if !e.devices.down[input.MouseLeft] { // all of one drag of a number is one step
		e.level.Commit(e.label)
	}
}

func (e *Editor) runLater() {
	later := e.later
	e.later = nil
	for _, run := range later {
		if !e.play.on {
			e.viewport.settle(e)
		}
		run()
		e.sync()
	}
}

// editLater is edit for a pane.
func (e *Editor) editLater(label string, change func()) {
	e.later = append(e.later, func() { e.edit(label, change) })
}

func (e *Editor) beginUI(dt float64) {
	e.overlay.Reset()
	frame := ui.Frame{Width: e.screen.Width, Height: e.screen.Height, Seconds: dt}
	if !e.screen.Headless && e.screen.Width > 0 {
		frame.Overlay, frame.Scale = &e.overlay, e.pixelScale()
	}
	e.ui.BeginFrame(frame)
}

func (e *Editor) pixelScale() float64 { return float64(e.screen.PixelWidth) / max(e.screen.Width, 1) }

// sync has the world and the selection follow the document.
func (e *Editor) sync() {
	e.level.Sync()
	e.selection.prune(e.level)
}

func (e *Editor) followDisk(dt float64) {
	e.diskIn -= dt
	if e.diskIn > 0 || e.viewport.gesture != nil || e.devices.down[input.MouseLeft] {
		return
	}
	e.diskIn = diskPeriod
	if !e.play.on {
		reloaded, err := e.level.Follow()
		if e.check(err) && reloaded {
			e.sync()
			e.notify("The file was changed by another program, and has been read again.")
		}
	}
	if err := e.level.Backup(); err != nil {
		e.check(fmt.Errorf("unsaved work would not survive a crash: %w", err))
	}
}

func (e *Editor) updatePreviews(dt float64) {
	for i := range e.previews {
		p := &e.previews[i]
		if !p.shown || p.Changed == nil || p.version == e.level.Version()+1 || e.viewport.gesture != nil || e.viewport.brush != nil || e.devices.down[input.MouseLeft] {
			p.waited = 0
			continue
		}
		p.waited += dt
		if p.waited >= previewDelay || p.version == 0 {
			systems.SyncPhysics(e.level.World)
			p.Changed(e.level.World)
			p.version = e.level.Version() + 1
		}
	}
}

func (e *Editor) drawStage(dt float64) {
	stage := e.level.World
	list := systems.DrawList(stage)
	list.Reset()
	list.Quality = systems.DrawList(e.app.World()).Quality
	ecs.SetResource(stage, e.screen)
	if !e.camera.placed {
		e.frameNodes(e.level.All())
	}
	e.camera.show(stage, &e.viewport.eye, e.layout.viewport, e.screen)
	e.selection.mark(e.level)
	e.level.Schedule.RunFrame(stage, dt, 1, func() bool { return true })
	list.Views = append(list.Views[:0], e.view()) // the level's own cameras stay dark
	// Fog is made for a player's distances, and would hide a whole level from a designer's.
	list.Environment.Fog.Density = min(list.Environment.Fog.Density, 0.25/e.camera.distance)
	e.drawGuides(list)
	appendOverlay(&list.Overlay, &e.overlay)
}

func appendOverlay(to, from *draw.Overlay) {
	vertices, indices := uint32(len(to.Vertices)), len(to.Indices)
	to.Vertices = append(to.Vertices, from.Vertices...)
	for _, index := range from.Indices {
		to.Indices = append(to.Indices, vertices+index)
	}
	for _, batch := range from.Batches {
		batch.First += indices
		to.Batches = append(to.Batches, batch)
	}
}

// notify shows a line for some seconds.
func (e *Editor) notify(format string, args ...any) {
	e.note, e.noteBad, e.noteLeft = fmt.Sprintf(format, args...), false, noteSeconds
}

// check shows an error, and reports whether there was none.
func (e *Editor) check(err error) bool {
	if err != nil {
		e.note, e.noteBad, e.noteLeft = capitalised(err.Error()), true, 2*noteSeconds
	}
	return err == nil
}

func capitalised(text string) string {
	if first, _, _ := strings.Cut(text, " "); text == "" || strings.ContainsAny(first, ".:/") { // a file or a key
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// pick returns yes if the condition holds, and otherwise no.
func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
