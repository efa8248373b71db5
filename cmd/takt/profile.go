package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/app/tracefile"
	"github.com/takt3d/takt/internal/base/atomicfile"
)

type profileCommand struct {
	Show    profileShowCommand    `cmd:"" default:"withargs" help:"Summarise a trace, and write it as a web page. The word show may be left out."`
	Diff    profileDiffCommand    `cmd:"" help:"Show what changed between two traces, and whether it is beyond noise."`
	Compare profileCompareCommand `cmd:"" help:"Run two builds on one recording, in turns; exit 3 if a system is slower beyond noise."`
}

type profileShowCommand struct {
	Trace string `arg:"" help:"A file from --trace or --capture."`
	HTML  string `name:"html" placeholder:"F.html" help:"Where to write the page; by default, beside the trace."`
}

func (c *profileShowCommand) Run() error {
	trace, err := tracefile.Open(c.Trace)
	if err != nil {
		return err
	}
	page := cmp.Or(c.HTML, strings.TrimSuffix(c.Trace, ".json")+".html")
	from, _ := os.Stat(c.Trace)
	if to, err := os.Stat(page); err == nil && os.SameFile(from, to) {
		return loop.Usagef("--html %s would overwrite the trace", page)
	}
	trace.Summarize(os.Stdout)
	if err := atomicfile.Write(page, trace.WritePage); err != nil {
		return err
	}
	fmt.Println("\nwrote", page)
	return nil
}

type profileDiffCommand struct {
	A string `arg:"" help:"The trace before the change."`
	B string `arg:"" help:"The trace after it."`
}

func (c *profileDiffCommand) Run() error {
	a, err := tracefile.Open(c.A)
	if err != nil {
		return err
	}
	b, err := tracefile.Open(c.B)
	if err != nil {
		return err
	}
	tracefile.PrintDiff(os.Stdout, tracefile.Diff(a, b))
	return nil
}
