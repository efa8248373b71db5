package assets

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/zeebo/xxh3"

	"github.com/takt3d/takt/assets/internal/gltf"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/base/textfile"
)

// A few nodes can multiply a mesh without bound, so what a model draws is limited too.
const (
	maxDrawnParts    = 1 << 21
	maxDrawnVertices = 1 << 30
	maxNodeDepth     = 1024
	maxWarnings      = 100
)

var supportedExtensions = []string{
	"KHR_lights_punctual", "KHR_texture_transform", "KHR_materials_unlit", "KHR_materials_emissive_strength",
	"KHR_mesh_quantization", "KHR_materials_pbrSpecularGlossiness", "EXT_mesh_gpu_instancing", "EXT_texture_webp",
	"EXT_meshopt_compression",
}

// remedies gives the command that converts a file with a compression that is not supported.
var remedies = map[string]string{
	"KHR_draco_mesh_compression": "convert it with npx @gltf-transform/cli meshopt IN.glb OUT.glb",
	"KHR_texture_basisu":         "convert it with npx @gltf-transform/cli ktxdecompress IN.glb OUT.glb",
	"KHR_meshopt_compression":    "pack it with gltfpack -cc -ce ext",
}

// loader turns one glTF file into a Model. Each part of the file is converted once, when first used.
type loader struct {
	*gltf.File
	fsys  fs.FS
	model *Model
	nodes []int // from the file's node index to the model's

	meshes    map[int][]Part
	geometry  map[string]*Mesh // by geometryKey
	materials map[int]*Material
	images    map[int]*Image
	floats    map[int][]float32
	vec2s     map[int][]mgl32.Vec2
	vec3s     map[int][]mgl32.Vec3

	decodes    []*imageDecode
	imageBytes int64
	conversion []func() error // of materials, once their images are decoded
}

