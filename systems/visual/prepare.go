package visual

import (
	"slices"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems/body"
	"github.com/takt3d/takt/systems/display"
	"github.com/takt3d/takt/systems/internal/library"
)

// A frame rehearses at most so many meshes, or stops after so many vertices: about 2 MB.
const stepMeshes, stepVertices = 32, 32 << 10

// Preparation is the work of getting some things ready to be drawn.
type Preparation struct {
	world *ecs.World
	looks []look
	// What they will be seen by.
	lights      []draw.Light
	environment *Environment

	arrived float64 // the share of its files
	planned bool
	pieces  []preparedPiece // which also keeps meshes made for colliders alive
	given   int             // pieces that have been put in a step
	step    *draw.Rehearsal
	done    bool
}

// look is what one entity will draw.
type look struct {
	models   []Model
	mesh     *assets.Mesh
	shape    physics.Shape
	material *Material
	effect   draw.Effect
	emitter  *Emitter
	soft     float64
	decal    *Decal
	trail    *Trail
}

type preparedPiece struct {
	assets.Part
	effect draw.Effect
}

type preparations struct{ queue []*Preparation }

// Prepare gets ready to draw what some prefabs will, so that their first frame is like any other. It loads their
// files in the background, then sends them to the GPU and compiles their shaders, a little in each frame. What
// is asked for before the first frame is ready by its end. A Light or an Environment in any prefab is taken to
// light them all. It is for setup and update; for a level, use scene.PrepareLevel.
func Prepare(w *ecs.World, prefabs ...ecs.Prefab) *Preparation {
	if ext.InTick(w) {
		ext.Panicf(w, "what is ready to draw differs between machines; call Prepare in setup or update")
	}
	p := &Preparation{world: w}
	screen := ecs.Resource[display.Screen](w)
	if screen.Headless || screen.Scale == 0 { // nothing will ever be drawn
		p.done = true
		return p
	}
	for _, prefab := range prefabs {
		p.add(prefab)
	}
	p.askForFiles()
	all := ext.Cache[preparations](w)
	all.queue, screen.Redraw = append(all.queue, p), true
	return p
}

// Progress goes from 0 to 1, which means ready. It is 1 while the window is minimised, so that nothing waits for it.
func (p *Preparation) Progress() float64 {
	if p.done || ecs.Resource[display.Screen](p.world).PixelWidth == 0 {
		return 1
	}
	return (p.arrived + float64(p.given)/float64(len(p.pieces)+1)) / 2
}

func (p *Preparation) add(components []any) {
	var l look
	p.describe(&l, components)
	p.looks = append(p.looks, l)
}

func (p *Preparation) describe(l *look, components []any) {
	for _, component := range components {
		switch c := component.(type) {
		case ecs.Prefab:
			p.describe(l, c)
		case ecs.Child:
			p.add(c)
		case Model:
			l.models = append(l.models, c)
		case LOD:
			for _, level := range c.Levels {
				l.models = append(l.models, Model{Path: level.Model, Asset: level.Asset})
			}
		case Mesh:
			l.mesh = c.Asset
		case body.Collider:
			l.shape = c.Shape
		case body.Character:
			l.shape = physics.Sphere(1) // which has the same shaders
		case Material:
			mendMaterial(&c)
			l.material = &c
		case Flash, Glow, Fade:
			l.effect.Glow = assets.White
		case Outline:
			l.effect.Outline, l.effect.OutlineWidth = assets.White, 1
		case Emitter:
			l.emitter = &c
		case Particles:
			l.soft = c.Soft
		case Decal:
			l.decal = &c
		case Trail:
			l.trail = &c
		case Light:
			p.addLight(c.Light)
		case Environment:
			p.environment = &c
		}
	}
}

// addLight keeps one light of each kind, which is all that shaders differ by.
func (p *Preparation) addLight(l assets.Light) {
	kind := draw.Light{Light: assets.Light{Kind: l.Kind, Shadows: l.Shadows, Intensity: 1, Range: 100}, Position: geom.V(0, 10, 0), Direction: geom.V(0, -1, 0)}
	if !slices.Contains(p.lights, kind) {
		p.lights = append(p.lights, kind)
	}
}

// askForFiles starts every load, and notes how many have ended.
func (p *Preparation) askForFiles() {
	store, arrived, all := library.Of(p.world).Store, 0, 0
	count := func(ended bool) {
		all++
		if ended {
			arrived++
		}
	}
	image := func(file string) {
		if file != "" {
			count(hasEnded(store.Image(file)))
		}
	}
	for _, l := range p.looks {
		for _, m := range l.models {
			if m.Asset == nil && m.Path != "" {
				count(hasEnded(store.Model(m.Path)))
			}
		}
		if m := l.material; m != nil {
			image(m.Texture)
			image(m.NormalMap)
			if m.Shader != "" {
				count(hasEnded(store.Shader(m.Shader)))
			}
		}
		if l.emitter != nil {
			image(l.emitter.Texture)
		}
		if l.decal != nil {
			image(l.decal.Texture)
		}
		if l.trail != nil {
			image(l.trail.Texture)
		}
	}
	if p.environment != nil {
		image(p.environment.Map)
	}
	p.arrived = float64(arrived+1) / float64(all+1)
}

