//go:build cgo || takt_web

package render

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"time"
	"unsafe"

	"github.com/takt3d/takt/internal/gfx/instances"
	"github.com/takt3d/takt/profile"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/render/internal/gpu"
)

// The passes that are timed on the GPU.
const (
	passShadows = iota
	passOcclusion
	passOpaque
	passDecals
	passOutlines
	passTransparent
	passPlugins
	passBloom
	passPost
	passOverlay
	passRehearsal
	passCount
)

var (
	passLabels = [passCount]profile.Label{
		profile.NewLabel("gpu", "shadows"), profile.NewLabel("gpu", "ambient occlusion"), profile.NewLabel("gpu", "opaque"),
		profile.NewLabel("gpu", "decals"), profile.NewLabel("gpu", "outlines"),
		profile.NewLabel("gpu", "transparent"), profile.NewLabel("gpu", "plugin passes"), profile.NewLabel("gpu", "bloom"),
		profile.NewLabel("gpu", "post"), profile.NewLabel("gpu", "overlay"), profile.NewLabel("gpu", "rehearsal"),
	}
	uploadLabel  = profile.NewLabel("render", "upload")
	cullLabel    = profile.NewLabel("render", "cull")
	submitLabel  = profile.NewLabel("render", "submit")
	compileLabel = profile.NewLabel("render", "compile shader")
	waitLabel    = profile.NewLabel("render", "wait for GPU")

	drawCallCounter = profile.NewCounter("draw calls")
	triangleCounter = profile.NewCounter("triangles")
	memoryCounter   = profile.NewCounter("GPU memory")
	compileCounter  = profile.NewCounter("shaders compiled")
	objectCounter   = profile.NewCounter("GL objects")
)

// Renderer draws lists. Use it only on the goroutine whose context was current for New.
type Renderer struct {
	options   Options
	device    *gpu.Device
	timer     *gpu.Timer
	automatic draw.Quality // for a list that names none
	frame     uint64
	stats     Stats
	fault     error // the first of this frame

	// What Draw was given.
	list    *draw.List
	table   *instances.Table
	quality draw.Quality

	resources
	programs
	geometry
	environment
	lights
	shadows
	effects
	particles
	decals
	rehearsals
	survey *survey // while one runs

	screen    *gpu.Target // the finished picture: a view's own, composite or encoded
	composite gpu.Target
	encoded   gpu.Target
	targets   []*viewTargets // one set for each view that is not stacked
	group     []viewPlan     // a view, and those stacked on it
	view      *viewBlock
	viewUBO   gpu.Buffer
	pass      *passBlock
	passUBO   gpu.Buffer
	params    *[4][4]float32
	noVertex  gpu.VertexArray // the empty vertex array of full-screen passes
	viewsUsed int
}

// New prepares to draw with the current context, which must be OpenGL 4.1 core or later. getProcAddr
// is that context's function loader, such as glfw.GetProcAddress.
func New(getProcAddr func(name string) unsafe.Pointer, options Options) (*Renderer, error) {
	r := &Renderer{options: options}
	if err := r.open(getProcAddr); err != nil {
		return nil, err
	}
	return r, nil
}

// open starts afresh on the current context.
func (r *Renderer) open(getProcAddr func(name string) unsafe.Pointer) error {
	device, err := gpu.Open(getProcAddr)
	if err != nil {
		return err
	}
	r.init(device)
	if err := device.Err(); err != nil {
		r.Close()
		return err
	}
	return nil
}

func (r *Renderer) init(device *gpu.Device) {
	*r = Renderer{options: r.options, device: device, view: new(viewBlock), params: new([4][4]float32)}
	r.timer = device.NewTimer(passCount)
	r.viewUBO, r.noVertex = device.NewBuffer(), device.NewVertexArray()
	r.pass, r.passUBO = new(passBlock), device.NewBuffer()
	r.initResources()
	r.initGeometry()
	r.initEnvironment()
	r.initLights()
	r.initEffects()
	r.initParticles()
	r.initDecals()
	r.stats.Driver, r.automatic = device.Name, qualityFor(device.Name, device.Software)
}

// Draw draws a list on a framebuffer of the given size in pixels, and does nothing if that is empty,
// as it is while a window is minimised. In a window, swap buffers afterwards. Offscreen, where no
// swap holds frames back, Draw waits for the GPU to finish.
func (r *Renderer) Draw(list *draw.List, width, height int) error {
	r.stats.DrawCalls, r.stats.Triangles, r.stats.Instances, r.stats.Compiled = 0, 0, 0, 0
	r.stats.UploadedBytes, r.stats.UploadedInstanceBytes = 0, 0
	if width < 1 || height < 1 {
		return nil
	}
	// A browser may take the context away. Everything on the GPU is a copy, made again as it is needed.
	if r.device.Lost() {
		if err := r.open(nil); err != nil {
			return pick(errors.Is(err, gpu.ErrLost), nil, err)
		}
	}
	if max(width, height) > r.device.MaxTextureSide {
		return fmt.Errorf("cannot draw %dx%d pixels: this GPU's limit is %d a side", width, height, r.device.MaxTextureSide)
	}
	uploaded := r.device.Uploaded
	r.beginFrame(list)
	r.drawViews(width, height)
	r.encodeScreen()
	r.drawOverlay(&list.Underlay)
	r.drawOverlay(&list.Overlay)
	r.rehearse()
	if r.device.HasWindow {
		r.device.Present(r.screen)
	}
	r.stats.UploadedBytes = r.device.Uploaded - uploaded
	r.endFrame()
	if !r.options.CheckErrors {
		return nil
	}
	return errors.Join(r.fault, r.device.Err())
}

