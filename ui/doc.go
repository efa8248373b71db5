// Package ui draws HUDs and menus. It is immediate-mode: an update system describes
// what is on screen in every frame, and a widget returns what the player did to it.
// A game gets its [UI] from systems.UI. Lengths are logical pixels from the top left.
//
//   - Put things on screen: [UI.Panel], [Box]
//   - Show something: [UI.Text], [UI.Title], [UI.Styled], [UI.Bar], [UI.Image]
//   - Ask for something: [UI.Button], [UI.Item], [UI.Checkbox], [UI.Slider], [UI.Choice], [UI.TextField]
//   - Arrange: [UI.Columns], [UI.Space], [UI.Scroll], [UI.List]
//   - Draw freely, or make a widget: [UI.Reserve], [UI.Fill], [UI.TextIn], [UI.Clicked], [UI.Screen]
//   - Change the look: [Theme], [ParseFont]
//   - Test: [UI.Find]
//   - Run it without an App: [New], [UI.Take], [UI.BeginFrame]
package ui
