package delve

import (
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/demos/delve/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/nav"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

var (
	parchment, amber, blood = assets.Hex(0xf4ead2), assets.Hex(0xffb347), assets.Hex(0xe8402f)
	shade                   = assets.Hex(0x0d0b12).WithAlpha(0.7)
)

func centred(size float64, color assets.Color) ui.Style {
	return ui.Style{Size: size, Color: color, Bold: true, Align: ui.AlignCenter, Shadow: true}
}

// boss returns the foe with a title, and its share of health, once it is awake.
func boss(w *ecs.World) (breed *rules.Breed, fraction float64) {
	rules.Foes.Each(w, func(_ ecs.Entity, f *rules.Foe, health *rules.Health, _ *systems.Transform) {
		if b := rules.Breeds[f.Kind]; f.Awake && b.Title != "" {
			breed, fraction = b, float64(health.Points)/float64(health.Max)
		}
	})
	return breed, fraction
}

func (g *game) showHUD(w *ecs.World) {
	u, run := systems.UI(w), rules.RunOf(w)
	if len(g.view.heroes) == 0 || g.menu.page != playPage && g.menu.page != bagPage {
		return
	}
	screen := u.Screen()
	if age := run.Age(w); age < 4 && run.Phase == rules.Playing {
		u.TextIn(ui.Rect{Y: 90, Width: screen.Width, Height: 60}, centred(44, parchment.WithAlpha(float32(min(4-age, 1)))), "%s", rules.Floors[run.Floor].Name)
	}
	if king, fraction := boss(w); king != nil {
		u.TextIn(ui.Rect{Y: 14, Width: screen.Width, Height: 30}, centred(22, amber), "%s", king.Title)
		u.BarIn(ui.Rect{X: screen.Width/2 - 220, Y: 46, Width: 440, Height: 12}, u.Ease("boss", fraction, 0.3), blood)
	}
	showParty(w)
	for i, hero := range g.view.heroes {
		part := viewport(i, len(g.view.heroes))
		g.showHero(w, hero, ui.Rect{X: part.X * screen.Width, Y: part.Y * screen.Height, Width: part.Width * screen.Width, Height: part.Height * screen.Height})
	}
	if run.Floor == 0 && run.Age(w) < 15 && !g.botOn && len(g.view.heroes) == 1 {
		u.RichIn(ui.Rect{Y: screen.Height - 112, Width: screen.Width, Height: 30}, centred(16, parchment),
			"[key=delve.attack] strikes    [key=delve.throw] throws    [key=delve.dodge] rolls    [key=delve.drink] drinks    [key=delve.bag] opens the bag")
	}
}

func showParty(w *ecs.World) {
	u, y := systems.UI(w), 16.0
	for player := range rules.MaxHeroes {
		h, health, _, present := rules.Heroes.Get(w, rules.HeroOf(w, player))
		if !present {
			continue
		}
		u.Fill(ui.Rect{X: 16, Y: y, Width: 210, Height: 46}, shade, 8)
		line := ui.Rect{X: 26, Y: y + 4, Width: 190, Height: 22}
		u.Clip(ui.Rect{X: line.X, Y: line.Y, Width: 155, Height: line.Height}, func() { // A long name stops short of the points.
			u.TextIn(line, ui.Style{Size: 15, Bold: true, Color: liveries[player].color}, "%s", nameOf(w, player))
		})
		u.TextIn(line, ui.Style{Size: 14, Align: ui.AlignRight}, "%d", health.Points)
		fraction, color := float64(health.Points)/float64(health.Max), blood
		if health.Points <= 0 {
			fraction, color = h.Revival, amber
		}
		u.BarIn(ui.Rect{X: 26, Y: y + 29, Width: 190, Height: 9}, fraction, color)
		y += 52
	}
}

func (g *game) showHero(w *ecs.World, hero ecs.Entity, area ui.Rect) {
	const side, gap = 52, 8
	u, h := systems.UI(w), ecs.Get[rules.Hero](w, hero)
	for i, item := range rules.Items {
		count := h.Bag.Count(item)
		if item == rules.Key {
			count = rules.RunOf(w).Keys
		}
		slot := ui.Rect{X: area.Center().X + (float64(i)-float64(len(rules.Items))/2)*(side+gap), Y: area.Y + area.Height - side - 16, Width: side, Height: side}
		u.Fill(slot, shade, 8)
		picture := g.pictures.icons[item]
		if count == 0 {
			picture.Tint = assets.White.WithAlpha(0.2)
		}
		u.Draw(ui.Rect{X: slot.X + 6, Y: slot.Y + 5, Width: side - 12, Height: side - 12}, picture)
		if count > 0 {
			u.TextIn(ui.Rect{X: slot.X, Y: slot.Y + side - 22, Width: side - 4, Height: 20}, ui.Style{Size: 15, Bold: true, Align: ui.AlignRight, Shadow: true}, "%d", count)
		}
	}
	line := ui.Rect{X: area.X, Y: area.Y + area.Height*0.68, Width: area.Width, Height: 30}
	if text, usable := prompt(w, hero); usable {
		key, _ := input.DevicesOf(w).Prompt(rules.Use.Name(), h.Player, 1)
		u.TextIn(line, centred(22, amber), "%s: %s", key.Label(), text)
	} else {
		u.TextIn(line, centred(20, parchment), "%s", text)
	}
}

// prompt says what a hero can use, or why not.
func prompt(w *ecs.World, hero ecs.Entity) (text string, usable bool) {
	at, run := rules.PlaceOf(w, hero), rules.RunOf(w)
	switch exit, hasExit := rules.Exits.First(w); {
	case run.Phase != rules.Playing:
		return "", false
	case ecs.Get[rules.Health](w, hero).Points <= 0:
		return "A friend can get you up", false
	case rules.FallenFriend(w, hero) != 0:
		return "hold to revive", true
	case hasExit && rules.PlaceOf(w, exit).Dist(at) < rules.Reach:
		return "go down", true
	}
	rules.Gates.Each(w, func(_ ecs.Entity, gate *rules.Gate, door *nav.Door, t *systems.Transform) {
		switch {
		case door.Open || t.Position.Dist(at) >= rules.Reach:
		case gate.Locked && run.Keys == 0:
			text = "It is locked. Find the key."
		default:
			text, usable = "open", true
		}
	})
	return text, usable
}

var itemNotes = map[rules.Item]string{
	rules.Gold: "Gold: your score", rules.Potion: "Potion: heals half your health", rules.Axe: "Axe: for throwing", rules.Whetstone: "Whetstone: a quarter more damage",
}

// showBag lets a hero's things be moved between slots, or put down.
func (g *game) showBag(w *ecs.World, h rules.Hero) (open bool) {
	u, arrange := systems.UI(w), rules.Arrange.Of(h.Player)
	u.Panel("bag", ui.Box{Anchor: ui.Right, X: -24, Width: 330, Menu: true}, func() {
		u.Title("Bag")
		u.Columns(4, func() {
			for i, loot := range h.Bag {
				u.Scope(uint64(i), func() {
					if picture := g.pictures.icons[loot.Item]; loot.Count > 0 {
						u.Slot(64, picture, loot.Count)
						u.Tooltip("%s", itemNotes[loot.Item])
						ui.Drag(u, i, func() { u.Icon(picture, 48, 48) })
					} else {
						u.Slot(64, ui.Picture{}, 0)
					}
					if from, ok := ui.Drop[int](u); ok {
						g.app.Fail(arrange.Send(w, rules.Swap{From: from, To: i}))
					}
				})
			}
		})
		u.Button("Drag here to put one down")
		if from, ok := ui.Drop[int](u); ok {
			g.app.Fail(arrange.Send(w, rules.Swap{From: from, To: rules.Ground}))
		}
		open = !u.Button("Close") && !u.Back() && !bagKey.Of(h.Player).Pressed(w)
	})
	return open
}
