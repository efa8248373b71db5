// Package input turns keys, mice and gamepads into each tick's input, which is
// the only way that anything reaches fixedUpdate. That is what lets a game be
// recorded, replayed and played over a network without further code.
//
//   - A button, such as jump: [NewAction]
//   - A level from -1 to 1, such as steering: [NewAxis]
//   - An amount that adds up, such as mouse look: [NewMotion]
//   - A choice made in a menu or with the cursor: [NewCommand]
//   - Several players: [Action.Of], [Players], [Devices.SetPlayers]
//   - Raw keys, the cursor and text, in update: [Devices]
//   - Rebinding: [Devices.Rebind], [Devices.SaveBindings]
//   - Bots and tests: [Devices.Hold], [Devices.Tilt], [Devices.Move], [Devices.Feed]
//
// Declare controls in package-level variables. They read the same way in every
// stage: a tick sees what happened since the previous tick, and a frame what
// happened since the previous frame. Neither loses or doubles a press.
package input
