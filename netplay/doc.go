// Package netplay plays a game between machines, over QUIC. Only inputs travel, so
// a game writes no network code: it reads each player's controls in fixedUpdate.
//
//	app.Use(netplay.Plugin(netplay.Rollback))
//
// That adds --host, --join, --secret, --players and --net-sim.
//
//   - Show the stock lobby: [Menu]
//   - Make your own: [SessionOf], [Session.Host], [Session.Link], [Session.Join], [Session.SetReady], [Session.Leave]
//   - Follow what happens: [Event], [Session.Status], [Session.Peers], [Session.Stats]
//   - Give each player something to play: input.Players, and the Of method of controls
//   - Choose how delay is hidden: [Mode]
//
// Players meet through a relay, which takt relay runs, or at a UDP port that the host has opened.
// docs/netplay.md is the guide.
package netplay
