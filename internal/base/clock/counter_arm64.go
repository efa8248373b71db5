package clock

import "runtime"

// counter returns the generic timer's virtual count, and the running goroutine.
func counter() (count uint64, goroutine uintptr)

// Goroutine returns a number that no other running goroutine has. It is never 0.
func Goroutine() uintptr

// counterIsSteady is true where programs may read the timer, whose rate the architecture fixes.
func counterIsSteady() bool {
	return runtime.GOOS == "linux" || runtime.GOOS == "darwin" || runtime.GOOS == "windows"
}
