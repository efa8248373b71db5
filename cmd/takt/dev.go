package main

import (
	"context"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/takt3d/takt/cmd/takt/internal/dev"
	"github.com/takt3d/takt/internal/app/loop"
)

type devCommand struct {
	Web  bool     `help:"Serve the game as a web page on this machine, and reload it on a change."`
	Port int      `help:"With --web, the port; 7480, or any free one, unless given."`
	Args []string `arg:"" optional:"" passthrough:"partial" name:"dir" help:"The game's folder, and after --, its flags."`
}

func (c *devCommand) Run() error {
	dir, flags := ".", c.Args
	if len(flags) > 0 && !strings.HasPrefix(flags[0], "-") {
		dir, flags = flags[0], flags[1:]
	}
	if len(flags) > 0 && flags[0] != "--" {
		return loop.Usagef("unexpected %q; the game's flags go after --, as in takt dev . -- --bot", flags[0])
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if c.Web {
		return dev.Serve(ctx, dir, c.Port, flags[min(len(flags), 1):])
	}
	return dev.Run(ctx, dir, flags[min(len(flags), 1):])
}
