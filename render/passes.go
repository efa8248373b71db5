//go:build cgo || takt_web

package render

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/render/internal/glsl"
	"github.com/takt3d/takt/render/internal/gpu"
)

// passBlock is the uniform block Pass.
type passBlock struct {
	placement [4]mgl32.Vec4 // the axes, and the origin from the eye
	params    [4]mgl32.Vec4
}

func (p *viewPlan) shows(layers draw.Layers) bool { return layers.OrDefault()&p.Layers != 0 }

func (r *Renderer) hasPasses(p *viewPlan) bool {
	return slices.ContainsFunc(r.list.Passes, func(pass draw.Pass) bool { return p.shows(pass.Layers) })
}

// drawPasses draws the plugins' early or late passes, in the order in which they were added.
func (r *Renderer) drawPasses(p *viewPlan, features glsl.Features, late bool) {
	for i := range r.list.Passes {
		if pass := &r.list.Passes[i]; pass.Late == late && pass.Shader != nil && p.shows(pass.Layers) {
			r.drawPass(p, pass, features)
		}
	}
}

func (r *Renderer) drawPass(p *viewPlan, pass *draw.Pass, features glsl.Features) {
	features |= pick(pass.Mesh == nil, glsl.FullScreen, 0)
	program := r.useCustom(pass.Shader, &r.customShaders.get(pass.Shader, nil).value, glsl.Pass, features)
	if program == nil {
		return
	}
	r.timer.Switch(passPlugins)
	a := cmp.Or(pass.Placement, assets.IdentityAffine)
	*r.pass = passBlock{
		placement: [4]mgl32.Vec4{a.X.Mgl().Vec4(0), a.Y.Mgl().Vec4(0), a.Z.Mgl().Vec4(0), a.Position.Sub(p.camera.eye).Mgl().Vec4(1)},
		params:    pass.Params,
	}
	r.passUBO.Stream(gpu.BytesOf(r.pass))
	r.passUBO.BindBlock(blockPass)
	for k, input := range pass.Inputs {
		r.bindImage(uint32(unitInput0+k), input.Image, nil, false, input.Sampler)
	}
	r.device.SetDepthTest(pass.Mesh != nil && !pass.OnTop)
	defer r.device.SetDepthTest(true)
	if pass.Mesh == nil {
		r.fullScreen(program)
		return
	}
	mesh := &r.meshes.get(pass.Mesh, nil).value
	r.uploadMesh(pass.Mesh, mesh)
	if mesh.count > 0 {
		mesh.array.Bind()
		mesh.array.Point(instanceAttribute, &r.defaultVertex, gpu.Uint32, 1, 0, 0) // unread, but it must be somewhere
		r.device.SetMirrored(a.X.Dot(a.Y.Cross(a.Z)) < 0)
		r.drawInstances(pass.Mesh, mesh, 1)
	}
}
