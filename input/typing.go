package input

// SetTyping says whether a text field has the keyboard, as the UI does for its own. In a page
// that turns on the input method, and shows a phone's keyboard.
func (d *Devices) SetTyping(typing bool) { d.typing = typing }

// Typing reports whether a text field has the keyboard.
func (d *Devices) Typing() bool { return d.typing }
