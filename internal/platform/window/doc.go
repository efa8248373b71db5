// Package window opens a window with an OpenGL 4.1 core context, through GLFW,
// and turns what happens in it into input events.
package window
