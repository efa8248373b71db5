// Package delve is a co-op dungeon game for one to four. Package rules is its simulation, and this is all
// that shows it. docs/delve.md is the guide.
package delve

import (
	"embed"
	"io/fs"
	"path/filepath"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/audio"
	"github.com/takt3d/takt/demos/delve/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/netplay"
	"github.com/takt3d/takt/replay"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

//go:generate go run ./gen data

//go:embed data
var files embed.FS

// The controls that only frames read.
var (
	menuKey = input.NewAction("delve.menu", input.KeyEscape, input.PadStart)
	bagKey  = input.NewAction("delve.bag", input.KeyI, input.PadBack)
)

// game is what this machine keeps outside the simulation.
type game struct {
	app      *takt.App
	botOn    bool
	floor    int
	bots     [rules.MaxHeroes]bot
	view     view
	menu     menu
	pictures pictures
}

// New returns the game.
func New() *takt.App { return newGame().app }

func newGame() *game {
	data, _ := fs.Sub(files, "data") // The name is valid.
	app := takt.New(takt.Title("Delve"), takt.Assets(data))
	g := &game{app: app}
	app.Flags().BoolVar(&g.botOn, "bot", false, "let a script play")
	app.Flags().IntVar(&g.floor, "floor", 0, "skip the title, and start on floor `N`, from 1 to 3")
	app.Use(rules.Plugin, audio.Plugin, netplay.Plugin(netplay.Rollback))
	app.Setup(g.setUp)
	app.Update(g.playBots, ecs.RunIf(func(w *ecs.World) bool { return g.botOn && !replay.Watching(w) }))
	app.Update(prepareNextFloor)
	app.Update(g.showMenus)
	app.Update(g.placeCameras)
	app.Update(dressHeroes)
	app.Update(showHealth)
	app.Update(showBlades)
	app.Update(animateDungeon)
	app.Update(g.showCues)
	app.Update(g.showHUD)
	app.Update(playSounds)
	return g
}

// given reports whether one of these flags is on the command line.
func (g *game) given(names ...string) bool {
	for _, name := range names {
		if f := g.app.Flags().Lookup(name); f != nil && f.Value.String() != f.DefValue {
			return true
		}
	}
	return false
}

func (g *game) setUp(w *ecs.World) {
	netplay.SessionOf(w).MaxPlayers = rules.MaxHeroes
	for i, floor := range rules.Floors {
		if edited := g.app.Flags().Lookup("edit"); edited != nil && filepath.Base(edited.Value.String()) == floor.File {
			g.floor = i + 1
		}
	}
	if g.botOn || g.given("floor", "host", "join", "edit") {
		rules.Begin(w, min(max(g.floor, 1), len(rules.Floors))-1)
	} else {
		rules.Begin(w, rules.Title)
	}
	// Only a person at a window has settings and a saved game.
	g.menu.setUp(w, !g.botOn && !g.given("headless", "offscreen", "replay"))
	g.view.setUp(w)
	g.pictures = paintPictures()
	g.app.Fail(loadSounds(w))

	// These are what no floor's file holds.
	later := []ecs.Prefab{{systems.Emitter{}}, {systems.Trail{}}, {systems.Decal{}}}
	for _, name := range []string{"hero", "gold", "potion", "axe", "whetstone", "key", "arrow", "fireball"} {
		later = append(later, ecs.Prefab{systems.Model{Path: name + ".glb"}})
	}
	systems.Prepare(w, later...)
}

// prepareNextFloor loads ahead, so that going down is no hitch.
func prepareNextFloor(w *ecs.World) {
	floor := rules.RunOf(w).Floor
	scene.PrepareLevel(w, rules.Floors[floor].File)
	scene.PrepareLevel(w, rules.Floors[(floor+1)%len(rules.Floors)].File)
}

func online(w *ecs.World) bool { return netplay.SessionOf(w).Status() == netplay.Playing }

func start(w *ecs.World, floor int) {
	_ = rules.Start.Send(w, floor) // It fails only with a megabyte of commands waiting.
}
