// Package topple is a whole game: run, jump, throw and drive to bring down towers against the clock.
// Package rules is its simulation, and this is all that shows it. docs/topple.md is the guide.
package topple

import (
	"embed"
	"io/fs"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/audio"
	"github.com/takt3d/takt/demos/topple/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/netplay"
	"github.com/takt3d/takt/replay"
	"github.com/takt3d/takt/ui/options"
)

//go:generate go run ./gen data

//go:embed data
var files embed.FS

// The controls that only frames read.
var (
	rewindKey = input.NewAction("topple.rewind", input.KeyR, input.PadLeftBumper)
	menuKey   = input.NewAction("topple.menu", input.KeyEscape, input.PadStart)
)

// game is what this machine keeps outside the simulation.
type game struct {
	app     *takt.App
	botOn   bool
	bot     bot
	profile playerProfile
	time    timeline
	view    view
	menu    menu
	options options.Menu
	effects effects
}

// New returns the game.
func New() *takt.App { return newGame().app }

func newGame() *game {
	data, _ := fs.Sub(files, "data") // The name is valid.
	app := takt.New(takt.Title("Topple"), takt.Assets(data))
	g := &game{app: app}
	app.Flags().BoolVar(&g.botOn, "bot", false, "let a script play")
	app.Use(rules.Plugin, audio.Plugin, netplay.Plugin(netplay.Rollback))
	app.Setup(g.setUp)
	app.Update(g.followRound)
	app.Update(g.bot.play, ecs.RunIf(func(w *ecs.World) bool { return g.botOn && g.time.player == nil && !replay.Watching(w) }))
	app.Update(g.prepareLevels)
	app.Update(g.rewind)
	app.Update(g.showMenus)
	app.Update(g.placeCameras)
	app.Update(g.showHUD)
	app.Update(animateHeroes)
	app.Update(g.effects.burst)
	app.Update(g.playSounds)
	return g
}

// given reports whether one of these standard flags is on the command line.
func (g *game) given(names ...string) bool {
	for _, name := range names {
		if f := g.app.Flags().Lookup(name); f.Value.String() != f.DefValue {
			return true
		}
	}
	return false
}

func (g *game) setUp(w *ecs.World) {
	if g.botOn || g.given("host", "join") {
		rules.Begin(w, 0)
	} else {
		rules.Begin(w, rules.Title)
	}
	if w != g.app.World() {
		return // A replay's ghost needs only the simulation.
	}
	g.profile = newProfile()
	// Only a person at a window has scores and settings.
	if !g.botOn && !g.given("headless", "offscreen", "replay") {
		g.profile.open()
	}
	g.options = newOptions(&g.profile)
	g.time.past = replay.NewRewind(w, g.app.Schedule(), rewindSeconds)
	g.view.setUp(w)
	g.loadSounds(w)
	prepareActors(w)
	g.prepareLevels(w)
}

func roundOf(w *ecs.World) *rules.Round { return ecs.Resource[rules.Round](w) }

func online(w *ecs.World) bool { return netplay.SessionOf(w).Status() == netplay.Playing }

func start(w *ecs.World, level int) {
	_ = rules.Start.Send(w, level) // It fails only with a megabyte of commands waiting.
}
