package netplay

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

// Menu is a stock lobby: host, copy the link, join by a link or a code, see names and pings, get ready and kick.
//
//	lobby := &netplay.Menu{Open: true}
//	app.Update(lobby.Update)
type Menu struct {
	// Open shows the menu. It is cleared by Back, and when a match starts. Set it in a match to invite or kick.
	Open bool
	// Options are those of the Host button. The player may change Public, and Address unless the game names a relay.
	Options HostOptions
	// Translate, if set, is given every text that is shown, as locale.Catalog.Text is.
	Translate func(string) string

	address, secret string
	copied          bool
	height          float64 // of its contents, in the last frame
	problem         error
}

var red = assets.Hex(0xff6161)

func (m *Menu) text(s string) string {
	if m.Translate == nil {
		return s
	}
	return m.Translate(s)
}

// Update is an update system. Call it on every frame, so that it hears how a match ends.
func (m *Menu) Update(w *ecs.World) {
	for e := range ecs.Events[Event](w) {
		switch e.Kind {
		case Started:
			m.Open = false
		case Ended:
			m.problem, m.copied = e.Err, false
		}
	}
	s, u := SessionOf(w), systems.UI(w)
	s.translate, s.inMenu = m.Translate, m.Open
	if !m.Open {
		return
	}
	u.Panel("takt lobby", ui.Box{Anchor: ui.Center, Width: min(560, u.Screen().Width-16), Menu: true, Dim: true}, func() {
		show := func() {
			top := u.Reserve(0).Y
			m.show(u, s, input.DevicesOf(w))
			m.height = u.Reserve(0).Y - top
		}
		// A phone, or a full lobby, may not have the room.
		if room := u.Screen().Height - 16 - 2*u.Theme.Padding; m.height > room && room > 0 {
			u.Scroll("all", room, show)
		} else {
			show()
		}
	})
}

func (m *Menu) show(u *ui.UI, s *Session, devices *input.Devices) {
	u.Title("%s", m.text("Play online"))
	status := s.Status()
	switch status {
	case Offline:
		m.showHosting(u, s)
		m.showJoining(u, s, devices)
	case Connecting:
		u.Text("%s", m.text("Connecting…"))
	default:
		m.showInvitation(u, s, devices)
		m.showPeers(u, s)
	}
	if m.problem != nil {
		u.Styled(ui.Style{Color: red}, "%s", m.problem.Error())
	}
	// Until a match has started, there is no going back but by leaving it.
	waiting := status == Connecting || status == Lobby
	if status != Offline && u.Button(m.text("Leave")) || waiting && u.Back() {
		m.problem = nil
		s.Leave()
	} else if !waiting && (u.Button(m.text("Back")) || u.Back()) {
		m.Open, m.problem = false, nil
	}
}

func (m *Menu) showHosting(u *ui.UI, s *Session) {
	u.TextField(m.text("Name"), &s.Name)
	u.Space(8)
	if s.relay() == "" {
		u.TextField(m.text("Host on"), &m.Options.Address)
		u.Tooltip("%s", m.text("A relay, as wss://example.com, or a UDP port that you have opened: 7477 if empty"))
	} else {
		u.Checkbox(m.text("Let anyone join"), &m.Options.Public)
	}
	if u.Button(m.text("Host")) {
		m.problem = s.Host(m.Options)
	}
	u.Space(8)
}

func (m *Menu) showJoining(u *ui.UI, s *Session, devices *input.Devices) {
	label := "Link or code"
	if s.relay() == "" {
		label = "Link or address"
	}
	u.TextField(m.text(label), &m.address)
	secret := ""
	if d, err := parseDestination(m.address, "", s.relay()); err == nil && d.secret == "" && m.address != "" {
		u.TextField(m.text("Secret"), &m.secret)
		secret = m.secret
	}
	u.Columns(2, func() {
		if u.Button(m.text("Paste")) {
			m.address = strings.TrimSpace(devices.Clipboard())
		}
		u.Disabled(strings.TrimSpace(m.address) == "", func() {
			if u.Button(m.text("Join")) {
				m.problem = s.Join(JoinOptions{Address: m.address, Secret: secret})
			}
		})
	})
	if s.relay() != "" {
		m.showRooms(u, s)
	}
}

