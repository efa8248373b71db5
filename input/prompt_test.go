package input_test

import (
	"slices"
	"testing"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/takttest"
)

func TestPromptsFollowTheDeviceThatEachPlayerUsedLast(t *testing.T) {
	game := takttest.Start(t, takt.New())
	d := game.Input
	d.Filter(func(input.Event) bool { return true }) // a menu, which must not hide the change
	expect := func(player int, e input.Event, want string) {
		t.Helper()
		d.Feed(e)
		game.Ticks(1)
		up, _ := d.Prompt("jump", player, 1)
		left, _ := d.Prompt("steer", player, -1)
		if got := up.Label() + ", " + left.Label(); got != want {
			t.Errorf("after %+v player %d is shown %q, not %q", e, player, got, want)
		}
	}
	const keys, pad = "Space, A", "A, Left stick ↔"
	expect(0, input.Event{Source: input.PadLeftX, Value: 0.2}, keys) // drift
	expect(0, input.Press(input.PadY), pad)
	expect(0, input.Event{Source: input.MouseX, Value: 1}, pad) // a knock on the desk
	expect(0, input.Event{Source: input.MouseX, Value: 30}, keys)
	d.SetPlayers(2)
	expect(0, input.Press(input.PadB), keys) // the gamepad is now the second player's
	expect(1, input.Press(input.KeyW), pad)
	if _, known := d.Prompt("number", 0, 1); known {
		t.Error("a command has a prompt")
	}
}

func TestControlsAreListedAsDeclaredWithoutCommands(t *testing.T) {
	all := input.Controls()
	at := slices.Index(all, input.Control(jump))
	if at < 0 || all[at+1] != input.Control(steer) || slices.ContainsFunc(all, func(c input.Control) bool { return c.Name() == "number" }) {
		t.Errorf("they are %v", all)
	}
}
