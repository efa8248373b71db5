// Package shaders holds the engine's GLSL, in a form that is both 4.10 and ES 3.00, embedded, for tools and for reading.
//
// A game adds GLSL of its own through assets.Shader, and needs nothing from here. Only what
// docs/rendering.md lists for such shaders is kept from one release to the next.
package shaders

import "embed"

// Files holds the sources. A line #include "name.glsl" stands for another of them.
//
//go:embed *.glsl
var Files embed.FS
