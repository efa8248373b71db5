package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/takt3d/takt/demos"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/record/recording"
)

type demoCommand struct {
	Args []string `arg:"" optional:"" name:"name" help:"The demo, and the standard flags."`
}

func (c *demoCommand) Run() error {
	var names []string
	usage := "demo [NAME] [flags]\n\nDemos:"
	for _, d := range demos.All {
		names, usage = append(names, d.Name), usage+fmt.Sprintf("\n  %-12s %s", d.Name, d.Summary)
	}
	// Each demo has flags of its own, so its name must be known before they are parsed.
	chosen, args := demos.All[0], c.Args
	if i := slices.IndexFunc(args, func(arg string) bool { return slices.Contains(names, arg) }); i >= 0 {
		chosen, args = demos.All[slices.Index(names, args[i])], slices.Delete(args, i, i+1)
	}
	app := chosen.New()
	recording.Identity(app.World()).Command = []string{"demo", chosen.Name}
	if app.Flags().Lookup("bot") == nil {
		app.Flags().BoolFunc("bot", "let a script play", func(string) error { return fmt.Errorf("the %s demo has no bot", chosen.Name) })
	}
	return play(app, args, usage, func(_ *loop.Loop, rest []string) error {
		if len(rest) > 0 {
			return loop.Usagef("there is no demo %q; choose from %s", rest[0], strings.Join(names, ", "))
		}
		return nil
	})
}
