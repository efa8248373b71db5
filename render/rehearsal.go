//go:build cgo || takt_web

package render

import (
	"image"
	"math"
	"slices"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/profile"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/render/internal/gpu"
)

const (
	// uploadAllowance is the bytes of images that a frame's rehearsal sends: about 1 ms of a slow bus.
	uploadAllowance = 2 << 20
	// A rehearsal of what is in the world already takes so many batches, or stops after so many vertices.
	unseenBatches, unseenVertices = 64, 32 << 10
	// The stage is so many pixels and metres across, which takes in anything near the origin.
	stagePixels, stageMetres = 8, 2e4
)

var rehearseLabel = profile.NewLabel("render", "rehearse")

// rehearsals draws things before they are seen. Only a real draw will do, since drivers finish
// compiling a shader for the state in which it is first used.
type rehearsals struct {
	// understudy is a second renderer, which borrows the assets and programs but has targets of its own.
	understudy *Renderer
	unseen     draw.Rehearsal // of instances that are in the list, but have never been in view
	// rehearsal is set in the understudy while it draws.
	rehearsal     *draw.Rehearsal
	mayCompile    bool
	bytesToUpload int
}

func (r *Renderer) closeRehearsals() {
	if r.understudy != nil {
		r.understudy.Close()
	}
	r.rehearsals = rehearsals{}
}

// rehearse comes after the frame's own drawing, which has first claim on what it needs.
func (r *Renderer) rehearse() {
	if len(r.list.Rehearsals) == 0 && r.device.HasWindow {
		r.rehearseUnseen()
	}
	for _, rehearsal := range r.list.Rehearsals {
		r.runRehearsal(rehearsal)
	}
}

// rehearseUnseen spares the hitch of turning round to see something new.
func (r *Renderer) rehearseUnseen() {
	u := &r.unseen
	if !u.Unfinished {
		u.List, u.AtOnce = nil, r.frame == 1
		vertices := 0
		for _, b := range r.table.Batches() {
			if b.Binding != nil {
				continue
			}
			if u.List == nil {
				u.List = draw.NewList()
			}
			b.Binding, vertices = &binding{owner: r.device}, vertices+len(b.Mesh.Positions)
			u.List.Instances.Add(draw.Instance{Mesh: b.Mesh, Material: b.Material, NoShadow: b.NoShadow})
			if !u.AtOnce && (u.List.Instances.Len() == unseenBatches || vertices > unseenVertices) {
				break
			}
		}
	}
	if u.List != nil {
		r.runRehearsal(u)
	}
}

func (r *Renderer) runRehearsal(rehearsal *draw.Rehearsal) {
	defer r.options.Profiler.Begin(rehearseLabel).End()
	r.timer.Switch(passRehearsal)
	if r.understudy == nil {
		r.understudy = &Renderer{options: Options{Report: r.report}}
		r.understudy.init(r.device)
	}
	u, list := r.understudy, rehearsal.List
	trade := func() {
		r.resources, u.resources, r.programs, u.programs = u.resources, r.resources, u.programs, r.programs
		if rehearsal.Environment == nil {
			r.environment, u.environment = u.environment, r.environment
		}
	}
	trade()
	defer trade()
	rehearsal.Unfinished = false
	u.rehearsal, u.mayCompile, u.bytesToUpload = rehearsal, true, uploadAllowance
	list.Environment, list.Quality, list.Views = r.list.Environment, r.quality, append(list.Views[:0], stageView(r.list.Views))
	list.Quality.CascadeSize, list.Quality.LightShadowSize = 1, 1 // the least, as their size is in no shader
	if rehearsal.Environment != nil {
		list.Environment = *rehearsal.Environment
	}

	// Shaders differ by whether there are any point or spot lights, and the frame's may come and go.
	own := list.Lights
	list.Lights = slices.Clip(own)
	if !slices.ContainsFunc(own, isSun) {
		list.Lights = append(list.Lights, r.suns...)
	}
	for i := range list.Lights {
		list.Lights[i].ShadowDistance = stageMetres
	}
	u.drawUnseen(list, r.frame)
	if len(r.locals) > 0 && !slices.ContainsFunc(own, func(l draw.Light) bool { return !isSun(l) }) {
		list.Lights = append(list.Lights, draw.Light{Light: assets.Light{Intensity: 1}})
		u.drawUnseen(list, r.frame)
	}
	list.Lights, u.rehearsal = own, nil
	r.stats.Compiled += u.stats.Compiled
	u.stats.Compiled = 0
}

func isSun(l draw.Light) bool { return l.Kind == assets.DirectionalLight }

// stageView sees everything, with the post-processing of the frame's main view.
func stageView(views []draw.View) draw.View {
	stage := draw.View{Position: geom.Vec3{Z: stageMetres / 4}, Lens: assets.Lens{Height: stageMetres, Far: stageMetres}, Layers: draw.AllLayers}
	if i := slices.IndexFunc(views, func(v draw.View) bool { return v.Target == nil && !v.Stacked }); i >= 0 {
		stage.Bloom, stage.Post = views[i].Bloom, views[i].Post
	}
	return stage
}

func (r *Renderer) drawUnseen(list *draw.List, frame uint64) {
	r.frame = frame - 1 // materials are checked once for each number
	r.beginFrame(list)
	r.drawViews(stagePixels, stagePixels)
	r.list, r.table = nil, nil
}

// putsOffCompiling holds a rehearsal to one shader a frame.
func (r *Renderer) putsOffCompiling() bool {
	if r.rehearsal == nil || r.rehearsal.AtOnce {
		return false
	}
	allowed := r.mayCompile
	r.mayCompile, r.rehearsal.Unfinished = false, r.rehearsal.Unfinished || !allowed
	return !allowed
}

// uploadRows sends a rehearsal's share of a new image, and reports whether more is left.
func (r *Renderer) uploadRows(m *assets.Image, t *imageTexture, format gpu.Format, pixels []byte) (unfinished bool) {
	if t.revision != 0 {
		return false
	}
	inParts := r.rehearsal != nil && !r.rehearsal.AtOnce && m.Validate() == nil && max(m.Width, m.Height) <= r.device.MaxTextureSide
	if !inParts || t.rowsOf != m.Revision() || t.Width != m.Width || t.Height != m.Height {
		t.Delete() // what has been sent is no use
		t.rows, t.rowsOf = 0, m.Revision()
	}
	if !inParts {
		return false
	}
	if !t.Exists() {
		t.Texture = r.device.NewTexture(format, m.Width, m.Height)
	}
	rowBytes := len(pixels) / m.Height
	rows := min(int(math.Ceil(float64(r.bytesToUpload)/float64(rowBytes))), m.Height-t.rows)
	if rows > 0 {
		t.Write(image.Rect(0, t.rows, m.Width, t.rows+rows), pixels)
		t.rows, r.bytesToUpload = t.rows+rows, r.bytesToUpload-rows*rowBytes
	}
	if t.rows == m.Height {
		t.revision = m.Revision() + 1
		return false
	}
	r.rehearsal.Unfinished = true
	return true
}

// adoptEnvironment takes over the light that a rehearsal has filtered from an image.
func (r *Renderer) adoptEnvironment(m *assets.Image) {
	holds := func(e *environment) bool { return e.source != nil && e.source.asset.Value() == m }
	if u := r.understudy; u != nil && m != nil && !holds(&r.environment) && holds(&u.environment) {
		r.environment, u.environment = u.environment, r.environment
	}
}
