// Package replay saves worlds, records play, and goes back in time. A game needs
// no serialisation code for any of it.
//
//   - Save and load: [Save], [Load]
//   - Record: --record, or [Record] for a part of the game
//   - Play back in the window: --replay, or [Recording.Watch]
//   - Play back beside the live game, as a ghost: [Recording.Ghost]
//   - Scrub back through the last seconds: [NewRewind]
//
// All of these are for setup and update, never for fixedUpdate. docs/replay.md is
// the guide, and docs/formats.md specifies the file.
package replay
