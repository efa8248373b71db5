package visual

import (
	"cmp"
	"slices"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems/body"
	"github.com/takt3d/takt/systems/display"
	"github.com/takt3d/takt/ui"
)

// Bar shows a fraction, such as health, over where its entity is drawn. It keeps one size on the screen,
// shows in every camera that sees the entity's layers, and takes its look from the game's [UI].
type Bar struct {
	ecs.Presentation
	Fraction      float64      `scene:"short"` // from 0 to 1
	Color         assets.Color // the theme's accent if zero
	Width, Height float64      // in the UI's units; 48 and 6 if zero
	Offset        geom.Vec3    // metres from the entity, in the world's axes
	Far           float64      // metres from the camera beyond which it is hidden; 0 is no limit
	Occluded      bool         // static colliders hide it
}

// Label shows text, such as a name, as a [Bar] is shown, and just above one at the same Offset.
// With Seconds and Rise it is a damage number: put it on an entity of its own, with a Lifetime.
type Label struct {
	ecs.Presentation
	Text     string       `scene:"short"` // never read as markup
	Color    assets.Color // the theme's if zero
	Size     float64      // in the UI's units; the theme's if zero
	Bold     bool
	Offset   geom.Vec3
	Far      float64
	Occluded bool
	Seconds  float64 // after which it has faded away; 0 is for ever
	Rise     float64 // metres that it floats up in that time

	born    float64
	started bool
}

// Validate refuses negative sizes.
func (b *Bar) Validate() error {
	return refuseIf(min(b.Width, b.Height, b.Far) < 0, "width, height and far cannot be negative")
}

// Validate refuses negative amounts.
func (l *Label) Validate() error {
	return refuseIf(min(l.Size, l.Far, l.Seconds) < 0, "size, far and seconds cannot be negative")
}

var barType, labelType = store.TypeOf[Bar](), store.TypeOf[Label]()

// worldUI draws bars and labels. It has a UI of its own, since they lie under the panels that update has drawn already.
type worldUI struct {
	ui   *ui.UI
	pins []pin
}

// pin is a bar or a label that a view shows.
type pin struct {
	row      int
	at       geom.Vec2
	distance float64
}

// pinMargin is how far outside a view, in the UI's units, something may be pinned and still reach into it.
const pinMargin = 200

func extractWorldUI(w *ecs.World, list *draw.List) {
	s, screen := store.Of(w), ecs.Resource[display.Screen](w)
	bars, barEntities := s.Presented(barType)
	labels, labelEntities := s.Presented(labelType)
	if bars.Len()+labels.Len() == 0 || !(screen.Width > 0) {
		return
	}
	h := store.Local[worldUI](s)
	if h.ui == nil {
		h.ui = ui.New()
	}
	u := h.ui
	if game := store.Local[screenUI](s).ui; game != nil {
		u.Theme, u.Skin, u.Zoom, u.DesignHeight = game.Theme, game.Skin, game.Zoom, game.DesignHeight
	}
	u.BeginFrame(ui.Frame{Overlay: &list.Underlay, Width: screen.Width, Height: screen.Height, Scale: float64(screen.PixelWidth) / screen.Width})
	for _, view := range list.Views {
		if view.Target != nil || view.Stacked {
			continue
		}
		view = view.Mended()
		whole, r := u.Screen(), view.Viewport
		u.Clip(ui.Rect{X: r.X * whole.Width, Y: r.Y * whole.Height, Width: r.Width * whole.Width, Height: r.Height * whole.Height}, func() {
			h.drawBars(w, &view, store.Rows[Bar](bars), barEntities)
			h.drawLabels(w, &view, store.Rows[Label](labels), labelEntities)
		})
	}
}

