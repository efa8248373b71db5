package topple

import (
	"fmt"
	"math"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/demos/topple/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

var (
	gold, cyan, red = assets.Hex(0xffd23f), assets.Hex(0x50f0ff), assets.Hex(0xff5a4a)
	shade           = assets.Hex(0x101828).WithAlpha(0.72)
)

func centred(size float64, color assets.Color) ui.Style {
	return ui.Style{Size: size, Color: color, Bold: true, Align: ui.AlignCenter, Shadow: true}
}

func (g *game) showHUD(w *ecs.World) {
	u, round := systems.UI(w), roundOf(w)
	screen := u.Screen()
	banner := func(y, size float64, color assets.Color, text string) {
		u.TextIn(ui.Rect{Y: y, Width: screen.Width, Height: size * 1.4}, centred(size, color), "%s", text)
	}
	switch {
	case g.time.player != nil:
		u.Fill(ui.Rect{Width: screen.Width, Height: screen.Height * 0.1}, assets.Black, 0)
		u.Fill(ui.Rect{Y: screen.Height * 0.9, Width: screen.Width, Height: screen.Height * 0.1}, assets.Black, 0)
		banner(screen.Height*0.05-20, 28, red, "● REPLAY")
		u.TextIn(ui.Rect{Y: screen.Height * 0.9, Width: screen.Width, Height: screen.Height * 0.1}, centred(16, assets.White), "%s skips", keyOf(w, rules.Jump, 1))
		return
	case round.Phase == rules.Waiting || g.time.over || g.menu.page != mainPage:
		return
	case g.time.rewinding:
		u.Fill(screen, assets.Hex(0x3050c0).WithAlpha(0.2), 0)
		banner(110, 44, cyan, "◄◄ REWIND")
	case round.Phase == rules.Won:
		banner(110, 64, gold, "TOPPLED!")
	case round.Phase == rules.Lost:
		banner(110, 64, red, "TIME'S UP")
	case round.Age(w) < 4:
		banner(80, 40, assets.White, rules.Levels[round.Level].Name)
		banner(136, 20, assets.White, rules.Levels[round.Level].Hint)
	}
	heroes, n := g.localHeroes(w)
	if n > 1 {
		u.Fill(ui.Rect{X: screen.Width/2 - 2, Y: 70, Width: 4, Height: screen.Height}, shade, 0)
	}
	showRound(u, round)
	for i, hero := range heroes[:n] {
		part := viewport(i, n)
		showHero(w, hero, ui.Rect{X: part.X * screen.Width, Width: part.Width * screen.Width, Height: screen.Height})
	}
	if round.Level == 0 && round.Age(w) < 12 && !g.botOn {
		area, hints := ui.Rect{Y: screen.Height - 40, Width: screen.Width, Height: 30}, keyHints
		if input.DevicesOf(w).UsingPad(0) {
			hints = padHints
		}
		u.RichIn(area, centred(16, assets.White), hints)
	}
}

func showRound(u *ui.UI, round *rules.Round) {
	width, seconds, color := u.Screen().Width, int(math.Ceil(round.Seconds)), assets.White
	if seconds <= 10 {
		color = red
	}
	clock, score := ui.Rect{X: width/2 - 65, Y: 16, Width: 130, Height: 54}, ui.Rect{X: width - 166, Y: 16, Width: 150, Height: 44}
	u.Fill(clock, shade, 14)
	u.TextIn(clock, centred(36, color), "%d:%02d", seconds/60, seconds%60)
	u.Fill(score, shade, 14)
	u.TextIn(score, centred(26, gold), "%d", round.Score)
	if round.Multiplier() > 1 {
		u.TextIn(ui.Rect{X: score.X, Y: 64, Width: score.Width, Height: 32}, centred(24, assets.White), "chain ×%d", round.Multiplier())
	}
	u.Fill(ui.Rect{X: 16, Y: 16, Width: 22 + 28*float64(round.Gems), Height: 44}, shade, 14)
	for i := range round.Gems {
		pip := assets.White.WithAlpha(0.15)
		if i < round.Taken {
			pip = cyan
		}
		u.Fill(ui.Rect{X: 31 + 28*float64(i), Y: 28, Width: 20, Height: 20}, pip, 10)
	}
}

func showHero(w *ecs.World, hero ecs.Entity, area ui.Rect) {
	u, h, middle := systems.UI(w), ecs.Get[rules.Hero](w, hero), area.Center()
	color := assets.White
	if _, inRange := rules.Aim(w, hero); inRange {
		color = gold
	}
	u.Fill(ui.Rect{X: middle.X - 6, Y: middle.Y - 6, Width: 12, Height: 12}, shade, 6)
	u.Fill(ui.Rect{X: middle.X - 4, Y: middle.Y - 4, Width: 8, Height: 8}, color, 4)
	if h.Bombs > 0 {
		bombs := ui.Rect{X: area.X + 16, Y: area.Height - 60, Width: 140, Height: 44}
		u.Fill(bombs, shade, 14)
		u.TextIn(bombs, centred(22, red), "Bombs %d", h.Bombs)
	}
	if _, near := rules.CartInReach(w, ecs.Get[systems.Transform](w, hero).Position); near {
		u.TextIn(ui.Rect{X: area.X, Y: area.Height * 0.82, Width: area.Width, Height: 30}, centred(22, assets.White), "%s drives", keyOf(w, rules.Use, 1))
	}
}

var (
	otherHints = " run    [key=" + rules.Jump.Name() + "] jumps    [key=" + rules.Throw.Name() + "] throws    hold [key=" + rewindKey.Name() + "] to rewind"
	padHints   = ui.Markup("[key=" + rules.Advance.Name() + "]" + otherHints)
	keyHints   = ui.Markup(fmt.Sprintf("[key=%[1]s][key=-%[2]s][key=-%[1]s][key=%[2]s]", rules.Advance.Name(), rules.Strafe.Name()) + otherHints)
)

// keyOf names what gives a control a sign, on the device in use.
func keyOf(w *ecs.World, control input.Control, sign float64) string {
	source, _ := input.DevicesOf(w).Prompt(control.Name(), 0, sign)
	return source.Label()
}
