package clock

// Goroutine returns a number that no other running goroutine has. It is never 0.
func Goroutine() uintptr
