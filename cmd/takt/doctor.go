package main

import (
	"os"
	"runtime/debug"
	"slices"

	"github.com/takt3d/takt/audio"
	"github.com/takt3d/takt/cmd/takt/internal/doctor"
	"github.com/takt3d/takt/internal/platform/offscreen"
	"github.com/takt3d/takt/render"
	"github.com/takt3d/takt/render/draw"
)

type doctorCommand struct{}

func (*doctorCommand) Run() error {
	machine := doctor.Here()
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "CGO_ENABLED", Value: "1"}) {
		machine.OpenGL, machine.Sound = tryOpenGL, audio.Check
	}
	return doctor.Examine(os.Stdout, machine)
}

func tryOpenGL() (driver string, err error) {
	context, err := offscreen.New()
	if err != nil {
		return "", err
	}
	defer context.Close()
	renderer, err := render.New(context.ProcAddress, render.Options{CheckErrors: true})
	if err != nil {
		return "", err
	}
	defer renderer.Close()
	err = renderer.Draw(draw.NewList(), 16, 16)
	return renderer.Stats().Driver, err
}
