package visual

import (
	"cmp"
	"errors"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems/display"
)

// Flash covers an entity and its descendants in a colour that dies away, as when it is hit. Setting
// it again starts it again. Like [Glow], [Fade] and [Outline], it splits no draw call.
type Flash struct {
	ecs.Presentation
	Color   assets.Color `scene:"short"` // white if zero; its alpha is how much it covers at first
	Seconds float64      // of the game's clock; 0.2 if zero

	age     float64
	started bool
}

// Glow makes an entity and its descendants give off light, which lights nothing else. Above 1 it blooms.
type Glow struct {
	ecs.Presentation
	Color assets.Color `scene:"short"`
}

// Fade makes an entity and its descendants see-through.
type Fade struct {
	ecs.Presentation
	Amount     float64 `scene:"short"` // from 0, solid, to 1, gone
	KeepShadow bool    // as for a wall that only hides the player
}

// Outline draws a line around the silhouette of an entity and its descendants.
type Outline struct {
	ecs.Presentation
	Color        assets.Color `scene:"short"` // white if zero
	Width        float64      // pixels, in a view that is 720 high; 2 if zero
	ThroughWalls bool
}

// Validate refuses a negative time.
func (f *Flash) Validate() error { return refuseIf(f.Seconds < 0, "seconds cannot be negative") }

// Validate refuses an amount outside its range.
func (f *Fade) Validate() error {
	return refuseIf(f.Amount < 0 || f.Amount > 1, "amount goes from 0, solid, to 1, gone")
}

// Validate refuses a width outside its range.
func (o *Outline) Validate() error {
	return refuseIf(o.Width < 0 || o.Width > draw.MaxOutlineWidth, "width goes from 0 to 10 pixels")
}

func refuseIf(wrong bool, message string) error {
	if wrong {
		return errors.New(message)
	}
	return nil
}

var (
	flashType   = store.TypeOf[Flash]()
	glowType    = store.TypeOf[Glow]()
	fadeType    = store.TypeOf[Fade]()
	outlineType = store.TypeOf[Outline]()
	effectTypes = []*store.Type{flashType, glowType, fadeType, outlineType}
)

// strength goes from 1 to 0.
func (f *Flash) strength() float64 { return max(1-f.age/cmp.Or(f.Seconds, 0.2), 0) }

// flashClock is the game's time on the last frame that was drawn.
type flashClock struct{ time float64 }

// ageFlashes writes only to flashes that still show, so that one which is over costs no rebuild.
func ageFlashes(w *ecs.World) {
	s := store.Of(w)
	clock := store.Local[flashClock](s)
	dt := max(w.Time()-clock.time, 0)
	clock.time = w.Time()
	column, entities := s.Presented(flashType)
	for i, f := range store.Rows[Flash](column) {
		if f.strength() == 0 {
			continue
		}
		if f.started { // its first frame shows it whole, however long that frame is
			f.age += dt
		}
		f.started = true
		ecs.Set(w, ecs.Entity(entities[i]), f)
		ecs.Resource[display.Screen](w).Redraw = true
	}
}

func anyPresented(s *store.World, types []*store.Type) bool {
	for _, typ := range types {
		if column, _ := s.Presented(typ); column.Len() > 0 {
			return true
		}
	}
	return false
}

// addEffects lays the effects of an entity's ancestors, and then its own, over those given.
func addEffects(s *store.World, e store.Entity, effect draw.Effect) draw.Effect {
	if parent := (*ecs.Parent)(s.Raw(e, parentType)); parent != nil {
		effect = addEffects(s, store.Entity(parent.Target()), effect)
	}
	if f := (*Flash)(s.Raw(e, flashType)); f != nil && f.strength() > 0 {
		effect.Flash = f.Color.Or(assets.White)
		effect.Flash.A *= float32(f.strength())
	}
	if g := (*Glow)(s.Raw(e, glowType)); g != nil {
		effect.Glow = g.Color
	}
	if f := (*Fade)(s.Raw(e, fadeType)); f != nil && float32(f.Amount) > effect.Fade {
		effect.Fade, effect.KeepShadow = float32(f.Amount), f.KeepShadow
	}
	if o := (*Outline)(s.Raw(e, outlineType)); o != nil {
		effect.Outline, effect.OutlineWidth, effect.ThroughWalls = o.Color.Or(assets.White), float32(cmp.Or(o.Width, 2)), o.ThroughWalls
	}
	return effect
}
