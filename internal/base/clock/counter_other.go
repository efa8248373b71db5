//go:build !amd64 && !arm64

package clock

func counter() (count uint64, goroutine uintptr) { return 0, 0 }

func counterIsSteady() bool { return false }
