// Command takt runs demos and scenes, and has the engine's tools.
package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/alecthomas/kong"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/takt3d/takt/cmd/takt/internal/vet"
	"github.com/takt3d/takt/internal/app/loop"
)

// commands has a field for each command, whose type has a method Run() error.
type commands struct {
	Demo    demoCommand    `cmd:"" passthrough:"" help:"Run a built-in demo."`
	Run     runCommand     `cmd:"" passthrough:"" help:"Run a scene file or a glTF level."`
	Edit    editCommand    `cmd:"" passthrough:"" help:"Open a scene file in the editor."`
	Bench   benchCommand   `cmd:"" help:"Time the physics benchmark scenes."`
	View    viewCommand    `cmd:"" passthrough:"" help:"Show a glTF model, playing its animations."`
	Inspect inspectCommand `cmd:"" help:"Describe a glTF model."`
	Nav     navCommand     `cmd:"" help:"Bake a scene's navigation mesh, and find paths on it."`
	Replay  replayCommand  `cmd:"" help:"Look into saves and recordings."`
	Profile profileCommand `cmd:"" help:"Summarise and compare traces."`
	New     newCommand     `cmd:"" help:"Make a small game to start from."`
	Dev     devCommand     `cmd:"" help:"Run a game, and carry its world into a new build whenever its code is saved."`
	Build   buildCommand   `cmd:"" help:"Package a game with its assets."`
	Relay   relayCommand   `cmd:"" help:"Introduce players to each other, and carry their packets where they cannot meet."`
	Doctor  doctorCommand  `cmd:"" help:"Check the compiler, the libraries, OpenGL and sound."`
	Vet     vetCommand     `cmd:"" help:"Report what would make simulation code differ between runs or CPUs."`
}

func main() {
	if calledByGoVet(os.Args[1:]) {
		unitchecker.Main(vet.Analyzer)
	}
	loop.Exit("takt", execute(os.Args[1:]))
}

func execute(args []string) error {
	parser := kong.Must(new(commands), kong.Name("takt"), kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Description("Takt is a deterministic 3D game engine for Go."))
	if len(args) == 0 || args[0] == "help" {
		args = append(args[min(len(args), 1):], "--help")
	}
	if i := slices.Index(args, "-fix"); i > 0 { // as go vet spells it
		args[i] = "--fix"
	}
	context, err := parser.Parse(args)
	if err != nil {
		return &loop.StatusError{Status: loop.ExitUsage, Err: fmt.Errorf("%w; takt --help lists the commands", err)}
	}
	return context.Run()
}
