// Package gpu wraps OpenGL's objects, and counts them and their memory. It is empty without cgo.
package gpu
