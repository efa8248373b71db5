package studio

import (
	"math"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	doc "github.com/takt3d/takt/editor/internal/document"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/ui"
)

// showPlayPanes leaves the screen to the game, but for a bar, and in a pause the inspector.
func (e *Editor) showPlayPanes() {
	u, p, w := e.ui, &e.play, e.app.World()
	room := u.Screen()
	if p.paused && w.Alive(p.selected) {
		width := min(e.layout.right, 0.4*room.Width)
		room.Width -= width
		u.Pane("inspector", ui.Rect{X: room.Width, Width: width, Height: room.Height}, p.inspect)
	}
	u.Theme.Panel = barColor.WithAlpha(0.9)
	u.Panel("play", ui.Box{Anchor: ui.Bottom, Within: room, Y: 8, Width: max(min(room.Width-32, 760), 1)}, func() {
		u.Row(ui.Layout{Gap: 4}, p.showBar)
		switch {
		case e.noteLeft > 0:
			u.Styled(ui.Style{Color: pick(e.noteBad, red, theme.Text)}, "%s", e.note)
		case p.paused:
			u.Styled(faint, "Drag the timeline, click an entity to change its values, and resume: the same input plays again.")
		}
	})
	u.Theme.Panel = theme.Panel
	e.showDialogs()
}

func (p *play) showBar() {
	e, u, w := p.e, p.e.ui, p.e.app.World()
	if u.Button("Stop  F5") {
		e.stopPlay()
	}
	u.Column(ui.Layout{Width: 96}, func() {
		if u.Button(pick(p.paused, "Resume  F8", "Pause  F8")) {
			p.setPaused(!p.paused)
		}
	})
	if u.Button("Step  F9") {
		p.step()
	}
	first, last := p.timeline.Range()
	p.showTimeline(first, last)
	u.Column(ui.Layout{Width: 56}, func() {
		u.TextIn(u.Reserve(controlHeight), ui.Style{Align: ui.AlignRight}, "%.2f s", float64(w.Tick())/float64(w.TickRate()))
	})
	u.Disabled(w.Tick() >= last, func() {
		if u.Button("Take over") {
			p.due = append(p.due, p.timeline.Cut)
			p.setPaused(false)
		}
		u.Tooltip("Forgets the input ahead, and gives you the controls from here")
	})
}

func (p *play) showTimeline(first, last uint64) {
	u, now := p.e.ui, p.e.app.World().Tick()
	area := u.Reserve(controlHeight)
	track := ui.Rect{X: area.X + 8, Y: area.Center().Y - 3, Width: max(area.Width-16, 1), Height: 6}
	u.Clicked(area)
	span := float64(max(last-first, 1))
	if u.Last().Held {
		now = first + uint64(math.Round(geom.Clamp((u.Cursor().X-track.X)/track.Width, 0, 1)*span))
		p.seek(now)
	}
	played := track
	played.Width *= geom.Clamp(float64(now-first)/span, 0, 1)
	u.Fill(track, blue.WithAlpha(0.5), 3)
	u.Fill(played, theme.Accent, 3)
	u.Fill(ui.Rect{X: played.X + played.Width - 3, Y: area.Y + 3, Width: 6, Height: area.Height - 6}, theme.Text, 3)
}

// inspect shows the selected entity as it is on this tick.
func (p *play) inspect() {
	e, u, w, in := p.e, p.e.ui, p.e.app.World(), &p.e.inspector
	// Moments of the document never have a first number of 0.
	if now := (moment{selection: uint64(p.selected) ^ w.Tick()<<20, assets: p.changes}); in.read != now {
		in.read, in.sheet = now, sheet{schema: e.level.Entity, values: []string{e.level.Draft.Spell(w, p.selected)}, own: "{}", live: true}
		in.sheet.change = p.changer(p.selected)
	}
	title := ext.Label(w, p.selected)
	if n := p.nodes[p.selected]; n != nil {
		title = e.level.Label(n)
	}
	u.TextIn(u.Reserve(controlHeight), ui.Style{Bold: true, Size: theme.TitleSize}, "%s", title)
	u.Scope(uint64(p.selected), func() { u.Scroll("fields", u.Room(), func() { in.showSheet(e, &in.sheet) }) })
}

// changer returns a sheet's way to change an entity in play. The change is on the timeline, and is made again in passing.
func (p *play) changer(entity ecs.Entity) func(string, bool, func(own, value string) string) {
	e, d := p.e, p.e.level.Draft
	return func(_ string, _ bool, rewrite func(own, value string) string) {
		p.due = append(p.due, func() {
			w := e.app.World()
			if !p.on || !w.Alive(entity) {
				return
			}
			patch := rewrite("{}", d.Spell(w, entity))
			if !e.check(d.Change(w, entity, patch)) {
				return
			}
			p.timeline.Change(func(w *ecs.World) {
				if w.Alive(entity) {
					_ = d.Change(w, entity, patch) // it was good when it was made
				}
			})
			p.changes++
			if n := p.nodes[entity]; n != nil {
				p.tweaks = append(p.tweaks, tweak{n, patch})
			}
		})
	}
}

// withPatch returns an entity's text with the values of a change from play.
func (e *Editor) withPatch(own, patch string) string {
	for key, value := range doc.Members(patch) {
		if doc.IsNull(value) {
			own = doc.Remove(own, doc.Key(key))
		}
	}
	return e.level.Merge(e.level.Entity, own, patch)
}
