package assets

import (
	"encoding/json"
	"slices"

	"github.com/takt3d/takt/geom"
)

// Model is a hierarchy of nodes with its skins and animation clips: one glTF scene.
type Model struct {
	Name  string
	Nodes []Node // a parent comes before its children
	Skins []Skin
	Clips []Clip
	// Warnings lists what was mended or left out while loading.
	Warnings []string
	// Hash identifies the contents that a simulation can read: all but the image files.
	Hash uint64
}

// Node is a named place in a model, and what is there.
type Node struct {
	Name      string
	Parent    int // index into Model.Nodes, or -1
	Transform Transform
	Parts     []Part
	Skin      int         // index into Model.Skins, or -1
	Weights   []float32   // of the parts' morph targets, at rest
	Copies    []Transform // if any, the parts are drawn once at each, relative to the node
	Lens      *Lens       // a camera, looking along -Z
	Light     *Light      // shining along -Z
	Extras    json.RawMessage
}

// Part is a mesh with its material.
type Part struct {
	Mesh     *Mesh
	Material *Material
}

// Skin binds a mesh's joint indices to nodes.
type Skin struct {
	Name        string
	Joints      []int // indices into Model.Nodes
	InverseBind []Affine
}

// Lens is a camera's projection. Zero fields take their defaults.
type Lens struct {
	FOV    float64 // vertical, radians; default 60°
	Height float64 // if positive the lens is orthographic, and sees this many metres top to bottom
	Near   float64 // metres; default 0.1
	Far    float64 // metres; default 5,000
}

// LightKind tells the kinds of light apart.
type LightKind uint8

// The kinds of light.
const (
	PointLight LightKind = iota
	SpotLight
	DirectionalLight
)

// Light is a light source, as in KHR_lights_punctual.
type Light struct {
	Kind  LightKind
	Color Color // zero stands for white
	// Intensity is the light on a surface that faces it, at 1 m if it is a point or a spot.
	// At the default exposure, π shows a white surface as white.
	Intensity float64
	// Range is where a point or spot light ends, in metres. Zero stands for where it is too dim to see.
	Range float64
	// A spot fades from InnerAngle to OuterAngle, in radians from its axis. OuterAngle defaults to 45°.
	InnerAngle, OuterAngle float64
	Shadows                bool
	// ShadowDistance is how far from the camera a directional light's shadows reach; default 80 m.
	ShadowDistance float64
}

// FindNode returns the index of the first node with the given name, or -1.
func (m *Model) FindNode(name string) int {
	for i := range m.Nodes {
		if m.Nodes[i].Name == name {
			return i
		}
	}
	return -1
}

// FindClip returns the index of the first clip with the given name, or -1.
func (m *Model) FindClip(name string) int {
	for i := range m.Clips {
		if m.Clips[i].Name == name {
			return i
		}
	}
	return -1
}

// Posture holds the local transform and morph weights of each of a model's nodes.
type Posture struct {
	Local   []Transform
	Weights [][]float32
}

// Rest puts the model's rest pose in p, reusing its memory.
func (m *Model) Rest(p *Posture) {
	n := len(m.Nodes)
	p.Local = slices.Grow(p.Local[:0], n)[:n]
	p.Weights = slices.Grow(p.Weights[:0], n)[:n]
	for i := range m.Nodes {
		p.Local[i] = m.Nodes[i].Transform
		p.Weights[i] = append(p.Weights[i][:0], m.Nodes[i].Weights...)
	}
}

// Set makes p a copy of another posture, reusing its memory.
func (p *Posture) Set(from *Posture) {
	p.Local = append(p.Local[:0], from.Local...)
	p.Weights = slices.Grow(p.Weights[:0], len(from.Weights))[:len(from.Weights)]
	for i, weights := range from.Weights {
		p.Weights[i] = append(p.Weights[i][:0], weights...)
	}
}

