// Package offscreen opens an OpenGL context that shows nothing: through EGL on Linux, which needs
// no display, through CGL on macOS, and in a hidden window on Windows.
package offscreen