func (m *Menu) showRooms(u *ui.UI, s *Session) {
	const shown = 4 // rows
	rooms, err := s.PublicRooms()
	if err != nil && m.problem == nil {
		u.Styled(ui.Style{Color: red}, "%s", err.Error())
	}
	if len(rooms) == 0 {
		return
	}
	u.Styled(ui.Style{Color: u.Theme.Faint}, "%s", m.text("Public games"))
	u.List("rooms", float64(min(len(rooms), shown))*(u.RowHeight()+u.Theme.Gap), len(rooms), func(i int) {
		r := rooms[i]
		u.Disabled(r.Players >= r.Seats, func() {
			if u.Button(fmt.Sprintf("%s  %d/%d", cmp.Or(r.Host, m.text("Player")), r.Players, r.Seats)) {
				m.problem = s.Join(JoinOptions{Address: r.Link})
			}
		})
	})
}

func (m *Menu) showInvitation(u *ui.UI, s *Session, devices *input.Devices) {
	large := ui.Style{Size: u.Theme.Size * 1.2, Color: u.Theme.Accent, Bold: true}
	link := s.Link()
	if link == "" {
		if s.Hosting() {
			u.Text(m.text("Hosting on %s. Give a friend this machine's address, and the secret:"), s.Address())
			u.Styled(large, "%s", s.Secret())
		}
		return
	}
	if code := s.Code(); code != "" {
		u.Text("%s", m.text("Send a friend the link, or tell them this code:"))
		u.Styled(large, "%s", code)
	}
	u.Row(ui.Layout{Anchor: ui.Left}, func() {
		if u.Button(m.text("Copy the link")) {
			devices.SetClipboard(link)
			m.copied = true
		}
		if m.copied {
			u.Text("%s", m.text("Copied."))
		}
	})
	if !s.endpoint.Room.Linked() {
		u.Styled(ui.Style{Color: red}, "%s", m.text("The relay cannot be reached. Nobody can join until it is back."))
	}
}

func (m *Menu) showPeers(u *ui.UI, s *Session) {
	u.Space(8)
	watching := 0
	for _, p := range s.Peers() {
		if p.Player == Spectator {
			watching++
			continue
		}
		u.Scope(uint64(p.Player), func() { m.showPeer(u, s, p) })
	}
	if watching > 0 {
		u.Text(m.text("Watching: %d"), watching)
	}
	if ready := s.ready; s.Status() == Lobby && s.Player() != Spectator && u.Checkbox(m.text("Ready"), &ready) {
		s.SetReady(ready)
	}
	if s.Hosting() {
		u.Checkbox(m.text("Let nobody else in"), &s.Locked)
	}
	if s.Status() == Lobby {
		hint := "Play starts when everyone is ready."
		if len(s.Peers())-watching < s.hosted.Players {
			hint = "Waiting for the other players…"
		}
		u.Styled(ui.Style{Color: u.Theme.Faint}, "%s", m.text(hint))
	}
}

func (m *Menu) showPeer(u *ui.UI, s *Session, p Peer) {
	mark := "○"
	if p.Ready || s.Status() == Playing {
		mark = "●"
	}
	height := u.RowHeight() - u.Theme.Gap
	u.Row(ui.Layout{Anchor: ui.Left}, func() {
		// The name has what room is left, so that a wide one cannot push out its Kick.
		name, area := cmp.Or(s.NameOf(p.Player), fmt.Sprint(m.text("Player"), " ", p.Player+1)), u.Reserve(height)
		u.Clip(area, func() { u.TextIn(area, ui.Style{}, "%s %s", mark, name) })
		if ping := s.PingOf(p.Player); ping > 0 {
			u.Styled(ui.Style{Color: u.Theme.Faint}, "%d ms", ping.Milliseconds())
		}
		if s.Hosting() && p.Player != s.Player() && u.Button(m.text("Kick")) {
			s.Kick(p.Player)
		}
	})
}
