package topple

import (
	"cmp"

	"github.com/takt3d/takt/audio"
	"github.com/takt3d/takt/demos/topple/rules"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui/options"
)

// newOptions returns the options menu, which keeps its files beside the profile.
func newOptions(p *playerProfile) options.Menu {
	music, effects := options.VolumeOf("Music", audio.SetVolume, audio.Music), options.VolumeOf("Effects", audio.SetVolume, audio.Effects)
	music.Default, effects.Default = cmp.Or(p.Music, -1), cmp.Or(p.Effects, -1)
	return options.Menu{
		Dir: p.dir, Volumes: []options.Volume{music, effects}, Defaults: bindSecondPlayer,
		Controls: []options.Row{
			{Name: "Forward", Control: rules.Advance}, {Name: "Back", Control: rules.Advance, Negative: true},
			{Name: "Left", Control: rules.Strafe, Negative: true}, {Name: "Right", Control: rules.Strafe},
			{Name: "Jump", Control: rules.Jump}, {Name: "Throw", Control: rules.Throw},
			{Name: "Drive", Control: rules.Use}, {Name: "Rewind", Control: rewindKey},
		},
	}
}

// bindSecondPlayer lets two share a keyboard, for want of a gamepad.
func bindSecondPlayer(d *input.Devices) {
	d.Rebind(rules.Advance.Of(1), input.KeyI, input.KeyK.Times(-1), input.PadLeftY)
	d.Rebind(rules.Strafe.Of(1), input.KeyL, input.KeyJ.Times(-1), input.PadLeftX)
	d.Rebind(systems.LookYaw.Of(1), input.KeyLeft.Times(2), input.KeyRight.Times(-2), input.PadRightX.Times(-3))
	d.Rebind(systems.LookPitch.Of(1), input.KeyUp, input.KeyDown.Times(-1), input.PadRightY.Times(2))
	d.Rebind(rules.Jump.Of(1), input.KeyN, input.PadA)
	d.Rebind(rules.Throw.Of(1), input.KeyO, input.PadRightTrigger)
	d.Rebind(rules.Use.Of(1), input.KeyU, input.PadX)
}
