package window

// trigger converts a level from GLFW, where a trigger rests at -1, but one that the mapping lacks always reads 0.
type trigger struct{ exists bool }

func (t *trigger) level(raw float64) float64 {
	t.exists = t.exists || raw != 0
	if !t.exists {
		return 0
	}
	return (raw + 1) / 2
}
