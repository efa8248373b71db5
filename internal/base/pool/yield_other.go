//go:build !linux

package pool

import "runtime"

// yieldCore lets another goroutine run, which is the nearest that portable Go comes to giving up the core.
func yieldCore() { runtime.Gosched() }
