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
