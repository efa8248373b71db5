//go:build cgo || takt_web

package render

import (
	"math"
	"unsafe"
	"weak"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/internal/gfx/instances"
	"github.com/takt3d/takt/render/internal/glsl"
	"github.com/takt3d/takt/render/internal/gpu"
)

// geometry is the instances on the GPU. Their records stay there; a pass sends only the slots that
// it draws.
type geometry struct {
	records       gpu.Array
	uploadedTable weak.Pointer[instances.Table]
	revision      uint64 // of the table, as uploaded

	instanceEffects gpu.Array // made when the first is set
	effectRevision  uint64

	visible      instances.Visible
	slots        gpu.Buffer
	packing      uint64 // counts the times that deformed has been started
	deformed     [][4]uint32
	deformations gpu.Array

	materialScratch *materialBlock
	zero            []byte
}

// binding is what the renderer has looked up for a batch.
type binding struct {
	owner    *gpu.Device
	meshes   [instances.MaxLevels]*cached[assets.Mesh, gpuMesh]
	material *cached[assets.Material, gpuMaterial]
}

func (r *Renderer) initGeometry() {
	r.records, r.deformations = r.device.NewArray(gpu.UVec4), r.device.NewArray(gpu.UVec4)
	r.slots, r.materialScratch = r.device.NewBuffer(), new(materialBlock)
}

func (r *Renderer) closeGeometry() {
	r.records.Delete()
	r.instanceEffects.Delete()
	r.deformations.Delete()
	r.slots.Delete()
}

func (r *Renderer) uploadInstances() {
	const recordSize = int(unsafe.Sizeof(instances.Record{}))
	revision, records, before := r.table.Refresh(), gpu.Bytes(r.table.Records()), r.device.Uploaded
	r.uploadEffects()
	first, end := r.table.Changed(r.revision, 0)
	if r.uploadedTable.Value() != r.table || len(records) > r.records.Size() || (end-first)*recordSize > len(records)*3/4 {
		r.setArray(&r.records, unitInstances, "instances", records)
		r.uploadedTable = weak.Make(r.table)
	} else {
		for ; first < end; first, end = r.table.Changed(r.revision, end) {
			r.records.Write(first*recordSize, records[first*recordSize:end*recordSize])
		}
	}
	r.revision = revision
	r.records.Bind(unitInstances)
	r.stats.UploadedInstanceBytes = r.device.Uploaded - before
}

func (r *Renderer) uploadEffects() {
	if r.table.EffectRevision() == 0 {
		return
	}
	if !r.instanceEffects.Exists() {
		r.instanceEffects = r.device.NewArray(gpu.Vec4)
	}
	const chunk = instances.ChunkSize * int(unsafe.Sizeof(instances.Effect{}))
	all := gpu.Bytes(r.table.Effects())
	if r.uploadedTable.Value() != r.table || len(all) > r.instanceEffects.Size() {
		r.setArray(&r.instanceEffects, unitEffects, "instances", all)
	} else if r.effectRevision != r.table.EffectRevision() {
		for i := range len(all) / chunk {
			if r.table.EffectsChanged(i, r.effectRevision) {
				r.instanceEffects.Write(i*chunk, all[i*chunk:][:chunk])
			}
		}
	}
	r.effectRevision = r.table.EffectRevision()
	r.instanceEffects.Bind(unitEffects)
}

// prepare brings a draw's mesh and material up to date on the GPU.
func (r *Renderer) prepare(d *instances.Draw) *gpuMesh {
	b, _ := d.Batch.Binding.(*binding)
	if b == nil || b.owner != r.device {
		b = &binding{owner: r.device}
		d.Batch.Binding = b
	}
	b.meshes[d.Level], b.material = r.meshes.get(d.Mesh, b.meshes[d.Level]), r.materials.get(d.Batch.Material, b.material)
	mesh := &b.meshes[d.Level].value
	r.uploadMesh(d.Mesh, mesh)
	r.updateMaterial(d.Batch.Material, &b.material.value)
	return mesh
}

// uploadVisible sends what the passes culled so far will draw.
func (r *Renderer) uploadVisible() {
	r.packing++
	r.deformed = r.deformed[:0]
	for i := range r.visible.Draws {
		d := &r.visible.Draws[i]
		if mesh := r.prepare(d); d.Batch.Deformable() {
			slots := r.visible.Slots[d.First:][:d.Count]
			for i, slot := range slots {
				slots[i] = r.packDeformation(slot, d.Mesh, mesh)
			}
		}
	}
	r.slots.Stream(gpu.Bytes(r.visible.Slots))
	r.setArray(&r.deformations, unitDeformations, "joints in view", gpu.Bytes(r.deformed))
}

// packDeformation lays an entry out as placement.glsl reads it, once for all passes.
func (r *Renderer) packDeformation(slot uint32, mesh *assets.Mesh, g *gpuMesh) (offset uint32) {
	d := r.table.Deformation(slot)
	if d.Frame == r.packing {
		return d.Offset
	}
	d.Frame, d.Offset = r.packing, uint32(len(r.deformed))
	joints := d.Joints[:pick(len(d.Joints) >= mesh.JointCount(), mesh.JointCount(), 0)]
	r.deformed = append(r.deformed, [4]uint32{slot, uint32(len(joints)), 0, uint32(len(mesh.Positions))})
	// A joint is three texels as it lies.
	r.deformed = append(r.deformed, unsafe.Slice((*[4]uint32)(unsafe.Pointer(unsafe.SliceData(joints))), 3*len(joints))...)
	for i, weight := range d.Weights[:min(len(d.Weights), len(mesh.Targets))] {
		if weight != 0 {
			r.deformed = append(r.deformed, [4]uint32{uint32(i * g.morphAttributes * len(mesh.Positions)), math.Float32bits(weight), uint32(g.morphAttributes)})
			r.deformed[d.Offset][2]++
		}
	}
	return d.Offset
}

