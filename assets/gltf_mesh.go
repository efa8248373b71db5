package assets

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/assets/internal/gltf"
)

// The primitive modes of glTF.
const (
	modePoints = iota
	modeLines
	modeLineLoop
	modeLineStrip
	modeTriangles
	modeTriangleStrip
	modeTriangleFan
)

func (l *loader) mesh(index int) ([]Part, error) {
	if parts, ok := l.meshes[index]; ok {
		return parts, nil
	}
	src, err := gltf.At(l.Meshes, index, "meshes")
	if err != nil {
		return nil, err
	}
	var extras struct{ TargetNames []string }
	_ = json.Unmarshal(src.Extras, &extras) // extras may be anything, and the names are optional
	var parts []Part
	for i := range src.Primitives {
		p := &src.Primitives[i]
		if _, ok := p.Attributes["POSITION"]; !ok {
			l.warn("meshes[%d].primitives[%d] has no POSITION, and is left out", index, i)
			continue
		}
		part, err := l.primitive(src.Name, p)
		if err != nil {
			return nil, fmt.Errorf("meshes[%d].primitives[%d]: %w", index, i, err)
		}
		for k := range min(len(extras.TargetNames), len(part.Mesh.Targets)) {
			part.Mesh.Targets[k].Name = extras.TargetNames[k]
		}
		if len(part.Mesh.Positions) > 0 {
			parts = append(parts, part)
		}
	}
	l.meshes[index] = parts
	return parts, nil
}

func (l *loader) primitive(name string, p *gltf.Primitive) (part Part, err error) {
	m := &Mesh{Name: name}
	if part.Material, err = l.material(p.Material); err != nil {
		return part, err
	}
	key := geometryKey(p, part.Material)
	part.Mesh = l.geometry[key]
	if part.Mesh != nil {
		return part, nil
	}
	if err := l.readAttributes(m, p); err != nil {
		return part, err
	}
	if err := l.readIndices(m, p); err != nil {
		return part, err
	}
	if err := m.Validate(); err != nil {
		return part, err
	}
	part.Mesh = m
	flatten := m.Topology == Triangles && len(m.Normals) == 0
	normalMap := part.Material.NormalTexture
	needTangents := normalMap.Image != nil && (flatten || len(m.Tangents) == 0)
	shared := len(m.Indices) > 0 && len(m.Indices) < len(m.Positions)
	// Each of these copies the vertices, and measuring visits them all.
	vertices, size := len(m.Positions), 4*(1+len(m.Targets))
	if flatten || needTangents || shared {
		vertices, size = m.IndexCount(), 96+36*len(m.Targets)
	}
	if err := l.Spend(vertices, size); err != nil {
		return part, err
	}
	if flatten {
		m.FlatNormals()
	} else if shared {
		m.dropUnusedVertices()
	}
	if needTangents {
		m.generateTangents(normalMap.UVSet)
	}
	m.measure()              // now, so that readers on other goroutines never write
	if len(p.Targets) == 0 { // Targets take their names from the mesh that lists them.
		l.geometry[key] = m
	}
	return part, nil
}

// geometryKey is the same for primitives that give the same Mesh. Exporters repeat a primitive for
// each material or node, and sharing it lets the copies be drawn together.
func geometryKey(p *gltf.Primitive, material *Material) string {
	normalMap := material.NormalTexture
	return fmt.Sprint(p.Attributes, gltf.Or(p.Indices, -1), p.Indices == nil, gltf.Or(p.Mode, modeTriangles), len(p.Targets), normalMap.Image != nil, normalMap.UVSet)
}

// dropUnusedVertices keeps primitives that share one large accessor from each uploading it all.
func (m *Mesh) dropUnusedVertices() {
	slots := map[uint32]uint32{}
	var used []uint32
	for i, v := range m.Indices {
		slot, ok := slots[v]
		if !ok {
			slot = uint32(len(used))
			slots[v], used = slot, append(used, v)
		}
		m.Indices[i] = slot
	}
	m.gatherVertices(used)
}

// attributeReader reads the attributes that are present, and keeps the first error.
type attributeReader struct {
	*loader
	attributes map[string]int
	err        error
}

// readAttribute converts an attribute, once for each accessor if there is a cache.
func readAttribute[V any](r *attributeReader, name string, cache map[int][]V, fractions bool, convert func([]float32) V, types ...string) []V {
	index, ok := r.attributes[name]
	if !ok || r.err != nil {
		return nil
	}
	if vectors, ok := cache[index]; ok {
		return vectors
	}
	values, width, err := r.Floats(index, fractions, types...)
	if err != nil {
		r.err = fmt.Errorf("%s: %w", name, err)
		return nil
	}
	vectors := make([]V, len(values)/width)
	for i := range vectors {
		vectors[i] = convert(values[i*width:][:width])
	}
	if cache != nil {
		cache[index] = vectors
	}
	return vectors
}

func (r *attributeReader) vec2(name string) []mgl32.Vec2 {
	return readAttribute(r, name, r.vec2s, false, func(v []float32) mgl32.Vec2 { return mgl32.Vec2(v) }, "VEC2")
}

