package main

import (
	"embed"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	_ "unsafe" // for go:linkname

	"github.com/takt3d/takt/cmd/takt/internal/starter"
	"github.com/takt3d/takt/internal/app/loop"
)

//go:linkname engineSource github.com/takt3d/takt.source
var engineSource embed.FS

type newCommand struct {
	Dir     string `arg:"" help:"The folder to make."`
	Upgrade bool   `help:"Replace the engine of a game that takt new made by this one."`
}

func (c *newCommand) Run() error {
	if c.Dir == "" {
		return loop.Usagef("the folder's name is empty; name one, as in takt new mygame")
	}
	if c.Upgrade {
		kept, err := starter.Upgrade(c.Dir, engineSource)
		if err == nil {
			fmt.Printf("Upgraded. Run go mod tidy there. The old engine is in %s until you delete it.\n", kept)
		}
		return err
	}
	if err := starter.New(c.Dir, engineSource); err != nil {
		return err
	}
	fmt.Printf("Made a game. To play it:\n\n    cd %s\n    go run .\n", shellPath(c.Dir))
	return nil
}

// shellPath writes a path as it must be typed in a shell.
func shellPath(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	switch {
	case regexp.MustCompile(`^[\pL\pN_./:-]+$`).MatchString(filepath.ToSlash(path)):
		return path
	case runtime.GOOS == "windows":
		return `"` + path + `"`
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

type buildCommand struct {
	Dir     string `arg:"" optional:"" default:"." help:"The game's folder."`
	Out     string `help:"Where to put the package; dist in the game's folder unless given."`
	OS      string `name:"os" help:"The system to build for, such as windows."`
	Arch    string `help:"The CPU to build for, such as arm64."`
	Server  bool   `help:"Build a static, headless program, without cgo."`
	Release bool   `help:"Leave out the inspector, the overlay and the editor."`
	Web     bool   `help:"Build a web page."`
}

func (c *buildCommand) Run() error {
	if c.Out == "" {
		c.Out = filepath.Join(c.Dir, "dist")
	}
	if c.Web {
		return c.buildWeb()
	}
	archive, assets, err := starter.Build(c.Dir, c.Out, starter.Target{OS: c.OS, Arch: c.Arch, Server: c.Server})
	if err != nil {
		return err
	}
	for _, name := range assets {
		fmt.Println("Packed", name)
	}
	fmt.Println("Wrote", archive)
	return nil
}
