package assets

import "github.com/go-gl/mathgl/mgl32"

// AlphaMode says what a material does with alpha.
type AlphaMode uint8

// The alpha modes.
const (
	Opaque   AlphaMode = iota // alpha is ignored
	Mask                      // pixels below AlphaCutoff are cut out, of the shadow too
	Blend                     // drawn last, far to near; casts no shadow
	Additive                  // like Blend, but only adds light
)

// Wrap says what lies beyond a texture's edge.
type Wrap uint8

// The wrap modes.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

// Sampler says how a texture is filtered. The zero value repeats, smoothly, with mipmaps.
type Sampler struct {
	WrapU, WrapV Wrap
	NearestMag   bool // square texels from close by, for pixel art
	NearestMin   bool
	NoMipmaps    bool
}

// Texture is an image laid on a surface. With no Image it has no effect.
type Texture struct {
	Image   *Image
	Sampler Sampler
	UVSet   int // 0 or 1
	// The coordinates are scaled, turned (radians, counter-clockwise) and then offset.
	// A zero Scale stands for (1, 1).
	Scale    mgl32.Vec2
	Rotation float32
	Offset   mgl32.Vec2
}

// Material is a metallic-roughness surface, as in glTF. Each factor multiplies its texture.
// Fields may be changed at any time, and show at the next frame.
//
// Start from NewMaterial. In a literal, a BaseColor, NormalScale, OcclusionStrength or AlphaCutoff
// left at zero gets its default instead.
type Material struct {
	Name              string
	BaseColor         Color
	Metallic          float32
	Roughness         float32
	Emissive          Color // light given off; above 1 it blooms
	NormalScale       float32
	OcclusionStrength float32
	Alpha             AlphaMode
	AlphaCutoff       float32
	DoubleSided       bool
	Unlit             bool

	BaseColorTexture         Texture
	MetallicRoughnessTexture Texture // roughness in green, metallic in blue
	NormalTexture            Texture
	OcclusionTexture         Texture // red
	EmissiveTexture          Texture

	// Shader, if set, changes vertices and surfaces. It reads Params as params[i], and
	// Inputs (linear, and not transformed) as input0 and input1.
	Shader *Shader
	Params [4]mgl32.Vec4
	Inputs [2]Texture

	constructed bool
}

// NewMaterial returns an opaque, fairly rough non-metal of the given colour.
func NewMaterial(base Color) *Material {
	return &Material{BaseColor: base, Roughness: 0.6, NormalScale: 1, OcclusionStrength: 1, AlphaCutoff: 0.5, constructed: true}
}

// Mended returns the material as it is drawn: with the defaults that a literal skipped.
func (m *Material) Mended() Material {
	c := *m
	if c.constructed {
		return c
	}
	c.constructed = true
	c.BaseColor = c.BaseColor.Or(White)
	if c.NormalScale == 0 {
		c.NormalScale = 1
	}
	if c.OcclusionStrength == 0 {
		c.OcclusionStrength = 1
	}
	if c.AlphaCutoff == 0 {
		c.AlphaCutoff = 0.5
	}
	return c
}

// Textures returns the material's textures, in the order of its fields.
func (m *Material) Textures() [7]*Texture {
	return [7]*Texture{
		&m.BaseColorTexture, &m.MetallicRoughnessTexture, &m.NormalTexture, &m.OcclusionTexture,
		&m.EmissiveTexture, &m.Inputs[0], &m.Inputs[1],
	}
}

// Shader is a game's own GLSL 4.10, without a #version line. For a material it defines either or
// both of
//
//	void vertex(inout Vertex v)
//	void surface(inout Surface s)
//
// and for a post pass
//
//	vec3 post(vec2 uv)
//
// docs/rendering.md lists what they can read. After changing Source call Touch. Source that does
// not compile is reported with its Name and line, and the last good version stays in use.
type Shader struct {
	revision
	Name   string
	Source string
}