func (r *attributeReader) vec3(name string) []mgl32.Vec3 {
	return readAttribute(r, name, r.vec3s, false, func(v []float32) mgl32.Vec3 { return mgl32.Vec3(v) }, "VEC3")
}

func (r *attributeReader) vec4(name string) []mgl32.Vec4 {
	return readAttribute(r, name, nil, true, func(v []float32) mgl32.Vec4 { return mgl32.Vec4(v) }, "VEC4")
}

func (r *attributeReader) joints(name string) [][4]uint16 {
	return readAttribute(r, name, nil, false, func(v []float32) (joints [4]uint16) {
		for k := range joints {
			joints[k] = uint16(min(max(v[k], 0), 65535))
		}
		return joints
	}, "VEC4")
}

func (l *loader) readAttributes(m *Mesh, p *gltf.Primitive) error {
	r := &attributeReader{loader: l, attributes: p.Attributes}
	m.Positions, m.Normals, m.Tangents = r.vec3("POSITION"), r.vec3("NORMAL"), r.vec4("TANGENT")
	m.UV0, m.UV1 = r.vec2("TEXCOORD_0"), r.vec2("TEXCOORD_1")
	m.Colors = readAttribute(r, "COLOR_0", nil, true, func(v []float32) Color {
		if len(v) == 3 {
			return RGB(v[0], v[1], v[2])
		}
		return Color{v[0], v[1], v[2], v[3]}
	}, "VEC3", "VEC4")
	m.Joints, m.Weights = r.joints("JOINTS_0"), r.vec4("WEIGHTS_0")
	if len(m.Joints) == 0 || len(m.Weights) == 0 {
		m.Joints, m.Weights = nil, nil
	}
	for set := 1; r.err == nil; set++ {
		joints, weights := r.joints(fmt.Sprint("JOINTS_", set)), r.vec4(fmt.Sprint("WEIGHTS_", set))
		if len(joints) == 0 {
			break
		}
		if set == 1 {
			l.warn("mesh %.80q has more than 4 joints a vertex; the 4 strongest are kept", m.Name)
		}
		keepStrongest(m, joints, weights)
	}
	for i, w := range m.Weights {
		m.Weights[i] = normalizeWeights(w)
	}
	for i, target := range p.Targets {
		if r.err != nil {
			break
		}
		r.attributes = target
		m.Targets = append(m.Targets, MorphTarget{Positions: r.vec3("POSITION"), Normals: r.vec3("NORMAL"), Tangents: r.vec3("TANGENT")})
		if r.err != nil {
			return fmt.Errorf("targets[%d]: %w", i, r.err)
		}
	}
	return r.err
}

func keepStrongest(m *Mesh, joints [][4]uint16, weights []mgl32.Vec4) {
	for v := range min(len(m.Joints), len(m.Weights), len(joints), len(weights)) {
		for k, w := range weights[v] {
			kept := m.Weights[v][:]
			if weakest := slices.Index(kept, slices.Min(kept)); w > kept[weakest] {
				m.Joints[v][weakest], kept[weakest] = joints[v][k], w
			}
		}
	}
}

func normalizeWeights(w mgl32.Vec4) mgl32.Vec4 {
	w = mgl32.Vec4{max(w[0], 0), max(w[1], 0), max(w[2], 0), max(w[3], 0)}
	sum := w[0] + w[1] + w[2] + w[3]
	if sum == 0 {
		return mgl32.Vec4{1}
	}
	return mgl32.Vec4{w[0] / sum, w[1] / sum, w[2] / sum, w[3] / sum}
}

// readIndices turns strips, fans and loops into plain lists.
func (l *loader) readIndices(m *Mesh, p *gltf.Primitive) (err error) {
	mode, n := gltf.Or(p.Mode, modeTriangles), len(m.Positions)
	if p.Indices != nil {
		if m.Indices, err = l.Uints(*p.Indices, "SCALAR"); err != nil {
			return fmt.Errorf("indices: %w", err)
		}
		n = len(m.Indices)
	}
	if mode != modePoints && mode != modeLines && mode != modeTriangles {
		if err := l.Spend(n, 12); err != nil {
			return err
		}
	}
	var list []uint32
	switch mode {
	case modePoints:
		m.Topology, list = Points, m.Indices
	case modeLines:
		m.Topology, list = Lines, m.Indices[:len(m.Indices)/2*2]
	case modeLineLoop, modeLineStrip:
		m.Topology = Lines
		for i := 1; i < n; i++ {
			list = append(list, m.Index(i-1), m.Index(i))
		}
		if mode == modeLineLoop && n > 1 {
			list = append(list, m.Index(n-1), m.Index(0))
		}
	case modeTriangles:
		list = m.Indices[:len(m.Indices)/3*3]
	case modeTriangleStrip:
		for i := range max(0, n-2) {
			list = append(list, m.Index(i), m.Index(i+1+i%2), m.Index(i+2-i%2))
		}
	case modeTriangleFan:
		for i := range max(0, n-2) {
			list = append(list, m.Index(i+1), m.Index(i+2), m.Index(0))
		}
	default:
		return fmt.Errorf("mode %d is not from 0 to 6", mode)
	}
	m.Indices = list
	if len(list) == 0 && p.Indices != nil {
		*m = Mesh{} // no indices would mean every vertex
	}
	return nil
}
