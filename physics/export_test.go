package physics

// Validate checks every link in the state.
func (w *World) Validate() error { return w.validate() }
