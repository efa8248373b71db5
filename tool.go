package takt

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/app/loop"
)

// Cover lets a tool, such as an editor, take the game's place in the window. The hook runs in each frame, dt seconds
// long, once input has been read. If it returns a world, that world's draw list is shown, at the size of its Screen,
// and none of the game's systems run. If it returns nil, the game's frame goes on. A game has one such tool.
func (a *App) Cover(hook func(dt float64) *ecs.World) {
	if a.loop.Cover != nil {
		panic("takt: the game has a tool that covers it already; use one editor")
	}
	a.loop.Cover = hook
}

// AssetDir returns the folder that assets come from, or "" if they are built in. Ask once the flags have been parsed.
func (a *App) AssetDir() string { return a.loop.AssetDir() }

// Preview is something that an editor can show of a level, such as its navigation mesh or its guards' routes. Its
// functions get the editor's own world, in which the level stands still and none of the game's systems run.
// Any of them may be nil.
type Preview struct {
	// Name is that of its switch in the editor.
	Name string
	// Setup runs once, on the empty world. Changed runs after edits, and may write the world. Draw runs in each frame.
	Setup, Changed, Draw func(w *ecs.World)
}

// AddPreview offers a [Preview] to an editor. It costs nothing without one.
func (a *App) AddPreview(p Preview) { a.loop.Previews = append(a.loop.Previews, loop.Preview(p)) }

// Previews returns what has been given to [App.AddPreview].
func (a *App) Previews() (previews []Preview) {
	for _, p := range a.loop.Previews {
		previews = append(previews, Preview(p))
	}
	return previews
}
