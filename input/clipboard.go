package input

type clipboard struct {
	get  func() string // nil while there is no window
	set  func(string)
	text string
}

// Clipboard returns the text that was last copied. Without a window, only this game has it.
func (d *Devices) Clipboard() string {
	if d.clipboard.get != nil {
		return d.clipboard.get()
	}
	return d.clipboard.text
}

// SetClipboard copies text.
func (d *Devices) SetClipboard(text string) {
	d.clipboard.text = text
	if d.clipboard.set != nil {
		d.clipboard.set(text)
	}
}

// UseClipboard connects the system's clipboard, as the window does.
func (d *Devices) UseClipboard(get func() string, set func(string)) {
	d.clipboard.get, d.clipboard.set = get, set
}
