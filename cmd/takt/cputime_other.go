//go:build !unix

package main

import "time"

var started = time.Now()

// cpuTime is the wall clock here, since Windows counts a process's time only in steps of 16 ms.
func cpuTime() time.Duration { return time.Since(started) }
