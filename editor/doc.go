// Package editor is a level editor that runs inside the game.
//
//	app.Use(editor.Plugin)
//
// The game then takes --edit SCENE.json. Its own components are in the inspector, and it is what plays when Play is
// pressed, with no other code. takt edit is the same editor with only the stock components. docs/editor.md is the guide.
//
// With the build tag takt_release, which takt build --release sets, the package is empty.
package editor