func hasEnded[T any](h *assets.Handle[T]) bool { return h.Get() != nil || h.Err() != nil }

// rehearsePreparations gives the renderer the next step of the oldest one whose files have come; on the first frame, all steps.
func rehearsePreparations(w *ecs.World, f *renderables, first bool) {
	all := ext.Cache[preparations](w)
	for _, p := range all.queue {
		if !p.planned {
			p.askForFiles()
		}
		if p.arrived < 1 || !first && len(f.list.Rehearsals) > 0 {
			continue
		}
		p.advance(f, first)
		if !p.done {
			f.list.Rehearsals = append(f.list.Rehearsals, p.step)
			p.done = first
		}
	}
	all.queue = slices.DeleteFunc(all.queue, func(p *Preparation) bool { return p.done })
	if len(all.queue) > 0 {
		ecs.Resource[display.Screen](w).Redraw = true
	}
}

func (p *Preparation) advance(f *renderables, atOnce bool) {
	if p.step != nil && p.step.Unfinished {
		p.step.Unfinished = false
		return
	}
	if p.planned && p.given == len(p.pieces) {
		p.done, p.step = true, nil
		return
	}
	list := draw.NewList()
	if !p.planned {
		p.planned = true
		for i := range p.looks {
			p.listPieces(f, &p.looks[i])
			p.looks[i].addEffects(f.library, list)
		}
	}
	for vertices := 0; p.given < len(p.pieces) && (atOnce || list.Instances.Len() < stepMeshes && vertices < stepVertices); p.given++ {
		piece := p.pieces[p.given]
		list.Instances.SetEffect(list.Instances.Add(draw.Instance{Mesh: piece.Mesh, Material: piece.Material}), piece.effect)
		if piece.effect != (draw.Effect{}) { // it will be seen without too, and another layer makes that another batch
			list.Instances.Add(draw.Instance{Mesh: piece.Mesh, Material: piece.Material, Layers: draw.AllLayers})
		}
		vertices += len(piece.Mesh.Positions)
	}
	list.Lights, p.step = slices.Clone(p.lights), &draw.Rehearsal{List: list, AtOnce: atOnce}
	if e := p.environment; e != nil {
		p.step.Environment = new(e.Environment)
		if e.Image == nil && e.Map != "" {
			p.step.Environment.Image = f.library.Store.Image(e.Map).Get()
		}
	}
}

func (p *Preparation) listPieces(f *renderables, l *look) {
	seen := map[assets.Part]bool{}
	add := func(part assets.Part) {
		if l.material != nil {
			part.Material, _ = f.palette.resolve(f.library, *l.material)
			part.Material = new(*part.Material) // the palette's own lets go of files that no entity uses
		}
		if !seen[part] {
			seen[part], p.pieces = true, append(p.pieces, preparedPiece{part, l.effect})
		}
	}
	for _, m := range l.models {
		model := f.library.Model(m.Asset, m.Path)
		for i := 0; model != nil && i < len(model.Nodes); i++ {
			for _, part := range model.Nodes[i].Parts {
				add(part)
			}
			if light := model.Nodes[i].Light; light != nil && m.Node == "" {
				p.addLight(*light)
			}
		}
	}
	if l.mesh != nil {
		add(assets.Part{Mesh: l.mesh, Material: unpainted})
	} else if len(l.models) == 0 && l.shape.Kind() != physics.ShapeNone && l.shape.Validate() == nil {
		mesh, _ := f.shapes.of(l.shape, false, geom.Pose{})
		add(assets.Part{Mesh: mesh, Material: unpainted})
	}
}

// addEffects adds one particle, decal or ribbon of the look's kind.
func (l *look) addEffects(files *library.Library, list *draw.List) {
	picture := func(given *assets.Image, file string) *assets.Image {
		if given != nil {
			return given
		}
		return files.Image(file)
	}
	if e := l.emitter; e != nil {
		style := draw.SpriteStyle{ParticleStyle: draw.ParticleStyle{Image: picture(e.Image, e.Texture), Additive: e.Additive}, Soft: float32(l.soft)}
		list.AddSprites(style, 1)[0].Particle = draw.Particle{Size: 1, Color: assets.White}
	}
	if d := l.decal; d != nil {
		list.Decals = append(list.Decals, draw.Decal{Box: assets.IdentityAffine, Image: picture(d.Image, d.Texture), Color: assets.White})
		list.Instances.Add(draw.Instance{Mesh: assets.Box(1, 1, 1)}) // for it to fall on
	}
	if t := l.trail; t != nil {
		style := draw.SpriteStyle{ParticleStyle: draw.ParticleStyle{Image: picture(t.Image, t.Texture), Additive: t.Additive}, Soft: float32(t.Soft)}
		for i, points := 0, list.AddRibbon(style, 2); i < len(points); i++ {
			points[i] = draw.RibbonPoint{Position: geom.V(float64(i), 0, 0), Width: 1, Color: assets.White}
		}
	}
}
