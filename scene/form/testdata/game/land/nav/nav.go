// Package nav shares its name with another.
package nav

// Agent rolls.
type Agent struct{ Road string }
