// Package offscreen opens an OpenGL context with no window and no display, through EGL on Linux.
package offscreen
