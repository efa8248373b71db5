package topple

import (
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/demos/topple/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/netplay"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

type page uint8

const (
	mainPage page = iota // the title, the game or the results, as the round has it
	pausePage
	optionsPage
	lobbyPage
)

type menu struct {
	page, behind   page
	level, players int // as chosen on the title, from 0
	lobby          netplay.Menu
	captured       bool
	paused         bool
	notice         string // why the last match ended, or did not begin
}

var (
	centreMenu = ui.Box{Anchor: ui.Center, Width: 380, Menu: true, Dim: true}
	levelNames = []string{rules.Levels[0].Name, rules.Levels[1].Name, rules.Levels[2].Name}
)

func goesBack(w *ecs.World) bool { return menuKey.Pressed(w) || input.DevicesOf(w).Pressed(input.PadB) }

func (g *game) showMenus(w *ecs.World) {
	g.options.Open = g.menu.page == optionsPage
	g.options.Update(w)
	if g.spectating(w) {
		return
	}
	g.menu.lobby.Update(w)
	g.followMatch(w)
	m, d, waiting := &g.menu, input.DevicesOf(w), roundOf(w).Phase == rules.Waiting
	switch {
	case g.time.player != nil || g.time.replayDue:
	case m.page == optionsPage:
		if !g.options.Open {
			m.page = m.behind
		}
	case m.page == lobbyPage:
		if !m.lobby.Open {
			m.page = mainPage
		}
	case m.page == pausePage:
		g.showPause(w)
	case waiting:
		g.showTitle(w)
	case g.time.over:
		g.showResults(w)
	case menuKey.Pressed(w) || m.captured && !d.CursorCaptured(): // as when the window loses focus
		m.page = pausePage
	}
	if capture := m.page == mainPage && !waiting && !g.time.over && !g.botOn; capture != m.captured {
		m.captured = capture
		d.CaptureCursor(capture)
	}
	// Only a change is passed on, which leaves the clock to the engine's own tools meanwhile.
	if paused := (g.time.rewinding || m.page != mainPage && !waiting) && !online(w); paused != m.paused {
		m.paused = paused
		ecs.Resource[ecs.Clock](w).SetPaused(paused)
	}
}

func (g *game) showTitle(w *ecs.World) {
	u, m := systems.UI(w), &g.menu
	u.Panel("title", ui.Box{Anchor: ui.Left, X: 40, Width: 340, Menu: true}, func() {
		u.Styled(centred(64, gold), "TOPPLE")
		if u.Button("Play") {
			input.DevicesOf(w).SetPlayers(m.players + 1)
			start(w, m.level)
		}
		u.Choice("Level", &m.level, levelNames...)
		u.Choice("Players", &m.players, "One", "Two")
		if u.Button("Play online") {
			input.DevicesOf(w).SetPlayers(1)
			m.page, m.notice, m.lobby.Open = lobbyPage, "", true
		}
		if u.Button("Options") {
			m.page, m.behind = optionsPage, mainPage
		}
		if u.Button("Quit") {
			g.app.Quit()
		}
		u.Styled(centred(18, assets.White), "Best on %s: %d", levelNames[m.level], g.profile.Best[levelNames[m.level]])
		if m.players == 1 {
			u.Text("The second player takes a gamepad, or IJKL to run, arrows to look, N to jump, O to throw and U to drive.")
		}
		if m.notice != "" {
			u.Styled(ui.Style{Color: red}, "%s", m.notice)
		}
		if g.profile.err != nil {
			u.Styled(ui.Style{Color: red}, "Scores are not being saved: %s", g.profile.err.Error())
		}
	})
}

func (g *game) showPause(w *ecs.World) {
	u, m := systems.UI(w), &g.menu
	u.Panel("pause", centreMenu, func() {
		u.Title("Paused")
		if online(w) {
			u.Text("The match goes on.")
		}
		if online(w) && u.Button("Players") {
			m.page, m.lobby.Open = lobbyPage, true
		}
		if u.Button("Resume") || goesBack(w) {
			m.page = mainPage
		}
		if u.Button("Start again") {
			m.page = mainPage
			start(w, roundOf(w).Level)
		}
		if u.Button("Options") {
			m.page, m.behind = optionsPage, pausePage
		}
		g.leaveButton(w)
	})
}

func (g *game) showResults(w *ecs.World) {
	u, round := systems.UI(w), roundOf(w)
	u.Panel("results", centreMenu, func() {
		name := levelNames[round.Level]
		u.Title("%s: %d of %d towers", name, round.Taken, round.Gems)
		u.Styled(centred(56, gold), "%d", round.Score)
		if g.profile.beaten {
			u.Styled(centred(20, cyan), "A new best!")
		} else {
			u.Styled(centred(20, assets.White), "Best: %d", g.profile.Best[name])
		}
		if round.Phase == rules.Won && round.Level+1 < len(rules.Levels) && u.Button("Next level") {
			start(w, round.Level+1)
		}
		if u.Button("Play again") {
			start(w, round.Level)
		}
		g.leaveButton(w)
	})
}

func (g *game) leaveButton(w *ecs.World) {
	if systems.UI(w).Button("Leave") {
		netplay.SessionOf(w).Leave()
		g.menu.page = mainPage
		start(w, rules.Title)
	}
}
