package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/takt3d/takt/cmd/takt/internal/starter"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/gen/notices"
)

type buildCommand struct {
	Dir     string `arg:"" optional:"" default:"." help:"The game's folder."`
	Out     string `help:"Where to put the package; dist in the game's folder unless given."`
	OS      string `name:"os" help:"The system to build for, such as windows."`
	Arch    string `help:"The CPU to build for, such as arm64."`
	Server  bool   `help:"Build a static, headless program, without cgo."`
	Release bool   `help:"Leave out the inspector, the overlay and the editor."`
	Web     bool   `help:"Build a web page."`
	Name    string `help:"The name that Windows and macOS show; the program's unless given."`
	Version string `help:"The game's version, such as 1.2.3."`
	ID      string `name:"id" help:"The bundle identifier for macOS, such as com.example.game; made from the import path unless given."`
}

func (c *buildCommand) Run() error {
	if c.Out == "" {
		c.Out = filepath.Join(c.Dir, "dist")
	}
	built, err := c.build()
	if err != nil {
		return err
	}
	for _, name := range built.Assets {
		fmt.Println("Packed", name)
	}
	for _, part := range built.Unlicensed {
		fmt.Fprintf(os.Stderr, "warning: no licence was found for %s; put its terms in the game's own %s\n", part, notices.File)
	}
	fmt.Printf("Wrote %s and %s\n", strings.TrimSuffix(built.Archive, ".zip"), built.Archive)
	return nil
}

func (c *buildCommand) build() (starter.Package, error) {
	identity := starter.Identity{Name: c.Name, Version: c.Version, ID: c.ID}
	if err := identity.Check(); err != nil {
		return starter.Package{}, loop.Usagef("%w", err)
	}
	if !c.Web {
		return starter.Build(c.Dir, c.Out, starter.Target{OS: c.OS, Arch: c.Arch, Server: c.Server, Release: c.Release, Identity: identity})
	}
	if c.OS != "" || c.Arch != "" || c.Server || identity != (starter.Identity{}) {
		return starter.Package{}, loop.Usagef("a web page runs on every system, and is not installed; drop --os, --arch, --server, --name, --version and --id")
	}
	return starter.BuildWeb(c.Dir, c.Out, c.Release)
}