// Blend moves p towards another posture of the same model: not at all for 0, and all the way for 1.
func (p *Posture) Blend(to *Posture, share float64) {
	if share >= 1 {
		p.Set(to)
		return
	}
	for i := range p.Local {
		if a, b := &p.Local[i], &to.Local[i]; *a != *b {
			*a = Transform{a.Position.Lerp(b.Position, share), slerp(a.Rotation, b.Rotation, share), a.Scale.Lerp(b.Scale, share)}
		}
		for k, w := range to.Weights[i] {
			p.Weights[i][k] = lerp32(p.Weights[i][k], w, float32(share))
		}
	}
}

// Compose returns each node's matrix in the model's space, in dst's memory. A nil posture stands
// for the rest pose.
func (m *Model) Compose(dst []Affine, p *Posture) []Affine {
	dst = dst[:0]
	for i := range m.Nodes {
		n := &m.Nodes[i]
		local := &n.Transform
		if p != nil {
			local = &p.Local[i]
		}
		a := local.Affine()
		if n.Parent >= 0 {
			a = dst[n.Parent].Mul(&a)
		}
		dst = append(dst, a)
	}
	return dst
}

// Matrices returns, in dst's memory, the joint matrices for nodes as Model.Compose gives them. They
// take a skinned mesh into the model's space.
func (s *Skin) Matrices(dst, nodes []Affine) []Affine {
	dst = dst[:0]
	for i, node := range s.Joints {
		dst = append(dst, nodes[node].Mul(&s.InverseBind[i]))
	}
	return dst
}

// EachPart calls visit for every drawn copy of every part, with its matrix at rest. Skins and
// morph weights are ignored.
func (m *Model) EachPart(visit func(node int, part Part, at *Affine)) {
	for i, at := range m.Compose(nil, nil) {
		n := &m.Nodes[i]
		for _, part := range n.Parts {
			if len(n.Copies) == 0 {
				visit(i, part, &at)
			}
			for _, c := range n.Copies {
				local := c.Affine()
				local = at.Mul(&local)
				visit(i, part, &local)
			}
		}
	}
}

// TriangleCount returns how many triangles the model draws.
func (m *Model) TriangleCount() int {
	total := 0
	m.EachPart(func(_ int, part Part, _ *Affine) { total += part.Mesh.TriangleCount() })
	return total
}

// Bounds returns the exact box around the drawn vertices at rest, ignoring skins and morph weights.
// It visits each vertex.
func (m *Model) Bounds() geom.AABB {
	box := emptyBox()
	m.EachPart(func(_ int, part Part, at *Affine) {
		for i := range part.Mesh.IndexCount() {
			grow(&box, at.Point(part.Mesh.Vertex(part.Mesh.Index(i))))
		}
	})
	return orZero(box)
}

// Geometry returns the model's triangles at rest as one mesh for a collider, with equal vertices
// joined. It gives the same bits on every CPU. With node >= 0 it takes that node's parts alone,
// in that node's space.
func (m *Model) Geometry(node int) (vertices []geom.Vec3, triangles [][3]uint32) {
	seen := map[geom.Vec3]uint32{}
	add := func(_ int, part Part, at *Affine) {
		mirrored := at.X.Dot(at.Y.Cross(at.Z)) < 0
		for t := range part.Mesh.TriangleCount() {
			var tri [3]uint32
			for k := range tri {
				p := at.Point(part.Mesh.Vertex(part.Mesh.Index(3*t + k)))
				v, ok := seen[p]
				if !ok {
					v = uint32(len(vertices))
					seen[p], vertices = v, append(vertices, p)
				}
				tri[k] = v
			}
			if mirrored {
				tri[1], tri[2] = tri[2], tri[1]
			}
			if tri[0] != tri[1] && tri[1] != tri[2] && tri[0] != tri[2] {
				triangles = append(triangles, tri)
			}
		}
	}
	if node >= 0 {
		n := m.Nodes[node]
		m = &Model{Nodes: []Node{{Parent: -1, Transform: identityTransform, Parts: n.Parts, Copies: n.Copies}}}
	}
	m.EachPart(add)
	return vertices, triangles
}

// release frees the GPU copies of the model's meshes and images.
func (m *Model) release() {
	for i := range m.Nodes {
		for _, part := range m.Nodes[i].Parts {
			part.Mesh.Release()
			for _, t := range part.Material.Textures() {
				if t.Image != nil {
					t.Image.Release()
				}
			}
		}
	}
}
