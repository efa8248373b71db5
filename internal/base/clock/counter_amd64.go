package clock

import (
	"bytes"
	"os"
	"runtime"
)

// counter returns the time-stamp counter, and the running goroutine.
func counter() (count uint64, goroutine uintptr)

// Goroutine returns a number that no other running goroutine has. It is never 0.
func Goroutine() uintptr

func cpuid(leaf uint32) (eax, edx uint32)

// counterIsSteady asks for an invariant counter, which ignores the CPU's speed and sleep
// (Intel SDM, volume 3, "Invariant TSC"; AMD has the same bit).
func counterIsSteady() bool {
	const highestLeaf, powerLeaf, invariant = 0x80000000, 0x80000007, 1 << 8
	if highest, _ := cpuid(highestLeaf); highest < powerLeaf {
		return false
	}
	if _, flags := cpuid(powerLeaf); flags&invariant == 0 {
		return false
	}
	if runtime.GOOS != "linux" {
		return true
	}
	// Linux compares the cores' counters, and drops them from this list if they disagree.
	sources, err := os.ReadFile("/sys/devices/system/clocksource/clocksource0/available_clocksource")
	return err != nil || bytes.Contains(sources, []byte("tsc"))
}
