package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/net/relay"
)

type relayCommand struct {
	Listen        string        `default:"127.0.0.1:7478" placeholder:"ADDR" help:"The TCP address for players; :7478 opens it to other machines."`
	Turn          string        `placeholder:"ADDR" help:"The UDP address of STUN and TURN; the same as --listen unless given."`
	Metrics       string        `placeholder:"ADDR" help:"Serve /metrics here, and not on the players' port."`
	Proxied       bool          `help:"It is behind one proxy, whose X-Forwarded-For gives each player's address."`
	MaxRooms      int           `default:"10000" help:"The most rooms."`
	MaxPerAddress int           `default:"64" help:"The most connections from one address."`
	Drain         time.Duration `default:"25s" help:"How long rooms may go on after SIGTERM."`
}

func (c *relayCommand) Run() error {
	if c.MaxRooms < 1 || c.MaxPerAddress < 1 {
		return loop.Usagef("--max-rooms and --max-per-address are at least 1")
	}
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	server, err := relay.Start(relay.Config{
		Listen: c.Listen, TURN: c.Turn, Metrics: c.Metrics, Proxied: c.Proxied, MaxRooms: c.MaxRooms, MaxPerAddress: c.MaxPerAddress,
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "relaying on ws://%s\n", server.Address())
	if <-signals == syscall.SIGTERM {
		fmt.Fprintf(os.Stderr, "draining %d rooms, for up to %v\n", server.Rooms(), c.Drain)
		ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt)
		defer cancel()
		ctx, cancel = context.WithTimeout(ctx, c.Drain)
		defer cancel()
		server.Drain(ctx)
	}
	return server.Close()
}
