//go:build cgo

package window

// Place returns where the window is.
func (w *Window) Place() (p Place) {
	p.X, p.Y = w.glfw.GetPos()
	p.Width, p.Height = w.glfw.GetSize()
	return p
}

// MoveTo puts the window where one was before.
func (w *Window) MoveTo(p Place) {
	w.glfw.SetPos(p.X, p.Y)
	w.glfw.SetSize(p.Width, p.Height)
}