func (h *worldUI) drawBars(w *ecs.World, view *draw.View, bars []Bar, entities []store.Entity) {
	h.pins = h.pins[:0]
	for i := range bars {
		h.pin(w, view, i, entities[i], bars[i].Offset, bars[i].Far, bars[i].Occluded)
	}
	for _, p := range h.farToNear() {
		b := &bars[p.row]
		width, height := cmp.Or(b.Width, 48), cmp.Or(b.Height, 6)
		area := ui.Rect{X: p.at.X - float64(width/2), Y: p.at.Y, Width: width, Height: height}
		if h.ui.Skin.Bar.Image != nil {
			h.ui.BarIn(area, b.Fraction, b.Color)
			continue
		}
		// Square corners take two quads, where round ones would take twelve.
		h.ui.Fill(ui.Rect{X: area.X - 1, Y: area.Y - 1, Width: width + 2, Height: height + 2}, h.ui.Theme.Panel.WithAlpha(0.8), 0)
		if b.Fraction > 0 {
			area.Width *= min(b.Fraction, 1)
			h.ui.Fill(area, b.Color.Or(h.ui.Theme.Accent), 0)
		}
	}
}

func (h *worldUI) drawLabels(w *ecs.World, view *draw.View, labels []Label, entities []store.Entity) {
	h.pins = h.pins[:0]
	for i := range labels {
		l := &labels[i]
		if !l.started { // in place, since nothing follows this write
			l.born, l.started = w.Time(), true
		}
		if left := l.left(w); left > 0 && l.Text != "" {
			h.pin(w, view, i, entities[i], l.Offset.AddScaled(worldUp, l.Rise*(1-float64(left*left))), l.Far, l.Occluded)
		}
	}
	for _, p := range h.farToNear() {
		l := &labels[p.row]
		style := ui.Style{Size: cmp.Or(l.Size, h.ui.Theme.Size), Color: l.Color.Or(h.ui.Theme.Text), Bold: l.Bold, Align: ui.AlignCenter, Shadow: true}
		style.Color.A *= float32(min(3*l.left(w), 1)) // it fades in its last third
		h.ui.TextIn(ui.Rect{X: p.at.X, Y: p.at.Y - float64(0.75*style.Size)}, style, l.Text)
		if l.Seconds > 0 {
			ecs.Resource[display.Screen](w).Redraw = true
		}
	}
}

// left returns the share of its time that a label has still to show.
func (l *Label) left(w *ecs.World) float64 {
	if !(l.Seconds > 0) {
		return 1
	}
	return min(1-(w.Time()-l.born)/l.Seconds, 1)
}

// pin notes where a view shows a point by an entity, if it does.
func (h *worldUI) pin(w *ecs.World, view *draw.View, row int, e store.Entity, offset geom.Vec3, far float64, occluded bool) {
	s := store.Of(w)
	if v := visibilityOf(s, e); v.Hidden || v.Layers.OrDefault()&view.Layers == 0 {
		return
	}
	point, screen := display.Drawn(w, ecs.Entity(e)).Position.Add(offset), h.ui.Screen()
	x, y, ahead := view.Project(point, screen.Width, screen.Height)
	distance := point.Dist(view.Position)
	inView := x > -pinMargin && x < screen.Width+pinMargin && y > -pinMargin && y < screen.Height+pinMargin
	if !ahead || !inView || far > 0 && distance > far {
		return
	}
	if occluded {
		ray := view.Ray(x, y, screen.Width, screen.Height)
		walls := body.Filter{Skip: ecs.Entity(e), SkipDynamic: true, SkipKinematic: true}
		if _, hidden := body.RayCast(w, ray, point.Dist(ray.Origin), walls); hidden {
			return
		}
	}
	h.pins = append(h.pins, pin{row, geom.Vec2{X: x, Y: y}, distance})
}

func (h *worldUI) farToNear() []pin {
	slices.SortFunc(h.pins, func(a, b pin) int { return cmp.Or(cmp.Compare(b.distance, a.distance), a.row-b.row) })
	return h.pins
}
