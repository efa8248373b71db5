//go:build cgo || takt_web

package render

import (
	"math"
	"slices"
	"time"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/base/clock"
	"github.com/takt3d/takt/internal/gfx/instances"
	"github.com/takt3d/takt/render/draw"
)

// surveyRepeats is how often each draw is timed. The least time counts, since noise only adds.
const surveyRepeats = 3

// survey times each draw by waiting for it. Timer queries would miss a software rasteriser's vertices,
// and a tiling GPU runs all the draws of a pass together.
type survey struct {
	draws   []timedDraw
	next    int         // in this repeat
	casting *draw.Light // whose shadows are being drawn
	idle    time.Duration
}

type timedDraw struct {
	part   assets.Part
	shadow *draw.Light
	Cost
}

// Survey draws a list as Draw does, but up to six times and waiting for each draw call, to find what each
// mesh and light costs. That stalls the game, so do it only when asked. In a browser, where nothing can
// wait for the GPU, only the counts mean anything.
func (r *Renderer) Survey(list *draw.List, width, height int) (Costs, error) {
	profiler, stats, lights, rehearsals := r.options.Profiler, r.stats, list.Lights, list.Rehearsals
	defer func() {
		r.options.Profiler, r.stats, r.survey, list.Lights, list.Rehearsals = profiler, stats, nil, lights, rehearsals
	}()
	r.options.Profiler, list.Rehearsals = nil, nil
	run := func() (*survey, error) {
		r.survey = &survey{idle: math.MaxInt64}
		for range surveyRepeats {
			r.survey.next = 0
			if err := r.Draw(list, width, height); err != nil {
				return nil, err
			}
		}
		return r.survey, nil
	}

	dark := new(survey)
	if suns := slices.DeleteFunc(slices.Clone(lights), func(l draw.Light) bool { return !isSun(l) }); len(suns) < len(lights) {
		// One light that reaches nothing keeps the shaders the same.
		list.Lights = append(suns, draw.Light{Light: assets.Light{Intensity: 1, Range: 0.1}, Position: geom.Vec3{Y: -1e9}})
		var err error
		dark, err = run()
		if err != nil {
			return Costs{}, err
		}
		list.Lights = lights
	}
	lit, err := run()
	if err != nil {
		return Costs{}, err
	}
	costs := lit.costs()
	if len(dark.draws) > 0 {
		r.shareShading(&costs, max(lit.shading()-dark.shading(), 0), list, width, height)
	}
	return costs, nil
}

// surveyDraw is drawInstances, timed.
func (r *Renderer) surveyDraw(d *instances.Draw, mesh *gpuMesh) {
	s, triangles := r.survey, r.stats.Triangles
	r.device.Finish()
	before := clock.Now()
	r.device.Finish()
	start := clock.Now()
	r.drawInstances(d.Mesh, mesh, d.Count)
	r.device.Finish()
	took := clock.Now() - start
	s.idle = min(s.idle, start-before)
	if s.next == len(s.draws) {
		s.draws = append(s.draws, timedDraw{assets.Part{Mesh: d.Batch.Mesh, Material: d.Batch.Material}, s.casting, Cost{took, r.stats.Triangles - triangles, 1}})
	}
	s.draws[s.next].Time = min(s.draws[s.next].Time, took)
	s.next++
}

// surveyShadow notes whose map is drawn from now on; nil means that shadows are over.
func (r *Renderer) surveyShadow(pass *shadowPass) {
	if r.survey == nil {
		return
	}
	r.survey.casting = nil
	switch {
	case pass == nil:
	case pass.maps == &r.sunMaps:
		r.survey.casting = new(r.suns[0])
	default:
		for _, l := range r.shadowed {
			if l.shadowLayer >= 0 && l.shadowLayer <= pass.layer {
				r.survey.casting = new(l.Light)
			}
		}
	}
}

func (c *Cost) add(other Cost) {
	c.Time, c.Triangles, c.DrawCalls = c.Time+other.Time, c.Triangles+other.Triangles, c.DrawCalls+other.DrawCalls
}

func (s *survey) costs() (costs Costs) {
	places := map[assets.Part]int{}
	for i := range s.draws {
		d := &s.draws[i]
		d.Time = max(d.Time-s.idle, 0)
		if _, known := places[d.part]; !known {
			places[d.part], costs.Meshes = len(costs.Meshes), append(costs.Meshes, MeshCost{Mesh: d.part.Mesh, Material: d.part.Material})
		}
		costs.Meshes[places[d.part]].add(d.Cost)
		if d.shadow != nil {
			costs.light(*d.shadow).add(d.Cost)
		}
	}
	return costs
}

func (c *Costs) light(l draw.Light) *LightCost {
	i := slices.IndexFunc(c.Lights, func(known LightCost) bool { return known.Light == l })
	if i < 0 {
		i, c.Lights = len(c.Lights), append(c.Lights, LightCost{Light: l})
	}
	return &c.Lights[i]
}

// shading is the time of the draws that are not for shadows.
func (s *survey) shading() (sum time.Duration) {
	for _, d := range s.draws {
		if d.shadow == nil {
			sum += d.Time
		}
	}
	return sum
}

func (r *Renderer) shareShading(costs *Costs, added time.Duration, list *draw.List, width, height int) {
	reach, total := make([]float64, len(r.locals)), 0.0
	for _, view := range list.Views {
		p := viewPlan{View: view.Mended()}
		area := view.Pixels(width, height)
		if view.Target != nil || area.Empty() {
			continue
		}
		p.camera = cameraOf(&p.View, area.Dx(), area.Dy())
		p.frustum = p.camera.query(p.Layers)
		for i := range r.locals {
			if l, c := &r.locals[i], &p.camera; p.sees(l) {
				radius := l.radius / pick(c.orthographic, 1, max(l.centre.Dist(c.eye), 1e-3))
				pixels := min(math.Pi*radius*radius/(4*c.halfX*c.halfY), 1) * float64(area.Dx()*area.Dy())
				reach[i], total = reach[i]+pixels, total+pixels
			}
		}
	}
	for i, pixels := range reach {
		if pixels > 0 {
			costs.light(r.locals[i].Light).Time += time.Duration(float64(added) * pixels / total)
		}
	}
}
