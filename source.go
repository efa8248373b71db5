package takt

import "embed"

// source is the engine itself, which takt new copies into a game, since the module
// cannot be downloaded. Only this folder can embed all of it. The command reaches
// it by name, and the linker leaves it out of every other program.
//
//go:embed *.go go.mod go.sum LICENSE docs/*.md
//go:embed assets audio ecs editor geom input internal nav netplay physics prefs profile render replay scene shaders systems takttest ui
var source embed.FS //nolint:unused // cmd/takt links to it
