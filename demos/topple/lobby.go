package topple

import (
	"github.com/takt3d/takt/demos/topple/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/netplay"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

func (g *game) followMatch(w *ecs.World) {
	m := &g.menu
	for e := range ecs.Events[netplay.Event](w) {
		switch e.Kind {
		case netplay.Started:
			m.page, g.time.round = mainPage, 0 // It is another world, whatever its round's number.
			if roundOf(w).Phase == rules.Waiting && netplay.SessionOf(w).Player() == 0 {
				start(w, m.level)
			}
		case netplay.Ended:
			m.tell(e.Err)
			m.ready = false
			if m.page != lobbyPage {
				m.page = mainPage
				start(w, rules.Title)
			}
		}
	}
}

func (m *menu) tell(err error) {
	m.notice = ""
	if err != nil {
		m.notice = err.Error()
	}
}

func (g *game) showLobby(w *ecs.World) {
	u, m, session := systems.UI(w), &g.menu, netplay.SessionOf(w)
	u.Panel("lobby", ui.Box{Anchor: ui.Center, Width: 480, Menu: true, Dim: true}, func() {
		u.Title("Play online")
		switch session.Status() {
		case netplay.Offline:
			u.TextField("Host on", &m.listen)
			if u.Button("Host") {
				m.tell(session.Host(netplay.HostOptions{Address: m.listen}))
			}
			u.Space(12)
			u.TextField("Address", &m.address)
			u.TextField("Secret", &m.secret)
			if u.Button("Join") {
				m.tell(session.Join(netplay.JoinOptions{Address: m.address, Secret: m.secret}))
			}
		case netplay.Connecting:
			u.Text("Connecting to %s...", m.address)
		default:
			if session.Player() == 0 {
				u.Text("Hosting on %s. Give your friend this machine's address, and the secret:", session.Address())
				u.Styled(centred(26, gold), "%s", session.Secret())
			}
			for _, peer := range session.Peers() {
				if peer.Ready {
					u.Text("● Player %d is ready", peer.Player+1)
				} else if peer.Player != netplay.Spectator {
					u.Text("○ Player %d is here", peer.Player+1)
				}
			}
			if u.Checkbox("Ready", &m.ready) {
				session.SetReady(m.ready)
			}
		}
		if m.notice != "" {
			u.Styled(ui.Style{Color: red}, "%s", m.notice)
		}
		if u.Button("Back") || goesBack(w) {
			session.Leave()
			m.page, m.ready = mainPage, false
		}
	})
}
