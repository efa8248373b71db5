package systems

import (
	"errors"
	"fmt"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/render/draw"
)

// AddRendering adds models, animation, cameras, lights and particles; it needs [AddCore].
//
// In update, "animation" runs early, so a game's systems see and may adjust this frame's bones. In
// render, "extract" runs early and fills the draw list. None of it uses OpenGL.
func AddRendering(s *ecs.Schedule) {
	s.Add(ecs.Setup, setUpRendering, ecs.Named("rendering"), ecs.Early())
	s.Add(ecs.FixedUpdate, animateOnTick, ecs.Named("tick animation"), ecs.Early())
	s.Add(ecs.Update, animate, ecs.Named("animation"), ecs.Early())
	s.Add(ecs.Update, swingSprings, ecs.Named("spring bones"), ecs.Late(), ecs.After("tweens"))
	s.Add(ecs.Update, askForRedraw, ecs.Named("redraw"), ecs.Late(), ecs.After("spring bones"))
	s.Add(ecs.Update, checkAssetPaths, ecs.Named("asset paths"), ecs.Late())
	s.Add(ecs.Render, extract, ecs.Named("extract"), ecs.Early())
}

// DrawList returns what the next picture shows. Update and render may add debug lines, lights and
// overlay triangles to it, and set its Quality. The main loop resets it before each frame.
func DrawList(w *ecs.World) *draw.List {
	f := figuresOf(w)
	if f.list == nil {
		f.list = draw.NewList()
	}
	return f.list
}

func setUpRendering(w *ecs.World) {
	if !ecs.HasResource[Environment](w) {
		ecs.SetResource(w, DefaultEnvironment())
	}
	figuresOf(w).attach(w)
}

func extract(w *ecs.World) {
	f, list := figuresOf(w), DrawList(w)
	list.Time = w.Time()
	f.update(w)
	extractEnvironment(w, list)
	shadowDistance := frameScene(w, f)
	list.Views = appendViews(w, list.Views)
	extractLights(w, f, list, shadowDistance)
	emitParticles(w, list)
}

// warn reports a fault that the game can run on with.
func warn(w *ecs.World, err error) {
	if report := store.Of(w).Warn; report != nil {
		report(err)
	}
}

type warned map[string]bool

// warnOnce is for a fault that every frame, or every run of a tick, finds again.
func warnOnce(w *ecs.World, text string) {
	const most = 256
	if told := store.Local[warned](store.Of(w)); !(*told)[text] && len(*told) < most {
		if *told == nil {
			*told = warned{}
		}
		(*told)[text] = true
		warn(w, errors.New(text))
	}
}

func warnIfNoNode(w *ecs.World, m *assets.Model, name, use string) {
	if name != "" && nodeIndex(m, name) < 0 {
		warnOnce(w, fmt.Sprintf("%s has no node %.100q, for %s; takt inspect lists them", m.Name, name, use))
	}
}
