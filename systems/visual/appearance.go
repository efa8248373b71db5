package visual

import (
	"errors"
	"unsafe"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems/internal/library"
)

// Mesh draws a mesh at its entity. Entities that share the *assets.Mesh, and whose [Material] differs
// at most in colour, are drawn in one call. An entity with a collider and no Mesh or Model is drawn as
// its shape; a sensor only if it has a Material.
type Mesh struct {
	ecs.Presentation
	Asset *assets.Mesh
}

// Model draws a glTF model at its entity, with its lights. [FindNode] gives its nodes as entities, and
// an [Animator] plays its clips.
type Model struct {
	ecs.Presentation
	Path  string        `scene:"path,short"` // in the asset root
	Asset *assets.Model // used in place of Path, if set
	// Node, if set, draws only the meshes of the node with that name, or of node 12 for "#12", at
	// the entity itself.
	Node string
	// Hide names nodes that are not drawn, nor what is below them, as in "Helmet, *_Shield". A * stands for any text.
	Hide string
}

// Material is the surface of an entity's Mesh or collider; on a Model, or one of its nodes, it
// replaces the model's own. Start from [Paint]. A literal with no Color is white, and with no
// Roughness is matte.
type Material struct {
	ecs.Presentation
	Color               assets.Color `scene:"short"` // an alpha below 1 makes it transparent
	Metallic, Roughness float32
	Emissive            assets.Color
	Unlit, DoubleSided  bool
	Texture             string  `scene:"path"`
	NormalMap           string  `scene:"path"`
	Tiling              float32 // how often the textures repeat; 1 if zero
	Shader              string  `scene:"path"` // see assets.Shader
	// Asset, if set, is used in place of all of the above. It has every setting, and is the way to
	// change one in each frame.
	Asset *assets.Material

	constructed bool
}

const matte = 0.6 // roughness

// Paint returns a matte material of a colour.
func Paint(color assets.Color) Material {
	return Material{Color: color, Roughness: matte, constructed: true}
}

// SetDefaults gives the values that a scene file may leave out.
func (m *Material) SetDefaults() { *m = Paint(assets.White) }

// Validate refuses factors outside their range.
func (m *Material) Validate() error {
	if m.Metallic < 0 || m.Metallic > 1 || m.Roughness < 0 || m.Roughness > 1 {
		return errors.New("metallic and roughness go from 0 to 1")
	}
	return nil
}

// Tint multiplies the colour of whatever its entity draws, as for a team or a red flash. Changing it is
// cheap, and splits no draw call. It cannot brighten, and its alpha counts only on a transparent material.
type Tint struct {
	ecs.Presentation
	Color assets.Color `scene:"short"`
}

// Visibility says when and to which cameras an entity shows. Hidden, Layers and NoShadow also hold
// for its descendants, and Hidden turns lights and emitters off too.
type Visibility struct {
	ecs.Presentation
	Hidden   bool
	Layers   draw.Layers // zero for the parent's, or else the default layer
	NoShadow bool
	// It shows from Near to Far metres from each camera; Far 0 is no limit.
	Near, Far float64
}

// LOD replaces what an entity draws with simpler models at a distance from each camera. For a mesh
// made in code, see assets.Mesh.Simpler.
type LOD struct {
	ecs.Presentation
	Levels []LODLevel `scene:"short"` // from near to far
}

// LODLevel is what is drawn from some distance on: a model at rest, or nothing.
type LODLevel struct {
	From  float64       // metres
	Model string        `scene:"path"`
	Asset *assets.Model // used in place of Model, if set
}

// Validate refuses levels that are out of order.
func (l *LOD) Validate() error {
	last := 0.0
	for _, level := range l.Levels {
		if !(level.From > last) {
			return errors.New(`each level's "from" must be above 0, and above the level before`)
		}
		last = level.From
	}
	return nil
}

