package systems

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/render/draw"
)

// Graphics is the resource that holds what is drawn.
type Graphics struct {
	ecs.Presentation
	// List is the frame. Systems in update and render may add debug lines, lights and overlay
	// triangles to it, and set its Quality.
	List *draw.List
	// WaitForAssets holds each frame back until its models and textures have loaded. Otherwise only
	// the first frame waits, and later ones show things as they arrive.
	WaitForAssets bool
}

// AddGraphics adds models, animation, cameras, lights and particles; it needs [AddCore].
//
// In update, "animation" runs early, so a game's systems see and may adjust this frame's bones. In
// render, "extract" runs early and fills the draw list. None of it uses OpenGL.
func AddGraphics(s *ecs.Schedule) {
	s.Add(ecs.Setup, setUpGraphics, ecs.Named("graphics"), ecs.Early())
	s.Add(ecs.FixedUpdate, applyReloads, ecs.Named("model reloads"), ecs.Early())
	s.Add(ecs.FixedUpdate, animateOnTick, ecs.Named("tick animation"), ecs.Early())
	s.Add(ecs.Update, startPicture, ecs.Named("assets"), ecs.Early())
	s.Add(ecs.Update, animate, ecs.Named("animation"), ecs.Early(), ecs.After("assets"))
	s.Add(ecs.Update, swingSprings, ecs.Named("spring bones"), ecs.Late(), ecs.After("tweens"))
	s.Add(ecs.Render, extract, ecs.Named("extract"), ecs.Early())
	s.Add(ecs.Render, emitParticles, ecs.Named("particles"), ecs.Early(), ecs.After("extract"))
}

func setUpGraphics(w *ecs.World) {
	if !ecs.HasResource[Graphics](w) {
		ecs.SetResource(w, Graphics{})
	}
	if g := ecs.Resource[Graphics](w); g.List == nil {
		g.List = draw.NewList()
	}
	if !ecs.HasResource[Environment](w) {
		ecs.SetResource(w, DefaultEnvironment())
	}
	figuresOf(w).attach(w)
}

func startPicture(w *ecs.World) {
	ecs.Resource[Graphics](w).List.Reset()
	libraryOf(w).update(w)
}

func extract(w *ecs.World) {
	g := ecs.Resource[Graphics](w)
	g.List.Time = w.Time()
	f := figuresOf(w)
	f.update(w, g)
	extractEnvironment(w, g.List)
	shadowDistance := frameScene(w, f)
	g.List.Views = appendViews(w, g.List.Views)
	extractLights(w, f, g.List, shadowDistance)
}
