// Netplay starts a match from a menu. Each player drops crates with Space.
package main

import (
	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/netplay"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

var drop = input.NewAction("drop", input.KeySpace, input.PadA)

func main() {
	app := takt.New(takt.Title("Netplay"))
	app.Use(netplay.Plugin(netplay.Rollback))
	app.Setup(func(w *ecs.World) { w.Spawn(systems.At(0, -0.5, 0), systems.Box(20, 1, 20)) })
	app.FixedUpdate(func(w *ecs.World) {
		for player := range input.Players(w) {
			if drop.Of(player).Pressed(w) {
				w.Spawn(systems.At(float64(2*player), 5, 0), systems.Box(1, 1, 1), systems.Dynamic())
			}
		}
	})
	lobby := &lobby{address: "127.0.0.1"}
	app.Update(lobby.show)
	app.Main()
}

type lobby struct {
	address, secret string
	ready           bool
	problem         error
}

func (l *lobby) show(w *ecs.World) {
	session, u := netplay.SessionOf(w), systems.UI(w)
	for event := range ecs.Events[netplay.Event](w) {
		if event.Kind == netplay.Ended {
			l.problem, l.ready = event.Err, false
		}
	}
	if session.Status() == netplay.Playing {
		return
	}
	u.Panel("lobby", ui.Box{Anchor: ui.Center, Width: 460, Menu: true}, func() {
		if session.Status() != netplay.Offline {
			u.Text("Secret: %s\n%d here", session.Secret(), len(session.Peers()))
			if u.Checkbox("Ready", &l.ready) {
				session.SetReady(l.ready)
			}
			if u.Button("Leave") {
				session.Leave()
			}
			return
		}
		if u.Button("Host") {
			l.problem = session.Host(netplay.HostOptions{})
		}
		u.TextField("Address", &l.address)
		u.TextField("Secret", &l.secret)
		if u.Button("Join") {
			l.problem = session.Join(netplay.JoinOptions{Address: l.address, Secret: l.secret})
		}
		if l.problem != nil {
			u.Text("%v", l.problem)
		}
	})
}
