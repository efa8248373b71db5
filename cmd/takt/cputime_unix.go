//go:build unix

package main

import (
	"syscall"
	"time"
)

// cpuTime returns how long the process has run for, on all its threads. Other programs do not add to it.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only for wrong arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
