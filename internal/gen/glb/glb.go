// Package glb writes a model as binary glTF, for the generators of the project's
// own art. It covers nodes, meshes, untextured materials, skins and clips.
package glb

import (
	"encoding/binary"
	"encoding/json"
	"slices"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
)

type object = map[string]any

// glTF's component types.
const (
	unsignedShort = 5123
	unsignedInt   = 5125
	float         = 5126
)

type encoder struct {
	lists     map[string][]object
	buffer    []byte
	materials map[*assets.Material]int
	geometry  map[*assets.Mesh]object
	glows     bool // whether emissiveStrength is used
}

const emissiveStrength = "KHR_materials_emissive_strength"

// Encode returns a model as the bytes of a .glb file; the same bytes for the same model.
func Encode(m *assets.Model) ([]byte, error) {
	e := &encoder{lists: map[string][]object{}, materials: map[*assets.Material]int{}, geometry: map[*assets.Mesh]object{}}
	for i := range m.Nodes {
		e.add("nodes", e.node(m, i))
	}
	for _, skin := range m.Skins {
		e.add("skins", e.skin(skin))
	}
	for _, clip := range m.Clips {
		e.add("animations", e.clip(clip))
	}
	document := object{
		"asset": object{"version": "2.0", "generator": "Takt"}, "scene": 0,
		"scenes": []object{{"name": m.Name, "nodes": children(m, -1)}}, "buffers": []object{{"byteLength": len(e.buffer)}},
	}
	if e.glows {
		document["extensionsUsed"] = []string{emissiveStrength}
	}
	for name, list := range e.lists {
		document[name] = list
	}
	text, err := json.Marshal(document)
	if err != nil {
		return nil, err
	}
	text = append(text, "   "[:-len(text)&3]...)
	out := words([]byte("glTF"), 2, 28+len(text)+len(e.buffer), len(text))
	out = words(slices.Concat(out, []byte("JSON"), text), len(e.buffer))
	return slices.Concat(out, []byte("BIN\x00"), e.buffer), nil
}

func words(out []byte, values ...int) []byte {
	for _, v := range values {
		out = binary.LittleEndian.AppendUint32(out, uint32(v))
	}
	return out
}

func (e *encoder) add(list string, item object) int {
	e.lists[list] = append(e.lists[list], item)
	return len(e.lists[list]) - 1
}

func children(m *assets.Model, parent int) (list []int) {
	for i, n := range m.Nodes {
		if n.Parent == parent {
			list = append(list, i)
		}
	}
	return list
}

// accessor stores count elements, and returns the accessor's index and its object.
func (e *encoder) accessor(data any, count, component int, shape string) (int, object) {
	start := len(e.buffer)
	e.buffer, _ = binary.Append(e.buffer, binary.LittleEndian, data) // always slices of fixed-size values
	view := e.add("bufferViews", object{"buffer": 0, "byteOffset": start, "byteLength": len(e.buffer) - start})
	a := object{"bufferView": view, "count": count, "componentType": component, "type": shape}
	return e.add("accessors", a), a
}

func (e *encoder) node(m *assets.Model, i int) object {
	n := &m.Nodes[i]
	p, r, s := n.Transform.Position, n.Transform.Rotation, n.Transform.Scale
	out := object{
		"name": n.Name, "translation": []float64{p.X, p.Y, p.Z},
		"rotation": []float64{r.X, r.Y, r.Z, r.W}, "scale": []float64{s.X, s.Y, s.Z},
	}
	if list := children(m, i); list != nil {
		out["children"] = list
	}
	if n.Extras != nil {
		out["extras"] = n.Extras
	}
	var primitives []object
	for _, part := range n.Parts {
		shape := e.mesh(part.Mesh)
		primitives = append(primitives, object{"attributes": shape["attributes"], "indices": shape["indices"], "material": e.material(part.Material)})
	}
	if primitives != nil {
		out["mesh"] = e.add("meshes", object{"primitives": primitives})
		if n.Skin >= 0 && n.Skin < len(m.Skins) {
			out["skin"] = n.Skin
		}
	}
	return out
}

func (e *encoder) mesh(m *assets.Mesh) object {
	if known := e.geometry[m]; known != nil {
		return known
	}
	attributes := object{}
	attribute := func(name string, data any, count, component int, shape string) (a object) {
		if count > 0 {
			attributes[name], a = e.accessor(data, count, component, shape)
		}
		return a
	}
	positions, bounds := attribute("POSITION", m.Positions, len(m.Positions), float, "VEC3"), m.Bounds()
	positions["min"], positions["max"] = bounds.Min.Mgl(), bounds.Max.Mgl()
	attribute("NORMAL", m.Normals, len(m.Normals), float, "VEC3")
	attribute("COLOR_0", m.Colors, len(m.Colors), float, "VEC4")
	attribute("JOINTS_0", m.Joints, len(m.Joints), unsignedShort, "VEC4")
	attribute("WEIGHTS_0", m.Weights, len(m.Weights), float, "VEC4")
	indices := make([]uint32, m.IndexCount())
	for i := range indices {
		indices[i] = m.Index(i)
	}
	index, _ := e.accessor(indices, len(indices), unsignedInt, "SCALAR")
	e.geometry[m] = object{"attributes": attributes, "indices": index}
	return e.geometry[m]
}

func (e *encoder) material(m *assets.Material) int {
	if _, known := e.materials[m]; !known {
		c, glow := m.BaseColor, m.Emissive
		strength := max(glow.R, glow.G, glow.B, 1)
		material := object{
			"name": m.Name, "doubleSided": m.DoubleSided, "emissiveFactor": []float32{glow.R / strength, glow.G / strength, glow.B / strength},
			"pbrMetallicRoughness": object{
				"baseColorFactor": []float32{c.R, c.G, c.B, c.A}, "metallicFactor": m.Metallic, "roughnessFactor": m.Roughness,
			},
		}
		if strength > 1 {
			material["extensions"], e.glows = object{emissiveStrength: object{"emissiveStrength": strength}}, true
		}
		e.materials[m] = e.add("materials", material)
	}
	return e.materials[m]
}

func (e *encoder) skin(s assets.Skin) object {
	var matrices []float32
	for _, a := range s.InverseBind {
		for column, v := range [4]geom.Vec3{a.Vector(geom.V(1, 0, 0)), a.Vector(geom.V(0, 1, 0)), a.Vector(geom.V(0, 0, 1)), a.Point(geom.Vec3{})} {
			matrices = append(matrices, float32(v.X), float32(v.Y), float32(v.Z), float32(column/3))
		}
	}
	index, _ := e.accessor(matrices, len(s.InverseBind), float, "MAT4")
	return object{"name": s.Name, "joints": s.Joints, "inverseBindMatrices": index}
}

func (e *encoder) clip(c assets.Clip) object {
	paths := map[assets.Property]string{assets.Translation: "translation", assets.Rotation: "rotation", assets.Scale: "scale"}
	var channels, samplers []object
	for i, t := range c.Tracks {
		times, a := e.accessor(t.Times, len(t.Times), float, "SCALAR")
		a["min"], a["max"] = t.Times[:1], t.Times[len(t.Times)-1:]
		values, _ := e.accessor(t.Values, len(t.Times), float, map[int]string{3: "VEC3", 4: "VEC4"}[len(t.Values)/len(t.Times)])
		samplers = append(samplers, object{"input": times, "output": values})
		channels = append(channels, object{"sampler": i, "target": object{"node": t.Node, "path": paths[t.Property]}})
	}
	return object{"name": c.Name, "channels": channels, "samplers": samplers}
}
