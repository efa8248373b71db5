// Package nav shares its name with another.
package nav

// Agent flies.
type Agent struct{ Speed float64 }

// Terrain has the name of one of the game's components.
type Terrain struct{ Seed int }
