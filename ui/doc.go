// Package ui draws HUDs and menus. It is immediate-mode: an update system describes
// what is on screen in every frame, and a widget returns what the player did to it.
// A game gets its [UI] from systems.UI. Lengths are logical pixels from the top left.
//
//   - Put things on screen: [UI.Panel], [Box], [UI.Pane], [UI.Dialog], [UI.ForPlayer]
//   - Show something: [UI.Text], [UI.Title], [UI.Styled], [UI.Rich], [UI.Bar], [UI.Image], [UI.Icon], [UI.Tooltip]
//   - Ask for something: [UI.Button], [UI.Item], [UI.Slot], [UI.Checkbox], [UI.Slider], [UI.Choice], [UI.Dropdown]
//   - Take text: [UI.TextField], [UI.TextArea], [UI.Number]
//   - Arrange: [UI.Row], [UI.Column], [UI.Columns], [UI.Grid], [UI.Space], [UI.Spring], [UI.Scroll], [UI.List]
//   - Fold things away: [UI.Tabs], [UI.Tree], [UI.TreeItem], [UI.MenuButton], [UI.ContextMenu]
//   - Move things: [Drag], [Drop]
//   - Draw freely, or make a widget: [UI.Reserve], [UI.Fill], [UI.Draw], [UI.TextIn], [UI.Clicked], [UI.Last], [UI.Ease]
//   - Change the look: [Theme], [Skin], [ParseFont], [UI.DesignHeight]
//   - Test: [UI.Find]
//   - Run it without an App: [New], [UI.Take], [UI.BeginFrame], [UI.EndFrame]
//
// Package ui/options is a stock options menu, and ui/locale translates.
package ui
