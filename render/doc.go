// Package render draws a draw.List with OpenGL 4.1 core. It knows nothing of the ECS or of windows:
// it uses whatever context is current. An App makes one for you.
//
//   - Start: [New], with the context's function loader.
//   - Draw a frame: [Renderer.Draw]. It culls, sorts and instances by itself.
//   - Read the picture back: [Renderer.Screenshot].
//   - See what a frame cost: [Renderer.Stats], and [Options.Profiler] for time by pass.
//   - See what each mesh and light costs: [Renderer.Survey].
//   - Fail on any OpenGL error: [Options.CheckErrors].
//
// Without cgo the package still builds, and New returns an error.
package render

import (
	"github.com/takt3d/takt/profile"
	"github.com/takt3d/takt/render/draw"
)

// Options configures a Renderer. The zero value is fine.
type Options struct {
	// Profiler, if set, gets CPU spans (category "render"), GPU time for each pass (category "gpu",
	// a few frames late), and counters for draw calls, triangles, GPU memory and GL objects.
	Profiler *profile.Recorder
	// CheckErrors makes Draw return any OpenGL error, and any fault that it would tell Report.
	CheckErrors bool
	// Report, if set, is told once of each fault that drawing goes on without: a shader that does not
	// compile (with its name and line), or a mesh or image that is not valid.
	Report func(error)
}

// Stats describes the last frame.
type Stats struct {
	Driver  string       // the GPU and OpenGL version
	Quality draw.Quality // as used, after the automatic choice and the driver's limits

	DrawCalls int
	Triangles int // in all passes
	Instances int // drawn, in the views' main passes
	Compiled  int // shaders

	UploadedBytes         int64 // everything sent to the GPU
	UploadedInstanceBytes int64 // of which, instances that changed
	MemoryBytes           int64 // an estimate of what is held on the GPU
	Objects               int   // live OpenGL objects
}
