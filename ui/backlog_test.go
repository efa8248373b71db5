package ui_test

import (
	"slices"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/ui"
)

func TestASlowFrameLosesNoClickOrDrag(t *testing.T) {
	for perFrame := 1; perFrame <= 21; perFrame++ {
		log := ""
		s := showPanels(func(u *ui.UI) {
			u.Panel("bag", ui.Box{}, func() {
				for _, name := range []string{"sword", "shield"} {
					if u.Item(name, false) {
						log += "click " + name + ", "
					}
					ui.Drag(u, name, nil)
					if dropped, ok := ui.Drop[string](u); ok {
						log += dropped + " on " + name + ", "
					}
				}
			})
			if name, _, released := ui.Carried[string](u); released && u.Cursor().X == 400 {
				log += name + " in the world, "
			}
		})
		sword, shield, world := s.at("sword"), s.at("shield"), geom.Vec2{X: 400, Y: 500}
		var events []input.Event
		for _, way := range [][2]geom.Vec2{{sword, shield}, {shield, world}, {sword, sword}, {shield, shield}, {shield, sword}} {
			events = append(events, moveTo(way[0]), input.Press(input.MouseLeft), moveTo(way[1]), input.Release(input.MouseLeft))
		}
		for frame := range slices.Chunk(append(events, moveTo(world)), perFrame) {
			s.frame(frame...)
		}
		for i := 0; i < 100 && s.Busy(); i++ {
			s.frame()
		}
		if log != "sword on shield, shield in the world, click sword, click shield, shield on sword, " || s.Cursor() != world {
			t.Errorf("with %d events in a frame: %s; the cursor is at %v", perFrame, log, s.Cursor())
		}
	}
}
