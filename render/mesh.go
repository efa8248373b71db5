//go:build cgo || takt_web

package render

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/render/internal/gpu"
)

// instanceAttribute is where the shader reads the instance; the mesh's attributes come before it.
const instanceAttribute = 8

// gpuMesh keeps each attribute as one range of a buffer, so that slices are sent as they are.
type gpuMesh struct {
	array             gpu.VertexArray
	vertices, indices gpu.Buffer
	morphs            gpu.Array
	morphAttributes   int // for each target: positions, then normals, then tangents

	revision uint64 // one more than the mesh's; 0 before the first upload
	count    int    // of vertices drawn; 0 if the mesh is not valid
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
	usage := pick(g.revision == 0, gpu.Static, gpu.Dynamic)
	g.revision, g.count = m.Revision()+1, 0
	if err := m.Validate(); err != nil {
		r.report(err)
		return
	}
	if !g.array.Exists() {
		g.array, g.vertices = r.device.NewVertexArray(), r.device.NewBuffer()
		g.indices = g.array.NewIndices()
	}
	g.count, g.indexed = m.IndexCount(), len(m.Indices) > 0
	g.array.Bind()
	g.indices.Allocate(4*len(m.Indices), usage)
	g.indices.Write(0, gpu.Bytes(m.Indices))
	r.uploadAttributes(m, g, usage)
	g.array.Enable(instanceAttribute, 1)
	r.uploadMorphs(m, g)
}

func (r *Renderer) uploadAttributes(m *assets.Mesh, g *gpuMesh, usage gpu.Usage) {
	const colors, joints = 5, 6
	attributes := [instanceAttribute]struct {
		data  []byte
		width int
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
		buffer, offset, divisor := &g.vertices, next, uint32(0)
		if len(a.data) == 0 {
			// A missing attribute reads zeros, or white, from a buffer in which it never advances.
			buffer, offset, divisor = &r.defaultVertex, pick(i == colors, 16, 0), 1<<30
		}
		g.vertices.Write(next, a.data)
		next += len(a.data)
		g.array.Enable(i, divisor)
		g.array.Point(i, buffer, pick(i == joints, gpu.Uint16, gpu.Float), a.width, 0, offset)
	}
}

func (r *Renderer) uploadMorphs(m *assets.Mesh, g *gpuMesh) {
	if len(m.Targets) == 0 {
		g.morphs.Delete()
		return
	}
	g.morphAttributes = 1
	for _, t := range m.Targets {
		g.morphAttributes = max(g.morphAttributes, pick(len(t.Normals) > 0, 2, 1), pick(len(t.Tangents) > 0, 3, 1))
	}
	if !g.morphs.Exists() {
		g.morphs = r.device.NewArray(gpu.Vec3)
	}
	stride := 12 * len(m.Positions)
	if err := g.morphs.Reserve(stride * g.morphAttributes * len(m.Targets)); err != nil {
		r.report(fmt.Errorf("mesh %q has too many morph targets: %w", m.Name, err))
	}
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
