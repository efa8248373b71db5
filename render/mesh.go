//go:build cgo

package render

import (
	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/render/internal/gpu"
)

// instanceAttribute is where the shader reads the instance; the mesh's attributes come before it.
const instanceAttribute = 8

// gpuMesh keeps each attribute as one range of a buffer, so that slices are sent as they are.
type gpuMesh struct {
	array             gpu.Object
	vertices, indices gpu.Buffer
	morphs            gpu.TexelBuffer
	morphAttributes   int // for each target: positions, then normals, then tangents

	revision uint64 // one more than the mesh's; 0 before the first upload
	count    int32  // of vertices drawn; 0 if the mesh is not valid
	indexed  bool
}

func (g *gpuMesh) free() {
	g.array.Delete()
	g.vertices.Delete()
	g.indices.Delete()
	g.morphs.Delete()
}

// uploadMesh brings g up to date. It changes the bound vertex array.
func (r *Renderer) uploadMesh(m *assets.Mesh, g *gpuMesh) {
	if g.revision == m.Revision()+1 {
		return
	}
	usage := pick[uint32](g.revision == 0, gl.STATIC_DRAW, gl.DYNAMIC_DRAW)
	g.revision, g.count = m.Revision()+1, 0
	if err := m.Validate(); err != nil {
		r.report(err)
		return
	}
	if g.array.ID == 0 {
		g.array, g.vertices, g.indices = r.device.NewVertexArray(), r.device.NewBuffer(), r.device.NewBuffer()
	}
	g.count, g.indexed = int32(m.IndexCount()), len(m.Indices) > 0
	gl.BindVertexArray(g.array.ID)
	g.indices.Allocate(4*len(m.Indices), usage)
	g.indices.Write(0, gpu.Bytes(m.Indices))
	gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, g.indices.ID)
	r.uploadAttributes(m, g, usage)
	gl.EnableVertexAttribArray(instanceAttribute)
	gl.VertexAttribDivisor(instanceAttribute, 1)
	r.uploadMorphs(m, g, usage)
}

func (r *Renderer) uploadAttributes(m *assets.Mesh, g *gpuMesh, usage uint32) {
	const colors, joints = 5, 6
	attributes := [instanceAttribute]struct {
		data  []byte
		width int32
	}{
		{gpu.Bytes(m.Positions), 3}, {gpu.Bytes(m.Normals), 3}, {gpu.Bytes(m.Tangents), 4}, {gpu.Bytes(m.UV0), 2},
		{gpu.Bytes(m.UV1), 2}, {gpu.Bytes(m.Colors), 4}, {gpu.Bytes(m.Joints), 4}, {gpu.Bytes(m.Weights), 4},
	}
	size := 0
	for _, a := range attributes {
		size += len(a.data)
	}
	g.vertices.Allocate(size, usage)
	next := 0
	for i, a := range attributes {
		buffer, offset, divisor := g.vertices.ID, next, uint32(0)
		if len(a.data) == 0 {
			// A missing attribute reads zeros, or white, from a buffer in which it never advances.
			buffer, offset, divisor = r.defaultVertex.ID, pick(i == colors, 16, 0), 1<<30
		}
		g.vertices.Write(next, a.data)
		next += len(a.data)
		gl.BindBuffer(gl.ARRAY_BUFFER, buffer)
		gl.EnableVertexAttribArray(uint32(i))
		gl.VertexAttribDivisor(uint32(i), divisor)
		if i == joints {
			gl.VertexAttribIPointerWithOffset(joints, 4, gl.UNSIGNED_SHORT, 0, uintptr(offset))
		} else {
			gl.VertexAttribPointerWithOffset(uint32(i), a.width, gl.FLOAT, false, 0, uintptr(offset))
		}
	}
}

func (r *Renderer) uploadMorphs(m *assets.Mesh, g *gpuMesh, usage uint32) {
	if len(m.Targets) == 0 {
		g.morphs.Delete()
		return
	}
	g.morphAttributes = 1
	for _, t := range m.Targets {
		g.morphAttributes = max(g.morphAttributes, pick(len(t.Normals) > 0, 2, 1), pick(len(t.Tangents) > 0, 3, 1))
	}
	if g.morphs.ID == 0 {
		g.morphs = r.device.NewTexelBuffer(gl.RGB32F)
	}
	stride := 12 * len(m.Positions)
	g.morphs.Allocate(stride*g.morphAttributes*len(m.Targets), usage)
	for i, t := range m.Targets {
		all := [3][]mgl32.Vec3{t.Positions, t.Normals, t.Tangents}
		for k, offsets := range all[:g.morphAttributes] {
			data := gpu.Bytes(offsets)
			if len(data) == 0 {
				data = r.zeroes(stride)
			}
			g.morphs.Write((i*g.morphAttributes+k)*stride, data)
		}
	}
}

func (r *Renderer) zeroes(n int) []byte {
	if len(r.zero) < n {
		r.zero = make([]byte, n)
	}
	return r.zero[:n]
}
