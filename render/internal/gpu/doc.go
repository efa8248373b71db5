// Package gpu is the renderer's only way to the graphics driver. It wraps the driver's objects, and
// counts them and their memory. It is empty in a headless build.
//
// It keeps to what both OpenGL 4.1 and WebGL 2 can do. A back end, desktop.go or web.go, defines the gl
// functions, the pixel formats, [Dialect], and the few operations in which the two differ.
package gpu