func (r *Renderer) beginFrame(list *draw.List) {
	defer r.options.Profiler.Begin(uploadLabel).End()
	r.frame++
	r.list, r.table, r.fault = list, (*instances.Table)(&list.Instances), nil
	r.quality = r.chooseQuality(list.Quality)
	r.stats.Quality = r.quality
	if p := r.options.Profiler; p.GPUTiming() {
		r.timer.BeginFrame(func(pass int, took time.Duration) { p.AddGPU(passLabels[pass], took) })
	}
	r.sweep()
	r.uploadInstances()
	r.adoptEnvironment(list.Environment.Image)
	r.prepareEnvironment()
}

func (r *Renderer) endFrame() {
	r.timer.EndFrame()
	r.list, r.table = nil, nil
	p := r.options.Profiler
	if !r.device.HasWindow {
		span := p.Begin(waitLabel)
		r.device.Finish()
		span.End()
	}
	r.stats.MemoryBytes, r.stats.Objects = r.device.Bytes, r.device.Objects
	p.Set(drawCallCounter, int64(r.stats.DrawCalls))
	p.Set(triangleCounter, int64(r.stats.Triangles))
	p.Set(memoryCounter, r.stats.MemoryBytes)
	p.Set(compileCounter, int64(r.stats.Compiled))
	p.Set(objectCounter, int64(r.stats.Objects))
}

// chooseQuality fills in the automatic preset, and keeps every field within what works.
func (r *Renderer) chooseQuality(q draw.Quality) draw.Quality {
	q = cmp.Or(q, r.automatic)
	within := func(v *int, low, high int) { *v = min(max(*v, low), high) }
	side := func(v *int, used int) {
		if used > 0 {
			*v = cmp.Or(*v, 1024)
			within(v, 256, min(r.device.MaxTextureSide, 8192))
		}
	}
	within(&q.Cascades, 0, 4)
	within(&q.ShadowedLights, 0, maxShadowedLights)
	within(&q.Samples, 1, r.device.MaxSamples)
	within(&q.Anisotropy, 1, r.device.MaxAnisotropy)
	side(&q.CascadeSize, q.Cascades)
	side(&q.LightShadowSize, q.ShadowedLights)
	return q
}

// report tells of a fault that drawing goes on without.
func (r *Renderer) report(err error) {
	if r.fault == nil {
		r.fault = err
	}
	if r.options.Report != nil {
		r.options.Report(err)
	}
}

// setArray sends an array for one use, and reports it if it does not fit.
func (r *Renderer) setArray(a *gpu.Array, unit uint32, what string, data []byte) {
	if err := a.Set(unit, data); err != nil {
		r.report(fmt.Errorf("too many %s: %w", what, err))
	}
}

// Screenshot returns the last frame that was drawn, even after a swap. It waits for the GPU.
func (r *Renderer) Screenshot() (*image.NRGBA, error) {
	if r.screen == nil {
		return nil, errors.New("there is no picture: no frame has been drawn")
	}
	picture := image.NewNRGBA(r.screen.Whole())
	rows := r.screen.Read()
	for y := range r.screen.Height {
		copy(picture.Pix[y*picture.Stride:][:picture.Stride], rows[(r.screen.Height-1-y)*picture.Stride:])
	}
	for i := 3; i < len(picture.Pix); i += 4 {
		picture.Pix[i] = 255
	}
	return picture, r.device.Err()
}

// Stats describes the last frame.
func (r *Renderer) Stats() Stats { return r.stats }

// Err returns the compiler's messages for each shader whose latest edit is broken, for showing on
// screen. It is nil once they are mended.
func (r *Renderer) Err() error {
	var errs []error
	for _, e := range r.customShaders.entries {
		if e.value.err != nil {
			errs = append(errs, e.value.err)
		}
	}
	return errors.Join(errs...)
}

// Close frees everything that the renderer holds on the GPU. The context must still be current.
func (r *Renderer) Close() {
	r.closeRehearsals()
	r.closeResources()
	r.closePrograms()
	r.closeGeometry()
	r.closeEnvironment()
	r.closeLights()
	r.closeShadows()
	r.closeEffects()
	r.closeParticles()
	r.closeDecals()
	r.trimTargets(0)
	r.composite.Delete()
	r.encoded.Delete()
	r.screen = nil
	r.viewUBO.Delete()
	r.passUBO.Delete()
	r.noVertex.Delete()
	r.timer.Delete()
	r.stats.MemoryBytes, r.stats.Objects = r.device.Bytes, r.device.Objects
}
