//go:build takt_release || js

package loop

import "flag"

// follower, the page of --live, is absent from releases and browsers.
type follower struct{}

func (*follower) define(*flag.FlagSet) {}
func (*follower) isOpen(int) bool      { return false }
func (*Loop) startFollower() error     { return nil }
