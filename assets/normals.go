package assets

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/geom"
)

// faceNormal returns the normal of a triangle, as long as twice its area.
func faceNormal(a, b, c geom.Vec3) geom.Vec3 { return b.Sub(a).Cross(c.Sub(a)) }

// SmoothNormals sets each vertex's normal to the mean, by area, of the triangles that use it, and
// calls Touch. It allocates nothing once Normals is large enough.
func (m *Mesh) SmoothNormals() {
	m.Normals = slices.Grow(m.Normals[:0], len(m.Positions))[:len(m.Positions)]
	clear(m.Normals)
	for t := range m.TriangleCount() {
		corners := [3]uint32{m.Index(3 * t), m.Index(3*t + 1), m.Index(3*t + 2)}
		n := narrow(faceNormal(m.Vertex(corners[0]), m.Vertex(corners[1]), m.Vertex(corners[2])))
		for _, v := range corners {
			m.Normals[v] = m.Normals[v].Add(n)
		}
	}
	for v, n := range m.Normals {
		m.Normals[v] = narrow(unit(widen(n), geom.Vec3{Y: 1}))
	}
	m.Touch()
}

// FlatNormals gives each triangle its own vertices and its own normal, in every morph target too,
// and calls Touch.
func (m *Mesh) FlatNormals() {
	if m.Topology != Triangles {
		return
	}
	m.Tangents = nil
	if len(m.Indices) > 0 {
		m.gatherVertices(m.Indices)
		m.Indices = nil
	}
	normals := func(offsets []mgl32.Vec3) []mgl32.Vec3 {
		out := make([]mgl32.Vec3, len(m.Positions))
		for v := 0; v+2 < len(out); v += 3 {
			var p [3]geom.Vec3
			for k := range p {
				p[k] = widen(m.Positions[v+k])
				if offsets != nil {
					p[k] = p[k].Add(widen(offsets[v+k]))
				}
			}
			n := narrow(unit(faceNormal(p[0], p[1], p[2]), geom.Vec3{Y: 1}))
			out[v], out[v+1], out[v+2] = n, n, n
		}
		return out
	}
	m.Normals = normals(nil)
	for i := range m.Targets {
		t := &m.Targets[i]
		t.Normals, t.Tangents = nil, nil
		if len(t.Positions) > 0 {
			t.Normals = normals(t.Positions)
			for v := range t.Normals {
				t.Normals[v] = t.Normals[v].Sub(m.Normals[v])
			}
		}
	}
	m.Touch()
}

// generateTangents follows the rules of MikkTSpace, which normal maps are baked against: each
// corner's tangent is projected on the vertex's plane and weighted by its angle, and a vertex shared
// by mirrored and unmirrored triangles is split. uvSet chooses the coordinates.
func (m *Mesh) generateTangents(uvSet int) {
	uv := m.UV0
	if uvSet == 1 {
		uv = m.UV1
	}
	if m.Topology != Triangles || len(uv) == 0 || len(m.Normals) == 0 {
		return
	}
	type key struct {
		vertex   uint32
		mirrored bool
	}
	var (
		slots   = map[key]uint32{}
		sources []uint32
		sums    []geom.Vec3
		signs   []float32
		indices = make([]uint32, 0, m.IndexCount())
	)
	for t := range m.TriangleCount() {
		v := [3]uint32{m.Index(3 * t), m.Index(3*t + 1), m.Index(3*t + 2)}
		p := [3]geom.Vec3{m.Vertex(v[0]), m.Vertex(v[1]), m.Vertex(v[2])}
		d1, d2 := uv[v[1]].Sub(uv[v[0]]), uv[v[2]].Sub(uv[v[0]])
		area := float32(d1[0]*d2[1]) - float32(d2[0]*d1[1])
		along := p[1].Sub(p[0]).Scale(float64(d2[1])).Sub(p[2].Sub(p[0]).Scale(float64(d1[1])))
		// V runs down the image, so an unmirrored triangle has a negative area in it.
		sign := float32(-1)
		if area <= 0 {
			along, sign = along.Scale(-1), 1
		}
		for k := range v {
			slot, ok := slots[key{v[k], sign < 0}]
			if !ok {
				slot = uint32(len(sources))
				slots[key{v[k], sign < 0}] = slot
				sources, sums, signs = append(sources, v[k]), append(sums, geom.Vec3{}), append(signs, sign)
			}
			indices = append(indices, slot)
			n := widen(m.Normals[v[k]])
			flat := func(d geom.Vec3) geom.Vec3 { return unit(d.Sub(n.Scale(n.Dot(d))), geom.Vec3{}) }
			cos := flat(p[(k+1)%3].Sub(p[k])).Dot(flat(p[(k+2)%3].Sub(p[k])))
			if area != 0 {
				sums[slot] = sums[slot].Add(flat(along).Scale(geom.Acos(max(-1, min(1, cos)))))
			}
		}
	}
	m.gatherVertices(sources)
	m.Indices = indices
	m.Tangents = make([]mgl32.Vec4, len(sources))
	for i, sum := range sums {
		n, other := widen(m.Normals[i]), geom.Vec3{Y: 1}
		if math.Abs(n.Y) > 0.9 {
			other = geom.Vec3{Z: -1}
		}
		m.Tangents[i] = narrow(unit(sum, unit(other.Cross(n), geom.Vec3{X: 1}))).Vec4(signs[i])
	}
	m.Touch()
}

// gatherVertices rebuilds every attribute, in new slices, from the listed vertices.
func (m *Mesh) gatherVertices(from []uint32) {
	m.Positions, m.Normals, m.Tangents = gather(m.Positions, from), gather(m.Normals, from), gather(m.Tangents, from)
	m.UV0, m.UV1, m.Colors = gather(m.UV0, from), gather(m.UV1, from), gather(m.Colors, from)
	m.Joints, m.Weights = gather(m.Joints, from), gather(m.Weights, from)
	for i := range m.Targets {
		t := &m.Targets[i]
		t.Positions, t.Normals, t.Tangents = gather(t.Positions, from), gather(t.Normals, from), gather(t.Tangents, from)
	}
}

func gather[T any](values []T, from []uint32) []T {
	if len(values) == 0 {
		return nil
	}
	out := make([]T, len(from))
	for i, v := range from {
		out[i] = values[v]
	}
	return out
}
