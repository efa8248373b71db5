// Package gpu is the renderer's only way to the graphics driver. It wraps the driver's objects, and
// counts them and their memory. It is empty without cgo.
//
// It keeps to what both OpenGL 4.1 and WebGL 2 can do. A back end is one file, as desktop.go is: it
// defines the gl functions, the pixel formats, [Dialect], and the few operations in which the two differ.
// WebGL cannot turn sRGB encoding off, so there the overlay will blend in linear light, and Present needs a shader.
package gpu
