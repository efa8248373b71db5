//go:build !amd64 && !arm64 && !wasm

package clock

import (
	"runtime"
	"sync"
)

var stackHeader struct {
	sync.Mutex
	text [32]byte
}

// Goroutine returns a number that no other running goroutine has. It is never 0. Here it takes microseconds.
func Goroutine() (id uintptr) {
	stackHeader.Lock()
	defer stackHeader.Unlock()
	for _, digit := range stackHeader.text[len("goroutine "):runtime.Stack(stackHeader.text[:], false)] {
		if digit == ' ' {
			break
		}
		id = 10*id + uintptr(digit-'0')
	}
	return id
}