// Morph sets the weights of the morph targets of an entity's Mesh or Model, or of one node from
// [FindNode], in place of any animation.
type Morph struct {
	ecs.Presentation
	Weights []float32 `scene:"short"`
}

var (
	meshType       = store.TypeOf[Mesh]()
	modelType      = store.TypeOf[Model]()
	materialType   = store.TypeOf[Material]()
	tintType       = store.TypeOf[Tint]()
	visibilityType = store.TypeOf[Visibility]()
	lodType        = store.TypeOf[LOD]()
	morphType      = store.TypeOf[Morph]()
)

func init() {
	materialType.Mend = func(p unsafe.Pointer) { mendMaterial((*Material)(p)) }
}

func mendMaterial(m *Material) {
	if !m.constructed {
		m.Color, m.constructed = m.Color.Or(assets.White), true
		if m.Roughness == 0 {
			m.Roughness = matte
		}
	}
}

// visibilityOf returns an entity's Visibility with what it inherits.
func visibilityOf(s *store.World, e store.Entity) (v Visibility) {
	if column, _ := s.Presented(visibilityType); column.Len() == 0 {
		return v
	}
	if own := (*Visibility)(s.Raw(e, visibilityType)); own != nil {
		v = *own
	}
	for p := (*ecs.Parent)(s.Raw(e, parentType)); p != nil; p = (*ecs.Parent)(s.Raw(e, parentType)) {
		e = store.Entity(p.Target())
		if above := (*Visibility)(s.Raw(e, visibilityType)); above != nil {
			v.Hidden, v.NoShadow = v.Hidden || above.Hidden, v.NoShadow || above.NoShadow
			if v.Layers == 0 {
				v.Layers = above.Layers
			}
		}
	}
	return v
}

// palette turns Material components into shared assets. The colour goes into each instance's tint.
type palette struct {
	shared map[Material]*assets.Material
}

// maxShared bounds the palette for a game that changes a Material in each frame.
const maxShared = 4096

func (p *palette) resolve(l *library.Library, m Material) (*assets.Material, assets.Color) {
	if m.Asset != nil {
		return m.Asset, assets.White
	}
	tint := m.Color
	if max(tint.R, tint.G, tint.B) > 1 {
		tint = assets.White // too bright for a tint
	} else if m.Color = assets.White; tint.A < 1 {
		m.Color.A = 0 // marks the key as transparent
	}
	a := p.shared[m]
	if a == nil {
		if len(p.shared) >= maxShared || p.shared == nil {
			p.shared = map[Material]*assets.Material{}
		}
		a = assets.NewMaterial(m.Color)
		if m.Color.A < 1 {
			a.Alpha = assets.Blend
		}
		if m.Color == assets.White.WithAlpha(0) {
			a.BaseColor = assets.White
		}
		a.Metallic, a.Roughness, a.Emissive, a.Unlit, a.DoubleSided = m.Metallic, m.Roughness, m.Emissive, m.Unlit, m.DoubleSided
		a.BaseColorTexture.Scale, a.NormalTexture.Scale = [2]float32{m.Tiling, m.Tiling}, [2]float32{m.Tiling, m.Tiling}
		p.shared[m] = a
	}
	if m.namesFiles() {
		attachFiles(l, &m, a)
	}
	return a, tint
}

func (m *Material) namesFiles() bool { return m.Texture != "" || m.NormalMap != "" || m.Shader != "" }

// detachFiles lets go of textures and shaders. Resolving a material again attaches its own, so only those in use are asked for.
func (p *palette) detachFiles() {
	for _, a := range p.shared {
		a.BaseColorTexture.Image, a.NormalTexture.Image, a.Shader = nil, nil, nil
	}
}

func attachFiles(l *library.Library, m *Material, a *assets.Material) {
	a.BaseColorTexture.Image, a.NormalTexture.Image = l.Image(m.Texture), l.Image(m.NormalMap)
	if m.Shader != "" {
		a.Shader = l.Store.Shader(m.Shader).Get()
	}
}
