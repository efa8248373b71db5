package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/takt3d/takt/cmd/takt/internal/vet"
)

type vetCommand struct {
	Fix      bool     `help:"Round the products that the compiler fuses."`
	Packages []string `arg:"" optional:"" default:"./..." help:"The packages to check."`
}

func (c *vetCommand) Run() error {
	check := vet.Check
	if c.Fix {
		check = vet.Fix
	}
	if info, err := os.Stderr.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 { // a person is waiting
		defer time.AfterFunc(10*time.Second, func() {
			fmt.Fprintln(os.Stderr, "Compiling for other CPUs, which takes a minute or two the first time.")
		}).Stop()
	}
	findings, err := check("", c.Packages...)
	if err != nil {
		return err
	}
	for _, f := range findings {
		fmt.Fprintln(os.Stderr, f)
	}
	if len(findings) > 0 {
		return fmt.Errorf("%d found; mend each, or end its line with //takt:allow and the reason", len(findings))
	}
	return nil
}

// calledByGoVet tells the arguments that go vet -vettool gives its tool.
func calledByGoVet(args []string) bool {
	return len(args) > 0 && (args[0] == "-flags" || strings.HasPrefix(args[0], "-V=") ||
		strings.HasSuffix(args[len(args)-1], "vet.cfg"))
}
