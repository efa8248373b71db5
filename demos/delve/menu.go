package delve

import (
	"os"
	"path/filepath"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/audio"
	"github.com/takt3d/takt/demos/delve/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/netplay"
	"github.com/takt3d/takt/prefs"
	"github.com/takt3d/takt/replay"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
	"github.com/takt3d/takt/ui/options"
)

type page uint8

const (
	playPage page = iota // the title, the game or its end, as the run has it
	pausePage
	bagPage
	optionsPage
	lobbyPage
)

// endSeconds lets the last blow be seen before the menu that follows it.
const endSeconds = 2.5

type menu struct {
	page, behind     page
	players          int // as chosen on the title, from 0
	bagOf            int // the player whose bag is open
	options          options.Menu
	lobby            netplay.Menu
	captured, paused bool
	savePath         string // empty if nothing is kept
	saved            bool   // that file exists
	notice           string
}

var centreMenu = ui.Box{Anchor: ui.Center, Width: 380, Menu: true, Dim: true}

func (m *menu) setUp(w *ecs.World, keeps bool) {
	u := systems.UI(w)
	u.DesignHeight = 720
	u.Theme.Text, u.Theme.Accent, u.Theme.Panel, u.Theme.Control = parchment, amber, assets.Hex(0x15121c).WithAlpha(0.92), assets.Hex(0x2e2838)
	m.lobby.Options = netplay.HostOptions{Players: 1}
	m.options = options.Menu{
		Volumes: []options.Volume{options.VolumeOf("Music", audio.SetVolume, audio.Music), options.VolumeOf("Effects", audio.SetVolume, audio.Effects)},
		Controls: []options.Row{
			{Name: "Forward", Control: rules.Advance}, {Name: "Back", Control: rules.Advance, Negative: true},
			{Name: "Left", Control: rules.Strafe, Negative: true}, {Name: "Right", Control: rules.Strafe},
			{Name: "Strike", Control: rules.Attack}, {Name: "Throw", Control: rules.Throw}, {Name: "Roll", Control: rules.Dodge},
			{Name: "Use", Control: rules.Use}, {Name: "Drink", Control: rules.Drink}, {Name: "Bag", Control: bagKey},
		},
	}
	if !keeps {
		return
	}
	if dir, err := prefs.Dir("delve"); m.check(err) {
		m.keepIn(dir)
	}
}

func (m *menu) keepIn(dir string) {
	m.options.Dir, m.savePath = dir, filepath.Join(dir, "save.takt")
	_, err := os.Stat(m.savePath)
	m.saved = err == nil
}

// check shows an error, and reports whether there was none.
func (m *menu) check(err error) bool {
	if m.notice = ""; err != nil {
		m.notice = err.Error()
	}
	return err == nil
}

func (g *game) showMenus(w *ecs.World) {
	m, d, run := &g.menu, input.DevicesOf(w), rules.RunOf(w)
	m.options.Open = m.page == optionsPage
	m.options.Update(w)
	if replay.Watching(w) {
		return
	}
	m.lobby.Update(w)
	m.followMatch(w)
	over := run.Phase > rules.Playing && run.Age(w) > endSeconds
	switch {
	case m.page == optionsPage && !m.options.Open:
		m.page = m.behind
	case m.page == lobbyPage && !m.lobby.Open:
		m.page = playPage
	case m.page == pausePage:
		m.showPause(w)
	case m.page == bagPage:
		if h, _, _, ok := rules.Heroes.Get(w, rules.HeroOf(w, m.bagOf)); !ok || !g.showBag(w, *h) {
			m.page = playPage
		}
	case m.page != playPage:
	case run.Phase == rules.Waiting:
		g.showTitle(w)
	case over:
		m.showEnd(w)
	case m.captured && !d.CursorCaptured(): // as when the window loses focus
		m.page = pausePage
	default:
		for _, player := range d.Players() {
			if menuKey.Of(player).Pressed(w) {
				m.page = pausePage
			} else if bagKey.Of(player).Pressed(w) {
				m.page, m.bagOf = bagPage, player
			}
		}
	}
	if capture := m.page == playPage && run.Phase != rules.Waiting && !over && !g.botOn; capture != m.captured {
		m.captured = capture
		d.CaptureCursor(capture)
	}
	// Only a change is passed on, which leaves the clock to the engine's own tools meanwhile.
	if paused := m.page != playPage && m.page != bagPage && run.Phase != rules.Waiting && !online(w); paused != m.paused {
		m.paused = paused
		ecs.Resource[ecs.Clock](w).SetPaused(paused)
	}
}

