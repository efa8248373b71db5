//go:build takt_release || js

package loop

// liveCode is absent from releases and pages.
type liveCode struct{}

func (*Loop) attachLiveCode() error { return nil }
func (*Loop) startLiveCode() error  { return nil }
