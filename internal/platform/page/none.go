//go:build !takt_web

package page

import "time"

// Present reports whether the program runs in a page.
const Present = false

// AwaitFrame does nothing.
func AwaitFrame(time.Duration) {}

// Yield does nothing.
func Yield() {}

// Offer does nothing.
func Offer(string) {}

// Report does nothing.
func Report([]byte) {}