// LoadModel reads the default scene of a glTF 2.0 or GLB file. The files that it names are read from
// fsys too, and nowhere else. A texture that cannot be read becomes a placeholder and a warning.
func LoadModel(fsys fs.FS, name string) (*Model, error) {
	data, err := readFile(fsys, name)
	if err != nil {
		return nil, err
	}
	l := &loader{
		fsys: fsys, model: &Model{Name: name},
		meshes: map[int][]Part{}, geometry: map[string]*Mesh{}, materials: map[int]*Material{}, images: map[int]*Image{},
		floats: map[int][]float32{}, vec2s: map[int][]mgl32.Vec2{}, vec3s: map[int][]mgl32.Vec3{},
	}
	hash := xxh3.New()
	if bytes.HasPrefix(data, []byte("glTF")) {
		_, _ = hash.Write(data)
	} else {
		_, _ = io.Copy(hash, textfile.WithLF(bytes.NewReader(data)))
	}
	l.File, err = gltf.Parse(data, func(relative string) ([]byte, error) {
		data, err := l.readBeside(relative)
		_, _ = hash.Write(data)
		return data, err
	})
	for _, step := range []func() error{l.checkExtensions, l.loadNodes, l.loadSkins, l.loadClips, l.checkDrawn, l.finishImages} {
		if err == nil {
			err = step()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	l.model.Hash = hash.Sum64()
	return l.model, nil
}

func (l *loader) readBeside(relative string) ([]byte, error) {
	name, _ := cleanPath(l.model.Name) // it has been read, so it is valid
	return readFile(l.fsys, path.Join(path.Dir(name), relative))
}

func (l *loader) warn(format string, args ...any) {
	if w := l.model.Warnings; len(w) < maxWarnings {
		if text := l.model.Name + ": " + fmt.Sprintf(format, args...); !slices.Contains(w, text) {
			l.model.Warnings = append(w, text)
		}
	}
}

func (l *loader) checkExtensions() error {
	for _, name := range l.ExtensionsRequired {
		if !slices.Contains(supportedExtensions, name) {
			return fmt.Errorf("it requires the extension %.80s, which is not supported: %s", name, cmp.Or(remedies[name], "export it without"))
		}
	}
	for _, name := range l.ExtensionsUsed {
		if !slices.Contains(supportedExtensions, name) {
			l.warn("the optional extension %.80s is ignored", name)
		}
	}
	return nil
}

// loadNodes puts the scene's nodes first. The others stay, empty, since they may be joints.
func (l *loader) loadNodes() error {
	hasParent := make([]bool, len(l.Nodes))
	for i, n := range l.Nodes {
		for _, child := range n.Children {
			seen, err := gltf.At(hasParent, child, "nodes")
			if err != nil {
				return fmt.Errorf("nodes[%d].children: %w", i, err)
			}
			if *seen {
				return fmt.Errorf("nodes[%d] has more than one parent", child)
			}
			*seen = true
		}
	}
	l.nodes = slices.Repeat([]int{-1}, len(l.Nodes))
	if len(l.Scenes) > 0 {
		scene, err := gltf.At(l.Scenes, gltf.Or(l.Scene, 0), "scenes")
		if err != nil {
			return err
		}
		for _, root := range scene.Nodes {
			child, err := gltf.At(hasParent, root, "nodes")
			if err == nil && !*child && l.nodes[root] < 0 {
				err = l.addNode(root, -1, 0, true)
			}
			if err != nil {
				return err
			}
		}
	}
	for i := range l.Nodes {
		if !hasParent[i] && l.nodes[i] < 0 {
			if err := l.addNode(i, -1, 0, len(l.Scenes) == 0); err != nil {
				return err
			}
		}
	}
	if i := slices.Index(l.nodes, -1); i >= 0 {
		return fmt.Errorf("nodes[%d] is its own ancestor, or descends from a node that is", i)
	}
	return nil
}

func (l *loader) addNode(index, parent, depth int, inScene bool) error {
	if depth >= maxNodeDepth {
		return fmt.Errorf("nodes[%d] is nested more than %d deep", index, maxNodeDepth)
	}
	src := &l.Nodes[index]
	n := Node{Name: src.Name, Parent: parent, Skin: -1, Transform: nodeTransform(src)}
	if inScene {
		if err := l.fillNode(&n, src); err != nil {
			return fmt.Errorf("nodes[%d] %.80q: %w", index, src.Name, err)
		}
	}
	l.nodes[index] = len(l.model.Nodes)
	l.model.Nodes = append(l.model.Nodes, n)
	for _, child := range src.Children {
		if err := l.addNode(child, l.nodes[index], depth+1, inScene); err != nil {
			return err
		}
	}
	return nil
}

func nodeTransform(n *gltf.Node) Transform {
	if n.Matrix != nil {
		a := columnMajor(n.Matrix[:])
		return a.Transform()
	}
	p, q, s := gltf.Or(n.Translation, [3]float64{}), gltf.Or(n.Rotation, [4]float64{3: 1}), gltf.Or(n.Scale, [3]float64{1, 1, 1})
	return Transform{geom.V(p[0], p[1], p[2]), unitQuat(geom.Quat{X: q[0], Y: q[1], Z: q[2], W: q[3]}), geom.V(s[0], s[1], s[2])}
}

func columnMajor[F float32 | float64](m []F) Affine {
	column := func(i int) geom.Vec3 { return geom.V(float64(m[4*i]), float64(m[4*i+1]), float64(m[4*i+2])) }
	return Affine{column(0), column(1), column(2), column(3)}
}

func (l *loader) fillNode(n *Node, src *gltf.Node) (err error) {
	n.Extras = src.Extras
	if src.Camera != nil {
		c, err := gltf.At(l.Cameras, *src.Camera, "cameras")
		if err != nil {
			return err
		}
		n.Lens = &Lens{FOV: c.Perspective.YFOV, Near: c.Perspective.ZNear, Far: c.Perspective.ZFar}
		if o := c.Orthographic; o != nil {
			n.Lens = &Lens{Height: 2 * math.Abs(o.YMag), Near: max(o.ZNear, 1e-6), Far: o.ZFar}
		}
	}
	if index := src.Extensions.Light.Light; index != nil {
		if n.Light, err = l.light(*index); err != nil {
			return err
		}
	}
	if src.Mesh == nil {
		return nil
	}
	if n.Parts, err = l.mesh(*src.Mesh); err != nil {
		return err
	}
	targets := 0
	for _, part := range n.Parts {
		targets = max(targets, len(part.Mesh.Targets))
	}
	if err := l.Spend(targets+len(n.Parts), 4); err != nil {
		return err
	}
	if targets > 0 {
		n.Weights = make([]float32, targets)
		copy(n.Weights, l.Meshes[*src.Mesh].Weights)
		copy(n.Weights, src.Weights)
	}
	if src.Skin != nil {
		skin, err := gltf.At(l.Skins, *src.Skin, "skins")
		if err != nil {
			return err
		}
		for _, part := range n.Parts {
			if need := part.Mesh.JointCount(); need > len(skin.Joints) {
				return fmt.Errorf("its mesh uses joint %d, but skins[%d] has %d joints", need-1, *src.Skin, len(skin.Joints))
			}
		}
		n.Skin = *src.Skin
	}
	n.Copies, err = l.copies(src.Extensions.Instancing.Attributes)
	return err
}

func (l *loader) light(index int) (*Light, error) {
	src, err := gltf.At(l.Extensions.Lights.Lights, index, "lights")
	if err != nil {
		return nil, err
	}
	kind := slices.Index([]string{"point", "spot", "directional"}, src.Type)
	if kind < 0 {
		return nil, fmt.Errorf("lights[%d].type is %.20q, not point, spot or directional", index, src.Type)
	}
	c := gltf.Or(src.Color, [3]float32{1, 1, 1})
	return &Light{
		Kind: LightKind(kind), Color: RGB(c[0], c[1], c[2]), Intensity: gltf.Or(src.Intensity, 1), Range: src.Range,
		InnerAngle: src.Spot.InnerConeAngle, OuterAngle: src.Spot.OuterConeAngle, Shadows: LightKind(kind) == DirectionalLight,
	}, nil
}

// copies reads EXT_mesh_gpu_instancing.
func (l *loader) copies(attributes map[string]int) (copies []Transform, err error) {
	for property, a := range [3]struct{ name, typ string }{{"TRANSLATION", "VEC3"}, {"ROTATION", "VEC4"}, {"SCALE", "VEC3"}} {
		index, ok := attributes[a.name]
		if !ok {
			continue
		}
		values, width, err := l.Floats(index, Property(property) == Rotation, a.typ)
		if err == nil && copies == nil {
			if err = l.Spend(len(values)/width, 80); err == nil {
				copies = slices.Repeat([]Transform{identityTransform}, len(values)/width)
			}
		}
		if err == nil && len(values) != width*len(copies) {
			err = errors.New("its count differs from the other attributes'")
		}
		if err != nil {
			return nil, fmt.Errorf("EXT_mesh_gpu_instancing %s: %w", a.name, err)
		}
		for i := range copies {
			key := Track{Property: Property(property), Times: []float32{0}, Values: values[i*width:][:width]}
			key.apply(&copies[i], 0, 1)
		}
	}
	return copies, nil
}

func (l *loader) checkDrawn() error {
	var parts, vertices int64
	for i := range l.model.Nodes {
		n := &l.model.Nodes[i]
		copies := int64(max(1, len(n.Copies)))
		for _, part := range n.Parts {
			parts, vertices = parts+copies, vertices+copies*int64(part.Mesh.IndexCount())
			if parts > maxDrawnParts || vertices > maxDrawnVertices {
				return fmt.Errorf("it draws more than the limit of %d meshes or %d vertices", maxDrawnParts, maxDrawnVertices)
			}
		}
	}
	return nil
}
