//go:build !windows

package clock

import "time"

var epoch = time.Now()

func fine() time.Duration { return time.Since(epoch) }
