package main

import (
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/internal/app/loop"
)

// play runs a command that takes the standard flags. Once they are parsed,
// prepare is given the other arguments.
func play(app *takt.App, args []string, usage string, prepare func(l *loop.Loop, rest []string) error) error {
	l := loop.Of(app)
	rest, err := l.Flags.Parse(args)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Printf("Usage: takt %s\n\nFlags:\n", usage)
		l.Flags.Help(os.Stdout)
		return nil
	}
	if err != nil {
		return err
	}
	if err := prepare(l, rest); err != nil {
		return err
	}
	return l.Run()
}
