package takt

import (
	"io/fs"

	"github.com/takt3d/takt/internal/app/loop"
)

// Option configures an [App].
type Option struct{ apply func(*loop.Config) }

// Title sets the window's title.
func Title(title string) Option { return Option{func(c *loop.Config) { c.Title = title }} }

// Size sets the window's size in logical pixels: 1280 by 720 unless set. --size overrides it.
func Size(width, height int) Option {
	if width < 1 || height < 1 {
		panic("takt: Size needs a width and a height of at least 1")
	}
	return Option{func(c *loop.Config) { c.Width, c.Height = width, height }}
}

// TickRate sets the ticks in a second, from 1 to 1,000: 60 unless set.
func TickRate(rate int) Option { return Option{func(c *loop.Config) { c.TickRate = rate }} }

// Assets sets where models, images, sounds and scenes come from, such as an
// embed.FS. Unless set, it is the working folder, or in a game that takt build has
// packaged, the program's own. --assets overrides it with a
// folder, whose files are then reloaded as they are edited.
func Assets(root fs.FS) Option { return Option{func(c *loop.Config) { c.Assets = root }} }

// Revision numbers the game's rules. Raise it with each release that changes what
// a tick does: older recordings then play from their keyframes in place of
// failing, and netplay refuses older builds.
func Revision(n int) Option { return Option{func(c *loop.Config) { c.Revision = n }} }

// WithoutPhysics leaves out the physics step and the systems around it.
func WithoutPhysics() Option { return Option{func(c *loop.Config) { c.NoPhysics = true }} }

// RedrawOnDemand draws only frames in which there was input, something is
// animating, or a system set the Screen resource's Redraw. Systems still run.
func RedrawOnDemand() Option { return Option{func(c *loop.Config) { c.OnDemand = true }} }

// Governor lowers the resolution and effects while frames are over their budget, and raises them again when
// there is room. It never touches the simulation. --governor does the same, and --governor=false overrides it.
func Governor() Option { return Option{func(c *loop.Config) { c.Governor = true }} }
