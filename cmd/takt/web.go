package main

import (
	"fmt"
	"strings"

	"github.com/takt3d/takt/cmd/takt/internal/starter"
	"github.com/takt3d/takt/internal/app/loop"
)

func (c *buildCommand) buildWeb() error {
	if c.OS != "" || c.Arch != "" || c.Server {
		return loop.Usagef("a web page runs on every system; drop --os, --arch and --server")
	}
	archive, assets, err := starter.BuildWeb(c.Dir, c.Out, c.Release)
	if err != nil {
		return err
	}
	for _, name := range assets {
		fmt.Println("Packed", name)
	}
	fmt.Printf("Wrote %s and %s\n", strings.TrimSuffix(archive, ".zip"), archive)
	return nil
}
