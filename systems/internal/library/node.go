package library

import (
	"strconv"
	"strings"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
)

// NodeIndex finds a node by name, or by number for "#12".
func NodeIndex(m *assets.Model, name string) int {
	if digits, ok := strings.CutPrefix(name, "#"); ok {
		if i, err := strconv.Atoi(digits); err == nil && i >= 0 && i < len(m.Nodes) {
			return i
		}
	}
	return m.FindNode(name)
}

// WarnIfNoNode reports a name that a model lacks, and what it was wanted for.
func WarnIfNoNode(w *ecs.World, m *assets.Model, name, use string) {
	if name != "" && NodeIndex(m, name) < 0 {
		ext.Warnf(w, "%s has no node %.100q, for %s; takt inspect lists them", m.Name, name, use)
	}
}