func (m *menu) followMatch(w *ecs.World) {
	for e := range ecs.Events[netplay.Event](w) {
		switch e.Kind {
		case netplay.Started:
			m.page = playPage
			if rules.RunOf(w).Phase == rules.Waiting && netplay.SessionOf(w).Hosting() {
				start(w, 0)
			}
		case netplay.Ended:
			if !m.lobby.Open && !m.check(e.Err) { // An open lobby says why itself.
				m.page = pausePage
			}
		default:
		}
	}
}

func (m *menu) open(to page) {
	m.page, m.behind, m.lobby.Open, m.notice = to, m.page, to == lobbyPage, ""
}

func (m *menu) showNotice(u *ui.UI) {
	if m.notice != "" {
		u.Styled(ui.Style{Color: amber}, "%s", m.notice)
	}
}

func (g *game) showTitle(w *ecs.World) {
	u, m, d := systems.UI(w), &g.menu, input.DevicesOf(w)
	u.Panel("title", ui.Box{Anchor: ui.Left, X: 60, Width: 340, Menu: true}, func() {
		u.Styled(centred(76, amber), "DELVE")
		if m.saved && u.Button("Continue") {
			d.SetPlayers(m.players + 1)
			_, err := replay.Load(w, m.savePath)
			m.check(err)
		}
		if u.Button("New game") {
			d.SetPlayers(m.players + 1)
			start(w, 0)
		}
		u.Choice("Knights here", &m.players, "One", "Two", "Three", "Four")
		if u.Button("Play online") {
			d.SetPlayers(1)
			m.open(lobbyPage)
		}
		if u.Button("Options") {
			m.open(optionsPage)
		}
		if u.Button("Quit") {
			g.app.Quit()
		}
		if m.players > 0 {
			u.Text("Each knight after the first takes a gamepad.")
		}
		m.showNotice(u)
	})
}

func (m *menu) showPause(w *ecs.World) {
	u := systems.UI(w)
	u.Panel("pause", centreMenu, func() {
		u.Title("%s", rules.Floors[rules.RunOf(w).Floor].Name)
		if online(w) {
			u.Text("The game goes on.")
		}
		if u.Button("Resume") || u.Back() || menuKey.Pressed(w) {
			m.open(playPage)
		}
		if len(input.DevicesOf(w).Players()) == 1 && u.Button("Invite a friend") {
			m.open(lobbyPage)
		}
		if m.savePath != "" && rules.RunOf(w).Phase == rules.Playing && u.Button("Save") && m.check(replay.Save(w, m.savePath)) {
			m.saved, m.notice = true, "Saved."
		}
		if u.Button("Options") {
			m.open(optionsPage)
		}
		m.leaveButton(w)
		m.showNotice(u)
	})
}

func (m *menu) showEnd(w *ecs.World) {
	u, run, gold := systems.UI(w), rules.RunOf(w), 0
	rules.Heroes.Each(w, func(_ ecs.Entity, h *rules.Hero, _ *rules.Health, _ *systems.Transform) {
		gold += h.Bag.Count(rules.Gold)
	})
	u.Panel("end", centreMenu, func() {
		if run.Phase == rules.Won {
			u.Styled(centred(52, amber), "VICTORY")
		} else {
			u.Styled(centred(52, blood), "DEFEAT")
		}
		u.Styled(centred(18, parchment), "%d slain, %d gold", run.Slain, gold)
		if run.Phase == rules.Lost && u.Button("Try this floor again") {
			start(w, run.Floor)
		}
		if u.Button("New game") {
			start(w, 0)
		}
		m.leaveButton(w)
	})
}

func (m *menu) leaveButton(w *ecs.World) {
	if systems.UI(w).Button("Leave") {
		netplay.SessionOf(w).Leave()
		m.open(playPage)
		start(w, rules.Title)
	}
}