// featuresOf returns what a batch needs of a shader, in a pass with the given features.
func featuresOf(mesh *assets.Mesh, m *gpuMaterial, pass glsl.Features) glsl.Features {
	f := m.features | pass
	if len(mesh.Colors) > 0 {
		f |= glsl.BaseMap
	}
	if len(mesh.Normals) == 0 {
		f |= pick(mesh.Topology == assets.Triangles, glsl.AllMaps, glsl.Unlit)
	}
	if len(mesh.Joints) > 0 || len(mesh.Targets) > 0 {
		f |= glsl.Deform
	}
	if pass&glsl.DepthOnly != 0 && m.sent.Shader == nil {
		f &^= glsl.AllMaps
		if f&glsl.AlphaMask == 0 {
			f &^= glsl.BaseMap
		}
	}
	return glsl.Variant{Program: glsl.Mesh, Features: f}.Canonical().Features
}

// meshState is what the last draw left set, so that the next can skip it.
type meshState struct {
	material *gpuMaterial
	features glsl.Features
	usable   bool
}

// drawMeshes draws a span of the visible draws. bothSides draws back faces of every material.
func (r *Renderer) drawMeshes(span instances.Span, pass glsl.Features, bothSides bool) {
	var state meshState
	for i := span.First; i < span.End; i++ {
		d := &r.visible.Draws[i]
		b := d.Batch.Binding.(*binding)
		mesh, material := &b.meshes[d.Level].value, &b.material.value
		if features := featuresOf(d.Mesh, material, pass|pick(d.Batch.HasEffects(), glsl.Effects, 0)); material != state.material || features != state.features {
			state = meshState{material, features, r.useMaterial(material, features)}
			r.device.SetCulling(pick(!bothSides && (!material.sent.DoubleSided || material.sent.Alpha == assets.Blend), gpu.CullBack, gpu.CullNone))
		}
		if !state.usable || mesh.count == 0 {
			continue
		}
		if mesh.morphs.Exists() {
			mesh.morphs.Bind(unitMorphs)
		}
		mesh.array.Bind()
		mesh.array.Point(instanceAttribute, &r.slots, gpu.Uint32, 1, 0, 4*d.First)
		r.device.SetMirrored(d.Mirrored)
		if material.sent.DoubleSided && material.sent.Alpha == assets.Blend {
			// The inside first, so that the outside blends over it.
			r.device.SetCulling(gpu.CullFront)
			r.drawInstances(d.Mesh, mesh, d.Count)
			r.device.SetCulling(gpu.CullBack)
		}
		if r.survey != nil {
			r.surveyDraw(d, mesh)
		} else {
			r.drawInstances(d.Mesh, mesh, d.Count)
		}
		if pass&glsl.DepthOnly == 0 {
			r.stats.Instances += d.Count
		}
	}
	r.device.SetCulling(gpu.CullNone)
}

func (r *Renderer) useMaterial(m *gpuMaterial, features glsl.Features) bool {
	r.bindMaterial(m, features)
	if r.litAtVertices(&m.sent, features) {
		// That program encodes its own output, which it can often do once a vertex.
		r.device.SetEncodeSRGB(false)
		return r.use(glsl.Matte, features) != nil
	}
	r.device.SetEncodeSRGB(true)
	if s := m.sent.Shader; s != nil {
		m.shader = r.customShaders.get(s, m.shader)
		return r.useCustom(s, &m.shader.value, glsl.Mesh, features) != nil
	}
	return r.use(glsl.Mesh, features) != nil
}

// litAtVertices reports whether a surface is plain and matte enough to lose little by it.
func (r *Renderer) litAtVertices(m *assets.Material, features glsl.Features) bool {
	const allowed = glsl.Deform | glsl.BaseMap | glsl.SunShadows | glsl.EnvironmentMap | glsl.Fog | glsl.Effects
	return r.quality.VertexLighting && features&^allowed == glsl.Direct && m.Shader == nil &&
		m.Alpha == assets.Opaque && !m.DoubleSided && m.Roughness >= 0.5 && m.Metallic == 0
}

// drawInstances draws a mesh whose vertex array is bound.
func (r *Renderer) drawInstances(m *assets.Mesh, mesh *gpuMesh, count int) {
	primitive := gpu.Triangles
	switch m.Topology {
	case assets.Lines:
		primitive = gpu.Lines
	case assets.Points:
		primitive = gpu.Points
	default:
		r.stats.Triangles += mesh.count / 3 * count
	}
	vertices := pick(r.rehearsal != nil, min(mesh.count, 6), mesh.count)
	if mesh.indexed {
		r.device.DrawIndexed(primitive, 0, vertices, count)
	} else {
		r.device.Draw(primitive, 0, vertices, count)
	}
	r.stats.DrawCalls++
}
